"""Semantic roles as generative factors: Zhang, Carvalho, Pratt-Hartmann and Freitas, 2022, Table 1."""

from collections.abc import Iterable

from explicans.text.errors import InputError
from explicans.text.input_rows import listed
from explicans.text.records import Sentence
from explicans.text.roles import runs_of

GROUPS = {
    "direction": ("ARGM-DIR",),
    "cause": ("ARGM-CAU",),
    "purpose": ("ARGM-PRP",),
    "more": ("ARGM-EXT",),
    "location": ("ARGM-LOC",),
    "argument": ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4"),
    "manner": ("ARGM-MNR",),
    "verb": ("ARGM-MOD", "V"),
    "goal": ("ARGM-GOL", "ARGM-PRD", "ARGM-PNC"),
    "negation": ("ARGM-NEG",),
    "if-then": ("ARGM-ADV", "ARGM-DIS"),
    "time": ("ARGM-TMP",),
    "c-arg": ("C-ARG0", "C-ARG1", "C-ARG2", "C-ARG3"),
}
CONTENT_ROLES = ("V", "ARG0", "ARG1", "ARG2")


def structure_factors(
    sentences: Sentence | Iterable[Sentence], *, by_word: bool = False
) -> dict[str, list[str | None]]:
    """For each group, the roles of its spans in order, such as "ARG0 ARG1", or "absent".

    `by_word` gives the values of the authors' later code: a role for each word, and None for "absent".
    """
    patterns = [
        one.roles if by_word else [run.role for run in runs_of(one.roles)] for one in _tagged(sentences)
    ]
    absent = None if by_word else "absent"
    return {
        name: [" ".join(role for role in pattern if role in group) or absent for pattern in patterns]
        for name, group in GROUPS.items()
    }


def content_factors(sentences: Sentence | Iterable[Sentence]) -> dict[str, list[str | None]]:
    """Each role's head lemma. A missing role is None and so not scored: its absence is structure."""
    tagged = _tagged(sentences)
    return {role: [sentence.heads.get(role) or None for sentence in tagged] for role in CONTENT_ROLES}


def _tagged(sentences: Sentence | Iterable[Sentence]) -> list[Sentence]:
    given = [sentences] if isinstance(sentences, Sentence | str) else listed(sentences, "the sentences")
    tagged = [sentence for sentence in given if isinstance(sentence, Sentence)]
    if len(tagged) < len(given):
        raise InputError("factors come from tagged sentences; pass them through RoleTagger.tag first")
    return tagged
