"""The laws that tie atoms together. Each is true by the words alone, and none is knowledge of the world."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, permutations

from explicans.logic.formulas import (
    SAME,
    Amount,
    Atom,
    Formula,
    atoms_of,
    closed,
    every,
    holds,
    implies,
    negated,
    same_as,
)
from explicans.logic.logical_form import ANIMATE, BEFORE, MORE, Meaning
from explicans.quantities.values import Interval, Value, are_alike
from explicans.syntax.lexicon import listed

Animacy = Callable[[Sequence[str]], list[bool]]  # of each noun, whether it is a person's or an animal's
_X, _Y, _Z = 1, 2, 3


def laws_of(meanings: Sequence[Meaning], are_animate: Animacy) -> list[Formula]:
    own = [law for meaning in meanings for law in meaning.laws]
    formulas = [*own, *(meaning.formula for meaning in meanings)]
    shapes = list(dict.fromkeys(_shape(atom) for formula in formulas for atom in atoms_of(formula)))
    found = [*own, *_weakenings(shapes), *_orders(shapes), *_wordings(meanings), *_compounds(meanings)]
    found += _names(meanings, shapes)
    if any(atom.name == ANIMATE for atom in shapes):
        found += _people(meanings, are_animate)
    return list(dict.fromkeys(map(closed, found)))


def is_order(name: str) -> bool:
    return name.partition(" ")[0] in (MORE, BEFORE)


def is_transitive(name: str) -> bool:
    return is_order(name) or name.removeprefix("to ").replace(" ", "_") in listed("transitive")


def _shape(atom: Atom) -> Atom:
    return replace(atom, roles=tuple((role, at) for at, (role, _) in enumerate(atom.roles, 1)))


def _weakenings(shapes: Sequence[Atom]) -> Iterator[Formula]:
    """ "Conducts heat quickly" gives "conducts heat", and "weighs 6 kg" gives "weighs over 5 kg"."""
    named = defaultdict[str, list[Atom]](list)
    for atom in shapes:
        named[atom.name].append(atom)
    for strong, weak in (pair for atoms in named.values() for pair in permutations(atoms, 2)):
        terms = dict(strong.roles)
        if not all(role in terms for role, _ in weak.roles):
            continue
        weak = replace(weak, roles=tuple((role, terms[role]) for role, _ in weak.roles))
        verdicts = [{_meets(given, claimed) for given in strong.amounts} for claimed in weak.amounts]
        is_same_claim = (strong.roles, strong.marks) == (weak.roles, weak.marks)
        if weak.marks <= strong.marks and all(True in verdict for verdict in verdicts):
            yield implies(strong, weak)
        elif is_same_claim and len(strong.amounts) == 1 and verdicts == [{False}]:
            yield negated(every(strong, weak))


def _meets(given: Amount, claimed: Amount) -> bool | None:
    """True if it lies within what is claimed, False if it cannot, and else None."""
    pairs = [(a, b) for a in given.values for b in claimed.values if are_alike(a, b) and not b.implied]
    if given.role != claimed.role or not pairs:
        return None
    own, other = pairs[0]
    if _interval(other).covers(_interval(own)):
        return True
    repeatable = own.is_time and "bound" not in (own.form, other.form)
    return None if repeatable or _interval(own).meets(_interval(other)) else False


def _interval(value: Value) -> Interval:
    return value.allows if value.form == "rough" else value.core


def _orders(shapes: Sequence[Atom]) -> Iterator[Formula]:
    relations: dict[str, Atom] = {}
    for atom in (atom for atom in shapes if len(atom.roles) == 2):
        relations.setdefault(atom.name, atom)
    for name, atom in relations.items():
        first, *words = name.split(" ")
        if is_transitive(name):
            (a, _), (b, _) = atom.roles
            xy, yz, xz = (Atom(name, ((a, x), (b, y))) for x, y in ((_X, _Y), (_Y, _Z), (_X, _Z)))
            yield implies(every(xy, yz), xz)
        if is_order(name):
            yield negated(every(holds(name, _X, _Y), holds(name, _Y, _X)))
        for pair in sorted(listed("opposites")) if first == MORE else ():
            pole, opposite = pair.split("/")
            other = " ".join([MORE, *(opposite if word == pole else word for word in words)])
            if other != name and other in relations:
                yield same_as(holds(name, _X, _Y), holds(other, _Y, _X))
    if "in" in relations:  # who was born in Lyon was born in France
        for atom in (atom for atom in shapes if "in" in dict(atom.roles) and atom.name.startswith("to ")):
            wider = tuple((role, 0 if role == "in" else term) for role, term in atom.roles)
            yield implies(every(atom, holds("in", dict(atom.roles)["in"], 0)), replace(atom, roles=wider))


def _wordings(meanings: Sequence[Meaning]) -> Iterator[Formula]:
    """The same words mean the same, though the parser may have attached them differently."""
    readings = defaultdict[str, dict[Formula, None]](dict)
    for said in (said for meaning in meanings for said in meaning.properties.values()):
        readings[said.key][said.formula] = None
    return (same_as(*pair) for formulas in readings.values() for pair in pairwise(formulas))


def _compounds(meanings: Sequence[Meaning]) -> Iterator[Formula]:
    """If copper is a metal, a copper pan is a metal pan."""
    nouns = {name: words for meaning in meanings for name, words in meaning.nouns.items()}
    compounds = [(name, words) for name, words in nouns.items() if len(words) == 2 and words[0] in nouns]
    for (name, (inner, head)), (other, (outer, other_head)) in permutations(compounds, 2):
        if head == other_head:
            included = closed(implies(holds(inner, _Y), holds(outer, _Y)))
            yield implies(included, closed(implies(holds(name, _X), holds(other, _X))))


def _names(meanings: Sequence[Meaning], shapes: Sequence[Atom]) -> Iterator[Formula]:
    """ "Copper" may be read as a name in one sentence and as a noun in the next. Other names differ."""
    mentions = (pair for meaning in meanings for pair in meaning.individuals.items())
    names = [key for key, individual in mentions if not individual.noun and individual.text[0].isupper()]
    bare = set[str]().union(*(meaning.bare for meaning in meanings))
    for name in (name for name in names if name in bare):
        yield same_as(holds(name, _X), holds(SAME, _X, name))
    if any(atom.name == SAME for atom in shapes):
        for first, second in combinations(dict.fromkeys(name for name in names if name not in bare), 2):
            if set(first.split()).isdisjoint(second.split()) and "i" not in (first, second):
                yield negated(holds(SAME, first, second))


def _people(meanings: Sequence[Meaning], are_animate: Animacy) -> Iterator[Formula]:
    """What "anyone" covers: people, animals, and whatever has a name and is not said to be a thing."""
    individuals = {key: own for meaning in meanings for key, own in meaning.individuals.items()}
    nouns = list(dict.fromkeys(words[-1] for meaning in meanings for words in meaning.nouns.values()))
    animate = dict(zip(nouns, are_animate(nouns), strict=True))
    animate |= {noun: True for meaning in meanings for noun in meaning.people}
    things = {
        meaning.subject
        for meaning in meanings
        if meaning.form == "kind" and meaning.topic and animate.get(meaning.topic[1]) is False
    }
    yield from (implies(holds(noun, _X), holds(ANIMATE, _X)) for noun in nouns if animate[noun])
    for key, individual in individuals.items():
        if not individual.noun and key not in things and key != "it":
            yield holds(ANIMATE, key)
