"""Explanations that say nothing: they repeat an input, or say that X is X. docs/explainer.md has examples."""

import re

from explicans.syntax.lexical_overlap import is_subsequence
from explicans.syntax.lexicon import lemma, stem
from explicans.text.function_words import word_set
from explicans.text.words import split_words

_FUNCTION = "a an the is are was were be been being am 's 're do does did there this that it he she they of"
_LINKING = """rephrasing rephrase rephrased rephrases paraphrase paraphrasing restatement restating synonym
synonyms synonymous same as to another other way saying say says said states state stated mean means meaning
imply implies implied type kind form part sentence sentences both if then so therefore thus because
since must also still and with"""
_HEDGES = word_set("can could ca may might just necessarily all every at time once simultaneously have has")
_EMPTY = word_set(_FUNCTION) | word_set(_LINKING)
_DENIALS = frozenset({"not", "n't", "either", "or"})
_CLAUSE_END = re.compile(r"[.;,]|\band\b")


def is_vacuous(explanation: str, premise: str, hypothesis: str) -> bool:
    return repeats_input(explanation, premise, hypothesis) or is_tautology(explanation)


def repeats_input(explanation: str, premise: str, hypothesis: str) -> bool:
    """Grammar and linking words aside, each sentence is an input with words left out, or reordered."""
    inputs = _content(premise), _content(hypothesis)
    return all(
        any(is_subsequence(said, given) or sorted(said) == sorted(given) for given in inputs)
        for said in map(_content, re.split(r"[.;]", explanation))
    )


def is_tautology(explanation: str) -> bool:
    """Some sentence or clause has the same content on both sides, or denies a thing of itself."""
    for clause in {*re.split(r"[.;]", explanation), *_CLAUSE_END.split(explanation)}:
        words = split_words(clause.lower())
        if words.count("not") + words.count("n't") > 1 or {"either", "not"} <= set(words):
            continue  # "he cannot wear a hat and not wear a hat" is a real argument
        said = _content(clause, also=_DENIALS | _HEDGES)
        half = len(said) // 2
        if half and sorted(said[:half]) == sorted(said[half:]):
            return True
        denies = not _DENIALS.isdisjoint(words)
        if denies and any(said[-size:] == said[-2 * size : -size] for size in range(1, half + 1)):
            return True  # "he cannot be sitting and sitting"
    return False


def quotes_both(explanation: str, premise: str, hypothesis: str) -> bool:
    """It is the whole premise and the whole hypothesis in a template. Not vacuous, but it selects nothing."""
    said, *inputs = (_content(text, also=_DENIALS | _HEDGES) for text in (explanation, premise, hypothesis))
    return sorted(said) == sorted(inputs[0] + inputs[1])


def _content(text: str, also: frozenset[str] = frozenset()) -> list[str]:
    words = (word for word in split_words(text.lower()) if any(map(str.isalnum, word)))
    return [stem(lemma(word)) for word in words if word not in _EMPTY and word not in also]
