"""Why a draft is no conclusion, in words that a user can check against the premises."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import permutations, takewhile

from explicans.reasoning.links import stray, stutters, term, terms, words_of
from explicans.text.conclusions import copies
from explicans.text.limits import has_words
from explicans.text.words import plain_sentence

_NEVER_LAST = frozenset({"a", "an", "the", "and", "or", "than", "then", "if", "because", "its", ",", "/"})
_CONDITION = re.compile(
    r"\b(?:if|(?<!is )when|whenever|once|provided|(?:as|so) long as)(?: that| both)? "  # "is when" defines
    r"(.+?)(?: then | ,(?! \S+ ,? ?and )|$)"
)
_WHO = re.compile(r"\b(?:who|that|which) (.+)")


def unlinked(premises: Sequence[str]) -> str:
    """What rules out every draft, or "" if nothing does."""
    apart = stray(premises)
    return f"no shared word links premise {apart[0] + 1} to premise 1" if apart else ""


def flaw(premises: Sequence[str], text: str) -> str:
    """What rules this draft out whatever the verifier says, or "" if nothing does."""
    if not has_words(text):
        return "no draft was written"
    if copied := [at for at, premise in enumerate(premises, 1) if _restates(premise, text)]:
        return f"the draft adds nothing to the words of premise {copied[0]}"
    if copies(text, map(" and ".join, permutations(premises, 2))):
        return "the draft only puts two premises side by side"
    if beside := [at for at, premise in enumerate(premises, 1) if _beside(premise, text, premises)]:
        return f"the draft repeats premise {beside[0]} beside a claim of its own"
    if (most := _most(text)) and (spoken := set(map(_most, premises)) - {""}) and most not in spoken:
        return 'the draft moves "most" to another subject'
    if plural := _pluralised(premises, text):
        return f"the draft is garbled: it makes a plural of {plural!r}"
    if condition := skipped(premises, text):
        return f"no premise meets the condition {condition!r}"
    if stutters(text, premises):
        return "the draft is garbled: it repeats itself"
    return "the draft is garbled: it breaks off" if words_of(text)[-1] in _NEVER_LAST else ""


def skipped(premises: Sequence[str], text: str) -> str:
    """One of a rule's joint conditions that the step passes over while it uses another, or "".

    A premise may meet a condition in other words, so this is silent if any has a word to spare.
    """
    for at, rule in enumerate(premises):
        words = words_of(rule)
        # A relative clause ends where the words that the rule shares with the conclusion begin.
        tail = sum(takewhile(bool, map(str.__eq__, words[::-1], words_of(text)[::-1])))
        found = _CONDITION.search(" ".join(words)) or _WHO.search(" ".join(words[:-tail]))
        if not found or " or " in found[1]:
            continue
        stated, drawn = Counter(terms(rule)), set(terms(text))
        given = Counter(one for other in (*premises[:at], *premises[at + 1 :]) for one in set(terms(other)))
        if any(count == 1 and one not in stated and one not in drawn for one, count in given.items()):
            continue
        parts = [part for part in re.split(" , and | and | , ", found[1]) if terms(part)]
        own = {part: {one for one in terms(part) if stated[one] == 1} for part in parts}
        unmet = [part for part, some in own.items() if some and some.isdisjoint({*given, *drawn})]
        if unmet and any(some & given.keys() for some in own.values()):
            return unmet[0]
    return ""


def doubt(premises: Sequence[str], text: str) -> str:
    """For a draft that the verifier refuses."""
    given = {"", *(one for premise in premises for one in terms(premise))}
    if new := [word for word in dict.fromkeys(words_of(text)) if term(word) not in given]:
        return f"no premise speaks of {', '.join(map(repr, new))}"
    return "no draft was verified, though the generator may have missed a conclusion"


def _beside(premise: str, text: str, premises: Sequence[str]) -> bool:
    """The true half of such a draft would carry the other half past the verifier."""
    own, drawn = words_of(plain_sentence(premise)), words_of(text)
    starts = [("and", *words_of(one)[:1]) for one in premises]
    first = drawn[: len(own)] == own and drawn[len(own) : len(own) + 2] in starts
    head, tail = drawn[: -len(own) - 1], drawn[-len(own) - 1 :]
    subject = any(words_of(one)[: len(head)] == head for one in premises)  # "fog and clouds are wet"
    return first or (tail == ("and", *own) and not subject)


def _most(text: str) -> str:
    """The subject of a sentence that begins with "most"."""
    return "".join(terms(text)[1:2]) if words_of(text)[:1] == ("most",) else ""


def _pluralised(premises: Sequence[str], text: str) -> str:
    """A name or a substance, as in "Copper is a metal", that the draft alone counts."""
    new = set(words_of(text)).difference(*map(words_of, premises))
    bare = (found[1].lower() for one in premises if (found := re.match(r"([A-Z]\w+) is an? ", one)))
    return next((word for word in bare if f"{word}s" in new), "")


def _restates(premise: str, text: str) -> bool:
    """It has just the premise's content words, or is still a conditional and has none but those."""
    own, drawn = set(terms(premise)), set(terms(text))
    return drawn == own or (drawn < own and "if" in words_of(premise) and "if" in words_of(text))
