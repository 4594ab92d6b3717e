"""How often the texts of a log, and their claims, have each verdict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explicans.metrics.score import Score, exact_interval, mean, ratio
from explicans.text.checks import ABSTAINED, VERDICTS, Check

_OF_TEXTS, _OF_CLAIMS = (*VERDICTS, ABSTAINED, "miscited"), (*VERDICTS, "miscited")


def tally(check: Check) -> list[int]:
    """A count for each name of the text and then of its claims, and last the number of claims."""
    miscited = sum(claim.miscited for claim in check.claims)
    of_text = [*(check.label == name for name in _OF_TEXTS[:-1]), miscited > 0]
    of_claims = [sum(claim.label == name for claim in check.claims) for name in VERDICTS]
    return [*of_text, *of_claims, miscited, len(check.claims)]


def rates(tallies: Sequence[Sequence[int]]) -> dict[str, dict[str, Score]]:
    """Claims of one text are alike, so their intervals resample whole texts."""
    table = np.array(tallies)
    answers = {name: mean(table[:, at] > 0, "neither", "texts") for at, name in enumerate(_OF_TEXTS)}
    if not (total := int(table[:, -1].sum())):
        return {"answers": answers}
    claims = {}
    for at, name in enumerate(_OF_CLAIMS, len(_OF_TEXTS)):
        score = ratio(table[:, [at, -1]], "claims|by-text", seed=0)
        if score.value in (0, 1):  # where resampling sees no doubt
            score = replace(score, interval=exact_interval(score.value, len(table)))
        claims[name] = replace(score, n=total, direction="neither")
    return {"answers": answers, "claims": claims}


def percent(score: Score) -> str:
    low, high = (100 * end for end in score.interval)
    return f"{score.value:.0%} ({low:.0f} to {high:.0f})"
