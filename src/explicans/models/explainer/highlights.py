"""The words that mattered to a label, by occlusion: leave each out, and see how far the label's odds fall."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from explicans.reasoning.query_batching import Probabilities, log_odds
from explicans.text.labels import LABELS
from explicans.text.records import Highlight, Pair

Classify = Callable[[Sequence[Pair]], Probabilities]  # p(label | pair)

MOST_OCCLUSIONS = 64  # of one pair. A longer pair loses runs of words, or its cost would be quadratic.
_WORD = re.compile(r"\w(?:\S*\w)?[\u0300-\u036f]*")  # what stands between spaces, less outer punctuation


def highlight(pairs: Sequence[Pair], classify: Classify) -> list[dict[str, tuple[Highlight, ...]]]:
    """For each pair, every word's weight under each of the three labels."""
    runs = [list(_runs(pair)) for pair in pairs]
    variants = [_without(pair, run) for pair, own in zip(pairs, runs, strict=True) for run in ([], *own)]
    odds = iter(log_odds(classify(variants)))
    results = []
    for own in runs:
        whole = next(odds)
        falls = [(run, (whole - next(odds)) / len(run)) for run in own]
        results.append(
            {
                label: tuple(replace(word, weight=float(fall[index])) for run, fall in falls for word in run)
                for index, label in enumerate(LABELS)
            }
        )
    return results


def _runs(pair: Pair) -> Iterator[list[Highlight]]:
    parts = [
        [Highlight(part, *found.span(), found[0], 0.0) for found in _WORD.finditer(text)]
        for part, text in (("premise", pair.premise), ("hypothesis", pair.hypothesis))
    ]
    size = max(math.ceil(sum(map(len, parts)) / MOST_OCCLUSIONS), 1)
    return (words[start : start + size] for words in parts for start in range(0, len(words), size))


def _without(pair: Pair, run: Sequence[Highlight]) -> Pair:
    texts = {"premise": pair.premise, "hypothesis": pair.hypothesis}
    if run:
        text = texts[run[0].part]
        before, after = text[: run[0].start], text[run[-1].end :]
        texts[run[0].part] = before.rstrip() + after  # no space is left in front of a full stop
    return Pair(" ".join(texts["premise"].split()), " ".join(texts["hypothesis"].split()), place=pair.place)
