"""A noun phrase as a quantifier or a constant."""

from collections.abc import Sequence

from explicans.logic.formulas import (
    SAME,
    TRUE,
    Exists,
    ForAll,
    Formula,
    Term,
    either,
    every,
    free_variables,
    holds,
    implies,
    negated,
    substituted,
)
from explicans.logic.logical_form import HOLE, Individual
from explicans.logic.restrictors import Body, Descriptions
from explicans.logic.translation_state import Unreadable, combined
from explicans.realize.predicate_transfer import word_of
from explicans.syntax.anaphora import is_definite, is_name, pronoun_of
from explicans.syntax.coordination import grouping
from explicans.syntax.factuality import is_supposed
from explicans.syntax.noun_quantifiers import quantifier_of
from explicans.syntax.parse import Token

_UNIVERSAL = ("all", "any", "no", "not all", "only")
_EXCEPT = ("except", "except for", "but", "other than", "apart from")


class NounPhrases(Descriptions):
    def quantified(self, noun: Token, body: Body, generic: bool = False, denied: bool = False) -> Formula:
        """With `generic`, "a dog" and "dogs" are all dogs. A subject's "no" is left to its clause."""
        if noun.index in self.bound:
            return body(self.bound[noun.index])
        parse, members = self.parse, [noun] if noun.index in self.alone else self.members(noun)
        if {self.preposition(member) for member in members[1:]} - {"", self.preposition(noun)}:
            raise Unreadable

        def kind_of(member: Token) -> str:
            kind = quantifier_of(parse, member)
            if kind == "any" and not generic and (denied or is_supposed(parse, noun)):
                return "some"
            indefinite = not kind or any(own.lemma in ("a", "an") for own in parse.children(member, "det"))
            return "all" if generic and indefinite and kind in ("", "some") else kind

        def said(term: Term) -> Formula:
            self.terms |= {member.index: term for member in members}
            return body(term)

        shared = all(quantifier_of(parse, own) in ("", quantifier_of(parse, noun)) for own in members[1:])
        if kind_of(noun) == "only" or (kind_of(noun) in _UNIVERSAL and shared and members[1:]):
            return self._universal(members, kind_of(noun), said)  # "no cats or dogs" speaks of both kinds
        return combined(grouping(parse, members), lambda own: self._single(own, kind_of(own), said))

    def identity(self, noun: Token, term: Term) -> Formula:
        """That `term` is the one that it names, or one of its kind."""
        if pronoun_of(noun):
            return holds(SAME, term, self.referent(noun))
        constant = is_definite(self.parse, noun) and self._constant(noun)
        return holds(SAME, term, constant) if constant else self.description(noun, term)

    def exceptions(self, noun: Token) -> list[Token]:
        """What follows "except", whether the parse hangs it from this noun, a later one or the verb."""
        if quantifier_of(self.parse, noun) not in ("all", "any", "no"):
            return []
        end = self.parse.extent(noun).stop
        end += self.parse.words[end : end + 1] == [","]
        later = (own for own in self.parse.tokens[noun.index :] if self.preposition(own) in _EXCEPT)
        return [own for own in later if self.parse.extent(own).start <= end]

    def _single(self, noun: Token, kind: str, body: Body) -> Formula:
        if pronoun_of(noun) and self.dependents(noun):
            raise Unreadable
        if pronoun_of(noun) or noun.index in self.antecedents:
            return body(self.referent(noun))
        if kind in _UNIVERSAL:
            return self._universal([noun], kind, body)
        if kind == "the" and (constant := self._constant(noun)):
            return body(constant)
        self.terms[noun.index] = x = noun.index
        if kind == "some":
            self.meaning.introduced[x] = noun.lemma.lower()
        return Exists(x, every(self.description(noun, x), body(x)))

    def _universal(self, members: Sequence[Token], kind: str, body: Body) -> Formula:
        parse, noun, x = self.parse, members[0], members[0].index
        if members[1:] and any(own.index > members[-1].index for own in self.dependents(members[-1])):
            raise Unreadable  # in "cats and dogs that bite", the cats may or may not bite
        exceptions = self.exceptions(noun)
        self.handled.update(own.index for own in exceptions)
        self.terms |= {member.index: x for member in members}
        among = either(*((self.identity if kind == "only" else self.description)(own, x) for own in members))
        said = negated(body(x), kind == "no" and not noun.has("nsubj"))
        if kind == "only":
            names = [self._constant(own) for own in members if is_definite(parse, own)]
            return every(ForAll(x, implies(said, among)), *map(body, filter(None, names)))
        if free_variables(among) == {x}:
            # "All swans are white" speaks of swans that there are; "anyone who is late" may be no one.
            may_be_none = is_supposed(parse, noun) or parse.children(noun, "acl")
            if kind in ("all", "not all") and not may_be_none:
                self.meaning.presupposed.append(Exists(x, among))
            if noun.has("nsubj") and noun.head == parse.root.index:
                self.meaning.subject = substituted(among, x, HOLE)
        if exceptions:
            excepted = either(*(self.identity(own, x) for first in exceptions for own in self.members(first)))
            said = every(either(excepted, said), negated(every(excepted, said)))
        return negated(ForAll(x, implies(among, said)), kind == "not all")

    def _constant(self, noun: Token) -> str:
        """Of a name or a definite phrase; "" if what it picks out depends on a variable."""
        parse, x = self.parse, noun.index
        named = (is_name(noun) or parse.children(noun, "flat")) and not parse.children(noun, "nmod:poss")
        asides = [own for own in self.dependents(noun) if self._is_aside(noun, own)]
        self.terms[x] = x
        self.handled |= (set_off := {own.index for own in asides})
        tokens = [own for own in self.below(noun) if own.xpos not in ",." and own.text.lower() != "only"]
        described = TRUE if named else self.description(noun, x, remember=False)
        narrowed = any(own.has("nmod", "acl") for own in self.dependents(noun))
        self.handled -= set_off
        if free_variables(described) - {x} or not tokens:
            return ""
        determiners = (token for token in tokens if token.has("det") and token.index < token.head)
        articles = [token for token in determiners if token.head == x or token.lemma == "the"]
        kept = (token for token in tokens if token not in articles)
        words = (f"{self.referent(token)} 's" if token.xpos == "PRP$" else token.text for token in kept)
        self.terms[x] = constant = " ".join(words).lower().replace("\u2019", "'")
        text = word_of(tokens[0]) + parse.text[tokens[0].end : tokens[-1].end]
        individual = Individual(text, noun.xpos == "NNS", "" if named else noun.lemma.lower())
        self.meaning.individuals.setdefault(constant, individual)
        self.meaning.presupposed.append(substituted(described, x, constant))
        if narrowed and not named and not individual.is_plural:  # "Tom's dog" is his only one
            self.meaning.presupposed.append(ForAll(x, implies(described, holds(SAME, x, constant))))
        self.asides += [
            (self.identity if own.has("appos") else self.modifying)(own, constant) for own in asides
        ]
        return constant

    def _is_aside(self, noun: Token, child: Token) -> bool:
        """As in "Ann, a nurse," and "the mill, which burned,". "Athens, Ohio" is one name."""
        start = self.parse.extent(child).start
        set_off = not {",", "("}.isdisjoint(self.parse.words[start - 1 : start + 1])
        if child.index < noun.index or (is_name(noun) and is_name(child)):
            return False
        return (child.has("appos", "acl") and set_off) or (child.has("acl") and is_name(noun))
