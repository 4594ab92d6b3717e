from collections.abc import Sequence
from dataclasses import replace

from explicans.models.explainer.network import Example, ExplainerNetwork, collate
from explicans.models.explainer.recipe import ExplainerRecipe
from explicans.models.holdout import read_pair_data
from explicans.models.model import DataOptions, TrainingData
from explicans.nn.vocabulary import build_vocabulary
from explicans.reasoning.explain.prompts import grounded
from explicans.reasoning.explain.vacuity import is_vacuous
from explicans.text.errors import InputError
from explicans.text.records import Pair
from explicans.training.batches import Examples


def training_data(recipe: ExplainerRecipe, options: DataOptions) -> TrainingData:
    data = read_pair_data(options)
    train, dev, skipped = data.train, data.dev, dict(data.skipped)
    if recipe.rows.refuse_vacuous:
        train, dev = _informative(train), _informative(dev) or dev
        skipped["vacuous explanation"] = len(data.train) - len(train)
        if not train:
            raise InputError("every explanation is vacuous; --set rows.refuse_vacuous=false trains on them")
    if recipe.rows.grounded:
        train, dev = ([one for pair in pairs for one in grounded(pair)] for pairs in (train, dev))
        skipped["no ground stated"] = len(data.train) - len({pair.place for pair in train})
        if not train or not dev:
            raise InputError("too few explanations state a ground in a form that can be checked")
    vocabulary = []
    if shape := recipe.transformer or recipe.recurrent:
        texts = (text for pair in train for text in (pair.premise, pair.hypothesis, *pair.explanations))
        vocabulary = build_vocabulary(texts, shape.min_count)
    network = ExplainerNetwork(recipe, vocabulary)
    kept = {pair.place for pair in train + dev if not pair.focus}
    # A pair past the length limit is refused even where its vacuous explanation would drop it.
    network.examples([pair for pair in data.train + data.dev if pair.place not in kept])

    def length(example: Example) -> int:
        source, explanation = len(example.source.generator_ids), len(example.explanation)
        if not recipe.writer:
            return source + 2 * explanation
        # A backbone's encoder costs as much as its decoder, so both lengths are matched: sources fall into
        # bands, and explanations run up one band and down the next.
        band = source // 8
        return 10_000 * band + (-explanation if band % 2 else explanation)

    def examples(pairs: list[Pair]) -> Examples[Example]:
        return Examples(
            network.examples(pairs),
            length=length,
            collate=lambda batch, _: collate(batch),
            stratum=lambda example: example.label if recipe.rows.balance else None,
        )

    learnt = examples(train)
    shortlist = network.writer.shortlist((one.source.generator_ids, one.explanation) for one in learnt.items)
    return TrainingData(network, learnt, examples(dev), data.files, skipped, vocabulary, shortlist)


def _informative(pairs: Sequence[Pair]) -> list[Pair]:
    kept = []
    for pair in pairs:
        texts = [text for text in pair.explanations if not is_vacuous(text, pair.premise, pair.hypothesis)]
        if texts:
            kept.append(replace(pair, explanations=tuple(texts)))
    return kept
