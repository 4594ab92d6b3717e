"""Sentences with their main verb marked: a table with the columns `sentence` and `verb`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explicans.io.tables import Column, read_table
from explicans.text.columns import is_empty
from explicans.text.errors import InputError, quoted
from explicans.text.limits import checked_text
from explicans.text.roles import parse_role
from explicans.text.words import split_words

_COLUMNS = [
    Column("sentence", ("text",)),
    Column("verb"),
    Column("kind", required=False),
    Column("roles", required=False),
]
_TABLES = (".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".parquet")


@dataclass(frozen=True)
class MarkedVerb:
    """`kind` names a group to score apart, and `roles` has the words of any roles that are marked too."""

    words: list[str]
    verb: str
    kind: str
    roles: dict[str, list[str]]


def has_marked_verbs(path: Path, *, encoding: str | None = None) -> bool:
    if path.suffix.lower() not in _TABLES or not path.is_file():
        return False
    try:
        next(read_table(path, _COLUMNS, encoding=encoding))
    except InputError:  # it is some other table, whose own reader will name any fault
        return False
    return True


def read_marked_verbs(path: Path, *, encoding: str | None = None) -> list[MarkedVerb]:
    marked = []
    for row, values in read_table(path, _COLUMNS, encoding=encoding):
        try:
            marked.append(_marked(*values.values()))
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None
    return marked


def _marked(sentence: Any, verb: Any, kind: Any, roles: Any) -> MarkedVerb:
    words = split_words(checked_text(sentence, "the sentence"))
    if verb not in words:
        raise InputError(f"the verb {quoted(verb)} is not a word of the sentence")
    roles = {} if is_empty(roles) else roles
    if not isinstance(roles, dict):
        raise InputError('roles must give each role its text, as in {"ARG0": "by a cat"}')
    texts = {parse_role(role): split_words(checked_text(text, role)) for role, text in roles.items()}
    return MarkedVerb(words, verb, "" if is_empty(kind) else str(kind), texts)
