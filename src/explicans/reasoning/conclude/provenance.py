"""Which premise, and which of its roles, each run of a conclusion's words came from."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from explicans.reasoning.conclude.links import term
from explicans.syntax.parse import Parse, Token
from explicans.text.conclusions import Part

_Source = tuple[int | None, str | None]


def trace(conclusion: Parse, premises: Sequence[Parse]) -> tuple[Part, ...]:
    """A word goes to the premise's role that shares most with its own, and a small word with the next."""
    keys_of = defaultdict[_Source, set[str]](set)
    for at, parse in enumerate(premises):
        for token in parse.tokens:
            keys_of[at, token.role].add(_key(token))
    parts = []
    for role, run in groupby(conclusion.tokens, lambda token: token.role):
        tokens = list(run)
        shared = {source: keys.intersection(map(_key, tokens)) for source, keys in keys_of.items()}
        sources: list[_Source] = []
        for token in reversed(tokens):
            having = [source for source, keys in shared.items() if _key(token) in keys]
            best = max(
                having, key=lambda source: (len(shared[source]), source[1] == role), default=(None, None)
            )
            sources.insert(0, sources[0] if sources and not term(token.text.lower()) else best)
        for (premise, source_role), pairs in groupby(zip(tokens, sources, strict=True), lambda pair: pair[1]):
            own = [token.index for token, _ in pairs]
            parts.append(Part(conclusion.words_of(range(own[0], own[-1] + 1)), role, premise, source_role))
    return tuple(parts)


def _key(token: Token) -> str:
    return term(token.text.lower()) or token.lemma.lower()
