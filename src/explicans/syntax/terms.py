"""Words as they are matched between a claim and its source."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from explicans.syntax.lexicon import lemma, stem
from explicans.text.function_words import DENIALS, GRAMMAR, MINOR, in_full
from explicans.text.words import without_accents

_WORD = re.compile(
    r"\d+(?:[.,]\d+)*|(?i:n['\u2019]t\b|\w+?(?=n['\u2019]t\b)|['\u2019](?:s|re|ve|ll|d|m)\b)|(?:[^\W\d_]|[\u0300-\u036f])+"
)
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SAME = {"cannot": "not"} | {word: str(number) for number, word in enumerate(_NUMBERS.split())}


class Term(NamedTuple):
    start: int
    end: int
    key: str  # the same for "Won", "wins" and "winning"
    is_content: bool
    is_name: bool  # it has a capital that the start of the text does not account for

    @property
    def is_number(self) -> bool:
        return self.key[0].isdigit()

    @property
    def denies(self) -> bool:
        return self.key in DENIALS


def terms(text: str) -> list[Term]:
    return [
        Term(*word.span(), *_read(word[0]), word[0][at == 0 :] != word[0][at == 0 :].lower())
        for at, word in enumerate(_WORD.finditer(text))
    ]


def content_keys(text: str) -> list[str]:
    return [key for key, is_content in map(_read, _WORD.findall(text)) if is_content]


@lru_cache(maxsize=65_536)
def _read(word: str) -> tuple[str, bool]:
    letters = unicodedata.normalize("NFKD", word.casefold().replace("\u2019", "'").replace(",", ""))
    plain = without_accents(letters) or word
    plain = plain if plain[0] == "'" else _SAME.get(plain, in_full(plain))
    if plain in GRAMMAR or plain in MINOR or plain in DENIALS or plain[0] == "'":
        return plain, plain in DENIALS
    return stem(lemma(plain)), True
