"""A premise and a hypothesis as phrases, with the words of each that the other lacks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from explicans.text.records import Passage
from explicans.text.words import plain_quotes, split_words, word_spans

_GRAMMAR = """a an the be am is are was were been being 's 're 'm 've do does did have has had this that these
those there it its they them their who whom which and of to as while some very also each other another"""
# These decide a label now and then ("on" against "under"), but mostly come along with the words that do.
_MINOR = """he him his she her hers we us our you your i me my one himself herself themselves itself in on at
by for from with into onto up down out off over under through across along around near behind beside next
above below inside outside towards toward past against between beneath during or but so if than then when
where what how can could will would may might about all both however"""
GRAMMAR, MINOR = frozenset(_GRAMMAR.split()), frozenset(_MINOR.split())
DENIALS = frozenset({"no", "not", "never", "nobody", "nothing", "none", "noone"})
_ALONE = frozenset({"inside", "outside"})  # which are content words where no noun follows
_STATES = frozenset({"on", "off", "up", "down", "out", "over"})  # and these after "is", as in "it is down"

# A letter for each class of Treebank tag, so that a phrase is a regular expression over a sentence's letters.
_CLASSES = {
    "P": "IN TO",
    "D": "DT PDT PRP$",
    "M": "JJ JJR JJS CD",
    "N": "NN NNS NNP NNPS PRP",
    "S": "POS",
    "V": "VB VBD VBP VBZ",
    "G": "VBG VBN",
    "A": "MD",
    "R": "RB RBR RBS",
    "T": "RP",
    "C": "CC",
}
_CLASS = {tag: letter for letter, tags in _CLASSES.items() for tag in tags.split()}
_NOUN = r"(?:D+R*G?)?(?:R*M(?:[,C](?=R*M))?G?)*N+(?:SM*N+)?"
_NOUNS = rf"{_NOUN}(?:O{_NOUN})*"
_PHRASE = re.compile(
    rf"[PO]*{_NOUNS}|P*D*R*M+(?:CM)?|[PRO]*A*R*A*[VG]T?(?:{_NOUNS})?|A+R+(?:{_NOUNS}|M)?|P*R+|P+|D+|[TAxO]"
)


class Word(NamedTuple):
    start: int
    end: int
    stem: str
    letter: str  # its class
    new: bool  # the other text lacks it
    minor: bool


@dataclass(frozen=True)
class Phrase:
    source: str  # the whole text
    words: tuple[Word, ...]

    @property
    def new(self) -> list[Word]:
        """Its new words; the minor ones only if there are no others."""
        new = [word for word in self.words if word.new]
        return [word for word in new if not word.minor] or new

    @property
    def is_minor(self) -> bool:
        return all(word.minor for word in self.new)

    @property
    def only_denies(self) -> bool:
        return bool(self.new) and all(word.stem in DENIALS for word in self.new)

    @property
    def is_subject(self) -> bool:
        """Taken to be a noun phrase that opens the text."""
        return not self.source[: self.words[0].start].strip() and self.words[0].letter in "DMN"

    @property
    def is_action(self) -> bool:
        return any(word.letter in "AVG" for word in self.words[:2])

    @property
    def text(self) -> str:
        """Without the auxiliaries that it opens with: "sitting", not "is sitting"."""
        first = next((word for word in self.words if word.letter != "A"), self.words[0])
        return self.source[first.start : self.words[-1].end]

    @property
    def passage(self) -> Passage:
        """From its first new word, or a denial before that, to its last; all of it if those are minor."""
        if self.is_minor:
            return Passage(self.words[-1].end - len(self.text), self.words[-1].end, self.text)
        start = min(word.start for word in self.words if word in self.new or word.stem in DENIALS)
        if self.source[start : start + 3].lower() in ("n't", "n\u2019t"):
            start = self.source.rfind(" ", 0, start) + 1
        # It does not stop between an article and its noun.
        inside = any(word.letter == "D" and start < word.start < self.new[-1].start for word in self.words)
        return passage(self.source, start, (self.words if self.only_denies or inside else self.new)[-1].end)


def passage(text: str, start: int, end: int) -> Passage:
    return Passage(start, end, text[start:end])


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """The dictionary form. That of "leaves" is "leave", whichever it means: this is for matching only."""
    from lemminflect import getAllLemmas  # its tables take a second to load

    lemmas = getAllLemmas(word)
    return str(next((lemmas[kind][0] for kind in ("VERB", "NOUN", "ADJ") if kind in lemmas), word))


def stems(text: str, minor: bool = False) -> set[str]:
    """Of its content words, and on request its minor ones."""
    words = [word for word in split_words(text.lower()) if word not in GRAMMAR and _is_word(word)]
    return {_matched(word) for word in words if minor or word not in MINOR - _ALONE}


def compare(
    premise: str, hypothesis: str, tags: Iterable[Sequence[str]]
) -> tuple[list[Phrase], list[Phrase]]:
    """Each text's phrases. `tags` are the Treebank tags of each one's `split_words`."""
    texts = premise, hypothesis
    words = [[plain_quotes(text[start:end]).lower() for start, end in word_spans(text)] for text in texts]
    shared = _shared(*([_matched(word) for word in own] for own in words))
    first, second = map(_phrases, texts, words, tags, shared)
    return first, second


def finite_verbs(*texts: Sequence[Phrase]) -> set[str]:
    words = ((one.source, word) for phrases in texts for one in phrases for word in one.words)
    return {source[word.start : word.end].lower() for source, word in words if word.letter == "V"}


def new_words(premise: str, hypothesis: str) -> list[list[Word]]:
    """Each text's content words that the other lacks, which takes no tagger."""
    tags = [["NN"] * len(word_spans(text)) for text in (premise, hypothesis)]
    compared = compare(premise, hypothesis, tags)
    return [[word for one in own for word in one.words if word.new and not word.minor] for own in compared]


def _shared(first: list[str], second: list[str]) -> list[list[bool]]:
    """Words in the same order pair off first, so one "red" of "a red van with a red door" can be new."""
    shared = [[False] * len(first), [False] * len(second)]
    for start, other, size in SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks():
        shared[0][start : start + size] = shared[1][other : other + size] = [True] * size
    left = [
        Counter(w for w, on in zip(*own, strict=True) if not on)
        for own in zip((first, second), shared, strict=True)
    ]
    return [
        [on or bool(others[word]) for word, on in zip(words, own, strict=True)]
        for words, own, others in zip((first, second), shared, reversed(left), strict=True)
    ]


def _phrases(text: str, spelled: list[str], tags: Sequence[str], shared: list[bool]) -> list[Phrase]:
    letters = [_letter(word, tag) for word, tag in zip(spelled, tags, strict=True)]
    words = []
    for at, (word, span) in enumerate(zip(spelled, word_spans(text), strict=True)):
        new = not shared[at] and word not in GRAMMAR and _is_word(word)
        alone = (word in _ALONE or (word in _STATES and letters[at - 1] == "A")) and "".join(
            letters[at + 1 : at + 2]
        ) not in ("D", "N", "M")
        words.append(Word(*span, _matched(word), letters[at], new, word in MINOR and not alone))
    spans = [found.span() for found in _PHRASE.finditer("".join(letters))] or [(0, len(words))]
    return [Phrase(text, tuple(words[start:end])) for start, end in spans]


def _letter(word: str, tag: str) -> str:
    if not _is_word(word) or tag in ("EX", "WDT", "WP", "WRB"):
        return "," if word == "," else "."
    letter = "O" if word == "of" else _CLASS.get(tag, "x")
    return "A" if letter in "VG" and word in GRAMMAR else letter


def _matched(word: str) -> str:
    return "not" if word == "n't" else stem(word)


def _is_word(word: str) -> bool:
    return any(map(str.isalnum, word))
