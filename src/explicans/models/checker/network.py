"""Three logistic heads over a finding's features. The classifier that makes the finding is frozen."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.backbones.nli import NLIClassifier
from explicans.models.checker.recipe import CheckerRecipe
from explicans.nn.objective import Loss
from explicans.reasoning.check.features import ClaimFeatures, WordFeatures


class Target(NamedTuple):
    """A weight of 0 stands where the data does not say."""

    values: Tensor
    weights: Tensor

    def loss(self, logits: Tensor) -> Tensor:
        costs = F.binary_cross_entropy_with_logits(logits, self.values, self.weights, reduction="sum")
        return costs / len(logits)


class Batch(NamedTuple):
    claims: Tensor  # [B, claims, features]; a text with fewer repeats its last
    words: Tensor  # [B, words, features]
    supported: Target  # [B]
    contradicted: Target  # [B]
    wrong: Target  # [B, words]


class CheckerNetwork(nn.Module):
    def __init__(self, recipe: CheckerRecipe, device: torch.device) -> None:
        super().__init__()
        self.classifier, self.penalty = (
            NLIClassifier.shared(recipe.classifier.name, device),
            recipe.heads.penalty,
        )
        self.support, self.contradiction = (nn.Linear(len(ClaimFeatures._fields), 1) for _ in range(2))
        self.doubt = nn.Linear(len(WordFeatures._fields), 1)
        self.taught = ["support", "contradiction", "doubt"]  # the others get no gradient, and no decay

    def forward(self, batch: Batch, step: int | None) -> Loss:
        """People label a text, not its claims, so its weakest claim answers for it."""
        support, weakest = self.support(batch.claims)[..., 0].float().min(1)
        contradiction = self.contradiction(batch.claims)[..., 0].float().gather(1, weakest[:, None])[:, 0]
        parts = {
            "support": batch.supported.loss(support),
            "contradiction": batch.contradicted.loss(contradiction),
            "doubt": batch.wrong.loss(self.doubt(batch.words)[..., 0].float()),
        }
        costs = [
            parts[name] + self.penalty * getattr(self, name).weight.square().sum() for name in self.taught
        ]
        return Loss(torch.stack(costs).sum(), parts)
