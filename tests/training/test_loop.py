import json
import subprocess
import sys
from dataclasses import replace
from random import Random
from textwrap import dedent

import pytest
import torch
from torch import nn

from explicans.nn.objective import Loss
from explicans.text.errors import ExplicansWarning, InputError, ModelError
from explicans.training.batches import Examples
from explicans.training.checkpoint import TrainerState
from explicans.training.loop import Run, fit, learning_rate
from explicans.training.recipe import Training

CPU = torch.device("cpu")


class Line(nn.Module):
    """Learns y = 2x, with dropout so that a resumed run must also repeat the random draws."""

    def __init__(self, fault=None):
        super().__init__()
        torch.manual_seed(0)
        self.layers, self.fault = nn.Sequential(nn.Linear(1, 16), nn.Dropout(0.2), nn.Linear(16, 1)), fault

    def forward(self, x, step):
        error = (self.layers(x) - 2 * x).square().mean()
        loss = Loss(error, {"error": error})
        return self.fault(loss, step) if self.fault else loss


def run(folder, fault=None, kept=None, **settings):
    def collate(items, random):
        return torch.tensor([[x + random.gauss(0, 0.1)] for x in items])

    points = Examples([x / 7 - 1 for x in range(14)], length=lambda x: int(3 * x), collate=collate)
    defaults = {"steps": 14, "batch_size": 4, "learning_rate": 0.02, "warmup_steps": 2, "evaluate_every": 4}
    folder.mkdir(exist_ok=True)
    kept = [] if kept is None else kept
    training, identity = Training(**defaults | settings), {"data": ["abc"], "training.seed": 0}
    return Run(Line(fault), points, points, training, folder, identity, lambda step, _: kept.append(step))


def weights(run):
    return torch.cat([parameter.flatten() for parameter in run.network.parameters()])


def log(folder, split):
    lines = map(json.loads, (folder / "log.jsonl").read_text().splitlines())
    return [line for line in lines if line["split"] == split]


def dev_losses(*values):
    """A fault that replaces each evaluation's loss. Runs that use it have one dev batch."""
    values = iter(values)
    return lambda loss, step: loss._replace(total=torch.tensor(next(values))) if step is None else loss


def test_a_run_is_the_same_after_the_callers_own_accelerator(tmp_path):
    """accelerate keeps one device and precision a process, which must not bind a run or be reset by it."""
    script = f"""
        import runpy, pathlib, accelerate
        theirs, tests = accelerate.Accelerator(cpu=True, mixed_precision="bf16"), runpy.run_path({__file__!r})
        tests["fit"](tests["run"](pathlib.Path({str(tmp_path / "after")!r})), tests["CPU"])
        assert theirs.mixed_precision == "bf16"
    """
    subprocess.run([sys.executable, "-c", dedent(script)], check=True)
    fit(run(tmp_path / "alone"), CPU)
    assert log(tmp_path / "after", "dev") == log(tmp_path / "alone", "dev")


def test_it_learns_and_logs_every_part(tmp_path):
    fit(run(tmp_path, steps=30), CPU)
    train, dev = log(tmp_path, "train"), log(tmp_path, "dev")
    assert [line["step"] for line in train] == list(range(1, 31))
    assert set(train[0]) == {"step", "split", "loss", "error", "gradient_norm", "learning_rate"}
    assert [line["step"] for line in dev] == [4, 8, 12, 16, 20, 24, 28, 30]
    assert dev[-1]["loss"] < train[0]["loss"] / 20


@pytest.mark.parametrize("decay", ["linear", "plateau"])
@pytest.mark.parametrize("stops", [[1], [4], [3, 5, 13]], ids=str)
def test_a_resumed_run_equals_an_unbroken_one(tmp_path, stops, decay):
    whole = run(tmp_path / "whole", decay=decay)
    standing = fit(whole, CPU)
    for stop in stops:
        assert fit(run(tmp_path / "parts", decay=decay), CPU, stop).step == stop
    resumed = run(tmp_path / "parts", decay=decay)
    assert fit(resumed, CPU) == standing
    assert torch.equal(weights(resumed), weights(whole))
    assert log(tmp_path / "parts", "train") == log(tmp_path / "whole", "train")


@pytest.mark.parametrize("at", Random(0).sample(range(14), 5))
def test_an_interrupted_run_takes_the_lost_steps_again(tmp_path, at):
    def interrupt(loss, step):
        if step == at:
            raise KeyboardInterrupt
        return loss

    whole, resumed = run(tmp_path / "whole"), run(tmp_path / "parts")
    fit(whole, CPU)
    with pytest.raises(KeyboardInterrupt):
        fit(run(tmp_path / "parts", interrupt), CPU)
    with (tmp_path / "parts/log.jsonl").open("a") as file:
        file.write('{"step": 1')  # a kill can leave half a line
    fit(resumed, CPU)
    assert torch.equal(weights(resumed), weights(whole))
    assert (tmp_path / "parts/log.jsonl").read_text() == (tmp_path / "whole/log.jsonl").read_text()


def test_a_finished_run_does_nothing_more(tmp_path):
    first, again = run(tmp_path), run(tmp_path, lambda *_: pytest.fail("it trained"))
    assert fit(first, CPU) == fit(again, CPU)


def test_another_seed_gives_other_weights(tmp_path):
    one, other = run(tmp_path / "0", steps=2), run(tmp_path / "1", steps=2, seed=1)
    fit(one, CPU), fit(other, CPU)
    assert not torch.equal(weights(one), weights(other))


def test_a_nan_loss_stops_the_run_and_keeps_the_last_good_checkpoint(tmp_path):
    def poison(loss, step):
        return loss._replace(total=loss.total * torch.nan) if step == 6 else loss

    with pytest.raises(ModelError, match=r"after step 6: the loss became nan.*last good checkpoint"):
        fit(run(tmp_path / "parts", poison), CPU)
    whole, resumed = run(tmp_path / "whole"), run(tmp_path / "parts")
    fit(whole, CPU), fit(resumed, CPU)
    assert torch.equal(weights(resumed), weights(whole))


def test_it_stops_early_and_keeps_only_improvements(tmp_path, capsys):
    kept, losses = [], dev_losses(5.0, 6.0, 3.0, 4.0, 3.5, 1.0)
    standing = fit(run(tmp_path, losses, kept, evaluate_every=1, dev_rows=4, patience=2), CPU)
    assert (standing.step, standing.best, kept) == (5, 3.0, [1, 3])
    assert "stopped early: dev loss has not improved in 2 evaluations" in capsys.readouterr().err


def test_a_plateau_halves_the_rate(tmp_path):
    settings = {"steps": 5, "evaluate_every": 1, "dev_rows": 4, "warmup_steps": 0, "decay": "plateau"}
    fit(run(tmp_path, dev_losses(5.0, 6.0, 5.5, 5.5, 1.0), **settings), CPU)
    assert [line["learning_rate"] for line in log(tmp_path, "train")] == [0.02, 0.02, 0.01, 0.01, 0.005]


def test_the_rate_warms_up_and_falls_to_its_floor():
    settings = Training(steps=13, batch_size=1, learning_rate=1, warmup_steps=3, min_learning_rate=0.25)
    rates = [learning_rate(settings, TrainerState(step)) for step in (0, 1, 3, 8, 12)]
    assert rates == [0.25, 0.5, 1, 0.5, 0.25]


def test_a_collapsed_posterior_draws_a_warning(tmp_path, recwarn):
    fit(run(tmp_path / "alive", lambda loss, _: loss.plus("kl", torch.tensor(3.0)), steps=4), CPU)
    assert not [warning for warning in recwarn if warning.category is ExplicansWarning]
    with pytest.warns(ExplicansWarning, match=r"collapsed: KL is 0\.01 nats.*kl\.free_bits"):
        fit(run(tmp_path / "dead", lambda loss, _: loss.plus("kl", torch.tensor(0.01)), steps=4), CPU)


def test_an_unknown_monitor_is_named(tmp_path):
    with pytest.raises(InputError, match=r"training\.monitor must be one of loss, error"):
        fit(run(tmp_path, monitor="bleu"), CPU)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"data": ["xyz"]}, "other data"), ({"training.seed": 1}, "training.seed = 0, not 1")],
)
def test_resuming_another_run_is_refused(tmp_path, change, message):
    first = run(tmp_path)
    fit(first, CPU, 2)
    with pytest.raises(InputError, match=f"began with {message}"):
        fit(replace(first, identity=first.identity | change), CPU)


def test_a_cut_off_checkpoint_is_named(tmp_path):
    fit(run(tmp_path), CPU, 2)
    path = tmp_path / "checkpoint.safetensors"
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ModelError, match=r"checkpoint\.safetensors is damaged"):
        fit(run(tmp_path), CPU)


@pytest.mark.parametrize(("asked", "able"), [(True, True), (True, False), (False, True)])
def test_a_cpu_trains_in_bfloat16_only_if_asked_and_able(tmp_path, monkeypatch, asked, able):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": able})
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX512")
    own, seen = run(tmp_path, cpu_bfloat16=asked), set()
    own.network.layers.register_forward_hook(lambda _, __, output: seen.add(output.dtype))
    fit(own, CPU)
    assert seen == {torch.bfloat16 if asked and able else torch.float32}
