"""Which draft becomes the conclusion, and whether it follows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from math import exp
from typing import NamedTuple

from explicans.models.concluder.network import Draft
from explicans.reasoning.conclude.fallacies import fallacy
from explicans.reasoning.conclude.rejection import doubt, flaw, merges, unlinked
from explicans.syntax.parse import Parser
from explicans.text.conclusions import FOLLOWS
from explicans.text.records import Step

_ODDS = 2.0  # chosen on the dev steps of EntailmentBank and QASC
_CONVINCING = 0.7  # asked of a later draft, since one of several is likelier to pass by chance
_SILENT = 0.5  # above this, the generator holds that nothing follows
_APART = "the premises share words, but seem to allow no inference"

Verify = Callable[[Sequence[Step]], list[float]]


class Selection(NamedTuple):
    draft: Draft
    confidence: float
    reason: str  # why it does not follow; empty if it does
    unsure: bool = False  # the fault is the draft's, so another conclusion may follow


def choose(
    steps: Sequence[Step],
    drafts: Sequence[Draft],
    others: Callable[[Sequence[Step]], list[list[Draft]]],
    verify: Verify,
    parser: Parser,
) -> list[Selection]:
    """The first draft, unless it is wrong and one of the `others` follows."""
    verdicts = _judged(steps, drafts, verify, parser)
    wrong = [row for row, verdict in enumerate(verdicts) if _worth_a_search(steps[row], verdict)]
    offered = others([steps[row] for row in wrong]) if wrong else []
    waiting = {
        row: iter([draft for draft in own if draft.text != drafts[row].text and not _flaw(steps[row], draft)])
        for row, own in zip(wrong, offered, strict=True)
    }
    # One draft a step at a time, since verifying costs more than writing.
    while tried := {row: draft for row, own in waiting.items() for draft in islice(own, 1)}:
        later = _judged([steps[row] for row in tried], list(tried.values()), verify, parser)
        for row, verdict in zip(tried, later, strict=True):
            if not verdict.reason and verdict.confidence > _CONVINCING:
                verdicts[row] = verdict
                del waiting[row]
    return verdicts


def _worth_a_search(step: Step, verdict: Selection) -> bool:
    """Not for a draft that is only doubtful or idle: one that then passed would mostly do so by chance."""
    hopeless = unlinked(step.premises) or verdict.draft.silence > _SILENT
    return not hopeless and (verdict.confidence <= FOLLOWS or bool(_flaw(step, verdict.draft)))


def _judged(
    steps: Sequence[Step], drafts: Sequence[Draft], verify: Verify, parser: Parser
) -> list[Selection]:
    drafted = [replace(step, conclusion=draft.text) for step, draft in zip(steps, drafts, strict=True)]
    verdicts = []
    parser([premise for step in steps for premise in step.premises])  # in one batch; it keeps them
    for step, draft, chance in zip(drafted, drafts, verify(drafted) if drafted else [], strict=True):
        misused = fallacy(step.premises, draft.text, parser)
        reason = _flaw(step, draft) or misused or _doubt(step, draft, chance)
        # Nothing follows only where something speaks against the premises, and no sound draft for them.
        barren = unlinked(step.premises) or draft.silence > _SILENT
        if barren and (chance <= _CONVINCING or flaw(step.premises, draft.text)) and reason and not misused:
            verdicts.append(Selection(draft, chance, unlinked(step.premises) or _APART))
        else:
            verdicts.append(
                Selection(draft, 0.0 if misused else chance, reason, bool(reason) and not misused)
            )
    return verdicts


def _flaw(step: Step, draft: Draft) -> str:
    own = flaw(step.premises, draft.text) if draft.finished else "the draft was cut off before it ended"
    return unlinked(step.premises) or own


def _doubt(step: Step, draft: Draft, chance: float) -> str:
    """The less likely the generator was to write a draft, the surer the verifier has to be."""
    if chance > FOLLOWS and merges(step.premises, draft.text):
        return "the draft only lists what the premises say"
    likelihood = (1 - draft.silence) * exp(-draft.nats)
    if chance > FOLLOWS and chance * likelihood > _ODDS * (1 - chance):
        return ""
    return "the best draft is too doubtful" if chance > FOLLOWS else doubt(step.premises, draft.text)
