"""The one NLI classifier: any pretrained three-way cross-encoder, frozen."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, Self, TypeVar
from weakref import WeakSet

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field
from torch import Tensor, nn

from explicans.backbones.deberta import FrozenDeberta, is_deberta_v3
from explicans.backbones.pretrained import Backbone, for_inference, load_backbone, read_config
from explicans.backbones.subwords import Subwords
from explicans.nn.config import Config
from explicans.nn.products import rounds
from explicans.nn.tokens import Tokens, in_batches, pad
from explicans.text.errors import ModelError, quoted
from explicans.text.labels import LABELS
from explicans.text.limits import check_tokens
from explicans.text.records import Pair
from explicans.text.words import plain_quotes

T = TypeVar("T")
_Key = tuple[bool, str, str]  # whether it was rounded, and the pair

CROSS_ENCODER = "AutoModelForSequenceClassification"
_CPU_TOKENS, _ACCELERATOR_TOKENS = 768, 32_768  # in a batch; on a CPU small ones stay in the cache
_REMEMBERED = 4_096  # answers
# Known to ignore padding on the right. XLNet reads the last position, so any other kind is given none.
_PADDED = (
    "albert",
    "bart",
    "bert",
    "deberta",
    "deberta-v2",
    "distilbert",
    "electra",
    "roberta",
    "xlm-roberta",
)

_loaded: WeakSet["NLIClassifier"] = WeakSet()


class Frozen(Config):
    name: str = Field(min_length=1)


class NLIClassifier(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.order = name, label_order(name)
        with for_inference():
            self.model = load_backbone(
                CROSS_ENCODER, Backbone(name=name, tuning="frozen"), walked=is_deberta_v3
            )
        self.subwords, self.width = Subwords(name), self.model.config.hidden_size
        self.depth: int = self.model.config.num_hidden_layers
        self.deberta = FrozenDeberta(self.model) if is_deberta_v3(self.model.config) else None
        self._answers: dict[_Key, list[float]] = {}
        _loaded.add(self)

    @staticmethod
    def shared(name: str, device: torch.device) -> "NLIClassifier":
        """The one that another model of this process holds on that device, or else a new one."""
        held = (one for one in _loaded if one.name == name and one.device == device)
        with torch.random.fork_rng(devices=[]):  # loading must not move the caller's generator
            return next(held, None) or NLIClassifier(name).to(device).eval()

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def train(self, mode: bool = True) -> Self:
        return super().train(False)

    def ids(self, premises: Sequence[str], hypotheses: Sequence[str]) -> list[list[int]]:
        return self.subwords(list(map(plain_quotes, premises)), list(map(plain_quotes, hypotheses)))

    def log_probabilities(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """[N, 3] in the order of LABELS. A pair that was asked lately is not worked again."""
        rounded = rounds(self.device)
        keys = [(rounded, pair.premise, pair.hypothesis) for pair in pairs]
        found = {key: known for key in keys if (known := self._answers.get(key))}
        new: dict[_Key, Pair] = {}
        for key, pair in zip(keys, pairs, strict=True):
            if key not in found:
                new.setdefault(key, pair)
        rows = self._in_batches(
            list(new.values()),
            lambda tokens: self.forward(tokens, rounded)[0].log_softmax(-1).tolist(),
            limited=True,
        )
        found.update(zip(new, rows, strict=True))
        self._answers = dict(deque((self._answers | found).items(), _REMEMBERED))
        return np.array([found[key] for key in keys]).reshape(-1, len(LABELS))

    def token_states(self, pairs: Sequence[Pair], layers: Sequence[int]) -> list[Tensor]:
        """For each pair, [subwords, layers, width]. Layers count from 1."""

        def run(tokens: Tokens) -> list[Tensor]:
            if self.deberta:
                states = list(islice(self.deberta.states(tokens, rounds(self.device)), max(layers)))
            else:
                output = self._output(tokens)
                states = [
                    x[tokens.mask]
                    for x in output.get("encoder_hidden_states", output.get("hidden_states"))[1:]
                ]
            stacked = torch.stack([states[layer - 1] for layer in layers], 1).float()
            return list(stacked.split(tokens.mask.sum(1).tolist()))

        return self._in_batches(pairs, run, limited=not self.deberta)  # whose positions are relative

    def _in_batches(
        self, pairs: Sequence[Pair], run: Callable[[Tokens], Sequence[T]], limited: bool
    ) -> list[T]:
        rows, device = self.ids([p.premise for p in pairs], [p.hypothesis for p in pairs]), self.device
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
    def forward(self, pairs: Tokens, rounded: bool = False) -> tuple[Tensor, Tensor]:
        """Logits [B, 3] in the order of LABELS, and the last state [B, width] of the token that they read."""
        if self.deberta:
            logits, first = self.deberta.classify(pairs, rounded=rounded)
            return logits[:, self.order].float(), first.float()
        lengths = pairs.mask.sum(1)
        if self.model.config.model_type not in _PADDED and not pairs.mask.all():
            groups = [((lengths == length).nonzero()[:, 0], length) for length in lengths.unique().tolist()]
            parts = [
                self.forward(Tokens(*(part[rows, :length] for part in pairs))) for rows, length in groups
            ]
            order = torch.cat([rows for rows, _ in groups]).argsort()
            logits, states = (torch.cat(own)[order] for own in zip(*parts, strict=True))
            return logits, states
        output = self._output(pairs)
        if self.model.config.is_encoder_decoder:  # BART reads the decoder's last token
            state = output.decoder_hidden_states[-1][torch.arange(len(pairs.ids)), lengths - 1]
        else:
            state = output.hidden_states[-1][:, 0]
        return output.logits[:, self.order].float(), state.float()

    def _output(self, pairs: Tokens) -> Any:
        marks, options = self.subwords.marks, {}
        # BERT marks the second sentence, and XLNet the closing token too.
        config = self.model.config
        segments = 3 if config.model_type == "xlnet" else min(getattr(config, "type_vocab_size", 0), 2)
        if segments > 1:
            separators = pairs.ids == marks.sep
            options["token_type_ids"] = (separators.cumsum(1) - separators.long()).clamp(max=segments - 1)
        ids, mask = pairs.ids.masked_fill(~pairs.mask, marks.pad), pairs.mask.long()
        return self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True, **options)


def label_order(name: str) -> list[int]:
    """Where each of LABELS stands among its logits. Configs write `ENTAILMENT`, `contradict` and so on."""
    own = read_config(name).id2label
    stems = {label.lower()[:6]: int(index) for index, label in own.items()}
    if sorted(stems) != sorted(label[:6] for label in LABELS) or len(own) != len(LABELS):
        raise ModelError(
            f"the classifier {quoted(name, 200)} has the labels {', '.join(own.values())}, not NLI's three; "
            "id2label in its config.json must name entailment, neutral and contradiction"
        )
    return [stems[label[:6]] for label in LABELS]
