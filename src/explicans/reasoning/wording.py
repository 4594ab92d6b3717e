"""Faults of a generator's wording that a classifier overlooks."""

import re
from collections.abc import Set

from explicans.reasoning.assertions import Assertion
from explicans.text.phrases import DENIALS, stem, stems
from explicans.text.records import Pair
from explicans.text.words import as_sentence

_LONGEST_TERM = 6  # words on either side of a bare "is", or after "not all"
_NOUN, _ACTION = re.compile(r"(?:a|an|the) (?!.*\wing\b)"), re.compile(r"\w{2,}ing\b")
_LINKS = (
    "impl(?:y|ies)|means?|indicates?|rephras\\w+|if|because|either|can(?:not)?|do(?:es)?(?:n't)?|may|might"
)
_TAKES_CLAUSES = re.compile(rf"\b(?:{_LINKS})\b", re.IGNORECASE)
_ONE_SUBJECT = re.compile(r"\b(?:either|if|while|when|and)\b", re.IGNORECASE)


def is_well_formed(sentence: str, said: Assertion, relation: str, verbs: Set[str]) -> bool:
    sides = said.given, said.claimed
    if sentence.count('"') % 2:
        return False
    if verbs & set(" ".join(sides).split()) and not _TAKES_CLAUSES.search(
        sentence
    ):  # "a dog leaps is jumping"
        return False
    if _disagrees(sentence.lower(), said.given):
        return False
    if relation == "clashes":
        unlike = any(map(_NOUN.match, sides)) and any(map(_ACTION.match, sides))  # "skating is not a car"
        denies_twice = stems(" ".join(sides)) & DENIALS and not _ONE_SUBJECT.search(sentence)  # "not nobody"
        circular = stems(said.subject) & stems(" ".join(sides))  # "the hat cannot wear a red hat and ..."
        return not (unlike or denies_twice or circular)
    if said.copula:  # "a nun is a woman", but not "a nun walks to church is a nun walks"
        short = max(len(side.split()) for side in sides) <= _LONGEST_TERM
        return short and not stems(said.claimed) <= stems(said.given)
    return not said.of_kind or len(said.given.split()) <= _LONGEST_TERM


def _disagrees(sentence: str, given: str) -> bool:
    """In number, as "two dogs is" and "not all men are a referee" do."""
    last = given.rpartition(" ")[2]
    plural = (
        last.endswith("s") and stem(last) != last and len(given.split()) <= 3 and not _ACTION.match(given)
    )
    singular = f"{given} is " in sentence and not _TAKES_CLAUSES.search(sentence)
    return (plural and singular and " of " not in given) or bool(re.match("not all .* are an? ", sentence))


def as_written(sentence: str, pair: Pair) -> str:
    """With a capital, a full stop, and names as the pair has them."""
    texts = f"{pair.premise}\n{pair.hypothesis}"
    names = {name.lower(): name for name in re.findall(r"(?<=[a-z,] )[A-Z]\w*", texts)}
    common = set(re.findall(r"\w+", texts)) | {"a", "an", "the"}
    sentence = re.sub(
        r"\w+", lambda word: word[0] if word[0] in common else names.get(word[0], word[0]), sentence
    )
    return as_sentence(re.sub(r'\.(?="$)', "", sentence.rstrip(" .")))
