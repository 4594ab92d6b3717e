"""What a classifier and a comparison of words make of one claim. The checker's heads weigh it."""

from dataclasses import dataclass

import numpy as np

from explicans.reasoning.check.claims import Statement
from explicans.reasoning.check.evidence import Candidate, Index
from explicans.reasoning.check.quantities import reckon
from explicans.reasoning.queries import ENTAILMENT, Probabilities, Querying
from explicans.text.records import Ground

_READ_ALONE = 3  # sentences, at most
_IN_REACH = 1.5  # of the best sentence's relevance
_SETTLED = 0.9  # entailment beyond which no other wording is tried


@dataclass(frozen=True)
class Finding:
    statement: Statement
    index: Index
    reckoned: str  # the claim, with each quantity that holds by value in the source's words
    quantities: list[Ground]
    passages: list[Candidate]
    read: list[int]  # the sentences that were read together
    together: Probabilities  # [3]
    alone: Probabilities  # [N, 3], for the first N passages
    otherwise: Probabilities  # [N, 3], for the statement's alternatives
    mended: float  # entailment once each clashing quantity is the source's; 0 where none clashes

    @property
    def seen(self) -> list[int]:
        return sorted({*self.read, *(one.at for one in self.passages)})

    @property
    def clashes(self) -> list[Ground]:
        """The quantities that are wrong by value, which a classifier often overlooks.

        One that also holds, for another figure of the source, is wrong if the mended claim fits better.
        """
        holding = {one.hypothesis for one in self.quantities if one.relation == "follows"}
        better = self.mended > max(self.together[ENTAILMENT], 0.5)
        clashing = (one for one in self.quantities if one.relation == "clashes")
        return [one for one in clashing if better or one.hypothesis not in holding]


def examine(statement: Statement, index: Index) -> Querying[Finding]:
    """One sentence often settles a claim that several blur, and several may be needed, so both are tried."""
    candidates = index.search(statement.text)
    near = [one for one in candidates[:_READ_ALONE] if one.relevance > candidates[0].relevance - _IN_REACH]
    gathered = index.gather(statement.text, candidates)
    read = index.context(statement.text, (one.at for one in gathered))
    reckoned, mended, quantities = reckon(statement.text, [index.sentences[at] for at in read])
    premise = index.premise(read)
    together, if_mended, *alone = yield [
        (premise, reckoned),
        (premise, mended),
        *((index.premise(index.with_referents([one.at])), reckoned) for one in near),
    ]
    settled = max(one[ENTAILMENT] for one in (together, *alone)) > _SETTLED
    otherwise = yield [] if settled else [_question(one, index) for one in statement.alternatives]
    passages = near + [one for one in gathered if one not in near]
    clash = float(if_mended[ENTAILMENT]) * (mended != reckoned)
    return Finding(
        statement, index, reckoned, quantities, passages, read, together, np.array(alone), otherwise, clash
    )


def _question(claim: str, index: Index) -> tuple[str, str]:
    read = index.context(claim, (one.at for one in index.gather(claim, index.search(claim))))
    return index.premise(read), reckon(claim, [index.sentences[at] for at in read]).claim
