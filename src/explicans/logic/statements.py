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
from explicans.logic.meanings import HOLE, Meaning, Property
from explicans.realize.predicates import clause, noun_phrase
from explicans.realize.splices import chained, joined, with_kind


class Statement(NamedTuple):
    text: str
    formula: Formula
    form: str  # as a `Meaning`'s

    @property
    def is_denial(self) -> bool:
        formula = (
            self.formula.parts[0] if isinstance(self.formula, And) and self.formula.parts else self.formula
        )
        if isinstance(formula, ForAll) and isinstance(formula.part, Or):
            formula = formula.part.parts[-1]
        return isinstance(formula, Not)


class Subject(NamedTuple):
    text: str
    is_plural: bool
    meaning: str | Formula  # a constant, or a kind
    is_some: bool = False  # of that kind, and not all

    def being(self, own: Property, denied: bool = False) -> Statement:
        said, text = negated(own.formula, denied), clause(self.text, self.is_plural, own.phrase, denied)
        form = "kind" if own.is_kind and not denied else "fact"
        if isinstance(self.meaning, str):
            return Statement(text, substituted(said, HOLE, self.meaning), form)
        if self.is_some:
            return Statement(text, Exists(HOLE, every(self.meaning, said)), form)
        if (
            form == "kind"
            and not self.is_plural
            and not own.phrase.top.lemma.endswith(("one", "body", "thing", "kind", "type"))
        ):
            text = f"{self.text} is a kind of {noun_phrase(own.phrase, False, bare=True)}"
        return Statement(text, ForAll(HOLE, implies(self.meaning, said)), form.replace("fact", "generic"))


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
    return [
        Subject(found[key].text, found[key].is_plural, key)
        for key in keys
        if isinstance(key, str) and key in found
    ]


def kind_of(own: Property, some: bool = False) -> Subject:
    """In the number that its sentence gives it."""
    plural = some or (own.phrase.top.xpos.endswith("S") and own.phrase.top.has("nsubj"))
    text = noun_phrase(own.phrase, plural)
    if not some and text.startswith(("someone", "something")):
        text = text.replace("some", "any", 1)
    return Subject("some " * some + text, plural, own.formula, some)


def subjects_of(meanings: Sequence[Meaning]) -> list[Subject]:
    """What each sentence is about."""
    found = []
    for meaning in meanings:
        kinds = [own for own in meaning.properties.values() if own.is_kind]
        if isinstance(meaning.subject, str):
            found += individuals_of([meaning])[:1]
        elif meaning.subject:
            found += [kind_of(own) for own in kinds if own.formula == meaning.subject]
        elif isinstance(meaning.asserted, Exists):
            found += [
                kind_of(own, some=True)
                for own in kinds
                if own.phrase.top.index == meaning.asserted.variable and own.phrase.top.xpos.endswith("S")
            ][-1:]
    return list({own[2:]: own for own in reversed(found)}.values())[::-1]


def splices(meanings: Sequence[Meaning]) -> Iterator[str]:
    """Texts made of two of them: one kind in the place of another, or two conditions in a row."""
    for first, second in permutations(meanings, 2):
        if first.parse and second.parse:
            yield from chained(first.parse, second.parse)
        if first.form != "kind":
            continue
        ends = [own for own in first.properties.values() if own.is_kind]
        for place in (own for own in second.properties.values() if own.is_kind):
            for end in (own for own in ends if own.formula == place.formula):
                others = [
                    own.phrase for own in ends if own.phrase.top.has("nsubj") != end.phrase.top.has("nsubj")
                ]
                yield from (with_kind(place.phrase, own) for own in reversed(others))
                if isinstance(first.subject, str):
                    yield from (with_kind(place.phrase, own.text) for own in individuals_of([first])[:1])


def joins(meanings: Sequence[Meaning], parallel: bool) -> Iterator[str]:
    """With "and", where they say different things of one subject or the same thing of different ones."""
    parses = [
        meaning.parse for meaning in meanings if meaning.parse and meaning.form not in ("rule", "choice")
    ]
    if len(parses) == len(meanings):
        yield from joined(parses, parallel)
