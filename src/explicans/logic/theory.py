"""A set of facts before the solver: which contradict one another, and what the rest settle."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explicans.logic.formulas import (
    SAME,
    TRUE,
    And,
    Exists,
    ForAll,
    Formula,
    atoms_of,
    either,
    every,
    holds,
    negated,
    substituted,
)
from explicans.logic.links import Animacy, laws_of
from explicans.logic.logical_form import ANIMATE, HOLE, Meaning
from explicans.logic.reading import read
from explicans.logic.solver import Solver
from explicans.syntax.lexicon import listed
from explicans.syntax.parse import Parser

_NEAR = 24  # facts that are searched for what is missing, or reworded


class Tools(NamedTuple):
    parse: Parser
    are_animate: Animacy
    embed: Callable[[Sequence[str]], NDArray[np.float32]]  # unit vectors
    entails: Callable[[Sequence[tuple[str, str]]], list[float]]  # the chance that the first gives the second


class Settled(NamedTuple):
    holds: bool  # the claim, or else its denial
    leaves: list[int]  # the facts that it takes, none of them needless


class Theory:
    """Facts go by their place in `facts`. Those in a conflict are not `usable`, and so prove nothing."""

    def __init__(
        self, facts: Sequence[Meaning], claim: Meaning, tools: Tools, laws: Sequence[Formula] = ()
    ) -> None:
        self.facts, self.claim, self.tools = facts, claim, tools
        self._meanings = [*facts, claim]
        self.solver = Solver([*laws_of(self._meanings, tools.are_animate), *laws])
        self.formulas = _witnessed(facts, claim)
        self.presupposed = every(*(own for meaning in self._meanings for own in meaning.presupposed))
        self.granted = every(*claim.presupposed)  # whether or not the claim holds
        self.conflicts: list[list[int]] = []
        self.usable = _of_one_time(facts, claim)
        waiting: list[list[int]] = [[]]
        # A fact that is set aside may clash with still others, which are then no safer than it is.
        while waiting:
            places = [*self.usable, *waiting[-1]]
            core = self.solver.clash([self.formulas[at] for at in places], thorough=False)
            conflict = sorted(places[at] for at in core or ())
            if fresh := [at for at in conflict if at in self.usable]:
                self.conflicts.append(conflict)
                self.usable = [at for at in self.usable if at not in fresh]
                waiting += [[at] for at in fresh]
            else:
                waiting.pop()
        self.given = [self.formulas[at] for at in self.usable]

    @staticmethod
    def of(
        facts: Sequence[str],
        claim: str | None,
        tools: Tools,
        follows: Sequence[bool] = (),
        generic: bool = True,
    ) -> "Theory":
        """`follows` says of each fact whether it came straight after the one before; by default all do."""
        parses, meanings = tools.parse([*facts, *filter(None, [claim])]), list[Meaning]()
        for at, parse in enumerate(parses[: len(facts)]):
            follows_on = at > 0 and (not follows or follows[at])
            meanings.append(read(parse, meanings[-1].antecedent if follows_on else None, generic))
            if follows_on and meanings[-1].excepts and meanings[-2].form != "fact":
                meanings[-2] = _with_exception(meanings[-2], meanings[-1])
        return Theory(meanings, read(parses[-1], None, generic) if claim else Meaning(""), tools)

    def with_laws(self, laws: Sequence[Formula]) -> "Theory":
        return Theory(self.facts, self.claim, self.tools, laws)

    def admit(self, texts: Iterable[str]) -> list[Meaning]:
        """Reads further sentences, so that they can be asked about."""
        meanings = list(map(read, self.tools.parse([text for text in dict.fromkeys(texts) if text])))
        self._meanings += meanings
        self.solver.add(laws_of(self._meanings, self.tools.are_animate) if meanings else [])
        return meanings

    def nearest(self) -> list[Meaning]:
        """Usable facts, by how many shared predicates it takes to reach them from the claim."""

        def names(meaning: Meaning) -> set[str]:
            return {atom.name for atom in atoms_of(every(meaning.asserted, *meaning.laws))} - {ANIMATE}

        reached, found, waiting = names(self.claim), list[Meaning](), [self.facts[at] for at in self.usable]
        while near := [fact for fact in waiting if names(fact) & reached][: _NEAR - len(found)]:
            found, waiting = [*found, *near], [fact for fact in waiting if fact not in near]
            reached = reached.union(*map(names, near))
        return [*found, *waiting][:_NEAR]

    def support(
        self, goal: Formula, given: Sequence[Formula], granted: Formula, thorough: bool = False
    ) -> list[int] | None:
        """The places of those `given` that it follows from, beside what is `granted`; or None."""
        core = self.solver.clash([granted, negated(goal), *given], thorough)
        return None if core is None or 1 not in core else [at - 2 for at in core if at > 1]

    def settle(self, thorough: bool = True) -> Settled | None:
        """None too where both the claim and its denial follow, as they do of something that cannot exist."""
        goals = self.claim.asserted, negated(self.claim.asserted)
        for by_models in (False, True) if thorough else (False,):
            cores = [self.support(goal, self.given, self.granted, by_models) for goal in goals]
            if cores != [None, None]:
                leaves = [self.usable[at] for at in cores[0] or cores[1] or ()]
                vacuous = self.solver.clash([self.granted, *(self.formulas[at] for at in leaves)]) is not None
                is_settled = leaves and None in cores and not vacuous
                return Settled(cores[0] is not None, leaves) if is_settled else None
        return None


def _of_one_time(facts: Sequence[Meaning], claim: Meaning) -> list[int]:
    """ "Ann was a nurse" says nothing of whether she is one. The claim's tense counts, or the present."""
    tenses = {meaning.topic: "present" for meaning in facts if meaning.tense == "present"}
    tenses |= {claim.topic: claim.tense}

    def counts(fact: Meaning) -> bool:
        is_over = fact.is_state and fact.tense == "past" and claim.tense != "past" and bool(claim.parse)
        return not fact.topic or (tenses.get(fact.topic, fact.tense) == fact.tense and not is_over)

    return [at for at, fact in enumerate(facts) if counts(fact)]


def _with_exception(rule: Meaning, exception: Meaning) -> Meaning:
    """It holds only of what is not excepted; and of nothing, if that cannot be told."""
    kinds = [kind for kind in exception.kinds if kind.phrase.top.lemma not in listed("excepting")]
    names = [key for key, own in exception.individuals.items() if not own.noun]
    if not isinstance(rule.asserted, ForAll) or not (kinds or names):
        return replace(rule, asserted=TRUE)
    x = rule.asserted.variable
    excepted = [
        *(substituted(own.formula, HOLE, x) for own in kinds),
        *(holds(SAME, x, name) for name in names),
    ]
    properties = rule.properties | {own.formula: own for own in kinds}
    return replace(
        rule, asserted=ForAll(x, either(*excepted, rule.asserted.part)), properties=properties, form="choice"
    )


def _witnessed(facts: Sequence[Meaning], claim: Meaning) -> list[Formula]:
    """After "Ann placed an order", and no other, "the order" is that one."""
    first_named: dict[str, int] = {}
    for at, meaning in enumerate((*facts, claim)):
        for key in meaning.individuals:
            first_named.setdefault(key, at)

    def introduced(formula: Formula) -> list[int]:
        if isinstance(formula, Exists):
            return [formula.variable, *introduced(formula.part)]
        return [own for part in formula.parts for own in introduced(part)] if isinstance(formula, And) else []

    nouns = [
        {x: fact.introduced[x] for x in introduced(fact.asserted) if x in fact.introduced} for fact in facts
    ]
    counts = Counter(noun for own in nouns for noun in own.values())

    def named(formula: Formula, at: int) -> Formula:
        if isinstance(formula, And):
            return And(tuple(named(part, at) for part in formula.parts))
        if not isinstance(formula, Exists):
            return formula
        noun = nouns[at].get(formula.variable, "")
        is_taken_up = counts[noun] == 1 and first_named.get(noun, -1) > at
        same = [holds(SAME, formula.variable, noun)] if is_taken_up else []
        return Exists(formula.variable, every(named(formula.part, at), *same))

    return [every(named(fact.asserted, at), *fact.presupposed) for at, fact in enumerate(facts)]
