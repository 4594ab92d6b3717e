from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from explicans.models.judge.network import JudgeNetwork
from explicans.models.judge.recipe import JudgeRecipe
from explicans.models.model import Pipeline
from explicans.nn.tokens import in_batches, pad
from explicans.text.labels import LABELS


class JudgePipeline(Pipeline[JudgeRecipe, JudgeNetwork]):
    def build(self) -> JudgeNetwork:
        return JudgeNetwork(self.recipe, self.manifest.vocabulary)

    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float64]:
        rows = self.network.ids(texts, (f"explanation {number + 1}" for number in range(len(texts))))

        def run(batch: list[int]) -> list[list[float]]:
            logits = self.network.logits(pad([rows[index] for index in batch]).to(self.device))
            return logits.softmax(-1).tolist()

        return np.array(in_batches([len(row) for row in rows], 2_048, run)).reshape(-1, len(LABELS))
