"""Prior network, posterior network, logic supervision and decoder: equations 3 to 10 of the paper."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from explicans.backbones.generators.generator import Encoded, Generator
from explicans.backbones.generators.loading import load_generator
from explicans.backbones.nli import NLIClassifier
from explicans.models.explainer.recipe import ExplainerRecipe
from explicans.models.explainer.recurrent import RecurrentGenerator
from explicans.models.explainer.transformer import TransformerGenerator
from explicans.nn.gaussian import Gaussian, Mixture
from explicans.nn.objective import Loss, negative_elbo
from explicans.nn.tokens import Tokens, masked_mean, pad
from explicans.text.labels import LABELS
from explicans.text.limits import check_tokens
from explicans.text.records import Pair


class PairIds(NamedTuple):
    """A pair's ids for the generator, and for the classifier if there is one."""

    generator_ids: list[int]
    classifier_ids: list[int]


class Example(NamedTuple):
    source: PairIds
    explanation: list[int]
    label: int


class Batch(NamedTuple):
    generator_ids: Tokens
    classifier_ids: Tokens
    explanations: Tokens
    labels: Tensor


def pad_sources(sources: Sequence[PairIds]) -> tuple[Tokens, Tokens]:
    generator_ids, classifier_ids = zip(*sources, strict=True)
    return pad(generator_ids), pad(classifier_ids)


def collate(examples: Sequence[Example]) -> Batch:
    sources, explanations, labels = zip(*examples, strict=True)
    return Batch(*pad_sources(sources), pad(explanations), torch.tensor(labels))


@dataclass(frozen=True)
class EncodedPairs:
    """All that the network makes of pairs before it sees or writes an explanation."""

    source: Encoded
    features: Tensor  # [B, F]
    prior: Mixture | None  # one component, or one a label

    def __getitem__(self, rows: Tensor) -> "EncodedPairs":
        """Without the padding that none of these rows needs."""
        length = int(self.source.mask[rows].sum(1).max())
        source = Encoded(*(part[rows, :length] for part in self.source))
        return EncodedPairs(source, self.features[rows], self.prior and self.prior[rows])

    @staticmethod
    def joined(parts: Sequence["EncodedPairs"]) -> "EncodedPairs":
        def stacked(tensors: Iterable[Tensor]) -> Tensor:
            return pad_sequence([row for tensor in tensors for row in tensor], batch_first=True)

        prior = None
        if priors := [part.prior for part in parts if part.prior]:
            means = torch.cat([mixture.components.mean for mixture in priors])
            components = Gaussian(means, torch.cat([mixture.components.log_variance for mixture in priors]))
            prior = Mixture(torch.cat([one.log_weights for one in priors]), components)
        source = Encoded(*map(stacked, zip(*(part.source for part in parts), strict=True)))
        return EncodedPairs(source, torch.cat([part.features for part in parts]), prior)


class ExplainerNetwork(nn.Module):
    def __init__(
        self, recipe: ExplainerRecipe, vocabulary: list[str], device: torch.device | None = None
    ) -> None:
        """With a `device`, its classifier is the one that other models hold there."""
        super().__init__()
        self.recipe, width = recipe, recipe.latent.width
        self.writer: Generator  # stored weights and recipes know the generator by this name
        if recipe.writer:
            self.writer = load_generator(recipe.writer, width, vocabulary)
        elif recipe.transformer:
            self.writer = TransformerGenerator(recipe.transformer, vocabulary, width)
        elif recipe.recurrent:
            self.writer = RecurrentGenerator(recipe.recurrent, vocabulary, width)
        self.classifier = None
        if name := recipe.classifier and recipe.classifier.name:
            self.classifier = NLIClassifier.shared(name, device) if device else NLIClassifier(name)
        features = self.writer.pooled_width + (self.classifier.width if self.classifier else 0)
        if width:
            components = len(LABELS) if recipe.latent.mixture else 1
            self.to_prior = nn.Linear(features, components * 2 * width)
            self.to_posterior = nn.Linear(features + self.writer.width, 2 * width)
        if recipe.latent.mixture:
            with torch.no_grad():  # the labels start far apart: about eight standard deviations at width 32
                self.to_prior.bias.view(components, 2, width)[:, 0].normal_()
            self.to_weights = None if self.classifier else nn.Linear(features, len(LABELS))
        self.logic = None
        if recipe.logic.alpha:
            inputs = width or features
            hidden = recipe.logic.hidden or inputs
            self.logic = nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, len(LABELS)))

    def sources(self, pairs: Sequence[Pair]) -> list[PairIds]:
        fields = [[("premise", p.premise), ("hypothesis", p.hypothesis), ("about", p.focus)] for p in pairs]
        generator_ids = self.writer.source_ids(
            [[one for one in own if one[0] != "about" or one[1]] for own in fields]
        )
        classifier_ids: list[list[int]] = [[] for _ in pairs]
        if self.classifier:
            classifier_ids = self.classifier.ids([p.premise for p in pairs], [p.hypothesis for p in pairs])
        sources = list(map(PairIds, generator_ids, classifier_ids))
        for pair, source in zip(pairs, sources, strict=True):
            if not pair.focus:  # with one, it has been checked without
                check_tokens(max(map(len, source)), f"{pair.place}: the premise with the hypothesis")
        return sources

    def examples(self, pairs: Sequence[Pair]) -> list[Example]:
        """One for each explanation of each pair."""
        texts = iter(self.writer.target_ids([text for pair in pairs for text in pair.explanations]))
        examples = []
        for pair, source in zip(pairs, self.sources(pairs), strict=True):
            for _ in pair.explanations:
                examples.append(Example(source, next(texts), LABELS.index(pair.label or "")))
                check_tokens(len(examples[-1].explanation), f"{pair.place}: the explanation")
        return examples

    def encode(self, generator_ids: Tokens, classifier_ids: Tokens) -> EncodedPairs:
        source = self.writer.encode(generator_ids)
        features = self._scaled(self.writer.pooled(source))
        if self.classifier:
            logits, state = self.classifier(classifier_ids)
            features = torch.cat([features, self._scaled(state)], dim=-1)
        if not self.recipe.latent.width:
            return EncodedPairs(source, features, None)
        components = Gaussian.from_output(
            self.to_prior(features).unflatten(-1, (-1, 2 * self.recipe.latent.width))
        )
        if not self.recipe.latent.mixture:
            logits = features.new_zeros(len(features), 1)
        elif self.to_weights:
            logits = self.to_weights(features)
        return EncodedPairs(source, features, Mixture(logits.float().log_softmax(-1), components))

    def component(self, prior: Mixture, labels: Tensor) -> Gaussian:
        """p(z | premise, hypothesis, label). A prior of one Gaussian has no use for the label."""
        rows = torch.arange(len(labels), device=labels.device)
        return prior.components[rows, labels if self.recipe.latent.mixture else 0]

    def posterior(self, encoded: EncodedPairs, prior: Gaussian, explanations: Tokens) -> Gaussian:
        pooled = self._scaled(masked_mean(self.writer.encode(explanations).states, explanations.mask))
        posterior = Gaussian.from_output(self.to_posterior(torch.cat([encoded.features, pooled], dim=-1)))
        if self.recipe.latent.mixture:  # a step away from the label's component, so KL pays only for the rest
            return Gaussian(prior.mean + posterior.mean, prior.log_variance + posterior.log_variance)
        return posterior

    def label_probabilities(self, encoded: EncodedPairs) -> Tensor | None:
        """p(label | premise, hypothesis) [B, 3], from the prior alone. None if nothing predicts labels."""
        prior = encoded.prior
        # e-InferSent's classifier chooses its first word.
        if self.recipe.logic.first_word and not (self.recipe.recurrent and self.logic):
            start = pad([[self.writer.start_id]] * len(encoded.features)).to(encoded.features.device)
            z = prior.components.mean[:, 0] if prior else None
            first = self.writer.target_logits(encoded.source, start, z)
            return first[:, self.writer.label_ids].softmax(-1)
        if not self.logic:
            return prior.log_weights.exp() if prior and self.recipe.latent.mixture else None
        logits: Tensor = self.logic(prior.components.mean if prior else encoded.features[:, None])
        weights = prior.log_weights.exp()[..., None] if prior else 1.0
        return (weights * logits.softmax(-1)).sum(1)  # sum over k of p(k | pair) p(label | z = mean of k)

    def first_words(self, labels: Tensor) -> Tensor:
        return labels.new_tensor(self.writer.label_ids)[labels]

    def reconstruction(
        self, encoded: EncodedPairs, explanations: Tokens, labels: Tensor, z: Tensor | None
    ) -> Tensor:
        if self.recipe.logic.first_word:
            ids = torch.cat([self.first_words(labels)[:, None], explanations.ids], dim=1)
            explanations = Tokens(ids, F.pad(explanations.mask, (1, 0), value=True))
        return self.writer.reconstruction(encoded.source, explanations, z)

    def forward(self, batch: Batch, step: int | None) -> Loss:
        encoded, z = self.encode(batch.generator_ids, batch.classifier_ids), None
        if encoded.prior:
            prior = self.component(encoded.prior, batch.labels)
            posterior = self.posterior(encoded, prior, batch.explanations)
            z = posterior.sample()
        reconstruction = self.reconstruction(encoded, batch.explanations, batch.labels, z)
        loss = Loss(reconstruction.mean(), {"reconstruction": reconstruction.mean()})
        if encoded.prior:
            loss = negative_elbo(reconstruction, posterior.kl(prior), self.recipe.kl, step)
            if self.recipe.latent.mixture:
                loss = loss.plus("label", F.nll_loss(encoded.prior.log_weights, batch.labels))
        if self.logic:
            logits = self.logic(encoded.features if z is None else z).float()
            loss = loss.plus("logic", F.cross_entropy(logits, batch.labels), self.recipe.logic.alpha)
        return loss

    def _scaled(self, pooled: Tensor) -> Tensor:
        """Pretrained states come at any scale. A fixed length steadies the Gaussians at adapters' rates."""
        return 4 * F.normalize(pooled.float(), dim=-1) if self.recipe.writer else pooled
