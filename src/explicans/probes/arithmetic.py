"""Sums, differences and products of codes: Zhang, Carvalho, Pratt-Hartmann and Freitas, 2022, Table 6."""

from collections.abc import Callable
from dataclasses import dataclass, field

from explicans.metrics.latent.screening import Codes
from explicans.probes.corpus import CorpusLike
from explicans.probes.protocols import Codec, Start, codes_of, decoded
from explicans.probes.traversal import Traversal, traverse
from explicans.text.errors import InputError, quoted

Operator = Callable[[Codes, Codes], Codes]
OPERATORS: dict[str, Operator] = {
    "add": lambda first, second: first + second,
    "subtract": lambda first, second: first - second,
    "product": lambda first, second: first * second,
    "mean": lambda first, second: (first + second) / 2,
}


@dataclass(frozen=True)
class Combination:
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
    """`operator` is add, subtract, product (element by element) or mean."""
    apply = OPERATORS[parse_operator(operator)]
    return _around(model, apply(*codes_of(model, first, second)), corpus)


def analogy(
    model: Codec, first: Start, second: Start, third: Start, *, corpus: CorpusLike | None = None
) -> Combination:
    """What is to `third` as `second` is to `first`: second - first + third."""
    a, b, c = codes_of(model, first, second, third)
    return _around(model, b - a + c, corpus)


def _around(model: Codec, code: Codes, corpus: CorpusLike | None) -> Combination:
    text = decoded(model, code[None])[0]
    return Combination(text, code, [] if corpus is None else traverse(model, corpus, code))
