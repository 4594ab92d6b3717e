"""A logistic head that turns the detector's opinion of a claim, and any second opinion, into support."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.backbones.nli import NLIClassifier
from explicans.models import unwrap
from explicans.models.checker.detector.model import Detection, Detector
from explicans.models.checker.detector.network import Asked
from explicans.models.checker.preprocessing import classify
from explicans.models.checker.recipe import CheckerRecipe
from explicans.nn.objective import Loss
from explicans.reasoning.check.claim_examination import Finding, Opinion
from explicans.reasoning.check.cross_encoder_features import (
    ODDS,
    Answers,
    ClaimFeatures,
    claim_features,
    cross_encoded,
)
from explicans.reasoning.query_batching import CONTRADICTION, NEUTRAL, Querying, answer
from explicans.syntax.terms import terms


class Features(NamedTuple):
    """The detector's, in log odds. The second opinion's follow them, and are 0 for a settled claim."""

    settled: float  # 1 where the detector is sure enough of support that no second opinion is asked
    settled_odds: float
    odds: float
    worst_word: float


class Reading(NamedTuple):
    features: list[float]
    detection: Detection  # in the claim's own words
    answers: Answers | None


class Batch(NamedTuple):
    claims: Tensor  # [B, claims, features]; a text with fewer repeats its last
    supported: Tensor  # [B]
    weights: Tensor  # [B]


class CheckerNetwork(nn.Module):
    def __init__(self, recipe: CheckerRecipe, device: torch.device) -> None:
        super().__init__()
        self.heads, self.detector = (
            recipe.heads,
            unwrap(Detector.load(recipe.heads.detector, device=str(device))),
        )
        self.classifier = NLIClassifier.shared(recipe.classifier.name, device)
        self.support = nn.Linear(len(Features._fields) + len(ClaimFeatures._fields), 1)
        self.shift = nn.Parameter(torch.zeros(()))  # in log odds: all that a few rows can teach
        self.calibrates = False  # whether training leaves the weights as they are

    @property
    def stale_parts(self) -> tuple[str, ...]:
        return ("shift",) * self.calibrates

    own_parts = ("shift",)

    @property
    def resolver(self) -> NLIClassifier:
        """The classifier that resolves pronouns."""
        return self.detector.network.classifier

    def logits(self, features: Tensor) -> Tensor:
        logits: Tensor = self.support(features)[..., 0].float() + self.shift
        return logits

    def forward(self, batch: Batch, step: int | None) -> Loss:
        """People label a text, not its claims, so its weakest claim answers for it."""
        weakest = self.logits(batch.claims).amin(1)
        cost = F.binary_cross_entropy_with_logits(weakest, batch.supported, batch.weights)
        total = cost + self.heads.penalty * self.support.weight.square().sum()
        return Loss(total * (not self.calibrates), {"support": cost})

    @torch.no_grad()
    def opinions(self, findings: Sequence[Finding], quick: bool = False) -> list[Opinion]:
        opinions = []
        for finding, (features, detection, answers) in zip(findings, self.read(findings, quick), strict=True):
            statement, contradiction = finding.statement, detection.contradiction
            support = (
                detection.support if quick else float(self.logits(self.shift.new_tensor(features)).sigmoid())
            )
            words = (word for word in terms(statement.text) if statement.place(word.start, word.end))
            doubts = [(word, detection.doubt(word.start, word.end)) for word in words]
            lines = list(dict.fromkeys([*finding.gathered, *finding.index.with_referents(finding.gathered)]))
            if answers:
                clashing, neither = answers.together[[CONTRADICTION, NEUTRAL]]
                contradiction, lines = (
                    float(contradiction + clashing / (clashing + neither)) / 2,
                    answers.lines,
                )
            opinions.append(
                Opinion(support, contradiction, answers.mended if answers else 0, doubts.copy, lines)
            )
        return opinions

    def read(self, findings: Sequence[Finding], quick: bool = False) -> list[Reading]:
        found = self.detector.detect(
            Asked(own.chunks, text) for own in findings for text in (own.statement.text, own.reckoned)
        )

        def reading(finding: Finding) -> Querying[Reading]:
            first, own = (
                found[Asked(finding.chunks, text)] for text in (finding.reckoned, finding.statement.text)
            )
            is_plain = finding.mended == finding.reckoned and not finding.is_ranked
            if quick or (first.odds > self.heads.settled and is_plain):
                features = [*Features(1, first.odds / ODDS, 0, 0), *[0] * len(ClaimFeatures._fields)]
                return Reading(features, own, None)
            answers = yield from cross_encoded(finding)
            detected = Features(0, 0, first.odds / ODDS, first.worst / ODDS)
            return Reading([*detected, *claim_features(finding, answers)], own, answers)

        return answer(map(reading, findings), partial(classify, self.classifier))
