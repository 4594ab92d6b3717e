"""The one sentence embedder: any sentence-transformers model."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray

from explicans.backbones.bert import last_states, load_encoder
from explicans.backbones.hub import backbone_folder
from explicans.backbones.pretrained import NO_KERNELS, Backbone, for_inference, from_folder
from explicans.backbones.subwords import Subwords
from explicans.nn.devices import choose_device
from explicans.nn.tokens import in_batches, masked_mean, pad
from explicans.text.errors import quoted
from explicans.text.limits import MAX_TOKENS, check_tokens

MODULES = "modules.json"
MINILM, _MINILM_TOKENS = "sentence-transformers/all-MiniLM-L6-v2", 256
_CPU_TOKENS, _ACCELERATOR_TOKENS = 256, 32_768  # in a batch; on a CPU small ones have little padding


class Embedder:
    """The library would cut a long sentence without a word; here it is refused.

    It takes seconds to import, so MiniLM, which the bundled models use, is run without it.
    """

    def __init__(self, name: str, device: str | None = None) -> None:
        folder = backbone_folder(name, [MODULES, "1_Pooling/config.json"])
        self._name, self._subwords, self._device = name, Subwords(name), choose_device(device)
        self._model: Any
        if name == MINILM:
            with for_inference():
                self._model = load_encoder(Backbone(name=name, tuning="frozen")).to(self._device).eval()
            self._limit, self._prompt = _MINILM_TOKENS, ""
        else:
            from sentence_transformers import SentenceTransformer

            self._model = from_folder(
                SentenceTransformer, name, folder, device=str(self._device), model_kwargs=dict(NO_KERNELS)
            )
            self._limit = min(self._model.max_seq_length or MAX_TOKENS, MAX_TOKENS)
            self._prompt = self._model.prompts.get(self._model.default_prompt_name or "") or ""

    def encode(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        rows = self._subwords([self._prompt + text for text in sentences])
        for text, ids in zip(sentences, rows, strict=True):
            check_tokens(len(ids), f"for {self._name}, the sentence {quoted(text)}", self._limit)
        if self._name == MINILM:
            budget = _CPU_TOKENS if self._device.type == "cpu" else _ACCELERATOR_TOKENS
            vectors = in_batches(list(map(len, rows)), budget, partial(self._pooled, rows))
        else:
            vectors = self._model.encode(self._subwords.escaped(sentences), show_progress_bar=False)
        return np.asarray(vectors, np.float32)

    def _pooled(self, rows: Sequence[list[int]], batch: list[int]) -> list[NDArray[np.float32]]:
        tokens = pad([rows[at] for at in batch]).to(self._device)
        with torch.autocast(self._device.type, enabled=False):
            return list(F.normalize(masked_mean(last_states(self._model, tokens), tokens.mask)).cpu().numpy())
