"""Which beam of a search becomes the conclusion."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from explicans.backbones.generators.generator import Candidate
from explicans.models.concluder.base_method import Draft
from explicans.nn.decoding import Search
from explicans.nn.tokens import in_batches
from explicans.text.conclusions import copies
from explicans.text.records import Step
from explicans.text.words import fingerprint

BATCH_TOKENS = 4_096  # of sources, counting each beam
_SECOND_BEAMS = 4

B = TypeVar("B", Candidate, Draft)
Beams = Callable[[list[int], Search], list[list[B]]]  # of the numbered rows


def searched(steps: Sequence[Step], lengths: Sequence[int], search: Search, beams: Beams[B]) -> list[B]:
    """The best beam that ends and copies no premise. Where there is none, one wider search is made."""

    def is_good(beam: B, row: int) -> bool:
        return beam.finished and bool(fingerprint(beam.text)) and not copies(beam.text, steps[row].premises)

    found = _batched(range(len(steps)), lengths, search, beams)
    again = [row for row, tried in enumerate(found) if not any(is_good(beam, row) for beam in tried)]
    for row, more in zip(again, wider(again, lengths, search, beams), strict=True):
        found[row] += more
    return [next((beam for beam in own if is_good(beam, row)), own[0]) for row, own in enumerate(found)]


def wider(rows: Sequence[int], lengths: Sequence[int], search: Search, beams: Beams[B]) -> list[list[B]]:
    wide = search.model_copy(update={"beams": max(_SECOND_BEAMS, 2 * search.beams)})
    return _batched(rows, lengths, wide, beams)


def _batched(rows: Sequence[int], lengths: Sequence[int], search: Search, beams: Beams[B]) -> list[list[B]]:
    sizes, budget = [lengths[row] for row in rows], BATCH_TOKENS // search.beams
    return in_batches(sizes, budget, lambda batch: beams([rows[at] for at in batch], search))
