"""What a run shows and records: its progress bar, its log, and its warnings."""

import json
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from explicans.text.errors import warn

COLLAPSED_KL = 0.2  # nats an example
_LONG_RUN = 12 * 3_600  # seconds


class Monitor:
    def __init__(self, log: TextIO | None, bar: Progress, first: int, last: int) -> None:
        self.log, self.bar, self.first, self.last = log, bar, first, last
        self.task = bar.add_task("training", completed=first, total=last)
        self.began = time.monotonic()

    def trained(self, step: int, figures: Mapping[str, float]) -> None:
        self._record(step, "train", figures)
        self.bar.update(self.task, completed=step, description=f"loss {figures['loss']:.3g}")
        if step == self.first + 1:  # the first step is slow for reasons of its own
            self.began = time.monotonic()
        elif step == self.first + 4 and self._seconds_left(step) > _LONG_RUN:
            hours = self._seconds_left(step) / 3_600
            span = f"{hours / 24:.0f} days" if hours > 48 else f"{hours:.0f} hours"
            warn(f"at this pace the run takes about {span} on this device; --steps stops it sooner")

    def evaluated(self, step: int, figures: Mapping[str, float], best: bool, settled: bool) -> None:
        self._record(step, "dev", figures)
        shown = ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
        left = f"; {self._seconds_left(step) / 60:.0f} min left" if step < self.last else ""
        self.say(f"step {step}: dev {shown}{' (best)' if best else ''}{left}")
        if settled and figures.get("kl", COLLAPSED_KL) < COLLAPSED_KL:
            warn(
                f"the posterior has collapsed: KL is {figures['kl']:.2g} nats, so z says almost nothing "
                "about the text. Lower kl.beta or raise kl.free_bits"
            )

    def say(self, message: str) -> None:
        if self.log:
            self.bar.console.print(message, markup=False, highlight=False, soft_wrap=True)

    def _seconds_left(self, step: int) -> float:
        return (time.monotonic() - self.began) / max(step - self.first - 1, 1) * (self.last - step)

    def _record(self, step: int, split: str, figures: Mapping[str, float]) -> None:
        if self.log:
            print(json.dumps({"step": step, "split": split, **figures}), file=self.log, flush=True)


@contextmanager
def monitoring(path: Path | None, first: int, last: int) -> Iterator[Monitor]:
    """Of several processes one has a `path`; the others are silent."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    hidden = not (path and console.is_terminal)
    with Progress(*columns, console=console, transient=True, disable=hidden) as bar:
        if path is None:
            yield Monitor(None, bar, first, last)
            return
        with path.open("ab+") as old:
            old.seek(0)  # steps after the checkpoint will be taken again, so their lines go
            old.truncate(sum(map(len, takewhile(lambda line: _step_of(line) <= first, old))))
        with path.open("a", encoding="utf-8") as log:
            yield Monitor(log, bar, first, last)


def _step_of(line: bytes) -> float:
    """Infinite for a line that a kill or a full disk has damaged."""
    try:
        return float(json.loads(line)["step"]) if line.endswith(b"\n") else math.inf
    except (ValueError, KeyError, TypeError):
        return math.inf
