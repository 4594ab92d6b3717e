"""A claim with what was retrieved and reckoned for it, and a judge's opinion of that."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from explicans.reasoning.check.claims import Statement
from explicans.reasoning.check.evidence import Candidate, Index
from explicans.reasoning.check.quantities import reckon
from explicans.reasoning.check.quantities.rankings import ranked
from explicans.syntax.parse import Parser
from explicans.syntax.terms import Term
from explicans.text.records import Ground
from explicans.text.words import as_sentence

_MENDS = 0.75


@dataclass(frozen=True)
class Finding:
    statement: Statement
    index: Index
    reckoned: str  # the claim, with each quantity that holds by value in the source's words
    mended: str  # and with each that clashes, too
    quantities: list[Ground]  # whose premises lie in `Index.as_read`
    candidates: list[Candidate]  # best first
    gathered: list[int]  # the lines that together have most of the claim
    read: list[int]  # those with their context, as a cross-encoder is given them
    chunks: tuple[str, ...]  # what the detector is given
    is_ranked: bool = False  # its comparison is settled by the figures in `gathered`


class Opinion(NamedTuple):
    """Each number is a probability."""

    support: float
    contradiction: float  # given that it is not supported
    mended: float  # the support once each clashing quantity is the source's; 0 where none clashes
    doubts: Callable[[], Sequence[tuple[Term, float]]]  # that each word is at fault
    lines: list[int]  # that bear on the claim, best first


class Judge(Protocol):
    def __call__(self, findings: Sequence[Finding], quick: bool = False) -> list[Opinion]:
        """With `quick`, it may give a cheaper opinion that is less often right."""


def examine(
    statement: Statement, index: Index, parser: Parser, passages: Collection[int] | None = None
) -> Finding:
    """With `passages`, the rest of the source is left out."""
    claim = statement.text
    candidates = index.search(claim, passages)
    gathered = [own.at for own in index.gather(claim, candidates)]
    read = [at for at in index.context(claim, gathered) if passages is None or index.passage(at) in passages]
    reckoned, mended, quantities = reckon(claim, list(map(index.as_read, read)), parser)
    chunks = index.chunks_for(claim, passages, candidates)
    if ranks := ranked(claim, index, parser, passages):
        texts = {at: ranks.get(at, index.lines[at].text) for at in sorted({*read, *ranks})}
        chunks, gathered = (" ".join(map(as_sentence, texts.values())),), list(ranks)
    return Finding(
        statement, index, reckoned, mended, quantities, candidates, gathered, read, chunks, bool(ranks)
    )


def clashes(finding: Finding, opinion: Opinion) -> list[Ground]:
    """The quantities that are wrong by value, which a classifier often overlooks.

    One that also holds, for another figure of the source, is wrong if the mended claim fits better. If a
    supported claim is not supported with the source's figure, that figure is about something else.
    """
    if opinion.support > 0.5 and opinion.mended < min(opinion.support, _MENDS):
        return []
    holding = {own.hypothesis for own in finding.quantities if own.relation == "follows"}
    better = opinion.mended > max(opinion.support, 0.5)
    clashing = (own for own in finding.quantities if own.relation == "clashes")
    return [own for own in clashing if better or own.hypothesis not in holding]
