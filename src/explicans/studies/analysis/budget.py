"""How much of an analysis is run, and on which cases. Decoding is what takes the time."""

from dataclasses import dataclass
from math import isqrt
from pathlib import Path
from typing import Self

from explicans.text.errors import InputError, quoted
from explicans.text.inputs import checked_count, listed
from explicans.text.limits import MAX_POINTS

CASES = 100
FLUENCY = "distilbert/distilgpt2"
PARTS = ("control", "meaning", "fluency", "arithmetic", "steering")


@dataclass(frozen=True)
class Plan:
    """A test of meaning or fluency has `cases` sentences, and all other decoding scales with it."""

    cases: int = CASES
    skip: frozenset[str] = frozenset()
    fluency: str = FLUENCY
    relatedness: str | Path | None = None

    @classmethod
    def checked(cls, cases: int, skip: object, fluency: str, relatedness: str | Path | None) -> Self:
        parts = [skip] if isinstance(skip, str) else listed(skip, "the parts to skip")
        if unknown := [part for part in parts if part not in PARTS]:
            raise InputError(f"{quoted(unknown[0])} cannot be skipped; choose from {', '.join(PARTS)}")
        if relatedness is not None and "meaning" in parts:
            raise InputError(
                "relatedness is a test of meaning, and those are skipped; leave out one of the two"
            )
        return cls(
            checked_count(cases, "the cases", 20, MAX_POINTS), frozenset(parts), str(fluency), relatedness
        )

    def require(self, part: str) -> None:
        if part in self.skip:
            raise InputError("it was left out on request")

    @property
    def control_cases(self) -> int:
        """Untrained, a decoder writes every sentence to its limit, which takes many times as long."""
        return max(self.cases // 4, 20)

    @property
    def steered(self) -> int:
        return self.cases * 3 // 10

    @property
    def points(self) -> int:
        """Of each cluster in a t-SNE plot."""
        return min(self.cases * 3 // 10, 30)

    @property
    def paths(self) -> int:
        return self.cases // 5

    @property
    def contents(self) -> int:
        """Algorithm 1 takes every two of a role's contents, so their number goes with the root."""
        return isqrt(self.cases // 4)

    @property
    def groups(self) -> int:
        return self.cases // 10
