"""A code taken apart without its words: what `infer` moves, in a model whose blocks are sums of meanings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Protocol

import numpy as np

from explicans.metrics.latent.factors import CONTENT_ROLES
from explicans.metrics.latent.screening import Codes, Integers

# Chosen on the words that EntailmentBank's training premises share.
_IN_BOTH, _ALONE = 0.6, 0.9  # the least product of two sums that share a word, and of two that are that word
_SAME_FORM, _OTHER_FORM = 0.3, 0.65  # the least cosine of one word's two hints


@dataclass(frozen=True, eq=False)
class Sum:
    """What some content words mean together."""

    meaning: Codes


@dataclass(frozen=True, eq=False)
class Atom:
    """One place in a block. A content word stays vectors, and is never looked up in a vocabulary."""

    role: str
    form: str  # a small word, or else the Treebank tags that the content word can have, as in "NN VB"
    within: Sum | None = None  # a content word's block
    hint: Codes | None = None  # what the block's form tells of its meaning
    spelling: tuple[int, ...] = ()  # the classes that follow a word which the model lacks
    source: tuple[int, str] | None = None  # its premise, and its role there
    word: object = field(default_factory=object)  # which its copies share

    def can_be(self, tag: str) -> bool:
        return tag in self.form.split()

    def is_like(self, other: "Atom") -> bool:
        """Whether they seem to be one word, in any form."""
        if not (self.within and other.within):
            return self.form == other.form
        if self.spelling or other.spelling:
            short, long = sorted((self.spelling, other.spelling), key=len)
            return bool(short) and long[: len(short)] == short and len(long) <= len(short) + 2
        assert self.hint is not None and other.hint is not None
        first, second = self.within.meaning, other.within.meaning
        alone = max(first @ first, second @ second) < 1.1
        clarity = np.linalg.norm(self.hint) * np.linalg.norm(other.hint)  # deep in a block, a hint is faint
        least = max(_SAME_FORM if self.form == other.form else _OTHER_FORM, 0.85 * clarity - 0.1)
        return bool(
            first @ second > (_ALONE if alone else _IN_BOTH) and self.hint @ other.hint > least * clarity
        )


Atoms = list[Atom]
Pairs = list[tuple[Atom, Atom]]


class Binder(Protocol):
    def unbind(self, code: Codes) -> Atoms:
        """In the sentence's order; none if the code is a blend, or noise."""

    def bind(self, atoms: Atoms) -> Codes: ...

    def atom(self, word: str) -> Atom:
        """A constant, such as "kind"."""

    def with_number(self, noun: Atom, plural: bool) -> Atom | None:
        """None if its other number is not known."""


def regrouped(atoms: Atoms, given: Sequence[Atom], same: Pairs) -> Atoms:
    """A conclusion's `atoms`, each within the sum of its new block.

    The sums of the `given` atoms are linear equations in the words' meanings, and each of the `same` pairs is
    one unknown. A new block that they determine is exact. Any other holds all of each sum that it draws on,
    and its form says which of those words are meant.
    """
    words = {atom.word: atom.within for atom in (*given, *chain(*same)) if atom.within}
    unknown = {word: at for at, word in enumerate(words)}
    for first, second in ((a.word, b.word) for a, b in same if a.within and b.within):
        unknown = {word: unknown[first] if at == unknown[second] else at for word, at in unknown.items()}

    def counts(some: Iterable[object]) -> Integers:
        return np.bincount([unknown[word] for word in some], minlength=len(words))

    sums = list(dict.fromkeys(words.values()))
    equations = np.array([counts(word for word in words if words[word] is own) for own in sums])
    blocks: dict[str, Atoms] = defaultdict(list)
    for atom in (atom for atom in atoms if atom.within):
        blocks[_block(atom)].append(atom)
    new = {}
    for block, members in blocks.items():
        sought = counts(atom.word for atom in members)
        weights = np.linalg.lstsq(equations.T, sought, rcond=None)[0]
        if not np.allclose(weights @ equations, sought, atol=1e-6):
            weights = np.array([any(atom.within is own for atom in members) for own in sums])
        new[block] = Sum(weights @ np.array([own.meaning for own in sums]))
    return [replace(atom, within=atom.within and new[_block(atom)], word=object()) for atom in atoms]


def _block(atom: Atom) -> str:
    return atom.role if atom.role in CONTENT_ROLES else "other"
