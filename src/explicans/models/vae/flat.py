"""The three objectives of Zhang et al. (2022), section 5, on any encoder and decoder."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import cycle, groupby, islice

import torch
from torch import Tensor, nn

from explicans.models.vae.compact import CompactDecoder, CompactEncoder, Lexicon
from explicans.models.vae.constrained_decoding import Spelling, Spellings
from explicans.models.vae.network import Batch, SentenceDecoder, SentenceEncoder, Shortlist, VAENetwork
from explicans.models.vae.optimus import PretrainedDecoder, PretrainedEncoder
from explicans.models.vae.recipe import VAERecipe
from explicans.models.vae.vocabulary import CLOSE, END, MARKS, ROLE_MARKS, START, START_ROLES
from explicans.nn.decoding import Stepper
from explicans.nn.gaussian import Gaussian, Spread
from explicans.nn.objective import Loss, negative_elbo
from explicans.nn.tokens import Tokens, pad
from explicans.text.records import Sentence

_PATTERNS = 512, 16  # so many role patterns of training sentences are kept for sampling, up to this length


class Unsupervised(VAENetwork):
    own_parts: tuple[str, ...] = ("spread.",)

    def __init__(self, recipe: VAERecipe, known: Sequence[str] = ()) -> None:
        super().__init__()
        self.schedule, self.width, self.blocks = recipe.kl, recipe.latent.width, {}
        self.encoder: SentenceEncoder
        self.decoder: SentenceDecoder
        if recipe.compact:
            lexicon = Lexicon(recipe.compact.name)
            self.encoder = CompactEncoder(recipe.compact, lexicon)
            self.decoder = CompactDecoder(recipe.compact, lexicon, self.width)
        elif recipe.encoder and recipe.decoder:
            self.encoder = PretrainedEncoder(recipe.encoder, recipe.optimus.mean_pooling)
            self.decoder = PretrainedDecoder(recipe.decoder, self.width, recipe.optimus.shortcut)
        self.vocabulary = self.decoder.vocabulary
        self.to_posterior = nn.Linear(self.encoder.width, 2 * self.width)
        nn.init.constant_(self.to_posterior.bias[self.width :], -3.0)  # a quiet z is one worth attending to
        self.spread = Spread(self.width) if recipe.optimus.fitted_draws else None
        self.bans_echoes, self.known = recipe.optimus.ban_echoes, known if recipe.optimus.known_words else ()

    def batch(self, sentences: Sequence[Sentence]) -> Batch:
        source = pad([[*self.encoder.vocabulary.ids(sentence.words), END] for sentence in sentences])
        return Batch(source, pad([self._target(sentence) for sentence in sentences]))

    def posterior(self, batch: Batch) -> Gaussian:
        return Gaussian.from_output(self.to_posterior(self.encoder.pooled(batch.source, batch.source_roles)))

    def prior(self, batch: Batch) -> Gaussian:
        return Gaussian.standard(torch.zeros(self.width, device=batch.source.ids.device))

    def log_prior(self, batch: Batch) -> Callable[[Tensor], Tensor]:
        return self.prior(batch).log_density

    def draw(self, count: int, generator: torch.Generator) -> Tensor:
        noise = self._noise(count, generator)
        return self.spread(noise) if self.spread else noise

    def _noise(self, count: int, generator: torch.Generator) -> Tensor:
        return torch.randn(count, self.width, generator=generator).to(self.to_posterior.bias.device)

    def reconstruction(self, batch: Batch, z: Tensor) -> Tensor:
        return self.decoder.cost(batch.target, START, z, batch.shortlist)

    def stepper(self, z: Tensor) -> Stepper:
        if self.known:
            return Spelling(DecoderStepper(self.decoder, z, self.spellings.ids), self.spellings)
        return DecoderStepper(self.decoder, z)

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(map(self.vocabulary.word, self.known))

    def initialize(self, sentences: Sequence[Sentence], counts: Tensor) -> None:
        if isinstance(self.decoder, CompactDecoder):
            self.decoder.language.bias.data = (counts + 0.1).log()
        if isinstance(self.encoder, PretrainedEncoder) and self.encoder.mean:
            self._whiten(self.batch(sentences).source)

    @torch.no_grad()
    def _whiten(self, source: Tokens) -> None:
        """Start the posterior's means as the leading principal components of the encoder's states."""
        states = self.encoder.pooled(source)
        centre = states.mean(0)
        _, spreads, axes = torch.linalg.svd((states - centre) / len(states) ** 0.5, full_matrices=False)
        axes = (axes / (spreads[:, None] + 1e-3 * spreads[0]))[: min(self.width, len(states) - 1)]
        self.to_posterior.weight[: len(axes)], self.to_posterior.bias[: len(axes)] = axes, -axes @ centre

    def forward(self, batch: Batch, step: int | None) -> Loss:
        posterior, prior = self.posterior(batch), self.prior(batch)
        if self.spread and self.training:
            self.spread.see(posterior.mean - prior.mean)
        reconstruction = self.reconstruction(batch, posterior.sample())
        return negative_elbo(reconstruction, posterior.kl(prior), self.schedule, step)

    def _target(self, sentence: Sentence) -> list[int]:
        return [*self.vocabulary.ids(sentence.words), END]


class Supervised(Unsupervised):
    """A second pass auto-encodes the words' roles through the same networks, and the two ELBOs add."""

    learns_roles = True

    def batch(self, sentences: Sequence[Sentence]) -> Batch:
        roles = pad([[*(ROLE_MARKS[role] for role in sentence.roles), END] for sentence in sentences])
        return super().batch(sentences)._replace(roles=roles)

    def forward(self, batch: Batch, step: int | None) -> Loss:
        assert batch.roles
        posterior = self.posterior(Batch(batch.roles, batch.roles))
        marks = torch.arange(MARKS, device=batch.roles.ids.device)
        only_marks = Shortlist(marks, 0.0 * marks)
        written = self.decoder.cost(batch.roles, START_ROLES, posterior.sample(), only_marks)
        roles = negative_elbo(written, posterior.kl(self.prior(batch)), self.schedule, step)
        words = super().forward(batch, step)
        parts = {f"roles_{name}": part for name, part in roles.parts.items()}
        return Loss(words.total + roles.total, words.parts | parts)


class Conditional(Unsupervised):
    """The encoder sees words and roles, and the prior is p(z | roles).

    The decoder first writes the sequence of role spans from z, which is the role head, and then the words
    given that sequence.
    """

    sees_roles = learns_roles = True
    models = "words-given-roles"
    own_parts = "spread.", "to_prior.", "patterns"
    patterns: Tensor

    def __init__(self, recipe: VAERecipe, known: Sequence[str] = ()) -> None:
        super().__init__(recipe, known)
        self.to_prior = nn.Linear(self.encoder.width, 2 * self.width)
        self.register_buffer("patterns", torch.zeros(_PATTERNS, dtype=torch.int16))

    def batch(self, sentences: Sequence[Sentence]) -> Batch:
        spell = self.encoder.vocabulary.word
        roles = [
            [ROLE_MARKS[role] for word, role in zip(s.words, s.roles, strict=True) for _ in spell(word)]
            for s in sentences
        ]
        source_roles, patterns = pad([[*row, END] for row in roles]).ids, pad([*map(_pattern, sentences)])
        return super().batch(sentences)._replace(source_roles=source_roles, roles=patterns)

    def prior(self, batch: Batch) -> Gaussian:
        assert batch.roles
        return self._given(batch.roles)

    def draw(self, count: int, generator: torch.Generator) -> Tensor:
        chosen = torch.randint(len(self.patterns), (count,), generator=generator)
        prior = self._given(Tokens(self.patterns.long(), self.patterns > 0))[chosen]
        noise = self._noise(count, generator)
        return prior.mean + self.spread(noise) if self.spread else prior.sample(noise)

    def initialize(self, sentences: Sequence[Sentence], counts: Tensor) -> None:
        super().initialize(sentences, counts)
        count, length = _PATTERNS
        short = [pattern for pattern in map(_pattern, sentences) if len(pattern) <= length] or [[CLOSE]]
        patterns = pad(list(islice(cycle(short), count))).ids
        self.patterns[:, : patterns.shape[1]] = patterns

    def _target(self, sentence: Sentence) -> list[int]:
        return [*_pattern(sentence), *super()._target(sentence)]

    def _given(self, patterns: Tokens) -> Gaussian:
        return Gaussian.from_output(self.to_prior(self.encoder.pooled(patterns)))


def _pattern(sentence: Sentence) -> list[int]:
    return [*(ROLE_MARKS[role] for role, _ in groupby(sentence.roles)), CLOSE]


class DecoderStepper:
    def __init__(self, decoder: SentenceDecoder, z: Tensor, ids: Tensor | None = None) -> None:
        """Given `ids`, it scores those alone."""
        self.decoder, self.z, self.cache = decoder, z, decoder.new_cache(z)
        self.only = None if ids is None else Shortlist(ids.to(z.device), z.new_zeros(len(ids)))

    def start(self) -> Tensor:
        return self.step(torch.full((len(self.z),), START, device=self.z.device))

    def step(self, tokens: Tensor) -> Tensor:
        states = self.decoder.states(tokens[:, None], self.z, self.cache)
        logits = self.decoder.logits(states[:, 0], self.only)
        if self.only is None:
            return logits
        every = logits.new_full((len(logits), self.decoder.vocabulary.size), -torch.inf)
        return every.index_copy_(1, self.only.ids, logits)

    def reorder(self, rows: Tensor) -> None:
        self.z = self.z[rows]
        self.cache.reorder(rows)
