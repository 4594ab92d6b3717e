"""What is missing: statements that would let the solver finish a proof."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explicans.logic.formulas import every
from explicans.logic.meanings import Meaning, Property
from explicans.logic.statements import Statement, Subject, individuals_of, kind_of, properties_of, subjects_of
from explicans.logic.theory import Theory
from explicans.realize.predicates import clause

_SUBJECTS, _PROPERTIES = 6, 48  # that are tried, at most
_BELIEVED = 0.5


class _Completion(NamedTuple):
    statements: tuple[Statement, ...]
    facts: int  # that the proof would use
    is_asked_for: bool  # by a rule's condition

    @property
    def rank(self) -> tuple[int, ...]:
        """The proof that uses the most facts is the nearest."""
        denials, words = (
            sum(own.is_denial for own in self.statements),
            sum(len(own.text.split()) for own in self.statements),
        )
        return -self.facts, len(self.statements), not self.is_asked_for, denials, words


def unmet_conditions(theory: Theory, claim: Meaning) -> list[Statement]:
    """What the facts' own rules ask for, and the facts do not give."""
    found = min(_conditions(theory, claim), key=lambda own: own.rank, default=None)
    return list(found.statements) if found else []


def needs(theory: Theory, claim: Meaning) -> list[Statement]:
    """An unmet condition; or a link between two kinds, where that reaches further back and is believable."""
    best = min(_conditions(theory, claim), key=lambda own: own.rank, default=None)
    properties = _nearest(theory, claim)
    kinds = [own for own in properties if own.is_kind][: _SUBJECTS * 3]
    pairs = [
        (kind, own)
        for kind in kinds
        for own in properties
        if own != kind
        and ((own.is_kind and own.is_required) or (not best and own.formula in claim.properties))
    ]
    links = []
    for kind, own in pairs:
        link = _completion(theory, claim, [kind_of(kind).being(own)], own.is_required)
        if link and (not best or link.facts > best.facts):
            links.append((link, (clause("This", False, kind.phrase), clause("This", False, own.phrase))))
    links.sort(key=lambda pair: pair[0].rank)
    beliefs = (
        theory.tools.entails([(f"{given}.", f"{claimed}.") for _, (given, claimed) in links[:_SUBJECTS]])
        if best
        else [1.0]
    )
    found = next(
        (link for (link, _), belief in zip(links, beliefs, strict=False) if belief > _BELIEVED), best
    )
    return list(found.statements) if found else []


def _conditions(theory: Theory, claim: Meaning) -> Iterator[_Completion]:
    facts = [theory.facts[at] for at in theory.usable]
    properties = [
        own for own in _nearest(theory, claim) if any(own.formula in fact.properties for fact in facts)
    ]
    subjects: list[Subject] = list(
        dict.fromkeys([*subjects_of([claim]), *individuals_of([claim, *theory.nearest(claim)])])
    )
    together = [
        [own for own in fact.properties.values() if own.is_required and own in properties] for fact in facts
    ]
    for subject in [own for own in subjects if not own.is_some][:_SUBJECTS]:
        found = [
            _completion(theory, claim, [subject.being(own, denied)], own.is_required and not denied)
            for own in properties
            for denied in (False, True)
            if own.formula != subject.meaning
        ]
        if not any(found):
            found = [
                _completion(theory, claim, [subject.being(own) for own in some], True)
                for some in together
                if some[1:]
            ]
        yield from filter(None, found)
    for fact in (fact for fact in theory.nearest(claim) if fact.conditions):
        stated = [Statement(text, formula, "fact") for formula, text in fact.conditions.items()]
        yield from filter(None, [_completion(theory, claim, stated, True)])


def _nearest(theory: Theory, claim: Meaning) -> list[Property]:
    return properties_of([claim, *theory.nearest(claim)])[:_PROPERTIES]


def _completion(
    theory: Theory, claim: Meaning, added: Sequence[Statement], is_asked_for: bool
) -> _Completion | None:
    """None unless they give the claim, with some fact, and clash with none."""
    given, granted = [theory.formulas[at] for at in theory.usable], every(*claim.presupposed)
    core = theory.support(claim.asserted, [*given, *(own.formula for own in added)], granted) or []
    used = tuple(added[at - len(given)] for at in core if at >= len(given))
    formulas = [own.formula for own in used]
    if (
        not 0 < len(used) < len(core)
        or theory.solver.clash([granted, *given, *formulas], thorough=False) is not None
    ):
        return None
    return _Completion(used, len(core) - len(used), is_asked_for)
