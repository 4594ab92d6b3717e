"""Model-written, model-labelled steps on everyday subjects, which the step verifier trains on.

A line of the file is `premise | premise > valid ; valid ! invalid ; invalid`. Either list may be empty.
Many of the conclusions are the bundled concluder's own drafts.
"""

from pathlib import Path
from typing import NamedTuple

from explicans.text.records import Step

_FILE = Path(__file__).with_suffix(".txt")


class Written(NamedTuple):
    valid: list[Step]
    invalid: list[Step]


def written_steps() -> list[Written]:
    found = []
    for line in _FILE.read_text("utf-8").splitlines():
        given, _, drawn = line.partition(" > ")
        premises, (valid, _, invalid) = tuple(given.split(" | ")), drawn.partition("!")
        found.append(Written(_steps(premises, valid), _steps(premises, invalid)))
    return found


def _steps(premises: tuple[str, ...], conclusions: str) -> list[Step]:
    return [Step(premises, text.strip()) for text in conclusions.split(";") if text.strip()]
