"""The forms of single words. Tags are the Treebank's."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from explicans.syntax.lexicon import classes_of, dictionary, listed, table
from explicans.text.function_words import PREPOSITIONS

_BE = {"VB": "be", "VBZ": "is", "VBP": "are", "VBD": "was", "VBN": "been", "VBG": "being"}
_SOUNDS_LIKE_CONSONANT = re.compile(r"uni(?![mnd])|unid[i]|u[bcfklrstv][aeiou]|eu|ewe|once$|one\b|unanim")
_SOUNDS_LIKE_VOWEL = re.compile(r"[aeiou]|hour|honest|hono|heir|[fhlmnrsx](?:$|-|\d)|8|1[18](?:$|\D|\d{3}\b)")


@lru_cache(maxsize=65_536)
def verb_form(base: str, tag: str, plural: bool = False, like: str = "") -> str:
    """Of several spellings, such as "learned" and "learnt", `like` is kept."""
    from lemminflect import getInflection

    if base == "be":
        return "were" if tag == "VBD" and plural else _BE[tag]
    if tag in ("VB", "VBP") or not base[-1].isalpha():
        return base
    forms = [form for form in getInflection(base, tag) if form.isalpha() == base.isalpha()] or [base]
    return like if like in forms else table("participle").get(base * (tag == "VBN"), str(forms[0]))


@lru_cache(maxsize=65_536)
def plural_of(noun: str) -> str:
    from lemminflect import getInflection

    return str(next(iter(getInflection(noun, "NNS")), noun))


def is_plural(noun: str) -> bool:
    if noun in listed("plural", "singular"):
        return noun in listed("plural")
    if lemmas := dictionary(noun).get("NOUN"):
        return lemmas[0] != noun or (len(lemmas) > 1 and noun.endswith("s"))
    return noun.endswith("s") and not noun.endswith(("ss", "us", "is", "ics"))


def article(word: str) -> str:
    """The one of "a" and "an" that goes before `word`."""
    word = word.lower()
    return "an" if _SOUNDS_LIKE_VOWEL.match(word) and not _SOUNDS_LIKE_CONSONANT.match(word) else "a"


def with_articles(words: Sequence[str]) -> list[str]:
    """With each "a" or "an" as the next word asks. After a noun or before a verb, "a" is a letter."""
    mended = list(words)
    for at, (word, after) in enumerate(pairwise(words)):
        if (
            word in ("a", "an")
            and after[0].isalnum()
            and after not in (*PREPOSITIONS, "and", "or", "is", "are")
        ):
            is_letter = at > 0 and classes_of(words[at - 1]) == {"NOUN"} and not is_plural(words[at - 1])
            mended[at] = word if is_letter else article(after)
    return mended
