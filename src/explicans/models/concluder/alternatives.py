"""Drafts that take no writing: once one side of "or" or "unless" is denied, the other may follow."""

from collections.abc import Iterator, Sequence

from explicans.reasoning.links import words_of
from explicans.text.phrases import DENIALS
from explicans.text.words import join_words


def alternatives(premises: Sequence[str]) -> list[str]:
    """Every side, since which one is left is for the verifier to say."""
    words = list(map(words_of, premises))
    denying = {at for at, own in enumerate(words) if DENIALS.intersection(own)}
    sides = (side for at, own in enumerate(words) if denying - {at} for side in _sides(own))
    return list(dict.fromkeys(join_words(side).strip(" ,") for side in sides if len(side) > 1))


def _sides(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    words = tuple(word for word in words if word != "either")
    if "unless" in words[1:]:
        yield words[: words.index("unless")]
    elif words[:1] == ("unless",) and "," in words:
        yield words[words.index(",") + 1 :]
    elif "or" in words[1:-1]:
        left, right = words[: words.index("or")], words[words.index("or") + 1 :]
        yield left
        # The right side may lean on the left: "it is in the shed or in the hall", "it is tin or zinc".
        yield from (left[:at] + right for at, word in enumerate(left) if word == right[0])
        if len(right) == 1:
            yield left[:-1] + right
