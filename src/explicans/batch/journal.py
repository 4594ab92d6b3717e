"""The results of a bulk job's finished chunks, kept beside its output until that is whole."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

_ARITHMETIC = ("EXPLICANS_FLOAT32", "ATEN_CPU_CAPABILITY", "ONEDNN_MAX_CPU_ISA")  # each moves probabilities


class Journal:
    """A chunk's file is named after its rows and the job's settings, so a change to either is worked afresh.

    A resumed job writes its output again from the first row. No format thus needs appending to, and no row
    can be lost or repeated.
    """

    def __init__(
        self, output: Path, settings: Callable[[], object], on_resume: Callable[[Path], None]
    ) -> None:
        self.folder = output.with_name(f".{output.name}.progress")
        setup = version("explicans"), list(map(os.environ.get, _ARITHMETIC))
        self._job = cache(lambda: (setup, settings()))  # late, since it loads the model
        self._on_resume = cache(on_resume)  # so that it is told once

    def read(self, chunk: object) -> Sequence[Any] | None:
        try:
            kept: list[Any] = json.loads(self._path(chunk).read_bytes())
        except (FileNotFoundError, ValueError):  # a file that a kill cut short is not JSON
            return None
        self._on_resume(self.folder)
        return kept

    def write(self, chunk: object, results: Sequence[Any]) -> None:
        self.folder.mkdir(exist_ok=True)
        self._path(chunk).write_text(json.dumps(results))

    def discard(self) -> None:
        if self.folder.is_dir():
            shutil.rmtree(self.folder)

    def _path(self, chunk: object) -> Path:
        return self.folder / f"{hashlib.sha256(ascii((self._job(), chunk)).encode()).hexdigest()}.json"
