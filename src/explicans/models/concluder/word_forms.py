"""What the pointer network can write: a premise's word in one of its forms, or a word of its own."""

from functools import lru_cache

from explicans.syntax.lexicon import lemma
from explicans.text.words import split_words

# Saved weights depend on the order of both.
_OWN = """the a an , 's ' / and or but not no to of in on at by for from with as into through during between
after than that which when where if then because is are be being was has have having can will may must would
do does it its they their them this those both all some more less most same different other another one two
something kind kinds example part cause causes caused used use using make makes help helps require requires
required become becomes increase decrease change form produce amount likely"""
OWN_WORDS = tuple(_OWN.split())
_INFLECTIONS = (("VB", "NN", "JJ"), ("VBZ", "NNS"), ("VBG",), ("VBN", "VBD"), ("JJR",), ("JJS",))
FORMS = 1 + len(_INFLECTIONS)


@lru_cache(maxsize=65_536)
def forms(word: str) -> tuple[str | None, ...]:
    """The word, then its base, -s, -ing, -ed, -er and -est forms; None where it has none, or no new one."""
    from lemminflect import getAllInflections, getAllLemmas

    nouns = getAllLemmas(word).get("NOUN", ())
    base = next((noun for noun in nouns if noun.endswith(("f", "fe"))), lemma(word))  # leaves, halves
    known = getAllInflections(base)
    found: list[str | None] = [word]
    for tags in _INFLECTIONS:
        form = next((known[tag][0] for tag in tags if tag in known), None)
        found.append(None if form in found or not word.isalpha() or " " in (form or "") else form)
    return tuple(found)


def content(text: str) -> set[str]:
    """The stems of its words, less the network's own."""
    stems = {lemma(word) for word in split_words(text.lower()) if word[0].isalnum()}
    return stems - set(map(lemma, OWN_WORDS))
