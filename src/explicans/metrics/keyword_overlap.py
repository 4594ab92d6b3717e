"""Whether a reason names the words that matter, where those are known."""

from collections.abc import Set
from difflib import SequenceMatcher

from explicans.syntax.lexical_overlap import lemmas
from explicans.text.words import fingerprint, split_words

_ARTICLES = ("a", "an", "the")
_LONGEST = 3  # words of a phrase that counts as one, such as "far away from"


def marked_f1(reason: str, hypothesis: str, marked: Set[str]) -> float:
    """The hypothesis's stems that the reason names, against the `marked` ones."""
    named = lemmas(reason) & lemmas(hypothesis)
    return 2 * len(named & marked) / (len(named) + len(marked))


def one_word_apart(premise: str, hypothesis: str) -> tuple[str, str] | None:
    """The premise's words and the hypothesis's, if the two differ in one short stretch, articles aside."""
    first, second = (
        [word for word in split_words(text.lower()) if fingerprint(word) and word not in _ARTICLES]
        for text in (premise, hypothesis)
    )
    steps = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    stretches = [(first[a:b], second[c:d]) for step, a, b, c, d in steps if step != "equal"]
    if len(stretches) != 1 or not all(0 < len(side) <= _LONGEST for side in stretches[0]):
        return None
    return " ".join(stretches[0][0]), " ".join(stretches[0][1])


def names_both(reason: str, premise: str, hypothesis: str, words: tuple[str, str]) -> bool:
    """And copies neither sentence, which would name them without choosing."""
    copies = any(fingerprint(text) in fingerprint(reason) for text in (premise, hypothesis))
    return not copies and all((lemmas(side) or lemmas(side, True)) <= lemmas(reason, True) for side in words)
