"""Sentences with gold PropBank frames, one JSON object a line."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explicans.io.tables import Column, read_table
from explicans.text.errors import InputError, quoted
from explicans.text.records import Frame
from explicans.text.roles import ROLES, spans_of

_COLUMNS = [Column("tokens"), Column("pos"), Column("frames")]
_TAGS = {"O", *(prefix + role for prefix in ("B-", "I-") for role in ROLES if role != "O")}


@dataclass(frozen=True)
class Annotated:
    """A sentence, its Treebank tags and its verbs' frames; `rolesets[i]` is the sense of `frames[i]`."""

    words: list[str]
    pos: list[str]
    frames: list[Frame]
    rolesets: list[str]


def read_propbank(path: Path, *, encoding: str | None = None) -> list[Annotated]:
    """Every sentence, with its verbal frames only: PropBank has noun and adjective predicates too."""
    sentences = []
    for row, values in read_table(path, _COLUMNS, encoding=encoding):
        try:
            sentences.append(_verbal(*values.values()))
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None
        except (KeyError, TypeError, AttributeError):
            raise InputError(f"{row.place}: each frame must have a predicate, tags and a roleset") from None
    return sentences


def _verbal(words: Any, pos: Any, given: Any) -> Annotated:
    if not (isinstance(words, list) and words and all(isinstance(w, str) and w.strip() for w in words)):
        raise InputError("tokens must be a list of words")
    if len(pos) != len(words):
        raise InputError(f"there are {len(words)} tokens but {len(pos)} pos tags")
    frames, rolesets = [], []
    for number, frame in enumerate(given, 1):
        # ARG1-DSP marks direct speech, ten times in all of EWT; the role inventory has it as plain ARG1.
        predicate, tags = frame["predicate"], [tag.removesuffix("-DSP") for tag in frame["tags"]]
        if not 0 <= predicate < len(words):
            raise InputError(f"frame {number} has predicate {predicate}, but there are {len(words)} tokens")
        if len(tags) != len(words):
            raise InputError(f"frame {number} has {len(tags)} tags for {len(words)} tokens")
        if unknown := set(tags) - _TAGS:
            raise InputError(f"frame {number} has the tag {quoted(min(unknown))}; tags are O, B-ROLE, I-ROLE")
        if pos[predicate].startswith("V"):
            frames.append(Frame(predicate, tags, spans_of(tags)))
            rolesets.append(frame["roleset"])
    return Annotated(words, pos, frames, rolesets)
