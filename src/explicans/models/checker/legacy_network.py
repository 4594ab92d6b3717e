"""A checker from before the detector: three heads over a cross-encoder's answers. It does not train."""

from collections.abc import Sequence
from functools import cached_property, partial

import torch
from torch import nn

from explicans.backbones.nli import NLIClassifier
from explicans.models import unwrap
from explicans.models.checker.preprocessing import classify
from explicans.models.checker.recipe import CheckerRecipe
from explicans.models.grounder import Grounder
from explicans.reasoning.check.claim_examination import Finding, Opinion
from explicans.reasoning.check.cross_encoder_features import (
    Answers,
    ClaimFeatures,
    claim_features,
    cross_encoded,
)
from explicans.reasoning.check.legacy_features import WordFeatures, word_features
from explicans.reasoning.query_batching import answer
from explicans.syntax.terms import Term
from explicans.text.records import Pair
from explicans.text.words import as_sentence


class ReleasedNetwork(nn.Module):
    def __init__(self, recipe: CheckerRecipe, device: torch.device) -> None:
        super().__init__()
        self.classifier, self.recipe = NLIClassifier.shared(recipe.classifier.name, device), recipe
        self.support, self.contradiction = (nn.Linear(len(ClaimFeatures._fields), 1) for _ in range(2))
        self.doubt = nn.Linear(len(WordFeatures._fields), 1)

    @property
    def resolver(self) -> NLIClassifier:
        return self.classifier

    def opinions(self, findings: Sequence[Finding], quick: bool = False) -> list[Opinion]:
        opinions = []
        for finding, own in zip(
            findings, answer(map(cross_encoded, findings), partial(classify, self.classifier)), strict=True
        ):
            features = [claim_features(finding, own)]
            (support,), (contradiction,) = (
                _chances(self.support, features),
                _chances(self.contradiction, features),
            )
            opinions.append(
                Opinion(support, contradiction, own.mended, partial(self._doubts, finding, own), own.lines)
            )
        return opinions

    @cached_property
    def _grounder(self) -> Grounder | None:
        name = self.recipe.heads.grounder
        return Grounder.load(name, device=str(self.classifier.device)) if name else None

    def _doubts(self, finding: Finding, answers: Answers) -> list[tuple[Term, float]]:
        pair = Pair(finding.index.premise(finding.read), as_sentence(finding.statement.text))
        words = word_features(finding, answers, unwrap(self._grounder).faults(pair) if self._grounder else [])
        return list(
            zip((word for word, _ in words), _chances(self.doubt, [own for _, own in words]), strict=True)
        )


@torch.inference_mode()
def _chances(head: nn.Linear, rows: Sequence[Sequence[float]]) -> list[float]:
    features = head.weight.new_tensor(rows).reshape(-1, head.in_features)
    return list(head(features)[:, 0].sigmoid().tolist())
