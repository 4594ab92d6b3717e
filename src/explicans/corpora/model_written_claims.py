"""Model-written, model-labelled claims about invented sources, which the detector and the screen train on.

Blocks stand apart by an empty line. A source's lines are numbered. A claim has a mark, and its faulty words
in [[brackets]]. The marks are `+` supported, `-` contradicted, and `~` unverified. For the screen alone,
`.` is no claim, `!` a refusal, and `*` a claim that looks like those.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from explicans.text.checks import CLAIM, CONTRADICTED, NO_CLAIM, REFUSAL, SUPPORTED, UNVERIFIED, Case

_FILE = Path(__file__).with_suffix(".txt")
_LABELS = {"+": SUPPORTED, "-": CONTRADICTED, "~": UNVERIFIED}
_KINDS = {"*": CLAIM, ".": NO_CLAIM, "!": REFUSAL}


def written_claims() -> Iterator[list[Case]]:
    """The claims about each source."""
    for block in _FILE.read_text("utf-8").split("\n\n"):
        lines = [line.split(" ", 1) for line in block.splitlines()]
        source = "\n".join(text for mark, text in lines if mark.isdigit())
        if source:
            yield [_case(source, _LABELS[mark], text) for mark, text in lines if mark in _LABELS]


def written_sentences() -> Iterator[tuple[str, str]]:
    """Each with its kind."""
    yield from ((case.text, CLAIM) for block in written_claims() for case in block)
    for mark, _, text in (line.partition(" ") for line in _FILE.read_text("utf-8").splitlines()):
        if mark in _KINDS:
            yield text, _KINDS[mark]


def _case(source: str, label: str, marked: str) -> Case:
    text, wrong = "", []
    for at, part in enumerate(re.split(r"\[\[|\]\]", marked)):
        if at % 2:
            wrong.append((len(text), len(text) + len(part)))
        text += part
    return Case((source,), text, label=label, wrong=tuple(wrong))
