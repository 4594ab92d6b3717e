"""A verb or an adjective with its dependents, as an atom under the quantifiers of its arguments."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from explicans.logic.formulas import OBJECT, SUBJECT, Amount, Atom, Formula, Term, every, holds, negated
from explicans.logic.logical_form import BEFORE, HAVE, MEASURE, MORE
from explicans.logic.noun_phrases import NounPhrases
from explicans.logic.translation_state import Unreadable
from explicans.syntax.anaphora import pronoun_of
from explicans.syntax.clauses import subject_of
from explicans.syntax.factuality import ancestry, is_supposed
from explicans.syntax.lexicon import dictionary, listed
from explicans.syntax.noun_quantifiers import is_time, quantifier_of
from explicans.syntax.parse import Token

_BY_DEGREE = ("more", "less", "fewer")
_WHEN = ("", "in", "on", "at", "during", "before", "after")
_MARGINS = ("much", "far", "slightly")


class Mood(NamedTuple):
    """What a predicate has from its auxiliaries, or from those of the conjunct before it."""

    auxiliaries: tuple[Token, ...] = ()
    modal: str = ""
    denied: bool = False  # under a "not" or a "no", so that "any" is "some"
    gap: Term | None = None  # the object that "books Ann wrote" leaves out

    def has(self, *lemmas: str) -> bool:
        return any(own.lemma in lemmas for own in self.auxiliaries)


@dataclass
class _Verb:
    """An atom in the making. What cannot be left out goes into its name, by `notes` or `fixed`."""

    top: Token
    x: int
    mood: Mood
    dependents: Sequence[Token]
    lemma: str
    is_passive: bool
    is_loose: bool  # a phrase can be left out: "may park in bay 2" does not say that one may park
    is_timeless: bool  # and a time can: "is free on Sundays" does not say that it is free
    roles: list[tuple[str, Term]]
    particles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fixed: list[Token] = field(default_factory=list)
    slots: dict[str, Token] = field(default_factory=dict)  # arguments, by role
    marks: set[str] = field(default_factory=set)
    amounts: list[Amount] = field(default_factory=list)
    also: list[Formula] = field(default_factory=list)


class Verbs(NounPhrases):
    @abstractmethod
    def known(self, top: Token, child: Token) -> list[Formula]:
        """The clause after a verb such as "confirmed", which is asserted too."""

    def verbal(self, top: Token, x: int, dependents: Sequence[Token], mood: Mood) -> Formula:
        word = top.text.lower()
        if word.startswith("non-") and not dependents and not mood.modal:
            return negated(holds(word.removeprefix("non-"), x))
        verb = self._verb(top, x, self._regrouped(dependents), mood)
        for child in verb.dependents:
            self._add(verb, child)
        only = verb.dependents[0] if len(verb.dependents) == 1 else None
        if only and verb.amounts and (top.lemma in listed("measuring", "dimensions") or word == "aged"):
            role = f"{top.lemma if top.lemma in listed('widths') else ''} {verb.amounts[0].role}".strip()
            return measure(x, mood, verb.amounts[0]._replace(role=role))
        if only and not mood.modal and verb.lemma in listed("placed") and {*verb.slots} & {"in", "on", "at"}:
            return self.prepositional(self.preposition(only), only, x)
        if only and verb.also and verb.lemma in listed("happening"):
            return every(*verb.also)
        is_verb = top.xpos[0] == "V" or verb.is_passive
        head = f"to {verb.lemma}" if is_verb else verb.lemma if top.xpos == "JJ" else word
        words = [mood.modal, head, *verb.particles, *sorted([*verb.notes, self.occasion])]
        atom = self.opaque(" ".join(filter(None, words)), verb.fixed, verb.roles)
        atom = replace(atom, marks=frozenset(verb.marks), amounts=tuple(verb.amounts))
        return every(self._filled(verb, atom, list(verb.slots.items())), *verb.also)

    def comparison(self, top: Token, x: int, tokens: Sequence[Token], mood: Mood) -> Formula | None:
        """ "is taller than" or "has more money than": an order, named by its other words."""
        parse = self.parse
        than = next((own for own in tokens if own.lemma == "than" and own.index not in self.quantities), None)
        within = [own for own in ancestry(parse, than) if own in tokens and own != top] if than else []
        if not than or any(own.has("acl", "ccomp", "xcomp") for own in within):
            return None
        standard = parse.tokens[than.head]
        elided = standard.lemma in ("do", "be") and not self.dependents(standard)  # "than Bob does"
        other = subject_of(parse, standard) if elided else standard
        rest = [own for own in tokens if own.index not in parse.extent(standard)]
        is_comparative = any(token.xpos in ("JJR", "RBR") for token in rest)
        if not other or other.xpos[0] not in "NP" or mood.gap is not None or not is_comparative:
            raise Unreadable
        margin = [token for token in rest if token.index in self.quantities or token.text.lower() in _MARGINS]
        compared = (token for token in rest if token not in margin)
        words = [token.lemma.lower() for token in compared if token.text.lower() not in _BY_DEGREE]
        turned = any(own.text.lower() in _BY_DEGREE[1:] for own in rest) != ("late" in words)
        if {"early", "late"} & set(words):
            words = [BEFORE, *(word for word in words if word not in ("early", "late", *listed("happening")))]
        else:
            words = [MORE, *words]
        # "Are larger than cats" is about all cats, unless cats are its subject too.
        own_kind = other.lemma in (own.lemma for own in parse.children(top, "nsubj"))
        name, generic = " ".join([*words, mood.modal]).strip(), not (quantifier_of(parse, other) or own_kind)
        order = self.quantified(
            other, lambda y: holds(name, y, x) if turned else holds(name, x, y), generic, mood.denied
        )
        return every(order, self.opaque(mood.modal, tokens, [(SUBJECT, x)])) if margin else order

    def _regrouped(self, dependents: Sequence[Token]) -> list[Token]:
        """A parser cannot tell whether a time goes with the verb or a noun, nor where an exception does."""
        nouns = [own for own in dependents if own.has("obj", "obl")]
        times = [own for noun in nouns for own in self.parse.children(noun, "nmod") if self._says_when(own)]
        self.handled.update(own.index for noun in nouns for own in (*self.exceptions(noun), *times))
        self.lifted.update(at for own in times for at in self.parse.extent(own))
        return [*(own for own in dependents if own.index not in self.handled), *times]

    def _says_when(self, noun: Token) -> bool:
        preposition, quantity = self.preposition(noun), self.quantities.get(noun.index)
        if noun.deprel == "nmod:poss" or preposition not in _WHEN:
            return False
        return quantity.values[0].is_time if quantity else is_time(noun) or preposition in ("before", "after")

    def _verb(self, top: Token, x: int, dependents: Sequence[Token], mood: Mood) -> _Verb:
        word, be, perfect = top.text.lower(), mood.has("be", "get"), mood.has("have")
        # "Closed" is tagged as an adjective in one sentence and as a participle in the next.
        stem = dictionary(word).get("VERB", [""])[0] if word.endswith("ed") else ""
        reduced = top.xpos == "VBN" and not perfect and bool(top.has("acl", "amod") or mood.auxiliaries)
        passive = (top.xpos in ("VBN", "VBD") and be) or reduced or bool(stem and top.xpos[0] != "V")
        lemma = stem or top.lemma.lower()
        tense = next((token.xpos for token in (*mood.auxiliaries, top) if token.is_finite), "")
        is_verb = top.xpos[0] == "V" or passive
        loose = is_verb and not mood.modal and lemma not in listed("of_each", "needs_complement")
        timeless = loose and (tense == "VBD" or perfect or not (be or tense == "MD"))
        role = SUBJECT if not passive else "to" if any(own.has("obj") for own in dependents) else OBJECT
        roles: list[tuple[str, Term]] = [(role, x), *([] if mood.gap is None else [(OBJECT, mood.gap)])]
        return _Verb(top, x, mood, dependents, lemma, passive, loose, timeless, roles)

    def _add(self, verb: _Verb, child: Token) -> None:
        parse, mood, preposition = self.parse, verb.mood, self.preposition(child)
        words = [parse.tokens[at] for at in parse.extent(child)]
        plain = not preposition or preposition in listed("plain_prepositions")
        oblique = child.has("obl", "nmod")
        role = OBJECT if child.has("obj") else "to" if child.has("iobj") else preposition
        role = SUBJECT if verb.is_passive and role == "by" else role
        numbers = (number for number in parse.children(child, "nummod") if number.index < child.index)
        counters = [number for number in numbers if number.index in self.quantities]
        is_free = role not in ("", "between", *verb.slots, *dict(verb.roles))
        is_manner = child.has("advmod") and all(map(_is_plain_adverb, words))
        is_purpose = child.has("advcl") and [own.xpos for own in parse.children(child, "mark")][-1:] == ["TO"]
        if child.deprel == "compound:prt":
            verb.particles.append(child.text.lower())
        elif child.index in self.quantities and not child.has("advcl", "ccomp", "xcomp"):
            verb.amounts.append(self.amount(child))
            verb.notes += [] if verb.is_timeless else [f"{verb.amounts[-1].role} amount"]
        elif counters and child.has("obj", "obl") and not parse.children(child, "conj"):
            self._add_counted(verb, child, counters[0], role)
        elif oblique and is_time(child):
            (verb.marks.add if verb.is_timeless and plain else verb.notes.append)(self.opaque("", words).name)
        elif oblique and preposition in ("before", "after") and not mood.modal:
            verb.also.append(self._order(verb, child, preposition))
            verb.notes += [] if verb.is_loose else [self.opaque("", words).name]
        elif oblique and preposition == "without" and mood.denied:
            verb.also.append(self.prepositional(preposition, child, verb.x))
        elif child.has("obj", "iobj", "obl") and plain and is_free:
            verb.slots[role] = child
            verb.notes += [] if role in (SUBJECT, OBJECT) or verb.is_loose else [role]
        elif (is_manner and (verb.is_loose or child.lemma == "very")) or (
            is_purpose and verb.is_loose and not any(map(pronoun_of, words))
        ):
            verb.marks.add(self.opaque("", words).name)
        else:
            verb.fixed += words
            verb.also += [] if mood.modal else self.known(verb.top, child)

    def _add_counted(self, verb: _Verb, noun: Token, counter: Token, role: str) -> None:
        """ "Has three dogs" has an amount of dogs; and a dog, unless the amount may be none."""
        uncounted = (token for token in self.below(noun) if token.index not in self.quantities)
        words = [token for token in uncounted if token.lemma not in listed("unmeasured")]
        amount = Amount(self.opaque(role, words).name, self.quantities[counter.index].values)
        verb.amounts.append(amount)
        if verb.is_loose and amount.values[0].core.low > 0 and role not in verb.slots:
            self.handled.add(counter.index)
            verb.slots[role] = noun
        else:
            verb.notes.append(amount.role)

    def _order(self, verb: _Verb, other: Token, preposition: str) -> Formula:
        rest = self.below(verb.top, [own for own in verb.dependents if own != other])
        only_happens = verb.lemma in listed("happening") and not rest[1:]
        name = BEFORE if only_happens else self.opaque(BEFORE, rest).name
        return self.quantified(
            other, lambda y: holds(name, verb.x, y) if preposition == "before" else holds(name, y, verb.x)
        )

    def _filled(self, verb: _Verb, atom: Atom, waiting: Sequence[tuple[str, Token]]) -> Formula:
        if not waiting:
            return replace(atom, roles=tuple(sorted(atom.roles, key=lambda pair: pair[0])))
        (role, noun), *rest = waiting
        # "The fee applies to orders over $100" speaks of them all, as "is allergic to nuts" does.
        modifiers = self.parse.children(noun, "nmod", "acl", "amod")
        bounded = noun.xpos == "NNS" and any(modifier.index in self.quantities for modifier in modifiers)
        is_asserted = not (verb.mood.denied or is_supposed(self.parse, verb.top))
        is_rule = is_asserted and verb.top.xpos != "VBD" and atom.name != HAVE
        of_each = verb.lemma in listed("of_each") or (bounded and is_rule)
        generic = of_each and role != SUBJECT and not quantifier_of(self.parse, noun)

        def with_it(term: Term) -> Formula:
            return self._filled(verb, replace(atom, roles=(*atom.roles, (role, term))), rest)

        return self.quantified(noun, with_it, generic, verb.mood.denied)


def measure(x: int, mood: Mood, amount: Amount) -> Atom:
    """One atom serves "weighs 6 kg", "is 6 kg" and "a 6 kg parcel"."""
    return Atom(f"{mood.modal} {MEASURE}".strip(), ((SUBJECT, x),), amounts=(amount,))


def _is_plain_adverb(token: Token) -> bool:
    word = token.text.lower()
    is_regular = word.endswith("ly") and word not in listed("weakening")
    return is_regular or word == "very" or word in listed("plain_adverbs")
