"""Model-written, model-labelled steps on everyday subjects, which the verifier and `text` train on.

A line is `premise | premise > valid ; valid ! invalid ; invalid`. Either list may be empty. Many conclusions
in model_written_steps.txt are a small generator's drafts. drawn_steps.txt is for the generator alone.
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
    return [written for _, written in _read(_FILE)]


def drawn_steps() -> list[Step]:
    """Each line's premises with its first valid conclusion, or with none if nothing follows."""
    lines = (line for file in (_FILE, _FILE.with_stem("drawn_steps")) for line in _read(file))
    return [written.valid[0] if written.valid else Step(premises) for premises, written in lines]


def _read(file: Path) -> Iterator[tuple[tuple[str, ...], Written]]:
    for line in file.read_text("utf-8").splitlines():
        given, _, drawn = line.partition(" >")
        valid, _, invalid = drawn.partition("!")
        premises = tuple(given.split(" | "))
        yield premises, Written(_steps(premises, valid), _steps(premises, invalid))


def _steps(premises: tuple[str, ...], conclusions: str) -> list[Step]:
    return [Step(premises, text.strip()) for text in conclusions.split(";") if text.strip()]
