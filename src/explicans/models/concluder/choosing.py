"""Which draft becomes the conclusion, and whether it follows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from explicans.models.concluder.network import Draft
from explicans.reasoning.objections import doubt, flaw, unlinked
from explicans.text.conclusions import FOLLOWS
from explicans.text.records import Step

_CONVINCING = 0.7  # asked of a later draft, since one of several is likelier to pass by chance

Verify = Callable[[Sequence[Step]], list[float]]


class Verdict(NamedTuple):
    draft: Draft
    confidence: float
    reason: str  # why it does not follow; empty if it does


def choose(
    steps: Sequence[Step],
    drafts: Sequence[Draft],
    others: Callable[[Sequence[Step]], list[list[Draft]]],
    verify: Verify,
) -> list[Verdict]:
    """The first draft, unless it is refused and one of the `others` convinces the verifier."""
    verdicts = _judged(steps, drafts, verify)
    refused = [
        row for row, verdict in enumerate(verdicts) if verdict.reason and not unlinked(steps[row].premises)
    ]
    offered = others([steps[row] for row in refused]) if refused else []
    waiting = {
        row: iter([draft for draft in own if draft != drafts[row] and not _flaw(steps[row], draft)])
        for row, own in zip(refused, offered, strict=True)
    }
    # One draft a step at a time, since verifying costs more than writing.
    while tried := {row: draft for row, own in waiting.items() for draft in islice(own, 1)}:
        later = _judged([steps[row] for row in tried], list(tried.values()), verify)
        for row, verdict in zip(tried, later, strict=True):
            if verdict.confidence > _CONVINCING:
                verdicts[row] = verdict
                del waiting[row]
    return verdicts


def _judged(steps: Sequence[Step], drafts: Sequence[Draft], verify: Verify) -> list[Verdict]:
    drafted = [replace(step, conclusion=draft.text) for step, draft in zip(steps, drafts, strict=True)]
    verdicts = []
    for step, draft, chance in zip(drafted, drafts, verify(drafted) if drafted else [], strict=True):
        reason = _flaw(step, draft) or ("" if chance > FOLLOWS else doubt(step.premises, draft.text))
        verdicts.append(Verdict(draft, chance, reason))
    return verdicts


def _flaw(step: Step, draft: Draft) -> str:
    own = flaw(step.premises, draft.text) if draft.finished else "the draft was cut off before it ended"
    return unlinked(step.premises) or own
