"""What the solver says of one step: a conclusion that is sound, or why a draft is not."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from explicans.logic.abduction import unmet_conditions
from explicans.logic.derivation import rule_of, stated
from explicans.logic.formulas import every
from explicans.logic.rewording import rewordings
from explicans.logic.statements import Statement, individuals_of, joins, properties_of, splices, subjects_of
from explicans.logic.theory import Theory, Tools
from explicans.text.conclusions import INFORMAL


class Sound(NamedTuple):
    text: str
    rule: str
    unused: tuple[int, ...]


class Ruling(NamedTuple):
    """`fault` is empty where the solver has nothing against the step, which may be for want of reading it."""

    rule: str = INFORMAL
    fault: str = ""
    unused: tuple[int, ...] = ()


class Verified(NamedTuple):
    chance: float  # that the step holds and needs every premise
    ruling: Ruling


def sound_conclusion(premises: Sequence[str], tools: Tools) -> Sound | None:
    """One that takes as many of the premises as any does, and at least two. To join them is the last resort."""
    theory = Theory.of(premises, None, tools)
    if found := _inference(theory) or _join(theory):
        return found
    laws = [own.law for own in rewordings(theory, theory.facts)]
    return _inference(theory.with_laws(laws)) if laws else None


def ruling(premises: Sequence[str], conclusion: str, tools: Tools) -> Ruling:
    theory = Theory.of(premises, conclusion, tools)
    claim, settled = theory.claim, theory.settle(thorough=False)
    if theory.conflicts or (settled and not settled.holds):
        return Ruling(fault=_conflict(theory) or "the premises show the opposite")
    if settled:
        used = [stated(theory, at) for at in settled.leaves]
        rule = rule_of(theory, used, Statement(conclusion, claim.asserted, claim.form))
        return Ruling(rule, unused=_others(theory, settled.leaves))
    if unmet := [own.text for own in unmet_conditions(theory, claim)]:
        # A premise may meet a condition in other words, or common knowledge may.
        beliefs = tools.entails([(" ".join(f"{own.rstrip('.')}." for own in premises), own) for own in unmet])
        if min(beliefs) < 0.5:
            return Ruling(fault=f"no premise meets the condition {unmet[beliefs.index(min(beliefs))]!r}")
    for at in range(len(premises)):
        others = [claim.formula, *theory.formulas[:at], *theory.formulas[at + 1 :]]
        core = theory.support(theory.facts[at].asserted, others, every(*theory.facts[at].presupposed)) or []
        if (
            core[:1] == [0]
            and core[1:]
            and any(theory.facts[own - (own <= at)].form == "rule" for own in core[1:])
        ):
            return Ruling(
                fault=f"it runs a rule backwards: premise {at + 1} is necessary for it, but not enough"
            )
    return Ruling()


def _conflict(theory: Theory) -> str:
    if not theory.conflicts:
        return ""
    *first, last = (str(at + 1) for at in theory.conflicts[0])
    return (
        f"premises {', '.join(first)} and {last} contradict one another"
        if first
        else f"premise {last} contradicts itself"
    )


def _inference(theory: Theory) -> Sound | None:
    subjects = dict.fromkeys([*subjects_of(theory.facts), *individuals_of(theory.facts)])
    properties = sorted(properties_of(theory.facts), key=lambda own: -len(own.phrase.tokens))
    paired = [
        subject.being(own, denied) for denied in (False, True) for subject in subjects for own in properties
    ]
    best = _best(theory, paired)
    if best and not best.unused:
        return best
    spliced = _best(theory, _read(theory, splices(theory.facts)))
    return min(filter(None, (best, spliced)), key=lambda own: len(own.unused), default=None)


def _join(theory: Theory) -> Sound | None:
    for size in range(len(theory.facts), 1, -1):
        texts = (text for some in combinations(theory.facts, size) for text in joins(some))
        if found := _best(theory, _read(theory, texts)):
            return found
    return None


def _read(theory: Theory, texts: Iterable[str]) -> list[Statement]:
    return [Statement(own.text, own.asserted, own.form) for own in theory.admit(texts)]


def _best(theory: Theory, candidates: Sequence[Statement]) -> Sound | None:
    """The first of those that need the most premises."""
    given, best = [theory.formulas[at] for at in theory.usable], None
    for statement in candidates:
        leaves = [
            theory.usable[at] for at in theory.support(statement.formula, given, theory.presupposed) or ()
        ]
        if len(leaves) > 1 and (not best or len(_others(theory, leaves)) < len(best.unused)):
            rule = rule_of(theory, [stated(theory, at) for at in leaves], statement)
            best = Sound(statement.text, rule, _others(theory, leaves))
            if not best.unused:
                break
    return best


def _others(theory: Theory, leaves: Sequence[int]) -> tuple[int, ...]:
    return tuple(at for at in range(len(theory.facts)) if at not in leaves)
