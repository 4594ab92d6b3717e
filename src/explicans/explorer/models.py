"""The models of one server. Each loads on first use, and all run on one thread, in the order of asking."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from explicans.explorer.work import Lane
from explicans.models import unwrap
from explicans.text.errors import InputError, quoted
from explicans.text.inputs import Given
from explicans.training.folder import find_folder, read_manifest

if TYPE_CHECKING:
    from explicans import Checker, Concluder, Explainer, Prover, SentenceVAE

# A tracer is a concluder that says where each part of its conclusion came from.
_BUNDLED = {
    "explainer": "explainer",
    "vae": "slots",
    "concluder": "text",
    "tracer": "latent",
    "checker": "checker",
    "prover": "prover",
}
_VIEWED = "semantic"  # by the page, and by the routes from text to text


def names_by_kind(models: Iterable[str]) -> dict[str, str]:
    """Each model's name under its kind, which its manifest gives."""
    names: dict[str, str] = {}
    for name in models:
        manifest = read_manifest(find_folder(name))
        traces = manifest.kind == "concluder" and any(map(manifest.recipe.get, ("infer", "pointer")))
        kind = "tracer" if traces else manifest.kind
        if kind not in (*_BUNDLED, "tagger"):
            raise InputError(f"{quoted(name, 200)} is of kind {kind}, which the explorer does not use")
        if kind in names:
            raise InputError(f"--model names two of kind {manifest.kind}: {names[kind]} and {name}")
        names[kind] = name
    return {"concluder": names["tracer"], **names} if "tracer" in names else names


class ServedModels:
    """The models may be touched only by jobs of `worker`. The rest belongs to the server's event loop."""

    def __init__(self, names: Mapping[str, str], sentences: list[Given], corpus: str, device: str) -> None:
        self.worker = Lane("models")
        self.waiting = 0
        self.sentences, self.corpus = sentences, Path(corpus).name or corpus
        self.names = {**_BUNDLED, **names}
        self.viewed = names.get("vae", _VIEWED)
        self._device = device
        self._models: dict[str, Any] = {}

    @property
    def explainer(self) -> "Explainer":
        return cast("Explainer", self._model("explainer", self.names["explainer"]))

    @property
    def checker(self) -> "Checker":
        return cast("Checker", self._model("checker", self.names["checker"]))

    @property
    def vae(self) -> "SentenceVAE":
        return self.vae_named(self.names["vae"])

    @property
    def text_vae(self) -> "SentenceVAE":
        return self.vae_named(self.viewed)

    def vae_named(self, name: str) -> "SentenceVAE":
        vae = cast("SentenceVAE", self._model("vae", name))
        vae.tagger = self._model("tagger", self.names.get("tagger", unwrap(vae).recipe.tagger))
        return vae

    @property
    def prover(self) -> "Prover":
        prover = cast("Prover", self._model("prover", self.names["prover"]))
        unwrap(prover).concluder = self._model("concluder", unwrap(prover).recipe.concluder)
        return prover

    def concluder(self, kind: str) -> "Concluder":
        """It is handed the VAE that its recipe names, or it would load a second copy."""
        concluder = cast("Concluder", self._model("concluder", self.names[kind]))
        pipeline = unwrap(concluder)
        if pipeline.recipe.vae:
            pipeline.method.vae = unwrap(self.vae_named(pipeline.recipe.vae))
        return concluder

    def _model(self, kind: str, name: str) -> Any:
        if (key := f"{kind} {name}") not in self._models:
            with self.worker.doing(f"loading the model {Path(name).name}"):
                from explicans.models.kinds import kind_named  # imports torch

                self._models[key] = kind_named(kind).model.load(name, device=self._device)
        return self._models[key]
