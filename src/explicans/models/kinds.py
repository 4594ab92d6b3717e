"""From a recipe's or manifest's `kind` to its model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from explicans.models import checker, concluder, explainer, grounder, judge, prover, tagger, vae
from explicans.models.checker import claim_screen
from explicans.models.checker.detector import examples as detector_examples
from explicans.models.checker.detector.model import Detector
from explicans.models.checker.detector.recipe import DetectorRecipe
from explicans.models.concluder.verifier import examples as verifier_examples
from explicans.models.concluder.verifier.model import Verifier
from explicans.models.concluder.verifier.recipe import VerifierRecipe
from explicans.models.model import DataOptions, Model, TrainingData
from explicans.text.errors import InputError, quoted
from explicans.training.folder import find_folder, read_manifest
from explicans.training.recipe import Recipe


class Kind(NamedTuple):
    model: type[Model[Any]]
    schema: type[Recipe]
    training_data: Callable[[Any, DataOptions], TrainingData]


KINDS = {
    "checker": Kind(checker.Checker, checker.CheckerRecipe, checker.training_data),
    "concluder": Kind(concluder.Concluder, concluder.ConcluderRecipe, concluder.training_data),
    "detector": Kind(Detector, DetectorRecipe, detector_examples.training_data),
    "explainer": Kind(explainer.Explainer, explainer.ExplainerRecipe, explainer.training_data),
    "grounder": Kind(grounder.Grounder, grounder.GrounderRecipe, grounder.training_data),
    "judge": Kind(judge.Judge, judge.JudgeRecipe, judge.training_data),
    "prover": Kind(prover.Prover, prover.ProverRecipe, prover.training_data),
    "screen": Kind(claim_screen.Screen, claim_screen.ScreenRecipe, claim_screen.training_data),
    "tagger": Kind(tagger.RoleTagger, tagger.TaggerRecipe, tagger.training_data),
    "vae": Kind(vae.SentenceVAE, vae.VAERecipe, vae.training_data),
    "verifier": Kind(Verifier, VerifierRecipe, verifier_examples.training_data),
}


def kind_named(name: object) -> Kind:
    if str(name) not in KINDS:
        raise InputError(f"the kind {quoted(name)} is unknown; it must be one of {', '.join(KINDS)}")
    return KINDS[str(name)]


def load_any(name: str | Path, device: str | None = None) -> Model[Any]:
    folder = find_folder(name)
    return kind_named(read_manifest(folder).kind).model.load(folder, device=device)
