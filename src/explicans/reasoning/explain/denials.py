"""The reason for a contradiction in which one text denies what the other asserts."""

from collections.abc import Iterator

from explicans.reasoning.explain.findings import Finding, Parsed, Sentence, quoted
from explicans.syntax.lexical_overlap import lemmas
from explicans.text.function_words import DENIALS
from explicans.text.records import Passage


def by_denial(case: Parsed, label: str) -> Finding | None:
    given = [denial for sentence in case.given for denial in _denials(sentence)]
    claimed = list(_denials(case.claim))
    if label != "contradiction" or bool(given) == bool(claimed):
        return None
    for words, denied in given or claimed:
        if denied and denied <= lemmas(case.pair.hypothesis if given else case.pair.premise):
            denier, other = ("premise", "hypothesis") if given else ("hypothesis", "premise")
            text = f"With {quoted(words)}, the {denier} denies the very thing that the {other} asserts."
            sides = (words, case.claim.whole) if given else (case.given[0].whole, words)
            return Finding(label, text, *sides)
    return None


def _denials(sentence: Sentence) -> Iterator[tuple[Passage, set[str]]]:
    """From each denial to the word that it denies, with that word's lemma."""
    for token in sentence.parse.tokens:
        is_denial = token.lemma.lower() in DENIALS or token.lemma == "without"
        if is_denial and token.has("advmod", "det", "case", "mark") and token.index < token.head:
            start = token.index - (token.text.lower() == "n't")
            yield sentence.passage(range(start, token.head + 1)), lemmas(sentence.parse.words[token.head])
