"""Reasons from who does what to whom."""

from collections.abc import Iterator
from itertools import combinations

from explicans.reasoning.explain.findings import MOSTLY, Finding, Parsed, Sentence, quoted
from explicans.syntax.lexicon import listed
from explicans.syntax.parse import Token
from explicans.syntax.phrases import lemmas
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
            self.arguments.setdefault(
                _DOER if acts else "to" if child.has("iobj") else case or _OBJECT, child
            )

    def covers(self, role: str, other: "_Event", other_role: str) -> bool:
        """Its argument is the other's, perhaps more fully described."""
        return self.words(role) >= other.words(other_role)

    def phrase(self, role: str) -> Passage:
        parse, noun = self.sentence.parse, self.arguments[role]
        parts = parse.children(noun, "det", "amod", "compound", "nmod:poss", "flat")
        places = [noun.index, *(at for part in parts for at in parse.extent(part))]
        return self.sentence.passage(range(min(places), max(places) + 1))

    def words(self, role: str) -> set[str]:
        noun = self.arguments[role]
        return {
            noun.lemma.lower(),
            *(own.text.lower() for own in self.sentence.parse.children(noun, "amod", "compound")),
        }


def by_roles(case: Parsed, label: str) -> Finding | None:
    for given, claimed in _events(case):
        shared = [role for role in given.arguments if role in claimed.arguments]
        for a, b in combinations(shared, 2):
            if (
                given.covers(a, claimed, b)
                and given.covers(b, claimed, a)
                and not given.covers(a, claimed, a)
            ):
                if (
                    given.verb.lemma in listed("reciprocal")
                    and case.covers(case.pair.premise) == 1
                    and not DENIALS & lemmas(case.pair.hypothesis + " " + case.pair.premise)
                ):
                    text = f"The roles are swapped, but {quoted(given.verb.text)} goes both ways."
                    return Finding("entailment", text, given.sentence.whole, case.claim.whole)
                if given.verb.lemma in listed("reciprocal") or (b == "with" and label == "entailment"):
                    return None
                first, second, place = (
                    given.phrase(a),
                    claimed.phrase(a),
                    _PLACES.get(a, f"what follows {quoted(a)}"),
                )
                text = (
                    f"The roles are swapped: with {quoted(given.verb.text)}, the premise has {quoted(first)} "
                )
                text += f"as {place}, and the hypothesis has {quoted(second)}."
                return Finding("neutral" if label == "entailment" else label, text, first, second)
        kept = _DOER in shared and len(claimed.arguments) > 1 and given.covers(_DOER, claimed, _DOER)
        if (
            kept
            and label == "entailment"
            and given.is_passive != claimed.is_passive
            and case.covers(given.sentence.parse.text) >= MOSTLY
        ):
            doer, patient = (
                quoted(claimed.phrase(_DOER)),
                quoted(
                    claimed.phrase(
                        next(
                            role
                            for role in (_OBJECT, *claimed.arguments)
                            if role in claimed.arguments and role != _DOER
                        )
                    )
                ),
            )
            text = f"One is active and the other passive, but in both {doer} acts and {patient} is acted on."
            return Finding(label, text, given.sentence.whole, case.claim.whole)
    return None


def _events(case: Parsed) -> Iterator[tuple[_Event, _Event]]:
    for sentence, verb in case.tokens():
        for other in case.claim.parse.tokens:
            if other.lemma == verb.lemma and other.xpos[0] == verb.xpos[0] == "V":
                yield _Event(sentence, verb), _Event(case.claim, other)
