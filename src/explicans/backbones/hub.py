"""From a name to a folder with all its files. A model that is whole in the cache makes no network call."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from huggingface_hub import HfApi, RepoFile, get_cached_repo_tree, is_offline_mode, snapshot_download
from huggingface_hub.errors import (
    CachedRepoTreeNotFoundError,
    GatedRepoError,
    HFValidationError,
    IncompleteSnapshotError,
)
from huggingface_hub.utils import filter_repo_objects  # type: ignore[attr-defined]
from safetensors import SafetensorError, safe_open

from explicans.text.errors import ModelError, quoted

# The backbones that the packaged recipes name. A model folder records the revision of any other.
REVISIONS = {
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    "google-bert/bert-base-cased": "cd5ef92a9fb2f889e972770a36d4ed042daf221e",
    "google-t5/t5-small": "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_BACKBONE = ("*.json", "*.txt", "*.model", "*.spm", "model*.safetensors", "*/model.safetensors")
_OLDER_WEIGHTS = "*pytorch_model*.bin"
_OTHER_RUNTIMES = ["checkpoint*/*", "coreml/*", "onnx/*", "openvino/*", "runs/*"]
_ESSENTIAL = ("config.json", "model.safetensors", "tokenizer_config.json", "tokenizer.json")

_revisions: ContextVar[Mapping[str, str]] = ContextVar("revisions", default=REVISIONS)


@contextmanager
def pinned(revisions: Mapping[str, str]) -> Iterator[None]:
    """Within this block, these names mean these commits."""
    before = _revisions.set({**REVISIONS, **revisions})
    try:
        yield
    finally:
        _revisions.reset(before)


def is_hub_id(name: str | Path) -> bool:
    """Whether it reads `owner/name` and is no path on this machine."""
    if isinstance(name, Path) or name.count("/") != 1:
        return False
    return name[0] not in "./~" and not Path(name).parent.is_dir()


def backbone_folder(name: str, essential: Sequence[str] = ()) -> Path:
    """A folder as it is, or a Hugging Face id's. Pickled weights are fetched only for want of others."""
    if (path := Path(name).expanduser()).is_dir():
        return path
    essential = [*_ESSENTIAL, *essential]
    folder = snapshot(name, _BACKBONE, essential)
    if any(folder.glob("*.safetensors")):
        return folder
    return snapshot(name, [*_BACKBONE, _OLDER_WEIGHTS], essential)


def revision_of(name: str) -> str | None:
    """The commit that this name now means. A folder has none."""
    return None if Path(name).expanduser().is_dir() else backbone_folder(name).name


def snapshot(name: str, patterns: Sequence[str], essential: Sequence[str]) -> Path:
    """The cache's folder for a Hugging Face id, with every file that matches `patterns` whole in it.

    The cache lists a snapshot's files and their sizes. One that transformers filled has no list, and serves
    if it has the `essential` files.
    """
    revision, faults = _revisions.get().get(name), []
    if folder := _cached(name, revision):
        if not (faults := _faults(folder, name, patterns, essential)):
            return folder
        for path in (folder / file for file in faults):
            path.resolve().unlink(missing_ok=True)  # a cut blob would only be linked again
            path.unlink(missing_ok=True)
    try:
        if not is_offline_mode():
            size = f"{max(_missing_bytes(name, revision, patterns, folder) / 1e6, 1):,.0f} MB"
            print(
                f"Fetching {quoted(name, 200)} ({size}) from Hugging Face, for this first use only.",
                file=sys.stderr,
            )
        found = snapshot_download(
            name, revision=revision, allow_patterns=list(patterns), ignore_patterns=_OTHER_RUNTIMES
        )
    except Exception as error:  # the hub's clients share no base class for their faults
        raise _unavailable(name, faults, error) from error
    if faults := _faults(Path(found), name, patterns, essential):  # offline, it gives what it has
        raise _unavailable(name, faults, None)
    return Path(found)


def damaged(folder: Path) -> list[str]:
    """The settings and weights that do not parse, as a file does not once it is cut."""
    names = []
    for path in sorted([*folder.glob("*.json"), *folder.glob("*/*.json"), *folder.glob("*.safetensors")]):
        try:
            json.loads(path.read_bytes()) if path.suffix == ".json" else safe_open(path, "numpy")
        except (OSError, ValueError, SafetensorError):
            names.append(path.relative_to(folder).as_posix())
    return names


def _cached(name: str, revision: str | None) -> Path | None:
    try:
        return Path(snapshot_download(name, revision=revision, local_files_only=True))
    except IncompleteSnapshotError as error:
        return Path(error.snapshot_path)
    except (OSError, HFValidationError):
        return None


def _missing_bytes(name: str, revision: str | None, patterns: Sequence[str], folder: Path | None) -> int:
    listed = HfApi().list_repo_tree(name, revision=revision, recursive=True)
    sizes = {file.path: file.size for file in listed if isinstance(file, RepoFile)}
    return sum(sizes[file] for file in _wanted(sizes, patterns) if not (folder and (folder / file).exists()))


def _wanted(files: Iterable[str], patterns: Sequence[str]) -> Iterable[str]:
    return filter_repo_objects(files, allow_patterns=list(patterns), ignore_patterns=_OTHER_RUNTIMES)


def _faults(folder: Path, name: str, patterns: Sequence[str], essential: Sequence[str]) -> list[str]:
    """The files that are missing or cut."""
    try:
        sizes = {file.path: file.size for file in get_cached_repo_tree(name, revision=folder.name)}
    except CachedRepoTreeNotFoundError:
        return [file for file in essential if not (folder / file).exists()] + damaged(folder)
    paths = {file: folder / file for file in _wanted(sizes, patterns)}
    return [file for file, path in paths.items() if not path.exists() or path.stat().st_size != sizes[file]]


def _unavailable(name: str, faults: Sequence[str], error: Exception | None) -> ModelError:
    if faults:
        return ModelError(
            f"the cached copy of {quoted(name, 200)} is incomplete: {', '.join(faults)} "
            f"{'is' if len(faults) == 1 else 'are'} missing or cut off, and could not be downloaded. "
            "Run this again with a connection to huggingface.co"
        )
    if error and any(isinstance(own, GatedRepoError) for own in (error, error.__cause__)):
        return ModelError(
            f"{quoted(name, 200)} is gated: accept its terms at https://huggingface.co/{name}, and then run "
            "`hf auth login` or set HF_TOKEN"
        )
    cause = str(error).strip().partition("\n")[0]
    return ModelError(
        f"{quoted(name, 200)} is not a folder, and could not be downloaded. Check its name; its first use "
        f"needs a connection to huggingface.co. ({cause})"
    )
