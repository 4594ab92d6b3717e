"""What a sentence of a reason asserts, for the forms that explanations of inferences take.

A sentence in none of these forms cannot be checked, and so is not used.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explicans.syntax.lexical_overlap import lemmas
from explicans.text.words import plain_quotes


class Assertion(NamedTuple):
    """`given` are words of the premise, which may be left unsaid, and `claimed` words of the hypothesis."""

    given: str
    claimed: str
    mutual: bool = False  # it says that the two are the same, not only that one implies the other
    copula: bool = False  # nothing but "is" joins the two
    subject: str = ""  # that both sides are said of
    predicates: bool = False  # it puts Y directly to X, as "not all X are Y" and "X may not be Y" do


_BE = r"(?:is|are)"
_DOES_NOT = r"(?:does|do) not"
_DOES_NOT_MEAN = rf"{_DOES_NOT} (?:necessarily |always )?(?:mean|imply|indicate)"
_UNKNOWN = (
    r"(?:it|we|you) cannot (?:be )?(?:infer|assum)\w*|we do not know|there is no (?:evidence|indication)"
)
_THAT = r"(?: that)?"
_AT_ONCE = r"(?: at the same time| simultaneously| at once)"
_CANNOT = r"cannot(?: simultaneously| both)?(?: be)?(?: both| simultaneously)?"
_SPLIT = "<>"  # marks the words between the two sides. They may occur more than once, so each place is tried.
_COPULA = rf"<> (?:{_BE}|must be) <>Y"
_CLAUSE = re.compile(r"\b(?:is|are|has|have|they|he|she|it|there)\b")
# A side with one of these says more than the form does.
_MORE = re.compile(r"^(?:also|that|as|when|while|and)\b|\b(?:so|if|then|but|it means|that means)\b")
# X and Y are the two sides, and S a subject that they share. A closing = says that the two are the same.
_FORMS = {
    "follows": [
        rf"X<> {_BE} (?:a |one )?(?:type|form|kind|way)s? of <>Y",
        rf"X<> {_BE} (?:a rephras\w+ of|the same as|synonymous with|a synonym (?:of|for)) <>Y=",
        rf"X<> {_BE} another (?:way (?:of saying|to say)|word for) <>Y=",
        rf"X<> and <>Y {_BE} (?:the same|synonyms|synonymous)(?: thing)?=",
        rf"X<> (?:implies|imply|means|indicates){_THAT} <>Y",
        r"if X<>(?:, then|,| then) <>Y",
        f"X{_COPULA}",
    ],
    "clashes": [
        rf"S {_CANNOT} X<> (?:and|while|if|when)(?: also)?(?: be)? <>Y{_AT_ONCE}?",
        rf"S {_BE} either X<> or <>Y",
        r"S can either be X<> or <>Y",
        r"either X<> or <>Y",
        rf"X<> {_BE} (?:not the same (?:thing )?as|different (?:from|than)|the opposite of) <>Y",
        rf"X<> and <>Y {_BE} (?:not the same|(?:two )?different|opposites?)(?: things| colou?rs)?",
        rf"X<> (?:{_BE} not|cannot(?: be)?) <>Y{_AT_ONCE}?",
    ],
    "unsupported": [
        rf"(?:just because )?X<>,?(?: it| that)? {_DOES_NOT_MEAN}{_THAT} <>Y",
        rf"not (?:all|every) X<> {_BE} <>Y",
        rf"X<> (?:{_BE}|does|do) not (?:necessarily|always) <>Y",
        rf"X<> (?:(?:may|might) not(?: necessarily)?|{_DOES_NOT} (?:have|need) to)(?: be)? <>Y",
        rf"<>(?:{_UNKNOWN})(?: that| if)? <>Y",
    ],
}
# Words that may stand for whatever the pair is about.
_ANYONE = "person people someone somebody something"


RELATIONS = {"entailment": "follows", "neutral": "unsupported", "contradiction": "clashes"}


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"(?<=\w\w)[.;](?:\s+|$)", text) if part.strip()]


def readings(sentence: str, relation: str, premise: str, hypothesis: str) -> Iterator[Assertion]:
    """Each way to read it as stating `relation` between words of the premise and words of the hypothesis."""
    said = plain_quotes(sentence).lower().replace('"', "")
    said = re.sub("can't|can not", "cannot", said).replace("n't", " not")
    given, claimed = lemmas(premise) | lemmas(_ANYONE), lemmas(hypothesis) | lemmas(_ANYONE)
    # Only the first form that fits: the later ones would read "X is not the same as Y" as "X is not ...".
    for form in _FORMS[relation]:
        if splits := [one for one in _splits(said, form) if lemmas(one[0]) <= given | claimed]:
            break
    mutual, copula = form.endswith("="), form.endswith(_COPULA)
    predicates = relation == "unsupported" and _DOES_NOT_MEAN not in form and "X" in form
    for subject, sides in splits:
        if not any(_MORE.search(side) or (copula and _CLAUSE.search(side)) for side in sides):
            for first, second in [sides, sides[::-1]] if mutual or relation == "clashes" else [sides]:
                if lemmas(first) <= given and lemmas(second) <= claimed:
                    yield Assertion(first, second, mutual, copula, subject, predicates)


def _splits(said: str, form: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each way that it fits the form: its subject S, and its sides X and Y."""
    opening, middle, ending = form.rstrip("=").split(_SPLIT)
    opening = opening.replace("S", "(?P<S>.+?)").replace("X", "(?P<X>.+)")
    for split in re.finditer(middle, said):
        left = re.fullmatch(opening, said[: split.start()])
        right = re.fullmatch(ending.replace("Y", "(.+?)"), said[split.end() :])
        if left and right:
            yield left.groupdict().get("S", ""), (left.groupdict().get("X", ""), right[1])
