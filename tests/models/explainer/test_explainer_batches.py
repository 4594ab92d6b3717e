"""What makes explaining fast must not change what it says."""

import pytest

from explicans import Explainer
from explicans.corpora.pairs import read_pairs
from explicans.models import unwrap
from explicans.models.explainer import drafting, pipeline
from explicans.training.folder import read_manifest

pytestmark = pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")


@pytest.mark.parametrize("name", ["explainer", "words"])
def test_pooling_and_writing_ahead_change_nothing(trained, toy_pairs, monkeypatch, name):
    explainer = Explainer.load(trained(name), device="cpu")
    pairs = [pair for _, pair in read_pairs(toy_pairs / "test.csv")][:4]

    def said():
        return [[(one.label, one.text) for one in own] for own in explainer.sample(pairs, 2)]

    monkeypatch.setattr(pipeline, "_CPU", pipeline._CPU._replace(encoded=1))
    pooled = said()
    monkeypatch.setattr(pipeline, "_CPU", pipeline._Budget(1, 1, 1))
    monkeypatch.setattr(drafting, "_ROWS_WORTH_A_PASS", 1)
    assert said() == pooled


def test_training_stores_the_pieces_that_explanations_do_not_copy(trained):
    shortlist = read_manifest(trained("explainer")).vocabulary
    assert {"\u2581kind", "\u2581cannot"} <= set(shortlist)
    assert not {"\u2581dog", "\u2581tired"} & set(shortlist)
    assert len(unwrap(Explainer.load(trained("explainer"))).network.writer.listed)
