"""A sentence as the clauses that it asserts one by one, from its words' Treebank tags.

A sentence is cut only where each side is asserted whatever the other says: never inside a condition, a report
or a quotation.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from explicans.text.phrases import DENIALS, stem

_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_JOINS = frozenset({"and", "but", "yet", "whereas", ";"})
_JOINS_AFTER_A_COMMA = frozenset({"while", "although", "though"})
_CONDITIONS = frozenset({"if", "unless", "either", "neither", "whether", "according", "provided", "suppose"})
_EMBEDDING = "that which who whom whose when where because how why what until after before since so"
_EMBEDS = frozenset(_EMBEDDING.split())
_REPORTING = "say claim deny allege believe think argue suggest warn tell doubt insist hope fear"
_REPORTS = frozenset(_REPORTING.split())
# "Nobody came and stayed" does not say that nobody stayed.
_QUANTIFIERS = DENIALS | {"few", "only", "some", "most", "many", "half", "percent", "%"}
_OPENS, _CLOSES = "([", ")]"


class Clause(NamedTuple):
    """Indices of words. It reads as `shared`, which it has from earlier in the sentence, and then `said`."""

    said: range
    shared: range = range(0)
    link: int | None = None  # a relative pronoun, which is part of the clause but is not read


def split_clauses(words: Sequence[str], tags: Sequence[str]) -> list[Clause]:
    words, tags = _outside_asides([word.lower() for word in words], tags)
    if _CONDITIONS.intersection(words):
        return [Clause(range(len(words)))]
    clauses, start, shared = list[Clause](), 0, range(0)
    if aside := _about_the_subject(words, tags):
        start, shared = aside.stop + 1, range(aside.start - 1)
        clauses.append(Clause(aside[1:], shared, aside.start))
    for at in range(start + 1, len(words) - 2):
        joins = words[at] in _JOINS or (words[at] in _JOINS_AFTER_A_COMMA and words[at - 1] == ",")
        if (
            joins
            and at > start
            and (lent := _after_a_join(words, tags, Clause(range(start, at), shared))) is not None
        ):
            clauses.append(Clause(range(start, at - (words[at - 1] == ",")), shared))
            start, shared = at + 1, lent
    return [*clauses, Clause(range(start, len(words)), shared)]


def _outside_asides(words: Sequence[str], tags: Sequence[str]) -> tuple[list[str], list[str]]:
    """With whatever is in brackets or double quotes made an anonymous noun."""
    depth, quoting, hidden = 0, False, []
    for word in words:
        depth += word in _OPENS
        hidden.append(depth > 0 or quoting or word == '"')
        depth, quoting = max(depth - (word in _CLOSES), 0), quoting != (word == '"')
    return (
        ["_" if hide else word for word, hide in zip(words, hidden, strict=True)],
        ["NN" if hide else tag for tag, hide in zip(tags, hidden, strict=True)],
    )


def _about_the_subject(words: Sequence[str], tags: Sequence[str]) -> range | None:
    """The middle of "Ada, who lives in Leeds, sings"."""
    commas = [at for at, word in enumerate(words[:-2]) if word == ","]
    if len(commas) < 2 or words[commas[0] + 1] not in ("who", "which"):
        return None
    first = commas[0]
    if _FINITE.intersection(tags[:first]) or tags[0] == "IN" or _verb_at(tags, first + 2) is None:
        return None
    last = next((at for at in commas[1:] if _verb_at(tags, at + 1) is not None), None)
    return range(first + 1, last) if last else None


def _after_a_join(words: Sequence[str], tags: Sequence[str], left: Clause) -> range | None:
    """The words that the next clause shares with `left`, or None if no clause of its own starts there."""
    join, verb = left.said.stop, next((at for at in left.said if tags[at] in _FINITE), None)
    if verb is None or words[join + 1] in _JOINS:
        return None
    strong = words[join] == ";" or (words[join - 1] == "," and words[join] != "and")
    reports = any(tags[at][:2] == "VB" and stem(words[at]) in _REPORTS for at in left.said)
    embeds = (
        any(words[at] in _EMBEDS for at in left.said) and sum(tags[at] in _FINITE for at in left.said) > 1
    )
    if words[join] != ";" and (reports or (embeds and not strong)):
        return None
    while verb > left.said.start and tags[verb - 1] == "RB":
        verb -= 1
    subject = range(left.said.start, verb) or left.shared
    following = _verb_at(tags, join + 1, _FINITE | {"VBN"})
    if following is None:
        marked = words[join] != "and" or words[join - 1] == ","
        free = marked or not any(words[at] in _EMBEDS | {"between", "both"} for at in left.said)
        return range(0) if free and _has_its_own_subject(words, tags, join, marked) else None
    # Two verbs with one object, as in "designed and built the mill", are one clause.
    if (
        not subject
        or join - verb < 2
        or tags[join - 1][:2] == "VB"
        or _QUANTIFIERS.intersection(words[at] for at in subject)
    ):
        return None
    if tags[following] == "VBN":  # "was born in Leeds and raised in York"
        passive = subject.stop == verb and stem(words[verb]) in ("be", "have") and tags[verb + 1] == "VBN"
        return range(subject.start, verb + 1) if passive else None
    return None if {tags[verb], tags[following]} == {"VBZ", "VBP"} else subject


def _has_its_own_subject(words: Sequence[str], tags: Sequence[str], join: int, marked: bool) -> bool:
    """An "and" that is not `marked` by a comma mostly joins nouns, so its subject must be short."""
    rest = range(join + 1, len(words))
    verb = next((at for at in rest if tags[at] in _FINITE), None)
    if verb is None or any(words[at] in _EMBEDS | {"as", ";"} for at in range(join + 1, verb)):
        return False
    if not marked and (verb - join > 5 or "," in words[join:verb]):
        return False
    # In "sells tea and cake and employs ten", the verb is the next join's.
    return words[verb - 1] not in _JOINS and any(
        re.match("NN|PRP|EX|CD|DT", tag) for tag in tags[join + 1 : verb]
    )


def _verb_at(tags: Sequence[str], at: int, kinds: frozenset[str] = _FINITE) -> int | None:
    """Where a verb stands, if only adverbs lie between `at` and it."""
    at = next((one for one in range(at, len(tags)) if tags[one] != "RB"), at)
    return at if at < len(tags) and tags[at] in kinds else None
