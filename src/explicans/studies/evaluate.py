"""Each kind of model's own scores."""

from collections.abc import Callable
from typing import Any

from explicans.models import unwrap
from explicans.models.model import Model
from explicans.studies.claims import evaluate_checker
from explicans.studies.conclusions import evaluate_concluder
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.explanations import evaluate_explainer, evaluate_judge
from explicans.studies.grounds import evaluate_grounder
from explicans.studies.proofs import evaluate_prover
from explicans.studies.roles import evaluate_tagger
from explicans.studies.sentences import evaluate_vae
from explicans.studies.verification import evaluate_verifier
from explicans.text.errors import InputError

_STUDIES: dict[str, Callable[[Any, Settings], Evaluation]] = {
    "checker": evaluate_checker,
    "concluder": evaluate_concluder,
    "explainer": evaluate_explainer,
    "grounder": evaluate_grounder,
    "judge": evaluate_judge,
    "prover": evaluate_prover,
    "tagger": evaluate_tagger,
    "vae": evaluate_vae,
    "verifier": evaluate_verifier,
}


def evaluate(model: Model[Any], settings: Settings) -> Evaluation:
    if (kind := unwrap(model).recipe.kind) not in _STUDIES:
        raise InputError(f"a {kind} is scored as part of a checker; evaluate that")
    return _STUDIES[kind](model, settings)
