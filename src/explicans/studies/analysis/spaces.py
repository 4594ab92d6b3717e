"""The models under test, however they were given: by name, as an object, or as vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explicans.backbones.embedder import MODULES, Embedder
from explicans.backbones.hub import is_hub_id, snapshot
from explicans.io.vectors import is_npy, read_vectors
from explicans.metrics.latent.screening import Codes, checked_table
from explicans.models import unwrap
from explicans.models.explainer import Explainer
from explicans.models.kinds import load_any
from explicans.models.model import Model
from explicans.models.vae import SentenceVAE
from explicans.probes.protocols import Codec, Encoder, blocks_of, decoded
from explicans.studies.analysis.dataset import Dataset
from explicans.studies.controls import untrained
from explicans.studies.evaluation import Progress, in_chunks
from explicans.text.errors import InputError, ModelError, quoted
from explicans.training.folder import MANIFEST


class Decoder:
    """A model that decodes no code twice, however many probes ask, and counts what it writes."""

    def __init__(self, model: Codec) -> None:
        self._model, self.count = model, 0
        self._texts: dict[bytes, str] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def encode(self, sentences: list[Any], /) -> ArrayLike:
        return self._model.encode(sentences)

    def decode(self, codes: Codes, /) -> list[str]:
        keys = [blake2b(code.tobytes(), digest_size=16).digest() for code in codes]
        new = {key: at for at, key in enumerate(keys) if key not in self._texts}
        self._texts.update(zip(new, decoded(self._model, codes[list(new.values())]), strict=True))
        self.count += len(new)
        return [self._texts[key] for key in keys]

    def samples(self, count: int, seed: int) -> list[str]:
        """From its prior, which only our own models are known to have."""
        texts = self._model.sample(count, seed) if isinstance(self._model, SentenceVAE) else []
        self.count += len(texts)
        return texts


@dataclass(frozen=True)
class LatentSpace:
    """`codes` has a row for each sentence of the dataset.

    `encoder` is the model, if it can encode other sentences, and `codec` if it can decode too.
    """

    name: str
    codes: Codes
    codec: Decoder | None = None
    blocks: dict[str, list[int]] = field(default_factory=dict)
    caveats: list[str] = field(default_factory=list)
    encoder: Encoder | None = None


def load_encoder(given: Any, device: str | None = None) -> Any:
    """A name or path as its model or its array. Anything else is taken to be one of the two already."""
    if not isinstance(given, str | Path):
        return given
    if is_npy(given):
        return np.array([vector for _, vector in read_vectors(given)])
    folder = _settings_folder(given)
    if folder and (folder / MODULES).exists():
        return Embedder(str(given), device)
    if folder and not (folder / MANIFEST).exists():
        raise ModelError(
            f"{quoted(given, 200)} is neither an Explicans model nor a sentence-transformers one: "
            f"it has no {MANIFEST} and no {MODULES}. Encode the sentences yourself and give --vectors"
        )
    model = load_any(given, device)
    if not hasattr(model, "encode"):
        kind = unwrap(model).recipe.kind
        raise InputError(f"{quoted(given, 200)} is a {kind}, which has no latent space to analyse")
    return model


def from_vectors(name: str, vectors: Any, dataset: Dataset) -> LatentSpace:
    if not hasattr(vectors, "__len__"):
        raise InputError(f"{quoted(name)} must be a model with `encode`, or numbers of shape [N, D]")
    return LatentSpace(name, _checked(name, vectors, dataset.rows, dataset.name)[dataset.kept])


def from_model(name: str, model: Any, dataset: Dataset, report: Progress) -> LatentSpace:
    items: list[Any] = dataset.texts
    caveats = []
    if isinstance(model, Explainer):
        items = dataset.pairs
        if unwrap(model).recipe.latent.mixture:
            caveats.append("Its prior has a component for each label, so z holds its prediction by design.")
    elif getattr(model, "sees_roles", False):
        items = dataset.sentences
        caveats.append("Its encoder is given the roles that it is scored on.")
    elif objective_of(model) == "supervised":
        caveats.append("It was trained on the kind of roles that it is scored on.")

    def encode(chunk: Sequence[Any]) -> Codes:
        return _checked(name, model.encode(chunk), len(chunk), "the batch that it was given")

    rows = in_chunks(report, f"{name}: encoding", encode, items)
    if len(set(map(len, rows))) > 1:
        raise InputError(f"the vectors of {quoted(name)} change their width from batch to batch")
    codes = np.array(rows)
    blocks = {str(key): at.tolist() for key, at in blocks_of(model, codes.shape[1]).items()}
    codec = Decoder(model) if isinstance(model, Codec) else None
    return LatentSpace(name, codes, codec, blocks, caveats, None if isinstance(model, Explainer) else model)


def objective_of(model: object) -> str | None:
    """How one of our VAEs was trained, whatever it is called."""
    return unwrap(model).recipe.objective if isinstance(model, SentenceVAE) else None


def control_of(name: str, model: Any, dataset: Dataset, report: Progress) -> LatentSpace:
    if not isinstance(model, Model):
        raise InputError(
            "only an Explicans model can be built again untrained; add your own as another model"
        )
    fresh = untrained(model)
    if isinstance(fresh, SentenceVAE) and isinstance(model, SentenceVAE) and model.sees_roles:
        fresh.tagger = model.tagger
    return from_model(name, fresh, dataset, report)


def _checked(name: str, vectors: Any, count: int, source: str) -> Codes:
    codes = checked_table(vectors, f"the vectors of {quoted(name)}", np.float32)
    if len(codes) != count:
        raise InputError(
            f"{quoted(name)} has {len(codes):,} vectors, but {source} has {count:,} rows; "
            "there must be one for each, in order, repeats included"
        )
    return codes


def _settings_folder(name: str | Path) -> Path | None:
    """The small files that say what kind of model a folder or a Hugging Face id is."""
    if is_hub_id(name):
        return snapshot(str(name), [MANIFEST, MODULES], [MODULES])
    path = Path(name).expanduser()
    return path if (path / MODULES).exists() else None
