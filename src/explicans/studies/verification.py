"""The step verifier's scores, beside NLI classifiers that read the premises as one text."""

from collections.abc import Sequence
from itertools import islice
from random import Random

import numpy as np

from explicans.backbones.nli import NLIClassifier
from explicans.corpora.logic import FORMS, Lexicon, Twins, twins
from explicans.corpora.steps import read_judged, step_files
from explicans.corpora.wordings import Split
from explicans.metrics.ranking import auc_score
from explicans.metrics.score import Floats, Score
from explicans.models import unwrap
from explicans.models.concluder.pipeline import canonical
from explicans.models.concluder.verifier.model import Verifier
from explicans.models.concluder.verifier.pipeline import VerifierPipeline
from explicans.models.explainer.calibration import Calibration
from explicans.studies.evaluation import Evaluation, Settings
from explicans.text.conclusions import FOLLOWS
from explicans.text.labels import LABELS
from explicans.text.records import Pair, Step
from explicans.text.words import as_sentence

_CHUNK = 256
_TWINS = 8 * sum(map(len, FORMS.values()))
_UNTRAINED = "the verifier's NLI model, untrained"


def evaluate_verifier(verifier: Verifier, settings: Settings) -> Evaluation:
    return verification(unwrap(verifier), judged_steps(settings), settings)


def judged_steps(settings: Settings) -> list[tuple[Step, bool]]:
    files = settings.files(step_files)
    return [one for file in files for one in read_judged(file, encoding=settings.encoding)]


def verification(
    verifier: VerifierPipeline, judged: Sequence[tuple[Step, bool]], settings: Settings
) -> Evaluation:
    """On the data's own steps, and unless some of those are marked invalid, on held-out logical forms."""
    steps, marked = zip(*settings.subset(judged, settings.rows), strict=True)
    valid, evaluation = np.array(marked), Evaluation()
    if valid.all():
        made = held_out_twins(len(steps), settings)
        groups = {"steps": steps, "valid_forms": [one.valid for one in made]}
        groups["fallacies"] = [one.fallacy for one in made]
    else:
        groups = {"steps": steps}
    signature = f"p>{FOLLOWS}|verifier:{verifier.manifest.weights_sha256[:12]}"

    def scored(chances: dict[str, Floats]) -> dict[str, Score]:
        passed = {name: own > FOLLOWS for name, own in chances.items()}
        shares = {
            "valid_steps_accepted": passed["steps"][valid],
            "invalid_steps_refused": ~passed["steps"][~valid],
            "valid_forms_accepted": passed.get("valid_forms", ()),
            "fallacies_refused": ~passed["fallacies"] if "fallacies" in passed else (),
        }
        scores = {name: settings.mean(own, "higher", signature) for name, own in shares.items() if len(own)}
        if valid.any() and not valid.all():
            scores["auc"] = auc_score(chances["steps"], valid, signature.partition("|")[2], settings.seed)
        return scores

    own = {
        name: settings.map("verifying", verifier.probabilities, one, _CHUNK) for name, one in groups.items()
    }
    evaluation.scores = scored({name: np.array(chances) for name, chances in own.items()})
    controls = {verifier.recipe.encoder.name: _UNTRAINED}
    if "auc" in evaluation.scores:
        controls[_general()] = "the general NLI model"
    for name, method in controls.items():
        classifier = NLIClassifier.shared(name, verifier.device)
        evaluation.add_control(
            method, scored({k: entailed(classifier, v, settings) for k, v in groups.items()})
        )
    return evaluation


def held_out_twins(most: int, settings: Settings) -> list[Twins]:
    split: Split = "test" if settings.split == "test" else "dev"
    return list(islice(twins(Lexicon.written(split), split, Random(settings.seed)), min(most, _TWINS)))


def _general() -> str:
    return Calibration.bundled().classifier


def entailed(classifier: NLIClassifier, steps: Sequence[Step], settings: Settings) -> Floats:
    """By the premises as one text, each a sentence of it."""
    pairs = [
        Pair(
            " ".join(map(as_sentence, canonical(step).premises)),
            as_sentence(step.conclusion or ""),
            place=step.place,
        )
        for step in steps
    ]
    return np.array(settings.map("the control", classifier.probabilities, pairs, _CHUNK))[
        :, LABELS.index("entailment")
    ]
