"""Faults of a generator's wording that a classifier overlooks."""

import re
from collections.abc import Set

from explicans.reasoning.assertions import Assertion
from explicans.text.phrases import DENIALS, stem, stems
from explicans.text.records import Pair
from explicans.text.words import as_sentence

_LONGEST_TERM = 7  # words on either side of a link that takes no clause
_NOUN, _ACTION = re.compile(r"(?:a|an|the) (?!.*\wing\b)"), re.compile(r"\w{2,}ing\b")
_LINKS = (
    "impl(?:y|ies)|means?|indicates?|rephras\\w+|if|because|either|can(?:not)?|do(?:es)?(?:n't)?|may|might"
)
_TAKES_CLAUSES = re.compile(rf"\b(?:{_LINKS})\b", re.IGNORECASE)


def is_well_formed(sentence: str, said: Assertion, relation: str, verbs: Set[str]) -> bool:
    """`verbs` are the pair's finite ones."""
    sides = said.given, said.claimed
    words, longest = " ".join(sides), max(len(side.split()) for side in sides)
    if sentence.count('"') % 2 or _disagrees(sentence.lower(), said.given):
        return False
    if not _TAKES_CLAUSES.search(sentence) and (verbs & set(words.split()) or longest > _LONGEST_TERM):
        return False  # "a dog leaps is jumping"
    if relation == "clashes":
        unlike = any(map(_NOUN.match, sides)) and any(map(_ACTION.match, sides))  # "skating is not a car"
        # Nor "a man is not nobody", nor "the hat cannot wear a red hat and ...".
        return not (unlike or stems(words) & (DENIALS | stems(said.subject)))
    if said.mutual and re.search(r"\d", words):  # classifiers take "1990" and "before 2000" to be the same
        return False
    if said.predicates:  # "not all tomatoes are covered in tomatoes"
        return not stems(said.given) & stems(said.claimed)
    return not (said.copula and stems(said.claimed) <= stems(said.given))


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
