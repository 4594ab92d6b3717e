"""From a finding, and the heads' opinion of it, to what the user reads.

A reason only quotes the two texts, and says of the source no more than that nothing was found there.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explicans.reasoning.asking import CONTRADICTION, ENTAILMENT, NEUTRAL, log_odds
from explicans.reasoning.findings import Finding
from explicans.text.checks import CONTRADICTED, SUPPORTED, UNVERIFIED, Check, Claim
from explicans.text.phrases import passage
from explicans.text.records import Passage
from explicans.text.terms import Term, content_keys

UNSURE_WITHIN = 0.2  # of the threshold, which is one half
_DECISIVE = 0.4  # what a passage gains in relevance for each unit of log odds against neutral
_ENOUGH = 0.9  # entailment at which one passage is all the evidence
_NEARLY = 0.62  # of the most doubted word's probability
_CLASH_CAP = 0.25  # the most support that a claim with a wrong quantity has
_UNRELATED = 0.2  # the share of a claim's words in its best passage
_QUOTED_WORDS = 32


class Opinion(NamedTuple):
    support: float
    contradiction: float  # given that it is not supported
    doubts: Sequence[tuple[Term, float]]  # likewise, that each word is at fault


def judge_text(claims: list[Claim]) -> Check:
    """A text is as well supported as its weakest claim."""
    labels, support = {one.label for one in claims}, min(one.support for one in claims)
    label = next(one for one in (CONTRADICTED, UNVERIFIED, SUPPORTED) if one in labels)
    return Check(label, support, abs(support - 0.5) < UNSURE_WITHIN, claims)


def judge_claim(finding: Finding, opinion: Opinion) -> Claim:
    said, clashes, support = finding.statement.said, finding.clashes, opinion.support
    proved = bool(clashes) and finding.mended > 0.5
    if clashes:
        support = min(support, _CLASH_CAP * (1 - finding.mended))
    label = (
        SUPPORTED if support > 0.5 else CONTRADICTED if proved or opinion.contradiction > 0.5 else UNVERIFIED
    )
    evidence = _evidence(finding, label)
    if label == SUPPORTED:
        faults = []
    elif finding.statement.bare and not proved:  # no word of the question is at fault by itself
        faults = [passage(finding.statement.text, 0, len(finding.statement.text))]
    else:
        faults = (
            [one.hypothesis for one in clashes] if proved else _faults(finding.statement.text, opinion.doubts)
        )
    places = (finding.statement.place(one.start, one.end) for one in faults)
    doubted = list(dict.fromkeys(place or said for place in places))
    return Claim(
        said.start,
        said.end,
        said.text,
        label,
        support,
        evidence,
        doubted,
        _reason(finding, label, faults, evidence),
    )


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
    return [
        index.sentences[at] for at in dict.fromkeys([*holding(clashing), *chosen, *holding(figures), *named])
    ]


def _faults(claim: str, doubts: Sequence[tuple[Term, float]]) -> list[Passage]:
    """Runs of the words that are nearly as doubtful as the worst. Small words do not break a run."""
    if not doubts:
        return [passage(claim, 0, len(claim))]
    least = _NEARLY * max(doubt for _, doubt in doubts)
    marked = [at for at, (_, doubt) in enumerate(doubts) if doubt >= least]
    runs = [[marked[0]]]
    for before, at in pairwise(marked):
        if at - before > 3 or any(word.is_content for word, _ in doubts[before + 1 : at]):
            runs.append([])
        runs[-1].append(at)
    # A small word alone, as "the", is a fault only where there is no other.
    telling = [run for run in runs if any(doubts[at][0].is_content for at in run)] or runs
    return [
        passage(claim, *_whole_words(claim, doubts[run[0]][0].start, doubts[run[-1]][0].end))
        for run in telling
    ]


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """With the rest of "didn't", "$40" or "12%"."""
    while start and (text[start - 1].isalnum() or text[start - 1] in "$\u00a3\u20ac"):
        start -= 1
    while end < len(text) and (text[end].isalnum() or text[end] == "%"):
        end += 1
    return start, end


def _reason(finding: Finding, label: str, faults: Sequence[Passage], evidence: Sequence[Passage]) -> str:
    claim, words = finding.statement.text, [_quote(one.text) for one in faults]
    if label == SUPPORTED:
        return f"The source says {' and '.join(_excerpt(one, claim) for one in _needed(evidence, claim))}."
    if label == CONTRADICTED:
        figures = [one.premise for one in finding.clashes if one.premise]
        given = _excerpt(evidence[0], claim, *figures[:1])
        return f"The claim says {' and '.join(words)}, but the source says {given}."
    if max(one.features["words"] for one in finding.passages) < _UNRELATED:
        return f"Nothing was found in the source about {_quote(claim)}."
    nearest = _excerpt(evidence[0], claim)
    return f"No support was found for {' or '.join(words)}; the nearest passage says {nearest}."


def _needed(evidence: Sequence[Passage], claim: str) -> list[Passage]:
    """The best passage, and the one that adds most of the claim's words, if any does."""
    missing = set(content_keys(claim)) - set(content_keys(evidence[0].text))
    second = max(evidence, key=lambda one: len(missing.intersection(content_keys(one.text))))
    return list(dict.fromkeys([evidence[0], second]))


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
