"""Sums, differences and products of codes: Zhang, Carvalho, Pratt-Hartmann and Freitas, 2022, Table 6."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from explicans.metrics.latent.screening import Codes
from explicans.probes.corpus import CorpusLike
from explicans.probes.protocols import Codec, Start, blocks_of, codes_of, decoded, holds_meaning, own_words
from explicans.probes.traversal import Traversal, traverse
from explicans.text.errors import InputError, quoted, warn
from explicans.text.result_base import Result

Operator = Callable[[Codes, Codes], Codes]
OPERATORS: dict[str, Operator] = {
    "add": lambda first, second: first + second,
    "subtract": lambda first, second: first - second,
    "product": lambda first, second: first * second,
    "mean": lambda first, second: (first + second) / 2,
}


@dataclass(frozen=True)
class Combination(Result):
    """The result, and the traversals around it if a corpus gave them a scale."""

    text: str
    code: Codes = field(compare=False, repr=False)
    traversals: list[Traversal] = field(default_factory=list)


def parse_operator(name: str) -> str:
    if str(name).lower() not in OPERATORS:
        raise InputError(f"the operator {quoted(name)} is unknown; choose from {', '.join(OPERATORS)}")
    return name.lower()


def combine(
    model: Codec, operator: str, first: Start, second: Start, *, corpus: CorpusLike | None = None
) -> Combination:
    """`operator` is add, subtract, product (element by element) or mean.

    Given two sentences, a model of meaning (one with a `topic` block) keeps to codes that it can read.
    Its sum is brought to one sentence's length, which makes it the mean. Its difference keeps the first one's
    form. Its product means nothing, so that gives a warning and an empty text.
    """
    name, codes = parse_operator(operator), codes_of(model, first, second)
    code, given = OPERATORS[name](*codes), (first, second)
    if not _settles(model, given):
        return _around(model, code, corpus, given)
    if name in ("add", "mean"):
        return _around(model, OPERATORS["mean"](*codes), corpus, given)
    if name == "product":
        warn(
            "in this model a product of codes stands for no sentence; the mean keeps what two sentences share"
        )
        return Combination("", code)
    if np.allclose(codes[0], codes[1], atol=1e-3):
        warn("the model reads the two sentences alike, so nothing is left of their difference")
        return Combination("", code)
    code = np.asarray(model.difference(*codes))[0] if hasattr(model, "difference") else code
    result = _around(model, code, corpus, given)
    if _unchanged(model, result, codes[0], given):
        warn("subtracting changed no word: it takes away only what both sentences have in the same role")
    return result


def analogy(
    model: Codec, first: Start, second: Start, third: Start, *, corpus: CorpusLike | None = None
) -> Combination:
    """What is to `third` as `second` is to `first`: second - first + third."""
    a, b, c = codes_of(model, first, second, third)
    result = _around(model, b - a + c, corpus, given := (first, second, third))
    if not holds_meaning(model):
        return result
    blocks = blocks_of(model, len(a)).items()
    changed = {name: at for name, at in blocks if not np.allclose(a[at], b[at], atol=1e-3)}
    if lacking := [name for name, at in changed.items() if a[at].any() and not c[at].any()]:
        warn(
            f"the first sentence's {lacking[0]} changes, and the third has none: its verb may number "
            "its roles otherwise, as `tag` shows"
        )
    elif changed and _unchanged(model, result, c, given):
        warn("the analogy changed no word: a change carries over only to like words in the same role")
    return result


def _around(model: Codec, code: Codes, corpus: CorpusLike | None, given: Sequence[Start]) -> Combination:
    text = own_words(model, *given)(decoded(model, code[None])[0])
    # Between sentences every role is a blend, and to replace one of them would change them all.
    centre = text if text and _settles(model, given) else code
    return Combination(text, code, [] if corpus is None else traverse(model, corpus, centre))


def _settles(model: Codec, given: Sequence[Start]) -> bool:
    return holds_meaning(model) and not any(isinstance(one, np.ndarray) for one in given)


def _unchanged(model: Codec, result: Combination, code: Codes, given: Sequence[Start]) -> bool:
    return result.text == own_words(model, *given)(decoded(model, code[None])[0])
