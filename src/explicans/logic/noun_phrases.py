"""A noun phrase as a quantifier or a constant. What is said of it is given as a function of its term."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from explicans.logic.formulas import (
    SAME,
    SUBJECT,
    TRUE,
    Amount,
    Atom,
    Exists,
    ForAll,
    Formula,
    Term,
    closed,
    either,
    every,
    free_variables,
    holds,
    implies,
    negated,
    substituted,
)
from explicans.logic.meanings import HOLE, Individual, Meaning, Property
from explicans.quantities import find_quantities
from explicans.realize.predicates import Phrase
from explicans.syntax.anaphora import antecedents, is_definite, is_dummy, is_name, pronoun_of
from explicans.syntax.coordination import Group, Grouping, conjuncts, grouping
from explicans.syntax.lexicon import lemma as lemma_of
from explicans.syntax.lexicon import listed, table
from explicans.syntax.parse import Parse, Token
from explicans.syntax.scope import ancestry, is_supposed

Body = Callable[[Term], Formula]
MEASURE, ANIMATE, HAVE = "measure", "someone", "to have"
_STRUCTURAL = ("punct", "cc", "conj", "mark", "aux", "cop", "nsubj", "expl", "case")
_ARTICLES = ("a", "an", "the")


class Unreadable(Exception):
    """The words around this stay one atom, from which nothing but itself follows."""


def combined(group: Grouping, read: Callable[[Token], Formula]) -> Formula:
    if not isinstance(group, Group):
        return read(group)
    if not group.link:
        raise Unreadable
    parts = [combined(part, read) for part in group.parts]
    return every(*parts) if group.link == "and" else negated(either(*parts), group.link == "nor")


class NounPhrases(ABC):
    """A variable's number is the index of its noun."""

    def __init__(self, parse: Parse, previous: str | None) -> None:
        self.parse, self.meaning, self._previous = parse, Meaning(parse.text, parse), previous
        self.antecedents = antecedents(parse)
        self.terms: dict[int, Term] = {}  # for pronouns to look up
        self.bound: dict[int, Term] = {}  # of phrases that are quantified further up
        self.handled: set[int] = set()  # dependents that a clause has dealt with
        self.asides: list[Formula] = []  # asserted, wherever they stand
        self.apart: set[int] = set()  # nouns whose conjuncts are predicates of their own
        self.lifted: set[int] = set()  # words of a noun phrase that are read with its verb
        self.you: Term = "you"
        self.quantities = {
            token.index: quantity
            for quantity in find_quantities(parse.text)
            for token in parse.tokens
            if quantity.start <= token.start < quantity.end
            and not ("-" in token.text and token.end > quantity.end + 4)
            and (parse.text[quantity.start : quantity.end].lower() != "one" or token.has("nummod"))
        }

    @abstractmethod
    def modifying(self, clause: Token, term: Term) -> Formula:
        """What a relative clause, a participle or an adjective's phrase says of its noun."""

    def dependents(self, top: Token) -> list[Token]:
        """Those that add to its meaning. Of an amount's words only the first counts."""
        found, seen = [], [self.quantities.get(top.index)]
        for child in self.parse.children(top):
            quantity, words = self.quantities.get(child.index), self.parse.words_of(self.parse.extent(child))
            idle = words.lower().replace(" ", "_") in listed("idle") and not child.has("det", "obj")
            if not (
                child.has(*_STRUCTURAL)
                or child.index in self.handled
                or idle
                or (quantity and quantity in seen)
            ):
                found.append(child)
                seen.append(quantity)
        return found

    def is_denied(self, top: Token) -> bool:
        near = [
            own
            for word in (top, *self.parse.children(top, "aux", "cop"))
            for own in self.parse.children(word, "advmod")
        ]
        denials = [
            own for own in near if own.lemma.lower() in ("not", "never") and own.index not in self.quantities
        ]
        self.handled.update(own.index for own in denials)
        return len(denials) % 2 == 1

    def members(self, first: Token) -> list[Token]:
        """Its conjuncts. "18 or over" is one."""
        inside = {
            at
            for at, quantity in self.quantities.items()
            if at - 1 in self.quantities and quantity == self.quantities[at - 1]
        }
        return [own for own in conjuncts(self.parse, first) if own == first or own.index not in inside]

    def below(self, top: Token, dependents: Iterable[Token] | None = None) -> list[Token]:
        """Its own words and all under its `dependents`, in order."""
        quantity = self.quantities.get(top.index)
        found = {top.index, *(at for at, own in self.quantities.items() if own == quantity)}
        for child in self.dependents(top) if dependents is None else dependents:
            found.update(at for at in self.parse.extent(child) if at not in self.lifted)
            found.update(at for at, own in self.quantities.items() if own == self.quantities.get(child.index))
        return [self.parse.tokens[at] for at in sorted(found)]

    def preposition(self, noun: Token) -> str:
        cases = [
            self.parse.words_of(self.parse.extent(own))
            for own in self.parse.children(noun, "case")
            if own.xpos != "POS"
        ]
        return " ".join(cases).lower()

    def opaque(self, name: str, tokens: Sequence[Token], roles: Sequence[tuple[str, Term]] = ()) -> Atom:
        """An atom of these very words, but for its pronouns, which stay arguments."""
        words, roles = [name] if name else [], list(roles)
        for token in tokens:
            if pronoun_of(token) or token.index in self.antecedents:
                words.append("_")
                roles.append((f"pronoun {len(words)}", self.referent(token)))
            elif token.xpos not in ".," and token.text.lower() not in ("a", "an"):
                words.append(token.lemma.lower() if token.xpos[0] in "VN" else token.text.lower())
        return Atom(" ".join(words), tuple(roles))

    def amount(self, top: Token, dependents: Iterable[Token] | None = None) -> Amount:
        quantity, tokens = self.quantities[top.index], self.below(top, dependents)
        outside = [
            token
            for token in (*self.parse.children(top, "case"), *tokens)
            if self.quantities.get(token.index) != quantity
        ]
        words = [
            own.lemma.lower()
            for own in outside
            if own.lemma not in listed("unmeasured") and own.lemma.isalnum()
        ]
        # Length, height and age need no word, but a width is no length.
        across = [
            own.lemma for own in tokens if own.lemma in ("wide", "deep", "thick") and own not in outside
        ]
        return Amount(" ".join([*across, *words]), quantity.values)

    def referent(self, word: Token) -> Term:
        person = pronoun_of(word)
        if word.index in self.antecedents:
            antecedent = self.antecedents[word.index]
            if not antecedent or antecedent.index not in self.terms:
                raise Unreadable
            return self.terms[antecedent.index]
        if person == "you":
            term = self.you
        elif self._previous and person in ("he", "she", "they", "it") and not is_dummy(self.parse, word):
            return self._previous
        else:
            term = person
        if isinstance(term, str):
            self.meaning.individuals.setdefault(
                term,
                Individual(
                    person.replace("i", "I") if person == "i" else person,
                    person not in ("he", "she", "it"),
                    "",
                ),
            )
        return term

    def quantifier(self, noun: Token) -> str:
        """A key of the lexicon's table, "only", "not all", "the", or "" for a bare noun."""
        leads = [own for own in self.parse.children(noun, "det", "amod", "advmod") if own.index < noun.index]
        words = [
            own.text.lower()
            for lead in leads
            for own in (*self.parse.children(lead, "advmod"), lead)
            if own.index not in self.handled and own.index not in self.quantities
        ]
        words.append(noun.text.lower())
        kind = next(
            (
                table("quantifier")[word]
                for word in words
                if word in table("quantifier") and (word != "those" or words[-1] == word)
            ),
            "",
        )
        definite = is_definite(self.parse, noun) or "the" in words
        if words[0] == "only":
            return "only"
        if words[0] == "not" and kind == "all":
            return "not all"
        return "the" if definite and kind in ("", "most") else kind

    def quantified(self, noun: Token, body: Body, generic: bool = False, denied: bool = False) -> Formula:
        """With `generic`, "a dog" and "dogs" are all dogs. A subject's "no" is left for its clause to apply."""
        if noun.index in self.bound:
            return body(self.bound[noun.index])
        members = [noun] if noun.index in self.apart else self.members(noun)
        if {self.preposition(member) for member in members[1:]} - {"", self.preposition(noun)}:
            raise Unreadable

        def kind_of(member: Token) -> str:
            kind = self.quantifier(member)
            if kind == "any":
                return "some" if (denied or is_supposed(self.parse, noun)) and not generic else "any"
            indefinite = not kind or any(
                own.lemma in ("a", "an") for own in self.parse.children(member, "det")
            )
            return "all" if generic and indefinite and kind in ("", "some") else kind

        def remembered(term: Term) -> Formula:
            self.terms |= {member.index: term for member in members}
            return body(term)

        first = kind_of(noun)
        shared = all(self.quantifier(own) in ("", self.quantifier(noun)) for own in members[1:])
        if first == "only" or (first in ("all", "any", "no", "not all") and shared and members[1:]):
            return self._universal(members, first, remembered)  # "no cats or dogs" speaks of both kinds
        return combined(
            grouping(self.parse, members), lambda own: self._single(own, kind_of(own), remembered)
        )

    def _single(self, noun: Token, kind: str, body: Body) -> Formula:
        if pronoun_of(noun) or noun.index in self.antecedents:
            if self.dependents(noun) and pronoun_of(noun):
                raise Unreadable
            return body(self.referent(noun))
        if kind in ("all", "any", "no", "not all", "only"):
            return self._universal([noun], kind, body)
        if kind == "the" and (constant := self.constant(noun)):
            return body(constant)
        self.terms[noun.index] = noun.index
        if kind == "some":
            self.meaning.introduced[noun.index] = noun.lemma.lower()
        return Exists(noun.index, every(self.restriction(noun, noun.index), body(noun.index)))

    def _universal(self, members: Sequence[Token], kind: str, body: Body) -> Formula:
        noun, x = members[0], members[0].index
        if members[1:] and any(own.index > members[-1].index for own in self.dependents(members[-1])):
            raise Unreadable  # in "cats and dogs that bite", the cats may or may not bite
        exceptions = self.exceptions(noun)
        self.handled.update(own.index for own in exceptions)
        self.terms |= {member.index: x for member in members}
        among = either(
            *(
                self.identity(member, x) if kind == "only" else self.restriction(member, x)
                for member in members
            )
        )
        said = negated(body(x), kind == "no" and not noun.has("nsubj"))
        if kind == "only":
            named = [self.constant(own) for own in members if is_definite(self.parse, own)]
            return every(ForAll(x, implies(said, among)), *map(body, filter(None, named)))
        if kind != "any" and not is_supposed(self.parse, noun) and not self.parse.children(noun, "acl"):
            # "All swans are white" speaks of swans that there are.
            if kind != "no" and free_variables(among) == {x}:
                self.meaning.presupposed.append(Exists(x, among))
        if noun.has("nsubj") and noun.head == self.parse.root.index and free_variables(among) == {x}:
            self.meaning.subject = substituted(among, x, HOLE)
        if not exceptions:
            return negated(ForAll(x, implies(among, said)), kind == "not all")
        excepted = either(*(self.identity(own, x) for first in exceptions for own in self.members(first)))
        return ForAll(x, implies(among, every(either(excepted, said), negated(every(excepted, said)))))

    def exceptions(self, noun: Token) -> list[Token]:
        """What follows "except", whether the parse hangs it from this noun, a later one or the verb."""
        end = self.parse.extent(noun).stop
        after = [own for own in self.parse.tokens[noun.index :] if self.preposition(own) in _EXCEPT]
        own = [
            token
            for token in after
            if self.parse.extent(token).start <= end + (self.parse.words[end:][:1] == [","])
        ]
        return own if self.quantifier(noun) in ("all", "any", "no") else []

    def identity(self, noun: Token, term: Term) -> Formula:
        """That `term` is the one that it names, or one of its kind."""
        if pronoun_of(noun):
            return holds(SAME, term, self.referent(noun))
        constant = is_definite(self.parse, noun) and self.constant(noun)
        return holds(SAME, term, constant) if constant else self.restriction(noun, term)

    def constant(self, noun: Token) -> str:
        """Of a name or a definite phrase; "" if what it picks out depends on a variable."""
        parse, x = self.parse, noun.index
        asides = [own for own in self.dependents(noun) if self._is_aside(noun, own)]
        self.handled.update(own.index for own in asides)
        tokens = [own for own in self.below(noun) if own.xpos not in ",." and own.text.lower() != "only"]
        named = (is_name(noun) or bool(parse.children(noun, "flat"))) and not parse.children(
            noun, "nmod:poss"
        )
        self.terms[x] = x
        said = TRUE if named else self.restriction(noun, x, remember=False)
        self.handled.difference_update(own.index for own in asides)
        if free_variables(said) - {x}:
            return ""
        words = [
            f"{self.referent(own)} 's" if own.xpos == "PRP$" else own.text.lower().replace("\u2019", "'")
            for own in tokens
            if not (own.has("det") and own.index < own.head and (own.head == x or own.lemma == "the"))
        ]
        self.terms[x] = constant = " ".join(words)
        text = parse.words_of(range(tokens[0].index, tokens[-1].index + 1))
        text = text if is_name(tokens[0]) or tokens[0].index else text[0].lower() + text[1:]
        plural = noun.xpos == "NNS"
        self.meaning.individuals.setdefault(
            constant, Individual(text, plural, "" if named else noun.lemma.lower())
        )
        self.meaning.presupposed.append(substituted(said, x, constant))
        if (
            not plural and not named and any(own not in asides for own in parse.children(noun, "nmod", "acl"))
        ):  # "Tom's dog" is his only one
            self.meaning.presupposed.append(ForAll(x, implies(said, holds(SAME, x, constant))))
        for aside in asides:
            said = self.identity(aside, constant) if aside.has("appos") else self.modifying(aside, constant)
            self.asides.append(said)
        return constant

    def _is_aside(self, noun: Token, child: Token) -> bool:
        start = self.parse.extent(child).start
        set_off = {",", "("} & set(self.parse.words[start - 1 : start + 1])
        if is_name(noun) and is_name(child):  # "Athens, Ohio" is one name
            return False
        return (
            child.has("appos", "acl")
            and child.index > noun.index
            and (bool(set_off) or (is_name(noun) and child.has("acl")))
        )

    def restriction(self, noun: Token, term: Term, remember: bool = True) -> Formula:
        """That `term` is one of those that the phrase describes, whatever its determiner."""
        x, before, parts = 2000 + noun.index, list[Token](), list[Formula]()
        pointing = noun.xpos == "DT" and not self.dependents(noun)  # "those", "some"
        if noun.index in self.quantities or pronoun_of(noun) or noun.xpos[0] not in "NDCJ" or pointing:
            raise Unreadable
        for child in self.dependents(noun):
            word = child.text.lower()
            if child.has("det") or (
                child.index < noun.index
                and (word == "only" or (word == "not" and self.quantifier(noun) == "not all"))
            ):
                if word not in (
                    *_ARTICLES,
                    *table("quantifier"),
                    "only",
                    "not",
                    "this",
                    "that",
                    "these",
                    "such",
                ):
                    raise Unreadable
            elif child.index in self.quantities and not child.has("nummod"):
                parts.append(Atom(MEASURE, ((SUBJECT, x),), amounts=(self.amount(child),)))
            elif child.deprel == "nmod:poss":
                parts.append(
                    self.quantified(
                        child,
                        lambda owner: every(holds(f"{noun_lemma(noun)} of", x, owner), holds(HAVE, owner, x)),
                    )
                )
            elif child.has("nummod") or (child.has("amod", "compound") and child.index < noun.index):
                before += [child]
            elif child.has("nmod", "obl"):
                parts.append(self._related(noun, child, x))
            elif child.has("acl", "amod"):
                parts.append(self.modifying(child, x))
            else:
                raise Unreadable
        kind = self._kind(noun, before, x)
        found = every(kind, *parts)
        if remember and kind != TRUE and parts:
            self.remember(
                kind, x, noun, self.below(noun, [*before, *self.parse.children(noun, "det")]), is_kind=True
            )
        if remember:
            self.remember(found, x, noun, self.below(noun), is_kind=True)
        return substituted(found, x, term)

    def _related(self, noun: Token, child: Token, x: int) -> Formula:
        preposition = self.preposition(child)
        if preposition == "of" and _only_counts(noun):
            if is_definite(self.parse, child) and not child.xpos.endswith("S"):
                raise Unreadable  # "all of the cake"
            return combined(grouping(self.parse, self.members(child)), lambda own: self.restriction(own, x))
        if child.has("obl") and (is_time(child) or preposition not in listed("plain_prepositions")):
            raise Unreadable
        denied = self.is_denied(child)  # "students not in camp"
        found = self.prepositional(f"{noun_lemma(noun)} of" if preposition == "of" else preposition, child, x)
        if preposition != "of":
            self.remember(
                found,
                x,
                child,
                self.below(child, [*self.parse.children(child, "case", "conj"), *self.dependents(child)]),
            )
        return negated(found, denied)

    def prepositional(self, preposition: str, noun: Token, term: Term) -> Formula:
        if is_time(noun) or preposition in ("", "between"):
            return self.opaque(
                preposition,
                self.below(noun, [*self.dependents(noun), *self.parse.children(noun, "conj")]),
                [(SUBJECT, term)],
            )
        if preposition == "after":
            return self.quantified(noun, lambda other: holds("before", other, term))
        name = HAVE if preposition in ("with", "without") else preposition
        without = preposition == "without"
        return negated(self.quantified(noun, lambda other: holds(name, term, other), denied=without), without)

    def _kind(self, noun: Token, before: Sequence[Token], x: int) -> Formula:
        """One atom for the noun with the words before it, and laws that say what each of those adds."""
        lemma = noun_lemma(noun)
        if lemma.startswith("non-") and not before:
            return negated(holds(lemma[4:], x))
        stands_in = lemma in listed("placeholders") or lemma in table("quantifier")
        counts = _only_counts(noun) and any(
            self.preposition(own) == "of" for own in self.parse.children(noun, "nmod")
        )
        found: Formula = TRUE if stands_in or counts else holds(lemma, x)
        if lemma in listed("anyone") and not (counts or (lemma == "one" and self.quantifier(noun) != "no")):
            found = holds(ANIMATE, x)
        words: tuple[str, ...] = (lemma,)
        if not (stands_in or counts):
            self.meaning.nouns[lemma] = words
        if any(
            own.xpos == "WP" for top in self.parse.children(noun, "acl") for own in self.parse.children(top)
        ):
            self.meaning.people.add(lemma)
        if lemma in ("many", "most", "several", "much"):
            before = [noun, *before]
        for modifier in reversed(before):
            own = (
                " ".join(
                    token.lemma.lower() if token.has("compound") else token.text.lower()
                    for token in self.below(modifier, self.parse.children(modifier))
                    if token.xpos != ","
                )
                if modifier != noun
                else lemma
            )
            words = (own, *words)
            whole, quality = holds(" ".join(words), x), self._quality(modifier, x)
            self.meaning.nouns[whole.name] = words
            if (
                modifier.index in self.quantities and self.quantities[modifier.index].values[0].core.low <= 0
            ) or own in ("few", "little"):
                raise Unreadable  # "fewer than ten cars" may be none
            plain = modifier.lemma not in listed("relative") or stands_in or found == holds(ANIMATE, x)
            laws = [] if own in listed("privative") else [implies(whole, found)]
            if quality and own not in listed("privative"):
                laws += [implies(every(quality, found), whole), *([implies(whole, quality)] if plain else [])]
            self.meaning.laws += map(closed, laws)
            found = whole
        if (
            not self.parse.children(noun, "det", "nmod:poss")
            and not noun.xpos.endswith("S")
            and not _only_counts(self.parse.tokens[noun.head])
        ):
            self.meaning.bare.add(" ".join(words))
        return found

    def _quality(self, modifier: Token, x: int) -> Formula | None:
        """What an adjective or a participle would say after "is"."""
        if (
            modifier.xpos not in ("JJ", "VBN", "VBG")
            or modifier.text.lower() in table("quantifier")
            or (modifier.has("compound") and modifier.xpos != "JJ")
        ):
            return None
        return self.modifying(modifier, x)

    def remember(
        self, formula: Formula, x: int, top: Token, tokens: Sequence[Token], is_kind: bool = False
    ) -> None:
        """As a property, unless its words depend on their sentence."""
        loose = any(
            pronoun_of(own) or own.index in self.antecedents or own.lemma.startswith("any") for own in tokens
        )
        if not loose and free_variables(formula) == {x} and not (is_kind and self.quantifier(top) == "most"):
            kept = [
                own
                for own in tokens
                if not (
                    (is_kind and own.head == top.index and own.has("det", "advmod"))
                    or (is_kind and own.text.lower() == "only")
                )
            ]
            phrase = Phrase(self.parse, top, tuple(kept), is_kind)
            key = self.opaque(
                "", [own for own in kept if own.lemma not in ("be", "do", "will", "who", "that", "which")]
            ).name
            required = is_supposed(self.parse, top) or any(
                own.has("nsubj") for own in ancestry(self.parse, top)
            )
            own = substituted(formula, x, HOLE)
            self.meaning.properties.setdefault(own, Property(key, own, phrase, is_kind, required))


_EXCEPT = ("except", "except for", "but", "other than", "apart from")


def noun_lemma(noun: Token) -> str:
    """The treebank leaves "Germans" and "people" as they are."""
    return (
        "person"
        if noun.lemma.lower() == "people"
        else lemma_of(noun.text, "NNS")
        if noun.xpos == "NNPS"
        else noun.lemma.lower()
    )


def _only_counts(noun: Token) -> bool:
    """As "a kind of", "one of" and "all of" do."""
    return noun.lemma.lower() in (*listed("kinds"), *table("quantifier"), "one")


def is_time(noun: Token) -> bool:
    word = noun.lemma.lower().removesuffix("s")
    return noun.deprel.endswith("tmod") or word in table("time_preposition") or word in listed("times")
