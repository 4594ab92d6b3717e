"""List items and table rows, which mean little without the line that leads them in."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explicans.text.lines import BULLET
from explicans.text.records import Passage

STRUCK = "~~"  # around words that are struck out, as in Markdown
_LEAD_IN_WORDS, _SHORT_ITEM = 30, 8
_MARKED = re.compile(rf"^[^\S\n]*(?:{BULLET})\s+\Z", re.MULTILINE)
_FOLLOWING = re.compile(
    r"\b(?:(?:any|all|each) of )?the following(?: items| things)?"
    r"(?= (?:is|are|was|were|will|can|may|must)\b|:)",
    re.IGNORECASE,
)
_UNIT = re.compile(r"(.+?) (?:\(([^()]{1,12})\)|(per \w+))")
_NAMED_CELLS = re.compile(r"([^:;]{1,40}): ([^;]+); (?:no |[^:;]{1,40}: )")
_NO = re.compile(r"(?<=; )([^:;]{1,40}): no(?=;|\.?$)", re.IGNORECASE)  # a classifier overlooks it


class Reading(NamedTuple):
    """How a sentence is read alone. `lead` is the number of the sentence that it takes words from."""

    text: str
    lead: int | None = None


def with_lead_in(lead_in: str, item: str) -> tuple[str, str]:
    """What goes before and after the item. "The following are free:" has its item in place of those words."""
    if len(item.split()) <= _SHORT_ITEM and (found := _FOLLOWING.search(lead_in)):
        return lead_in[: found.start()], lead_in[found.end() : -1]
    return f"{lead_in} ", ""


def is_item(text: str, sentence: Passage) -> bool:
    """Whether a bullet or a number stands before it."""
    return bool(_MARKED.search(text, max(sentence.start - 12, 0), sentence.start))


def is_struck(text: str, sentence: Passage) -> bool:
    """Whether its whole line is struck out."""
    start = text.rfind("\n", 0, sentence.start) + 1
    end = text.find(STRUCK, start + 2) + 2 if text.startswith(STRUCK, start) else 0
    return end >= sentence.end and text[end : end + 1] in ("", "\n")


def named_cell(name: str, value: str) -> str:
    """A unit goes with its figure: "Price per month" and "$8" give "Price: $8 per month"."""
    found = _UNIT.fullmatch(name)
    if found and value[-1:].isdigit():
        return f"{found[1]}: {value} {found[2] or found[3]}"
    return f"{name}: {value}" if name else value


def row_key(text: str) -> tuple[str, str] | None:
    """Of a row whose cells are named, the first one's name and value."""
    found = _NAMED_CELLS.match(text)
    return (found[1], found[2]) if found else None


def readings(text: str, sentences: Sequence[Passage]) -> Iterator[Reading]:
    lead, header = None, None
    for number, one in enumerate(sentences):
        cells, reading = _cells(one.text), Reading(one.text)
        if lead is not None and is_item(text, one):
            before, after = with_lead_in(sentences[lead].text, one.text)
            reading = Reading(before + (one.text.removesuffix(".") if after else one.text) + after, lead)
        elif "\n" in text[sentences[number - 1].end : one.start] or one.text.endswith(":"):
            lead = None
        if header is not None and len(names := _cells(sentences[header].text)) == len(cells):
            named = (named_cell(*pair) for pair in zip(names, cells, strict=True) if pair[1])
            reading = Reading("; ".join(named), header)
        else:
            header = number if cells else None
        if one.text.endswith(":") and len(one.text.split()) <= _LEAD_IN_WORDS:
            lead = number
        yield reading._replace(text=_NO.sub(lambda cell: f"no {cell[1].lower()}", reading.text))


def _cells(line: str) -> list[str]:
    """Of a Markdown table's row."""
    is_row = line.startswith("|") and line.endswith("|") and line.count("|") > 2
    return [cell.strip() for cell in line[1:-1].split("|")] if is_row else []
