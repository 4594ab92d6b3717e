"""A premise's atoms as a condition, a subject and a predicate; and how phrases are compared and replaced."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from explicans.probes.inference.atom_types import Atom, Atoms, Binder, Pairs
from explicans.realize.conjugation import is_core
from explicans.syntax.lexicon import listed, table
from explicans.text.function_words import DENIALS, word_set

DETERMINERS = word_set("a the this that these those all every each any")
# They differ between a rule's wording and a fact's, and decide nothing.
IDLE = DETERMINERS | word_set("is are am be been was were do does did has have will would then also ,")
_COPULAS = word_set("are were 're 's")  # a verb group's code has no number
_CONDITIONS = [
    word for word, kind in table("connective").items() if kind in ("if", "when") and word.isalpha()
]


class Spliced(NamedTuple):
    atoms: Atoms
    same: Pairs  # the words that the step takes to be one


class Clause:
    def __init__(self, atoms: Atoms, binder: Binder) -> None:
        self.atoms, self.binder = atoms, binder
        start = next(filter(self._opens_condition, range(len(atoms))), len(atoms))
        if atoms[start:] and atoms[start].role == "O":  # the condition's verb was taken for the main one
            self.condition = list(takewhile(lambda atom: atom.form not in (",", "then"), atoms))
        else:
            self.condition = list(takewhile(lambda atom: atom.role == atoms[start].role, atoms[start:]))
        self.before, after = atoms[:start], atoms[start + len(self.condition) :]
        self.joints = list(takewhile(lambda atom: atom.form in (",", "then"), after))
        self.main = self.before + after[len(self.joints) :]
        if self.main and self.main[-1].form == ",":
            self.main = self.main[:-1]

        roles = [atom.role for atom in self.main]
        early = roles[: roles.index("V")] if "V" in roles else []
        role = next(filter(is_core, early), None)
        self.subject = [atom for atom in self.main[: len(early)] if atom.role == role]
        self.predicate = self.main[self.main.index(self.subject[-1]) + 1 :] if self.subject else []
        last = list(takewhile(lambda atom: atom.role == atoms[-1].role, reversed(self.predicate)))
        self.object = last[::-1] if last and is_core(last[0].role) else []
        self.kind, self.link = self._kind()

    def constant(self, atom: Atom, words: Sequence[str]) -> Pairs:
        """The atom paired with the one of `words` that it is, if any."""
        return [(atom, own) for own in map(self.binder.atom, words) if atom.is_like(own)][:1]

    def _opens_condition(self, at: int) -> bool:
        atom = self.atoms[at]
        opens = not at or (atom.role.startswith("ARGM") and self.atoms[at - 1].role != atom.role)
        return opens and bool(self.constant(atom, _CONDITIONS))

    def _kind(self) -> tuple[Atoms, Pairs]:
        """B, where the premise says that its subject is a B; and any "kind" or "means" in that."""
        if self.condition or len(self.predicate) < 2 or self.subject[0].form in DENIALS:
            return [], []
        verb, *rest = self.predicate
        if link := self.constant(verb, ["mean"]):
            return rest, link
        if verb.role != "V" or verb.form not in _COPULAS or rest[0].role.startswith("ARGM"):
            return [], []
        noun = bare(rest)
        if len(noun) > 2 and noun[1].form == "of":
            link = self.constant(noun[0], sorted(listed("kinds", "sorts")))
            return (bare(noun[2:]), link) if link else ([], [])
        head = head_of(noun)
        is_noun = head and (rest[0].form == "a" or head.can_be("NNS") or head.form == "NN")
        return noun if is_noun else [], []


def bare(phrase: Atoms) -> Atoms:
    return phrase[1:] if phrase[1:] and phrase[0].form in DETERMINERS else phrase


def head_of(phrase: Atoms) -> Atom | None:
    """The last of the content words that it starts with."""
    return next(reversed(list(takewhile(lambda atom: atom.within, phrase))), None)


def equal(first: Atoms, second: Atoms) -> Pairs:
    """Their words in pairs, if they say the same."""
    one, other = ([atom for atom in own if atom.form not in IDLE] for own in (first, second))
    pairs = list(zip(one, other, strict=False))
    return pairs if len(one) == len(other) and all(a.is_like(b) for a, b in pairs) else []


def occurrences(term: Atoms, atoms: Atoms) -> Iterator[tuple[Atoms, Pairs]]:
    """Each run of the `atoms` that says what the term does, with their words in pairs."""
    telling = [at for at, atom in enumerate(atoms) if atom.form not in IDLE]
    length, free = sum(atom.form not in IDLE for atom in term), 0
    for start, last in zip(telling, telling[length - 1 :], strict=False):
        same = equal(term, atoms[start : last + 1]) if start >= free else []
        if any(atom.within for atom, _ in same):
            free = last + 1
            yield atoms[start:free], same


def replaced(atoms: Atoms, old: Atoms, new: Atoms) -> Atoms:
    start, end = atoms.index(old[0]), atoms.index(old[-1]) + 1
    return [*atoms[:start], *(replace(atom, role=old[0].role) for atom in new), *atoms[end:]]


def joined(first: Atoms, word: str, second: Atoms) -> Atoms:
    return [*first, Atom("O", word), *subordinate(second)]


def subordinate(atoms: Atoms) -> Atoms:
    """A sentence has one V. Outside any role, too, a verb's number is left to the decoder."""
    return [replace(atom, role="O") if atom.role == "V" else atom for atom in atoms]
