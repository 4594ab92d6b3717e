from collections.abc import Sequence

import torch

from explicans.models.grounder.network import GrounderNetwork
from explicans.models.grounder.recipe import GrounderRecipe
from explicans.models.grounder.span_scorer import Spans, Words
from explicans.models.model import Pipeline
from explicans.reasoning.explain.grounds import Proposal
from explicans.reasoning.query_batching import CONTRADICTION, ENTAILMENT, NEUTRAL
from explicans.text.labels import LABELS
from explicans.text.records import Pair, Passage, passage
from explicans.text.words import word_spans

_PROPOSALS, _PARTNERS, _CLASHING = 4, 3, 12  # the last is how many spans are tried as one side of a clash
_EXCLUSIVE = 0.85  # most marked clashes are, so anything less than this is a real doubt


class GrounderPipeline(Pipeline[GrounderRecipe, GrounderNetwork]):
    def build(self) -> GrounderNetwork:
        return GrounderNetwork(self.recipe, self.device)

    @torch.inference_mode()
    def propose(self, pairs: Sequence[Pair]) -> list[list[Proposal]]:
        """For each pair's own `label`, the best first."""
        return [
            self._propose(pair, *words) for pair, words in zip(pairs, self.network.read(pairs), strict=True)
        ]

    @torch.inference_mode()
    def faults(self, pair: Pair) -> list[list[float]]:
        """For each word of the hypothesis, its chance of lying in the ground if neutral, and if clashing."""
        ((_, claimed),), scorer, chances = self.network.read([pair]), self.network.scorer, []
        at = torch.arange(len(claimed.kinds), device=self.device)[:, None]
        for label in (NEUTRAL, CONTRADICTION):
            spans = scorer.spans(claimed, label, 1)
            inside = (spans.bounds[:, 0] <= at) & (at <= spans.bounds[:, 1])
            chances.append(inside.float() @ scorer.scores(spans).softmax(0))
        return list(torch.stack(chances, 1).tolist())

    def _propose(self, pair: Pair, given: Words, claimed: Words) -> list[Proposal]:
        scorer, label = self.network.scorer, LABELS.index(pair.label or "")
        premise, hypothesis = scorer.spans(given, label, 0), scorer.spans(claimed, label, 1)
        if label == CONTRADICTION:
            return self._clashes(pair, premise, hypothesis)
        scores, proposals = scorer.scores(hypothesis), list[Proposal]()
        while len(proposals) < _PROPOSALS and scores.isfinite().any():
            best, sources = scores.argmax()[None], list[Passage]()
            if label == ENTAILMENT:
                ranked = scorer.partners(premise, hypothesis, best)[0].argsort(descending=True)
                sources = [_passage(pair.premise, premise, at) for at in ranked[:_PARTNERS].tolist()]
            span = _passage(pair.hypothesis, hypothesis, int(best))
            proposals.append(Proposal(span, sources, float(scores.logsumexp(0).sigmoid())))
            scores = scores.masked_fill(hypothesis.overlap(best)[0], -torch.inf)
        return proposals

    def _clashes(self, pair: Pair, premise: Spans, hypothesis: Spans) -> list[Proposal]:
        """By the probability that both spans are right, and that they exclude each other."""
        scorer = self.network.scorer
        alone = scorer.scores(hypothesis).softmax(0)
        chosen = alone.argsort(descending=True)[:_CLASHING]
        fits, partners = scorer.partners(premise, hypothesis, chosen).softmax(1).max(1)
        exclusive = scorer.excludes(premise.vectors[partners], hypothesis.vectors[chosen]).sigmoid()
        joint = alone[chosen] * fits * exclusive
        return [
            Proposal(
                _passage(pair.hypothesis, hypothesis, int(chosen[at])),
                [_passage(pair.premise, premise, int(partners[at]))],
                float(joint[at]),
                bool(exclusive[at] > _EXCLUSIVE),
            )
            for at in joint.argsort(descending=True)[:_PROPOSALS]
        ]


def _passage(text: str, spans: Spans, index: int) -> Passage:
    (first, last), words = spans.bounds[index].tolist(), word_spans(text)
    return passage(text, words[first][0], words[last][1])
