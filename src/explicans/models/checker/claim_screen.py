"""The screen tells a sentence that makes a claim from a courtesy or a signpost, and from a refusal."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from explicans.backbones.pretrained import Backbone
from explicans.corpora.claims import read_claims
from explicans.corpora.model_written_claims import written_sentences
from explicans.models.holdout import hold_out
from explicans.models.judge.examples import Labelled, labelled
from explicans.models.judge.network import JudgeNetwork
from explicans.models.judge.pipeline import JudgePipeline
from explicans.models.judge.recipe import JudgeRecipe
from explicans.models.model import DataOptions, Model, TrainingData
from explicans.syntax.terms import content_keys
from explicans.text.checks import CLAIM, SENTENCE_KINDS, Case
from explicans.text.function_words import DENIALS
from explicans.text.sentences import split_sentences
from explicans.training.batches import Examples

_BORROWED = 5  # words of its source, with which a sentence is taken for a claim
_LONGEST = 400  # characters


class ScreenRecipe(JudgeRecipe):
    kind: Literal["screen"]  # type: ignore[assignment]
    encoder: Backbone


class Screen(Model[JudgePipeline]):
    """Not public: it serves the checker. It is the judge's network, with SENTENCE_KINDS for its labels."""

    _kind = _default = "screen"
    _schema, _new_pipeline = ScreenRecipe, JudgePipeline


def training_data(recipe: ScreenRecipe, options: DataOptions) -> TrainingData:
    """The packaged sentences, and more claims from the texts of the tables given."""
    network, cases = JudgeNetwork(recipe), read_claims(options.paths, options.encoding)
    sentences = [*written_sentences(), *((text, CLAIM) for case in cases for text in _claims(case))]

    def examples(own: list[tuple[str, str]]) -> Examples[Labelled]:
        rows = network.ids([text for text, _ in own], ["a sentence"] * len(own))
        kinds = [SENTENCE_KINDS.index(kind) for _, kind in own]
        return replace(labelled(rows, kinds), stratum=lambda item: item[1] > 0)

    train, dev = hold_out(sentences, lambda pair: pair[0])
    return TrainingData(network, examples(train), examples(dev), options.paths)


def _claims(case: Case) -> Iterator[str]:
    """Its marked sentences, and some from its middle that have much of the source; none is a refusal."""
    known, sentences = set(content_keys(" ".join(case.passages))), split_sentences(case.text)
    for at, own in enumerate(sentences):
        keys = set(content_keys(own.text))
        marked = any(start < own.end and own.start < end for start, end in case.wrong)
        borrows = 0 < at < len(sentences) - 1 and at % 3 == 1 and len(keys & known) >= _BORROWED
        if (marked or borrows) and not keys & DENIALS and own.text[-1] != ":" and len(own.text) < _LONGEST:
            yield own.text
