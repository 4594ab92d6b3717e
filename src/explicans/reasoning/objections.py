"""Why a draft is no conclusion, in words that a user can check against the premises."""

from collections.abc import Sequence
from itertools import permutations

from explicans.reasoning.links import stray, stutters, term, terms, words_of
from explicans.text.conclusions import copies
from explicans.text.limits import has_words

_NEVER_LAST = frozenset({"a", "an", "the", "and", "or", "than", "then", "if", "because", "its", ",", "/"})


def unlinked(premises: Sequence[str]) -> str:
    """What rules out every draft, or "" if nothing does."""
    apart = stray(premises)
    return f"no shared word links premise {apart[0] + 1} to premise 1" if apart else ""


def flaw(premises: Sequence[str], text: str) -> str:
    """What rules this draft out whatever the verifier says, or "" if nothing does."""
    if not has_words(text):
        return "no draft was written"
    if copied := [at for at, premise in enumerate(premises, 1) if _restates(premise, text)]:
        return f"the draft only restates premise {copied[0]}"
    if copies(text, map(" and ".join, permutations(premises, 2))):
        return "the draft only puts two premises side by side"
    if stutters(text, premises):
        return "the draft is garbled: it repeats itself"
    return "the draft is garbled: it breaks off" if words_of(text)[-1] in _NEVER_LAST else ""


def doubt(premises: Sequence[str], text: str) -> str:
    """For a draft that the verifier refuses."""
    given = {"", *(one for premise in premises for one in terms(premise))}
    if new := [word for word in dict.fromkeys(words_of(text)) if term(word) not in given]:
        return f"no premise speaks of {', '.join(map(repr, new))}"
    return "the premises do not give the draft, or it does not need them all"


def _restates(premise: str, text: str) -> bool:
    """It has just the premise's content words, or is still a conditional and has none but those."""
    own, drawn = set(terms(premise)), set(terms(text))
    return drawn == own or (drawn < own and "if" in words_of(premise) and "if" in words_of(text))
