"""What a noun phrase says of whatever it describes, with its determiner left aside."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from explicans.logic.formulas import (
    SUBJECT,
    TRUE,
    Atom,
    Formula,
    Term,
    closed,
    every,
    holds,
    implies,
    negated,
    substituted,
)
from explicans.logic.logical_form import ANIMATE, BEFORE, HAVE, MEASURE
from explicans.logic.translation_state import Context, Unreadable, combined
from explicans.syntax.anaphora import is_definite, pronoun_of
from explicans.syntax.coordination import grouping
from explicans.syntax.lexicon import listed, table
from explicans.syntax.noun_quantifiers import is_time, noun_lemma, only_leads, quantifier_of
from explicans.syntax.parse import Token

Body = Callable[[Term], Formula]  # what is said of a phrase, given its term
_DETERMINERS = ("the", "this", "that", "these", "such", "only")
_OWN = 2_000  # added to a noun's index, for a variable that no other phrase uses


class Descriptions(Context, ABC):
    @abstractmethod
    def quantified(self, noun: Token, body: Body, generic: bool = False, denied: bool = False) -> Formula: ...

    @abstractmethod
    def modifying(self, clause: Token, term: Term) -> Formula:
        """What a relative clause, a participle or an adjective says of its noun."""

    def description(self, noun: Token, term: Term, remember: bool = True) -> Formula:
        x, before, parts = _OWN + noun.index, list[Token](), list[Formula]()
        kind_of_phrase, dependents = quantifier_of(self.parse, noun), self.dependents(noun)
        points = noun.xpos == "DT" and not dependents  # "those", "some"
        if noun.index in self.quantities or pronoun_of(noun) or noun.xpos[0] not in "NDCJ" or points:
            raise Unreadable
        for child in dependents:
            word, leads = child.text.lower(), child.index < noun.index
            if leads and (word in _DETERMINERS or (child.has("det") and word in table("quantifier"))):
                continue
            if word == "not" and kind_of_phrase == "not all":
                continue
            if child.index in self.quantities and not child.has("nummod"):
                parts.append(Atom(MEASURE, ((SUBJECT, x),), amounts=(self.amount(child),)))
                if not leads and self.preposition(child) != "of":
                    self.remember(parts[-1], x, child, self.below(child, self.parse.children(child)))
            elif child.has("nummod") or (leads and child.has("amod", "compound")):
                before.append(child)
            elif child.has("nmod", "obl"):
                parts.append(self._related(noun, child, x))
            elif child.has("acl", "amod"):
                parts.append(self.modifying(child, x))
            else:
                raise Unreadable
        kind = self._kind(noun, before, x)
        if remember and kind_of_phrase != "most":
            if kind != TRUE and parts:
                self.remember(kind, x, noun, self.below(noun, before), is_kind=True)
            self.remember(every(kind, *parts), x, noun, self.below(noun), is_kind=True)
        return substituted(every(kind, *parts), x, term)

    def prepositional(self, preposition: str, noun: Token, term: Term) -> Formula:
        if is_time(noun) or preposition in ("", "between"):
            tokens = self.below(noun, [*self.dependents(noun), *self.parse.children(noun, "conj")])
            return self.opaque(preposition, tokens, [(SUBJECT, term)])
        if preposition == "after":
            return self.quantified(noun, lambda other: holds(BEFORE, other, term))
        name, without = HAVE if preposition in ("with", "without") else preposition, preposition == "without"
        return negated(self.quantified(noun, lambda other: holds(name, term, other), denied=without), without)

    def _related(self, noun: Token, child: Token, x: int) -> Formula:
        preposition, relation = self.preposition(child), f"{noun_lemma(noun)} of"
        if child.deprel == "nmod:poss":
            return self.quantified(
                child, lambda owner: every(holds(relation, x, owner), holds(HAVE, owner, x))
            )
        if preposition == "of" and only_leads(noun):
            if is_definite(self.parse, child) and not child.xpos.endswith("S"):
                raise Unreadable  # "all of the cake"
            return combined(grouping(self.parse, self.members(child)), lambda own: self.description(own, x))
        if preposition == "of":
            return self.prepositional(relation, child, x)
        if child.has("obl") and (is_time(child) or preposition not in listed("plain_prepositions")):
            raise Unreadable  # "is a guest on Sundays" does not say that anyone is a guest
        denied, found = self.is_denied(child), self.prepositional(preposition, child, x)
        dependents = [*self.parse.children(child, "case", "conj"), *self.dependents(child)]
        self.remember(found, x, child, self.below(child, dependents))
        return negated(found, denied)

    def _kind(self, noun: Token, before: Sequence[Token], x: int) -> Formula:
        """One atom for the noun with the words before it, and laws that say what each of those adds."""
        parse, lemma = self.parse, noun_lemma(noun)
        if lemma.startswith("non-") and not before:
            return negated(holds(lemma.removeprefix("non-"), x))
        leads = only_leads(noun) and "of" in map(self.preposition, parse.children(noun, "nmod"))
        is_anyone = lemma in listed("anyone") or (lemma == "one" and quantifier_of(parse, noun) == "no")
        found: Formula = holds(lemma, x)
        if is_anyone and not leads:
            found = holds(ANIMATE, x)
        elif leads or lemma in listed("placeholders") or lemma in table("quantifier"):
            found = TRUE
        words, is_general = [lemma], found != holds(lemma, x)
        if found != TRUE:
            self.meaning.nouns[lemma] = (lemma,)
        if any(own.xpos == "WP" for top in parse.children(noun, "acl") for own in parse.children(top)):
            self.meaning.people.add(lemma)
        # "Most dogs" is a kind of dog that nothing else speaks of, so it gives "some dogs" and no more.
        most = [noun] if table("quantifier").get(lemma) == "most" else []
        for modifier in [*reversed(before), *most]:
            words.insert(0, lemma if modifier == noun else self._words(modifier))
            whole = holds(" ".join(words), x)
            self.meaning.nouns[whole.name] = tuple(words)
            self.meaning.laws += map(closed, self._laws(whole, found, modifier, x, is_general))
            found = whole
        is_led = noun.has("nmod") and only_leads(parse.tokens[noun.head])
        if not (is_led or parse.children(noun, "det", "nmod:poss") or noun.xpos.endswith("S")):
            self.meaning.bare.add(" ".join(words))
        return found

    def _words(self, modifier: Token) -> str:
        tokens = (own for own in self.below(modifier, self.parse.children(modifier)) if own.xpos != ",")
        return " ".join((own.lemma if own.has("compound") else own.text).lower() for own in tokens)

    def _laws(self, whole: Atom, rest: Formula, modifier: Token, x: int, is_general: bool) -> list[Formula]:
        """A red car is red, and a car. A small whale need not be small, and a toy gun is no gun."""
        word, quantity = modifier.text.lower(), self.quantities.get(modifier.index)
        if word in ("few", "little") or (quantity and quantity.values[0].core.low <= 0):
            raise Unreadable  # "fewer than ten cars" may be none
        if word in listed("privative"):
            return []
        is_quality = modifier.xpos == "JJ" or (modifier.xpos in ("VBN", "VBG") and modifier.has("amod"))
        if not is_quality or word in table("quantifier"):
            return [implies(whole, rest)]
        quality = self.modifying(modifier, x)
        absolute = is_general or modifier.lemma not in listed("relative")
        return [
            implies(whole, every(rest, quality) if absolute else rest),
            implies(every(quality, rest), whole),
        ]
