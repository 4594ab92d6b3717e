"""Checked explanations from the bundled models, on model-written pairs, and from a model of one's own."""

import json

import numpy as np
import pytest

from explicans import Explainer
from explicans.models.explainer.calibration import Calibration
from explicans.models.explainer.model import checking_of
from explicans.models.train import load_recipe
from explicans.studies.evaluate import evaluate
from explicans.studies.evaluation import Settings
from explicans.text.records import Pair
from explicans.training.folder import read_manifest

SNOW = "A fox is lying in the snow."


@pytest.fixture(scope="module")
def bundled():
    return Explainer.load(device="cpu")


@pytest.mark.parametrize(
    ("hypothesis", "label", "given", "claimed"),
    [
        ("An animal is jumping.", "contradiction", "lying", "jumping"),
        ("An animal is lying in the snow.", "entailment", "fox", "animal"),
        ("A hungry fox is lying in the snow.", "neutral", None, "hungry"),
    ],
)
def test_the_reason_states_the_ground(bundled, hypothesis, label, given, claimed):
    (found,) = bundled.explain((SNOW, hypothesis))
    (ground,) = found.grounds
    assert (found.label, found.basis, found.unsure) == (label, "generated", False)
    assert (ground.premise and ground.premise.text, ground.hypothesis.text) == (given, claimed)
    assert claimed in found.text.lower()
    assert "not an animal" not in found.text


def test_offsets_are_into_the_text_as_given(bundled):
    pair = "  A   fox is\nlying in the snow.", "\tThe fox is\u00a0 jumping."
    (found,) = bundled.explain(pair)
    (ground,) = found.grounds
    assert (pair[0][ground.premise.start :], pair[1][ground.hypothesis.start :]) == (
        "lying in the snow.",
        "jumping.",
    )
    assert found.text == bundled.explain([" ".join(text.split()) for text in pair])[0].text


def test_unrelated_sentences_are_neutral_or_unsure_as_the_fast_path_is_not(bundled):
    pairs = [
        ("Copper conducts electricity.", "The festival was cancelled in 2019."),
        ("Our invoice is due on Friday.", "Penguins live in Antarctica."),
        ("The committee approved the budget.", "Basalt is a volcanic rock."),
    ]
    assert all(one.label == "neutral" or one.unsure for one in bundled.explain(pairs))
    assert any(one.label == "contradiction" for one in bundled.explain(pairs, checked=False))


def test_no_true_case_for_a_wrong_label(bundled):
    pair = SNOW, "The fox is jumping."
    (found,), (drafted,) = (bundled.explain(pair, "entailment", checked=on) for on in (True, False))
    assert (found.label, found.basis, found.grounds, found.text) == ("entailment", "none", (), drafted.text)
    assert (drafted.basis, drafted.grounds) == ("unchecked", ())


def test_a_row_is_the_same_alone_in_a_batch_and_first_of_several(bundled):
    pairs = [(SNOW, "The fox is jumping."), ("A boy paints a fence.", "A child paints his uncle's fence.")]
    together = [own[0].text for own in bundled.sample(pairs, 3)]
    assert together == [bundled.explain(pair)[0].text for pair in pairs]


def test_a_saved_copy_is_checked_alike(bundled, tmp_path):
    bundled.save(tmp_path)
    pair = SNOW, "The fox is jumping."
    assert Explainer.load(tmp_path, device="cpu").explain(pair) == bundled.explain(pair)


def test_the_small_classifier_has_a_say_only_on_captions():
    weights = np.r_[np.eye(3), np.zeros((4, 3)), np.eye(3), np.zeros((1, 3))]  # small alone; general alone
    calibration = Calibration(
        classifier="",
        caption_weights={"bias": -30, "premise a": 60},
        label_weights=weights.tolist(),
    )
    small, general = np.log([[0.7, 0.2, 0.1]] * 2), np.log([[0.1, 0.3, 0.6]] * 2)
    found = calibration.combine([Pair("A dog runs", "x"), Pair("Prices fell", "x")], small, general)
    assert found == pytest.approx(np.array([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]]))


@pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")
def test_a_model_of_ones_own_keeps_its_labels_and_gets_grounds(trained, toy_pairs):
    own = Explainer.load(trained("words", "training.steps=120"), device="cpu")
    pairs = [("the dog runs", "an animal runs"), ("the cat sings", "the cat is tired")]
    checked, fast = own.explain(pairs), own.explain(pairs, checked=False)
    assert [one.probabilities for one in checked] == [one.probabilities for one in fast]
    assert [ground.hypothesis.text.split()[-1] for one in checked for ground in one.grounds] == [
        "animal",
        "tired",
    ]

    settings = Settings([toy_pairs], rows=9, judge=str(trained("judge")), faithfulness_rows=0, checked_rows=4)
    scores = evaluate(own, settings).scores
    assert scores["checked_label_accuracy"].value == scores["label_accuracy_from_z"].value
    assert scores["checked_calibration_error"].value == pytest.approx(scores["calibration_error"].value)
    assert (scores["checked_bleu"].n, scores["checked_bleu"].control_name) == (
        4,
        "a word-difference template",
    )


def test_the_recipe_says_whether_it_is_checked_and_a_released_copy_still_is(bundled, trained, tmp_path):
    assert load_recipe("explainer", []).checked and not load_recipe("explainer-grounded", []).checked
    own = Explainer.load(trained("explainer", "checked={}", "training.steps=1"), device="cpu")
    assert checking_of(own).general is checking_of(bundled).general
    bundled.save(tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    del manifest["recipe"]["checked"]
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    assert read_manifest(tmp_path).recipe["checked"] == {"generator": "explainer-grounded"}
