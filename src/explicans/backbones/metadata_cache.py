"""What is made of a backbone's files, kept so that later runs need not import transformers, or fit again."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from huggingface_hub import constants

from explicans.io.writing import write_text
from explicans.text.errors import InputError

_FORMAT = 1
_RELEASE = version("transformers")


def cached_conversion(name: str, folder: Path, what: str, make: Callable[[], Any]) -> Any:
    """`make()`, as JSON gives it back. Only a commit of the Hub is kept, since a folder may change."""
    if Path(name).expanduser().is_dir():
        return json.loads(json.dumps(make()))
    key = hashlib.sha256(repr((_FORMAT, _RELEASE, name, folder.name, what)).encode()).hexdigest()[:24]
    path = Path(constants.HF_ASSETS_CACHE, "explicans", f"{key}.json")
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    text = json.dumps(make())
    with suppress(OSError, InputError):  # a cache that cannot be written costs only time
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, [text])
    return json.loads(text)
