"""A text to check against its source, and what the check finds."""

import json
import re
from ast import literal_eval
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from numbers import Real
from typing import Any

from explicans.text.errors import InputError, quoted
from explicans.text.input_rows import listed, record_of
from explicans.text.limits import MAX_CHECKED, MAX_SOURCE, checked_text, has_words
from explicans.text.records import Passage
from explicans.text.result_base import Result
from explicans.text.visible import Visible

SUPPORTED, CONTRADICTED, UNVERIFIED = VERDICTS = "supported", "contradicted", "unverified"
ABSTAINED = "abstained"  # of a text that claims nothing
UNSUPPORTED = "unsupported"  # a gold label that does not say which of the other two it is
CLAIM, NO_CLAIM, REFUSAL = SENTENCE_KINDS = "claim", "no claim", "refusal"

UNSURE_WITHIN = 0.25  # of one half, in support
_CONTENT = "page_content"  # LangChain's name for a document's text
_LIST = re.compile(r"\s*\[\s*[]\"'{]")

Range = tuple[int, int]  # a start and an end, in characters


@dataclass(frozen=True)
class Evidence(Passage):
    """`source` is the number, from 0, of the passage, record or file within which the offsets count."""

    source: int = 0

    @staticmethod
    def of(passage: Passage, source: int) -> "Evidence":
        return Evidence(passage.start, passage.end, passage.text, source)


@dataclass(frozen=True)
class Claim(Result):
    """`text` is characters `start` to `end` of the text that was checked.

    `support` is the probability that the source supports it. `evidence` lies in the source, best first, and
    `doubted` in the text. `cited` has the passages that it cites, from 1; it is `miscited` if one does not
    exist, or if they fail to support what the source does. `correction` is a supported rewriting of `text`.
    """

    start: int
    end: int
    text: str
    label: str
    support: float
    evidence: list[Evidence]
    doubted: list[Passage]
    reason: str
    cited: list[int] = field(default_factory=list)
    miscited: bool = False
    correction: str | None = None

    _derived = ("unsure",)

    @property
    def unsure(self) -> bool:
        return abs(self.support - 0.5) < UNSURE_WITHIN


@dataclass(frozen=True)
class Check(Result):
    """A text is supported only if every claim is, contradicted if any claim is, and abstained with none.

    `skipped` has the text's sentences that were taken to make no claim, such as questions and refusals.
    `corrected` is the text with each claim's correction in its place.
    """

    label: str
    support: float
    unsure: bool
    claims: list[Claim]
    skipped: list[Passage] = field(default_factory=list)
    corrected: str = ""

    _derived = ("passes",)

    @property
    def passes(self) -> bool:
        """No claim fails, and none is miscited."""
        return all(claim.label == SUPPORTED and not claim.miscited for claim in self.claims)


def check_of_row(row: Mapping[str, Any]) -> Check:
    """Undoes `dataclasses.asdict`."""

    def claim(cells: Mapping[str, Any]) -> Claim:
        evidence, doubted = (
            [Evidence(**own) for own in cells["evidence"]],
            [Passage(**own) for own in cells["doubted"]],
        )
        return Claim(**{**cells, "evidence": evidence, "doubted": doubted})

    skipped = [Passage(**one) for one in row["skipped"]]
    return Check(**{**row, "claims": list(map(claim, row["claims"])), "skipped": skipped})


def check_of(
    claims: Sequence[Claim], skipped: Sequence[Passage], sources: Sequence[Visible], text: Visible
) -> Check:
    """From the claims of the visible texts, with offsets into the texts as they were given.

    A text is as well supported as its weakest claim.
    """

    def as_given(own: Claim) -> Claim:
        said = text.restored(Passage(own.start, own.end, own.text))
        evidence = [Evidence.of(sources[part.source].restored(part), part.source) for part in own.evidence]
        doubted = list(map(text.restored, own.doubted))
        return replace(
            own, start=said.start, end=said.end, text=said.text, evidence=evidence, doubted=doubted
        )

    given, corrected = list(map(as_given, claims)), text.original
    for claim in sorted(given, key=lambda own: -own.start):
        if claim.correction:
            corrected = corrected[: claim.start] + claim.correction + corrected[claim.end :]
    labels, support = {own.label for own in given}, min((own.support for own in given), default=1.0)
    label = next((own for own in (CONTRADICTED, UNVERIFIED, SUPPORTED) if own in labels), ABSTAINED)
    unsure = abs(support - 0.5) < UNSURE_WITHIN
    return Check(label, support, unsure, given, list(map(text.restored, skipped)), corrected)


def shown_evidence(claim: Claim) -> list[Evidence]:
    """Of passages that decide nothing, the nearest two are enough."""
    return claim.evidence[:2] if claim.label == UNVERIFIED else claim.evidence


def doubted_runs(claim: Claim) -> list[tuple[str, bool]]:
    """The claim's text in runs, each with whether it is doubted."""
    doubted = {at - claim.start for one in claim.doubted for at in range(one.start, one.end)}
    runs = groupby(enumerate(claim.text), lambda character: character[0] in doubted)
    return [("".join(character for _, character in run), marked) for marked, run in runs]


@dataclass(frozen=True)
class Case:
    """A source's passages and a text, with people's label where it is known.

    Any one set in `evidence`, which lies in the first passage, is enough. `wrong` lies in the text, and
    `corrected` is a faithful rewriting of it.
    """

    passages: tuple[str, ...]
    text: str
    question: str | None = None
    label: str | None = None
    evidence: tuple[tuple[Range, ...], ...] = ()
    wrong: tuple[Range, ...] = ()
    corrected: str = ""
    numbered: bool = False  # the passages came as a list, so a citation can name one
    place: str = field(default="", compare=False, repr=False)  # for messages: "claims.csv, row 3"
    names: tuple[str, ...] = field(default=(), compare=False, repr=False)  # of the passages' files

    def name_of(self, passage: int) -> str:
        return self.names[passage] if self.names else f"passage {passage + 1}"


Source = str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]]
CaseLike = Case | Sequence[Source | None] | Mapping[str, Any]


def visible_case(case: Case, shown: Callable[[str], Visible] = Visible) -> Case:
    """As the models read it. Its evidence is left out."""
    text = shown(case.text)
    wrong = tuple((text.offset(start), text.offset(end)) for start, end in case.wrong)
    passages = tuple(shown(own).text for own in case.passages)
    return replace(case, passages=passages, text=text.text, evidence=(), wrong=wrong)


def as_cases(cases: CaseLike | Iterable[CaseLike]) -> list[Case]:
    """The texts stay as they were given, for offsets into them. A blank question is none."""
    given = [cases] if isinstance(cases, Case) else listed(cases, "the sources with their texts")
    if (len(given) > 1 and isinstance(given[1], str)) or (given and isinstance(given[0], str)):
        given = [given]
    return [_case(item, f"item {number}") for number, item in enumerate(given, 1)]


def _case(item: Any, place: str) -> Case:
    if isinstance(item, Case):
        given = item.passages if item.numbered else item.passages[0]
        return case_of(given, item.text, item.question, item.place or place)
    parts = listed(item, place)
    if len(parts) not in (2, 3):
        raise InputError(
            f"{place} must be a source, a text and perhaps a question, but has {len(parts)} items"
        )
    source, text, question = [*parts, None][:3]
    return case_of(source, text, question, place)


def case_of(source: object, text: object, question: object, place: str) -> Case:
    blank = question is None or (isinstance(question, str) and not question.strip())
    unanswered = not blank and isinstance(text, str) and not text.strip()
    return Case(
        checked_passages(source, f"{place}: the source"),
        "" if unanswered else checked_document(text, f"{place}: the text", MAX_CHECKED),
        None if blank else checked_text(question, f"{place}: the question"),
        numbered=not isinstance(record_of(source), str | Mapping),
        place=place,
    )


def passages_in(text: str) -> str | list[Any]:
    """A list of passages that is written as JSON, or as Python prints it; or else the text as it is."""
    for read in (json.loads, literal_eval) if _LIST.match(text) else ():
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError, AttributeError):
            found = read(text.strip())
            if isinstance(found, list) and all(
                isinstance(own, str) or _CONTENT in own.get("kwargs", own) for own in found
            ):
                return found
    return text


def checked_threshold(threshold: object) -> float:
    if not isinstance(threshold, Real) or not 0 < float(threshold) < 1:
        raise InputError(f"the threshold must be a number between 0 and 1, not {quoted(threshold)}")
    return float(threshold)


def checked_passages(source: object, name: str) -> tuple[str, ...]:
    """A record becomes its JSON. A blank passage keeps its place, so that citations count as they did."""
    if source is None or isinstance(source, str):
        return (checked_document(source, name, MAX_SOURCE),)
    if isinstance(source := record_of(source), Mapping) or hasattr(source, _CONTENT):
        source = [source]
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(f"{name} must be text, a list of passages or records, not {type(source).__name__}")
    given = listed(source, name)
    passages = tuple(_text_of(own, f"{name}'s passage {number}") for number, own in enumerate(given, 1))
    if passages:  # a retriever may find nothing
        checked_document("".join(passages), name, MAX_SOURCE)
    return passages


def _text_of(passage: object, name: str) -> str:
    """A retriever's document is its text, without its metadata."""
    if isinstance(passage, Mapping):
        passage = passage["kwargs"] if passage.get("type") == "constructor" else passage
        passage = passage.get(_CONTENT, passage.get("pageContent", passage))
    passage = getattr(passage, _CONTENT, passage)
    if isinstance(passage, Mapping):
        try:
            return json.dumps(dict(passage), ensure_ascii=False, default=str)
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"{name} cannot be written as JSON: {error}") from None
    if not isinstance(passage, str):
        raise InputError(f"{name} must be text or a record, not {type(passage).__name__} ({quoted(passage)})")
    return passage


def checked_document(text: object, name: str, limit: int) -> str:
    if text is not None and not isinstance(text, str):
        raise InputError(f"{name} must be text, not {type(text).__name__} ({quoted(text)})")
    if not text or text.isspace():
        raise InputError(f"{name} is empty")
    if len(text) > limit:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {limit:,}")
    if not has_words(text):
        raise InputError(f"{name} has no words ({quoted(text.strip())})")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{name} holds bytes that are not valid text, at character {error.start:,}"
        ) from None
    return text
