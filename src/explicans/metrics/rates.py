"""How often the texts of a log, and their claims, have each verdict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explicans.metrics.score import Score, mean, ratio
from explicans.text.checks import ABSTAINED, VERDICTS, Check

_NAMES = (*VERDICTS, ABSTAINED, "miscited")


def tally(check: Check) -> list[int]:
    """A count for each name of the text and then of its claims, and last the number of claims."""
    claims = [sum(claim.label == name for claim in check.claims) for name in _NAMES[:-1]]
    miscited = sum(claim.miscited for claim in check.claims)
    return [
        *(check.label == name for name in _NAMES[:-1]),
        miscited > 0,
        *claims,
        miscited,
        len(check.claims),
    ]


def rates(tallies: Sequence[Sequence[int]]) -> dict[str, dict[str, Score]]:
    """Claims of one text are alike, so their intervals resample whole texts."""
    table = np.array(tallies)
    found = {"answers": {name: mean(table[:, at] > 0, "neither", "texts") for at, name in enumerate(_NAMES)}}
    if total := int(table[:, -1].sum()):
        found["claims"] = {}
        for at, name in enumerate(_NAMES, len(_NAMES)):
            score = ratio(table[:, [at, -1]], "claims|by-text", seed=0)
            if score.value in (0, 1):  # where resampling sees no doubt
                score = replace(
                    score, interval=mean(np.full(len(table), score.value > 0), "neither", "").interval
                )
            found["claims"][name] = replace(score, n=total, direction="neither")
        del found["claims"][ABSTAINED]
    return found


def percent(score: Score) -> str:
    low, high = (100 * end for end in score.interval)
    return f"{score.value:.0%} ({low:.0f} to {high:.0f})"
