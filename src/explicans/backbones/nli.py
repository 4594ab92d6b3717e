"""The one NLI classifier: any pretrained three-way cross-encoder, frozen."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, Self, TypeVar
from weakref import WeakSet

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForSequenceClassification

from explicans.backbones.deberta import FrozenDeberta, is_deberta_v3
from explicans.backbones.hub import backbone_folder
from explicans.backbones.pretrained import Backbone, from_folder, load_backbone
from explicans.backbones.subwords import Subwords
from explicans.nn.config import Config
from explicans.nn.devices import rounding
from explicans.nn.tokens import Tokens, in_batches, pad
from explicans.text.errors import ModelError, quoted
from explicans.text.labels import LABELS
from explicans.text.limits import check_tokens
from explicans.text.records import Pair
from explicans.text.words import plain_quotes

T = TypeVar("T")

_CPU_TOKENS, _ACCELERATOR_TOKENS = 768, 32_768  # in a batch; on a CPU small ones stay in the cache

_loaded: WeakSet["NLIClassifier"] = WeakSet()


class Frozen(Config):
    name: str = Field(min_length=1)


class NLIClassifier(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.order = name, label_order(name)
        self.model = load_backbone(AutoModelForSequenceClassification, Backbone(name=name, tuning="frozen"))
        self.subwords, self.width = Subwords(name), self.model.config.hidden_size
        self.depth: int = self.model.config.num_hidden_layers
        self.deberta = FrozenDeberta(self.model.deberta) if is_deberta_v3(self.model.config) else None
        _loaded.add(self)

    @staticmethod
    def shared(name: str, device: torch.device) -> "NLIClassifier":
        """The one that another model of this process holds on that device, or else a new one."""
        held = (one for one in _loaded if one.name == name and one.model.device == device)
        with torch.random.fork_rng(devices=[]):  # loading must not move the caller's generator
            return next(held, None) or NLIClassifier(name).to(device).eval()

    def train(self, mode: bool = True) -> Self:
        return super().train(False)

    def ids(self, premises: Sequence[str], hypotheses: Sequence[str]) -> list[list[int]]:
        return self.subwords(list(map(plain_quotes, premises)), list(map(plain_quotes, hypotheses)))

    def log_probabilities(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """[N, 3] in the order of LABELS."""
        with rounding(self.model.device):
            rows = self._in_batches(
                pairs, lambda tokens: self.forward(tokens)[0].log_softmax(-1).tolist(), limited=True
            )
        return np.array(rows).reshape(-1, len(LABELS))

    def token_states(self, pairs: Sequence[Pair], layers: Sequence[int]) -> list[Tensor]:
        """For each pair, [subwords, layers, width]. Layers count from 1."""

        def run(tokens: Tokens) -> list[Tensor]:
            if self.deberta:
                states = list(islice(self.deberta.states(tokens), max(layers)))
            else:
                output = self._output(tokens)
                states = output.get("encoder_hidden_states", output.get("hidden_states"))[1:]
            stacked = torch.stack([states[layer - 1] for layer in layers], 2).float()
            return [row[mask] for row, mask in zip(stacked, tokens.mask, strict=True)]

        return self._in_batches(pairs, run, limited=not self.deberta)  # whose positions are relative

    def _in_batches(
        self, pairs: Sequence[Pair], run: Callable[[Tokens], Sequence[T]], limited: bool
    ) -> list[T]:
        rows, device = self.ids([p.premise for p in pairs], [p.hypothesis for p in pairs]), self.model.device
        for pair, ids in zip(pairs, rows, strict=True):
            if limited:
                check_tokens(len(ids), f"{pair.place}: the premise with the hypothesis")
        budget = _CPU_TOKENS if device.type == "cpu" else _ACCELERATOR_TOKENS
        return in_batches(
            list(map(len, rows)), budget, lambda batch: run(pad([rows[at] for at in batch]).to(device))
        )

    def probabilities(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        return np.exp(self.log_probabilities(pairs))

    @torch.no_grad()
    def forward(self, pairs: Tokens) -> tuple[Tensor, Tensor]:
        """Logits [B, 3] in the order of LABELS, and the last state [B, width] of the token that they read."""
        if self.deberta:
            first = self.deberta.first_state(pairs)
            return self.model.classifier(self.model.pooler(first))[:, self.order].float(), first[:, 0].float()
        output = self._output(pairs)
        if self.model.config.is_encoder_decoder:  # BART reads the decoder's last token
            state = output.decoder_hidden_states[-1][torch.arange(len(pairs.ids)), pairs.mask.sum(1) - 1]
        else:
            state = output.hidden_states[-1][:, 0]
        return output.logits[:, self.order].float(), state.float()

    def _output(self, pairs: Tokens) -> Any:
        tokenizer, options = self.subwords.tokenizer, {}
        if getattr(self.model.config, "type_vocab_size", 0) > 1:  # BERT marks the second sentence
            separators = pairs.ids == tokenizer.sep_token_id
            options["token_type_ids"] = (separators.cumsum(1) - separators.long()).clamp(max=1)
        ids, mask = pairs.ids.masked_fill(~pairs.mask, tokenizer.pad_token_id), pairs.mask.long()
        return self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True, **options)


def label_order(name: str) -> list[int]:
    """Where each of LABELS stands among its logits. Configs write `ENTAILMENT`, `contradict` and so on."""
    own = from_folder(AutoConfig.from_pretrained, name, backbone_folder(name)).id2label
    stems = {label.lower()[:6]: index for index, label in own.items()}
    if sorted(stems) != sorted(label[:6] for label in LABELS) or len(own) != len(LABELS):
        raise ModelError(
            f"the classifier {quoted(name, 200)} has the labels {', '.join(own.values())}, not NLI's three; "
            "id2label in its config.json must name entailment, neutral and contradiction"
        )
    return [stems[label[:6]] for label in LABELS]
