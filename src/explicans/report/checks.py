"""The report of a check: one page with no script, on which each claim links to its passages."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import groupby
from typing import NamedTuple

from explicans.metrics.verdict_rates import percent, rates, tally
from explicans.report.templating import template
from explicans.text.checks import Case, Check, Claim, doubted_runs, shown_evidence

_BLOCK = 4_000  # characters of a source, at least, that a browser lays out at a time
_SENTENCE_END = re.compile(r"[.!?] |\n")


class Checked(NamedTuple):
    case: Case
    check: Check
    name: str  # of the text: its file, or its row


@dataclass
class Quote:
    """A stretch of the source with the claims that quote it. Passages that overlap share one."""

    start: int
    end: int
    claims: dict[int, str] = field(default_factory=dict)  # each one's label, by its number


@dataclass(frozen=True)
class Source:
    """A passage or a file, with the stretches of it that claims quote."""

    name: str
    text: str
    quotes: list[Quote]

    def quote_at(self, start: int) -> Quote:
        return self.quotes[bisect_right(self.quotes, start, key=lambda quote: quote.start) - 1]

    def blocks(self) -> Iterator[list[tuple[str, Quote | None]]]:
        """The whole source in runs, and those in blocks."""
        block: list[tuple[str, Quote | None]] = []
        at = opened = 0
        for quote in [*self.quotes, None]:
            stop = quote.start if quote else len(self.text)
            while cut := self._cut(max(at, opened + _BLOCK), stop):
                yield [*block, (self.text[at:cut], None)]
                block, at, opened = [], cut, cut
            block.append((self.text[at:stop], None))
            if quote:
                block.append((self.text[quote.start : quote.end], quote))
                at = quote.end
        yield block

    def _cut(self, start: int, stop: int) -> int:
        """After a line's end if one is near, or else after a sentence's. 0 if there is neither."""
        line_end = self.text.find("\n", start, min(stop, start + _BLOCK)) + 1
        if line_end or stop - start < _BLOCK:
            return line_end
        found = _SENTENCE_END.search(self.text, start, stop)
        return found.end() if found else 0


class Section(NamedTuple):
    """Passages with the texts checked against them. Claims are numbered through the whole page."""

    sources: list[Source]
    texts: list[tuple[Checked, list[tuple[int, Claim]]]]


def check_page(results: Sequence[Checked], title: str, faults: Sequence[str] = ()) -> Iterator[str]:
    """The page in pieces. `faults` are those of the rows that could not be checked."""
    return template("check.html").generate(
        title=title,
        sections=list(_sections(results)),
        rates=rates([tally(one.check) for one in results]) if results[1:] else {},
        percent=percent,
        labels=Counter(one.check.label for one in results),
        faults=faults,
        version=version("explicans"),
        doubted_runs=doubted_runs,
        shown_evidence=shown_evidence,
        claim_runs=_claim_runs,
    )


def _sections(results: Iterable[Checked]) -> Iterator[Section]:
    """Neighbouring rows with the same source share one copy of it."""
    count = 0
    for passages, alike in groupby(results, lambda one: one.case.passages):
        texts, quoted = [], defaultdict(list)
        for one in alike:
            texts.append((one, list(enumerate(one.check.claims, count + 1))))
            count += len(one.check.claims)
            for number, claim in texts[-1][1]:
                for own in shown_evidence(claim):
                    quoted[own.source].append((own.start, own.end, number, claim.label))
        names = (one.case.name_of(at) if one.case.numbered else "" for at in range(len(passages)))
        sources = zip(names, passages, strict=True)
        yield Section([Source(*own, _quotes(sorted(quoted[at]))) for at, own in enumerate(sources)], texts)


def _quotes(cited: Sequence[tuple[int, int, int, str]]) -> list[Quote]:
    quotes: list[Quote] = []
    for start, end, number, label in cited:
        if not quotes or start >= quotes[-1].end:
            quotes.append(Quote(start, end))
        quotes[-1].end = max(quotes[-1].end, end)
        quotes[-1].claims[number] = label
    return quotes


def _claim_runs(text: str, claims: Sequence[tuple[int, Claim]]) -> Iterator[tuple[str, int, Claim | None]]:
    """The whole text in runs, each with its claim's number and record, or with 0 between claims."""
    at = 0
    for number, claim in sorted(claims, key=lambda pair: pair[1].start):
        start, end = max(at, claim.start), max(at, claim.end)
        yield text[at:start], 0, None
        yield text[start:end], number, claim
        at = end
    yield text[at:], 0, None
