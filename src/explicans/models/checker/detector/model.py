from collections.abc import Iterable
from typing import NamedTuple

import torch
from scipy.special import expit

from explicans.models.checker.detector.network import Asked, DetectorNetwork
from explicans.models.checker.detector.recipe import DetectorRecipe
from explicans.models.model import Model, Pipeline
from explicans.reasoning.query_batching import CONTRADICTION, ENTAILMENT, NEUTRAL

_AT_ONCE = 16  # claims; those of one source attend in one square


class Detection(NamedTuple):
    odds: float  # log odds that the claim is supported
    contradiction: float  # the probability of that, given that it is not
    faults: list[tuple[int, int, float]]  # each subword's characters, and log odds that it is at fault

    @property
    def support(self) -> float:
        return float(expit(self.odds))

    @property
    def worst(self) -> float:
        return max(odds for _, _, odds in self.faults)

    def doubt(self, start: int, end: int) -> float:
        """The probability that the word there is at fault."""
        return float(expit(max((odds for a, b, odds in self.faults if a < end and start < b), default=-9)))


class DetectorPipeline(Pipeline[DetectorRecipe, DetectorNetwork]):
    def build(self) -> DetectorNetwork:
        return DetectorNetwork(self.recipe, self.device)

    @torch.no_grad()
    def detect(self, asked: Iterable[Asked]) -> dict[Asked, Detection]:
        distinct, found = sorted(set(asked)), {}
        for start in range(0, len(distinct), _AT_ONCE):
            some = distinct[start : start + _AT_ONCE]
            for own, verdict, words in zip(some, *self.network.logits(some), strict=True):
                places = self.network.classifier.subwords.places(own.claim)
                found[own] = Detection(
                    float(verdict[ENTAILMENT] - verdict[[NEUTRAL, CONTRADICTION]].logsumexp(0)),
                    float((verdict[CONTRADICTION] - verdict[NEUTRAL]).sigmoid()),
                    [(a, b, odds) for (_, a, b), odds in zip(places, words.tolist(), strict=True)],
                )
        return found


class Detector(Model[DetectorPipeline]):
    """Not public: it serves the checker."""

    _kind = _default = "detector"
    _schema, _new_pipeline = DetectorRecipe, DetectorPipeline
