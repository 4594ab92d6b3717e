"""A decoded text beside the tagged sentence that it came from: what took a role's place, and what stayed."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from explicans.text.editing import edited, mended, with_spans
from explicans.text.errors import InputError
from explicans.text.inflection import base_of
from explicans.text.records import Sentence
from explicans.text.roles import runs_of
from explicans.text.verb_group import MainClause, is_helper, pos_of
from explicans.text.words import split_words


class Mend(NamedTuple):
    """`old` has the roles that the text's code has. `needed` is whether `right` differs from the text."""

    old: Sentence
    right: Sentence
    needed: bool


def keeps(sentence: Sentence, changed: Collection[str], text: str) -> bool:
    """Whether the words of all other roles stand in `text`, in order. A verb may change its form."""
    key = _key(sentence)
    left = map(key, split_words(text))
    return all(
        key(word) in left
        for word, role in zip(sentence.words, sentence.roles, strict=True)
        if role.removeprefix("C-").removeprefix("R-") not in changed and not (role == "O" and is_helper(word))
    )


def filler(sentence: Sentence, role: str, text: str) -> list[str]:
    """The words in the place of the role's first span, if nothing else has changed but agreement."""
    run = next((run for run in runs_of(sentence.roles) if run.role == role), None)
    if run is None:
        return []
    start, words, key = run.start, split_words(text), _key(sentence)
    while role == "V" and start and sentence.roles[start - 1] == "O" and is_helper(sentence.words[start - 1]):
        start -= 1
    end = len(words) - (len(sentence.words) - run.end)
    around, rest = [*words[:start], *words[end:]], [*sentence.words[:start], *sentence.words[run.end :]]
    return words[start:end] if end > start and list(map(key, around)) == list(map(key, rest)) else []


def mending(sentence: Sentence, role: str, text: str, tagged: Sentence | None = None) -> Mend | None:
    """Where `text` has only replaced the role, it is mended as that edit would be, for a tagger misreads a
    faulty sentence. Otherwise its verb is mended in `tagged`, which is the text with its own roles.
    """
    if new := filler(sentence, role, text):
        # A verb takes the sentence's own helpers and tense.
        new = new[-1:] if role == "V" else new
        with suppress(InputError):
            right = edited(sentence, {role: new}).sentence
            return Mend(with_spans(sentence, {role: new}), right, right.words != split_words(text))
    if tagged is None:
        return None
    right = mended(tagged, sentence)
    return Mend(tagged, right, right.words != tagged.words)


def _key(sentence: Sentence) -> Callable[[str], str]:
    """It makes "a" and "an" alike, and the forms of each verb that agrees with the subject."""
    verbs: set[str] = set()
    if "V" in sentence.roles:
        clause = MainClause(sentence, pos_of(sentence))
        verbs = {token.base for token in (*clause.chain, *clause.sharing, *clause.others)}
    return lambda word: "a" if word == "an" else base if (base := base_of(word)) in verbs else word
