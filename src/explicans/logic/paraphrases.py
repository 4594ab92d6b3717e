"""Phrases that mean the same in other words, as an NLI model finds of each given the other."""

from collections.abc import Sequence
from heapq import nlargest
from itertools import combinations
from typing import NamedTuple

from explicans.logic.candidate_conclusions import properties_of
from explicans.logic.formulas import Formula, atoms_of, closed, same_as
from explicans.logic.logical_form import Meaning, Property
from explicans.logic.theory import Theory
from explicans.realize.predicate_transfer import clause

_ALIKE, _PAIRS = 0.6, 8  # the cosine from which two phrases are put to the model, and how many pairs are
_SURE = 0.95


class Rewording(NamedTuple):
    wordings: tuple[str, str]
    law: Formula


def rewordings(theory: Theory, meanings: Sequence[Meaning]) -> list[Rewording]:
    """Only between sentences, and only where each phrase has a word that the other lacks."""
    properties = properties_of(meanings)
    words = {own: set(own.key.split()[1:]) for own in properties}
    pairs = [
        (first, second)
        for first, second in combinations(properties, 2)
        if words[first] - words[second] and words[second] - words[first] and _can_differ(first, second)
        if not any({first.formula, second.formula} <= meaning.properties.keys() for meaning in meanings)
    ]
    texts = {own: clause("It", False, own.phrase).removeprefix("It ") for pair in pairs for own in pair}
    vectors = dict(zip(texts, theory.tools.embed([own.key for own in texts]), strict=True)) if pairs else {}
    cosines = {pair: float(vectors[pair[0]] @ vectors[pair[1]]) for pair in pairs}
    alike = (pair for pair in pairs if cosines[pair] > _ALIKE)
    pairs = nlargest(_PAIRS, alike, key=lambda pair: cosines[pair])
    for turn in (1, -1):
        asked = [[f"This one {texts[own]}." for own in pair[::turn]] for pair in pairs]
        beliefs = theory.tools.entails([(given, claimed) for given, claimed in asked])
        pairs = [pair for pair, belief in zip(pairs, beliefs, strict=True) if belief > _SURE]
    return [
        Rewording((texts[first], texts[second]), closed(same_as(first.formula, second.formula)))
        for first, second in pairs
    ]


def _can_differ(first: Property, second: Property) -> bool:
    """Names and amounts are compared by what they are, and never by a model."""

    def exact(own: Property) -> set[object]:
        names = {token.text for token in own.phrase.tokens if token.xpos.startswith("NNP")}
        return {*names, *(amount.values for atom in atoms_of(own.formula) for amount in atom.amounts)}

    return exact(first) == exact(second)
