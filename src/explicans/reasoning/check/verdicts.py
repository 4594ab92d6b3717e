"""From a finding, and the heads' opinion of it, to what the user reads.

A reason only quotes the two texts, and says of the source no more than that nothing was found there.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explicans.reasoning.check.findings import Finding
from explicans.reasoning.queries import CONTRADICTION, ENTAILMENT, NEUTRAL, log_odds
from explicans.syntax.terms import Term, content_keys
from explicans.text.checks import CONTRADICTED, SUPPORTED, UNSURE_WITHIN, UNVERIFIED, Check, Claim
from explicans.text.function_words import GRAMMAR
from explicans.text.records import Passage, passage

_DECISIVE = 0.4  # what a passage gains in relevance for each unit of log odds against neutral
_ENOUGH = 0.9  # entailment at which one passage is all the evidence
_NEARLY = 0.52  # of the most doubted word's probability
_BRIDGED = 0.3  # likewise, for a word between two doubted ones
_FAULTS = 3
_CONTRADICTS = 0.7  # where it is less sure than this, "unverified" is the truer thing to say
_CLASH_CAP = 0.25  # the most support that a claim with a wrong quantity has
_UNRELATED = 0.3  # the share of a claim's words that its source has
_QUOTED_WORDS = 32
_WORD_START, _WORD_END = re.compile(r"(?<!\w)[$\u00a3\u20ac]?(?:\w+-)*\w*$"), re.compile(r"\w*(?:-\w+)*%?")


class Opinion(NamedTuple):
    support: float
    contradiction: float  # given that it is not supported
    doubts: Callable[[], Sequence[tuple[Term, float]]]  # likewise, that each word is at fault; it is costly


def judge_text(claims: list[Claim], skipped: Sequence[Passage] = ()) -> Check:
    """A text is as well supported as its weakest claim."""
    labels, support = {one.label for one in claims}, min(one.support for one in claims)
    label = next(one for one in (CONTRADICTED, UNVERIFIED, SUPPORTED) if one in labels)
    return Check(label, support, abs(support - 0.5) < UNSURE_WITHIN, claims, list(skipped))


def judge_claim(finding: Finding, opinion: Opinion) -> Claim:
    """A claim that is supported, but only just, has doubted words too: they say where to look."""
    statement, clashes = finding.statement, finding.clashes
    if statement.claims_silence:
        said, evidence = statement.said, _evidence(finding, UNVERIFIED)
        reason = "That the source leaves something unsaid cannot be checked."
        return Claim(said.start, said.end, said.text, UNVERIFIED, 0.5, evidence, [said], reason)
    proved = bool(clashes) and finding.mended > 0.5
    support = min(opinion.support, _CLASH_CAP * (1 - finding.mended)) if clashes else opinion.support
    if support > 0.5:
        label = SUPPORTED
    else:
        label = CONTRADICTED if proved or opinion.contradiction > _CONTRADICTS else UNVERIFIED
    if support >= 0.5 + UNSURE_WITHIN:
        faults = []
    elif proved:
        faults = [one.hypothesis for one in clashes]
    else:  # no word of a question is at fault by itself
        faults = _faults(statement.text, [] if statement.bare else opinion.doubts())
    said, evidence = statement.said, _evidence(finding, label)
    doubted = list(dict.fromkeys(statement.place(one.start, one.end) or said for one in faults))
    reason = _reason(finding, label, faults, evidence)
    return Claim(said.start, said.end, said.text, label, support, evidence, doubted, reason)


def _evidence(finding: Finding, label: str) -> list[Passage]:
    """Best first: one that decides the claim goes before one that is only about it."""
    index, read_alone = finding.index, finding.passages[: len(finding.alone)]
    merits = [one.relevance for one in read_alone] - _DECISIVE * log_odds(finding.alone)[:, NEUTRAL]
    if label != UNVERIFIED:  # and one that says the opposite of the verdict goes last
        merits -= 5 * (finding.alone[:, CONTRADICTION if label == SUPPORTED else ENTAILMENT] > _ENOUGH)
    order = np.argsort(-merits, kind="stable")
    chosen = [read_alone[at].at for at in order] + [one.at for one in finding.passages[len(order) :]]
    if label == SUPPORTED and finding.alone[order[0], ENTAILMENT] > _ENOUGH:
        chosen = chosen[:1]
    if label != SUPPORTED and finding.statement.bare:  # what answers the question, not what names the answer
        asked = set(content_keys(finding.statement.text)) - set(content_keys(finding.statement.said.text))
        chosen.sort(key=lambda at: -index.share(asked, index.keys[at]))
    figures = [one.premise for one in finding.quantities if one.premise and one.relation == "follows"]
    clashing = [one.premise for one in finding.clashes if one.premise and label == CONTRADICTED]

    def holding(spans: Sequence[Passage]) -> list[int]:
        seen = [(at, index.sentences[at]) for at in finding.seen]
        return [at for span in spans for at, one in seen if one.start < span.end and span.start < one.end]

    named = [at for one in chosen for at in index.with_referents([one])]
    every = [*holding(clashing), *chosen, *holding(figures), *named]
    leads = [lead for at in every if (lead := index.readings[at].lead) is not None]
    items = [at for at in every if at not in leads]
    return [index.sentences[at] for at in dict.fromkeys([*items, *leads])]


def _faults(claim: str, doubts: Sequence[tuple[Term, float]]) -> list[Passage]:
    """The heaviest runs of the words that are nearly as doubtful as the worst.

    A run goes on over small words, and over one other, so that it reads as a phrase.
    """
    if not doubts:
        return [passage(claim, 0, len(claim.removesuffix(".")))]
    words, chances = zip(*doubts, strict=True)
    marked = [at for at, chance in enumerate(chances) if chance >= _NEARLY * max(chances)]
    runs = [[marked[0]]]
    for before, at in pairwise(marked):
        between = [one for one in range(before + 1, at) if words[one].is_content]
        if (
            at - before > 4
            or len(between) > 1
            or any(chances[one] < _BRIDGED * max(chances) for one in between)
        ):
            runs.append([])
        runs[-1].append(at)
    # A small word alone, as "the", is a fault only where it is the worst.
    runs = [run for run in runs if any(words[at].is_content or chances[at] == max(chances) for at in run)]
    for run in runs:
        while len(run) > 1 and words[run[-1]].key in GRAMMAR:
            run.pop()
    heaviest = sorted(runs, key=lambda run: -sum(chances[at] for at in run))[:_FAULTS]
    spans = (_whole_words(claim, words[run[0]].start, words[run[-1]].end) for run in sorted(heaviest))
    return [passage(claim, *span) for span in dict.fromkeys(spans)]


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """With the rest of "didn't", "$40", "12%" or "X-ray"."""
    before, after = _WORD_START.search(text[:start]), _WORD_END.match(text, end)
    return before.start() if before else start, after.end() if after else end


def _reason(finding: Finding, label: str, faults: Sequence[Passage], evidence: Sequence[Passage]) -> str:
    claim, words = finding.statement.text, list(dict.fromkeys(_quote(one.text) for one in faults))
    keys = set(content_keys(claim))

    def quotes(wanted: set[str], needed: Passage | None = None) -> str:
        """The best passage, and the one that adds most of the `wanted` words, if any does."""
        missing = wanted - set(finding.index.keys[finding.index.number(evidence[0])])
        second = max(evidence, key=lambda one: len(missing.intersection(content_keys(one.text))))
        return " and ".join(_quoted(finding, one, needed) for one in dict.fromkeys([evidence[0], second]))

    if label == SUPPORTED:
        doubt = f"; the least certain part is {' and '.join(words)}" if words else ""
        return f"The source says {quotes(keys)}{doubt}."
    if label == CONTRADICTED:
        figure = next((one.premise for one in finding.clashes), None)
        alone = zip(finding.passages, finding.alone[:, CONTRADICTION], strict=False)
        enough = figure or any(finding.index.sentences[one.at] == evidence[0] and p > 0.5 for one, p in alone)
        wanted = {key for one in faults for key in content_keys(one.text)} if enough else keys
        return f"The claim says {' and '.join(words)}, but the source says {quotes(wanted, figure)}."
    if sum(key in finding.index.counts for key in keys) < _UNRELATED * len(keys):
        return f"Nothing was found in the source about {_quote(claim)}."
    nearest = _quoted(finding, evidence[0])
    return f"No support was found for {' or '.join(words)}; the nearest passage says {nearest}."


def _quoted(finding: Finding, given: Passage, needed: Passage | None = None) -> str:
    """An item of a list or a table is quoted with the line that it stands under."""
    index, claim = finding.index, finding.statement.text
    lead = index.readings[index.number(given)].lead
    under = "" if lead is None else f" under {_excerpt(index.sentences[lead], claim)}"
    return _excerpt(given, claim, needed) + under


def _excerpt(given: Passage, claim: str, needed: Passage | None = None) -> str:
    """Of a long passage, the stretch with the `needed` words and most of the claim's. A cut is marked."""
    words, wanted = given.text.split(), set(content_keys(claim))
    spare = len(words) - _QUOTED_WORDS
    if spare <= _QUOTED_WORDS // 4:
        return _quote(given.text)
    hits = np.array([len(wanted.intersection(content_keys(word))) for word in words], float)
    if needed and given.start <= needed.start < given.end:
        hits[min(len(given.text[: needed.start - given.start].split()), len(words) - 1)] += len(words)
    # A window that is heavier in its middle keeps the words on both sides of what it has found.
    start = int(np.convolve(hits, 1 + np.bartlett(_QUOTED_WORDS), "valid").argmax())
    kept = " ".join(words[start : start + _QUOTED_WORDS])
    return f'"{"... " * (start > 0)}{kept} ..."' if start < spare else _quote(f"... {kept}")


def _quote(text: str) -> str:
    return f'"{" ".join(text.split()).removesuffix(".")}"'
