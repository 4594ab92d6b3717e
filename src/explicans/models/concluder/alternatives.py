"""Sentences that take no writing: the sides of an "or", and a denial made universal."""

import re
from collections.abc import Iterator, Sequence

from explicans.realize.inflection import verb_form
from explicans.reasoning.conclude.links import words_of
from explicans.text.function_words import DENIALS, GRAMMAR, MINOR, word_set
from explicans.text.words import join_words

_DENIAL = re.compile(
    r"(?P<a>an? )?(?P<subject>\w+(?: \w+){0,2}) (?P<helper>does|do|is|are|can) not (?P<first>\w+)(?P<rest>.*)"
)
_COUNTING = word_set("no not any every most many few several certain")


def alternatives(premises: Sequence[str]) -> list[str]:
    """Once one side of "or" or "unless" is denied, the other may follow. The verifier says which."""
    words = list(map(words_of, premises))
    denying = {at for at, own in enumerate(words) if DENIALS.intersection(own)}
    sides = (side for at, own in enumerate(words) if denying - {at} for side in _sides(own))
    return list(dict.fromkeys(join_words(side).strip(" ,") for side in sides if len(side) > 1))


def universal(premises: Sequence[str], text: str) -> str:
    """ "No moth has gills" for "a moth does not have gills", after a premise that starts with "no"; or "".

    It says at least as much, and the verifier takes the other wording for a claim about some moth.
    """
    found = _DENIAL.fullmatch(" ".join(words_of(text)))
    if not found or not any(words_of(premise)[:1] == ("no",) for premise in premises):
        return ""
    subject, helper, first, rest = found["subject"], found["helper"], found["first"], found["rest"]
    if (GRAMMAR | MINOR | _COUNTING).intersection(subject.split()) or (
        helper in ("does", "is") and not found["a"]
    ):
        return ""
    verb = {"do": first, "does": verb_form(first, "VBZ")}.get(helper, f"{helper} {first}")
    return join_words(f"no {subject} {verb}{rest}".split())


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
