"""A text to check against its source, and what the check finds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from explicans.text.errors import InputError, quoted
from explicans.text.inputs import listed
from explicans.text.limits import MAX_CHECKED, MAX_SOURCE, checked_text, has_words
from explicans.text.records import Passage
from explicans.text.visible import Visible

SUPPORTED, CONTRADICTED, UNVERIFIED = VERDICTS = "supported", "contradicted", "unverified"
UNSUPPORTED = "unsupported"  # a gold label that does not say which of the other two it is

UNSURE_WITHIN = 0.25  # of the threshold on support, which is one half

Range = tuple[int, int]  # a start and an end, in characters


@dataclass(frozen=True)
class Claim:
    """`text` is characters `start` to `end` of the text that was checked.

    `support` is the probability that the source supports it. `evidence` lies in the source, best first, and
    `doubted` in the text.
    """

    start: int
    end: int
    text: str
    label: str
    support: float
    evidence: list[Passage]
    doubted: list[Passage]
    reason: str

    @property
    def unsure(self) -> bool:
        return abs(self.support - 0.5) < UNSURE_WITHIN


@dataclass(frozen=True)
class Check:
    """A text is supported only if every claim is, and contradicted if any claim is.

    `skipped` has the text's sentences that were taken to make no claim, such as questions and headings.
    """

    label: str
    support: float
    unsure: bool
    claims: list[Claim]
    skipped: list[Passage] = field(default_factory=list)


def check_of_row(row: Mapping[str, Any]) -> Check:
    """Undoes `dataclasses.asdict`."""

    def claim(cells: Mapping[str, Any]) -> Claim:
        passages = {name: [Passage(**one) for one in cells[name]] for name in ("evidence", "doubted")}
        return Claim(**{**cells, **passages})

    skipped = [Passage(**one) for one in row["skipped"]]
    return Check(**{**row, "claims": list(map(claim, row["claims"])), "skipped": skipped})


def as_given(check: Check, source: Visible, text: Visible) -> Check:
    """A check of the visible texts, with offsets into the texts as they were given."""

    def claim(own: Claim) -> Claim:
        said = text.restored(Passage(own.start, own.end, own.text))
        evidence, doubted = list(map(source.restored, own.evidence)), list(map(text.restored, own.doubted))
        return replace(
            own, start=said.start, end=said.end, text=said.text, evidence=evidence, doubted=doubted
        )

    return replace(
        check, claims=list(map(claim, check.claims)), skipped=list(map(text.restored, check.skipped))
    )


def shown_evidence(claim: Claim) -> list[Passage]:
    """Of passages that decide nothing, the nearest two are enough."""
    return claim.evidence[:2] if claim.label == UNVERIFIED else claim.evidence


def doubted_runs(claim: Claim) -> list[tuple[str, bool]]:
    """The claim's text in runs, each with whether it is doubted."""
    doubted = {at - claim.start for one in claim.doubted for at in range(one.start, one.end)}
    runs = groupby(enumerate(claim.text), lambda character: character[0] in doubted)
    return [("".join(character for _, character in run), marked) for marked, run in runs]


@dataclass(frozen=True)
class Case:
    """A source and a text, with people's label where it is known.

    Any one set in `evidence`, which lies in the source, is enough. `wrong` lies in the text.
    """

    source: str
    text: str
    question: str | None = None
    label: str | None = None
    evidence: tuple[tuple[Range, ...], ...] = ()
    wrong: tuple[Range, ...] = ()
    place: str = field(default="", compare=False, repr=False)  # for messages: "claims.csv, row 3"


CaseLike = Case | Sequence[str | None]


def as_cases(cases: CaseLike | Iterable[CaseLike]) -> list[Case]:
    """The texts stay as they were given, for offsets into them. A blank question is none."""
    given = [cases] if isinstance(cases, Case) else listed(cases, "the sources with their texts")
    if given and isinstance(given[0], str):
        given = [given]
    return [_case(item, f"item {number}") for number, item in enumerate(given, 1)]


def _case(item: Any, place: str) -> Case:
    if isinstance(item, Case):
        place, item = item.place or place, (item.source, item.text, item.question)
    parts = listed(item, place)
    if len(parts) not in (2, 3):
        raise InputError(
            f"{place} must be a source, a text and perhaps a question, but has {len(parts)} items"
        )
    source, text, question = [*parts, None][:3]
    blank = question is None or (isinstance(question, str) and not question.strip())
    return Case(
        checked_document(source, f"{place}: the source", MAX_SOURCE),
        checked_document(text, f"{place}: the text", MAX_CHECKED),
        None if blank else checked_text(question, f"{place}: the question"),
        place=place,
    )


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
