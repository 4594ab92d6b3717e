"""A backbone's tokenizer, loaded whole or not at all."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from explicans.backbones.hub import backbone_folder
from explicans.backbones.metadata_cache import cached_conversion
from explicans.backbones.pretrained import auto, from_folder
from explicans.text.errors import ModelError, quoted, warn
from explicans.text.words import plain_quotes

_SAMPLE = """The quick dog isn't sleeping: Two WOMEN, 37 herons and a zookeeper (in Nairobi) watched x-rays
of photosynthesis; nobody knows whether evaporation causes friction, or if a man is a kind of animal!"""


class Marks(NamedTuple):
    """A tokenizer's own tokens. Each but `every` is an id, or None."""

    every: dict[str, int]
    unk: Any
    pad: Any
    bos: Any
    eos: Any
    cls: Any
    sep: Any
    mask: Any


class Subwords:
    """A backbone's tokenizer. A special token's name in a user's text, such as `</s>`, stays text.

    transformers builds it once, and the `backend` then does the work, where the tokenizer has one.
    """

    def __init__(self, name: str) -> None:
        folder = backbone_folder(name)
        self._files = name, folder, tuple(path.stat().st_mtime_ns for path in folder.iterdir())
        self.backend, self.marks, self.size, self._tidies = _parts(*self._files)
        self._special = re.compile("|".join(map(re.escape, self.marks.every)))

    def __call__(self, texts: Sequence[str], seconds: Sequence[str] | None = None) -> list[list[int]]:
        first, second = self.escaped(texts), self.escaped(seconds or ())
        if self.backend:
            given = list(zip(first, second, strict=True)) if second else first
            return [one.ids for one in self.backend.encode_batch_fast(given)]
        return _stock(*self._files)(first, second or None, verbose=False).input_ids if texts else []

    def bare(self, text: str) -> list[int]:
        """Without the backbone's marks around it, and with nothing escaped."""
        if self.backend:
            return list(self.backend.encode(text, add_special_tokens=False).ids)
        return list(_stock(*self._files)(text, add_special_tokens=False, verbose=False).input_ids)

    def text(self, ids: Sequence[int], tidy: bool = True) -> str:
        """With `tidy`, spaces before punctuation go if the tokenizer's settings say so."""
        tidy = tidy and self._tidies
        if self.backend and not tidy:
            return str(self.backend.decode(list(ids), skip_special_tokens=False))
        return str(_stock(*self._files).decode(list(ids), clean_up_tokenization_spaces=tidy))

    def vocabulary(self) -> dict[str, int]:
        return dict((self.backend or _stock(*self._files)).get_vocab())

    @property
    def fingerprint(self) -> str:
        """A hash of what it does to one text. Saved manifests rely on it staying as it is."""
        return hashlib.sha256(repr(self([_SAMPLE])).encode()).hexdigest()[:16]

    def lacks(self, texts: Sequence[str]) -> list[bool]:
        """Whether some of each text becomes the unknown token."""
        return [self.marks.unk in ids for ids in self(texts)]

    def align(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """A sentence's ids, with the backbone's own marks around them, and where each word starts."""
        encoded = self.backend.encode(self.escaped(words), is_pretokenized=True)
        starts = {word: index for index, word in reversed(list(enumerate(encoded.word_ids)))}
        # A word of characters that the tokenizer discards has no subword, and reads the opening mark.
        return encoded.ids, [starts.get(word, 0) for word in range(len(words))]

    def places(self, *texts: str) -> list[tuple[int, int, int]]:
        """For each subword of a pair: its text's number, or -1 for a mark, and its characters there."""
        plain = list(map(plain_quotes, texts))
        encoded = self.backend.encode(*self.escaped(plain))
        breaks = [
            [name.start() + at + 1 for at, name in enumerate(self._special.finditer(one))] for one in plain
        ]
        return [
            (-1, 0, 0)
            if text is None
            else (text, start - bisect_left(breaks[text], start), end - bisect_left(breaks[text], end))
            for text, (start, end) in zip(encoded.sequence_ids, encoded.offsets, strict=True)
        ]

    def escaped(self, texts: Sequence[str]) -> list[str]:
        """A SentencePiece vocabulary holds those names as ordinary pieces too, so a space must break them."""
        return [self._special.sub(lambda name: f"{name[0][:1]} {name[0][1:]}", text) for text in texts]


@lru_cache(maxsize=16)
def _parts(name: str, folder: Path, modified: tuple[int, ...]) -> tuple[Any, Marks, int, bool]:
    """Shared by the models that use it, until its files are `modified`."""

    def described() -> list[Any]:
        own = _stock(name, folder, modified)
        every = {token: own.convert_tokens_to_ids(token) for token in own.all_special_tokens}
        marks = [every, *(getattr(own, f"{mark}_token_id") for mark in Marks._fields[1:])]
        backend = own.backend_tokenizer.to_str() if own.is_fast else None
        return [backend, marks, len(own), bool(own.clean_up_tokenization_spaces)]

    backend, marks, size, tidies = cached_conversion(name, folder, "tokenizer", described)
    return backend and _backend(backend), Marks(*marks), size, tidies


@lru_cache(maxsize=4)
def _backend(described: str) -> Any:
    """Backbones of one family have the same."""
    backend: Any = Tokenizer.from_str(described)
    backend.no_truncation()
    backend.no_padding()
    backend.encode_special_tokens = True
    return backend


@lru_cache(maxsize=16)
def _stock(name: str, folder: Path, modified: tuple[int, ...]) -> Any:
    tokenizer = from_folder(auto("AutoTokenizer"), name, folder, split_special_tokens=True)
    # Given none of its files, transformers builds a tokenizer that knows no word, and reports success.
    older = [file for file in tokenizer.vocab_files_names.values() if file != "tokenizer.json"]
    whole = all((folder / file).exists() for file in older) and (older or not tokenizer.vocab_files_names)
    if not whole and not (folder / "tokenizer.json").exists():
        instead = f", nor {' with '.join(older)}" if older else ""
        raise ModelError(
            f"the backbone {quoted(name, 200)} has no tokenizer: {folder} has no tokenizer.json{instead}. "
            "Save its tokenizer there with save_pretrained"
        )
    if not (folder / "tokenizer_config.json").exists():
        warn(f"{quoted(name, 200)} has no tokenizer_config.json, so settings such as letter case are guessed")
    return tokenizer
