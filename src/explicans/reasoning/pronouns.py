"""What the pronoun that opens a clause refers to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from explicans.reasoning.asking import CONTRADICTION, ENTAILMENT, Asking
from explicans.text.words import split_words, word_spans

_PRONOUNS = {"he": "he", "his": "he", "she": "she", "her": "she", "it": "it", "its": "it"}
_PRONOUNS |= {"they": "they", "their": "they"}
_KINDS = {"he": "a man", "she": "a woman", "it": "a person"}
# An "it" that stands for nothing: "It is likely that", "It took a year to", "It rained".
_DUMMY = re.compile(
    r"it(?:'s| \w+)(?: not| also| been| be)* (?:(?:\w+ )?(?:that|whether|if)|\w+(?<!ed) to|raining|snowing)\b"
    r"|it (?:(?:takes|took) .* to|seem\w*|appears? that|turn\w* out|rain\w*|snow\w*)\b",
    re.IGNORECASE,
)
# A letter for each class of Treebank tag, so that a noun phrase is a regular expression over them.
_CLASSES = {"X": "NNP", "N": "NN", "Z": "NNS NNPS", "D": "DT PRP$", "S": "POS", "C": "CC", "M": "JJ JJS CD"}
_CLASSES |= {"P": "IN TO", "V": "VBD VBZ VBP MD"}
_LETTERS = {tag: letter for letter, tags in _CLASSES.items() for tag in tags.split()}
_NOUN = r"D?[MXNZS]*[XNZ]"
_NOUNS = re.compile(rf"{_NOUN}(?:O{_NOUN}|C{_NOUN}(?=V))?")
_CANDIDATES = 4


@dataclass(frozen=True)
class Mention:
    text: str
    clause: str
    is_subject: bool
    is_plural: bool = False
    is_name: bool = False


def mentions(clause: str, tags: Sequence[str]) -> list[Mention]:
    """Its noun phrases, but for those that say where or when, and a pronoun that opens it."""
    spans, words = word_spans(clause), split_words(clause)
    letters = "".join(
        "O" if word == "of" else _LETTERS.get(tag, ".") for word, tag in zip(words, tags, strict=False)
    )
    found = [Mention(words[0], clause, True)] if words[0].lower() in _PRONOUNS else []
    for phrase in _NOUNS.finditer(letters):
        (start, end), head = phrase.span(), phrase[0].partition("O")[0]
        plural, subject = head[-1] == "Z" or "C" in head, end <= letters.find("V")
        if (
            not start
            or letters[start - 1] not in "PO"
            or words[start - 1] == "by"
            or (plural and not subject)
        ):
            text = clause[spans[start][0] : spans[end - 1][1]]
            subject = subject and not any(one.is_subject for one in found)
            found.append(Mention(text, clause, subject, plural, head[-1] == "X"))
    return found


def referents(clause: str, earlier: Sequence[Sequence[Mention]]) -> Asking[list[Mention]]:
    """The likeliest, and its rival if the same clause offers one. None, if it opens with no such pronoun.

    Recent clauses and their subjects come first, and a classifier says who is a man, a woman or neither.
    """
    pronoun = _PRONOUNS.get(split_words(clause)[0].lower())
    if not pronoun or _DUMMY.match(clause):
        return []
    ranked: dict[str, Mention] = {}
    for one in (one for own in earlier[::-1] for one in sorted(own, key=lambda one: not one.is_subject)):
        if _PRONOUNS.get(one.text.lower()) == pronoun:  # the text never said who that is
            break
        if one.text.lower() not in _PRONOUNS:
            ranked.setdefault(one.text, one)
    if pronoun == "they":  # which a firm is too
        fitting = [one for one in ranked.values() if one.is_plural or (one.is_name and one.is_subject)]
    elif singular := [one for one in ranked.values() if not one.is_plural][:_CANDIDATES]:
        answers = yield [(one.clause, f"{one.text} is {_KINDS[pronoun]}") for one in singular]
        lean = answers[:, ENTAILMENT] - answers[:, CONTRADICTION]
        fits = lean < 0.5 if pronoun == "it" else lean > -0.5
        fitting = [one for one, fit in zip(singular, fits, strict=True) if fit]
    else:
        return []
    return [one for one in fitting[:2] if one.clause == fitting[0].clause]
