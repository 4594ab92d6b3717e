"""The forms of single English words, in lower case. Tags are the Treebank's."""

import re
from functools import lru_cache

_BE = {"VB": "be", "VBZ": "is", "VBP": "are", "VBD": "was", "VBN": "been", "VBG": "being"}
# Where the dictionary's participle is a rare one.
_PARTICIPLES = {"bear": "borne", "lie": "lain", "wake": "woken"}
_AS_IN_THE_PAST = "alight blend heave lean light misspell okay quit relay ski smell spell spit spoil unlearn"
_RATHER_PAST = {"fell": "fall", "found": "find", "ground": "grind", "saw": "see"}
_BASE_OR_PAST = _RATHER_PAST | {"bore": "bear", "bound": "bind", "lay": "lie", "wound": "wind"}
_PLURALS = "people police cattle bacteria algae fungi larvae children men women mice teeth feet geese oxen"
_SINGULARS = "news physics mathematics economics genetics gas lens species series means diabetes measles"
_SOUNDS_LIKE_CONSONANT = re.compile(r"uni(?![mnd])|unid[i]|u[bcfklrstv][aeiou]|eu|ewe|once$|one\b|unanim")
_SOUNDS_LIKE_VOWEL = re.compile(r"[aeiou]|hour|honest|hono|heir|[fhlmnrsx](?:$|-|\d)|8|1[18](?:$|\D|\d{3}\b)")


@lru_cache(maxsize=65_536)
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllLemmas  # its tables take a second to load

    return dict(getAllLemmas(word))


def classes_of(word: str) -> set[str]:
    """What the dictionary allows it to be: NOUN, VERB, ADJ, ADV or AUX."""
    return set(_lemmas(word))


def base_of(verb: str, tag: str = "") -> str:
    """Some words are one verb's base and another's past. `tag`, VB or VBD, says which is meant."""
    from lemminflect import getLemma

    inflected = verb.endswith(("s", "ed", "ing"))
    bases = _lemmas(verb).get("VERB") or (getLemma(verb, "VERB") if inflected else ())
    if verb in _BASE_OR_PAST:
        return _BASE_OR_PAST[verb] if tag == "VBD" or (tag != "VB" and verb in _RATHER_PAST) else verb
    if verb in bases and verb not in ("consisted", "bungling"):  # the dictionary's slips
        return verb
    return str(
        next((base for base in bases if base and verb == f"{base}s"), None) or (*bases, verb)[0] or verb
    )


@lru_cache(maxsize=65_536)
def verb_form(base: str, tag: str, plural: bool = False, like: str = "") -> str:
    """Of several spellings, such as "learned" and "learnt", `like` is kept."""
    from lemminflect import getInflection

    if base == "be":
        return "were" if tag == "VBD" and plural else _BE[tag]
    if tag in ("VB", "VBP") or not base[-1].isalpha():
        return base
    if like and like in getInflection(base, tag):
        return like
    if tag == "VBN" and base in _PARTICIPLES:
        return _PARTICIPLES[base]
    tag = "VBD" if tag == "VBN" and base in _AS_IN_THE_PAST.split() else tag
    forms = [form for form in getInflection(base, tag) if form.isalpha() == base.isalpha()] or [base]
    return str(forms[0])


@lru_cache(maxsize=65_536)
def noun_form(noun: str, plural: bool) -> str:
    """The plural of a singular noun, or else the singular of a plural one."""
    from lemminflect import getInflection, getLemma

    if plural:
        return str(next(iter(getInflection(noun, "NNS")), noun))
    lemmas = [lemma for lemma in getLemma(noun, "NOUN") if lemma != noun]
    return "person" if noun == "people" else str(min(lemmas, key=lambda one: one[-1] != "f", default=noun))


def is_plural(noun: str) -> bool:
    if noun in _PLURALS.split() or noun in _SINGULARS.split():
        return noun in _PLURALS.split()
    if lemmas := _lemmas(noun).get("NOUN"):
        return lemmas[0] != noun or (len(lemmas) > 1 and noun.endswith("s"))
    return noun.endswith("s") and not noun.endswith(("ss", "us", "is", "ics"))


def article(word: str) -> str:
    """The one of "a" and "an" that goes before `word`."""
    word = word.lower()
    return "an" if _SOUNDS_LIKE_VOWEL.match(word) and not _SOUNDS_LIKE_CONSONANT.match(word) else "a"
