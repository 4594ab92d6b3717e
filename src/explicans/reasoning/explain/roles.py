"""Reasons from who does what to whom."""

from collections.abc import Iterator
from itertools import combinations

from explicans.reasoning.explain.findings import MOSTLY, Finding, Parsed, Sentence, quoted
from explicans.syntax.lexical_overlap import lemmas
from explicans.syntax.lexicon import listed
from explicans.syntax.parse import Token
from explicans.text.function_words import DENIALS
from explicans.text.records import Passage

_DOER, _OBJECT = "doer", "object"
_PLACES = {_DOER: "the one who acts", _OBJECT: "the one acted on"}


class _Event:
    """A verb's arguments, by their role in the active voice."""

    def __init__(self, sentence: Sentence, verb: Token) -> None:
        self.sentence, self.verb, parse = sentence, verb, sentence.parse
        self.is_passive = any(own.deprel.endswith("pass") for own in parse.children(verb))
        self.arguments: dict[str, Token] = {}
        for child in parse.children(verb, "nsubj", "obj", "iobj", "obl"):
            case = " ".join(own.text.lower() for own in parse.children(child, "case"))
            acts = case == "by" if self.is_passive else child.has("nsubj")
            role = _DOER if acts else "to" if child.has("iobj") else case or _OBJECT
            self.arguments.setdefault(role, child)

    def phrase(self, role: str) -> Passage:
        parse, noun = self.sentence.parse, self.arguments[role]
        parts = parse.children(noun, "det", "amod", "compound", "nmod:poss", "flat")
        places = [noun.index, *(at for part in parts for at in parse.extent(part))]
        return self.sentence.passage(range(min(places), max(places) + 1))

    def words(self, role: str) -> set[str]:
        """An argument with all of another's words is that one, perhaps more fully described."""
        noun = self.arguments[role]
        modifiers = self.sentence.parse.children(noun, "amod", "compound")
        return {noun.lemma.lower(), *(word.text.lower() for word in modifiers)}


def by_roles(case: Parsed, label: str) -> Finding | None:
    for given, claimed in _events(case):
        shared = [role for role in given.arguments if role in claimed.arguments]
        kept = {role for role in shared if given.words(role) >= claimed.words(role)}
        for a, b in combinations(shared, 2):
            if a not in kept and given.words(a) >= claimed.words(b) and given.words(b) >= claimed.words(a):
                return _swapped(case, label, given, claimed, a, b)
        others = [role for role in claimed.arguments if role != _DOER]
        revoiced = _DOER in kept and others and given.is_passive != claimed.is_passive
        if revoiced and label == "entailment" and case.covers(given.sentence.parse.text) >= MOSTLY:
            doer = quoted(claimed.phrase(_DOER))
            patient = quoted(claimed.phrase(_OBJECT if _OBJECT in others else others[0]))
            text = f"One is active and the other passive, but in both {doer} acts and {patient} is acted on."
            return Finding(label, text, given.sentence.whole, case.claim.whole)
    return None


def _swapped(case: Parsed, label: str, given: _Event, claimed: _Event, a: str, b: str) -> Finding | None:
    """The arguments in the roles `a` and `b` have changed places."""
    verb, reciprocal = quoted(given.verb.text), given.verb.lemma in listed("reciprocal")
    denied = DENIALS & lemmas(case.pair.hypothesis + " " + case.pair.premise)
    if reciprocal and case.covers(case.pair.premise) == 1 and not denied:
        text = f"The roles are swapped, but {verb} goes both ways."
        return Finding("entailment", text, given.sentence.whole, case.claim.whole)
    if reciprocal or (b == "with" and label == "entailment"):
        return None
    first, second, place = given.phrase(a), claimed.phrase(a), _PLACES.get(a, f"what follows {quoted(a)}")
    text = f"The roles are swapped: with {verb}, the premise has {quoted(first)} "
    text += f"as {place}, and the hypothesis has {quoted(second)}."
    return Finding("neutral" if label == "entailment" else label, text, first, second)


def _events(case: Parsed) -> Iterator[tuple[_Event, _Event]]:
    for sentence, verb in case.tokens():
        for other in case.claim.parse.tokens:
            if other.lemma == verb.lemma and other.xpos[0] == verb.xpos[0] == "V":
                yield _Event(sentence, verb), _Event(case.claim, other)
