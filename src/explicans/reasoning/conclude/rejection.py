"""Why a draft is no conclusion, in words that a user can check against the premises."""

from collections.abc import Sequence
from itertools import permutations

from explicans.reasoning.conclude.links import stutters, term, terms, words_of
from explicans.text.conclusions import copies
from explicans.text.function_words import word_set
from explicans.text.limits import has_words
from explicans.text.words import plain_sentence

_NEVER_LAST = frozenset({"a", "an", "the", "and", "or", "than", "then", "if", "because", "its", ",", "/"})
_CONNECTIVES = word_set("if when whenever once provided long unless without or only , ;")


def flaw(premises: Sequence[str], text: str) -> str:
    """What rules this draft out whatever the verifier says, or "" if nothing does."""
    if not has_words(text):
        return "no draft was written"
    if words_of(text)[-1] in _NEVER_LAST:
        return "the draft is garbled: it breaks off"
    if copied := [at for at, premise in enumerate(premises, 1) if _restates(premise, text, premises)]:
        return f"the draft adds nothing to the words of premise {copied[0]}"
    if copies(text, map(" and ".join, permutations(premises, 2))):
        return "the draft only puts two premises side by side"
    if beside := [at for at, premise in enumerate(premises, 1) if _beside(premise, text, premises)]:
        return f"the draft repeats premise {beside[0]} beside a claim of its own"
    if (most := _most(text)) and (spoken := set(map(_most, premises)) - {""}) and most not in spoken:
        return 'the draft moves "most" to another subject'
    return "the draft is garbled: it repeats itself" if stutters(text, premises) else ""


def doubt(premises: Sequence[str], text: str) -> str:
    """For a draft that the verifier refuses."""
    given = {"", *(one for premise in premises for one in terms(premise))}
    if new := [word for word in dict.fromkeys(words_of(text)) if term(word) not in given]:
        return f"no premise speaks of {', '.join(map(repr, new))}"
    return "the verifier refused the best draft"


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


def _restates(premise: str, text: str, premises: Sequence[str]) -> bool:
    """It has no content words but the premise's, and is no clause that another premise has set free."""
    own, drawn = set(terms(premise)), set(terms(text))
    if not drawn < own:
        return drawn == own
    if _CONNECTIVES.intersection(words_of(premise)):
        return "if" in words_of(premise) and "if" in words_of(text)
    others = [other for other in premises if other != premise]
    borrowed = set(words_of(text)).difference(words_of(premise)) & set(words_of(" ".join(others)))  # "my bag"
    return not borrowed and all(set(terms(other)) - own for other in others)


def merges(premises: Sequence[str], text: str) -> bool:
    """Whether it lists what the premises say, with a new "and", and so draws nothing from their link."""
    joins = words_of(text).count("and") > sum(words_of(premise).count("and") for premise in premises)
    return joins and set(terms(text)) - {"both"} == set(terms(" ".join(premises))) - {"both"}
