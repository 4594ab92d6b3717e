from itertools import combinations

import numpy as np
import pytest

from explicans import InputError, Sentence, probes
from explicans.probes.arithmetic_consistency import _draw


def values(found, operator):
    return {name: score.value for name, score in found.scores[operator].items()}


def test_algorithm_1_on_a_perfect_code(one_hot, corpus):
    """With 3 contents a role there are 6 groups. In 3 the contents are the same, and in 3 they differ."""
    word = one_hot.word
    one_hot.word = lambda block: word(block) or "_"  # roles are read by place, so none needs a verb

    def read(text):
        heads = zip(("ARG0", "V", "ARG1"), text.split(), strict=True)
        return Sentence(text.split(), ["ARG0", "V", "ARG1"], heads={r: w for r, w in heads if w != "_"})

    one_hot.tagger.read = read
    found = probes.consistency(one_hot, corpus, contents=3)
    assert set(values(found, "add").values()) == {1}
    halves = {"semantic_consistency": 0.5, "structural_consistency": 0.5}
    # A word less itself is no word; so is one word times another.
    for operator in ("subtract", "subtract_reversed"):
        assert values(found, operator) == {"semantic_separability": 0, "structural_separability": 0, **halves}
    assert values(found, "product") == {"semantic_separability": 1, "structural_separability": 1, **halves}
    modes = {g.operator: g.mode for g in found.groups if (g.role, g.contents) == ("ARG1", ("heat", "wind"))}
    assert modes == {"add": "heat", "subtract": "heat", "subtract_reversed": "wind", "product": None}
    assert [score.n for score in found.scores["add"].values()] == [3, 6, 9, 18]
    assert found.coverage == {"V": 1, "ARG0": 0.5, "ARG1": 0.5, "ARG2": 0}
    assert all(score.chance < 0.75 for score in found.scores["add"].values())


def test_a_decoder_that_ignores_its_code_is_at_chance(one_hot, corpus):
    one_hot.decode = lambda codes: ["heat causes heat"] * len(codes)
    scores = probes.consistency(one_hot, corpus, contents=3).scores["add"]
    assert scores["structural_consistency"].value == 1
    assert scores["structural_separability"].value == pytest.approx(1 / 3)
    assert all(score.value == pytest.approx(score.chance) for score in scores.values())


def test_a_missing_role_is_never_the_mode():
    group = probes.Group("add", "V", ("a", "a"), [None, None, None, "b", "b", "a"])
    assert (group.mode, group.ratio, group.role_kept) == ("b", 2 / 6, 1 / 6)


def test_another_similarity_is_used(one_hot, corpus):
    found = probes.consistency(one_hot, corpus, contents=2, similar=lambda *_: False)
    assert list(values(found, "add").values()) == [0, 0, 0, 1]


def test_scores_that_the_corpus_cannot_give_are_listed(one_hot):
    corpus = [
        f"heat {verb} {noun}" for verb in ("causes", "means") for noun in ("rust", "wind", "rain", "frost")
    ]
    found = probes.consistency(one_hot, corpus)
    assert [line.split(":")[0] for line in found.omissions] == [
        "semantic_separability",
        "semantic_consistency",
    ]
    with pytest.raises(InputError, match="larger corpus"):
        probes.consistency(one_hot, corpus[:3] * 9)


@pytest.mark.parametrize("size", [4, 5, 8])
def test_pairs_are_distinct_and_never_a_sentence_with_itself(size):
    rows = list(range(size))
    drawn = _draw(rows, rows, 1_000, np.random.default_rng(0))
    assert sorted(tuple(sorted(pair)) for pair in drawn) == list(combinations(rows, 2))


def test_consistency_by_topic_and_role(one_hot, themed):
    found = probes.topic_consistency(one_hot, themed, topics=probes.topics(themed, 2))
    assert set(values(found, "add").values()) == {1}
    assert [values(found, "subtract")[f"{role} role_kept"] for role in ("ARG0", "V", "ARG1")] == [0, 0, 0]
    assert values(found, "product")["ARG0 role_kept"] == 1
    assert found.scores["add"]["ARG0 topic_kept"].chance == pytest.approx(0.5, abs=0.05)
    assert [line.split(":")[0] for line in found.omissions] == ["V topic_kept_across"]  # one verb a topic
    assert found == probes.topic_consistency(one_hot, themed, topics=probes.topics(themed, 2))
