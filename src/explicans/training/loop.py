"""The one training loop. It knows a module whose `forward(batch, step)` returns a `Loss`, and no more.

All randomness follows from the seed and the step, so a checkpoint needs no generator state.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import send_to_device
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.parallel import DistributedDataParallel

from explicans.nn.devices import has_bfloat16
from explicans.nn.objective import Loss
from explicans.text.errors import InputError, ModelError
from explicans.training.batches import Examples, dev_batches, training_batches
from explicans.training.checkpoint import TrainerState, load_checkpoint, save_checkpoint
from explicans.training.folder import CHECKPOINT, LOG
from explicans.training.monitor import Monitor, monitoring
from explicans.training.recipe import Training

_CHECKPOINT_SECONDS = 60
# Not cuDNN's, which builds a plan for each new shape: batches sorted by length seldom repeat one.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


@dataclass(frozen=True)
class Run:
    network: nn.Module
    train: Examples[Any]
    dev: Examples[Any]
    settings: Training
    folder: Path
    identity: dict[str, Any]  # what a resumed run must share with the one before it
    keep_best: Callable[[int, dict[str, float]], None]  # called with the step and its dev figures


def fit(run: Run, device: torch.device, stop: int | None = None) -> TrainerState:
    """Train from the folder's checkpoint, if it has one, until step `stop` or the recipe's last."""
    try:
        return Trainer(run, device).until(stop or run.settings.steps)
    except OSError as error:
        raise ModelError(
            f"{run.folder} cannot be written: {error.strerror or error}. Once it can, the same command "
            "resumes from the last checkpoint"
        ) from error
    except torch.OutOfMemoryError:
        raise ModelError("the device ran out of memory; lower training.batch_size") from None


def learning_rate(settings: Training, state: TrainerState) -> float:
    rate = settings.learning_rate * 0.5**state.halvings
    if settings.decay == "linear":
        rate *= min(1.0, (settings.steps - state.step) / max(settings.steps - settings.warmup_steps, 1))
    return max(rate, settings.min_learning_rate) * min(1.0, (state.step + 1) / (settings.warmup_steps + 1))


class Trainer:
    def __init__(self, run: Run, device: torch.device) -> None:
        self.run, self.settings = run, run.settings
        # A process has only one of these, so it gives torchrun's group and not the device or precision.
        self.group = PartialState(cpu=device.type == "cpu")
        self.device = self.group.device if self.group.num_processes > 1 else device
        self.bf16 = has_bfloat16(device) and (device.type == "cuda" or self.settings.cpu_bfloat16)
        trained = [p for p in run.network.to(self.device).parameters() if p.requires_grad]
        groups = [
            {"params": [p for p in trained if p.ndim > 1], "weight_decay": self.settings.weight_decay},
            {"params": [p for p in trained if p.ndim <= 1], "weight_decay": 0.0},
        ]
        self.trained, self.optimizer = trained, torch.optim.AdamW(groups, fused=device.type == "cuda")
        self.path, self.state = run.folder / CHECKPOINT, TrainerState()
        if self.path.exists():
            self.state = load_checkpoint(self.path, run.network, self.optimizer, run.identity)
        self.group.wait_for_everyone()
        self.network = run.network
        if self.group.num_processes > 1:
            # A batch need not reach every parameter, and buffers are constant tables, some of them large.
            self.network = DistributedDataParallel(
                run.network, find_unused_parameters=True, broadcast_buffers=False
            )
        self.saved_at = time.monotonic()

    def until(self, stop: int) -> TrainerState:
        settings, state = self.settings, self.state
        batches = training_batches(self.run.train, settings.batch_size, settings.seed, state.step)
        if not state.step:
            self._check_monitor()
            self._save()
        log = self.run.folder / LOG if self.group.is_main_process else None
        with monitoring(log, state.step, stop) as monitor:
            if state.step:
                monitor.say(f"resuming after step {state.step}")
            while state.step < stop and state.stale < settings.patience:
                figures = self.step(next(batches))
                state.step += 1
                monitor.trained(state.step, figures)
                scheduled = state.step % settings.evaluate_every == 0 or state.step == settings.steps
                if scheduled or state.step == stop:
                    self._review(monitor, scheduled)
                    self._save()
                elif time.monotonic() - self.saved_at > _CHECKPOINT_SECONDS:
                    self._save()
            if state.stale >= settings.patience:
                stalled = f"dev {settings.monitor} has not improved in {state.stale} evaluations"
                monitor.say(f"stopped early: {stalled}")
        self.group.wait_for_everyone()
        return state

    def step(self, batch: list[int]) -> dict[str, float]:
        step, rank, processes = self.state.step, self.group.process_index, self.group.num_processes
        mine = batch[rank::processes]
        self.network.train()
        loss = self._loss(self.network, self.run.train, mine or batch[:1], step, f"{step} {rank}")
        # Gradients are averaged over processes, so each is weighted by its share of the batch.
        (loss.total * (len(mine) * processes / len(batch))).backward()
        norm = nn.utils.clip_grad_norm_(self.trained, self.settings.clip)
        figures = _figures(loss._replace(parts={**loss.parts, "gradient_norm": norm}))
        self._check_finite(figures)
        rate = learning_rate(self.settings, self.state)
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        return {**figures, "learning_rate": rate}

    def _review(self, monitor: Monitor, scheduled: bool) -> None:
        """An evaluation off the schedule, at `--steps`, leaves the state alone: the run may go on."""
        state, figures = self.state, self._evaluate()
        self._check_finite(figures)
        value = figures[self.settings.monitor]
        best = value < state.best
        if best and self.group.is_main_process:
            self.run.keep_best(state.step, figures)
        monitor.evaluated(state.step, figures, best, settled=scheduled)
        if scheduled:
            state.halvings += self.settings.decay == "plateau" and value >= state.last
            state.stale = 0 if best else state.stale + 1
            state.best, state.last = min(value, state.best), value

    @torch.no_grad()
    def _evaluate(self) -> dict[str, float]:
        batches = dev_batches(self.run.dev, self.settings.batch_size, self.settings.dev_rows)
        rows = sum(map(len, batches))
        means: dict[str, float] = defaultdict(float)
        self.network.eval()
        for number, batch in enumerate(batches):
            loss = self._loss(self.run.network, self.run.dev, batch, None, f"dev {number}")
            for name, value in _figures(loss).items():
                means[name] += value * len(batch) / rows
        return dict(means)

    def _loss(
        self, network: nn.Module, examples: Examples[Any], batch: list[int], step: int | None, draw: str
    ) -> Loss:
        random = Random(f"{self.settings.seed} {draw}")
        torch.manual_seed(random.getrandbits(63))
        tensors = examples.collate([examples.items[index] for index in batch], random)
        mixed = torch.autocast(self.device.type, torch.bfloat16) if self.bf16 else nullcontext()
        # A CPU's flash attention has a slow backward pass in bfloat16.
        kernels = [SDPBackend.MATH] if self.bf16 and self.device.type == "cpu" else _ATTENTION
        with sdpa_kernel(kernels), mixed:
            loss: Loss = network(send_to_device(tensors, self.device), step)
        return loss

    @torch.no_grad()
    def _check_monitor(self) -> None:
        if self.settings.monitor != "loss":
            self.network.eval()
            figures = _figures(self._loss(self.run.network, self.run.dev, [0], None, "monitor"))
            if self.settings.monitor not in figures:
                raise InputError(f"training.monitor must be one of {', '.join(figures)}")

    def _check_finite(self, figures: dict[str, float]) -> None:
        if broken := [name for name, value in figures.items() if not math.isfinite(value)]:
            raise ModelError(
                f"training stopped after step {self.state.step}: the {broken[0]} became "
                f"{figures[broken[0]]}. {self.run.folder} keeps the last good checkpoint; "
                "try a lower training.learning_rate in a new folder"
            )

    def _save(self) -> None:
        if self.group.is_main_process:
            save_checkpoint(self.path, self.run.network, self.optimizer, self.state, self.run.identity)
        self.saved_at = time.monotonic()


def _figures(loss: Loss) -> dict[str, float]:
    values = torch.stack([value.detach().float() for value in (loss.total, *loss.parts.values())])
    return dict(zip(("loss", *loss.parts), values.tolist(), strict=True))
