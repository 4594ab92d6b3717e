"""Encoded corpora and their maps, kept on disk between starts."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from zipfile import BadZipFile, ZipFile

from explicans.corpora.downloads import cache_folder
from explicans.io.writing import replacing
from explicans.text.errors import InputError, warn
from explicans.text.inputs import Given
from explicans.training.folder import Manifest

_FORMAT = 1  # raise it when a file's contents or the map's layout change
_MOST_BYTES = 2_000_000_000  # beyond these, the files that were used longest ago are deleted


class Store:
    """The files for one VAE, tagger and corpus. A manifest holds its weights' checksum.

    A file is replaced in one step, and zip checks what it reads, so a damaged one is only ever made again.
    """

    def __init__(self, manifests: Sequence[Manifest], sentences: Sequence[Given]) -> None:
        made_by = [_FORMAT, version("explicans"), version("scikit-learn")]
        described = json.dumps([made_by, [one.model_dump(mode="json") for one in manifests]]).encode()
        self._key = hashlib.sha256(described + as_json(sentences)).hexdigest()[:24]
        self._folder = cache_folder() / "maps"

    def read(self, part: str, *names: str) -> list[bytes] | None:
        path = self._folder / f"{self._key}.{part}.zip"
        try:
            with ZipFile(path) as file:
                contents = list(map(file.read, names))
        except (OSError, BadZipFile, KeyError, EOFError, ValueError, RuntimeError):
            return None
        with suppress(OSError):
            path.touch()
        return contents

    def write(self, part: str, contents: Mapping[str, bytes]) -> None:
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)  # the files hold the corpus's sentences
            with replacing(self._folder / f"{self._key}.{part}.zip") as draft, ZipFile(draft, "w") as file:
                for name, content in contents.items():
                    file.writestr(name, content)
            self._prune()
        except InputError:  # another server is storing the same
            pass
        except OSError as error:
            advice = "EXPLICANS_CACHE moves the cache"
            warn(f"{self._folder} cannot be written ({error.strerror}), so each start maps afresh; {advice}")

    def _prune(self) -> None:
        size = 0
        for path in sorted(self._folder.glob("*.zip*"), key=lambda path: -path.stat().st_mtime):
            size += path.stat().st_size
            if size > _MOST_BYTES and self._key not in path.name:
                path.unlink()


def as_json(sentences: Sequence[Given]) -> bytes:
    return json.dumps(sentences, default=asdict).encode()
