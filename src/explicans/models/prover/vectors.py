"""Each text is embedded once. Recent vectors stay in memory, and a corpus's in a file in the cache."""

import hashlib
import sqlite3
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explicans.backbones.embedder import MODULES, Embedder
from explicans.backbones.hub import backbone_folder, pinned
from explicans.backbones.subwords import Subwords
from explicans.batch.streaming import chunks
from explicans.corpora.downloads import cache_folder
from explicans.text.errors import warn

KEPT_FROM = 256  # fewer texts than this take about a second to embed, and are not worth a file
_IN_MEMORY = 50_000
_CHUNK = 2_048  # what a kill can lose
_SELECT = "SELECT vector FROM vectors WHERE text = ?"

Report = Callable[[str, int, int | None], None]  # what is being done, how much is done, and out of how much
_Vectors = dict[str, NDArray[np.float16]]


class Vectors:
    """The file holds checksums and vectors, never text. SQLite makes it safe to share, and to interrupt.

    Every vector is rounded as the file rounds it, so a result is the same with the file or without.
    """

    def __init__(self, name: str, device: str, revisions: Mapping[str, str]) -> None:
        self._name, self._device, self._revisions = name, device, revisions
        self._recent: _Vectors = {}
        self._usable = True
        self.report: Report = lambda *_: None
        with pinned(revisions):
            folder = backbone_folder(name, [MODULES]).resolve()
        files = sorted((file.name, file.stat().st_mtime_ns) for file in folder.iterdir() if file.is_file())
        self.path = cache_folder() / "vectors" / f"{_checksum(ascii((str(folder), files))).hex()[:16]}.sqlite"

    def __call__(self, texts: Sequence[str], keep: bool = False) -> NDArray[np.float32]:
        """Unit vectors. With `keep`, those of a long list go into the file."""
        distinct = dict.fromkeys(texts)
        keep = keep and len(distinct) >= KEPT_FROM
        found = {text: self._recent[text] for text in distinct if text in self._recent and not keep}
        found |= self._read([text for text in distinct if text not in found])
        new = [text for text in distinct if text not in found]
        if keep and len(new) > _CHUNK:
            print(f"Embedding {len(new):,} texts, for this first use only.", file=sys.stderr)
        for number, chunk in enumerate(chunks(sorted(new, key=len), _CHUNK)):
            if len(new) > _CHUNK:
                self.report("reading the facts", number * _CHUNK, len(new))
            encoded = self._embedder.encode(chunk)
            unit = encoded / np.linalg.norm(encoded, axis=1, keepdims=True).clip(1e-9)
            found |= (vectors := dict(zip(chunk, unit.astype(np.float16), strict=True)))
            if keep:
                self._write(vectors)
        if len(self._recent) + len(found) > _IN_MEMORY:
            self._recent.clear()
        if len(found) <= _IN_MEMORY:
            self._recent |= found
        return np.array([found[text] for text in texts], np.float32)

    @cached_property
    def subwords(self) -> Subwords:
        with pinned(self._revisions):
            return Subwords(self._name)

    @cached_property
    def _embedder(self) -> Embedder:
        with pinned(self._revisions):
            return Embedder(self._name, self._device)

    def _read(self, texts: Sequence[str]) -> _Vectors:
        found: _Vectors = {}
        with self._doing_without():
            if texts and self._usable and self.path.exists():
                with self._opened() as file:
                    for text in texts:
                        if row := file.execute(_SELECT, [_checksum(text)]).fetchone():
                            found[text] = np.frombuffer(row[0], "<f2")
        return found

    def _write(self, vectors: _Vectors) -> None:
        if self._usable:
            rows = [(_checksum(text), vector.astype("<f2").tobytes()) for text, vector in vectors.items()]
            with self._doing_without():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with self._opened() as file:
                    file.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=60)) as file, file:
            file.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
            yield file

    @contextmanager
    def _doing_without(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self._usable = False
            advice = "delete it, or move the cache with EXPLICANS_CACHE"
            warn(f"{self.path} cannot be used ({error}), so facts are embedded afresh each time; {advice}")


def _checksum(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()
