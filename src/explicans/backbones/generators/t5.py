"""T5's tuned path. All knowledge of T5's layers is here.

Training runs transformers' own forward pass. Inference walks the same layers with fewer passes over memory,
and with a cache of ours, since transformers' cache interface changes between releases; tests hold them equal.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers.activations import NewGELUActivation

from explicans.backbones.generators.generator import Encoded, PretrainedGenerator
from explicans.backbones.pretrained import adapted_weight
from explicans.backbones.subwords import Subwords
from explicans.nn.decoding import Picked, Stepper, likeliest
from explicans.nn.tokens import Tokens, pad
from explicans.nn.transformer import KeyValues

_COMMONEST = 4_096  # pieces that every shortlist holds; T5 numbers its pieces from the commonest down
_ENDING = re.compile(r"(?<=\w\w)(?:(\w)(?<=\1\1)(?:ing|ed|er)|ie[sd]|ing|e[dsr]|ers|[esy])$")


class T5Generator(PretrainedGenerator):
    """z is added to every decoder input, and is one more memory slot for the decoder to attend to.

    `shortlist` has the pieces that `greedy_stepper` may write besides the commonest, the source's own, and
    their other cases and inflections.
    """

    listed: Tensor

    def __init__(self, model: Any, subwords: Subwords, latent_width: int, shortlist: Sequence[str]) -> None:
        super().__init__(model, subwords)
        self.t5, self.start_id, tokenizer = model, model.config.decoder_start_token_id, subwords.tokenizer
        self.head_scale = self.width**-0.5 if model.config.scale_decoder_outputs else 1.0
        listed = {*range(min(_COMMONEST, len(tokenizer))), *tokenizer.convert_tokens_to_ids(list(shortlist))}
        listed = listed - set(self.banned.tolist()) if shortlist else set()
        self.register_buffer("listed", torch.tensor(sorted(listed), dtype=torch.long), persistent=False)
        if latent_width:
            self.to_input = nn.Linear(latent_width, self.width, bias=False)
            self.to_slot = nn.Linear(latent_width, self.width, bias=False)

    def shortlist(self, examples: Iterable[tuple[list[int], list[int]]]) -> list[str]:
        """The pieces that these (source, target) examples write other than by copying them."""
        ids = {id for source, target in examples for id in set(target).difference(source)}
        return sorted(self.subwords.tokenizer.convert_ids_to_tokens(list(ids)))

    def encode(self, source: Tokens) -> Encoded:
        encoder = self.t5.encoder
        if self.training or torch.is_grad_enabled():
            output = encoder(input_ids=source.ids, attention_mask=source.mask)
            return Encoded(output.last_hidden_state, *source)
        x, length = self.t5.shared(source.ids), source.ids.shape[1]
        bias = encoder.block[0].layer[0].SelfAttention.compute_bias(length, length) + _padding(source.mask)
        bias = bias.contiguous()
        for own, feed_forward in (block.layer for block in encoder.block):
            attention = _Attention.of(own, own.SelfAttention)
            x = x + attention.output(*attention.inputs(x), bias)
            x = x + _FeedForward.of(feed_forward)(x)
        return Encoded(_normed(encoder.final_layer_norm, x), *source)

    def target_logits(self, source: Encoded, inputs: Tokens, z: Tensor | None) -> Tensor:
        memory, mask, shift = self._conditioned(source, z)
        x = self.t5.shared(inputs.ids) + shift
        output = self.t5.decoder(
            inputs_embeds=x, encoder_hidden_states=memory, encoder_attention_mask=mask, use_cache=False
        )
        return self.logits(output.last_hidden_state[inputs.mask])

    def logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.t5.lm_head(states * self.head_scale)
        return logits

    def stepper(self, source: Encoded, z: Tensor | None) -> Stepper:
        return _Stepper(self, *self._conditioned(source, z))

    def greedy_stepper(self, source: Encoded, z: Tensor | None) -> Stepper:
        """It scores only the shortlist and the kin of each row's source."""
        if not len(self.listed):
            return self.stepper(source, z)
        kin = ({id for piece in row for id in self._kin.get(piece, ())} for row in source.ids.tolist())
        ids = pad([[self.end_id, *sorted(row)] for row in kin], self.end_id).ids.to(source.ids.device)
        return _GreedyStepper(self, ids, *self._conditioned(source, z))

    @cached_property
    def _kin(self) -> dict[int, list[int]]:
        """For each piece, those with its stem that the shortlist lacks: dropping and Drops for drop."""
        listed, banned = set(self.listed.tolist()), set(self.banned.tolist())
        families, kin = defaultdict[str, list[int]](list), {}
        for piece, id in self.subwords.tokenizer.get_vocab().items():
            if id not in banned:
                kin[id] = families[_ENDING.sub("", piece.lower())]
                kin[id] += [id] * (id not in listed)
        return kin

    def _ids(self, texts: Sequence[str]) -> list[list[int]]:
        return super()._ids([text.replace("`", "'") for text in texts])  # T5 has no piece for a backtick

    def _conditioned(self, source: Encoded, z: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        """The memory and its mask with z's slot in front, and the shift [B, 1, width] of decoder inputs."""
        memory, _, mask = source
        if z is None:
            return memory, mask, torch.zeros_like(memory[:, :1])
        # T5's embeddings have entries near 10 and its encoder's states near 0.1; z starts below both.
        slot, shift = 0.1 * self.to_slot(z)[:, None], 4.0 * self.to_input(z)[:, None]
        return torch.cat([slot.to(memory.dtype), memory], dim=1), F.pad(mask, (1, 0), value=True), shift


def _padding(mask: Tensor) -> Tensor:
    return torch.where(mask, 0.0, -torch.inf)[:, None, None]


def _normed(norm: Any, x: Tensor) -> Tensor:
    return F.rms_norm(x, x.shape[-1:], norm.weight, norm.variance_epsilon)


class _Attention(NamedTuple):
    norm: Any
    heads: int
    q: Tensor
    k: Tensor
    v: Tensor
    o: Tensor

    @staticmethod
    def of(layer: Any, attention: Any) -> "_Attention":
        weights = map(adapted_weight, (attention.q, attention.k, attention.v, attention.o))
        return _Attention(layer.layer_norm, attention.n_heads, *weights)

    def inputs(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Queries, keys and values [B, heads, T, width / heads]."""
        normed = _normed(self.norm, x)
        queries, keys, values = (
            torch.unflatten(F.linear(normed, weight), -1, (self.heads, -1)).transpose(1, 2)
            for weight in (self.q, self.k, self.v)
        )
        return queries, keys, values

    def output(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        mixed = F.scaled_dot_product_attention(queries, keys, values, bias, scale=1.0)
        return F.linear(mixed.transpose(1, 2).flatten(2), self.o)

    def recall(self, x: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
        """One position [B, 1, width] attends to `memory` [B, 1, S, width], which is never projected.

        q . (K m) = (K' q) . m, and the sum of p V m is V (the sum of p m). All layers and heads thus read one
        tensor, which is a twelfth the size of their keys and values, and there are fewer steps than tokens.
        """
        k, v = (torch.unflatten(weight, 0, (self.heads, -1)) for weight in (self.k, self.v))
        queries = F.linear(_normed(self.norm, x), self.q).view(len(x), self.heads, -1).transpose(0, 1) @ k
        queries = queries.transpose(0, 1)[:, None]  # [B, 1, heads, width]
        mixed = F.scaled_dot_product_attention(queries, memory, memory, padding, scale=1.0)
        return F.linear((mixed[:, 0].transpose(0, 1) @ v.mT).transpose(0, 1).reshape(len(x), 1, -1), self.o)


class _FeedForward(NamedTuple):
    norm: Any
    activation: Callable[[Tensor], Tensor]
    up: Tensor
    gate: Tensor | None
    down: Tensor

    @staticmethod
    def of(layer: Any) -> "_FeedForward":
        dense = layer.DenseReluDense
        gated, activation = hasattr(dense, "wi_1"), dense.act
        if isinstance(activation, NewGELUActivation):  # the same function in one pass, not eight
            activation = partial(F.gelu, approximate="tanh")
        up, gate = (dense.wi_0, adapted_weight(dense.wi_1)) if gated else (dense.wi, None)
        return _FeedForward(layer.layer_norm, activation, adapted_weight(up), gate, adapted_weight(dense.wo))

    def __call__(self, x: Tensor) -> Tensor:
        normed = _normed(self.norm, x)
        inner = self.activation(F.linear(normed, self.up))
        return F.linear(inner if self.gate is None else inner * F.linear(normed, self.gate), self.down)


class _Stepper:
    def __init__(self, generator: T5Generator, memory: Tensor, mask: Tensor, shift: Tensor) -> None:
        self.generator, self.decoder = generator, generator.t5.decoder
        self.memory, self.padding, self.shift = memory[:, None], _padding(mask), shift
        self.layers = []
        for own, cross, feed_forward in (block.layer for block in self.decoder.block):
            attentions = _Attention.of(own, own.SelfAttention), _Attention.of(cross, cross.EncDecAttention)
            self.layers.append((*attentions, _FeedForward.of(feed_forward)))
        self.past = [KeyValues() for _ in self.layers]

    def start(self) -> Tensor | Picked:
        return self.step(torch.full((len(self.shift),), self.generator.start_id, device=self.shift.device))

    def step(self, tokens: Tensor) -> Tensor | Picked:
        return self.generator.logits(self.state(tokens)).index_fill_(1, self.generator.banned, -torch.inf)

    def state(self, tokens: Tensor) -> Tensor:
        length = self.past[0].length + 1
        x = self.generator.t5.shared(tokens)[:, None] + self.shift  # [B, 1, width]
        bias = self.decoder.block[0].layer[0].SelfAttention.compute_bias(length, length)[:, :, -1:]
        bias = bias.contiguous()
        for (own, cross, feed_forward), past in zip(self.layers, self.past, strict=True):
            queries, keys, values = own.inputs(x)
            x = x + own.output(queries, *past.extend(keys, values), bias)
            x = x + cross.recall(x, self.memory, self.padding)
            x = x + feed_forward(x)
        return _normed(self.decoder.final_layer_norm, x[:, 0])

    def reorder(self, rows: Tensor) -> None:
        self.memory = self.memory.index_select(0, rows)
        self.padding, self.shift = self.padding[rows], self.shift[rows]
        for past in self.past:
            past.reorder(rows)


class _GreedyStepper(_Stepper):
    def __init__(self, generator: T5Generator, own: Tensor, *conditioning: Tensor) -> None:
        super().__init__(generator, *conditioning)
        self.own, head = own, generator.t5.lm_head.weight  # own: [B, C], each row's further choices
        self.listed_head, self.own_head = F.embedding(generator.listed, head), F.embedding(own, head)

    def step(self, tokens: Tensor) -> Picked:
        state = self.state(tokens) * self.generator.head_scale
        listed, own = F.linear(state, self.listed_head), (state[:, None] @ self.own_head.mT)[:, 0]
        # The end token pads each row's own choices, and is listed already.
        logits = torch.cat([listed, own.masked_fill(self.own == self.generator.end_id, -torch.inf)], dim=1)
        best, count = likeliest(logits), listed.shape[1]
        best_own = self.own.gather(1, (best[:, None] - count).clamp(min=0))[:, 0]
        tokens = torch.where(best < count, self.generator.listed[best.clamp(max=count - 1)], best_own)
        return Picked(tokens, logits.log_softmax(1).gather(1, best[:, None])[:, 0])

    def reorder(self, rows: Tensor) -> None:
        super().reorder(rows)
        self.own, self.own_head = self.own[rows], self.own_head.index_select(0, rows)
