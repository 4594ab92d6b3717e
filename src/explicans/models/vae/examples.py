"""Sentences as a VAE's training examples."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor

from explicans.batch.streaming import chunks
from explicans.corpora.splits import split_corpus
from explicans.models import unwrap
from explicans.models.holdout import with_dev
from explicans.models.model import DataOptions, TrainingData
from explicans.models.vae.model import SentenceVAE
from explicans.models.vae.network import Batch, Shortlist, VAENetwork
from explicans.models.vae.pipeline import VAEPipeline
from explicans.models.vae.recipe import Noise, VAERecipe
from explicans.models.vae.semantic.network import SemanticNetwork
from explicans.models.vae.semantic.training_examples import code_examples
from explicans.models.vae.vocabulary import MARKS
from explicans.text.errors import InputError, ModelError
from explicans.text.records import Sentence
from explicans.training.batches import Examples

HELD_OUT = "held out for evaluate"
_TOO_FEW_TO_SPARE = 100  # sentences; a smaller corpus is trained on whole


def training_data(recipe: VAERecipe, options: DataOptions) -> TrainingData:
    splits = split_corpus(options.paths, encoding=options.encoding)
    if sum(map(len, splits.values())) < _TOO_FEW_TO_SPARE:
        splits = {"train": [entry for split in splits.values() for entry in split], "dev": [], "test": []}
    if not splits["train"]:
        raise InputError("no sentence is left to train on once the dev and test sentences are held out")
    pipeline = VAEPipeline(recipe, torch.device("cpu"))
    if isinstance(pipeline.network, SemanticNetwork):  # its shape depends on the data
        start = unwrap(SentenceVAE.load(options.start, device="cpu")).network if options.start else None
        if not isinstance(start, SemanticNetwork | None):
            raise ModelError(
                f"{options.start} has another objective than semantic, so its weights do not fit"
            )
        pipeline.network = pipeline.network.for_corpus(splits["train"], start)
    network: VAENetwork = pipeline.network
    prepare = partial(pipeline.prepare_entries, with_roles=network.learns_roles)
    train, dev = with_dev(prepare(splits["train"]), prepare(splits["dev"]))

    counts = torch.zeros(network.vocabulary.size)
    for chunk in chunks(train, 1_024):
        ids, mask = network.batch(chunk).target
        counts += ids[mask].bincount(minlength=len(counts))

    def length(sentence: Sentence) -> int:
        return len(network.vocabulary.ids(sentence.words))

    examples: Examples[Any]
    if isinstance(network, SemanticNetwork):
        examples = code_examples(network, train)
    else:
        network.initialize(Random(recipe.training.seed).sample(train, min(len(train), 1_024)), counts)
        augment = Augmenter(train, network.vocabulary.dictionary(), recipe.noise)
        examples = Examples(
            train, length, lambda chosen, random: network.batch([augment(s, chosen, random) for s in chosen])
        )
    chances = _chances(counts, recipe.shortlist)

    def collate(chosen: list[Any], random: Random) -> Batch:
        batch: Batch = examples.collate(chosen, random)
        sampled = shortlist(chances, batch.target.ids, random) if recipe.shortlist else None
        return batch._replace(shortlist=sampled)

    held = Examples(dev, length, lambda chosen, _: network.batch(chosen))
    skipped = {HELD_OUT: len(splits["test"])}
    listed = Examples[Any](examples.items, examples.length, collate)
    uses = Counter(word for sentence in train for word in set(sentence.words))
    known = sorted(word for word, count in uses.items() if 0 < recipe.optimus.known_words <= count)
    return TrainingData(network, listed, held, options.paths, skipped, list(network.words), known)


class Augmenter:
    """New sentences from old, so that a network learns to carry words through z and not to recall them."""

    def __init__(self, sentences: Sequence[Sentence], dictionary: Sequence[str], noise: Noise) -> None:
        self.noise, self.dictionary = noise, dictionary
        self.words = [word for sentence in sentences for word in sentence.words]

    def __call__(self, sentence: Sentence, others: Sequence[Sentence], random: Random) -> Sentence:
        words, roles = sentence.words, sentence.roles
        if random.random() < self.noise.splice:
            other = random.choice(others)
            cut = random.randrange(min(len(words), len(other.words)))
            words, roles = words[:cut] + other.words[cut:], roles[:cut] + other.roles[cut:]
        return Sentence([self._word(word, random) for word in words], roles)

    def _word(self, word: str, random: Random) -> str:
        draw = random.random()
        if draw >= self.noise.rare or not self.dictionary:
            return random.choice(self.words) if 1 - draw <= self.noise.swap else word
        rare = random.choice(self.dictionary)
        # One in four is a coinage, which the vocabulary has to spell in pieces.
        return rare + random.choice(self.dictionary)[-4:] if 4 * draw < self.noise.rare else rare


def shortlist(chances: Tensor, targets: Tensor, random: Random) -> Shortlist:
    """The targets, and each other id by its chance. Weighted back, they estimate the softmax's sum."""
    chances = chances.index_fill(0, targets.flatten(), 1.0)
    draws = np.random.default_rng(random.getrandbits(63)).random(len(chances))
    ids = (torch.from_numpy(draws) < chances).nonzero()[:, 0]
    return Shortlist(ids, -chances[ids].log())


def _chances(counts: Tensor, size: int) -> Tensor:
    weights = (counts + 0.3) ** 0.75
    weights[:MARKS] = 0
    return (size * weights / weights.sum()).clamp(max=1).index_fill(0, torch.arange(MARKS), 1.0)
