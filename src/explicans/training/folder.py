"""The one model folder format: a JSON manifest, safetensors weights and a model card.

Finding a folder and reading its manifest import no torch, which takes seconds.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from explicans.backbones.hub import is_hub_id, revision_of, snapshot
from explicans.io.writing import replacing
from explicans.text.errors import ModelError, quoted
from explicans.training.migrations import migrated
from explicans.training.recipe import Recipe, flatten

if TYPE_CHECKING:
    from torch import Tensor, nn

FORMAT = 1
MANIFEST, CARD, CHECKPOINT, LOG = "manifest.json", "README.md", "checkpoint.safetensors", "log.jsonl"
LOCK = ".lock"
BUNDLED = Path(__file__).parent.parent / "bundled"
_LIBRARIES = ("explicans", "torch", "transformers", "accelerate")
_WEIGHTS = f"weights-{'[0-9a-f]' * 12}.safetensors"


class DataFile(BaseModel):
    name: str
    sha256: str

    @staticmethod
    def of(path: Path) -> "DataFile":
        """A folder's checksum covers its files' contents in name order."""
        digest = hashlib.sha256()
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file():
                with file.open("rb") as stream:
                    hashlib.file_digest(stream, lambda: digest)
        return DataFile(name=path.resolve().name, sha256=digest.hexdigest())


class Manifest(BaseModel):
    format: int = FORMAT
    kind: str
    recipe: dict[str, Any]
    backbones: list[str] = []
    backbone_fingerprints: dict[str, str] = {}  # by name; a backbone that has none is not checked
    tokenizer_fingerprints: dict[str, str] = {}  # likewise
    backbone_revisions: dict[str, str] = {}  # commits on the Hugging Face Hub
    data: list[DataFile] = []
    rows: dict[str, int] = {}  # used for "train" and "dev", and skipped, by reason
    run: dict[str, Any] = {}  # the step of these weights, their dev figures, the device
    libraries: dict[str, str] = {}
    weights_sha256: str = ""
    vocabulary: list[str] = []  # of a network that has no backbone to bring one, or a generator's shortlist

    @staticmethod
    def of(recipe: Recipe) -> "Manifest":
        """With all that follows from the recipe and the installed libraries."""
        table = recipe.model_dump(mode="json")
        backbones = [name for key, name in flatten(table).items() if key.endswith(".name")]
        libraries = {name: _version(name) for name in _LIBRARIES}
        return Manifest(kind=recipe.kind, recipe=table, backbones=backbones, libraries=libraries)

    @property
    def weights_file(self) -> str:
        return f"weights-{self.weights_sha256[:12]}.safetensors"

    def record_backbones(self, network: "nn.Module") -> None:
        self.backbone_fingerprints, self.tokenizer_fingerprints = _fingerprints(network, self.backbones)
        self.backbone_revisions = {name: commit for name in self.backbones if (commit := revision_of(name))}

    def check_backbones(self, network: "nn.Module", names: Sequence[str], origin: object) -> None:
        """That those of the backbones `names` which this model was trained on are as they were then."""
        weights, tokenizers = _fingerprints(network, names)
        for part, stored, found in (
            ("weights", self.backbone_fingerprints, weights),
            ("tokenizer's files", self.tokenizer_fingerprints, tokenizers),
        ):
            if changed := [name for name in found if stored.get(name, found[name]) != found[name]]:
                raise ModelError(
                    f"the {part} of the backbone {quoted(changed[0], 200)} have changed since {origin} was "
                    "trained on it; restore the earlier backbone, or train again"
                )


@dataclass(frozen=True)
class Contents:
    manifest: Manifest
    weights: dict[str, "Tensor"]
    card: str


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))


def find_folder(name: str | Path) -> Path:
    """A bundled model's name, a folder, or a Hugging Face id, in that order."""
    bundled = bundled_names()
    if isinstance(name, str) and name in bundled:
        return BUNDLED / name
    path = Path(name).expanduser()
    if path.exists():
        return path
    if is_hub_id(name):
        return snapshot(str(name), [MANIFEST, CARD, _WEIGHTS], [MANIFEST])
    fault = f"it is not a folder, nor one of {', '.join(bundled)}"
    raise ModelError(f"there is no model {quoted(name, 200)}: {fault}")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file() and (folder / CHECKPOINT).is_file():
        raise ModelError(f"{folder} has no model yet: its run stopped before its first evaluation; resume it")
    if not path.is_file():
        raise ModelError(f"{folder} is not a model folder: it has no {MANIFEST}")
    try:
        fields = json.loads(path.read_bytes())
        if (stored := fields["format"]) > FORMAT:
            raise ModelError(f"{folder} is in format {stored}, newer than {FORMAT}; upgrade explicans")
        return Manifest.model_validate(migrated(fields))
    except (ValueError, KeyError, TypeError, ValidationError):
        raise ModelError(f"{path} is damaged, or is not an Explicans manifest") from None


def read_folder(folder: Path) -> Contents:
    import safetensors.torch

    manifest = read_manifest(folder)
    path, card = folder / manifest.weights_file, folder / CARD
    stored = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(stored).hexdigest() != manifest.weights_sha256:
        raise ModelError(f"{path} is missing, cut off or changed: it does not match the manifest's checksum")
    try:
        weights = safetensors.torch.load(stored)
    except safetensors.SafetensorError:
        raise ModelError(f"{path} is not a safetensors file") from None
    return Contents(manifest, weights, card.read_text("utf-8", "replace") if card.exists() else "")


def claim_folder(folder: Path) -> None:
    """Make the folder, or check that writing a model there would destroy nothing else."""
    if folder.is_file():
        raise ModelError(f"{folder} is a file; a model needs a folder")
    if (folder / MANIFEST).exists():
        read_manifest(folder)
    elif not (folder / CHECKPOINT).exists():
        files, weights = set(folder.glob("[!.]*")), set(folder.glob(_WEIGHTS))
        unfinished = weights and weights | {folder / CARD}  # what a kill in the first save can leave
        if files - unfinished:
            raise ModelError(f"{folder} holds other files and no model; choose a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def sole_run(folder: Path) -> Iterator[None]:
    """Claim the folder, and keep other runs out of it. The system frees the lock of a run that is killed."""
    claim_folder(folder)
    with ExitStack() as held:
        if os.environ.get("RANK", "0") == "0":  # of the processes that torchrun starts, only the first writes
            try:
                held.enter_context(FileLock(folder / LOCK, blocking=False))
            except Timeout:
                advice = "wait for it to end, or choose another folder"
                raise ModelError(f"another run is writing into {folder}; {advice}") from None
        yield


def write_folder(folder: Path, contents: Contents) -> None:
    """Weights are stored in half precision.

    They are named after their checksum and the manifest is replaced last, so that at every moment the folder
    holds one whole model, the old or the new.
    """
    import safetensors.torch

    claim_folder(folder)
    halved = {}
    for name, value in contents.weights.items():
        halved[name] = (value.half() if value.is_floating_point() else value).cpu().contiguous()
        if (halved[name].isinf() != value.isinf().cpu()).any():
            raise ModelError(f"the weights of {name} are too large to store in half precision")
    stored = safetensors.torch.save(halved)
    manifest = contents.manifest.model_copy(update={"weights_sha256": hashlib.sha256(stored).hexdigest()})
    described = (manifest.model_dump_json(indent=1) + "\n").encode()
    files = {manifest.weights_file: stored, CARD: contents.card.encode(), MANIFEST: described}
    for name, content in files.items():
        with replacing(folder / name) as partial:
            partial.write_bytes(content)
    for path in folder.glob(_WEIGHTS):
        if path.name != manifest.weights_file:
            path.unlink()


def _fingerprints(network: "nn.Module", names: Sequence[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Of the backbones' weights, and of their tokenizers."""
    from explicans.backbones.pretrained import backbone_fingerprints
    from explicans.backbones.subwords import Subwords

    return backbone_fingerprints(network), {name: Subwords(name).fingerprint for name in names}


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:  # run from a source tree
        return "not installed"
