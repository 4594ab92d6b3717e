"""Model-written, model-labelled steps on everyday subjects, which the verifier and `text` train on.

A line is `premise | premise > valid ; valid ! invalid ; invalid`. Either list may be empty. Many conclusions
in written_steps.txt are a small generator's drafts. drawn_steps.txt is for the generator alone.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from explicans.text.records import Step

_FILE = Path(__file__).with_suffix(".txt")


class Written(NamedTuple):
    valid: list[Step]
    invalid: list[Step]


def written_steps() -> list[Written]:
    return [
        Written(_steps(premises, valid), _steps(premises, other)) for premises, valid, other in _read(_FILE)
    ]


def drawn_steps() -> list[Step]:
    """Each line's premises with its first valid conclusion, or with none if nothing follows."""
    lines = (line for file in (_FILE, _FILE.with_stem("drawn_steps")) for line in _read(file))
    return [next(iter(_steps(premises, valid)), Step(premises)) for premises, valid, _ in lines]


def _read(file: Path) -> Iterator[tuple[tuple[str, ...], str, str]]:
    for line in file.read_text("utf-8").splitlines():
        given, _, drawn = line.partition(" >")
        valid, _, invalid = drawn.partition("!")
        yield tuple(given.split(" | ")), valid, invalid


def _steps(premises: tuple[str, ...], conclusions: str) -> list[Step]:
    return [Step(premises, text.strip()) for text in conclusions.split(";") if text.strip()]
