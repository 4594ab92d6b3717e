"""What the user reads beside a label: the evidence, the doubted words and a reason.

A reason only quotes the two texts, and says of the source no more than that nothing was found there.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from explicans.reasoning.check.claim_examination import Finding, Opinion, clashes
from explicans.syntax.factuality import ancestry, scopes
from explicans.syntax.parse import Parse, Parser
from explicans.syntax.terms import Term, content_keys
from explicans.text.checks import CONTRADICTED, SUPPORTED, UNVERIFIED
from explicans.text.function_words import GRAMMAR, MODALS
from explicans.text.records import Ground, Passage, passage

_NEARLY = 0.45  # of the most doubted word's probability
_BRIDGED = 0.25  # likewise, for a word between two doubted ones
_FAULTS = 3
_UNRELATED = 0.35  # the share of a claim's words that its source has, and the nearest line's cosine
_ADDS = 0.1  # the share of a claim's words for which a further line is evidence
_QUOTED_WORDS = 32
_UNASSERTED = {
    "hedge": "as a possibility",
    "plan": "as a plan",
    "report": "as something said",
    "outcome": "on a condition",
}
_WORD_START, _WORD_END = re.compile(r"(?<!\w)[$\u00a3\u20ac]?(?:\w+-)*\w*$"), re.compile(r"\w*(?:-\w+)*%?")


def evidence_for(finding: Finding, opinion: Opinion, label: str) -> list[int]:
    """The lines with its figures, the best line, those that add to it, and those that they stand under."""
    index, statement = finding.index, finding.statement
    keys, lines = content_keys(statement.text), opinion.lines
    shared = sum(key in index.counts for key in keys) / (len(keys) or 1)
    if label == UNVERIFIED and max(shared, finding.candidates[0].cosine) < _UNRELATED:
        return []
    if label != SUPPORTED and statement.bare:  # what answers the question, not what names the answer
        asked = set(keys) - set(content_keys(statement.said.text))
        lines = sorted(lines, key=lambda at: -index.share(asked, index.keys[at]))
    clashing = clashes(finding, opinion) if label == CONTRADICTED else []
    holding = [own for own in finding.quantities if own.relation == "follows"]
    chosen = [index.number(own.premise) for own in clashing if own.premise] or lines[:1]
    chosen += [index.number(own.premise) for own in holding if own.premise]
    for at in [] if clashing else lines[1:]:
        known = {key for own in chosen for key in index.keys[own]}
        if index.share(keys, set(index.keys[at]) - known) > _ADDS or (
            finding.is_ranked and at in finding.gathered
        ):
            chosen.append(at)
    leads = [lead for at in chosen if (lead := index.lines[at].lead) is not None]
    return list(dict.fromkeys([*([at for at in chosen if at not in leads] or chosen), *leads]))


def faults_in(claim: str, doubts: Sequence[tuple[Term, float]]) -> list[Passage]:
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


def reason_for(
    finding: Finding,
    label: str,
    faults: Sequence[Passage],
    lines: Sequence[int],
    clashing: Sequence[Ground],
    parser: Parser,
) -> str:
    index, claim = finding.index, finding.statement.text
    words = list(dict.fromkeys(_quote(own.text) for own in faults))
    if label == SUPPORTED:
        doubt = f"; the least certain part is {' and '.join(words)}" if words else ""
        return f"{_how_supported(finding, lines)}{doubt}."
    if not lines:
        return f"Nothing was found in the source about {_quote(claim)}."
    if label == CONTRADICTED:
        figure = next((own.premise for own in clashing), None)
        wanted = {key for own in faults for key in content_keys(own.text)} if figure else content_keys(claim)
        missing = set(wanted) - set(index.keys[lines[0]])
        second = max(lines, key=lambda at: len(missing.intersection(index.keys[at])))
        both = lines[:2] if finding.is_ranked else dict.fromkeys([lines[0], second])
        quotes = " and ".join(_quoted(finding, at, figure) for at in both)
        return f"The claim says {' and '.join(words)}, but the source says {quotes}."
    nearest = _quoted(finding, lines[0])
    if scope := held_back(claim, index.lines[lines[0]].text, parser):
        how = f"{_UNASSERTED[scope[0]]}, with {_quote(scope[1])}"
        return f"The claim states it as a fact, but the source gives it only {how}: {nearest}."
    return f"No support was found for {' or '.join(words)}; the nearest passage says {nearest}."


def _how_supported(finding: Finding, lines: Sequence[int]) -> str:
    index, keys = finding.index, set(content_keys(finding.statement.text))
    figures = [own for own in finding.quantities if own.relation == "follows" and own.premise]
    if finding.is_ranked:
        return "It follows from comparing the source's figures"
    if figures:
        pairs = (
            f"{_quote(own.hypothesis.text)} agrees with {_quote(own.premise.text)}"
            for own in figures
            if own.premise
        )
        return f"The source says so, and by value {' and '.join(pairs)}"
    count = sum(all(index.lines[own].lead != at for own in lines) for at in lines)
    same = keys <= {key for at in lines for key in index.keys[at]}
    return (
        f"The source says so in {'the same' if same else 'other'} words"
        + f", across {count} sentences" * (count > 1)
    )


def held_back(claim: str, line: str, parser: Parser, slack: float = 0.25) -> tuple[str, str] | None:
    """The kind and words of a scope in the line that covers an unguarded claim, less a share of `slack`."""
    own, given = parser([claim, line])
    guarded = any(scope.kind in _UNASSERTED for scope in scopes(own)) or (MODALS - {"will"}) & set(own.words)
    keys = set(content_keys(claim))
    for scope in () if guarded else scopes(given):
        under = set(content_keys(given.words_of(scope.under)))
        covers = scope.deciding and len(keys - under) <= slack * len(keys)
        if scope.kind in _UNASSERTED and covers and not _is_aside(own.root.lemma, given):
            return scope.kind, given.words_of(scope.deciding)
    return None


def _is_aside(predicate: str, line: Parse) -> bool:
    """The line has it only in a clause that is said of a noun or set beside the verb."""
    own = [token for token in line.tokens if token.lemma == predicate]
    above = (up for token in own for up in ancestry(line, token))
    return any(up.has("acl", "advcl", "appos", "parataxis", "nsubj") for up in above)


def _quoted(finding: Finding, at: int, needed: Passage | None = None) -> str:
    """A line is quoted with the line that it stands under, and a record as it was read."""
    index, claim = finding.index, finding.statement.text
    line = index.lines[at]
    under = "" if line.lead is None else f" under {_excerpt(index.lines[line.lead].quoted.text, claim)}"
    text = line.text if line.quoted.text.startswith('"') and '":' in line.quoted.text else line.quoted.text
    return _excerpt(text, claim, needed.text if needed else "") + under


def _excerpt(given: str, claim: str, needed: str = "") -> str:
    """Of a long passage, the stretch with the `needed` words and most of the claim's. A cut is marked."""
    words, wanted = given.split(), set(content_keys(claim))
    spare = len(words) - _QUOTED_WORDS
    if spare <= _QUOTED_WORDS // 4:
        return _quote(given)
    hits = np.array([len(wanted.intersection(content_keys(word))) for word in words], float)
    if needed and needed in given:
        hits[min(len(given[: given.index(needed)].split()), len(words) - 1)] += len(words)
    # A window that is heavier in its middle keeps the words on both sides of what it has found.
    start = int(np.convolve(hits, 1 + np.bartlett(_QUOTED_WORDS), "valid").argmax())
    kept = " ".join(words[start : start + _QUOTED_WORDS])
    return f'"{"... " * (start > 0)}{kept} ..."' if start < spare else _quote(f"... {kept}")


def _quote(text: str) -> str:
    return f'"{" ".join(text.split()).removesuffix(".")}"'
