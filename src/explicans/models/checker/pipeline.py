from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import torch
from torch import nn

from explicans.models.checker.network import CheckerNetwork
from explicans.models.checker.reading import Reader, Report
from explicans.models.checker.recipe import CheckerRecipe
from explicans.models.model import Pipeline
from explicans.reasoning.check.claims import unchecked
from explicans.reasoning.check.features import claim_features
from explicans.reasoning.check.findings import Finding
from explicans.reasoning.check.verdicts import Opinion, judge_claim, judge_text
from explicans.syntax.terms import Term
from explicans.text.checks import Case, Check, Claim, as_given
from explicans.text.sentences import split_sentences
from explicans.text.visible import Visible


class CheckerPipeline(Pipeline[CheckerRecipe, CheckerNetwork]):
    def build(self) -> CheckerNetwork:
        network = CheckerNetwork(self.recipe, self.device)
        self.reader = Reader(network.classifier, self.recipe.embedder.name, self.recipe.heads.grounder)
        return network

    def check(
        self, cases: Sequence[Case], report: Report = lambda *_: None, words: bool = True
    ) -> list[Check]:
        """Without `words` the labels are the same, and all of a claim that is not supported is doubted."""
        shown, checks = cache(Visible), {}
        read = [replace(case, source=shown(case.source).text, text=shown(case.text).text) for case in cases]
        for number, findings in self.reader.findings(read, report):
            text, claims = read[number].text, [self._judge(one, words) for one in findings]
            skipped = unchecked(text, split_sentences(text), [one.statement for one in findings])
            case = cases[number]
            checks[number] = as_given(judge_text(claims, skipped), shown(case.source), shown(case.text))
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
