import pytest

from explicans.corpora.entailmentbank import read_trees
from explicans.metrics.trees import leaves_f1, steps_f1, tree_scores

GOLD = {"int1": ["sent1", "sent2"], "int2": ["int1", "sent3"], "hypothesis": ["int2", "sent4"]}


def test_names_and_the_order_of_premises_do_not_matter():
    same = {"int7": ["sent2", "sent1"], "int1": ["sent3", "int7"], "hypothesis": ["sent4", "int1"]}
    assert (leaves_f1(same, GOLD), steps_f1(same, GOLD)) == (1, 1)


def test_a_conclusion_takes_the_name_of_the_gold_one_with_the_likest_leaves():
    # {1, 2, 3} is gold's int2, so the last step is right: 1 of 2 predicted, and 1 of 3 gold.
    flatter = {"int1": ["sent1", "sent2", "sent3"], "hypothesis": ["int1", "sent4"]}
    assert steps_f1(flatter, GOLD) == pytest.approx(2 * (1 / 2) * (1 / 3) / (1 / 2 + 1 / 3))
    # The hypothesis is renamed too: here to int1.
    assert steps_f1({"hypothesis": ["sent1", "sent2"]}, GOLD) == pytest.approx(0.5)


def test_strangers_match_nothing_and_a_repeated_step_is_right_once():
    assert steps_f1({"hypothesis": ["sent8", "sent9"]}, GOLD) == 0
    twice = {"int1": ["sent1", "sent2"], "hypothesis": ["sent1", "sent2"]}
    assert steps_f1(twice, GOLD) == pytest.approx(0.4)


def test_scores_are_means_over_trees():
    scores = tree_scores([GOLD, {"hypothesis": ["sent1", "sent9"]}], [GOLD, GOLD])
    expected = {
        "leaves_f1": (1 + 1 / 3) / 2,
        "steps_f1": 0.5,
        "leaves_all_correct": 0.5,
        "steps_all_correct": 0.5,
    }
    assert {name: score.value for name, score in scores.items()} == pytest.approx(expected)


def test_one_step_from_all_the_facts_has_its_known_score(data):
    trees = read_trees(data / "entailmentbank/dev.jsonl")
    flat = [{"hypothesis": list(tree.leaves)} for tree in trees]
    score = tree_scores(flat, [tree.structure for tree in trees])["steps_f1"]
    assert score.value == pytest.approx(0.273, abs=5e-4)
