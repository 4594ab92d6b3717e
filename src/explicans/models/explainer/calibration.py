"""One calibrated label from two classifiers: the bundled explainer's, and a general one.

The first is the better on captions of photographs, and elsewhere can be both sure and wrong. So it has a say
only as far as a pair reads like captions. benchmarks/calibrate.py fits the weights.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from explicans.reasoning.query_batching import Probabilities
from explicans.text.records import Pair
from explicans.text.words import split_words
from explicans.training.folder import BUNDLED

CALIBRATION = BUNDLED / "explainer" / "calibration.json"
UNSURE_BELOW = 0.8  # the likeliest label's probability


class Calibration(BaseModel):
    classifier: str  # the general one
    caption_weights: dict[str, float]  # of a logistic regression on `cues`
    label_weights: list[list[float]]  # of one on `features`, [F, 3]

    @staticmethod
    def bundled() -> "Calibration":
        return Calibration.model_validate_json(CALIBRATION.read_bytes())

    def features(
        self, pairs: Sequence[Pair], small: Probabilities, general: Probabilities
    ) -> NDArray[np.float64]:
        """From the two classifiers' log-probabilities."""
        odds = [
            sum(self.caption_weights.get(cue, 0) * on for cue, on in cues(pair).items()) for pair in pairs
        ]
        caption, ones = np.exp(-np.logaddexp(0, -np.array(odds)))[:, None], np.ones(len(pairs))
        return np.hstack([caption * np.c_[small, general, ones], (1 - caption) * np.c_[general, ones]])

    def combine(self, pairs: Sequence[Pair], small: Probabilities, general: Probabilities) -> Probabilities:
        # Not a matrix product, whose last bits would depend on the batch.
        logits = (self.features(pairs, small, general)[..., None] * np.array(self.label_weights)).sum(1)
        combined: Probabilities = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
        return combined


def cues(pair: Pair) -> dict[str, float]:
    """Each text's words and their endings, its capitals after the first word, and its length."""
    found = {"bias": 1.0}
    for part, text in (("premise", pair.premise), ("hypothesis", pair.hypothesis)):
        words = split_words(text)
        found |= {f"{part} {cue}": 1.0 for word in words for cue in (word.lower(), f"-{word[-2:].lower()}")}
        found[f"{part}: capitals"] = float(np.log1p(sum(word.istitle() for word in words[1:])))
        found[f"{part}: length"] = len(words) / 20
    return found
