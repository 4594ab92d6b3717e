"""A ground as a generator's prompt, and people's explanations as examples of answering one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from explicans.reasoning.explain.assertions import RELATIONS, Assertion, readings, sentences
from explicans.syntax.lexical_overlap import NewWord, lemmas, new_words
from explicans.text.records import Ground, Pair
from explicans.text.words import split_words

_LONGEST = 24  # words of a sentence that is worth learning from


def prompt(ground: Ground) -> str:
    return _prompt(ground.premise.text if ground.premise else "", ground.hypothesis.text)


def grounded(pair: Pair) -> Iterator[Pair]:
    """Each sentence of its explanations that states one ground, with that ground as the `focus`."""
    relation = RELATIONS[pair.label or ""]
    for sentence in (one for text in pair.explanations for one in sentences(text)):
        if len(split_words(sentence)) <= _LONGEST and not re.search("[A-Z]{3}", sentence):
            found = (_focus(one, pair) for one in readings(sentence, relation, pair.premise, pair.hypothesis))
            if focus := next(filter(None, found), None):
                text = f"{sentence[0].upper()}{sentence[1:].rstrip(' .')}."
                yield replace(pair, explanations=(text,), focus=focus)


def _focus(said: Assertion, pair: Pair) -> str | None:
    premise, hypothesis = new_words(pair.premise, pair.hypothesis)
    given = _span(said.given, pair.premise, premise)
    claimed = _span(said.claimed, pair.hypothesis, hypothesis)
    if pair.label == "neutral":
        return claimed and _prompt("", claimed)
    if pair.label == "entailment" and len(lemmas(said.given)) > 2:
        given, claimed = given or said.given, claimed or (None if hypothesis else said.claimed)
    return given and claimed and _prompt(given, claimed)


def _span(said: str, text: str, new: Sequence[NewWord]) -> str | None:
    """From the first to the last of the `new` words that are said, if all those between them are too."""
    used = lemmas(said)
    named = [at for at, word in enumerate(new) if word.lemma in used]
    if named and len(named) == named[-1] - named[0] + 1:
        return text[new[named[0]].start : new[named[-1]].end]
    return None


def _prompt(given: str, claimed: str) -> str:
    return f"{given} / {claimed}".strip().lower()
