"""A pointer network that builds a conclusion from its premises' parts.

Nothing tells it which premise is first: attention sees only whether two parts share a premise, and if so how
far apart they are.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.models.concluder.pointer.alignment import CUES, Alignment, follow, moved
from explicans.models.concluder.pointer.collation import NO_FORM, OWN_IDS, UNKNOWN, Batch, Parts, Words
from explicans.models.concluder.recipe import Pointer
from explicans.models.concluder.word_forms import FORMS, OWN_WORDS
from explicans.models.vae.compact import Lexicon
from explicans.models.vae.vocabulary import END, MARKS, START
from explicans.nn.tokens import shifted
from explicans.nn.transformer import Cache, Stack, sinusoids
from explicans.text.roles import ROLES

_FIRST_CONTENT = MARKS + len(OWN_WORDS)
_REACH = 6  # parts of one premise that are further apart than this look alike to attention
_RELATIONS = 2 * _REACH + 1 + 6
_OVERLAPS = 16
_BRISK = 4.0  # the scale of the stored `relations`
_NEVER = -1e4


class EncodedParts(NamedTuple):
    parts: Parts
    memory: Tensor  # [B, S, width]
    keys: Tensor  # [B, S, width + CUES + FORMS]
    choices: Tensor  # [B, S * FORMS + own words], the id that each choice writes

    def select(self, rows: Tensor) -> "EncodedParts":
        return EncodedParts(self.parts.select(rows), self.memory[rows], self.keys[rows], self.choices[rows])


class PointerNetwork(nn.Module):
    own: Tensor

    def __init__(self, shape: Pointer) -> None:
        super().__init__()
        width = self.width = shape.width
        self.lexicon = Lexicon(shape.name)
        self.to_input, self.roles = nn.Linear(self.lexicon.width, width), nn.Embedding(len(ROLES), width)
        self.from_overlap, self.from_neighbours = nn.Linear(_OVERLAPS, width), nn.Linear(2 * width, width)
        self.relations = nn.Parameter(torch.zeros(shape.layers, _RELATIONS, shape.heads))
        self.encoder = Stack(shape)
        self.from_trail = nn.Linear(3 * width + CUES, width)
        decoder_shape = shape.model_copy(update={"layers": shape.decoder_layers})
        self.decoder = Stack(decoder_shape, attends_to_memory=True)
        self.to_key, self.to_query = (nn.Linear(width, width + CUES + FORMS) for _ in range(2))
        self.to_own, self.to_role = nn.Linear(width, len(OWN_IDS)), nn.Linear(2 * width, len(ROLES))
        self.register_buffer("own", torch.tensor(OWN_IDS), persistent=False)

    def vectors(self, words: Words) -> Tensor:
        """By id [V, 384 or so]. A word's embedding is the mean of its pieces'."""
        pooled = F.embedding_bag(words.pieces, self.lexicon.pieces, words.offsets)
        return torch.cat([self.lexicon.marks.weight, F.layer_norm(pooled, pooled.shape[1:])])

    def encode(self, parts: Parts, vectors: Tensor) -> EncodedParts:
        own = vectors[parts.ids]
        overlap, relations = _compare(parts, own.detach())
        x = self.to_input(own)
        x = x + self.roles(parts.roles) + self.from_overlap(overlap)
        opens = (parts.positions == 0)[..., None]
        neighbours = torch.cat([x.roll(1, 1) * ~opens, (x * ~opens).roll(-1, 1)], dim=-1)
        x = x + self.from_neighbours(neighbours) + 0.5 * sinusoids(parts.positions, self.width)
        x, relations = self.encoder.dropout(x), F.one_hot(relations, _RELATIONS).float()
        for layer, weights in zip(self.encoder.layers, _BRISK * self.relations, strict=True):
            bias = (relations @ weights).permute(0, 3, 1, 2)
            x = layer(x, bias.masked_fill(~parts.mask[:, None, None], _NEVER).contiguous())
        memory = self.encoder.norm(x)
        # A fixed role is taken whole, by pointing at its mark.
        choices = parts.forms.masked_fill((parts.fixed & (parts.positions > 0))[..., None], NO_FORM)
        choices = torch.cat([choices.flatten(1), self.own.expand(len(x), -1)], dim=1)
        return EncodedParts(parts, memory, self.to_key(memory), choices)

    def choose(
        self, encoded: EncodedParts, latest: Tensor, alignment: Alignment, cache: Cache, stepwise: bool
    ) -> tuple[Tensor, Tensor]:
        """Each choice's log-probability [B, T, C] after the words `latest` [B, T, 384], and the states."""
        parts, width = encoded.parts, self.width
        steps = cache.length + torch.arange(latest.shape[1], device=latest.device)
        cues = alignment.cues(parts, steps)
        ahead = moved(alignment.here, 1, parts)
        unused = (1 - alignment.written) * (parts.ids >= _FIRST_CONTENT)[:, None]
        seen = [weights @ encoded.memory for weights in (alignment.here, ahead, unused / 8)]
        trail = torch.cat([*seen, (cues * ahead[..., None]).sum(2)], dim=-1)
        x = self.to_input(latest) + self.from_trail(trail)
        states = self.decoder.decode(x + 0.5 * sinusoids(steps, width), cache, stepwise)

        query, gates, forms = self.to_query(states).float().split([width, CUES, FORMS], dim=-1)
        key, key_gates, key_forms = encoded.keys.float().split([width, CUES, FORMS], dim=-1)
        at = query @ key.mT * width**-0.5 + (cues * (gates[:, :, None] + key_gates[:, None])).sum(-1)
        pointed = at[..., None] + forms[:, :, None] + key_forms[:, None]
        logits = torch.cat([pointed.flatten(2), self.to_own(states).float()], dim=-1)
        return logits.masked_fill(encoded.choices[:, None] == NO_FORM, _NEVER).log_softmax(-1), states

    def follow(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Along the target: the log-probabilities [B, T, C] of the choices that write each token, and the
        logits of its role [B, T, roles].
        """
        parts, vectors, inputs = batch.parts, self.vectors(batch.words), shifted(batch.target, START).ids
        stems, latest, encoded = batch.words.stems, vectors[inputs], self.encode(parts, vectors)
        cache = Cache(self.decoder, encoded.memory, parts.mask)
        alignment = follow(stems[batch.target.ids], parts)
        chances, states = self.choose(encoded, latest, alignment, cache, stepwise=False)
        right = encoded.choices[:, None] == batch.target.ids[..., None]
        right |= (encoded.choices[:, None] == UNKNOWN) & ~right.any(-1, keepdim=True)
        # A word's role is read from the states just after it and after the next one.
        after = F.pad(states * batch.target.mask[..., None], (0, 0, 0, 2))
        roles = self.to_role(torch.cat([after[:, 1:-1], after[:, 2:]], dim=-1)).float()
        return chances.masked_fill(~right, _NEVER), roles


class PointerStepper:
    """A fixed role's words follow its mark, and the conclusion cannot end before every such mark."""

    def __init__(self, network: PointerNetwork, batch: Batch) -> None:
        self.network, self.stems, self.vectors = network, batch.words.stems, network.vectors(batch.words)
        self.encoded = network.encode(batch.parts, self.vectors)
        self.cache = Cache(network.decoder, self.encoded.memory, batch.parts.mask)
        self.alignment, self.due = Alignment.empty(batch.parts), torch.zeros_like(batch.parts.mask)

    def start(self) -> Tensor:
        return self._logits(torch.full((len(self.due),), START, device=self.due.device))

    def step(self, tokens: Tensor) -> Tensor:
        parts = self.encoded.parts
        self.alignment = self.alignment.after(self.stems[tokens, None], parts)
        opened = parts.fixed & (parts.positions == 0) & (parts.ids == tokens[:, None])
        self.due = moved((self.due | opened)[:, None], 1, parts)[:, 0]
        return self._logits(tokens)

    def reorder(self, rows: Tensor) -> None:
        self.encoded, self.due = self.encoded.select(rows), self.due[rows]
        self.alignment = Alignment(*(field[rows] for field in self.alignment))
        self.cache.reorder(rows)

    def _logits(self, tokens: Tensor) -> Tensor:
        encoded, parts, latest = self.encoded, self.encoded.parts, self.vectors[tokens, None]
        chances, _ = self.network.choose(encoded, latest, self.alignment, self.cache, stepwise=True)
        shares = chances.new_zeros(len(tokens), len(self.stems))
        shares.scatter_add_(1, encoded.choices.clamp(min=0), chances[:, 0].exp())
        shares[:, UNKNOWN] = 0
        ids, marks = parts.ids.clamp(min=0), parts.fixed & (parts.positions == 0)
        waiting = marks & (self.alignment.written[:, 0] == 0)
        shares.scatter_add_(1, ids, waiting * shares[:, END, None])
        shares[:, END] *= ~waiting.any(1) & (self.cache.length > 1)
        shares *= torch.zeros_like(shares).scatter_add_(1, ids, (marks & ~waiting).float()) == 0
        forced = torch.zeros_like(shares).scatter_add_(1, ids, self.due.float())
        return torch.where(self.due.any(1, keepdim=True), forced, shares).log().clamp(min=_NEVER)


@torch.no_grad()
def _compare(parts: Parts, vectors: Tensor) -> tuple[Tensor, Tensor]:
    """What each part shares with other premises [B, S, _OVERLAPS], and each pair's relation [B, S, S]."""
    real, word = parts.mask[:, None], parts.ids >= MARKS
    content = parts.ids >= _FIRST_CONTENT
    same = (parts.premises[:, :, None] == parts.premises[:, None]) & real
    other = ~same & real & ~parts.fixed[:, None]
    match = (parts.stems[:, :, None] == parts.stems[:, None]) & word[:, None]
    inner = (parts.positions > 0)[:, :, None] & (parts.positions > 0)[:, None]
    left, right = match.roll((1, 1), (1, 2)) & inner, (match & inner).roll((-1, -1), (1, 2))
    units = F.normalize(vectors, dim=-1)
    cosines = (units @ units.mT).float() * (content[:, None] & content[:, :, None])
    distances = parts.positions[:, None] - parts.positions[:, :, None]
    shared, lengths = (match & other).any(-1), same.sum(-1)
    shared_content = (shared & content)[:, None] & same
    overlap = [
        shared,
        shared & content,
        ((parts.ids[:, :, None] == parts.ids[:, None]) & other).any(-1) & word,
        (match & left & other).any(-1),
        (match & right & other).any(-1),
        (match & same & (distances < 0)).any(-1),
        (match & same & (distances > 0)).any(-1),
        (match & parts.fixed[:, None]).any(-1),
        2 * (cosines * other).amax(-1),
        (shared_content & (distances < 0)).any(-1),
        (shared_content & (distances > 0)).any(-1),
        2 * shared_content.sum(-1) / (content[:, None] & same).sum(-1).clamp(min=1),
        (lengths / (lengths[:, None] * other).amax(-1).clamp(min=1)).clamp(0.2, 5).log(),
        2 * parts.positions / lengths.clamp(min=1) - 1,
        (parts.positions == 0) | (parts.roles != parts.roles.roll(1, 1)),
        parts.fixed,
    ]
    across = torch.zeros_like(distances)
    for kind, holds in ((4, cosines > 0.35), (3, left), (2, right), (1, match & content[:, None])):
        across = across.masked_fill(holds, kind)
    relations = torch.where(same, distances.clamp(-_REACH, _REACH) + _REACH, 2 * _REACH + 1 + across)
    relations = relations.masked_fill(same & match & content[:, None] & (distances != 0), _RELATIONS - 1)
    return torch.stack([feature.float() for feature in overlap], dim=-1), relations
