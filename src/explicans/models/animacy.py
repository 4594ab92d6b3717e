"""Whether a noun is a person's or an animal's, by its likeness to the nouns that the lexicon lists."""

from collections.abc import Callable, Sequence
from functools import cache

from explicans.backbones.embedder import MINILM, Embedder
from explicans.syntax.lexicon import listed, table


def are_people(nouns: Sequence[str], device: str) -> list[bool]:
    return _test(frozenset(table("pronoun")), device)(nouns)


def are_animate(nouns: Sequence[str], device: str) -> list[bool]:
    workers = [word for word, kind in table("standing").items() if kind == "work"]
    return _test(listed("people", "animals").union(table("pronoun"), workers), device)(nouns)


@cache
def _test(members: frozenset[str], device: str) -> Callable[[Sequence[str]], list[bool]]:
    from sklearn.linear_model import LogisticRegression

    embedder, known = Embedder(MINILM, device), sorted(listed("counted", "uncounted", "unique") | members)
    fitted = LogisticRegression(C=10, class_weight="balanced")
    fitted.fit(embedder.encode(known), [noun in members for noun in known])
    return lambda nouns: fitted.predict(embedder.encode(nouns)).tolist() if nouns else []
