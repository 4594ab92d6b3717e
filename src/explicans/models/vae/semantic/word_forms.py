"""The words that a `semantic` model will know, in lexemes that share a meaning, and each word's class."""

from collections import defaultdict
from collections.abc import Iterable
from string import ascii_lowercase, digits, punctuation
from typing import NamedTuple

from explicans.syntax.lexicon import dictionary
from explicans.text.function_words import DENIALS, GRAMMAR, MINOR

_MORE_CLOSED = """, . ; : ? ! / ( ) ' " - % $ = must should shall because any every more most less such only
either neither nor whether until unless although after before without within per among since like whose why
'll 'd ca wo"""
CLOSED = sorted((GRAMMAR | MINOR | DENIALS | {"n't", *_MORE_CLOSED.split()}) - {"an"})
LETTER = "##"  # "##a" is a letter of a word that is spelled out
LETTERS = ascii_lowercase + digits + punctuation + "£€¥°±½ßø\u00d7\u2013\u2014"
PAST = "##past"  # follows a past tense that is spelled like the present, such as "hit"
_PLURAL_VERBS = {"is": "are", "am": "are", "was": "were", "has": "have", "does": "do"}
_UNMARKED_PLURALS = ("people", "police", "cattle")
_CLOSED_WEIGHT, _DENIAL_WEIGHT = 0.15, 1.3  # in a block's sum, where a content word has 1
_NAMES = 14_000  # a backbone's words past this rank are kept only if the dictionary has them
_OPEN = ("NOUN", "VERB", "ADJ", "ADV")


class WordForm(NamedTuple):
    text: str
    word_class: str  # a closed word is a class of its own; any other's is the tags that it can have
    plural: str  # what stands for it in a verb group, where number is left to the decoder
    weight: float


def lexemes(corpus: Iterable[str], more: Iterable[str]) -> dict[str, list[WordForm]]:
    """By dictionary form: the closed words, the letters, and those words in all their forms."""
    from lemminflect import getAllInflections  # its tables take a second to load

    words = dict.fromkeys([*corpus, *more, *map(str, range(101))])
    for lemma in dict.fromkeys(map(_lemma, list(words))):
        forms = (form for some in getAllInflections(lemma).values() for form in some[:1])
        words |= dict.fromkeys(form for form in forms if form.isalpha())

    found: dict[str, list[WordForm]] = defaultdict(list)
    for word in CLOSED:
        weight = _DENIAL_WEIGHT if word in DENIALS or word == "n't" else _CLOSED_WEIGHT
        closed = WordForm(word, word, _PLURAL_VERBS.get(word, word), weight)
        found["not" if word == "n't" else word].append(closed)
    for letter in (LETTER + own for own in LETTERS):
        found[letter].append(WordForm(letter, letter, letter, 0.0))
    for word in (word for word in words if word not in CLOSED and word != "an"):
        lemma, (word_class, plural) = _lemma(word), class_of(word)
        if word_class in ("NNP", "CD") and word.endswith("s") and word[:-1] in words and len(word) > 4:
            lemma, word_class = word[:-1], "NNS"
        own = found[word if lemma in CLOSED else lemma]
        if any(form.word_class == word_class for form in own):
            continue  # "learnt" would have the code of "learned", so it is left to be spelled out
        own.append(WordForm(word, word_class, plural, 1.0))
        if {"VBD", "VBP"} <= set(word_class.split()):
            own.append(WordForm(word + PAST, "VBD", word + PAST, 1.0))
    return dict(found)


def class_of(word: str) -> tuple[str, str]:
    """A content word's class, and what stands for it in a verb group."""
    from lemminflect import getAllInflections

    tags, plural = set[str](), word
    for kind, lemmas in dictionary(word).items():
        inflections = getAllInflections(lemmas[0], kind) if kind in _OPEN else {}
        tags |= {tag for tag, forms in inflections.items() if word in forms}
        plural = lemmas[0] if word in inflections.get("VBZ", ()) else plural
    tags -= {"NNS"} if "NN" in tags else set()  # the dictionary lets most nouns be their own plural
    tags = {"NNS"} if word in _UNMARKED_PLURALS else tags
    return " ".join(sorted(tags)) or ("CD" if word[0].isdigit() else "NNP"), plural


def general_words(backbone: Iterable[str], whole_dictionary: bool) -> list[str]:
    """`backbone` has its whole words, the commonest first."""
    from lemminflect import config
    from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec

    known = [word for rank, word in enumerate(backbone) if rank < _NAMES or dictionary(word)]
    listed = InflectionLUCodec.load(config.inflection_lu_fn) if whole_dictionary else {}
    return known + [word for word in listed if word.isalpha() and word.islower() and word.isascii()]


def _lemma(word: str) -> str:
    """A noun keeps its own meaning, as "ground" and "building" do, even where it could be a verb's form."""
    lemmas = dictionary(word)
    nouns = sorted(lemmas.get("NOUN", ()), key=lambda one: (one == word, not one.endswith(("f", "fe"))))
    others = (lemmas[kind][0] for kind in _OPEN[1:] if kind in lemmas)
    return str(nouns[0] if nouns and word.endswith("s") else word if word in nouns else next(others, word))
