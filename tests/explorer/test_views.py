"""What the views work out from the models' answers."""

import numpy as np

from explicans.explorer.views.edit import notches_of
from explicans.explorer.views.prove import tree_of
from explicans.explorer.views.steer import changes_of
from explicans.probes import Point, Traversal
from explicans.text.proofs import Inference, Proof
from explicans.text.records import Sentence


def test_a_slider_has_one_notch_for_each_other_sentence():
    code, texts = np.zeros(1, np.float32), ["far", "near", "near", "own", "Own.", "", "near", "other"]
    line = Traversal("V", "own", [Point(at - 3.0, text, code) for at, text in enumerate(texts)])
    found = {notch: (point.position, point.text) for notch, point in notches_of(line, code).items()}
    assert found == {-2: (-3, "far"), -1: (-1, "near"), 0: (0, "own"), 1: (4, "other")}


def test_only_words_that_differ_count_as_changed():
    words = ["the", "dog", "'s", "bark", "scares", "cats", ",", "often"]
    sentence = Sentence(words, [*["ARG0"] * 4, "V", "ARG1", "O", "ARGM-TMP"])
    assert changes_of(sentence, "the dog's bark scares cats, often") == []
    assert changes_of(sentence, "the big dog's bark is loud") == [
        {"roles": [], "before": "", "after": "big"},
        {"roles": ["V", "ARG1", "O", "ARGM-TMP"], "before": "scares cats, often", "after": "is loud"},
    ]


def test_a_proofs_steps_are_never_verified_above_one_that_failed():
    def states(first, last, missing=(), label="likely"):
        steps = (
            Inference("int1", "c", first, ("sent1", "sent2"), ("a", "b")),
            Inference("hypothesis", "e", last, ("int1", "sent3"), ("c", "d")),
        )
        root = tree_of(Proof("e", label, 0.0, steps, missing))
        step, fact = root["premises"]
        assert [one["text"] for one in (*step["premises"], fact)] == ["a", "b", "d"] and "state" not in fact
        return step["state"], root["state"]

    assert states(0.6, 0.9) == ("weak", "verified")
    assert states(0.9, 0.75) == ("verified", "weak")
    assert states(0.5, 0.9, label="unknown") == ("failed", "blocked")
    assert states(0.9, 0.9, label="unknown") == ("verified", "failed")
    assert states(0.9, 0.9, ("e",)) == ("verified", "failed")
