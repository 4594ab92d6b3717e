"""From a hypothesis and its candidate facts to the shape of a tree. Nothing here writes or verifies text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from operator import le
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import logit

from explicans.reasoning.prove.coverage import Coverage
from explicans.reasoning.prove.fact_similarities import Embed, Floats, Pool
from explicans.reasoning.prove.merge_features import Parts, describe
from explicans.reasoning.prove.retrieval import CANDIDATES
from explicans.reasoning.prove.trellis import trellis
from explicans.text.limits import MAX_LEAVES

Shape: TypeAlias = "int | Branch"  # a fact's place, or a step
Branch: TypeAlias = tuple[Shape, ...]  # a step's premises

EXACT = 7  # over this many subtrees every tree is weighed; more are first paired off greedily
_RECONSIDERED, _SETS = 10, 32  # the facts of which other sets of leaves are made, and how many sets
_SECOND = 0.1
_STEP_COST = 0.2  # off each step's chance of being right, or more steps would always seem better
_THRIFT = 0.5  # a lean towards fewer leaves, since a needless one spoils a step


def choose_leaves(chances: Floats) -> list[int]:
    """The likeliest facts, as many as give the best expected F1; and two, if a second has any chance."""
    order = np.argsort(-chances, kind="stable")[:MAX_LEAVES]
    expected = chances[order].cumsum() / (np.arange(1, len(order) + 1) + chances.sum() - _THRIFT)
    fewest = 1 + (chances[order[1:2]] > _SECOND).sum()
    return sorted(order[: max(fewest, expected.argmax() + 1)].tolist())


def other_leaves(chances: Floats) -> Iterator[list[int]]:
    """Sets of the likeliest facts, from the most probable down, were each fact chosen on its own."""
    order = np.argsort(-chances, kind="stable")[:_RECONSIDERED]
    odds = logit(chances[order].clip(1e-4, 1 - 1e-4))
    members = (np.arange(1, 1 << len(order))[:, None] >> np.arange(len(order))) & 1
    for row in np.argsort(-(members @ odds), kind="stable")[:_SETS]:
        yield sorted(order[members[row] > 0].tolist())


def arrange(pool: Pool, places: Sequence[int], score: Callable[[Parts], Floats]) -> Branch:
    """The tree over all the pool's facts with the most steps likely to be right. `places` name the facts."""
    shapes: list[Shape] = list(places)
    if len(shapes) <= 2:
        return tuple(shapes)
    units = np.eye(len(shapes), dtype=bool)
    while len(shapes) > EXACT:
        pairs = list(combinations(range(len(shapes)), 2))
        choices = np.array([(1 << second, 1 << first, 0) for first, second in pairs])
        first, second = pairs[score(describe(pool, units, choices)).argmax()]
        shapes[first], units[first] = (shapes[first], shapes.pop(second)), units[first] | units[second]
        units = np.delete(units, second, 0)
    trees, built = trellis(len(shapes)), {1 << unit: shape for unit, shape in enumerate(shapes)}
    chances, _ = trees.marginals(score(describe(pool, units, trees.merges)))
    for parts in trees.merges[trees.best(chances - _STEP_COST)].tolist():
        built[sum(parts)] = tree = tuple(built[part] for part in reversed(parts) if part)
    return tree


def steps_of(shape: Shape) -> list[Branch]:
    """Each after those that it uses, so the whole shape is last."""
    return [] if isinstance(shape, int) else [*(step for part in shape for step in steps_of(part)), shape]


def names_of(tree: Branch, name: Callable[[int], str]) -> dict[Shape, str]:
    """As in EntailmentBank's notation. `name` gives a fact's."""
    steps = steps_of(tree)
    names: dict[Shape, str] = {step: f"int{number}" for number, step in enumerate(steps, 1)}
    names |= {part: name(part) for step in steps for part in step if isinstance(part, int)}
    return names | {tree: "hypothesis"}


class Scorers(NamedTuple):
    embed: Embed
    rarities: Mapping[str, float]
    leaves: Callable[[Pool, bool], Floats]  # each fact's chance of being a leaf; told if they were retrieved
    merges: Callable[[Parts], Floats]


class Attempt(NamedTuple):
    tree: Branch
    missing: tuple[str, ...]


class Search:
    """`places` are those of the candidates among `facts`. With `use_all`, every one is a leaf."""

    def __init__(
        self, hypothesis: str, facts: Sequence[str], places: Sequence[int], scorers: Scorers, use_all: bool
    ) -> None:
        self.facts, self.use_all, self._places, self._scorers = facts, use_all, places, scorers
        texts = [facts[place] for place in places]
        self._pool = Pool.of(hypothesis, texts, scorers.embed, scorers.rarities)
        self._coverage = Coverage(hypothesis, texts, scorers.embed)
        retrieved = len(facts) > len(places) >= CANDIDATES
        self._chances = None if use_all else scorers.leaves(self._pool, retrieved)
        self._leaves = list(range(len(places))) if self._chances is None else choose_leaves(self._chances)
        self.best = self._attempt(self._leaves)

    def shortcuts(self) -> list[Attempt]:
        """The likeliest fact that covers the hypothesis by itself, if one does."""
        order = [] if self._chances is None else np.argsort(-self._chances, kind="stable").tolist()
        return [Attempt((self._places[at],), ()) for at in order if not self._coverage.missing([at])][:1]

    def others(self) -> Iterator[Attempt]:
        """Trees of other leaves that cover the hypothesis: the best ones pared down, then the likeliest."""
        if self._chances is not None:
            seen = [self._leaves]
            for leaves in chain([self._pared(self._chances)], other_leaves(self._chances)):
                if leaves not in seen and len(leaves) > 1 and not self._coverage.missing(leaves):
                    seen.append(leaves)
                    yield self._attempt(leaves)

    def _pared(self, chances: Floats) -> list[int]:
        """From the least likely up, each leaf goes unless it alone covers a word or links the others."""

        def faults(leaves: list[int]) -> tuple[int, int]:
            has = self._pool.has[1:][leaves]
            return len(self._coverage.missing(leaves)), connected_components(has @ has.T)[0]

        kept = self._leaves
        for leaf in 2 * sorted(kept, key=lambda at: chances[at]):  # once one has gone, its links may too
            fewer = [at for at in kept if at != leaf]
            if fewer and all(map(le, faults(fewer), faults(kept))):
                kept = fewer
        return kept

    def _attempt(self, leaves: Sequence[int]) -> Attempt:
        tree = arrange(self._pool.only(leaves), [self._places[at] for at in leaves], self._scorers.merges)
        return Attempt(tree, self._coverage.missing(leaves))
