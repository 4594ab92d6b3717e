"""Where the solver finds no proof: each step of a tree is written and verified."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from explicans.reasoning.conclude.soundness import Verified
from explicans.reasoning.prove.search import Attempt, Branch, Search, Shape, names_of, steps_of
from explicans.text.conclusions import FOLLOWS
from explicans.text.limits import MAX_PREMISES
from explicans.text.proofs import LIKELY, UNKNOWN, Inference, Problem, Proof
from explicans.text.records import Step

TRIES = 4  # trees that are written and verified for one hypothesis, at most


class Reasoner(NamedTuple):
    write: Callable[[Sequence[Step]], list[str]]  # each step's conclusion
    verify: Callable[[Sequence[Step]], list[Verified]]


class _Work:
    """One problem's steps so far. Its trees share steps, and each is written once."""

    def __init__(self, problem: Problem, search: Search) -> None:
        self.problem, self.search, self.tries = problem, search, islice(_tries(search), TRIES)
        self.written: dict[Shape, tuple[str, Verified]] = {}
        self.ends: dict[Branch, Verified] = {}  # whether these premises give the hypothesis
        self.passed: Attempt | None = None

    def text(self, shape: Shape) -> str:
        return self.search.facts[shape] if isinstance(shape, int) else self.written[shape][0]

    def step(self, branch: Branch, conclusion: str | None = None) -> Step:
        return Step(tuple(map(self.text, branch)), conclusion, self.problem.place)

    def proof(self, attempt: Attempt) -> Proof:
        hypothesis, (tree, missing) = self.problem.hypothesis, attempt
        names, found = names_of(tree, self.problem.name), self.written | {tree: (hypothesis, self.ends[tree])}
        steps = []
        for step in steps_of(tree):
            text, (chance, (rule, fault, _)) = found[step]
            sources = tuple(names[part] for part in step)
            steps.append(Inference(names[step], text, chance, sources, self.step(step).premises, rule, fault))
        confidence = 0.0 if missing else min(step.confidence for step in steps)
        return Proof(
            hypothesis, LIKELY if confidence > FOLLOWS else UNKNOWN, confidence, tuple(steps), missing
        )


def prove(problems: Sequence[Problem], searches: Sequence[Search], reasoner: Reasoner) -> list[Proof]:
    """The first tree whose every step is verified, or else the search's best."""
    works = [_Work(*pair) for pair in zip(problems, searches, strict=True)]
    while tries := [(work, one) for work in works if not work.passed for one in islice(work.tries, 1)]:
        _verify(tries, reasoner)
        for work, attempt in tries:
            work.passed = attempt if work.proof(attempt).label == LIKELY else None
    _verify([(work, work.search.best) for work in works if not work.passed], reasoner)
    return [work.proof(work.passed or work.search.best) for work in works]


def _tries(search: Search) -> Iterator[Attempt]:
    """After a tree come its leaves in one step, which no badly written conclusion can spoil."""
    yield from search.shortcuts()
    for attempt in chain([search.best], search.others()):
        if not attempt.missing:
            yield attempt
            steps = steps_of(attempt.tree)
            leaves = tuple(part for step in steps for part in step if isinstance(part, int))
            if len(steps) > 1 and len(leaves) <= MAX_PREMISES and not search.use_all:
                yield Attempt(leaves, ())


def _verify(tries: Sequence[tuple[_Work, Attempt]], reasoner: Reasoner) -> None:
    """Steps whose premises are ready are written together, whichever problem they are from."""
    while ready := [
        (work, step)
        for work, attempt in tries
        for step in steps_of(attempt.tree)[:-1]
        if step not in work.written and all(isinstance(part, int) or part in work.written for part in step)
    ]:
        drawn = list(zip(ready, reasoner.write([work.step(step) for work, step in ready]), strict=True))
        chances = reasoner.verify([work.step(step, text) for (work, step), text in drawn])
        for ((work, step), text), chance in zip(drawn, chances, strict=True):
            work.written[step] = text, chance
    if last := [(work, tree) for work, (tree, _) in tries if tree not in work.ends]:
        chances = reasoner.verify([work.step(tree, work.problem.hypothesis) for work, tree in last])
        for (work, tree), chance in zip(last, chances, strict=True):
            work.ends[tree] = chance
