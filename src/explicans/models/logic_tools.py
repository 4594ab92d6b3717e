"""The models that reading as logic draws on. Each loads on its first use."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray

from explicans.backbones.embedder import MINILM, Embedder
from explicans.backbones.nli import NLIClassifier
from explicans.logic.theory import Tools
from explicans.models.animacy import are_animate
from explicans.models.tagger import bundled_parser
from explicans.reasoning.query_batching import ENTAILMENT
from explicans.text.records import Pair

_GENERAL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"  # as for `check` and `explain`, so it loads once


def general_classifier(device: str) -> NLIClassifier:
    return NLIClassifier.shared(_GENERAL, torch.device(device))


@cache
def logic_tools(device: str) -> Tools:
    classifier = cache(lambda: general_classifier(device))
    embedder = cache(lambda: Embedder(MINILM, device))

    def entails(pairs: Sequence[tuple[str, str]]) -> list[float]:
        asked = [Pair(given, claimed, place="a phrase") for given, claimed in pairs]
        return classifier().probabilities(asked)[:, ENTAILMENT].tolist() if asked else []

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = embedder().encode(texts)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9), np.float32)

    return Tools(bundled_parser(device), lambda nouns: are_animate(nouns, device), embed, entails)
