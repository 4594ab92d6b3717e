"""A decoded text beside the tagged sentence that it came from: what took a role's place, and what stayed."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import dropwhile
from typing import NamedTuple

from explicans.text.adjuncts import leads_phrase
from explicans.text.editing import edited, mended, with_spans
from explicans.text.errors import InputError
from explicans.text.inflection import base_of, classes_of
from explicans.text.nominals import is_quality
from explicans.text.records import Sentence
from explicans.text.roles import runs_of
from explicans.text.verb_group import MainClause, Token, is_helper, pos_of, texts
from explicans.text.words import fingerprint, split_words

_RUNS_ON = 30  # words more than the sentence had


class Mend(NamedTuple):
    """`old` has the roles that the text's code has. `needed` is whether `right` differs from the text."""

    old: Sentence
    right: Sentence
    needed: bool

    def is_written(self, text: str) -> bool:
        """Its verb may differ if it agrees with the subject, as that of the given sentence need not."""
        words = split_words(text)
        if fingerprint(text) == fingerprint("".join(self.right.words)):
            return True
        alike = len(words) == len(self.right.words) and keeps(self.right, (), text)
        return alike and mended(own := Sentence(words, self.right.roles)).words == own.words != self.old.words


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
    if len(split_words(text)) > len(sentence.words) + _RUNS_ON:  # and might be too long to encode again
        return None
    if new := filler(sentence, role, text):
        # A verb takes the sentence's own helpers and tense.
        new = (list(dropwhile(_goes_before_verb, new)) or new[-1:]) if role == "V" else new
        with suppress(InputError):
            right = edited(sentence, {role: new}).sentence
            return Mend(with_spans(sentence, {role: new}), right, right.words != split_words(text))
    if tagged is None:
        return None
    right = mended(tagged, sentence)
    return Mend(tagged, right, right.words != tagged.words)


def setting_of(sentence: Sentence, role: str) -> tuple[str, ...]:
    """Where it is the same in two sentences, their words for the role can change places. Empty with no role.

    A verb's is its voice and the kinds of phrase after it, and an argument's the kind of phrase that it is.
    """
    if "V" not in sentence.roles or role not in sentence.roles:
        return ()
    clause = MainClause(sentence, pos_of(sentence))
    if role == "V":
        return "passive" if clause.passive else "active", *map(_kind, clause.arguments()[:2])
    return (_kind(clause.span(role)),)


def _kind(phrase: Sequence[Token]) -> str:
    first, pos = phrase[0].text, [token.pos for token in phrase]
    if first == "to" and pos[1:2] == ["VB"]:
        return "infinitive"
    if leads_phrase(first):
        return first
    if pos[0] in ("VB", "VBN") or {"VB", "VBZ", "VBP", "VBD", "MD"}.intersection(pos):
        return "clause"
    return "quality" if is_quality(texts(phrase), pos) else "noun"


def _goes_before_verb(word: str) -> bool:
    return is_helper(word) or not classes_of(word) & {"VERB"}


def _key(sentence: Sentence) -> Callable[[str], str]:
    """It makes "a" and "an" alike, and the forms of each verb that agrees with the subject."""
    verbs: set[str] = set()
    if "V" in sentence.roles:
        clause = MainClause(sentence, pos_of(sentence))
        verbs = {token.base for token in (*clause.chain, *clause.sharing, *clause.others)}
    return lambda word: "a" if word == "an" else base if (base := base_of(word)) in verbs else word
