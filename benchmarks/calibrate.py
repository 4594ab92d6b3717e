"""Fits the bundled explainer's calibration on dev data, and writes it into the package.

    python benchmarks/calibrate.py ESNLI_DEV_FILE MNLI_DEV_FILE

An MNLI hypothesis is taken to be unrelated to another row's sentence, and so neutral.
"""

import sys
from pathlib import Path
from random import Random

import numpy as np
import torch
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from explicans.backbones.nli import NLIClassifier
from explicans.corpora.pairs import read_labelled
from explicans.models.explainer.calibration import CALIBRATION, Calibration, cues
from explicans.text.labels import LABELS
from explicans.text.records import Pair
from explicans.training.folder import read_manifest

GENERAL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


def main(esnli: str, mnli: str) -> None:
    random, manifest = Random(0), read_manifest(CALIBRATION.parent)
    captions, others = (
        random.sample(read_labelled([Path(path)], for_scoring=True).pairs, size)
        for path, size in ((esnli, 3_000), (mnli, 2_500))
    )
    unrelated = [
        Pair(one.hypothesis, other.hypothesis, "neutral")
        for one, other in zip(others[:400] + captions[:200], others[400:1_000], strict=True)
    ]
    pairs, names = captions + others + unrelated, DictVectorizer(sparse=False)
    gate = LogisticRegression(C=0.3, l1_ratio=1, solver="liblinear", fit_intercept=False, random_state=0)
    gate.fit(names.fit_transform(map(cues, pairs)), np.arange(len(pairs)) < len(captions))
    weights = zip(names.feature_names_, gate.coef_[0].round(3).tolist(), strict=True)
    calibration = Calibration(
        classifier=GENERAL,
        caption_weights={cue: weight for cue, weight in weights if weight},
        label_weights=[],
    )
    small, general = (
        NLIClassifier.shared(name, torch.device("cpu")).log_probabilities(pairs)
        for name in (manifest.recipe["classifier"]["name"], GENERAL)
    )
    combiner = LogisticRegression(C=0.1, fit_intercept=False, max_iter=2_000)
    combiner.fit(calibration.features(pairs, small, general), [LABELS.index(pair.label) for pair in pairs])
    calibration.label_weights = combiner.coef_.T.round(4).tolist()
    CALIBRATION.write_text(calibration.model_dump_json(indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
