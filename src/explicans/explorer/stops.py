"""A steering path's steps, grouped as the page and the command both show them."""

from collections.abc import Iterator
from typing import NamedTuple

from explicans.probes import Move, Path


class Stop(NamedTuple):
    before: str
    text: str
    moves: list[Move]
    walking: bool  # on the first tree's path


def stops_of(path: Path) -> Iterator[Stop]:
    """Each step of the tree's walk is a stop. Later ones share the stop where the sentence next changes."""
    before, moves = path.start, []
    for number, step in enumerate(path.steps, 1):
        moves += step.moves
        if (walking := number <= path.walked) or step.text != before or number == len(path.steps):
            yield Stop(before, step.text, moves, walking)
            before, moves = step.text, []
