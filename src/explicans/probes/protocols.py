"""All that a probe knows of a model, and the checked calls that it makes."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explicans.metrics.latent.screening import Codes, Integers, block_members, checked_table
from explicans.realize.inflection import with_articles
from explicans.text.errors import InputError, quoted
from explicans.text.inputs import Given, SentenceLike, one_given, text_of
from explicans.text.records import Sentence
from explicans.text.words import join_words, split_words

Start = SentenceLike | NDArray[Any]  # a sentence, or its code [D]


@runtime_checkable
class Encoder(Protocol):
    """Optional are `blocks` (a slice by name), `tagger`, `sees_roles`, and `SentenceVAE`'s `stand_ins`,
    `difference`, `decode_path` and `binder`.

    `encode` is given strings; only a model whose `sees_roles` is true may be given a `Sentence`.
    """

    def encode(self, sentences: list[Any], /) -> ArrayLike:
        """[N, D]"""


@runtime_checkable
class Codec(Encoder, Protocol):
    def decode(self, codes: Codes, /) -> Sequence[str]:
        """A sentence, which may be empty, for each row of [N, D]."""


@runtime_checkable
class Tagger(Protocol):
    def tag(self, sentences: list[Any], /) -> Sequence[Sentence]:
        """Is given strings. Probes read each result's `roles` and `heads`."""


def checked_vectors(vectors: ArrayLike, count: int, name: str) -> Codes:
    codes = checked_table(vectors, name, np.float32)
    if len(codes) != count:
        raise InputError(f"{name} number {len(codes):,}, for {count:,} sentences")
    return codes


def encoded(model: Encoder, sentences: Sequence[Given]) -> Codes:
    if not isinstance(model, Encoder) or isinstance(model, str):
        raise InputError(f"the model must be an object with an encode method, not {quoted(model)}")
    inputs = list(sentences) if getattr(model, "sees_roles", False) else list(map(text_of, sentences))
    return checked_vectors(model.encode(inputs), len(inputs), "the model's vectors")


def code_of(model: Encoder, start: Start, name: str = "the sentence") -> Codes:
    if not isinstance(start, np.ndarray):
        return encoded(model, [one_given(start, name)])[0]  # type: ignore[no-any-return]
    if start.ndim != 1:
        raise InputError(f"{name} must be text or one code [D], not an array of shape {list(start.shape)}")
    return checked_vectors(start[None], 1, f"the values of {name}")[0]  # type: ignore[no-any-return]


def codes_of(model: Encoder, *starts: Start) -> list[Codes]:
    codes = [code_of(model, start, f"sentence {number}") for number, start in enumerate(starts, 1)]
    if len(widths := {len(code) for code in codes}) > 1:
        raise InputError(f"the codes differ in width: {', '.join(map(str, sorted(widths)))}")
    return codes


def require_decoder(model: object) -> None:
    if not isinstance(model, Codec):
        raise InputError(f"this probe writes sentences, and {type(model).__name__} has no decode method")


def decoded(model: Codec, codes: ArrayLike) -> list[str]:
    require_decoder(model)
    table = np.asarray(codes, dtype=np.float32)
    texts = list(model.decode(table)) if len(table) else []
    if len(texts) != len(table) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"the model's decode must give one string for each of {len(table):,} vectors")
    return texts


def own_words(model: object, *given: Start) -> Callable[[str], str]:
    """Puts back, in a decoded text, each given word that the model lacks and has read as another."""
    texts = [
        text_of(one_given(one, "the sentence")) for one in given if not isinstance(one, np.ndarray) and one
    ]
    words = sorted({word.lower() for text in texts for word in split_words(text)})
    read: dict[str, str] = model.stand_ins(words) if hasattr(model, "stand_ins") else {}
    # Where one word stands for two, there is no telling which it is.
    counts = Counter([*words, *read.values()])
    originals = {stand_in: word for word, stand_in in read.items() if counts[stand_in] == 1}

    def restored(text: str) -> str:
        if not originals or originals.keys().isdisjoint(written := split_words(text)):
            return text
        return join_words(with_articles([originals.get(word, word) for word in written]))

    return restored


def blocks_of(model: object, width: int) -> dict[str, Integers]:
    return block_members(getattr(model, "blocks", None), width)


def holds_meaning(model: object) -> bool:
    """A `topic` block marks a model whose blocks are sums of meanings, as those of `semantic` are."""
    return "topic" in (getattr(model, "blocks", None) or {})


def block_named(name: str, blocks: dict[str, Integers]) -> str:
    for known in blocks:
        if known.casefold() == str(name).casefold():
            return known
    has = f"its blocks are {', '.join(blocks)}" if blocks else "its latent is flat"
    raise InputError(f"the model has no block {quoted(name)}; {has}")
