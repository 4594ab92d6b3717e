"""From statements to claims: each is judged, its citations too, and a failed one is corrected."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from explicans.reasoning.check.claim_examination import Finding, Judge, Opinion, clashes, examine
from explicans.reasoning.check.claims import Statement
from explicans.reasoning.check.corrections import rewritings
from explicans.reasoning.check.evidence import Index
from explicans.reasoning.check.reasons import evidence_for, faults_in, held_back, reason_for
from explicans.syntax.parse import Parser
from explicans.syntax.terms import content_keys, terms
from explicans.text.checks import CONTRADICTED, SUPPORTED, UNSURE_WITHIN, UNVERIFIED, Claim

_CONTRADICTS = 0.7  # where it is less sure than this, "unverified" is the truer thing to say
_CLASH_CAP = 0.25  # the most support that a claim has with a wrong quantity, or without its hedge
_CORRECTS = 0.6  # the least support that a correction has
_NEW_WORDS = 2  # and the most words in it that the source lacks
_CONFIRMED = 2  # rewritings, at most, that are checked in full


@dataclass(frozen=True)
class Verdicts:
    """`numbered` says whether the source's passages have the numbers that a citation can name."""

    index: Index
    judge: Judge
    parser: Parser
    threshold: float = 0.5
    numbered: bool = False

    def claims(self, statements: Sequence[Statement], corrects: bool = True) -> list[Claim]:
        findings, claims = self._examined(statements), []
        for finding, opinion in zip(findings, self.judge(findings), strict=True):
            claim = self._claim(finding, opinion)
            if claim.label != SUPPORTED and corrects:
                claim = replace(claim, correction=self._correction(finding, opinion))
            claims.append(self._cited(claim, finding.statement) if claim.cited and self.numbered else claim)
        return claims

    def _examined(self, statements: Sequence[Statement]) -> list[Finding]:
        self.index.expect([own.text for own in statements])
        return [examine(own, self.index, self.parser) for own in statements]

    def _claim(self, finding: Finding, opinion: Opinion) -> Claim:
        """A claim that is supported, but only just, has doubted words too: they say where to look."""
        statement, clashing, support = (
            finding.statement,
            clashes(finding, opinion),
            _support(finding, opinion),
        )
        if support > _CLASH_CAP and _drops_a_hedge(finding, self.parser):
            support = _CLASH_CAP
        proved = bool(clashing) and opinion.mended > 0.5
        if support > self.threshold and not clashing:
            label = SUPPORTED
        else:
            contradicted = proved or (support <= 0.5 and opinion.contradiction > _CONTRADICTS)
            label = CONTRADICTED if contradicted else UNVERIFIED
        if label == SUPPORTED and support >= 0.5 + UNSURE_WITHIN:
            faults = []
        elif proved:
            faults = [own.hypothesis for own in clashing]
        else:  # no word of a question is at fault by itself
            faults = faults_in(statement.text, [] if statement.bare else opinion.doubts())
        said, lines = statement.said, evidence_for(finding, opinion, label)
        doubted = list(dict.fromkeys(statement.place(own.start, own.end) or said for own in faults))
        reason = reason_for(finding, label, faults, lines, clashing, self.parser)
        evidence = [self.index.sentences[at] for at in lines]
        return Claim(
            said.start, said.end, said.text, label, support, evidence, doubted, reason, list(statement.cited)
        )

    def _cited(self, claim: Claim, statement: Statement) -> Claim:
        """A supported claim's evidence is from the passages that it cites, where those will do."""
        present = {self.index.passage(own[0]) for own in self.index.chunks}
        cited = {number - 1 for number in claim.cited}
        if absent := sorted(cited - present):
            return replace(claim, miscited=True, reason=f"{claim.reason} There is no {_passages(absent)}.")
        if claim.label != SUPPORTED or (cited == present and not statement.parts):
            return claim
        # A part may be no sentence, so it is held against the whole source's support.
        for part in statement.parts:
            everywhere, there = (self._within(part, own)[0] for own in (present, {n - 1 for n in part.cited}))
            if there < min(self.threshold, everywhere / 2):
                where = _passages([number - 1 for number in part.cited])
                return replace(
                    claim, miscited=True, reason=f'No support for "{part.text}" was found in {where}.'
                )
        support, lines = self._within(statement, cited)
        if support > min(self.threshold, claim.support / 2):
            return replace(claim, evidence=[self.index.sentences[at] for at in lines])
        found = {own.source for own in claim.evidence} - cited
        where = f"It rests on {_passages(found)}; no" if found else "No"
        return replace(
            claim, miscited=True, reason=f"{where} support for all of it was found in {_passages(cited)}."
        )

    def _within(self, statement: Statement, passages: Collection[int]) -> tuple[float, list[int]]:
        """Its support and its evidence, from those passages alone."""
        finding = examine(statement, self.index, self.parser, passages)
        (opinion,) = self.judge([finding])
        return _support(finding, opinion), evidence_for(finding, opinion, SUPPORTED)

    def _correction(self, finding: Finding, opinion: Opinion) -> str | None:
        offered = rewritings(finding, opinion, self.parser)
        examined = zip(offered, self._examined([own.statement for own in offered]), strict=True)
        plain = [(own, new) for own, new in examined if _keeps_to_source(new, own.by_value)]
        quick = zip(plain, self.judge([new for _, new in plain], quick=True), strict=True)
        likely = [(own, new) for (own, new), first in quick if first.support > 0.5 or own.by_value]
        for own, new in likely[:_CONFIRMED]:
            if _support(new, self.judge([new])[0]) > max(self.threshold, 0 if own.by_value else _CORRECTS):
                return own.said
        return None


def _keeps_to_source(finding: Finding, by_value: bool) -> bool:
    """A claim with one fault often has a second that the judge passes, in words that the source lacks."""
    new = [
        word for word in terms(finding.reckoned) if word.is_content and word.key not in finding.index.counts
    ]
    return not any(word.is_name or word.is_number for word in new) and (by_value or len(new) <= _NEW_WORDS)


def without_source(statement: Statement) -> Claim:
    said, cited = statement.said, list(statement.cited)
    return Claim(
        said.start,
        said.end,
        said.text,
        UNVERIFIED,
        0.0,
        [],
        [said],
        "The source has no passages.",
        cited,
        bool(cited),
    )


def _drops_a_hedge(finding: Finding, parser: Parser) -> bool:
    """Only one line has most of the claim's words, and it has them all under a hedge."""
    index, keys = finding.index, set(content_keys(finding.statement.text))
    alike = [
        own.at for own in finding.candidates if len(keys.intersection(index.keys[own.at])) > len(keys) / 2
    ]
    if len(alike) != 1 or not keys.issubset(index.keys[alike[0]]):
        return False
    scope = held_back(finding.statement.text, index.lines[alike[0]].text, parser, slack=0)
    return bool(scope and scope[0] == "hedge")


def _support(finding: Finding, opinion: Opinion) -> float:
    if clashes(finding, opinion):
        return min(opinion.support, _CLASH_CAP * (1 - opinion.mended))
    return opinion.support


def _passages(numbers: Collection[int]) -> str:
    return f"passage {' or '.join(str(number + 1) for number in sorted(numbers))}"
