from collections.abc import Sequence

import torch

from explicans.models.holdout import read_pair_data
from explicans.models.judge.network import Batch, JudgeNetwork
from explicans.models.judge.recipe import JudgeRecipe
from explicans.models.model import DataOptions, TrainingData
from explicans.nn.tokens import pad
from explicans.nn.vocabulary import build_vocabulary
from explicans.text.labels import LABELS
from explicans.text.records import Pair
from explicans.training.batches import Examples

Labelled = tuple[list[int], int]


def training_data(recipe: JudgeRecipe, options: DataOptions) -> TrainingData:
    data, vocabulary = read_pair_data(options), []
    if recipe.recurrent:
        texts = (text for pair in data.train for text in pair.explanations)
        vocabulary = build_vocabulary(texts, recipe.recurrent.min_count)
    network = JudgeNetwork(recipe, vocabulary)

    def examples(pairs: list[Pair]) -> Examples[Labelled]:
        cases = [(text, pair) for pair in pairs for text in pair.explanations]
        rows = network.ids(
            [text for text, _ in cases], (f"{pair.place}: the explanation" for _, pair in cases)
        )
        return labelled(rows, [LABELS.index(pair.label or "") for _, pair in cases])

    train, dev = examples(data.train), examples(data.dev)
    return TrainingData(network, train, dev, data.files, data.skipped, vocabulary)


def labelled(rows: Sequence[list[int]], labels: Sequence[int]) -> Examples[Labelled]:
    return Examples(
        list(zip(rows, labels, strict=True)),
        length=lambda item: len(item[0]),
        collate=lambda items, _: Batch(pad([i[0] for i in items]), torch.tensor([i[1] for i in items])),
        stratum=lambda item: item[1],
    )
