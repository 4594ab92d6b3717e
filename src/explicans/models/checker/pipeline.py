from collections.abc import Sequence

import torch
from torch import nn

from explicans.models.checker.network import CheckerNetwork
from explicans.models.checker.reading import Reader, Report
from explicans.models.checker.recipe import CheckerRecipe
from explicans.models.model import Pipeline
from explicans.reasoning.features import claim_features, word_features
from explicans.reasoning.findings import Finding
from explicans.reasoning.verdicts import Opinion, judge_claim, judge_text
from explicans.text.checks import Case, Check


class CheckerPipeline(Pipeline[CheckerRecipe, CheckerNetwork]):
    def build(self) -> CheckerNetwork:
        network = CheckerNetwork(self.recipe, self.device)
        self.reader = Reader(network.classifier, self.recipe.embedder.name)
        return network

    def check(self, cases: Sequence[Case], report: Report = lambda *_: None) -> list[Check]:
        checks = {
            number: judge_text([judge_claim(one, self.weigh(one)) for one in findings])
            for number, findings in self.reader.findings(cases, report)
        }
        return [checks[number] for number in range(len(cases))]

    @torch.inference_mode()
    def weigh(self, finding: Finding) -> Opinion:
        def run(head: nn.Linear, rows: Sequence[Sequence[float]]) -> list[float]:
            features = torch.tensor(rows, dtype=torch.float32, device=self.device).reshape(
                -1, head.in_features
            )
            return list(head(features)[:, 0].sigmoid().tolist())

        network, claim, words = self.network, [claim_features(finding)], word_features(finding)
        doubts = zip((word for word, _ in words), run(network.doubt, [row for _, row in words]), strict=True)
        return Opinion(run(network.support, claim)[0], run(network.contradiction, claim)[0], list(doubts))
