"""The models of one server. Each loads on first use, and all run on one thread, in the order of asking."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any, cast

from explicans import probes
from explicans.explorer.projection import Projection
from explicans.models import unwrap
from explicans.text.errors import InputError, quoted
from explicans.text.inputs import Given

if TYPE_CHECKING:
    from explicans.models.checker import Checker
    from explicans.models.concluder import Concluder
    from explicans.models.explainer import Explainer
    from explicans.models.prover import Prover
    from explicans.models.tagger import RoleTagger
    from explicans.models.vae import SentenceVAE

# A tracer is a concluder that says where each part of its conclusion came from.
_BUNDLED = {
    "explainer": "explainer",
    "vae": "slots",
    "concluder": "text",
    "tracer": "latent",
    "checker": "checker",
    "prover": "prover",
}
_CHUNK = 256  # of the corpus in one job, so that other requests are served in between


def names_by_kind(models: Iterable[str]) -> dict[str, str]:
    """Each model's name under its kind, which its manifest gives."""
    names: dict[str, str] = {}
    for name in models:
        from explicans.training.folder import find_folder, read_manifest  # imports torch

        manifest = read_manifest(find_folder(name))
        kind = "tracer" if manifest.kind == "concluder" and manifest.recipe.get("pointer") else manifest.kind
        if kind not in (*_BUNDLED, "tagger"):
            raise InputError(f"{quoted(name, 200)} is of kind {kind}, which the explorer does not use")
        if kind in names:
            raise InputError(f"--model names two of kind {manifest.kind}: {names[kind]} and {name}")
        names[kind] = name
    return {"concluder": names["tracer"], **names} if "tracer" in names else names


class ServedModels:
    """The models may be touched only by jobs of `worker`. The rest belongs to the server's event loop."""

    def __init__(self, names: Mapping[str, str], sentences: list[Given], corpus: str, device: str) -> None:
        self.worker = ThreadPoolExecutor(1, "models")
        self.waiting = 0
        self.activity = ""  # what a slow answer is waiting for
        self.encoded: int | None = None  # sentences, while the map is being made
        self.sentences, self.corpus = sentences, Path(corpus).name or corpus
        self.names = {**_BUNDLED, **names}
        self._device = device
        self._models: dict[str, Any] = {}
        self._projection: Future[Projection] | None = None

    @property
    def explainer(self) -> "Explainer":
        return cast("Explainer", self._model("explainer", self.names["explainer"]))

    @property
    def checker(self) -> "Checker":
        return cast("Checker", self._model("checker", self.names["checker"]))

    @property
    def vae(self) -> "SentenceVAE":
        vae = cast("SentenceVAE", self._model("vae", self.names["vae"]))
        vae.tagger = self._tagger_of(vae)
        return vae

    @property
    def tagger(self) -> "RoleTagger":
        return self.vae.tagger

    @property
    def prover(self) -> "Prover":
        prover = cast("Prover", self._model("prover", self.names["prover"]))
        unwrap(prover).concluder = self._model("concluder", unwrap(prover).recipe.concluder)
        return prover

    def concluder(self, kind: str) -> "Concluder":
        """It is handed the models that its recipe names, or it would load second copies of them."""
        concluder = cast("Concluder", self._model("concluder", self.names[kind]))
        pipeline = unwrap(concluder)
        pipeline.explainer = self._model("explainer", pipeline.recipe.explainer)
        if pipeline.recipe.vae:
            vae = self._model("vae", pipeline.recipe.vae)
            vae.tagger, pipeline.method.vae = self._tagger_of(vae), unwrap(vae)
        return concluder

    def projection(self) -> Future[Projection]:
        """Begun at the first call, and again after a failure."""
        if self._projection is None or (self._projection.done() and self._projection.exception()):
            self._projection = Future()
            self._projection.set_running_or_notify_cancel()  # a client that gives up must not cancel it
            Thread(target=self._project, args=[self._projection], daemon=True).start()
        return self._projection

    def _project(self, result: Future[Projection]) -> None:
        def encoded(start: int) -> probes.EncodedCorpus:
            return probes.encode_corpus(self.vae, self.sentences[start : start + _CHUNK])

        try:
            parts = []
            for start in range(0, len(self.sentences), _CHUNK):
                self.encoded = start
                parts.append(self.worker.submit(encoded, start).result())
            self.encoded = len(self.sentences)
            result.set_result(Projection.of(parts, self.worker.submit(lambda: self.vae.blocks).result()))
        except BaseException as error:
            result.set_exception(error)
        finally:
            self.encoded = None

    def _tagger_of(self, vae: "SentenceVAE") -> "RoleTagger":
        return cast("RoleTagger", self._model("tagger", self.names.get("tagger", unwrap(vae).recipe.tagger)))

    def _model(self, kind: str, name: str) -> Any:
        if (key := f"{kind} {name}") not in self._models:
            shown = Path(name).name
            self.activity = f"Loading the model {shown}. The first time ever, its backbone is downloaded."
            try:
                from explicans.models.kinds import kind_named  # imports torch

                self._models[key] = kind_named(kind).model.load(name, device=self._device)
            finally:
                self.activity = ""
        return self._models[key]
