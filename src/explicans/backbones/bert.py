"""BERT's encoder, layer by layer, for inference. Training runs transformers' own; tests hold them equal."""

from typing import Any

import torch.nn.functional as F
from torch import Tensor

from explicans.backbones.adapters import through
from explicans.backbones.pretrained import Backbone, load_backbone
from explicans.nn.tokens import Tokens


def is_bert(config: Any) -> bool:
    plain = config.model_type == "bert" and not getattr(config, "is_decoder", False)
    return bool(plain and config.hidden_act == "gelu")


def load_encoder(backbone: Backbone, **options: Any) -> Any:
    """Any encoder that `last_states` can run."""
    return load_backbone("AutoModel", backbone, walked=is_bert, **options).float()


def piece_vectors(model: Any) -> Tensor:
    table = model.embeddings.word_embeddings if is_bert(model.config) else model.get_input_embeddings()
    weight: Tensor = table.weight
    return weight


def last_states(model: Any, tokens: Tokens) -> Tensor:
    """[B, T, width]."""
    return layer_states(model, tokens)[-1]


def layer_states(model: Any, tokens: Tokens) -> list[Tensor]:
    """The embeddings, then each layer's output, each [B, T, width]."""
    if model.training or not is_bert(model.config):
        output = model(input_ids=tokens.ids, attention_mask=tokens.mask, output_hidden_states=True)
        return [*output.hidden_states[:-1], output.last_hidden_state]
    tables, heads, eps = model.embeddings, model.config.num_attention_heads, model.config.layer_norm_eps
    x = F.embedding(tokens.ids, tables.word_embeddings.weight) + tables.token_type_embeddings.weight[0]
    x = normed(tables, x + tables.position_embeddings.weight[: x.shape[1]], eps)
    states = [x]
    for layer in model.encoder.layer:
        own = layer.attention.self
        split = (through(one, x).unflatten(-1, (heads, -1)) for one in (own.query, own.key, own.value))
        queries, keys, values = (one.transpose(1, 2) for one in split)
        mixed = F.scaled_dot_product_attention(queries, keys, values, tokens.mask[:, None, None])
        gain = through(layer.attention.output.dense, mixed.transpose(1, 2).flatten(2))
        x = normed(layer.attention.output, x + gain, eps)
        gain = through(layer.output.dense, through(layer.intermediate.dense, x, gelu=True))
        x = normed(layer.output, x + gain, eps)
        states.append(x)
    return states


def normed(part: Any, x: Tensor, eps: float) -> Tensor:
    return F.layer_norm(x, x.shape[-1:], part.LayerNorm.weight, part.LayerNorm.bias, eps)
