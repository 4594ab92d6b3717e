"""Which draft becomes the conclusion, and whether it follows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import exp
from typing import NamedTuple

from explicans.models.concluder.base_method import Draft
from explicans.reasoning.conclude.rejection import doubt, flaw, merges
from explicans.reasoning.conclude.soundness import Verified
from explicans.text.conclusions import FOLLOWS, INFORMAL
from explicans.text.records import Step

_ODDS = 2.0  # chosen on the dev steps of EntailmentBank and QASC
_CONVINCING = 0.7  # asked of a later draft, since one of several is likelier to pass by chance
_SILENT = 0.5  # above this, the generator holds that nothing follows
_APART = "the premises seem to allow no inference"

Verify = Callable[[Sequence[Step]], list[Verified]]


class Selection(NamedTuple):
    draft: Draft
    confidence: float
    reason: str  # why it does not follow; empty if it does
    unsure: bool = False  # the fault is the draft's, so another conclusion may follow
    rule: str = INFORMAL
    unused: tuple[int, ...] = ()


def choose(
    steps: Sequence[Step],
    drafts: Sequence[Draft],
    others: Callable[[Sequence[Step]], list[list[Draft]]],
    verify: Verify,
) -> list[Selection]:
    """The first draft, unless it is wrong and one of the `others` follows."""
    verdicts = _judged(steps, drafts, verify)
    wrong = [row for row, verdict in enumerate(verdicts) if _worth_a_search(steps[row], verdict)]
    offered = others([steps[row] for row in wrong]) if wrong else []
    waiting = {
        row: [draft for draft in beams if draft.text != drafts[row].text and not flaw_of(steps[row], draft)]
        for row, beams in zip(wrong, offered, strict=True)
    }
    # One draft a step at a time, since verifying costs more than writing.
    while tried := {row: queue.pop(0) for row, queue in waiting.items() if queue}:
        later = _judged([steps[row] for row in tried], list(tried.values()), verify)
        for row, verdict in zip(tried, later, strict=True):
            if not verdict.reason and verdict.confidence > _CONVINCING:
                verdicts[row] = verdict
                del waiting[row]
    return verdicts


def _worth_a_search(step: Step, verdict: Selection) -> bool:
    """Not for a draft that is only doubtful or idle: one that then passed would mostly do so by chance."""
    hopeless = verdict.draft.silence > _SILENT
    return not hopeless and (verdict.confidence <= FOLLOWS or bool(flaw_of(step, verdict.draft)))


def _judged(steps: Sequence[Step], drafts: Sequence[Draft], verify: Verify) -> list[Selection]:
    drafted = [replace(step, conclusion=draft.text) for step, draft in zip(steps, drafts, strict=True)]
    verdicts = []
    for step, draft, (chance, (rule, fault, unused)) in zip(drafted, drafts, verify(drafted), strict=True):
        reason = fault or flaw_of(step, draft)
        if not reason and rule != INFORMAL and len(step.premises) - len(unused) > 1:
            verdicts.append(Selection(draft, 1.0, "", rule=rule, unused=unused))
            continue
        reason = reason or _doubt(step, draft, chance)
        # Nothing follows only where something speaks against the premises, and no sound draft for them.
        barren = draft.silence > _SILENT and (chance <= _CONVINCING or flaw(step.premises, draft.text))
        if barren and reason and not fault:
            verdicts.append(Selection(draft, chance, _APART))
        else:
            verdicts.append(Selection(draft, chance, reason, bool(reason) and not fault))
    return verdicts


def flaw_of(step: Step, draft: Draft) -> str:
    return flaw(step.premises, draft.text) if draft.finished else "the draft was cut off before it ended"


def _doubt(step: Step, draft: Draft, chance: float) -> str:
    """The less likely the generator was to write a draft, the surer the verifier has to be."""
    if chance > FOLLOWS and merges(step.premises, draft.text):
        return "the draft only lists what the premises say"
    likelihood = (1 - draft.silence) * exp(-draft.nats)
    if chance > FOLLOWS and chance * likelihood > _ODDS * (1 - chance):
        return ""
    return "the best draft is too doubtful" if chance > FOLLOWS else doubt(step.premises, draft.text)
