"""Noun phrases in lower case: their person and number, their pronouns, and their other number."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from explicans.text.inflection import article, base_of, classes_of, is_plural, noun_form, verb_form
from explicans.text.valency import INTRANSITIVE
from explicans.text.words import word_set

Person = Literal["first", "singular", "plural"]  # as a verb tells them apart: am, is, are

PREPOSITIONS = word_set(
    """aboard about above across after against along alongside amid among around as at atop before behind
    below beneath beside besides between beyond by despite down due during except for from in inside
    into like near of off on onto out outside over past per since than through throughout till to toward
    towards under underneath unlike until up upon via with within without"""
)
SUBORDINATORS = word_set(
    """because if unless although though while whereas when whenever where wherever once whether so"""
)
_ONE = word_set("a an this that each every one another either neither")
_SEVERAL = word_set(
    """these those both many several few various numerous two three four five six seven eight nine ten
    eleven twelve twenty hundred thousand million"""
)
_DETERMINERS = _ONE | _SEVERAL | {"the", "some", "all", "no", "any", "most", "more", "much"}
_PARTS = word_set("some most all any none half lot lots plenty rest majority percent % more third")
_INVARIANT = word_set(
    """sheep fish deer moose elk salmon trout cod bison shrimp krill squid species series offspring
    aircraft"""
)
_ONLY_PLURAL = word_set("others clothes scissors trousers pants jeans shorts goods stairs tongs pliers")
_RELATIVES = ("that", "which", "who", "whose", "whom")
# As a subject, an object, a possessive and a reflexive.
_PRONOUNS = {
    forms[0]: forms
    for forms in map(
        str.split,
        (
            "i me my myself",
            "you you your yourself",
            "he him his himself",
            "she her her herself",
            "it it its itself",
            "we us our ourselves",
            "they them their themselves",
        ),
    )
}
_PEOPLE = {
    "he": "man boy father son brother uncle husband king grandfather grandpa dad nephew prince waiter",
    "she": "woman girl mother daughter sister aunt wife queen grandmother grandma mum mom niece lady",
    "they": """person child student teacher doctor nurse farmer friend neighbour neighbor worker driver
            cook chef baker pilot player singer writer owner guest visitor patient scientist artist
            tourist cousin judge someone somebody everyone everybody nobody anyone""",
}
# "Rats are a problem" needs no mending.
_COLLECTIVE = word_set(
    """kind type sort form part source group class family mixture result cause problem threat way means
    sign example property product stage measure resource danger nuisance"""
)
# "Melting glaciers" are glaciers, while "burning fuels" is an act.
_DESCRIBING = INTRANSITIVE | word_set("melt move grow fly run roll float spin flower swim bark sing work")


def guess_pos(words: Sequence[str]) -> list[str]:
    """From the dictionary alone, for use where no tagger gives parts of speech."""
    tags: list[str] = []
    for word, after in zip(words, [*words[1:], ""], strict=True):
        tags.append(_guess(word, tags[-1] if tags else "", after))
    return tags


def _guess(word: str, before: str, after: str) -> str:
    classes = classes_of(word)
    if word in PREPOSITIONS or word in SUBORDINATORS:
        return "IN"
    if forms := next((forms for forms in _PRONOUNS.values() if word in forms), None):
        return "PRP$" if word == forms[2] and after.isalpha() else "PRP"
    if word in _RELATIVES and before.startswith("NN"):
        return "WDT"
    if word in _DETERMINERS or word in ("and", "or", "but") or not word[0].isalpha():
        return "DT" if word in _DETERMINERS else "CC" if word.isalpha() else "other"
    if "VERB" in classes and word != (base := base_of(word)):
        closes = before.startswith("NN") and (after in PREPOSITIONS or after in _DETERMINERS)
        if word.endswith("ing") and (closes or not before or "NOUN" not in classes):
            return "VBG"
        if word == verb_form(base, "VBN") and (closes or "NOUN" not in classes):
            return "VBN"
    if classes and "NOUN" not in classes:
        if classes <= {"VERB", "AUX"}:
            return "VBZ" if word.endswith("s") else "VBP"
        return "JJ" if "ADJ" in classes else "RB"
    before_noun = "NOUN" in classes_of(after) and after not in PREPOSITIONS
    return "JJ" if "ADJ" in classes and (before_noun or (before == "DT" and after == "and")) else "NN"


def _core(words: Sequence[str], pos: Sequence[str]) -> int:
    """How many words come before the head's first modifier."""
    is_list = "and" in words and not set(words) & set(_RELATIVES)
    for at in range(1, len(words)):
        after_noun = pos[at - 1].startswith(("NN", "PRP")) and pos[at - 1] != "PRP$"
        modifies = words[at] in _RELATIVES or pos[at] in ("DT", "PRP", "WRB") or words[at] in ("such", "(")
        if pos[at] in ("VBG", "VBN", "VBD"):  # but not "a meat eating plant"
            modifies = is_plural(words[at - 1]) or not pos[-1].startswith("NN") or at + 2 < len(words)
        if words[at] in PREPOSITIONS or (after_noun and modifies) or (words[at] == "," and not is_list):
            return at
    return len(words)


def person_of(words: Sequence[str], pos: Sequence[str]) -> Person | None:
    """None where the words do not show it, as in "the sheep"."""
    if len(words) > 2 and words[0] in ("about", "over", "around", "nearly", "almost", "only"):
        return person_of(words[1:], pos[1:])
    if len(words) > 2 and words[1] in ("than", "least"):
        return person_of(words[2:], pos[2:])
    end = _core(words, pos)
    core, head = list(words[:end]), words[end - 1]
    if _is_joined(words, pos, end):
        return "plural"
    if words[0] in ("to", "what", "whether", "how", "why", "each", "every") or _is_gerund(words, pos, end):
        return "singular"
    if list(words[end : end + 1]) == ["of"] and len(words) > end + 1:
        if head in _PARTS:
            return person_of(words[end + 1 :], pos[end + 1 :])
        if core[0] == "a" and head in ("number", "couple", "variety"):
            return "plural"
    if head == "i":
        return "first"
    if head in ("you", "we", "they") or head in _SEVERAL | _ONLY_PLURAL:
        return "plural"
    if head in _INVARIANT:
        several = bool(_SEVERAL.intersection(core)) or not _DETERMINERS.intersection(core)
        several |= core[0] in ("some", "most", "all") or (core[0].isdigit() and core[0] != "1")
        return "plural" if several else "singular" if core[0] in _ONE else None
    named = pos[end - 1] == "NNP" and "NOUN" not in classes_of(head)
    return "plural" if is_plural(head) and not named else "singular"


def _is_joined(words: Sequence[str], pos: Sequence[str], end: int) -> bool:
    """ "Salt and sugar", and "the mass of x and the size of y", but not "a black and white cat"."""
    if "and" not in words[1:-1] or words[0] in ("each", "every"):
        return False
    at = words.index("and", 1)
    if at < end:
        describes = pos[at - 1].startswith("JJ") and at + 2 < end
        return not describes or words[at + 1] in _DETERMINERS
    parallel = words[at + 1] == words[0] and words[0] in _DETERMINERS and words[end] in words[at + 2 :]
    return parallel and "between" not in words


def _is_gerund(words: Sequence[str], pos: Sequence[str], end: int) -> bool:
    if not words[0].endswith("ing") or "VERB" not in classes_of(words[0]) or words[0] == base_of(words[0]):
        return False
    if end == 1 or words[1] in _DETERMINERS or pos[1] == "PRP$":
        return True
    return pos[0] == "VBG" and base_of(words[0]) not in _DESCRIBING


def is_quality(words: Sequence[str], pos: Sequence[str]) -> bool:
    """As "very cold" and "proud of it" are, and no noun phrase is."""
    core = pos[: _core(words, pos)]
    return any(tag[:2] == "JJ" for tag in core) and not any(tag[:2] in ("NN", "DT", "CD") for tag in core)


def in_case(words: Sequence[str], subject: bool) -> list[str]:
    """With a pronoun that stands alone, or at either end of "x and y", as a subject or as an object."""
    cased = list(words)
    for at, word in enumerate(words):
        joined = (at == 0 and "and" in words[1:2]) or (at == len(words) - 1 and "and" in words[-2:-1])
        if len(words) == 1 or joined:
            cased[at] = next((own[not subject] for own in _PRONOUNS.values() if word in own[:2]), word)
    return cased


def pronouns_for(words: Sequence[str], pos: Sequence[str], person: Person) -> list[str]:
    """The phrase's pronoun as a subject, an object, a possessive and a reflexive."""
    if len(words) == 1 and words[0] in _PRONOUNS:
        return _PRONOUNS[words[0]]
    if person == "plural":
        return _PRONOUNS["we" if "i" in words else "they"]
    head = words[_core(words, pos) - 1]
    unknown = "they" if pos[len(words) - 1] == "NNP" and len(words) == 1 else "it"
    return _PRONOUNS[next((own for own, nouns in _PEOPLE.items() if head in nouns.split()), unknown)]


def is_reflexive(word: str) -> bool:
    return any(word == forms[3] for forms in _PRONOUNS.values())


def in_number(words: Sequence[str], pos: Sequence[str], plural: bool) -> list[str]:
    """ "An animal that flies" as "animals that fly", or the reverse. Any other kind of phrase stays."""
    end = _core(words, pos)
    head, changed = words[end - 1], list(words)
    if not pos[end - 1].startswith("NN") or "and" in words[:end] or is_plural(head) == plural:
        return changed
    if plural and (words[0] not in ("a", "an") or head in _COLLECTIVE or end == 1):
        return changed
    if not plural and (words[0] in _DETERMINERS or pos[0] in ("PRP$", "CD", "IN") or "POS" in pos[:end]):
        return changed
    changed[end - 1] = noun_form(head, plural)
    if end + 1 < len(words) and words[end] in _RELATIVES and pos[end + 1] in ("VBZ", "VBP"):
        changed[end + 1] = verb_form(base_of(words[end + 1]), "VBP" if plural else "VBZ")
    return changed[1:] if plural else [article(changed[0]), *changed]


def with_articles(words: Sequence[str]) -> list[str]:
    """With each "a" or "an" as the next word asks; but not the letter, as in "vitamin a is"."""
    mended = list(words)
    for at, (word, after) in enumerate(pairwise(words)):
        follows = after[0].isalnum() and after not in (*PREPOSITIONS, "and", "or", "is", "are")
        if word in ("a", "an") and follows and words[at - 1 : at] not in (["vitamin"], ["type"]):
            mended[at] = article(after)
    return mended
