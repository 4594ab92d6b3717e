"""A sentence that is being read: its tree as the logic sees it, and what its phrases stand for."""

from collections.abc import Callable, Iterable, Sequence

from explicans.logic.formulas import (
    Amount,
    Atom,
    Formula,
    Term,
    either,
    every,
    free_variables,
    negated,
    substituted,
)
from explicans.logic.logical_form import HOLE, Individual, Meaning, Property
from explicans.quantities import find_quantities
from explicans.quantities.values import Quantity
from explicans.realize.predicate_transfer import Phrase
from explicans.syntax.anaphora import antecedents, is_definite, is_dummy, pronoun_of
from explicans.syntax.coordination import Group, Grouping, conjuncts
from explicans.syntax.factuality import ancestry, is_supposed
from explicans.syntax.lexicon import listed
from explicans.syntax.parse import Parse, Token

_STRUCTURAL = ("punct", "cc", "conj", "mark", "aux", "cop", "nsubj", "expl", "case")
_DENIALS = ("not", "n't", "n\u2019t", "never", "no longer")
_LINKING = ("be", "do", "will", "who", "that", "which")


class Unreadable(Exception):
    """The words around this stay one atom, from which nothing but itself follows."""


def combined(group: Grouping, read: Callable[[Token], Formula]) -> Formula:
    if not isinstance(group, Group):
        return read(group)
    if not group.link:
        raise Unreadable
    parts = [combined(part, read) for part in group.parts]
    return every(*parts) if group.link == "and" else negated(either(*parts), group.link == "nor")


class Context:
    """The sets and mappings go by a token's index, which is also the number of a noun's variable."""

    def __init__(self, parse: Parse, previous: str | None, generic: bool) -> None:
        self.parse, self.meaning, self._previous = parse, Meaning(parse.text, parse), previous
        self.antecedents, self.quantities = antecedents(parse), _quantities(parse)
        self.terms: dict[int, Term] = {}  # for pronouns to look up
        self.handled: set[int] = set()  # dependents that something further up has dealt with
        self.lifted: set[int] = set()  # words of a noun phrase that are read with its verb
        self.bound: dict[int, Term] = {}  # phrases that are quantified further up
        self.alone: set[int] = set()  # nouns whose conjuncts are predicates of their own
        self.conceded: set[int] = set()  # the words after "even if", which change nothing
        self.asides: list[Formula] = []  # asserted, wherever they stand
        self.occasion = ""  # a time that every verb is read with
        self.generic = generic
        self.you: Term = "you"

    def wording(self, top: Token) -> str:
        """Of its whole phrase, in lower case."""
        return self.parse.words_of(self.parse.extent(top)).lower()

    def dependents(self, top: Token) -> list[Token]:
        """Those that add to its meaning. Of an amount's words only the first counts."""
        found, seen = [], [self.quantities.get(top.index)]
        for child in self.parse.children(top):
            quantity = self.quantities.get(child.index)
            idle = self.wording(child).replace(" ", "_") in listed("idle") and not child.has("det", "obj")
            repeated = quantity and quantity in seen
            if not (child.has(*_STRUCTURAL) or child.index in self.handled or idle or repeated):
                found.append(child)
                seen.append(quantity)
        return found

    def is_denied(self, top: Token) -> bool:
        """Its "not" then counts as dealt with."""
        verbs = (top, *self.parse.children(top, "aux", "cop"))
        adverbs = (own for verb in verbs for own in self.parse.children(verb, "advmod"))
        denials = {adverb.index for adverb in adverbs if self.wording(adverb) in _DENIALS}
        denials -= self.quantities.keys()
        self.handled |= denials
        return len(denials) % 2 == 1

    def members(self, first: Token) -> list[Token]:
        """Its conjuncts. "18 or over" is one."""
        if conjuncts(self.parse, first)[0] != first:
            raise Unreadable  # a sound tree hangs each conjunct from an earlier one
        inside = {at for at, own in self.quantities.items() if own == self.quantities.get(at - 1)}
        return [own for own in conjuncts(self.parse, first) if own == first or own.index not in inside]

    def below(self, top: Token, dependents: Iterable[Token] | None = None) -> list[Token]:
        """Its own words and all under its `dependents`, in order."""
        children = self.dependents(top) if dependents is None else list(dependents)
        found = {top.index, *(at for child in children for at in self.parse.extent(child))} - self.lifted
        amounts = [self.quantities.get(own.index) for own in (top, *children)]
        found.update(at for at, own in self.quantities.items() if own in amounts)
        return [self.parse.tokens[at] for at in sorted(found | {top.index})]

    def preposition(self, noun: Token) -> str:
        cases = (own for own in self.parse.children(noun, "case") if own.xpos != "POS")
        return " ".join(map(self.wording, cases))

    def opaque(self, name: str, tokens: Sequence[Token], roles: Sequence[tuple[str, Term]] = ()) -> Atom:
        """An atom of these very words, but for its pronouns, which stay arguments."""
        words, roles = [name] if name else [], list(roles)
        for token in tokens:
            if pronoun_of(token) or token.index in self.antecedents:
                words.append("_")
                roles.append((f"pronoun {len(words)}", self.referent(token)))
            elif token.xpos not in ".," and token.text.lower() not in ("a", "an"):
                inflected = token.xpos[0] in "VN" and token.xpos != "VBN"  # "is chased" is not "chases"
                words.append((token.lemma if inflected else token.text).lower())
        return Atom(" ".join(words), tuple(roles))

    def amount(self, top: Token, dependents: Iterable[Token] | None = None) -> Amount:
        quantity, words = self.quantities[top.index], list[str]()
        if dependents is None and self.members(top)[1:]:
            raise Unreadable
        for token in (*self.parse.children(top, "case"), *self.below(top, dependents)):
            # Of its own words only a width counts: length, height and age need none.
            inside = self.quantities.get(token.index) == quantity
            if token.lemma in listed("widths") or not (inside or token.lemma in listed("unmeasured")):
                words.append(token.lemma.lower())
        return Amount(" ".join(filter(str.isalnum, words)), quantity.values)

    def referent(self, word: Token) -> Term:
        """Of a pronoun, or of a noun that repeats an earlier one."""
        person = pronoun_of(word)
        if word.index in self.antecedents:
            antecedent = self.antecedents[word.index]
            if not antecedent or antecedent.index not in self.terms:
                raise Unreadable
            return self.terms[antecedent.index]
        if person == "you" and isinstance(self.you, int):
            return self.you
        if self._previous and person in ("he", "she", "they", "it") and not is_dummy(self.parse, word):
            return self._previous
        individual = Individual("I" if person == "i" else person, person not in ("he", "she", "it"), "")
        self.meaning.individuals.setdefault(person, individual)
        return person

    def remember(
        self, formula: Formula, x: int, top: Token, tokens: Sequence[Token], is_kind: bool = False
    ) -> None:
        """As a property of `x`, unless what its words mean depends on their sentence."""
        for token in tokens:
            if pronoun_of(token) or token.index in self.antecedents or token.lemma.startswith("any"):
                return
        if is_kind:
            leads = [token for token in tokens if token.has("det", "advmod") or token.lemma == "only"]
            tokens = [token for token in tokens if token.head != top.index or token not in leads]
        key = self.opaque("", [token for token in tokens if token.lemma not in _LINKING]).name
        if key and free_variables(formula) == {x}:
            lead = "a" if is_kind else "to" if top.xpos[0] == "V" and top.xpos != "VBN" else "is"
            subjects = (token for token in ancestry(self.parse, top) if token.has("nsubj"))
            is_general = any(not is_definite(self.parse, subject) for subject in subjects)
            required = is_general or is_supposed(self.parse, top)
            said, phrase = substituted(formula, x, HOLE), Phrase(self.parse, top, tuple(tokens), is_kind)
            self.meaning.properties.setdefault(said, Property(f"{lead} {key}", said, phrase, required))


def _quantities(parse: Parse) -> dict[int, Quantity]:
    """By each of their words. The "one" of "no one" is none, and nor is the "five" of "five-storey"."""
    found = {}
    for quantity in find_quantities(parse.text):
        is_one = parse.text[quantity.start : quantity.end].lower() == "one"
        for token in (token for token in parse.tokens if quantity.start <= token.start < quantity.end):
            is_pronoun = is_one and not token.has("nummod")
            if not is_pronoun and not ("-" in token.text and token.end > quantity.end + len("-old")):
                found[token.index] = quantity
    return found
