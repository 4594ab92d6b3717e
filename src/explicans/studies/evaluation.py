"""What every evaluation takes and gives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Literal, TypeVar

from explicans.metrics.score import Score

T = TypeVar("T")
U = TypeVar("U")

Split = Literal["train", "dev", "test"]
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is done, and out of how much


@dataclass(frozen=True)
class Settings:
    data: Sequence[Path]
    split: Split = "test"  # of a folder; a file is scored whole
    encoding: str | None = None
    rows: int | None = None  # a seeded sample of this size, in place of all
    likelihood_rows: int = 300  # perplexity decodes each text once a sample, so it is measured on fewer
    importance_samples: int = 10
    judge: str | None = None
    seed: int = 0
    report: Progress = lambda *_: None
    fluency: str | None = None  # a language model, to score how well samples and interpolations read
    faithfulness_rows: int = 200  # for the tests that change the input; 0 leaves faithfulness out

    def subset(self, items: Sequence[T], size: int | None) -> list[T]:
        chosen = Random(self.seed).sample(range(len(items)), min(size or len(items), len(items)))
        return [items[index] for index in sorted(chosen)]

    def chunks(self, task: str, items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
        for start in range(0, len(items), size):
            self.report(task, start, len(items))
            yield items[start : start + size]
        self.report(task, len(items), len(items))

    def map(
        self, task: str, run: Callable[[Sequence[T]], Iterable[U]], items: Sequence[T], size: int = 1_024
    ) -> list[U]:
        return [result for chunk in self.chunks(task, items, size) for result in run(chunk)]


@dataclass
class Evaluation:
    scores: dict[str, Score] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what was skipped or left out, and why

    def add(self, other: "Evaluation") -> None:
        self.scores |= other.scores
        self.notes += other.notes
