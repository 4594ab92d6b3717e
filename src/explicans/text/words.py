"""Text to words and back, in the Treebank manner: punctuation and clitics are words of their own."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise

_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_CLITIC = r"(?:n't|'(?:s|re|ve|ll|d|m))\b"
_WORD = re.compile(
    rf"""
      (?:[^\W\d_]\.){{2,}}                       # u.s.
    | (?:mr|mrs|ms|dr|st|etc|vs)\.(?!$)
    | can(?=not\b) | \w+(?=n't\b) | {_CLITIC}
    | (?:(?<!\S)[-+](?=\d))?                     # a sign belongs to its number
      [\w\u0300-\u036f]+
      (?:(?:-|(?<=\d)[.,:/](?=\d)|(?!{_CLITIC})')\w+)*  # x-ray, 2.5, o'clock
    | \.{{2,}} | --+ | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_JOINS_LEFT = re.compile(rf"(?:{_CLITIC}|[,.;:!?%)\]}}]|\.{{2,}})$", re.IGNORECASE)


def plain_quotes(text: str) -> str:
    """A word processor curls the quotes that the models' training text has straight."""
    return text.translate(_PLAIN_QUOTES)


def split_words(text: str) -> list[str]:
    return _WORD.findall(plain_quotes(text))


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each of `split_words` starts and ends."""
    return [found.span() for found in _WORD.finditer(plain_quotes(text))]


def join_words(words: Sequence[str]) -> str:
    """Words as a person would write them: `earth 's ( tilted ) axis` is `earth's (tilted) axis`."""
    text = ""
    open_quotes: set[str] = set()
    previous, opened = "", True
    for word in words:
        if word in ("'", '"'):
            plural_possessive = word == "'" and word not in open_quotes and previous.endswith("s")
            closes = word in open_quotes or plural_possessive
            open_quotes = open_quotes - {word} if closes else open_quotes | {word}
            opens = not closes
        else:
            closes, opens = bool(_JOINS_LEFT.match(word)), word in ("(", "[", "{", "$")
        text += word if opened or closes else " " + word
        previous, opened = word, opens
    return text


def join_like(words: Sequence[str], texts: Iterable[str]) -> str:
    """As `join_words`, but two words that meet in one of `texts` are spaced as there: "cannot", "a/b"."""
    gaps = {}
    for text in map(plain_quotes, texts):
        for (start, end), (after, last) in pairwise(word_spans(text)):
            if not re.match(_CLITIC, text[after:last], re.IGNORECASE):
                gaps[text[start:end].lower(), text[after:last].lower()] = " " * (after > end)
    rest, joined = join_words(words), ""
    for before, word in pairwise(["", *words]):
        joined += gaps.get((before, word), " " * rest.startswith(" ")) + word
        rest = rest.lstrip(" ")[len(word) :]
    return joined


def as_sentence(text: str) -> str:
    """With the capital and the full stop that NLI models are trained on. They misread a bare phrase."""
    text = " ".join(text.split())
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '!', '?')) else '.'}"


def fingerprint(text: str) -> str:
    """Letters and digits alone. Two sentences with one fingerprint are duplicates."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text).casefold()))


def without_accents(text: str) -> str:
    return "".join(own for own in unicodedata.normalize("NFD", text) if not unicodedata.combining(own))


def plain_words(words: Sequence[str]) -> list[str]:
    """As the science corpora write a statement: in lower case, with no full stop at the end."""
    return [word.lower() for word in (words[:-1] if len(words) > 1 and words[-1] == "." else words)]


def plain_sentence(text: str) -> str:
    return join_words(plain_words(split_words(text)))
