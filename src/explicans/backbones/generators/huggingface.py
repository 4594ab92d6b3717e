"""Any sequence-to-sequence or causal model, through transformers' own forward pass and cache."""

import inspect
from abc import abstractmethod
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from explicans.backbones.generators.cache import CachedModel, cache_keyword
from explicans.backbones.generators.generator import Encoded, PretrainedGenerator
from explicans.backbones.pretrained import Backbone, load_backbone, read_config
from explicans.backbones.subwords import Subwords
from explicans.nn.decoding import Stepper
from explicans.nn.tokens import Tokens
from explicans.text.errors import InputError, ModelError, quoted


class PlainGenerator(PretrainedGenerator):
    def __init__(self, model: Any, subwords: Subwords, latent_width: int = 0) -> None:
        width, logits = model.get_input_embeddings().embedding_dim, len(model.get_output_embeddings().weight)
        super().__init__(subwords, width, logits)
        self.model = model
        if latent_width:
            self.to_shift = nn.Linear(latent_width, self.width, bias=False)

    @abstractmethod
    def arguments(self, source: Encoded, ids: Tensor, z: Tensor | None, cached: int) -> dict[str, Any]:
        """The model's, for the decoder inputs `ids` [B, T], less the positions that are `cached`."""

    def target_logits(self, source: Encoded, inputs: Tokens, z: Tensor | None) -> Tensor:
        logits: Tensor = self.model(**self.arguments(source, inputs.ids, z, 0), use_cache=False).logits
        return logits[:, -inputs.ids.shape[1] :][inputs.mask]

    def stepper(self, source: Encoded, z: Tensor | None) -> Stepper:
        return _Stepper(self, source, z)

    def _shifted(self, x: Tensor, z: Tensor | None) -> Tensor:
        """Backbones' vectors come at any scale, so z is added at a fraction of each one's own."""
        if z is None:
            return x
        shift: Tensor = self.to_shift(z)[:, None]
        return x + 0.3 * x.detach().square().mean(-1, keepdim=True).sqrt() * shift

    def _check_length(self, length: int) -> None:
        if length > (limit := getattr(self.model.config, "max_position_embeddings", length)):
            advice = "shorten the text or lower search.max_tokens"
            raise InputError(f"the generator holds {limit:,} tokens at a time; {advice}")


class Seq2SeqGenerator(PlainGenerator):
    """z is added to every encoder state, so it reaches each decoder layer wherever that attends."""

    def __init__(self, model: Any, subwords: Subwords, latent_width: int = 0) -> None:
        super().__init__(model, subwords, latent_width)
        start = model.generation_config.decoder_start_token_id
        self.start_id = self.end_id if start is None else start

    def encode(self, source: Tokens) -> Encoded:
        self._check_length(source.ids.shape[1])
        output = self.model.get_encoder()(input_ids=source.ids, attention_mask=source.mask.long())
        return Encoded(output.last_hidden_state, *source)

    def arguments(self, source: Encoded, ids: Tensor, z: Tensor | None, cached: int) -> dict[str, Any]:
        self._check_length(ids.shape[1])
        states: Any = self._shifted(source.states, z)
        encoded = {"encoder_outputs": BaseModelOutput(states), "attention_mask": source.mask.long()}
        return {**encoded, "decoder_input_ids": ids[:, cached:]}


class CausalGenerator(PlainGenerator):
    """The source is a prompt, and the text follows it after a colon. z is added to the text's embeddings."""

    def __init__(self, model: Any, subwords: Subwords, latent_width: int = 0) -> None:
        super().__init__(model, subwords, latent_width)
        self.start_id = self.target_ids([":"])[0][-2]
        self._accepted = set(inspect.signature(model.forward).parameters)

    def encode(self, source: Tokens) -> Encoded:
        self._check_length(source.ids.shape[1])
        ids, mask = source
        output = self.model.base_model(input_ids=ids, attention_mask=mask.long(), use_cache=False)
        return Encoded(output.last_hidden_state, *source)

    def arguments(self, source: Encoded, ids: Tensor, z: Tensor | None, cached: int) -> dict[str, Any]:
        # Padding goes first, so that all prompts end together.
        order = source.mask.long().argsort(dim=1, stable=True)
        mask = F.pad(source.mask.gather(1, order), (0, ids.shape[1]), value=True).long()
        self._check_length(mask.shape[1])
        embed = self.model.get_input_embeddings()
        x = torch.cat([embed(source.ids.gather(1, order)), self._shifted(embed(ids), z)], dim=1)
        positions = (mask.cumsum(1) - 1).clamp(min=0)
        optional = {"position_ids": positions[:, cached:], "logits_to_keep": ids.shape[1]}
        accepted = {name: value for name, value in optional.items() if name in self._accepted}
        return {"inputs_embeds": x[:, cached:], "attention_mask": mask, **accepted}


def load_plain(backbone: Backbone, latent_width: int) -> PlainGenerator:
    config, named = read_config(backbone.name), f"the generator {quoted(backbone.name, 200)}"
    seq2seq = config.is_encoder_decoder
    # transformers would load a BERT as a causal model too, and let it see the tokens that it is to predict.
    writes = seq2seq or getattr(config, "is_decoder", False)
    if config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES and not writes:
        advice = "name a sequence-to-sequence or causal model"
        raise ModelError(f"{named} is a {config.model_type} encoder; {advice}")
    model = load_backbone("AutoModelForSeq2SeqLM" if seq2seq else "AutoModelForCausalLM", backbone)
    subwords = Subwords(backbone.name)
    if subwords.marks.eos is None or not cache_keyword(model):
        raise ModelError(f"{named} lacks an end token or a key/value cache, and decoding needs both")
    return (Seq2SeqGenerator if seq2seq else CausalGenerator)(model, subwords, latent_width)


class _Stepper:
    def __init__(self, generator: PlainGenerator, source: Encoded, z: Tensor | None) -> None:
        self.generator, self.source, self.z = generator, source, z
        self.model, self.ids = CachedModel(generator.model), source.ids[:, :0]

    def start(self) -> Tensor:
        return self.step(self.ids.new_full((len(self.ids),), self.generator.start_id))

    def step(self, tokens: Tensor) -> Tensor:
        self.ids = torch.cat([self.ids, tokens[:, None]], dim=1)
        arguments = self.generator.arguments(self.source, self.ids, self.z, self.model.length)
        logits: Tensor = self.model(**arguments).logits[:, -1]
        return logits.index_fill(1, self.generator.banned, -torch.inf)

    def reorder(self, rows: Tensor) -> None:
        self.source, self.ids = Encoded(*(part[rows] for part in self.source)), self.ids[rows]
        self.z = None if self.z is None else self.z[rows]
        self.model.reorder(rows)
