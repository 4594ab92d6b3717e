"""A cross-encoder's reading of a claim beside its nearest lines, as features for the checker's head."""

import math
from typing import NamedTuple

import numpy as np

from explicans.reasoning.check.claim_examination import Finding
from explicans.reasoning.query_batching import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    Probabilities,
    Querying,
    log_odds,
)
from explicans.syntax.terms import terms

ODDS = 4  # log odds are divided by this, which makes them about as large as the shares
_READ_ALONE, _IN_REACH = 3, 1.5  # lines, and of the best one's relevance
_SETTLED = 0.9  # entailment beyond which no other wording is tried
_DECISIVE = 0.4  # what a line gains in relevance for each unit of log odds against neutral


class Answers(NamedTuple):
    """A cross-encoder's: on the lines together, on each of the best alone, and on other wordings."""

    together: Probabilities
    alone: Probabilities
    otherwise: Probabilities
    mended: float
    lines: list[int]  # that bear on the claim, best first
    seen: list[int]  # all that were read


def cross_encoded(finding: Finding) -> Querying[Answers]:
    """One line often settles a claim that several blur, and several may be needed, so both are tried."""
    index, best = finding.index, finding.candidates[0].relevance
    near = [own for own in finding.candidates[:_READ_ALONE] if own.relevance > best - _IN_REACH]
    premise = finding.chunks[0] if finding.is_ranked else index.premise(finding.read)
    singly = [premise if finding.is_ranked else index.premise(index.with_referents([own.at])) for own in near]
    together, mended, *alone = yield [
        (premise, finding.reckoned),
        (premise, finding.mended),
        *((text, finding.reckoned) for text in singly),
    ]
    settled = max(own[ENTAILMENT] for own in (together, *alone)) > _SETTLED
    otherwise = yield [] if settled else [(premise, text) for text in finding.statement.alternatives]
    # A line that decides the claim goes before one that is only about it.
    merits = [own.relevance for own in near] - _DECISIVE * log_odds(np.array(alone))[:, NEUTRAL]
    order = [] if finding.is_ranked else [near[at].at for at in np.argsort(-merits, kind="stable")]
    clash = float(mended[ENTAILMENT]) * (finding.mended != finding.reckoned)
    lines = list(dict.fromkeys([*order, *finding.gathered, *index.with_referents(finding.gathered)]))
    return Answers(together, np.array(alone), otherwise, clash, lines, sorted({*order, *finding.read}))


class ClaimFeatures(NamedTuple):
    """A detail is a name or a number. Stored weights depend on the order of the fields."""

    entailed: float  # by the passages together
    best_entailed: float  # by any one of them, or in any wording
    rather_true: float  # entailment against contradiction, at best
    contradicted: float
    most_contradicted: float
    in_one_sentence: float  # the share of its words
    details_found: float
    share_of_details: float
    details_missing: float  # from the whole source, where the classifier is neutral


def claim_features(finding: Finding, own: Answers) -> ClaimFeatures:
    index, answers = finding.index, np.vstack([own.together, own.alone]).clip(min=1e-9)
    odds = log_odds(np.vstack([answers, own.otherwise])) / ODDS
    words = [one for one in terms(finding.reckoned) if one.is_content]
    keys, details = {one.key for one in words}, {one.key for one in words if one.is_name or one.is_number}
    sentences = [set(index.keys[at]) for at in own.seen]
    found = len(details & set().union(*sentences))
    return ClaimFeatures(
        entailed=odds[0, ENTAILMENT],
        best_entailed=odds[:, ENTAILMENT].max(),
        rather_true=np.log(answers[:, ENTAILMENT] / answers[:, CONTRADICTION]).max() / ODDS,
        contradicted=odds[0, CONTRADICTION],
        most_contradicted=odds[: len(answers), CONTRADICTION].max(),
        in_one_sentence=max(len(keys & line) for line in sentences) / (len(keys) or 1),
        details_found=math.log1p(found),
        share_of_details=found / (len(words) or 1),
        details_missing=own.together[NEUTRAL] * math.log1p(sum(key not in index.counts for key in details)),
    )
