import pytest

from explicans.metrics.calibration import calibration_error
from explicans.metrics.keyword_overlap import marked_f1, names_both, one_word_apart


def test_calibration_error_by_hand():
    # The top bin is 0.95 sure and half right; the sixth is 0.55 sure and all right.
    score = calibration_error([0.9, 1.0, 0.55, 0.55, 0.55], [True, False, True, True, True])
    assert score.value == pytest.approx(0.4 * 0.45 + 0.6 * 0.45)
    assert calibration_error([0.75] * 4, [True, True, True, False]).value == 0


def test_marked_words_by_hand():
    # It names man and wait, of which one is marked; one of the two marked is named.
    assert marked_f1("Not all men wait outdoors.", "The man is waiting for a bus.", {"wait", "bus"}) == 0.5


@pytest.mark.parametrize(
    ("hypothesis", "words"),
    [
        ("An owl sits near the barn.", ("crow", "owl")),
        ("A crow sits far from a barn.", ("near", "far from")),
        ("An owl sits near the lake.", None),
        ("A black crow sits near the barn.", None),
    ],
)
def test_one_word_apart(hypothesis, words):
    assert one_word_apart("A crow sits near the barn.", hypothesis) == words


@pytest.mark.parametrize(
    ("reason", "named"),
    [("Crows are not owls.", True), ("An owl is not a bird.", False), ("A crow sits, not an owl.", False)],
)
def test_naming_both_without_copying(reason, named):
    assert names_both(reason, "A crow sits.", "An owl sits.", ("crow", "owl")) == named
