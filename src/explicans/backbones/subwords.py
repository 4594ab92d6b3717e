"""A backbone's tokenizer, loaded whole or not at all."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

from explicans.backbones.hub import backbone_folder
from explicans.backbones.pretrained import from_folder
from explicans.text.errors import ModelError, quoted, warn
from explicans.text.words import plain_quotes

_SAMPLE = """The quick dog isn't sleeping: Two WOMEN, 37 herons and a zookeeper (in Nairobi) watched x-rays
of photosynthesis; nobody knows whether evaporation causes friction, or if a man is a kind of animal!"""


class Subwords:
    """A backbone's tokenizer. A special token's name in a user's text, such as `</s>`, stays text."""

    def __init__(self, name: str) -> None:
        folder = backbone_folder(name)
        self.tokenizer = _tokenizer(name, folder, *(path.stat().st_mtime_ns for path in folder.iterdir()))
        self._special = re.compile("|".join(map(re.escape, self.tokenizer.all_special_tokens)))

    def __call__(self, texts: Sequence[str], seconds: Sequence[str] | None = None) -> list[list[int]]:
        if not texts:
            return []
        encoded = self.tokenizer(self.escaped(texts), seconds and self.escaped(seconds), verbose=False)
        ids: list[list[int]] = encoded.input_ids
        return ids

    @property
    def fingerprint(self) -> str:
        """A hash of what it does to one text. Saved manifests rely on it staying as it is."""
        return hashlib.sha256(repr(self([_SAMPLE])).encode()).hexdigest()[:16]

    def lacks(self, texts: Sequence[str]) -> list[bool]:
        """Whether some of each text becomes the unknown token."""
        unknown = self.tokenizer.unk_token_id
        return [unknown in ids for ids in self(texts)]

    def align(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """A sentence's ids, with the backbone's own marks around them, and where each word starts."""
        encoded = self.tokenizer(self.escaped(words), is_split_into_words=True, verbose=False)
        starts = {word: index for index, word in reversed(list(enumerate(encoded.word_ids())))}
        # A word of characters that the tokenizer discards has no subword, and reads the opening mark.
        return encoded.input_ids, [starts.get(word, 0) for word in range(len(words))]

    def places(self, *texts: str) -> list[tuple[int, int, int]]:
        """For each subword of a pair: its text's number, or -1 for a mark, and its characters there."""
        plain = list(map(plain_quotes, texts))
        encoded = self.tokenizer(*self.escaped(plain), return_offsets_mapping=True, verbose=False)
        breaks = [
            [name.start() + at + 1 for at, name in enumerate(self._special.finditer(one))] for one in plain
        ]
        return [
            (-1, 0, 0)
            if text is None
            else (text, start - bisect_left(breaks[text], start), end - bisect_left(breaks[text], end))
            for text, (start, end) in zip(encoded.sequence_ids(), encoded.offset_mapping, strict=True)
        ]

    def escaped(self, texts: Sequence[str]) -> list[str]:
        """A SentencePiece vocabulary holds those names as ordinary pieces too, so a space must break them."""
        return [self._special.sub(lambda name: f"{name[0][:1]} {name[0][1:]}", text) for text in texts]


@lru_cache(maxsize=16)
def _tokenizer(name: str, folder: Path, *modified: int) -> Any:
    """Shared by the models that use it, until its files are `modified`."""
    tokenizer = from_folder(AutoTokenizer.from_pretrained, name, folder, split_special_tokens=True)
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
