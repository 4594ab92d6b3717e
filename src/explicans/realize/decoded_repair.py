"""A decoded text beside the tagged sentence that it came from: what took a role's place, and what stayed."""

from collections.abc import Collection
from contextlib import suppress
from itertools import dropwhile
from typing import NamedTuple

from explicans.realize.conjugation import is_core
from explicans.realize.editing import edited, with_spans
from explicans.syntax.lexicon import classes_of, lemma
from explicans.syntax.parse import Parser
from explicans.text.errors import InputError
from explicans.text.function_words import MODALS, leads_phrase
from explicans.text.records import Sentence
from explicans.text.roles import runs_of
from explicans.text.words import fingerprint, split_words

_RUNS_ON = 30  # words more than the sentence had


class Mend(NamedTuple):
    """`old` has the roles that the text's code has. `needed` is whether `right` differs from the text."""

    old: Sentence
    right: Sentence
    needed: bool

    def is_written(self, text: str) -> bool:
        return fingerprint(text) == fingerprint("".join(self.right.words))


def keeps(sentence: Sentence, changed: Collection[str], text: str) -> bool:
    """Whether the words of all other roles stand in `text`, in order. A verb may change its form."""
    left = iter(split_words(text))
    return all(
        any(_is_same(word, role, other) for other in left)
        for word, role in zip(sentence.words, sentence.roles, strict=True)
        if role.removeprefix("C-").removeprefix("R-") not in changed
        and not (role == "O" and _is_auxiliary(word))
    )


def filler(sentence: Sentence, role: str, text: str) -> list[str]:
    """The words in the place of the role's first span, if nothing else has changed but agreement."""
    run = next((run for run in runs_of(sentence.roles) if run.role == role), None)
    if run is None:
        return []
    start, words, old = run.start, split_words(text), list(zip(sentence.words, sentence.roles, strict=True))
    while role == "V" and start and old[start - 1][1] == "O" and _is_auxiliary(old[start - 1][0]):
        start -= 1
    end = len(words) - (len(old) - run.end)
    around = zip([*old[:start], *old[run.end :]], [*words[:start], *words[end:]], strict=False)
    return words[start:end] if end > start and all(_is_same(*own, word) for own, word in around) else []


def new_filler(sentence: Sentence, role: str, text: str) -> list[str]:
    """As an edit is given it: a verb takes the sentence's own auxiliaries and tense."""
    words = filler(sentence, role, text)
    if role != "V":
        return words
    return (
        list(dropwhile(lambda word: _is_auxiliary(word) or "VERB" not in classes_of(word), words))
        or words[-1:]
    )


def mending(sentence: Sentence, role: str, text: str, parser: Parser) -> Mend | None:
    """Where `text` has only replaced the role, it is mended as that edit would be."""
    if len(split_words(text)) > len(sentence.words) + _RUNS_ON:  # and might be too long to encode again
        return None
    if new := new_filler(sentence, role, text):
        with suppress(InputError):
            right = edited(sentence, {role: new}, (), parser).sentence
            return Mend(with_spans(sentence, {role: new}), right, right.words != split_words(text))
    return None


def setting_of(sentence: Sentence, role: str) -> tuple[str, ...]:
    """Where it is the same in two sentences, their words for the role can change places. Empty with no role.

    A verb's is its voice and what leads each phrase after it. A corpus is sorted so, by its roles alone.
    """
    if "V" not in sentence.roles or role not in sentence.roles:
        return ()
    verb, words = sentence.roles.index("V"), sentence.words
    leads = {
        run.start: words[run.start] * leads_phrase(words[run.start])
        for run in runs_of(sentence.roles)
        if run.role == role or is_core(run.role)
    }
    if role != "V":
        return (leads[sentence.roles.index(role)],)
    helped = any(
        own == "O" and lemma(word) == "be" for word, own in zip(words[:verb], sentence.roles, strict=False)
    )
    later = [lead for start, lead in leads.items() if start > verb]
    return "passive" if helped and not words[verb].endswith("ing") else "active", *later[:2]


def _is_auxiliary(word: str) -> bool:
    return word in MODALS or lemma(word, "V") in ("be", "have", "do", "get")


def _is_same(word: str, role: str, other: str) -> bool:
    """ "A" and "an" are, and so are the forms of a verb that agrees with the subject."""
    return (
        word == other
        or {word, other} == {"a", "an"}
        or (role in ("V", "O") and lemma(word, "V") == lemma(other, "V"))
    )
