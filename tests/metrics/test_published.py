"""The published estimators, on codes whose scores can be worked out."""

import numpy as np
import pytest

from explicans import InputError, Sentence, metrics


@pytest.fixture(scope="module")
def factors():
    return dict(zip("abc", np.indices((4, 4, 4)).reshape(3, -1).repeat(5, axis=1), strict=True))


def test_a_perfect_code_gets_each_best_score(factors):
    scores = metrics.disentanglement(np.stack(list(factors.values()), axis=1), factors, published=True)
    best = {"z_diff": 1, "z_min_var_error": 0, "mig": 1, "modularity": 1, "informativeness_error": 0}
    assert {name: scores[name].value for name in best} == pytest.approx(best, abs=0.04)
    assert scores["disentanglement"].value > 0.6 > 0.1 > scores["disentanglement"].chance
    assert scores["z_diff"].chance == pytest.approx(1 / 3, abs=0.15)


def test_a_dimension_with_two_factors_is_half_modular_and_a_copied_one_has_no_gap(factors):
    a, b, c = factors.values()
    scores = metrics.disentanglement(np.stack([4 * a + b, c, c], axis=1), factors, published=True)
    assert scores["modularity"].value == pytest.approx((1 - 1 / 2 + 1 + 1) / 3)
    assert scores["mig"].value == pytest.approx((1 + 1 + 0) / 3)


def test_the_authors_values_count_words_and_leave_out_what_is_absent():
    sentence = Sentence(["the", "dog", "runs"], ["ARG0", "ARG0", "V"])
    found = metrics.structure_factors([sentence], by_word=True)
    assert (found["argument"], found["time"]) == (["ARG0 ARG0"], [None])


def test_one_factor_is_too_few(factors):
    with pytest.raises(InputError, match="two factors"):
        metrics.disentanglement(np.stack(list(factors.values()), axis=1), {"a": factors["a"]}, published=True)
