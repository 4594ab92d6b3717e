"""What the Python interface accepts: a lone item wherever a list is, and a message that names a bad one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

from explicans.text.columns import Column
from explicans.text.errors import InputError, quoted
from explicans.text.input_rows import Row, by_name, listed, row_of
from explicans.text.limits import MAX_WORDS, checked_premise, checked_text, checked_word, has_words
from explicans.text.records import Pair, Sentence
from explicans.text.roles import parse_role
from explicans.text.words import join_words, split_words

PairLike = Pair | Sequence[str] | Mapping[str, Any]
SentenceLike = str | Sequence[str] | Sentence | Mapping[str, Any]
Given = str | Sentence  # a checked sentence, as a probe hands it to a model

PAIR_COLUMNS = (Column("premise", ("sentence1",), fallback="context"), Column("hypothesis", ("sentence2",)))
SENTENCE = Column("sentence", ("sentences", "text", "explanation", "explanation_1"), fallback="fact")
FACT = Column("fact", ("facts",))
EXPLANATION = Column("explanation", ("explanation_1",), fallback="text")


def as_texts(texts: Any, column: Column) -> list[str]:
    texts, name = by_name(texts, [column], lambda row: row.values([column])[column.name]), column.name
    given = [texts] if isinstance(texts, str) else listed(texts, f"the {name}s")
    return [checked_text(text, f"{name} {number}") for number, text in enumerate(given, 1)]


def as_pairs(pairs: PairLike | Iterable[PairLike], keep_spaces: bool = False) -> list[Pair]:
    """`keep_spaces` leaves the texts as they were given, for offsets into them."""
    pairs = by_name(pairs, PAIR_COLUMNS, lambda row: Pair(**row.values(PAIR_COLUMNS), place=row.place))
    given = [pairs] if isinstance(pairs, Pair) else listed(pairs, "the pairs")
    if given and isinstance(given[0], str):
        given = [given]
    return [_pair(item, f"pair {number}", keep_spaces) for number, item in enumerate(given, 1)]


def _pair(item: Any, place: str, keep_spaces: bool) -> Pair:
    if isinstance(item, Pair):
        place, item = item.place or place, (item.premise, item.hypothesis)
    texts = listed(item, place)
    if len(texts) != 2:
        raise InputError(f"{place} must be a premise and a hypothesis, but has {len(texts)} items")
    premise = checked_premise(texts[0], f"{place}: the premise")
    hypothesis = checked_text(texts[1], f"{place}: the hypothesis")
    return Pair(texts[0], texts[1], place=place) if keep_spaces else Pair(premise, hypothesis, place=place)


def checked_seed(seed: int) -> int:
    if not (isinstance(seed, Integral) and 0 <= int(seed) < 2**32):
        raise InputError(f"the seed must be a whole number between 0 and {2**32 - 1:,}, not {seed}")
    return int(seed)


def as_sentences(sentences: SentenceLike | Iterable[SentenceLike]) -> list[list[str] | Sentence]:
    """Each as its words, or as the `Sentence` that it is. A list of strings is a list of sentences."""
    given = sentence_items(sentences)
    return [checked_sentence(item, f"sentence {number}") for number, item in enumerate(given, 1)]


def sentence_items(sentences: Any, name: str = "sentence") -> list[Any]:
    """Not yet checked."""
    given = by_name(sentences, [SENTENCE], sentence_in)
    return [given] if isinstance(given, str | Sentence) else listed(given, f"the {name}s")


def sentence_in(row: Row) -> Any:
    """A row with the lists `words` and `roles`, as `tag` writes one, keeps them."""
    words, roles = row.cells.get("words"), row.cells.get("roles")
    if isinstance(words, list) and isinstance(roles, list):
        return Sentence(words, roles)
    return row.values([SENTENCE])["sentence"]


def checked_sentence(item: Any, place: str) -> list[str] | Sentence:
    if row := row_of(item, [SENTENCE], place):
        item = sentence_in(row)
    if isinstance(item, Sentence):
        words = _checked_words(item.words, place)
        if len(item.roles) != len(words):
            raise InputError(f"{place} has {len(words)} words and {len(item.roles)} roles")
        return replace(item, words=words, roles=[parse_role(role) for role in item.roles])
    if isinstance(item, str) or item is None:
        item = split_words(checked_text(item, place))
    return _checked_words(listed(item, place), place)


def _checked_words(words: Sequence[str], place: str) -> list[str]:
    if not words:
        raise InputError(f"{place} is empty")
    text = " ".join(map(str, words))
    if len(words) > MAX_WORDS:
        raise InputError(f"{place} has {len(words):,} words; the limit is {MAX_WORDS} ({quoted(text)})")
    checked = [checked_word(word, f"{place}: word {number}") for number, word in enumerate(words, 1)]
    if not has_words(text):
        raise InputError(f"{place} has no words ({quoted(text)})")
    return checked


def as_given(sentences: SentenceLike | Iterable[SentenceLike], name: str = "sentence") -> list[Given]:
    items = sentence_items(sentences, name)
    return [one_given(item, f"{name} {number}") for number, item in enumerate(items, 1)]


def one_given(item: Any, place: str) -> Given:
    if row := row_of(item, [SENTENCE], place):
        item = sentence_in(row)
    if isinstance(item, str):
        return checked_text(item, place)
    checked = checked_sentence(item, place)
    return checked if isinstance(checked, Sentence) else join_words(checked)


def text_of(sentence: Given) -> str:
    return sentence if isinstance(sentence, str) else join_words(sentence.words)


def checked_count(value: int, name: str, least: int, most: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {quoted(value)}")
    return int(value)
