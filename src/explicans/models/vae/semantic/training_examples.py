"""What the decoder learns from: sentences' own codes, and the kinds of code that lie between and around them.

Trained on own codes alone, it would splice the two ends of a path, and babble at a draw from the prior.
"""

from collections.abc import Sequence
from copy import deepcopy
from enum import Enum, auto
from random import Random
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from explicans.batch.streaming import chunks
from explicans.models.vae.network import Batch
from explicans.models.vae.semantic.augmentation import Variation
from explicans.models.vae.semantic.encoder import FORM, HINT, HINTED, Parts
from explicans.models.vae.semantic.network import SemanticNetwork
from explicans.models.vae.spans import ORDER, latest_marks, places_in
from explicans.models.vae.vocabulary import START
from explicans.nn.tokens import shifted
from explicans.text.records import Sentence
from explicans.training.batches import Examples

_PLAIN_WORDS = 14
_UNPLAIN = frozenset(';/()=:"')
# So near to one end of a path, the sentence is still that end's. A long one would be garbled sooner.
_NEAR_END, _NEAR_LONG_END = 0.25, 0.14
_LIKENESS = 0.02, 0.7  # a third sentence gains nothing by being more like an end than this
# This share of own codes keep another sentence's topic in part, as one does after a role's block is replaced.
_STALE = 0.3
_SPELLED, _SPLICED = 4, 3  # of so many own codes, one has words spelled out, and then one has wrong hints
_NEARBY = 1_500  # rows; half of the paths end so near their start, and so mostly in the same source


class Kind(Enum):
    OWN = auto()  # the sentence is varied, and its code may be noisy
    FAINT = auto()  # one role's block has moved some way towards another sentence's
    AROUND = auto()  # a draw from the prior, with a trace of the sentence in it
    BETWEEN = auto()  # a point between two sentences, for which one with something of both stands


class CodeExample(NamedTuple):
    kind: Kind
    target: int  # rows of the corpus
    first: int = 0
    second: int = 0
    share: float = 0.0  # of the way from the first to the second


def is_plain(sentence: Sentence) -> bool:
    """Short, with a verb after its first role, and no list of alternatives."""
    short = 3 <= len(sentence.words) <= _PLAIN_WORDS and _UNPLAIN.isdisjoint(sentence.words)
    return short and "V" in sentence.roles and sentence.roles[0] not in ("V", "O")


def code_examples(network: SemanticNetwork, sentences: Sequence[Sentence]) -> Examples[CodeExample]:
    sampler = CodeSampler(network, sentences)
    lengths = [len(network.sequence(sentence)) for sentence in sentences]
    listed = sampler.listed(Random(network.recipe.training.seed))
    return Examples(listed, lambda example: lengths[example.target], sampler.batch)


class CodeSampler:
    def __init__(self, network: SemanticNetwork, sentences: Sequence[Sentence]) -> None:
        self.sentences, recipe = sentences, network.recipe
        # The decoder recalls these, so they must have no doubtful word.
        sound = (network.lexicon.frequencies > -1).tolist()
        plain_rows = [
            row
            for row, sentence in enumerate(sentences)
            if is_plain(sentence) and all(sound[id] for id in network.vocabulary.ids(sentence.words))
        ]
        self.plain = plain_rows or list(range(len(sentences)))
        plain = [sentences[row] for row in self.plain]
        network.initialize(plain, torch.empty(0))
        # Batches are made on the CPU wherever the network goes, from parts of it that training leaves alone.
        shared = network.vocabulary, network.lexicon.embedder
        self.network = deepcopy(network, {id(part): part for part in shared})
        groups = enumerate(network.patterns(plain), 1)
        self.components = {self.plain[at]: number for number, members in groups for at in members}
        self.codes, self.vary = network.means(sentences), Variation(network.lexicon, sentences, recipe.noise)

    def listed(self, random: Random) -> list[CodeExample]:
        rows, counts = range(len(self.sentences)), self.network.recipe.semantic
        found = [CodeExample(Kind.OWN, row) for row in rows] * counts.own
        found += [CodeExample(Kind.FAINT, row) for row in self.plain] * counts.faint
        found += [CodeExample(Kind.AROUND, row) for row in self.components] * counts.around
        topics = self.network.encoder.parts(self.codes).meanings[:, ORDER]
        topics = F.normalize(topics - topics.mean(0), dim=-1)
        firsts = list(rows) * counts.between if len(self.plain) > 2 else []
        for chunk in chunks(firsts, 256):
            found += self._bridges(chunk, topics, random)
        return found

    def batch(self, examples: Sequence[CodeExample], random: Random) -> Batch:
        """In the order of Kind."""
        own, faint, around, between = ([one for one in examples if one.kind is kind] for kind in Kind)
        varied = [self.vary(self.sentences[example.target], random) for example in own]
        spelled = [self.vary.spelled(sentence, random) for sentence in varied[::_SPELLED]]
        del varied[::_SPELLED]
        spliced, varied = varied[::_SPLICED], [own for at, own in enumerate(varied) if at % _SPLICED]
        codes = [
            self._means(spelled),
            self._spliced(spliced),
            self._own(varied),
            self._faint(faint),
            self._around(around),
            self._between(between),
        ]
        targets = [
            *spelled,
            *spliced,
            *varied,
            *(self.sentences[one.target] for one in (*faint, *around, *between)),
        ]
        return self.network.batch(targets)._replace(codes=torch.cat(codes))

    def _bridges(self, firsts: list[int], topics: Tensor, random: Random) -> list[CodeExample]:
        reaches = random.choices([_NEARBY, len(topics)], k=len(firsts))
        seconds = [
            (at + random.randint(-far, far)) % len(topics) for at, far in zip(firsts, reaches, strict=True)
        ]
        shares = [0.5 - 0.45 * random.random() ** 1.3 for _ in firsts]
        ends, plain = torch.tensor([firsts, seconds]), torch.tensor(self.plain)
        near, far = (topics[ends] @ topics[plain].T).clamp_(*_LIKENESS).log_()
        merits = near.lerp_(far, torch.tensor(shares)[:, None])
        # The best three hold at least one that is neither end.
        best = plain[merits.topk(3).indices].tolist()
        found = []
        for a, b, share, nearest in zip(firsts, seconds, shares, best, strict=True):
            stays = share < (_NEAR_END if is_plain(self.sentences[a]) else _NEAR_LONG_END)
            third = next(row for row in nearest if row not in (a, b))
            found.append(CodeExample(Kind.BETWEEN, a if stays else third, a, b, share))
        return found

    def _means(self, sentences: list[Sentence]) -> Tensor:
        return self.network.means(sentences) if sentences else self.codes[:0]

    def _spliced(self, sentences: list[Sentence]) -> Tensor:
        """With the hints a little wrong, and more so deep in a block, as `probes.infer` leaves them."""
        if not sentences:
            return self.codes[:0]
        encoder, tokens = self.network.encoder, self.network.batch(sentences).source
        places = places_in(encoder.opens[latest_marks(shifted(tokens, START).ids)])
        wrong = (0.1 + 0.05 * places.positions).clamp(max=0.8) * torch.rand(len(sentences), 1)
        errors = torch.randn(*wrong.shape, HINT) * (wrong * HINTED / HINT).sqrt()[..., None]
        content = encoder.lexicon.weights[tokens.ids] == 1
        meanings, forms = encoder.parts(encoder(tokens))
        forms = forms + encoder.binding.bind(F.pad(errors, (FORM - HINT, 0)), places, content)
        return encoder.joined(Parts(meanings, forms))

    def _own(self, sentences: list[Sentence]) -> Tensor:
        z = self._means(sentences)
        stale = (torch.rand(len(z), 1) < _STALE) * torch.rand(len(z), 1)
        topic = self.network.blocks["topic"]
        z[:, topic] = torch.lerp(z[:, topic], self._any(len(z))[:, topic], stale)
        return self._noisy(z, (1.1 * torch.rand(len(z), 1) - 0.3).relu())

    def _faint(self, examples: Sequence[CodeExample]) -> Tensor:
        encoder, count = self.network.encoder, len(examples)
        own = encoder.parts(self.codes[[example.target for example in examples]])
        other = encoder.parts(self._any(count))
        present = own.forms[:, :ORDER].norm(dim=-1) > 0
        block = F.one_hot((present + torch.rand(count, ORDER)).argmax(1), ORDER + 1)
        shares = (block * (0.2 + 0.45 * torch.rand(count, 1)))[..., None]
        meanings = torch.lerp(own.meanings, other.meanings, shares)
        forms = torch.lerp(own.forms, other.forms, shares)
        z = encoder.with_own_topic(encoder.joined(Parts(meanings, forms)))
        return self._noisy(z, (torch.rand(count, 1) - 0.4).relu())

    def _around(self, examples: Sequence[CodeExample]) -> Tensor:
        prior = self.network.prior().components[[self.components[example.target] for example in examples]]
        signal = 0.04 + 0.3 * torch.rand(len(examples), 1)
        z = prior.sample((1 - signal**2).sqrt() * torch.randn_like(prior.mean))
        return z + signal * (self.codes[[example.target for example in examples]] - prior.mean)

    def _between(self, examples: Sequence[CodeExample]) -> Tensor:
        firsts = self.codes[[example.first for example in examples]]
        seconds = self.codes[[example.second for example in examples]]
        return torch.lerp(firsts, seconds, torch.tensor([example.share for example in examples])[:, None])

    def _any(self, count: int) -> Tensor:
        return self.codes[torch.randint(len(self.codes), (count,))]

    def _noisy(self, z: Tensor, deviations: Tensor) -> Tensor:
        return z + deviations * self.network.deviation * torch.randn_like(z)
