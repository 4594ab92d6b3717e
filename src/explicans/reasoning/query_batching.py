"""Questions for a classifier, asked by many lines of reasoning at once.

A line of reasoning is a generator. It yields the pairs that it needs to know about, is sent their
probabilities, and returns its result. It thus reads as if it had the classifier to itself, while `answer`
batches the questions of all of them, and asks none twice.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)
Query = tuple[str, str]  # a premise and a hypothesis
Probabilities = NDArray[np.float64]  # [N, 3], in the order of LABELS
Classifier = Callable[[Sequence[Query]], Probabilities]
Querying = Generator[Sequence[Query], Probabilities, T]


def answer(lines: Iterable[Querying[T]], classify: Classifier) -> list[T]:
    live, results = dict(enumerate(lines)), dict[int, T]()
    known: dict[Query, Probabilities] = {}
    asked: dict[int, Sequence[Query]] = {}
    while live:
        for number, line in list(live.items()):
            try:
                answers = np.array([known[one] for one in asked.get(number, ())]).reshape(-1, 3)
                asked[number] = line.send(answers) if number in asked else next(line)
            except StopIteration as stop:
                results[number] = stop.value
                del live[number]
        if new := list(dict.fromkeys(one for number in live for one in asked[number] if one not in known)):
            known.update(zip(new, classify(new), strict=True))
    return [results[number] for number in range(len(results))]


def log_odds(probabilities: Probabilities) -> Probabilities:
    """Of each label against the sum of the other two, which keeps its precision where 1 - p does not."""
    kept = np.maximum(probabilities, 1e-30)
    odds: Probabilities = np.log(kept) - np.log(kept @ (1 - np.eye(3)))
    return odds
