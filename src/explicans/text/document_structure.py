"""Items, rows, turns and sections, which mean little without their lead-in, header, speaker or heading."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from explicans.text.block_segmentation import BULLET, ENDED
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
_SPEAKER = re.compile(
    r"(?:[\[(]?[\d:]+[\])]? )?\**([A-Z][\w.'-]*(?: [\w.'-]+){0,2})(?: \([^()]{1,40}\))?\**:\**\s"
)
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


def with_denials(cells: str) -> str:
    return _NO.sub(lambda cell: f"no {cell[1].lower()}", cells)


def readings(text: str, sentences: Sequence[Passage]) -> Iterator[Reading]:
    lead, header = None, None
    for number, (one, topic) in enumerate(zip(sentences, _topics(text, sentences), strict=True)):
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
        if topic and not cells and topic.text.lower() not in reading.text.lower():
            reading = Reading(
                f"{topic.text}: {reading.text}", topic.lead if reading.lead is None else reading.lead
            )
        yield reading._replace(text=with_denials(reading.text))


def _topics(text: str, sentences: Sequence[Passage]) -> Iterator[Reading | None]:
    """Each sentence's speaker, or else its heading. A lone speaker or heading tells nothing apart."""
    gaps = [text[before.end : one.start] for before, one in pairwise(sentences)]
    opens = [True, *("\n" in gap for gap in gaps), True]
    speakers = {
        at: found[1] for at, one in enumerate(sentences) if opens[at] and (found := _SPEAKER.match(one.text))
    }
    headings = {
        at
        for at, one in enumerate(sentences[:-1])
        if opens[at] and opens[at + 1] and at not in speakers and _is_heading(text, one, sentences[at + 1])
    }
    speaker = heading = None
    # Where a speaker has two turns, it is a transcript, and a turn may run on over several lines.
    runs_on = len(set(speakers.values())) < len(speakers)
    for at, one in enumerate(sentences):
        if at in headings:
            speaker, heading = None, Reading(one.text.strip("*_"), at) if len(headings) > 1 else None
        elif at in speakers:
            speaker = Reading(speakers[at]) if len(speakers) > 1 else None
        elif opens[at] and not runs_on:
            speaker = None
        yield speaker if speaker and at not in speakers else heading


def _is_heading(text: str, line: Passage, following: Passage) -> bool:
    """It is marked as one, or is a short line with no stop before a sentence or a list."""
    if len(line.text.split()) > _SHORT_ITEM or _cells(line.text) or line.text.endswith(":"):
        return False
    if text[max(line.start - 8, 0) : line.start].rpartition("\n")[2].startswith("#"):
        return True
    leads = bool(ENDED.search(following.text[-40:])) or is_item(text, following)
    return leads and line.text[-1] not in ".!?,;" and ":" not in line.text and not is_item(text, line)


def _cells(line: str) -> list[str]:
    """Of a Markdown table's row."""
    is_row = line.startswith("|") and line.endswith("|") and line.count("|") > 2
    return [cell.strip() for cell in line[1:-1].split("|")] if is_row else []
