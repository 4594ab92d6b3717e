"""Lines through a sentence's code: Zhang, Carvalho, Pratt-Hartmann and Freitas, 2022, Table 4."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from explicans.metrics.latent.screening import Codes, Integers
from explicans.metrics.score import Floats
from explicans.probes.corpus import (
    CorpusLike,
    EncodedCorpus,
    as_corpus,
    check_width,
    encode_corpus,
    fitting_rows,
)
from explicans.probes.protocols import (
    Codec,
    Start,
    block_named,
    blocks_of,
    code_of,
    decoded,
    encoded,
    holds_meaning,
    own_words,
    require_decoder,
)
from explicans.probes.tagging import HeadTagger
from explicans.realize.decoded_repair import mending
from explicans.realize.faults import faults
from explicans.syntax.parse import Parser
from explicans.text.errors import InputError, quoted
from explicans.text.input_rows import listed
from explicans.text.inputs import checked_count
from explicans.text.limits import MAX_POINTS
from explicans.text.records import Sentence
from explicans.text.result_base import Result, Results

_ALONG = ("dimensions", "principal", "neighbours", "fillers")
_WHOLE_SENTENCE = ("other", "order", "topic")  # blocks whose values do not pass from one sentence to another
_WIDE = 64  # above this, one dimension rarely changes a sentence
_MAX_REACH = 100
_TRIES = 3  # fillers at a point, for one that is grammatical there
_CLOSE = 1.5  # what a filler's distance from the line counts, beside its distance along it


@dataclass(frozen=True)
class Point(Result):
    """A place in the latent space and what it decodes to. `moving` names the blocks on their way to it.

    It is `replaced` if the point on the route decoded badly, so that this is a code near it.
    """

    position: float
    text: str
    code: Codes = field(compare=False, repr=False)
    moving: tuple[str, ...] = ()
    replaced: bool = False


@dataclass(frozen=True)
class Traversal(Result):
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
    values: Floats  # [ranks, positions, inside]; only fillers have ranks after the best
    dimension: int | None = None
    block: str | None = None


_Place = tuple[_Line, int]  # one of its positions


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
    roles has in like sentences, through those values; the sentence is mended as `edit` would, and a value
    that still breaks a rule of grammar gives way to the next nearest).
    The default is "fillers" for a model with a `topic` block, else "principal" above 64 dimensions, and else
    "dimensions".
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
    block = None if block is None else block_named(block, blocks)
    parts: dict[str | None, Integers] = {name: blocks[name] for name in blocks if block in (None, name)}
    parts = parts or {None: np.arange(len(code))}
    if along is None and chosen is None and holds_meaning(model) and block not in _WHOLE_SENTENCE:
        along = "fillers"
    if along == "fillers" and not isinstance(corpus, EncodedCorpus):
        corpus = encode_corpus(model, corpus)
    known = as_corpus(model, corpus)
    check_width(known.codes, code)
    if not np.ptp(known.codes, axis=0).any():
        raise InputError("the corpus's vectors do not vary, so they give no scale; use a larger corpus")

    centre = Point(0.0, decoded(model, [code])[0], code.copy())
    tagger = HeadTagger(own) if along == "fillers" and (own := getattr(model, "tagger", None)) else None
    like = tagger.sentences[centre.text] if tagger and tagger.heads([centre.text])[0] else None
    if along == "fillers" and block is None:
        parts = {name: inside for name, inside in parts.items() if name not in _WHOLE_SENTENCE}

    lines: list[_Line] = []
    if chosen is not None or (along or ("principal" if len(code) > _WIDE else "dimensions")) == "dimensions":
        spread = known.codes.std(0)
        if chosen is None:
            allowed = np.concatenate(list(parts.values()))
            chosen = allowed[np.argsort(-spread[allowed], kind="stable")[:count]].tolist()
        for at in chosen:
            home = next((name for name, inside in blocks.items() if at in inside), None)
            values = code[at] + spread[at] * offsets[None, :, None]
            lines.append(_Line(f"dimension {at}", offsets, np.array([at]), values, at, home))
    else:
        for name, inside in parts.items():
            codes, prefix = known.codes[:, inside], f"{name} " if name else ""
            if along == "neighbours":
                values = _closest_values(codes, code[inside], points).astype(np.float64)
                ranks = np.arange(1.0, len(values) + 1)
                lines.append(_Line(f"{prefix}neighbours", ranks, inside, values[None], None, name))
                continue
            if along == "fillers":
                rows = fitting_rows(known, like, name) if like and name in like.roles else slice(None)
                found = _fillers(codes[rows], code[inside], count, offsets)
            else:
                directions = _principal_directions(codes, count)
                found = (code[inside] + offsets[None, :, None] * direction for direction in directions)
            for number, values in enumerate(found, 1):
                lines.append(_Line(f"{prefix}direction {number}", offsets, inside, values, None, name))
    places = [(line, at) for line in lines for at in range(len(line.positions))]
    reached = _points(model, code, places)
    if tagger and like:
        reached = _grammatical(model, tagger, like, centre, places, reached)
    restored = own_words(model, sentence)
    left, text = (replace(point, text=restored(point.text)) for point in reached), restored(centre.text)
    return Results(
        Traversal(line.name, text, [next(left) for _ in line.positions], line.dimension, line.block)
        for line in lines
    )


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


def _fillers(codes: Codes, own: Codes, count: int, offsets: Floats) -> Iterator[Floats]:
    """For each direction, the corpus's values closest to the line at every offset: [rank, offsets, D].

    A straight line would leave the values that words have, and the sentence would keep its own all the way.
    """
    present = codes[codes.any(1)]
    fillers = present[np.unique(present.round(3), axis=0, return_index=True)[1]]
    if len(fillers) < 2 or not own.any():
        return
    spread = np.maximum(fillers.std(0), 1e-6)  # so that form counts too, and a filler of like form is near
    others = fillers[np.square((fillers - own) / spread).mean(1) > 1e-4]
    for direction in _principal_directions(fillers, count):
        along = (others - own) @ direction / (direction @ direction)
        aside = np.square((others - own - along[:, None] * direction) / spread).mean(1)
        sought = offsets.clip(min(along.min(), 0), max(along.max(), 0))
        best = (np.square(along - sought[:, None]) + _CLOSE * aside).argsort(1, kind="stable").T[:_TRIES]
        yield np.where(sought[:, None] == 0, own, others[best]).astype(np.float64)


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


def _points(model: Codec, code: Codes, places: Sequence[_Place], rank: int = 0) -> list[Point]:
    codes, positions = np.tile(code, (len(places), 1)), [float(line.positions[at]) for line, at in places]
    for row, (line, at) in enumerate(places):
        codes[row, line.inside] = line.values[min(rank, len(line.values) - 1), at]
    rows = [code.tobytes() for code in codes]  # lines meet at the centre, and often share a filler
    distinct = dict(zip(rows, codes, strict=True))
    texts = dict(zip(distinct, decoded(model, list(distinct.values())), strict=True))
    return list(map(Point, positions, map(texts.__getitem__, rows), codes))


def _grammatical(
    model: Codec, tagger: HeadTagger, like: Sentence, centre: Point, places: list[_Place], points: list[Point]
) -> list[Point]:
    """Each point takes the first of its values at which rules find no fault, or else the sentence's own."""
    # Only a sentence's own code can be mended: any other would jump to a sentence's.
    try:
        mendable = np.allclose(encoded(model, [like])[0], centre.code, atol=1e-3)
    except InputError:  # it decodes to more than can be encoded, so no point near it is a sentence
        return points
    chosen, due = [replace(centre, position=point.position) for point in points], list(range(len(points)))
    for rank in range(_TRIES):
        if not (due := [row for row in due if not np.array_equal(points[row].code, centre.code)]):
            break
        tried = _points(model, centre.code, [places[row] for row in due], rank) if rank else points
        sound = {row: tried[at if rank else row] for at, row in enumerate(due)}
        if mendable:
            sound = _mended(model, tagger.parser, like, places, sound)
        found = tagger.faults([point.text for point in sound.values()], [like] * len(sound))
        sound = {row: point for (row, point), wrong in zip(sound.items(), found, strict=True) if not wrong}
        chosen = [sound.get(row, point) for row, point in enumerate(chosen)]
        due = [row for row in due if row not in sound]
    return chosen


def _mended(
    model: Codec, parser: Parser, like: Sentence, places: list[_Place], tried: dict[int, Point]
) -> dict[int, Point]:
    """Those that replace the line's role and no more. A new verb takes the sentence's tense, as in `edit`."""
    mends = {row: mending(like, places[row][0].block or "", tried[row].text, parser) for row in tried}
    made = {row: mend for row, mend in mends.items() if mend}
    found = faults([mend.right for mend in made.values()], parser, [like] * len(made))
    sound = {row: mend for (row, mend), wrong in zip(made.items(), found, strict=True) if not wrong}
    points = {row: tried[row] for row, mend in sound.items() if not mend.needed}
    if rows := [row for row, mend in sound.items() if mend.needed]:
        codes = encoded(model, [sound[row].right for row in rows])
        for row, code, text in zip(rows, codes, decoded(model, codes), strict=True):
            if sound[row].is_written(text):
                points[row] = replace(tried[row], text=text, code=code)
    return points
