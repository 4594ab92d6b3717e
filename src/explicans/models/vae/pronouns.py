"""The pronoun that stands for a noun. Whether it names a person is learned from the lexicon's nouns."""

from collections.abc import Callable
from functools import cache

from explicans.backbones.embedder import MINILM, Embedder
from explicans.syntax.lexicon import listed, table


def pronoun_for(noun: str, device: str) -> str:
    """ "He" or "she" only where the noun itself says so, "they" for any other person, and else "it"."""
    if noun in table("pronoun"):
        return table("pronoun")[noun]
    if not _person_test(device)(noun):
        return "it"
    return "she" if noun.endswith(("woman", "ress", "tess", "cess", "dess")) else "they"


@cache
def _person_test(device: str) -> Callable[[str], bool]:
    from sklearn.linear_model import LogisticRegression

    embedder, people = Embedder(MINILM, device), table("pronoun")
    nouns = sorted(listed("counted", "uncounted", "unique").union(people))
    fitted = LogisticRegression(C=10, class_weight="balanced")
    fitted.fit(embedder.encode(nouns), [noun in people for noun in nouns])
    return lambda noun: bool(fitted.predict(embedder.encode([noun]))[0])
