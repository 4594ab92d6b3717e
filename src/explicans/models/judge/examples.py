import torch

from explicans.models.holdout import read_pair_data
from explicans.models.judge.network import Batch, JudgeNetwork
from explicans.models.judge.recipe import JudgeRecipe
from explicans.models.model import DataOptions, TrainingData
from explicans.nn.tokens import pad
from explicans.text.labels import LABELS
from explicans.text.records import Pair
from explicans.training.batches import Examples


def training_data(recipe: JudgeRecipe, options: DataOptions) -> TrainingData:
    data, network = read_pair_data(options), JudgeNetwork(recipe)

    def examples(pairs: list[Pair]) -> Examples[tuple[list[int], int]]:
        cases = [(text, pair) for pair in pairs for text in pair.explanations]
        places = (f"{pair.place}: the explanation" for _, pair in cases)
        rows = network.ids([text for text, _ in cases], places)
        return Examples(
            [(row, LABELS.index(pair.label or "")) for row, (_, pair) in zip(rows, cases, strict=True)],
            length=lambda item: len(item[0]),
            collate=lambda items, _: Batch(pad([i[0] for i in items]), torch.tensor([i[1] for i in items])),
            stratum=lambda item: item[1],
        )

    return TrainingData(network, examples(data.train), examples(data.dev), data.files, data.skipped)
