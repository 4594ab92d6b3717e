"""JSON records as lines of prose, each with the characters that it stands for. A value keeps its key."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from explicans.text.document_structure import named_cell
from explicans.text.limits import has_words
from explicans.text.records import Passage, passage
from explicans.text.sentences import split_sentences

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s{}\[\],:"]++')
_KEY_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")
_NAMING = re.compile(r"\b(?:name|title|id)$", re.IGNORECASE)
_SUM = re.compile(r"\b(?:price|total|subtotal|amount|cost|fee|balance)$", re.IGNORECASE)
_CONSTANTS = {"true": "yes", "false": "no", "null": "unknown", "NaN": "unknown"}
_PROSE, _LINE = 100, 200  # characters: a longer value is read sentence by sentence, and a longer line is cut


class _Node(NamedTuple):
    """A value. `start` is that of its key, where it has one."""

    key: str
    start: int
    end: int
    raw: str  # as it is written; for an object or an array, its opening bracket
    members: list["_Node"]

    @property
    def words(self) -> str | None:
        """None unless it fits in a line."""
        if self.raw == "{" and self.members:
            return None
        if self.raw in "[{":
            parts = [member.words for member in self.members]
            words = None if None in parts else ", ".join(map(str, parts)) or "none"
        elif self.raw[0] == '"':
            words = _decoded(self.raw[1:-1]) or "unknown"
        else:
            words = _CONSTANTS.get(self.raw, self.raw.removesuffix(".0"))
        return words if words and len(words) <= _PROSE else None


def record_lines(text: str, one_of_several: bool = False) -> list[tuple[Passage, str]]:
    """None at all, unless the text is JSON or JSON Lines."""
    if not re.match(r"[\s\[]*\{", text):
        return []
    try:
        decoder, at = json.JSONDecoder(strict=False), 0
        while start := _TOKEN.search(text, at):
            at = decoder.raw_decode(text, start.start())[1]
        roots = list(_nodes(_TOKEN.finditer(text), keyed=False))
        named = one_of_several or len(roots) > 1
        return [line for root in roots for line in _lines(text, root, "", "", named) if has_words(line[1])]
    except (ValueError, RecursionError):
        return []


def _nodes(tokens: Iterator[re.Match[str]], keyed: bool) -> Iterator[_Node]:
    for first in tokens:
        if first[0] in "]}":
            return
        value = next(tokens) if keyed else first
        key = _KEY_BREAK.sub(" ", _decoded(first[0][1:-1])).strip() if keyed else ""
        members = list(_nodes(tokens, value[0] == "{")) if value[0] in "[{" else []
        end = members[-1].end if members else value.end()
        if value[0] in "[{":
            end = value.string.index("]" if value[0] == "[" else "}", end) + 1
        yield _Node(key, first.start(), end, value[0], members)


def _lines(text: str, node: _Node, owner: str, path: str, named: bool) -> Iterator[tuple[Passage, str]]:
    """Short neighbouring fields share a line. A record among others has its `owner`, its name, in each."""
    name = _name(node) if named and node.raw == "{" else None
    inner = f"{owner}{named_cell(name.key, str(name.words))}; " if name else owner
    currency = next((own.words for own in node.members if own.key.lower().startswith("currency")), None)
    run: list[_Node] = []

    def line() -> Iterator[tuple[Passage, str]]:
        if run:
            cells = "; ".join(_cell(own, currency) for own in run if own is not name)
            words = f"{inner}{path + ': ' if path else ''}{cells}" if cells else f"{inner}{path}"
            yield passage(text, run[0].start, run[-1].end), words.removesuffix("; ")
            run.clear()

    for member in node.members if node.raw in "[{" else [node]:
        below = f"{path} {member.key}".strip()
        if member.words is None or (run and member.end - run[0].start > _LINE):
            yield from line()
        if member.words is not None:
            run.append(member)
        elif member.raw in "[{":
            yield from _lines(text, member, inner, below, node.raw == "[")
        else:
            yield from _prose(text, member, inner, below)
    yield from line()


def _cell(field: _Node, currency: str | None) -> str:
    """A sum takes the currency that its record names."""
    words = str(field.words)
    is_sum = re.fullmatch(r"-?[\d.]+", words) and (
        _SUM.search(field.key) or re.search(r"\.(0|\d\d)$", field.raw)
    )
    return named_cell(field.key, f"{words} {currency}" if currency and is_sum else words)


def _name(record: _Node) -> _Node | None:
    """The field that tells it from its neighbours."""
    short = [field for field in record.members if field.words and field.raw not in "[{"]
    worded = [field for field in short if field.raw[0] == '"' and not re.search(r"\d", field.raw)]
    called = [field for field in short if _NAMING.search(field.key)]
    return next(iter([field for field in called if field in worded] or called or worded), None)


def _prose(text: str, node: _Node, owner: str, key: str) -> Iterator[tuple[Passage, str]]:
    start = node.end - len(node.raw) + 1
    # An escape keeps its length, so that offsets hold.
    plain = re.sub(r"\\.", lambda escape: {"n": "\n\n", '"': '""'}.get(escape[0][1], escape[0]), node.raw)
    for number, sentence in enumerate(split_sentences(plain[1:-1])):
        own = passage(text, start + sentence.start, start + sentence.end)
        words = _decoded(own.text)
        yield own, owner + (words if number else named_cell(key, words))


def _decoded(raw: str) -> str:
    """The inside of a JSON string, or a part of it."""
    whole = re.sub(
        r'\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])|(["\\])', lambda found: "" if found[1] else found[0], raw
    )
    return " ".join(json.loads(f'"{whole}"', strict=False).encode(errors="ignore").decode().split())
