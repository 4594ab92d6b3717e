"""The one sentence embedder: any sentence-transformers model, run by that library."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from transformers import AutoConfig

from explicans.backbones.hub import backbone_folder
from explicans.backbones.pretrained import from_folder
from explicans.backbones.subwords import Subwords
from explicans.nn.devices import choose_device
from explicans.text.errors import quoted
from explicans.text.limits import MAX_TOKENS, check_tokens

MODULES = "modules.json"


class Embedder:
    """The library would cut a long sentence without a word; here it is refused."""

    def __init__(self, name: str, device: str | None = None) -> None:
        from sentence_transformers import SentenceTransformer  # seconds, which most commands can spare

        folder = backbone_folder(name, [MODULES, "1_Pooling/config.json"])
        self._name, self._subwords = name, Subwords(name)
        self._model = from_folder(SentenceTransformer, name, folder, device=str(choose_device(device)))

    def encode(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        limit = min(self._model.max_seq_length or MAX_TOKENS, MAX_TOKENS)
        prompt = self._model.prompts.get(self._model.default_prompt_name or "") or ""
        for text, ids in zip(sentences, self._subwords([prompt + text for text in sentences]), strict=True):
            check_tokens(len(ids), f"for {self._name}, the sentence {quoted(text)}", limit)
        vectors = self._model.encode(self._subwords.escaped(sentences), show_progress_bar=False)
        return np.asarray(vectors, np.float32)


def embedding_width(name: str) -> int:
    """Of its token states, found without loading it."""
    return int(from_folder(AutoConfig.from_pretrained, name, backbone_folder(name)).hidden_size)
