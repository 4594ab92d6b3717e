"""Whether a noun is a person's or an animal's, by its likeness to the nouns that the lexicon lists."""

from collections.abc import Callable, Sequence
from functools import cache

from explicans.backbones.embedder import MINILM, Embedder
from explicans.backbones.hub import backbone_folder
from explicans.backbones.metadata_cache import cached_conversion
from explicans.syntax.lexicon import listed, table


def are_people(nouns: Sequence[str], device: str) -> list[bool]:
    return _test(frozenset(table("pronoun")), device)(nouns)


def are_animate(nouns: Sequence[str], device: str) -> list[bool]:
    workers = [word for word, kind in table("standing").items() if kind == "work"]
    return _test(listed("people", "animals").union(table("pronoun"), workers), device)(nouns)


@cache
def _test(members: frozenset[str], device: str) -> Callable[[Sequence[str]], list[bool]]:
    embedder, known = Embedder(MINILM, device), sorted(listed("counted", "uncounted", "unique") | members)
    labels = [noun in members for noun in known]

    def fitted() -> list[float]:  # it takes seconds
        from sklearn.linear_model import LogisticRegression

        found = LogisticRegression(C=10, class_weight="balanced").fit(embedder.encode(known), labels)
        return [*found.intercept_.tolist(), *found.coef_[0].tolist()]

    bias, *weights = cached_conversion(MINILM, backbone_folder(MINILM), f"animacy {known} {labels}", fitted)
    return lambda nouns: (embedder.encode(nouns) @ weights + bias > 0).tolist() if nouns else []
