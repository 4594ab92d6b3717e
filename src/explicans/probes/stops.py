"""A steering path's steps, grouped as the explorer, the command and the report all show them."""

from collections.abc import Iterator
from typing import NamedTuple

from explicans.probes.moves import Move
from explicans.probes.steering import Path


class Stop(NamedTuple):
    before: str
    text: str
    moves: list[Move]
    walking: bool  # on the first tree's path
    first: int  # the numbers of its steps, from 1
    last: int


def stops_of(path: Path) -> Iterator[Stop]:
    """Each step of the tree's walk is a stop. Later ones share the stop where the sentence next changes."""
    before, moves, first = path.start, [], 1
    for number, step in enumerate(path.steps, 1):
        moves += step.moves
        if (walking := number <= path.walked) or step.text != before or number == len(path.steps):
            yield Stop(before, step.text, moves, walking, first, number)
            before, moves, first = step.text, [], number + 1
