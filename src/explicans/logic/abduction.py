"""What is missing: statements that would let the solver finish a proof."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explicans.logic.formulas import atoms_of, every
from explicans.logic.links import is_transitive
from explicans.logic.meanings import Meaning, Property
from explicans.logic.statements import Statement, Subject, individuals_of, kind_of, properties_of, subjects_of
from explicans.logic.theory import Theory
from explicans.realize.predicates import clause
from explicans.syntax.phrases import lemmas

_SUBJECTS, _KINDS, _PROPERTIES = 6, 16, 48  # that are tried, at most
_BELIEVED = 0.9


class _Completion(NamedTuple):
    statements: tuple[Statement, ...]
    facts: int  # that the proof would use
    is_asked_for: bool  # by a rule, of the one that the claim is about or in so many words

    @property
    def rank(self) -> tuple[int, ...]:
        """The proof that uses the most facts is the nearest."""
        denials = sum(own.is_denial for own in self.statements)
        words = sum(len(own.text.split()) for own in self.statements)
        return -self.facts, len(self.statements), not self.is_asked_for, denials, words


def unmet_conditions(theory: Theory) -> list[Statement]:
    """What the facts' own rules ask for, and the facts do not give."""
    found = min(
        (own for own in _conditions(theory) if own.is_asked_for), key=lambda own: own.rank, default=None
    )
    return list(found.statements) if found else []


def needs(theory: Theory) -> list[Statement]:
    """An unmet condition; or a link between two kinds, where that reaches further back and is believable."""
    best = min(_conditions(theory), key=lambda own: own.rank, default=None)
    properties = _nearest(theory)
    links = _links(theory, [own for own in properties if own.is_kind and own.is_required])
    links = [own for own in links if not best or own[0].facts > best.facts][:_SUBJECTS]
    beliefs = theory.tools.entails([(f"{given}.", f"{claimed}.") for _, given, claimed in links])
    found = next((own[0] for own, belief in zip(links, beliefs, strict=True) if belief > _BELIEVED), best)
    # Failing those, what is missing may be the last rule, whose outcome no fact speaks of.
    stated = {word for fact in theory.facts for word in lemmas(fact.text)}
    ends = [
        own
        for own in theory.claim.properties.values()
        if not own.is_required and not lemmas(own.phrase.top.text) & stated
    ]
    last = [] if found else [own[0] for own in _links(theory, ends[::-1])]
    # Of the kinds that would serve, the narrowest claims least.
    found = found or max(last, key=lambda own: (own.facts, len(own.statements[0].text)), default=None)
    return list(found.statements) if found else []


def _links(theory: Theory, ends: Sequence[Property]) -> list[tuple[_Completion, str, str]]:
    """Statements that all of some kind have one of those properties, each with its two sides in words."""
    found = []
    for kind in [own for own in _nearest(theory) if own.is_kind][:_KINDS]:
        for end in (own for own in ends if _adds_to(kind_of(kind), own)):
            if link := _completion(theory, [kind_of(kind).being(end)], end.is_required):
                found.append((link, clause("This", False, kind.phrase), clause("This", False, end.phrase)))
    return sorted(found, key=lambda own: own[0].rank)


def _conditions(theory: Theory) -> Iterator[_Completion]:
    claim, facts = theory.claim, theory.nearest()
    source = {own.formula: fact for fact in (claim, *reversed(facts)) for own in fact.properties.values()}
    source |= {own.formula: fact for fact in facts for own in fact.properties.values() if own.is_required}
    properties = [own for own in _nearest(theory) if own.formula in source]
    subjects = [
        own
        for own in dict.fromkeys([*subjects_of([claim]), *individuals_of([claim, *facts])])
        if not own.is_some
    ]
    is_denial = Statement(claim.text, claim.asserted, claim.form).is_denial
    for subject in subjects[:_SUBJECTS]:
        found = []
        for own in (own for own in properties if _adds_to(subject, own)):
            fact = source[own.formula]
            asked = (
                own.is_required
                and fact is not claim
                and (fact.form in ("rule", "choice") or _is_named(subject, claim))
            )
            is_order = any(is_transitive(atom.name) for atom in atoms_of(own.formula))
            if own.is_required or is_denial or is_order or fact.form in ("rule", "choice"):
                found.append(_completion(theory, [subject.being(own)], asked))
            if is_denial or fact.form == "choice" or (fact.form == "rule" and fact.denies):
                found.append(
                    _completion(
                        theory,
                        [subject.being(own, denied=True)],
                        fact.form == "choice" or (asked and fact.denies),
                    )
                )
        for fact in facts if not any(found) else ():
            together = [
                subject.being(own)
                for own in fact.properties.values()
                if own.is_required and _adds_to(subject, own)
            ]
            found.append(_completion(theory, together, fact.form == "rule"))
        yield from filter(None, found)
    for fact in facts:
        stated = [Statement(text, formula, "fact") for formula, text in fact.conditions.items()]
        yield from filter(None, [_completion(theory, stated, True)])


def _is_named(subject: Subject, claim: Meaning) -> bool:
    return isinstance(subject.meaning, str) and subject.meaning == claim.subject and subject.text[0].isupper()


def _adds_to(subject: Subject, own: Property) -> bool:
    """Nobody needs to be told that a red car is a car."""
    return not lemmas(own.key) <= lemmas(subject.text) and own.key != "a someone"


def _nearest(theory: Theory) -> list[Property]:
    return properties_of([theory.claim, *theory.nearest()])[:_PROPERTIES]


def _completion(theory: Theory, added: Sequence[Statement], is_asked_for: bool) -> _Completion | None:
    """None unless they give the claim, with some fact, and clash with none."""
    given, granted = [theory.formulas[at] for at in theory.usable], every(*theory.claim.presupposed)
    core = (
        theory.support(theory.claim.asserted, [*given, *(own.formula for own in added)], granted)
        if added
        else None
    )
    used = tuple(added[at - len(given)] for at in core or () if at >= len(given))
    if not core or not 0 < len(used) < len(core):
        return None
    clashes = theory.solver.clash([granted, *given, *(own.formula for own in used)], thorough=False)
    return None if clashes else _Completion(used, len(core) - len(used), is_asked_for)
