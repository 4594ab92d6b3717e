"""From the facts that the solver needed to steps that a reader can follow, each with its rule."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from explicans.logic.candidate_conclusions import (
    Statement,
    individuals_of,
    properties_of,
    splices,
    subjects_of,
)
from explicans.logic.formulas import Formula, atoms_of, every
from explicans.logic.links import is_transitive
from explicans.logic.theory import Theory

_WIDEST = 4  # premises of a step below the last


class Derived(NamedTuple):
    statement: Statement
    premises: tuple[Statement, ...]
    rule: str


def stated(theory: Theory, place: int) -> Statement:
    return Statement(theory.facts[place].text, theory.formulas[place], theory.facts[place].form)


def derive(theory: Theory, leaves: Sequence[int], goal: Statement) -> list[Derived]:
    """The solver has checked each step. What cannot be broken down is left to the last."""
    meanings = [theory.claim, *(theory.facts[at] for at in leaves)]
    granted = every(*(own for meaning in meanings for own in meaning.presupposed))
    frontier, steps = [stated(theory, at) for at in leaves], list[Derived]()

    def support(formula: Formula, given: Sequence[Statement]) -> list[Statement]:
        return [given[at] for at in theory.support(formula, [own.formula for own in given], granted) or ()]

    def advance(candidates: Iterable[Statement]) -> None:
        fewest = 1 if len(frontier) == 2 else 2  # premises that are left for the last step
        sizes = {own: len(support(own.formula, frontier)) for own in dict.fromkeys(candidates)}
        for statement in sorted((own for own in sizes if sizes[own] > 1), key=sizes.__getitem__):
            used = support(statement.formula, frontier) if len(frontier) > fewest else []
            rest = [own for own in frontier if own not in used]
            if not 1 < len(used) <= _WIDEST or (not rest and support(statement.formula, [goal])):
                continue
            for again in ([], *([own] for own in used if rest)):  # a rule may be needed twice
                kept = [statement, *again, *rest]
                if statement in support(goal.formula, kept) and (rest or fewest == 1):
                    steps.append(Derived(statement, tuple(used), rule_of(theory, used, statement)))
                    frontier[:] = support(goal.formula, kept)
                    break

    properties = properties_of(meanings[::-1])
    first = [subject for subject in subjects_of([theory.claim]) if not isinstance(subject.meaning, str)]
    first += individuals_of(meanings)
    for subjects in (first, [subject for subject in subjects_of(meanings) if subject not in first]):
        if len(frontier) > 2:
            pairings = product((False, True), subjects, properties)
            advance(subject.being(said, denied) for denied, subject, said in pairings)
    # A kind may belong inside a phrase, or inside a condition that the hypothesis words otherwise.
    forms = sorted(premise.form for premise in frontier)
    is_reworded = forms == ["kind", "rule"] and any(meaning.has_occasion for meaning in meanings)
    if is_reworded or ("kind" in forms and len(frontier) > 2):
        spliced = splices(theory.admit(premise.text for premise in frontier))
        advance(map(Statement.of, theory.admit(spliced)))
    steps.append(Derived(goal, tuple(frontier), rule_of(theory, frontier, goal)))
    return _needed(steps)


def rule_of(theory: Theory, premises: Sequence[Statement], conclusion: Statement) -> str:
    forms = [own.form for own in premises]
    if len(premises) == 1:
        return "unification" if forms == ["rule"] and conclusion.form != "rule" else "rewording"
    general = [own for own in premises if own.form in ("rule", "generic", "choice")]
    restated = [
        theory.support(own.formula, [conclusion.formula], theory.presupposed) is not None for own in premises
    ]
    if all(restated):
        return "conjunction"
    denials = {premise.form for premise in premises if premise.is_denial}
    denies = "fact" in denials or ("generic" in denials and "rule" in forms)
    if ("choice" in forms and (denies or len(general) > 2)) or (general and denies and conclusion.is_denial):
        return "elimination"
    ordered = all(any(is_transitive(atom.name) for atom in atoms_of(own.formula)) for own in premises)
    has_rule = "rule" in forms or "choice" in forms
    if set(forms) == {"rule"} or (ordered and not has_rule and forms.count("kind") in (0, len(forms))):
        return "chain"
    if has_rule and conclusion.form not in ("rule", "choice"):
        return "unification"
    return "abstraction" if "kind" in forms else "unification" if general else "conjunction"


def _needed(steps: Sequence[Derived]) -> list[Derived]:
    kept = [steps[-1]]
    for step in reversed(steps[:-1]):
        if any(step.statement in later.premises for later in kept):
            kept.insert(0, step)
    return kept
