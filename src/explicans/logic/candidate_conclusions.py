"""Statements that might follow, or be missing: the sentences' own subjects and predicates, newly paired."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from explicans.logic.formulas import (
    And,
    Exists,
    ForAll,
    Formula,
    Not,
    Or,
    every,
    implies,
    negated,
    substituted,
)
from explicans.logic.logical_form import HOLE, Meaning, Property
from explicans.realize.predicate_transfer import clause, noun_phrase
from explicans.realize.sentence_fusion import chained, joined, with_kind


class Statement(NamedTuple):
    text: str
    formula: Formula
    form: str  # as a `Meaning`'s

    @staticmethod
    def of(meaning: Meaning) -> "Statement":
        return Statement(meaning.text, meaning.asserted, meaning.form)

    @property
    def is_denial(self) -> bool:
        formula = self.formula
        if isinstance(formula, And) and formula.parts:
            formula = formula.parts[0]
        if isinstance(formula, ForAll) and isinstance(formula.part, Or):
            formula = formula.part.parts[-1]
        return isinstance(formula, Not)


class Subject(NamedTuple):
    text: str
    is_plural: bool
    meaning: str | Formula  # a constant, or a kind
    is_some: bool = False  # of that kind, and not all

    def being(self, said: Property, denied: bool = False) -> Statement:
        formula, text = negated(said.formula, denied), clause(self.text, self.is_plural, said.phrase, denied)
        form = "kind" if said.is_kind and not denied else "fact"
        if isinstance(self.meaning, str):
            return Statement(text, substituted(formula, HOLE, self.meaning), form)
        if self.is_some:
            return Statement(text, Exists(HOLE, every(self.meaning, formula)), form)
        is_vague = said.phrase.top.lemma.endswith(("one", "body", "thing", "kind", "type"))
        if form == "kind" and not self.is_plural and not is_vague:
            text = f"{self.text} is a kind of {noun_phrase(said.phrase, False, bare=True)}"
        return Statement(text, ForAll(HOLE, implies(self.meaning, formula)), form.replace("fact", "generic"))


def properties_of(meanings: Sequence[Meaning]) -> list[Property]:
    """One that any of them requires counts as required."""
    found: dict[Formula, Property] = {}
    for own in (own for meaning in meanings for own in meaning.properties.values()):
        first = found.setdefault(own.formula, own)
        found[own.formula] = first._replace(is_required=first.is_required or own.is_required)
    return list(found.values())


def individuals_of(meanings: Sequence[Meaning]) -> list[Subject]:
    mentions = (pair for meaning in meanings for pair in meaning.individuals.items())
    found = dict(sorted(mentions, key=lambda pair: len(pair[1].text)))  # the fullest, with its article
    keys = dict.fromkeys(key for meaning in meanings for key in (meaning.subject, *meaning.individuals))
    constants = (key for key in keys if isinstance(key, str) and key in found)
    return [Subject(found[key].text, found[key].is_plural, key) for key in constants]


def kind_of(own: Property, some: bool = False) -> Subject:
    """In the number that its sentence gives it."""
    plural = some or (own.phrase.top.xpos.endswith("S") and own.phrase.top.has("nsubj"))
    text = noun_phrase(own.phrase, plural)
    if not some and text.startswith(("someone", "something")):
        text = text.replace("some", "any", 1)
    return Subject(f"some {text}" if some else text, plural, own.formula, some)


def subjects_of(meanings: Sequence[Meaning]) -> list[Subject]:
    """What each sentence is about."""
    found = []
    for meaning in meanings:
        if isinstance(meaning.subject, str):
            found += individuals_of([meaning])[:1]
        elif meaning.subject:
            found += [kind_of(kind) for kind in meaning.kinds if kind.formula == meaning.subject]
        elif isinstance(meaning.asserted, Exists):
            kinds = [kind for kind in meaning.kinds if kind.phrase.top.index == meaning.asserted.variable]
            found += [kind_of(kind, some=True) for kind in kinds if kind.phrase.top.xpos.endswith("S")][-1:]
    return list({own[2:]: own for own in reversed(found)}.values())[::-1]


def splices(meanings: Sequence[Meaning]) -> Iterator[str]:
    """Texts made of two of them: one kind in the place of another, or two conditions in a row."""
    for first, second in permutations(meanings, 2):
        if first.parse and second.parse:
            yield from chained(first.parse, second.parse)
        if first.form != "kind":
            continue
        sides = {kind.formula: kind.phrase.top.has("nsubj") for kind in first.kinds}
        for place in (kind for kind in second.kinds if kind.formula in sides):
            others = [kind.phrase for kind in first.kinds if sides[kind.formula] != sides[place.formula]]
            yield from (with_kind(place.phrase, other) for other in reversed(others))
            if isinstance(first.subject, str):
                yield from (with_kind(place.phrase, named.text) for named in individuals_of([first])[:1])


def joins(meanings: Sequence[Meaning], parallel: bool) -> Iterator[str]:
    """With "and", where they say different things of one subject or the same thing of different ones."""
    parses = [meaning.parse for meaning in meanings if meaning.parse and not meaning.is_rule]
    if len(parses) == len(meanings):
        yield from joined(parses, parallel)
