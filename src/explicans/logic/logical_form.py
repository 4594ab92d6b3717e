"""What is read off one sentence: its formula, and the pieces that other statements can be made of."""

from dataclasses import dataclass, field
from typing import NamedTuple

from explicans.logic.formulas import TRUE, Formula, every
from explicans.realize.predicate_transfer import Phrase
from explicans.syntax.lexicon import listed, table
from explicans.syntax.parse import Parse
from explicans.text.function_words import DENIALS

HOLE = 10_000  # the variable that a property is about
ANIMATE, HAVE, MEASURE = "someone", "to have", "measure"  # atoms that many wordings share
MORE, BEFORE = "more", "before"  # how the name of an order begins


class Property(NamedTuple):
    """Something that can be said of HOLE. Two with one `key` are worded alike, and so mean the same."""

    key: str
    formula: Formula
    phrase: Phrase
    is_required: bool  # by a rule's condition, or of a subject

    @property
    def is_kind(self) -> bool:
        return self.phrase.is_noun


class Individual(NamedTuple):
    text: str
    is_plural: bool
    noun: str  # its head's lemma, or "" for a name or a pronoun


@dataclass(eq=False)
class Meaning:
    text: str
    parse: Parse | None = None
    asserted: Formula = TRUE
    presupposed: list[Formula] = field(default_factory=list)  # that "the red car" is red, and is a car
    laws: list[Formula] = field(default_factory=list)  # true by the words alone: a sports car is a car
    properties: dict[Formula, Property] = field(default_factory=dict)
    conditions: dict[Formula, str] = field(default_factory=dict)  # each one that has no variable, as text
    individuals: dict[str, Individual] = field(default_factory=dict)  # by constant
    nouns: dict[str, tuple[str, ...]] = field(default_factory=dict)  # each kind's words, by its atom's name
    people: set[str] = field(default_factory=set)  # nouns that "who" follows
    bare: set[str] = field(default_factory=set)  # singular nouns with no article, which may be names
    introduced: dict[int, str] = field(default_factory=dict)  # the noun of each indefinite's variable
    subject: Formula | str | None = None  # a constant, or the kind that the sentence is about
    topic: tuple[str, str] | None = None  # the subject's and the predicate's lemma, if it has no condition
    tense: str = "present"
    is_state: bool = False  # and no event, so that in the past tense it may be over
    form: str = "fact"  # or "kind" ("a trout is a fish"), "generic" ("fish swim"), "rule" or "choice"
    has_occasion: bool = False  # its condition is a time, as in "if it is in summer"

    @property
    def is_rule(self) -> bool:
        """A choice is one too: "p or q" says that if not p, then q."""
        return self.form in ("rule", "choice")

    @property
    def kinds(self) -> list[Property]:
        return [said for said in self.properties.values() if said.is_kind]

    @property
    def denies(self) -> bool:
        words = {token.lemma.lower() for token in self.parse.tokens} if self.parse else set()
        return not words.isdisjoint({*DENIALS, "only", "unless", "except", "neither", "without"})

    @property
    def excepts(self) -> bool:
        """It takes something back from the rule before it, as "interns are excluded" does."""
        lemmas = {token.lemma.lower() for token in self.parse.tokens} if self.parse else set()
        return not lemmas.isdisjoint(listed("excepting")) or {"not", "apply", "to"} <= lemmas

    @property
    def antecedent(self) -> str | None:
        """What a pronoun in the next sentence stands for: its subject, if nothing else could be meant."""
        if not isinstance(self.subject, str):
            return None
        subject = self.individuals.get(self.subject)
        for key, rival in self.individuals.items():
            is_person = rival.noun in listed("people") or rival.noun in table("pronoun")
            if subject and key != self.subject and (subject.noun or not rival.noun or is_person):
                return None
        return self.subject

    @property
    def formula(self) -> Formula:
        return every(self.asserted, *self.presupposed)
