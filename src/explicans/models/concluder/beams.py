"""Which beam of a search becomes the conclusion."""

from collections.abc import Callable, Sequence

from explicans.backbones.generators.generator import Candidate
from explicans.nn.decoding import Search
from explicans.nn.tokens import in_batches
from explicans.text.conclusions import copies
from explicans.text.records import Step
from explicans.text.words import fingerprint

BATCH_TOKENS = 4_096  # of sources, counting each beam
_SECOND_BEAMS = 4


def searched(
    steps: Sequence[Step],
    lengths: Sequence[int],
    search: Search,
    beams: Callable[[list[int], Search], list[list[Candidate]]],
) -> list[Candidate]:
    """The best beam that ends and copies no premise. Where there is none, one wider search is made."""
    best: dict[int, Candidate] = {}
    rows = list(range(len(steps)))
    for width in (search.beams, max(_SECOND_BEAMS, 2 * search.beams)):

        def run(batch: list[int], rows: list[int] = rows, width: int = width) -> list[list[Candidate]]:
            return beams([rows[at] for at in batch], search.model_copy(update={"beams": width}))

        found, rows_left = in_batches([lengths[row] for row in rows], BATCH_TOKENS // width, run), []
        for row, own in zip(rows, found, strict=True):
            good = [
                beam
                for beam in own
                if beam.finished and fingerprint(beam.text) and not copies(beam.text, steps[row].premises)
            ]
            best[row] = good[0] if good else best.get(row, own[0])
            rows_left += [] if good else [row]
        rows = rows_left
    return [best[row] for row in range(len(steps))]
