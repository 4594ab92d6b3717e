"""How much of an analysis is run, and on which cases. Decoding is what takes the time."""

from math import isqrt
from pathlib import Path

from explicans.text.errors import InputError, quoted
from explicans.text.input_rows import listed
from explicans.text.inputs import checked_count
from explicans.text.limits import MAX_POINTS

CASES = 100
FLUENCY = "distilbert/distilgpt2"
PARTS = ("control", "meaning", "fluency", "arithmetic", "steering")


class Plan:
    """A test of meaning or fluency has `cases` sentences, and all other decoding scales with it."""

    def __init__(self, cases: int, skip: object, fluency: str, relatedness: str | Path | None) -> None:
        self.skip = [skip] if isinstance(skip, str) else listed(skip, "the parts to skip")
        if unknown := [part for part in self.skip if part not in PARTS]:
            raise InputError(f"{quoted(unknown[0])} cannot be skipped; choose from {', '.join(PARTS)}")
        if relatedness is not None and "meaning" in self.skip:
            raise InputError(
                "relatedness is a test of meaning, and those are skipped; leave out one of the two"
            )
        self.fluency, self.relatedness = str(fluency), relatedness
        self.cases = checked_count(cases, "the cases", 20, MAX_POINTS)
        # Untrained, a decoder writes every sentence to its limit, which takes many times as long.
        self.control_cases = max(self.cases // 4, 20)
        self.steered = self.cases * 3 // 10
        self.points = min(self.cases * 3 // 10, 30)  # of each cluster in a t-SNE plot
        self.paths = self.cases // 5
        # Algorithm 1 takes every two of a role's contents, so their number goes with the root.
        self.contents = isqrt(self.cases // 4)
        self.groups = self.cases // 10

    def require(self, part: str) -> None:
        if part in self.skip:
            raise InputError("it was left out on request")
