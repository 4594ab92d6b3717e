"""Lines through a sentence's code: Zhang, Carvalho, Pratt-Hartmann and Freitas, 2022, Table 4."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from explicans.metrics.latent.screening import Codes, Integers
from explicans.metrics.score import Floats
from explicans.probes.corpus import CorpusLike, as_corpus, check_width
from explicans.probes.protocols import Codec, Start, block_named, blocks_of, code_of, decoded, require_decoder
from explicans.text.errors import InputError, quoted
from explicans.text.inputs import checked_count, listed
from explicans.text.limits import MAX_POINTS

_ALONG = ("dimensions", "principal", "neighbours", "fillers")
_WHOLE_SENTENCE = ("other", "order", "topic")  # blocks whose values do not pass from one sentence to another
_WIDE = 64  # above this, one dimension rarely changes a sentence
_MAX_REACH = 100
_CLOSE = 1.5  # what a filler's distance from the line counts, beside its distance along it


@dataclass(frozen=True)
class Point:
    """A place in the latent space and what it decodes to. `moving` names the blocks on their way to it."""

    position: float
    text: str
    code: Codes = field(compare=False, repr=False)
    moving: tuple[str, ...] = ()


@dataclass(frozen=True)
class Traversal:
    """`text` is decoded at the centre. A position is in standard deviations, or a neighbour's rank."""

    name: str
    text: str
    points: list[Point]
    dimension: int | None = None
    block: str | None = None


class _Line(NamedTuple):
    name: str
    positions: Floats
    inside: Integers
    values: Floats  # [positions, inside]
    dimension: int | None = None
    block: str | None = None


def traverse(
    model: Codec,
    corpus: CorpusLike,
    sentence: Start,
    *,
    along: str | None = None,
    dimensions: int | Iterable[int] | None = None,
    block: str | None = None,
    count: int = 3,
    points: int = 7,
    reach: float = 3.0,
) -> list[Traversal]:
    """Moves `reach` corpus standard deviations either way, in `points` points.

    `along` is "dimensions" (those given, or the `count` that vary most), "principal" (the first `count`
    principal directions of each block), "neighbours" (each block takes, in turn, the closest other values
    that it has in the corpus) or "fillers" (principal directions of the values that each of the sentence's
    roles has in the corpus, through those values). The default is "fillers" for a model with a `topic` block,
    else "principal" above 64 dimensions, and else "dimensions".
    """
    require_decoder(model)
    if along is not None and along not in _ALONG:
        raise InputError(f"cannot traverse along {quoted(along)}; choose from {', '.join(_ALONG)}")
    if dimensions is not None and (along not in (None, "dimensions") or block is not None):
        raise InputError("give dimensions, or a block or another kind of direction, but not both")
    if not 0 < reach <= _MAX_REACH:
        bounds = f"above 0 and at most {_MAX_REACH} standard deviations"
        raise InputError(f"the reach must be {bounds}, not {reach}")
    count = checked_count(count, "the count", 1, MAX_POINTS)
    offsets = np.linspace(-reach, reach, checked_count(points, "the points", 2, MAX_POINTS))
    code = code_of(model, sentence)
    blocks = blocks_of(model, len(code))
    chosen = None if dimensions is None else _checked_dimensions(dimensions, len(code))
    parts: dict[str | None, Integers] = {name: blocks[name] for name in blocks}
    if block is not None:
        block = block_named(block, blocks)
        parts = {block: blocks[block]}
    parts = parts or {None: np.arange(len(code))}
    known = as_corpus(model, corpus)
    check_width(known.codes, code)
    spread = known.codes.std(0)
    if not np.ptp(known.codes, axis=0).any():
        raise InputError("the corpus's vectors do not vary, so they give no scale; use a larger corpus")

    if along is None and chosen is None and "topic" in blocks and block not in _WHOLE_SENTENCE:
        along = "fillers"
    if along == "fillers" and block is None:
        parts = {name: inside for name, inside in parts.items() if name not in _WHOLE_SENTENCE}

    lines: list[_Line] = []
    if chosen is not None or (along or ("principal" if len(code) > _WIDE else "dimensions")) == "dimensions":
        if chosen is None:
            allowed = np.concatenate(list(parts.values()))
            chosen = allowed[np.argsort(-spread[allowed], kind="stable")[:count]].tolist()
        for at in chosen:
            home = next((name for name, inside in blocks.items() if at in inside), None)
            values = code[at] + spread[at] * offsets[:, None]
            lines.append(_Line(f"dimension {at}", offsets, np.array([at]), values, at, home))
    else:
        for name, inside in parts.items():
            codes, prefix = known.codes[:, inside], f"{name} " if name else ""
            if along == "neighbours":
                values = _closest_values(codes, code[inside], points).astype(np.float64)
                ranks = np.arange(1.0, len(values) + 1)
                lines.append(_Line(f"{prefix}neighbours", ranks, inside, values, None, name))
                continue
            if along == "fillers":
                for number, (at, values) in enumerate(
                    _through_fillers(codes, code[inside], count, offsets), 1
                ):
                    lines.append(_Line(f"{prefix}direction {number}", at, inside, values, None, name))
                continue
            for number, direction in enumerate(_principal_directions(codes, count), 1):
                values = code[inside] + offsets[:, None] * direction
                lines.append(_Line(f"{prefix}direction {number}", offsets, inside, values, None, name))
    return list(_written(model, code, lines))


def _checked_dimensions(dimensions: int | Iterable[int], width: int) -> list[int]:
    given = [dimensions] if isinstance(dimensions, int | np.integer) else listed(dimensions, "the dimensions")
    return [checked_count(dimension, "a dimension", 0, width - 1) for dimension in given]


def _principal_directions(codes: Codes, count: int) -> Floats:
    """[count, D], each one standard deviation long, and signed so that its largest entry is positive."""
    centred = codes - codes.mean(0)
    variances, vectors = np.linalg.eigh((centred.T @ centred).astype(np.float64) / len(codes))
    kept = np.flatnonzero(variances > 1e-6 * variances[-1])[::-1][:count]
    signs = np.sign(vectors[np.abs(vectors).argmax(0), np.arange(len(vectors))])
    return np.asarray((vectors * signs * np.sqrt(variances.clip(0))).T[kept])


def _through_fillers(
    codes: Codes, own: Codes, count: int, offsets: Floats
) -> Iterator[tuple[Floats, Floats]]:
    """Each direction's positions and values: at every offset, the corpus's value that is closest to the line.

    A straight line would leave the values that words have, and the sentence would keep its own all the way.
    """
    fillers = np.unique(codes[codes.any(1)], axis=0)
    if len(fillers) < 2 or not own.any():
        return
    spread = np.maximum(fillers.std(0), 1e-6)  # so that form counts too, and a filler of like form is near
    others = fillers[np.square((fillers - own) / spread).mean(1) > 1e-4]
    for direction in _principal_directions(fillers, count):
        along = (others - own) @ direction / (direction @ direction)
        aside = np.square((others - own - along[:, None] * direction) / spread).mean(1)
        sought = offsets.clip(min(along.min(), 0), max(along.max(), 0))
        best = (np.square(along - sought[:, None]) + _CLOSE * aside).argmin(1)
        yield offsets, np.where(sought[:, None] == 0, own, others[best]).astype(np.float64)


def _closest_values(codes: Codes, own: Codes, count: int) -> Codes:
    """One filler recurs in many sentences, at nearly one value, and counts once."""
    distances = np.linalg.norm(codes - own, axis=1)
    alike = 0.1 * np.sqrt(codes.var(0).sum()) + 1e-6
    remaining = distances > alike
    rows: list[int] = []
    while remaining.any() and len(rows) < count:
        rows.append(np.flatnonzero(remaining)[distances[remaining].argmin()])
        remaining &= np.linalg.norm(codes - codes[rows[-1]], axis=1) > alike
    return codes[np.array(rows, dtype=np.intp)]


def _written(model: Codec, code: Codes, lines: list[_Line]) -> Iterator[Traversal]:
    grids = [np.tile(code, (len(line.values), 1)) for line in lines]
    for line, grid in zip(lines, grids, strict=True):
        grid[:, line.inside] = line.values
    texts = iter(decoded(model, np.concatenate([code[None], *grids])))
    centre = next(texts)
    for line, grid in zip(lines, grids, strict=True):
        points = [Point(float(at), next(texts), row) for at, row in zip(line.positions, grid, strict=True)]
        yield Traversal(line.name, centre, points, line.dimension, line.block)
