import pytest

from explicans.metrics.verdicts import balanced_accuracy, letter_f1


def test_balanced_accuracy_is_the_mean_of_the_two_recalls():
    assert balanced_accuracy([1, 1, 1, 0, 1, 0], [1, 1, 1, 1, 0, 0]).value == pytest.approx(
        (3 / 4 + 1 / 2) / 2
    )
    assert balanced_accuracy([1] * 10, [1] * 9 + [0]).value == 0.5


def test_letter_f1_counts_letters_and_digits_alone():
    # Found "red, old" (6 letters), gold "old van" (6), shared "old" (3).
    assert letter_f1("a red, old van", [(2, 10)], [(7, 14)]) == 0.5
    assert letter_f1("a van", [], [(2, 5)]) == 0
