"""The corpus sentences that lie closest to a sentence or a code."""

from dataclasses import dataclass

import numpy as np

from explicans.probes.corpus import CorpusLike, as_corpus, check_width
from explicans.probes.protocols import Encoder, Start, block_named, blocks_of, code_of
from explicans.text.errors import InputError
from explicans.text.inputs import checked_count
from explicans.text.limits import MAX_POINTS
from explicans.text.result_base import Result, Results


@dataclass(frozen=True)
class Neighbour(Result):
    """`index` is the row in the corpus, and `similarity` a cosine."""

    index: int
    text: str
    similarity: float


def nearest(
    model: Encoder, corpus: CorpusLike, sentence: Start, count: int = 5, *, block: str | None = None
) -> list[Neighbour]:
    """Closest first, without repeats. With `block`, only that block's dimensions are compared."""
    count = checked_count(count, "the count", 1, MAX_POINTS)
    code = code_of(model, sentence)
    blocks = blocks_of(model, len(code))
    block = None if block is None else block_named(block, blocks)
    inside = slice(None) if block is None else blocks[block]
    if not code[inside].any():  # every cosine would be 0, and the first rows would pass for the closest
        lack = "the vector is zero" if block is None else f"the sentence has no {block}: that block is zero"
        raise InputError(f"{lack}, so no sentence is nearer to it than another")
    known = as_corpus(model, corpus)
    check_width(known.codes, code)
    codes, code = known.codes[:, inside], code[inside]
    lengths = np.sqrt(np.einsum("nd,nd->n", codes, codes) * (code @ code))
    cosines = np.clip(codes @ code / np.where(lengths > 0, lengths, 1), -1, 1)
    rows = known.distinct[np.argsort(-cosines[known.distinct], kind="stable")[:count]]
    return Results(Neighbour(row, known.texts[row], float(cosines[row])) for row in rows.tolist())
