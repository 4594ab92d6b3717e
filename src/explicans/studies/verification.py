"""The step verifier's scores, beside NLI classifiers that read the premises as one text."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from random import Random

import numpy as np

from explicans.backbones.nli import NLIClassifier
from explicans.corpora.steps import read_judged, step_files
from explicans.corpora.synthetic_steps import FORMS, Lexicon, Twins, twins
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
    valid, weights = np.array(marked), f"verifier:{verifier.manifest.weights_sha256[:12]}"
    forms = held_out_twins(len(steps), settings) if valid.all() else []

    def scored(chances_of: Callable[[Sequence[Step]], Floats]) -> dict[str, Score]:
        chances = chances_of(steps)
        passed = chances > FOLLOWS
        shares = {"valid_steps_accepted": passed[valid], "invalid_steps_refused": ~passed[~valid]}
        if forms:
            shares["valid_forms_accepted"] = chances_of([form.valid for form in forms]) > FOLLOWS
            shares["fallacies_refused"] = ~(chances_of([form.fallacy for form in forms]) > FOLLOWS)
        signature = f"p>{FOLLOWS}|{weights}"
        scores = {name: settings.mean(own, "higher", signature) for name, own in shares.items() if len(own)}
        if valid.any() and not valid.all():
            scores["auc"] = auc_score(chances, valid, weights, settings.seed)
        return scores

    verify = partial(settings.map, "verifying", verifier.probabilities, size=_CHUNK)
    evaluation = Evaluation(scored(lambda some: np.array(verify(some))))
    controls = {verifier.recipe.encoder.name: _UNTRAINED}
    if "auc" in evaluation.scores:
        controls[_general()] = "the general NLI model"
    for name, method in controls.items():
        classifier = NLIClassifier.shared(name, verifier.device)
        evaluation.add_control(method, scored(partial(entailed, classifier, settings=settings)))
    return evaluation


def held_out_twins(most: int, settings: Settings) -> list[Twins]:
    split: Split = "test" if settings.split == "test" else "dev"
    return list(islice(twins(Lexicon.written(split), split, Random(settings.seed)), min(most, _TWINS)))


def _general() -> str:
    return Calibration.bundled().classifier


def entailed(classifier: NLIClassifier, steps: Sequence[Step], settings: Settings) -> Floats:
    """By the premises as one text, each a sentence of it."""
    pairs = []
    for step in steps:
        premise = " ".join(map(as_sentence, canonical(step).premises))
        pairs.append(Pair(premise, as_sentence(step.conclusion or ""), place=step.place))
    beliefs = np.array(settings.map("the control", classifier.probabilities, pairs, _CHUNK))
    return beliefs[:, LABELS.index("entailment")]
