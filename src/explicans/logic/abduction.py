"""What is missing: statements that would let the solver finish a proof."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from explicans.logic.candidate_conclusions import (
    Statement,
    Subject,
    individuals_of,
    kind_of,
    properties_of,
    subjects_of,
)
from explicans.logic.formulas import atoms_of, negated
from explicans.logic.links import is_transitive
from explicans.logic.logical_form import Meaning, Property
from explicans.logic.theory import Theory
from explicans.realize.predicate_transfer import clause
from explicans.syntax.lexical_overlap import lemmas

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
    asked = (completion for completion in _conditions(theory) if completion.is_asked_for)
    found = min(asked, key=lambda completion: completion.rank, default=None)
    return list(found.statements) if found else []


def needs(theory: Theory) -> list[Statement]:
    """An unmet condition; or a link between two kinds, where that reaches further back and is believable."""
    best = min(_conditions(theory), key=lambda completion: completion.rank, default=None)
    kinds = [said for said in _nearest(theory) if said.is_kind]
    links = _links(theory, kinds, [kind for kind in kinds if kind.is_required])
    links = [link for link in links if not best or link[0].facts > best.facts][:_SUBJECTS]
    beliefs = theory.tools.entails([sides for _, sides in links])
    found = next((link for (link, _), belief in zip(links, beliefs, strict=True) if belief > _BELIEVED), best)
    if not found:  # what is missing may be the last rule, whose outcome no fact speaks of
        stated = {word for fact in theory.facts for word in lemmas(fact.text)}
        outcomes = [said for said in reversed(theory.claim.properties.values()) if not said.is_required]
        ends = [said for said in outcomes if not lemmas(said.phrase.top.text) & stated]
        last = [link for link, _ in _links(theory, kinds, ends)]
        # Of the kinds that would serve, the narrowest claims least.
        found = max(last, key=lambda link: (link.facts, len(link.statements[0].text)), default=None)
    return list(found.statements) if found else []


def _links(
    theory: Theory, kinds: Sequence[Property], ends: Sequence[Property]
) -> list[tuple[_Completion, tuple[str, str]]]:
    """Statements that all of some kind have one of those properties, each with its two sides in words."""
    found = []
    for kind, end in product(kinds[:_KINDS], ends):
        subject = kind_of(kind)
        if _adds_to(subject, end) and (link := _completion(theory, [subject.being(end)], end.is_required)):
            given, claimed = (f"{clause('This', False, side.phrase)}." for side in (kind, end))
            found.append((link, (given, claimed)))
    return sorted(found, key=lambda pair: pair[0].rank)


def _conditions(theory: Theory) -> Iterator[_Completion]:
    claim, facts = theory.claim, theory.nearest()
    source = {formula: fact for fact in (claim, *reversed(facts)) for formula in fact.properties}
    source |= {said.formula: fact for fact in facts for said in fact.properties.values() if said.is_required}
    properties, is_denial = _nearest(theory), Statement.of(claim).is_denial
    subjects = dict.fromkeys([*subjects_of([claim]), *individuals_of([claim, *facts])])
    for subject in [subject for subject in subjects if not subject.is_some][:_SUBJECTS]:
        found = []
        for said in (said for said in properties if _adds_to(subject, said)):
            fact = source[said.formula]
            asked = said.is_required and fact is not claim and (fact.is_rule or _is_named(subject, claim))
            is_order = any(is_transitive(atom.name) for atom in atoms_of(said.formula))
            if said.is_required or is_denial or is_order or fact.is_rule:
                found.append(_completion(theory, [subject.being(said)], asked))
            if is_denial or fact.form == "choice" or (fact.form == "rule" and fact.denies):
                denial_asked = fact.form == "choice" or (asked and fact.denies)
                found.append(_completion(theory, [subject.being(said, denied=True)], denial_asked))
        for fact in facts if not any(found) else ():
            required = (said for said in fact.properties.values() if said.is_required)
            together = [subject.being(said) for said in required if _adds_to(subject, said)]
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
    if not added:
        return None
    given, granted, goal = theory.given, theory.granted, theory.claim.asserted
    with theory.solver.aside([granted, negated(goal), *given]):
        core = theory.support(goal, [*given, *(new.formula for new in added)], granted) or []
        used = tuple(added[at - len(given)] for at in core if at >= len(given))
        if not 0 < len(used) < len(core):
            return None
        clashes = theory.solver.clash([granted, *given, *(new.formula for new in used)], thorough=False)
    return None if clashes else _Completion(used, len(core) - len(used), is_asked_for)
