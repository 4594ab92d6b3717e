"""Paths between two sentences: Zhang, Carvalho, Pratt-Hartmann and Freitas, 2022, Table 5."""

from dataclasses import dataclass

import numpy as np

from explicans.metrics.latent.screening import Codes, Integers
from explicans.probes.protocols import (
    Codec,
    Tagger,
    blocks_of,
    decoded,
    encoded,
    holds_meaning,
    own_words,
    require_decoder,
)
from explicans.probes.tagging import tagged, tagger_for
from explicans.probes.traversal import Point
from explicans.text.errors import InputError, quoted
from explicans.text.inputs import Given, SentenceLike, checked_count, one_given, text_of
from explicans.text.limits import MAX_POINTS
from explicans.text.records import Sentence
from explicans.text.result_base import Result

_DIFFERS = 0.05  # of the distance that the most different block has to go


@dataclass(frozen=True)
class Interpolation(Result):
    """`start` and `end` are as given. `points` run from position 0 to 1, the two decoded ends included."""

    start: str
    end: str
    route: str
    points: list[Point]


def interpolate(
    model: Codec,
    start: SentenceLike,
    end: SentenceLike,
    *,
    route: str | None = None,
    points: int = 9,
    tagger: Tagger | None = None,
) -> Interpolation:
    """`points` counts the inner ones. `route` is "straight", or "roles".

    The default is "roles" for a model with blocks, unless one is `topic`, which no one role can move.
    Role by role, the blocks that differ move one after another, and `order` moves together with any role that
    appears or vanishes.

    With `semantic`, a point that decodes badly takes the nearest code that decodes well, which may lie off
    the route.
    """
    require_decoder(model)
    if route not in (None, "straight", "roles"):
        raise InputError(f"the route {quoted(route)} is unknown; choose straight or roles")
    intervals = checked_count(points, "the points", 1, MAX_POINTS) + 1
    ends: list[Given] = [one_given(start, "the first sentence"), one_given(end, "the second sentence")]
    route = route or ("straight" if holds_meaning(model) else None)
    by_role = route != "straight" and "order" in (getattr(model, "blocks", None) or {})
    sentences = tagged(tagger_for(model, tagger), ends) if by_role else []
    first, last = encoded(model, sentences if by_role and getattr(model, "sees_roles", False) else ends)
    blocks = blocks_of(model, len(first))
    if route == "roles" and not blocks:
        raise InputError("a path role by role needs a model with blocks, such as slots; this one is flat")
    route = route or ("roles" if blocks else "straight")

    ticks = np.arange(intervals + 1)
    weights = np.tile(ticks[:, None] / intervals, len(first))  # [points, D]
    moving: list[tuple[str, ...]] = [() for _ in ticks]
    if route == "roles":
        stages = _stages(last - first, blocks, sentences)
        for number, stage in enumerate(stages):
            # A stage ends on a point, so that each whole change is seen before the next begins.
            stop = -(-(number + 1) * intervals // len(stages))
            begin = min(-(-number * intervals // len(stages)), stop - 1)
            for name in stage:
                weights[:, blocks[name]] = ((ticks[:, None] - begin) / (stop - begin)).clip(0, 1)
            for tick in range(begin + 1, stop + 1):
                moving[tick] += stage
    raw = ((1 - weights) * first + weights * last).astype(np.float32)
    codes, texts = model.decode_path(raw) if hasattr(model, "decode_path") else (raw, decoded(model, raw))
    texts = list(map(own_words(model, *ends), texts))
    replaced = (codes != raw).any(1).tolist()
    path = [
        Point(tick / intervals, texts[tick], codes[tick], moving[tick], replaced[tick])
        for tick in ticks.tolist()
    ]
    return Interpolation(text_of(ends[0]), text_of(ends[1]), route, path)


def _stages(gap: Codes, blocks: dict[str, Integers], sentences: list[Sentence]) -> list[tuple[str, ...]]:
    distances = {name: float(np.linalg.norm(gap[inside])) for name, inside in blocks.items()}
    least = max(_DIFFERS * max(distances.values()), 1e-4)  # the floor is above the rounding of a batch
    differing = [name for name, distance in distances.items() if distance > least and name != "topic"]
    if not sentences:
        return [(name,) for name in differing]
    before, after = ({role if role in blocks else "other" for role in one.roles} for one in sentences)
    structure = tuple(name for name in differing if name == "order" or name in before ^ after)
    return [(name,) for name in differing if name not in structure] + ([structure] if structure else [])
