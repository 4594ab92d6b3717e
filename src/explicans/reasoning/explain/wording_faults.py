"""Faults of a generator's wording that a classifier overlooks."""

import re
from collections.abc import Set

from explicans.reasoning.explain.assertions import Assertion
from explicans.syntax.lexical_overlap import is_subsequence, lemma_list, lemmas
from explicans.syntax.lexicon import lemma
from explicans.text.function_words import DENIALS, MINOR
from explicans.text.records import Pair
from explicans.text.words import as_sentence

_LONGEST_TERM = 6  # words on either side of a link that takes no clause
_DETERMINER = r"^|\n|\b(?:an?|the|one|another|his|her|their) "
_MODALS = ("cannot", "can't")
_NOUN, _ACTION = re.compile(r"(?:a|an|the) (?!.*\wing\b)"), re.compile(r"\w{2,}ing\b")
_LINKS = (
    "impl(?:y|ies)|means?|indicates?|rephras\\w+|if|because|either|can(?:not)?|do(?:es)?(?:n't)?|may|might"
)
_TAKES_CLAUSES = re.compile(rf"\b(?:{_LINKS})\b", re.IGNORECASE)


def is_well_formed(sentence: str, said: Assertion, relation: str, pair: Pair, verbs: Set[str]) -> bool:
    """`verbs` are the pair's finite ones."""
    sides = said.given, said.claimed
    words, longest = " ".join(sides), max(len(side.split()) for side in sides)
    if sentence.count('"') % 2 or _disagrees(sentence.lower(), said.given):
        return False
    texts = f"{pair.premise}\n{pair.hypothesis}".lower()
    if _misjoins(sentence.lower(), texts, verbs) or any(_adds_article(side, texts) for side in sides):
        return False
    if not all(map(_is_drawn_from, sides, (pair.premise, pair.hypothesis))):
        return False
    if not _TAKES_CLAUSES.search(sentence) and (verbs & set(words.split()) or longest > _LONGEST_TERM):
        return False  # "a dog leaps is jumping"
    if relation == "clashes":
        unlike = any(map(_NOUN.match, sides)) and any(map(_ACTION.match, sides))  # "skating is not a car"
        # Nor "a man is not nobody", nor "the hat cannot wear a red hat and ...".
        return not (unlike or lemmas(words) & (DENIALS | lemmas(said.subject)))
    if said.mutual and re.search(r"\d", words):  # classifiers take "1990" and "before 2000" to be the same
        return False
    if said.predicates:  # "not all tomatoes are covered in tomatoes"
        return not lemmas(said.given) & lemmas(said.claimed)
    return not (said.copula and lemmas(said.claimed) <= lemmas(said.given))


def _misjoins(sentence: str, texts: str, verbs: Set[str]) -> bool:
    """It puts a finite verb after "be" or "cannot": "is reminds", "cannot be running and flies"."""
    joined = re.findall(r"\b((?:is|are|be|cannot|can't) )(?=(\w+))", sentence)
    joined += re.findall(r"(?:cannot|can't) be .*?( and )(\w+)", sentence)
    joined += re.findall(r"\b(?:is|are|be) either .*?( or )(\w+)", sentence)
    return any(
        word in verbs and link + word not in texts and (link.strip() not in _MODALS or lemma(word) != word)
        for link, word in joined
    )


def _adds_article(side: str, texts: str) -> bool:
    """Where none can stand: "a bears", "a ocean", "an impressive after dark"."""
    article, *words = side.split() or [""]
    if article not in ("a", "an") or not words or side in texts:
        return False
    plural = words[-1].endswith("s") and lemma(words[-1]) != words[-1] and not MINOR.intersection(words)
    first = re.escape(words[0])
    after_determiner = re.search(rf"(?:{_DETERMINER})(?:\S+ ){{0,3}}{first}", texts)
    counted = after_determiner or not re.search(rf"{first}\b", texts)
    return plural or not counted or (article == "an") != (words[0][0] in "aeiou")


def _is_drawn_from(side: str, text: str) -> bool:
    """Its content words come in the text's order, none more often than there."""
    return is_subsequence((word for word in lemma_list(side) if word in lemmas(text)), lemma_list(text))


def _disagrees(sentence: str, given: str) -> bool:
    """In number, as "two dogs is" and "men are a referee" do."""
    last = given.rpartition(" ")[2]
    plural = (
        last.endswith("s") and lemma(last) != last and len(given.split()) <= 3 and not _ACTION.match(given)
    )
    singular = f"{given} is " in sentence and not _TAKES_CLAUSES.search(sentence)
    one_of_many = f"{given} are a" in sentence and " and " not in given and re.search(" are an? ", sentence)
    return (plural and singular and " of " not in given) or bool(one_of_many)


def as_written(sentence: str, pair: Pair) -> str:
    """With a capital, a full stop, and names as the pair has them."""
    texts = f"{pair.premise}\n{pair.hypothesis}"
    names = {name.lower(): name for name in re.findall(r"(?<=[a-z,] )[A-Z]\w*", texts)}
    common = set(re.findall(r"\w+", texts)) | {"a", "an", "the"}
    sentence = re.sub(
        r"\w+", lambda word: word[0] if word[0] in common else names.get(word[0], word[0]), sentence
    )
    return as_sentence(re.sub(r'\.(?="$)', "", sentence.rstrip(" .")))
