"""T5 as a writer. All knowledge of T5's layers is here.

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
from transformers import AutoModelForSeq2SeqLM
from transformers.activations import NewGELUActivation

from explicans.backbones.pretrained import Backbone, adapted_weight, load_backbone
from explicans.backbones.subwords import Subwords
from explicans.nn.cache import KeyValues
from explicans.nn.decoding import Stepper, likeliest
from explicans.nn.tokens import Tokens, pad
from explicans.nn.writer import Fields, Writer
from explicans.text.errors import ModelError, quoted
from explicans.text.words import plain_quotes

_COMMONEST = 4_096  # pieces that every shortlist holds; T5 numbers its pieces from the commonest down
_ENDING = re.compile(r"(?<=\w\w)(?:(\w)(?<=\1\1)(?:ing|ed|er)|ie[sd]|ing|e[dsr]|ers|[esy])$")


class T5Writer(Writer):
    """z is added to every decoder input, and is one more memory slot for the decoder to attend to.

    `shortlist` has the pieces that `picker` may write besides the commonest, the source's own, and
    their other cases and inflections.
    """

    banned: Tensor
    listed: Tensor

    def __init__(self, backbone: Backbone, latent_width: int = 0, shortlist: Sequence[str] = ()) -> None:
        super().__init__()
        self.t5 = load_backbone(AutoModelForSeq2SeqLM, backbone)
        config = self.t5.config
        if config.model_type != "t5":
            raise ModelError(f"the writer {quoted(backbone.name)} is a {config.model_type}; it must be a T5")
        self.subwords = Subwords(backbone.name)
        self.width, self.end_id = config.d_model, config.eos_token_id
        self.start_id = config.decoder_start_token_id
        self.head_scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1.0
        tokenizer = self.subwords.tokenizer
        self.unknown_id = tokenizer.unk_token_id
        banned = {*tokenizer.all_special_ids, *range(len(tokenizer), config.vocab_size)} - {self.end_id}
        self.register_buffer("banned", torch.tensor(sorted(banned)), persistent=False)
        listed = {*range(min(_COMMONEST, len(tokenizer))), *tokenizer.convert_tokens_to_ids(list(shortlist))}
        listed = listed - banned if shortlist else set()
        self.register_buffer("listed", torch.tensor(sorted(listed), dtype=torch.long), persistent=False)
        if latent_width:
            self.to_input = nn.Linear(latent_width, self.width, bias=False)
            self.to_slot = nn.Linear(latent_width, self.width, bias=False)

    def source_ids(self, sources: Sequence[Fields]) -> list[list[int]]:
        return self.target_ids([" ".join(f"{name}: {text}" for name, text in fields) for fields in sources])

    def target_ids(self, texts: Sequence[str]) -> list[list[int]]:
        return self.subwords([plain_quotes(text).replace("`", "'") for text in texts])

    def text(self, ids: Sequence[int]) -> str:
        return " ".join(self.subwords.tokenizer.decode(list(ids)).split())

    def shortlist(self, examples: Iterable[tuple[list[int], list[int]]]) -> list[str]:
        """The pieces that these (source, target) examples write other than by copying them."""
        ids = {id for source, target in examples for id in set(target).difference(source)}
        return sorted(self.subwords.tokenizer.convert_ids_to_tokens(list(ids)))

    def read(self, source: Tokens) -> Tensor:
        encoder = self.t5.encoder
        if self.training or torch.is_grad_enabled():
            states: Tensor = encoder(input_ids=source.ids, attention_mask=source.mask).last_hidden_state
            return states
        x, length = self.t5.shared(source.ids), source.ids.shape[1]
        bias = encoder.block[0].layer[0].SelfAttention.compute_bias(length, length) + _padding(source.mask)
        bias = bias.contiguous()
        for own, feed_forward in (block.layer for block in encoder.block):
            attention = _Attention.of(own, own.SelfAttention)
            x = x + attention.output(*attention.inputs(x), bias)
            x = x + _FeedForward.of(feed_forward)(x)
        return _normed(encoder.final_layer_norm, x)

    def states(self, memory: Tensor, mask: Tensor, inputs: Tensor, z: Tensor | None) -> Tensor:
        memory, mask, shift = self._conditioned(memory, mask, z)
        states: Tensor = self.t5.decoder(
            inputs_embeds=self.t5.shared(inputs) + shift,
            encoder_hidden_states=memory,
            encoder_attention_mask=mask,
            use_cache=False,
        ).last_hidden_state
        return states

    def logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.t5.lm_head(states * self.head_scale)
        return logits

    def stepper(self, memory: Tensor, mask: Tensor, z: Tensor | None) -> Stepper:
        return _Stepper(self, *self._conditioned(memory, mask, z))

    def picker(self, memory: Tensor, source: Tokens, z: Tensor | None) -> Stepper:
        """A stepper for greedy search, which scores only the shortlist and the kin of each row's source."""
        if not len(self.listed):
            return self.stepper(memory, source.mask, z)
        own = [
            sorted({id for piece in row for id in self._kin.get(piece, ())}) for row in source.ids.tolist()
        ]
        ids = pad([[self.end_id, *row] for row in own], self.end_id).ids.to(memory.device)
        return _Picker(self, ids, *self._conditioned(memory, source.mask, z))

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

    def _conditioned(self, memory: Tensor, mask: Tensor, z: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        """The memory and its mask with z's slot in front, and the shift [B, 1, width] of decoder inputs."""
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
        mixed = F.scaled_dot_product_attention(
            queries.transpose(0, 1)[:, None], memory, memory, padding, scale=1.0
        )  # [B, 1, heads, width]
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
    def __init__(self, writer: T5Writer, memory: Tensor, mask: Tensor, shift: Tensor) -> None:
        self.writer, self.decoder = writer, writer.t5.decoder
        self.memory, self.padding, self.shift = memory[:, None], _padding(mask), shift
        self.layers = [
            (
                _Attention.of(own, own.SelfAttention),
                _Attention.of(cross, cross.EncDecAttention),
                _FeedForward.of(feed_forward),
            )
            for own, cross, feed_forward in (block.layer for block in self.decoder.block)
        ]
        self.past = [KeyValues() for _ in self.layers]

    def start(self) -> Tensor:
        return self.step(torch.full((len(self.shift),), self.writer.start_id, device=self.shift.device))

    def step(self, tokens: Tensor) -> Tensor:
        return self.writer.logits(self.state(tokens)).index_fill_(1, self.writer.banned, -torch.inf)

    def state(self, tokens: Tensor) -> Tensor:
        length = self.past[0].length + 1
        x = self.writer.t5.shared(tokens)[:, None] + self.shift  # [B, 1, width]
        bias = self.decoder.block[0].layer[0].SelfAttention.compute_bias(length, length)[:, :, -1:]
        bias = bias.contiguous()
        for (own, cross, feed_forward), past in zip(self.layers, self.past, strict=True):
            queries, keys, values = own.inputs(x)
            x = x + own.output(queries, *past.extend(keys, values), bias)
            x = x + cross.recall(x, self.memory, self.padding)
            x = x + feed_forward(x)
        return _normed(self.decoder.final_layer_norm, x[:, 0])

    def reorder(self, rows: Tensor) -> None:
        self.memory, self.padding, self.shift = (
            x.index_select(0, rows) for x in (self.memory, self.padding, self.shift)
        )
        for past in self.past:
            past.reorder(rows)


class _Picker(_Stepper):
    def __init__(self, writer: T5Writer, own: Tensor, memory: Tensor, mask: Tensor, shift: Tensor) -> None:
        super().__init__(writer, memory, mask, shift)
        self.own = own  # [B, C], each row's further choices
        self.listed_head, self.own_head = (
            F.embedding(ids, writer.t5.lm_head.weight) for ids in (writer.listed, own)
        )

    def step(self, tokens: Tensor) -> Tensor:
        state = self.state(tokens)
        listed, own = F.linear(state, self.listed_head), (state[:, None] @ self.own_head.mT)[:, 0]
        best_own = self.own.gather(1, likeliest(own)[:, None])[:, 0]
        return torch.where(own.amax(1) > listed.amax(1), best_own, self.writer.listed[likeliest(listed)])

    def reorder(self, rows: Tensor) -> None:
        super().reorder(rows)
        self.own, self.own_head = self.own[rows], self.own_head.index_select(0, rows)
