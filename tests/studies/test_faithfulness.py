import json
from itertools import permutations
from random import Random

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from explicans.corpora.highlights import read_marks
from explicans.corpora.pairs import read_labelled
from explicans.metrics.plausibility import plausibility
from explicans.metrics.simulatability import Hits, simulatability, simulate
from explicans.studies import counterfactuals
from explicans.studies.counterfactuals import Edit, counterfactual_test, insertions
from explicans.studies.highlights import score_highlights
from explicans.text.labels import LABELS
from explicans.text.records import Highlight, Pair


def values(scores):
    return {name: score.value for name, score in scores.items()}


def test_las_is_the_unweighted_mean_of_the_two_groups_gains():
    # (inputs, explanation, both). Of 40 that leak, 20 gain and 4 lose; of 10 that do not, 1 gains and 3 lose.
    rows = [(0, 1, 1)] * 20 + [(1, 1, 0)] * 4 + [(1, 1, 1)] * 16
    rows += [(0, 0, 1)] + [(1, 0, 0)] * 3 + [(0, 0, 0)] * 6
    assert values(simulatability(Hits(*np.array(rows, dtype=bool).T))) == pytest.approx(
        {
            "simulator_on_inputs": 23 / 50,
            "simulator_on_both": 37 / 50,
            "leaking": 0.8,
            "las_leaking": 0.4,
            "las_non_leaking": -0.2,
            "las": 0.1,
        }
    )
    assert not {"las", "las_non_leaking"} & simulatability(Hits(*np.array(rows[:-1], dtype=bool).T)).keys()


def test_the_simulator_learns_a_leak_and_cannot_remember_a_premise():
    labels = Random(0).choices(LABELS, k=120) * 3  # random, and the same wherever a premise recurs
    pairs = [Pair(f"premise p{n}", f"hypothesis h{n}") for n in range(120)] * 3
    leaked = simulate(pairs, [f"it is {label}" for label in labels], labels)
    assert leaked.explanation.all()
    assert leaked.both.all()
    assert leaked.inputs.mean() < 0.45
    assert simulate(pairs, [pair.hypothesis for pair in pairs], labels).both.mean() < 0.45
    assert simulate(pairs, [""] * 360, ["neutral"] * 360).inputs.all()


def test_words_go_before_nouns_and_verbs_and_articles_follow_them():
    pair = Pair("A red dog is there.", "An owl is sleeping.")
    edits = [edit for seed in range(100) for edit in insertions(pair, "it is not TINY.", seed)]
    written = {edit.pair.hypothesis for edit in edits}
    assert {"A tall owl is sleeping.", "An angry owl is sleeping.", "An owl is calmly sleeping."} <= written
    assert all(text.startswith(("A ", "An ")) and "owl is" in text for text in written)
    assert "tiny" not in {edit.word for edit in edits}
    assert insertions(pair, "", 3) == insertions(pair, "", 3)
    assert insertions(Pair("Dogs.", "Dogs."), "", 0) == []


def test_the_counterfactual_scores_count_flips_and_mentions(monkeypatch):
    inserted = {"a": ["red", "old"], "b": ["red", "wet", "big"], "c": ["old"], "d": ["wet"], "e": []}
    flipping = {"a red", "b red", "b wet", "b big", "d wet"}
    said = {"a red": "It is Red.", "b red": "it is tired", "b wet": "wet", "b big": "big", "d wet": "so wet"}

    def edits(pair, *_):
        return [Edit(word, Pair("", f"{pair.hypothesis} {word}")) for word in inserted[pair.hypothesis]]

    monkeypatch.setattr(counterfactuals, "insertions", edits)
    found = counterfactual_test(
        [Pair("", name) for name in inserted],
        lambda pairs: [pair.hypothesis in flipping for pair in pairs],
        lambda pairs: [said.get(pair.hypothesis, "") for pair in pairs],
        0,
    )
    assert values(found.scores) == pytest.approx(
        {
            "counterfactual_flipped": 3 / 4,
            "counterfactual_unfaithful_overall": 1 / 4,
            "counterfactual_unfaithful": 1 / 3,
            "counterfactual_mentioned": 4 / 5,
        }
    )
    assert found.notes == ["1 hypotheses have no place to insert a word, and were not tested"]


def test_plausibility_and_its_chance_level():
    marked = [True, False, True, False, False]
    found = plausibility([[5, 4, 3, 2, 1]], [[marked]], "")
    assert values(found) == pytest.approx({"average_precision": (1 + 2 / 3) / 2, "precision_at_k": 1 / 2})
    every = [average_precision_score(marked, order) for order in permutations(range(5))]
    assert found["average_precision"].chance == pytest.approx(np.mean(every))
    assert found["precision_at_k"].chance == pytest.approx(2 / 5)
    tied = plausibility([[0] * 5] * 600, [[marked]] * 600, "")["average_precision"]
    assert tied.value == pytest.approx(tied.chance, abs=0.03)


def test_highlights_meet_peoples_marks_word_by_word(tmp_path):
    (tmp_path / "dev.csv").write_text(
        "Sentence1,Sentence2,Sentence1_marked_1,Sentence2_marked_1,Sentence1_marked_2,Sentence2_marked_2,"
        "Sentence1_marked_3,Sentence2_marked_3\n"
        "Dogs - run.,Dogs nap., Dogs - *run.*,Dogs  *nap.*,Dogs - run.,Dogs *nap.*,*Other* words,Dogs nap.\n"
    )
    pair, marks = Pair("Dogs - run.", "Dogs nap."), read_marks([tmp_path / "dev.csv"])
    assert len(marks[pair.premise, pair.hypothesis]) == 2
    words = [
        Highlight("premise", 0, 4, "Dogs", 2),
        Highlight("premise", 7, 10, "run", 3),
        Highlight("hypothesis", 0, 4, "Dogs", 0),
        Highlight("hypothesis", 5, 8, "nap", 1),
    ]
    found = values(score_highlights([pair], [words], marks, 0).scores)
    assert found["highlight_average_precision"] == pytest.approx(((1 + 2 / 3) / 2 + 1 / 3) / 2)
    assert found["highlight_precision_at_k"] == pytest.approx((1 / 2 + 0) / 2)


def test_nearly_all_of_esnlis_marks_fit_their_sentences(data):
    path = data / "esnli" / "esnli_dev_part.csv"
    marks, pairs = read_marks([path]), read_labelled([path]).pairs
    assert np.mean([len(marks.get((pair.premise, pair.hypothesis), [])) >= 3 for pair in pairs]) > 0.98


def scored(outcome):
    assert outcome.status == 0, outcome.stderr
    return {row["name"]: row for row in map(json.loads, outcome.stdout.splitlines())}


def test_a_model_is_tested_unless_faithfulness_is_turned_off(cli, trained, tmp_path):
    (tmp_path / "marked.csv").write_text(
        "premise,hypothesis,label,explanation,Sentence1_marked_1,Sentence2_marked_1\n"
        "the dog runs,the dog sleeps,contradiction,it is awake,the dog runs,the dog *sleeps*\n"
    )
    words = ("evaluate", trained("words"), "--data", tmp_path / "marked.csv", "--judge", trained("judge"))
    outcome = cli(*words, "--json")
    assert scored(outcome)["highlight_precision_at_k"]["value"] == 1
    assert scored(outcome)["highlight_precision_at_k"]["chance"] == pytest.approx(1 / 6)
    assert "counterfactual_flipped" in scored(outcome)
    assert "simulatability needs rows with 100 different premises" in outcome.stderr
    assert "counterfactual_flipped" not in scored(cli(*words, "--json", "--faithfulness-rows", 0))


def test_an_explain_then_predict_model_takes_its_labels_from_the_named_judge(cli, trained, toy_pairs):
    model = trained("words", "latent.mixture=false", "latent.width=0", "logic.alpha=0")
    found = scored(cli("evaluate", model, "--data", toy_pairs, "--judge", trained("judge"), "--json"))
    assert found["label_accuracy_from_explanation"]["value"] == 1
    assert "counterfactual_flipped" in found
    assert "agreement" not in found


def test_a_file_of_explanations_is_scored_by_its_own_labels(cli, trained, toy_pairs, tmp_path):
    (tmp_path / "theirs.csv").write_text(
        "Sentence1,Sentence2,gold_label,Explanation_1,label,explanation\n"
        "The dog runs.,an animal runs,entailment,x,entailment,a dog is a kind of animal\n"
        "the dog runs,the dog is tired,neutral,x,entailment,the dog may not be tired\n"
        "the dog runs,the dog sleeps,contradiction,x,2,the dog cannot sing while it sleeps\n"
        "the cat runs,the cat is outside,neutral,x,neutral,the cat may not be tired\n"
        "the cat runs,the cat sleeps,contradiction,x,contradiction,\n"
    )
    words = ("evaluate", tmp_path / "theirs.csv", "--judge", trained("judge"), "--json")
    alone = cli(*words)
    assert {name: row["value"] for name, row in scored(alone).items()} == {"agreement": 3 / 4}
    assert "need a model to run" in alone.stderr
    assert "1 rows with no label or explanation" in alone.stderr
    outcome = cli(*words, "--data", toy_pairs, "--split", "train")
    expected = {"label_accuracy": 2 / 3, "label_accuracy_from_explanation": 1, "bleu": 100}
    assert {name: scored(outcome)[name]["value"] for name in expected} == pytest.approx(expected)
    assert "1 rows are not in the data" in outcome.stderr
    assert "is the input file" in cli(*words, "-o", tmp_path / "theirs.csv").stderr


def test_a_file_without_answers_and_a_model_without_data_are_refused(cli, trained, tmp_path):
    (tmp_path / "bare.csv").write_text("premise,hypothesis,label\na,b,neutral\n")
    assert "needs one of the columns predicted_explanation" in cli("evaluate", tmp_path / "bare.csv").stderr
    assert "--data is needed" in cli("evaluate", trained("judge")).stderr
