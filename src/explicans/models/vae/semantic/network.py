"""The VAE: a fixed posterior mean, a prior for each pattern of roles, and the decoder."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from explicans.batch.streaming import chunks
from explicans.corpora.sentences import Entry
from explicans.models.tagger import bundled_parser
from explicans.models.vae.network import Batch, BlockNetwork, sampled_surprisal
from explicans.models.vae.recipe import VAERecipe
from explicans.models.vae.semantic.atom_binding import SemanticBinder
from explicans.models.vae.semantic.decoder import Decoder, SemanticStepper
from explicans.models.vae.semantic.encoder import FORM, Encoder, Parts
from explicans.models.vae.semantic.lexicon import Lexemes, WholeWords, WordLexicon
from explicans.models.vae.semantic.reranking import with_second_look
from explicans.models.vae.semantic.word_forms import PAST, general_words, lexemes
from explicans.models.vae.spans import block_of
from explicans.nn.decoding import Decoded, Search
from explicans.nn.gaussian import Gaussian, Mixture
from explicans.nn.objective import Loss
from explicans.syntax.lexicon import classes_of
from explicans.text.records import Sentence
from explicans.text.roles import runs_of
from explicans.text.words import plain_words, split_words

_FLOOR = 0.05  # of the corpus's deviation, the least that a component has
_POSTERIOR = 0.03  # likewise, the posterior's
_SOUND = 5  # uses


class SemanticNetwork(BlockNetwork):
    has_likelihood = False
    greedy_rows = 64  # a batch scores all of its rows' rare words
    own_parts = stale_parts = "decoder.encoder.lexicon.", "prior_"  # each corpus sets these anew
    vocabulary: WholeWords
    prior_logits: Tensor
    prior_means: Tensor
    prior_log_variance: Tensor

    def __init__(self, recipe: VAERecipe, words: Sequence[str]) -> None:
        super().__init__()
        assert recipe.compact
        self.recipe, self.words = recipe, words
        lexicon = WordLexicon(words, recipe.compact.name, recipe.latent.width)
        self.decoder = Decoder(recipe.compact, Encoder(lexicon))
        self.width, self.blocks, self.vocabulary = self.encoder.width, self.encoder.blocks, lexicon.vocabulary
        components = 1 + recipe.semantic.patterns
        self.register_buffer("prior_logits", torch.zeros(components))
        self.register_buffer("prior_means", torch.zeros(components, self.width))
        self.register_buffer("prior_log_variance", torch.zeros(components, self.width))

    @property
    def encoder(self) -> Encoder:
        return self.decoder.encoder

    @property
    def lexicon(self) -> WordLexicon:
        return self.encoder.lexicon

    @cached_property
    def binder(self) -> SemanticBinder:
        return SemanticBinder(self.encoder)

    @property
    def deviation(self) -> Tensor:
        """Of each dimension over the corpus, which the first component stands for."""
        return (self.prior_log_variance[0] / 2).exp()

    def posterior(self, batch: Batch) -> Gaussian:
        mean = self.encoder(batch.source)
        return Gaussian(mean, (2 * (_POSTERIOR * self.deviation).log()).expand_as(mean))

    def prior(self) -> Mixture:
        return Mixture(self.prior_logits.log_softmax(0), Gaussian(self.prior_means, self.prior_log_variance))

    def reconstruction(self, batch: Batch, z: Tensor) -> Tensor:
        logits = self.decoder.target_logits(batch.target, z, batch.shortlist)
        return sampled_surprisal(logits, batch.target, batch.shortlist)

    def stepper(self, z: Tensor) -> SemanticStepper:
        return SemanticStepper(self.decoder, z)

    def decoded(self, z: Tensor, search: Search) -> list[Decoded]:
        if not search.greedy:
            return [best for best, *_ in self.stepper(z).search(search)]
        # The binder takes long to build, and most codes are read without it.
        return with_second_look(self.decoder, lambda code: self.binder.classes(code), z, search)

    def difference(self, first: Tensor, second: Tensor) -> Tensor:
        """Of the meanings alone, about the corpus's mean. A difference of forms is the form of nothing."""
        meanings = self.encoder.parts(first - second + self.prior_means[0]).meanings
        return self.encoder.joined(Parts(meanings, self.encoder.parts(first).forms))

    def sequence(self, sentence: Sentence) -> list[int]:
        """A verb group's code has no number, so only the parse tells "a car hit" from "a car hits"."""
        words, known = list(sentence.words), self.vocabulary.known
        grouped = (at for at, role in enumerate(sentence.roles) if role in ("V", "O"))
        if twins := [at for at in grouped if words[at] + PAST in known]:
            (parse,) = bundled_parser("cpu")([sentence.words])
            for token in (token for token in parse.tokens if token.index in twins and token.xpos == "VBD"):
                words[token.index] += PAST
        return super().sequence(Sentence(words, sentence.roles))

    def overflows(self, sentence: Sentence) -> bool:
        """Whether a block is deeper than its form can be read."""
        roles = (
            role
            for word, role in zip(sentence.words, sentence.roles, strict=True)
            for _ in self.vocabulary.word(word)
        )
        return max(Counter(map(block_of, roles)).values(), default=0) >= FORM // 2

    def for_corpus(self, entries: Sequence[Entry], start: "SemanticNetwork | None") -> "SemanticNetwork":
        """Its words are those of `start`, the corpus and the embedder, each with its other forms."""
        given = (entry.sentence.words if entry.sentence else split_words(entry.text) for entry in entries)
        counts = Counter(word for words in given for word in plain_words(words))
        ranks = self.vocabulary.subwords.vocabulary()
        whole = sorted(
            (word for word in self.vocabulary.dictionary() if len(word) > 1), key=ranks.__getitem__
        )
        found: Lexemes = lexemes(counts, general_words(whole, self.recipe.semantic.dictionary))
        lines = [" ".join(form.text for form in forms) for forms in found.values()]
        if start:
            lines, found = start.lexicon.grown(found)
        network = SemanticNetwork(self.recipe, lines)
        # A rare word that neither dictionary has may be misspelt, so it is written only on request.
        sound = {word: n for word, n in counts.items() if n >= _SOUND or word in ranks or classes_of(word)}
        network.lexicon.fill(found, sound, start.lexicon if start else None)
        return network

    def means(self, sentences: Sequence[Sentence]) -> Tensor:
        return torch.cat([self.encoder(self.batch(chunk).source) for chunk in chunks(sentences, 256)])

    def initialize(self, sentences: Sequence[Sentence], counts: Tensor) -> None:
        """The prior's components are the moments of all `sentences`, and of their commonest patterns."""
        z, groups = self.means(sentences), self.patterns(sentences)
        least = (_FLOOR * z.std(0, correction=0)).clamp(min=1e-3)
        self.prior_logits.fill_(-30.0)[0] = -10.0
        for at, rows in enumerate([list(range(len(z))), *groups]):
            self.prior_means[at] = z[rows].mean(0)
            self.prior_log_variance[at] = 2 * z[rows].std(0, correction=0).maximum(least).log()
            if at:
                self.prior_logits[at] = torch.tensor(len(rows)).log()

    def patterns(self, sentences: Sequence[Sentence]) -> list[list[int]]:
        """The rows of each component after the first."""
        rows = defaultdict(list)
        for row, sentence in enumerate(sentences):
            rows[tuple(run.role for run in runs_of(sentence.roles))].append(row)
        return sorted(rows.values(), key=len, reverse=True)[: len(self.prior_logits) - 1]

    def forward(self, batch: Batch, step: int | None) -> Loss:
        """The cost of the target, from the batch's own `codes` if it has them. The KL is constant."""
        z = self.posterior(batch).sample() if batch.codes is None else batch.codes
        cost = self.reconstruction(batch, z).mean()
        return Loss(cost, {"reconstruction": cost})
