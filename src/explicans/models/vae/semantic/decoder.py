"""A small language model that is told, at each word, what the open block has left to say.

A word's logit is the model's own, plus gains for matching this position's form and the meaning that is left.
The model sets the gains. So a clear code overrules it, and a faint or blended one only guides its choice.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.models.vae.binding import Unbinding
from explicans.models.vae.network import Shortlist
from explicans.models.vae.semantic.encoder import FORM, HINT, Encoder
from explicans.models.vae.semantic.lexicon import CLASSES
from explicans.models.vae.semantic.pursuit import held_lexemes
from explicans.models.vae.spans import BLOCKS, ORDER, latest_marks, places_in
from explicans.models.vae.vocabulary import CLOSE, END, MARKS, START
from explicans.nn.decoding import Decoded, Search, decode
from explicans.nn.tokens import Tokens, pad, shifted
from explicans.nn.transformer import Cache, Shape, Stack, sinusoids

_GAINS = 12.0, 4.0, 8.0, 1.0, 8.0, 4.0  # at first: class, hint, meaning, topic, a clear match, frequency
_CLEAR, _SHARPNESS = 0.7, 8.0  # the match at which a word is taken to be there, and how abruptly
_UNSAID, _NOTHING = 0.8, 0.05  # a block so long still holds a content word; so short, no word at all
_PENALTY = 30.0  # nats


class Left(NamedTuple):
    """What z still holds when a token is to be written."""

    marks: Tensor  # the latest mark
    form: Tensor  # at this position of the open block, a unit vector
    meaning: Tensor  # of the open block, less the words written in it
    topic: Tensor


class Decoder(nn.Module):
    def __init__(self, shape: Shape, encoder: Encoder) -> None:
        super().__init__()
        self.encoder, self.width, meaning = encoder, shape.width, encoder.lexicon.width
        self.of_meaning = nn.Sequential(
            nn.Linear(meaning, 2 * shape.width), nn.GELU(), nn.Linear(2 * shape.width, shape.width)
        )
        self.of_class, self.of_mark = nn.Embedding(CLASSES, shape.width), nn.Embedding(MARKS, shape.width)
        nn.init.normal_(self.of_class.weight, std=0.5)
        nn.init.normal_(self.of_mark.weight, std=0.5)
        self.of_code = nn.Linear(encoder.width, shape.width, bias=False)
        self.of_left = nn.Linear(FORM + 2 * meaning + 4, shape.width)
        self.stack = Stack(shape)
        self.to_query = nn.Linear(shape.width, shape.width)
        self.to_gains = nn.Linear(shape.width, len(_GAINS))
        nn.init.zeros_(self.to_gains.weight)
        self.to_gains.bias.data = torch.tensor(_GAINS).log() * 4
        self._table: tuple[Tensor, Tensor] | None = None  # `_rows` by id, and which have been worked out

    def train(self, mode: bool = True) -> Self:
        self._table = None
        return super().train(mode)

    def rows(self, ids: Tensor) -> Tensor:
        """Outside training each is worked out once, when it is first needed."""
        if self.training:
            return self._rows(ids)
        with torch.inference_mode(False), torch.no_grad():
            if self._table is None or self._table[0].device != ids.device:
                empty = self._rows(ids[:0]).float().new_empty
                size, width = self.encoder.lexicon.size, self.width + HINT + 1 + self.encoder.lexicon.width
                self._table = empty(size, width), empty(size, dtype=torch.bool).fill_(False)
            table, known = self._table
            new = ids[~known[ids]]
            table[new], known[new] = self._rows(new).float(), True
            return table[ids]

    def whole(self, z: Tensor) -> Tensor:
        """What is added at every position [B, width]."""
        meanings, forms = self.encoder.parts(z)
        code = torch.cat([meanings.flatten(1) * self.encoder.scale / 2, forms.flatten(1)], 1)
        shift: Tensor = self.of_code(code)
        return shift

    def states(self, ids: Tensor, whole: Tensor, left: Left, cache: Cache | None = None) -> Tensor:
        """With a `cache`, `ids` [B, 1] follow what it holds."""
        first, scale = cache.length if cache else 0, self.encoder.scale
        positions = sinusoids(torch.arange(first, first + ids.shape[1], device=ids.device), self.width)
        clarity = (left.form[..., :-HINT] @ self.encoder.class_codes.T).topk(2).values.float() * 4 - 2
        sums = torch.stack([left.meaning, left.topic], dim=-2)
        lengths = sums.norm(dim=-1).log1p() * 3 - 2
        directions = F.normalize(sums, dim=-1, eps=1.0).flatten(-2) * scale
        seen = self.of_left(torch.cat([left.form * FORM**0.5, directions, 3 * clarity, 3 * lengths], dim=-1))
        x = self._embedded(ids) + self.of_mark(left.marks) + positions + whole[:, None] + seen
        return self.stack.decode(x, cache or Cache(self.stack), stepwise=cache is not None)

    def logits(self, states: Tensor, left: Left, ids: Tensor, rows: Tensor) -> Tensor:
        """[N, ids], from N states. `rows` are the table's for those `ids`."""
        lexicon = self.encoder.lexicon
        gains = (self.to_gains(states).float() / 4).exp()
        of_class, hint, meaning, topic, clear, frequency = gains.split(1, 1)
        query = [self.to_query(states) * self.width**-0.5, hint * left.form[:, -HINT:], frequency]
        sought = meaning * left.meaning + topic * left.topic
        logits = torch.cat([*query, sought], dim=1) @ rows.T
        matches = (left.meaning * _SHARPNESS) @ rows[:, -lexicon.width :].T - _CLEAR * _SHARPNESS
        by_class = of_class * (left.form[:, :-HINT] @ self.encoder.class_codes.T)
        # A verb's code is its plural's, so that both numbers match it.
        forms = by_class[:, lexicon.classes[ids].long()]
        verbs = self.encoder.in_verb_group(left.marks).nonzero()[:, 0]
        forms = forms.index_copy(0, verbs, by_class[verbs][:, lexicon.classes[lexicon.plurals[ids]].long()])
        return torch.addcmul(forms + logits, matches.sigmoid(), clear)

    def target_logits(self, target: Tokens, z: Tensor, shortlist: Shortlist | None) -> Tensor:
        encoder, inputs = self.encoder, shifted(target, START).ids
        with torch.autocast(z.device.type, enabled=False), torch.no_grad():
            marks = latest_marks(inputs)
            places, (meanings, forms) = places_in(encoder.opens[marks]), encoder.codes(target.ids, marks)
            earlier = (places.blocks[:, :, None] == places.blocks[:, None]).tril(-1).float()
            in_block, in_all = earlier @ meanings, meanings.cumsum(1) - meanings
        parts = encoder.parts(z)
        own = parts.meanings.take_along_dim(places.blocks[..., None], dim=1)
        form = encoder.binding.unbind(parts.forms, forms, places)
        meaning = (own - in_block) * (places.blocks != ORDER)[..., None]
        left = Left(marks, form, meaning, parts.meanings[:, ORDER:] - in_all)
        states = self.states(inputs, self.whole(z), left)
        ids = shortlist.ids if shortlist else torch.arange(encoder.lexicon.size, device=z.device)
        left = Left(*(part[target.mask] for part in left))
        return self.logits(states[target.mask], left, ids, self.rows(ids))

    def _embedded(self, ids: Tensor) -> Tensor:
        lexicon = self.encoder.lexicon
        meanings = lexicon.meanings(ids) * self.encoder.scale
        embedded: Tensor = 2 * self.of_meaning(meanings) + self.of_class(lexicon.classes[ids].long())
        return embedded

    def _rows(self, ids: Tensor) -> Tensor:
        """Its embedding, hint, frequency and meaning. A closed word is found by its class alone."""
        lexicon = self.encoder.lexicon
        meanings = lexicon.meanings(ids) * (lexicon.weights[ids, None] == 1)
        columns = self._embedded(ids), self.encoder.hints(meanings), lexicon.frequencies[ids, None], meanings
        return torch.cat(columns, dim=1)


class SemanticStepper:
    """Its tokens are places in `ids`, the words that some row may write; marks keep their numbers.

    A code whose blocks are sums of whole words may write only those, each in its block. Any other may write
    the corpus's words, and a rare one where a block matches it.
    """

    def __init__(self, decoder: Decoder, z: Tensor) -> None:
        self.decoder, self.encoder = decoder, decoder.encoder
        self.meanings, forms = self.encoder.parts(z)
        self.unbinding = Unbinding(self.encoder.binding, forms.flatten(1))
        self.whole, self.cache = decoder.whole(z), Cache(decoder.stack)
        self.marks = torch.full((len(z),), START, device=z.device)
        lexicon = self.encoder.lexicon
        held, self.exact = held_lexemes(self.meanings[:, :ORDER], lexicon)
        common = (lexicon.frequencies > -1) & lexicon.plain
        free = (common & ~self.exact[:, None]) | (lexicon.weights != 1)
        self.ids = (held.any(1).any(0)[lexicon.lexeme] | free.any(0)).nonzero()[:, 0]
        held = held[..., lexicon.lexeme[self.ids]]
        held = F.pad(torch.where(self.exact[:, None, None], held, held.any(1, keepdim=True)), (0, 0, 0, 1))
        self.rows, self.barred = decoder.rows(self.ids), ~(held | free[:, None, self.ids])  # [B, blocks, ids]

    def search(self, search: Search) -> list[list[Decoded]]:
        found, ids = decode(self, END, search, scored=True), self.ids.tolist()
        return [[beam._replace(tokens=[ids[at] for at in beam.tokens]) for beam in beams] for beams in found]

    def start(self) -> Tensor:
        return self._after(self.marks)

    def step(self, tokens: Tensor) -> Tensor:
        tokens = self.ids[tokens]
        meanings, forms = self.encoder.codes(tokens, self.marks)
        self.unbinding.remove(forms)
        shares = self.encoder.shares(self.encoder.opens[self.marks])
        self.meanings = self.meanings - shares[..., None] * meanings[:, None]
        self.marks = torch.where(tokens < MARKS, tokens, self.marks)
        return self._after(tokens)

    def reorder(self, rows: Tensor) -> None:
        self.meanings, self.whole, self.marks = self.meanings[rows], self.whole[rows], self.marks[rows]
        self.barred = self.barred[rows]
        self.unbinding.reorder(rows)
        self.cache.reorder(rows)

    def _open(self) -> tuple[Tensor, Tensor]:
        """Each row's open block, and the meaning that is left in it."""
        blocks = self.encoder.opens[self.marks]
        own = self.meanings[torch.arange(len(blocks), device=blocks.device), blocks]
        return blocks, own * (blocks != ORDER)[:, None]

    def _after(self, tokens: Tensor) -> Tensor:
        blocks, own = self._open()
        left = Left(self.marks, self.unbinding.next(blocks), own, self.meanings[:, ORDER])
        as_sequence = Left(*(part[:, None] for part in left))
        states = self.decoder.states(tokens[:, None], self.whole, as_sequence, self.cache)
        logits = self.decoder.logits(states[:, 0], left, self.ids, self.rows)
        return logits.masked_fill_(
            self.barred[torch.arange(len(blocks), device=blocks.device), blocks], -torch.inf
        )


class FormalStepper(SemanticStepper):
    """It keeps to given classes of token, so that it chooses only among words of one class."""

    def __init__(self, decoder: Decoder, z: Tensor, classes: Sequence[list[int]]) -> None:
        super().__init__(decoder, z)
        self.plan, lexicon = pad([[*row, END] for row in classes]).ids.to(z.device), self.encoder.lexicon
        self.own, self.plural = lexicon.classes[self.ids], lexicon.classes[lexicon.plurals[self.ids]]

    def reorder(self, rows: Tensor) -> None:
        super().reorder(rows)
        self.plan = self.plan[rows]

    def _after(self, tokens: Tensor) -> Tensor:
        due = self.plan[:, min(self.cache.length, self.plan.shape[1] - 1), None]
        classes = torch.where(self.encoder.in_verb_group(self.marks)[:, None], self.plural, self.own)
        logits = super()._after(tokens)
        # A mark is never put off. If the block has no word of the class, any of its words may serve.
        logits = logits - _PENALTY * (classes != due)
        return logits.masked_fill((classes != due) & ((due < MARKS) | (self.ids < MARKS)), -torch.inf)


class LiteralStepper(SemanticStepper):
    """It writes all the words that the blocks mean and no others, even where their forms ask otherwise."""

    def __init__(self, decoder: Decoder, z: Tensor) -> None:
        super().__init__(decoder, z)
        self.spoken = self.encoder.lexicon.meanings(self.ids)

    def _after(self, tokens: Tensor) -> Tensor:
        logits, lexicon, (blocks, own) = super()._after(tokens), self.encoder.lexicon, self._open()
        matches, weights = own @ self.spoken.T, lexicon.weights[self.ids]
        unsaid = own.norm(dim=-1) > _UNSAID
        # Beside a content word, a small one is too faint to find.
        logits -= _PENALTY * (
            (matches < _CLEAR * weights) & (weights > 0) & ((weights >= 1) | ~unsaid[:, None])
        )
        lengths = self.meanings[:, :ORDER].norm(dim=-1)
        logits[:, :MARKS] -= _PENALTY * F.pad(lengths < _NOTHING, (0, 1))[:, self.encoder.opens]
        logits[:, END] -= _PENALTY * (lengths > _UNSAID).any(1)
        opening = (tokens == self.marks) & (blocks != ORDER)  # no span is empty
        logits[:, CLOSE] -= _PENALTY * (opening | (unsaid & (blocks != BLOCKS.index("other"))))
        return logits
