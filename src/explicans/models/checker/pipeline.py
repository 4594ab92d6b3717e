from collections.abc import Sequence

import torch
from torch import nn

from explicans.models.checker.network import CheckerNetwork
from explicans.models.checker.reading import Reader, Report
from explicans.models.checker.recipe import CheckerRecipe
from explicans.models.model import Pipeline
from explicans.reasoning.claims import unchecked
from explicans.reasoning.features import claim_features
from explicans.reasoning.findings import Finding
from explicans.reasoning.verdicts import Opinion, judge_claim, judge_text
from explicans.text.checks import Case, Check, Claim
from explicans.text.sentences import split_sentences
from explicans.text.terms import Term


class CheckerPipeline(Pipeline[CheckerRecipe, CheckerNetwork]):
    def build(self) -> CheckerNetwork:
        network = CheckerNetwork(self.recipe, self.device)
        self.reader = Reader(network.classifier, self.recipe.embedder.name, self.recipe.heads.grounder)
        return network

    def check(
        self, cases: Sequence[Case], report: Report = lambda *_: None, words: bool = True
    ) -> list[Check]:
        """Without `words` the labels are the same, and all of a claim that is not supported is doubted."""
        checks = {
            number: judge_text(
                [self._judge(one, words) for one in findings],
                unchecked(split_sentences(cases[number].text), [one.statement for one in findings]),
            )
            for number, findings in self.reader.findings(cases, report)
        }
        return [checks[number] for number in range(len(cases))]

    def _judge(self, finding: Finding, words: bool) -> Claim:
        def doubts() -> list[tuple[Term, float]]:
            own = self.reader.words(finding) if words else []
            chances = self._run(self.network.doubt, [features for _, features in own])
            return list(zip((word for word, _ in own), chances, strict=True))

        heads, features = (self.network.support, self.network.contradiction), claim_features(finding)
        (support,), (contradiction,) = (self._run(head, [features]) for head in heads)
        return judge_claim(finding, Opinion(support, contradiction, doubts))

    @torch.inference_mode()
    def _run(self, head: nn.Linear, rows: Sequence[Sequence[float]]) -> list[float]:
        features = torch.tensor(rows, dtype=torch.float32, device=self.device).reshape(-1, head.in_features)
        return list(head(features)[:, 0].sigmoid().tolist())
