"""Paired tests against values worked by hand or by SciPy, and how often they find what is not there."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from explicans.metrics.latent.disentanglement import audit_latent
from explicans.metrics.paired import holm, of_cases, of_halves, sign_flip_p
from explicans.metrics.ranking import spearman_terms


def test_on_right_or_wrong_answers_it_is_mcnemars_exact_test():
    # 9 cases go one way and 1 the other: 2 * (1 + 10) / 2^10. The 30 ties do not count.
    first, second = [1] * 9 + [0] + [1] * 30, [0] * 9 + [1] + [1] * 30
    found = of_cases(first, second)
    assert (found.value, found.p, found.n) == (pytest.approx(0.2), 22 / 1024, 40)
    assert of_cases(second, first).p == found.p
    assert 0 < found.interval[0] < 0.2 < found.interval[1]
    assert sign_flip_p([1] * 170 + [-1] * 30) == pytest.approx(
        stats.binomtest(30, 200).pvalue, rel=1e-9, abs=0
    )


@pytest.mark.parametrize("seed", range(3))
def test_it_counts_every_way_of_swapping(seed):
    sixths = np.random.default_rng(seed).integers(-3, 6, 11)
    totals = np.abs(np.array(list(product((1, -1), repeat=11))) @ sixths)
    assert sign_flip_p(sixths / 6) == pytest.approx(np.mean(totals >= abs(sixths.sum())))


def test_models_that_agree_on_every_case_do_not_differ_but_may_on_others():
    found = of_cases([1, 0] * 10, [1, 0] * 10)
    assert (found.value, found.p) == (0, 1)
    assert found.interval == pytest.approx((-0.168, 0.168), abs=1e-3)  # Clopper and Pearson's, for 0 of 20


def test_a_median_is_tested_by_signs_so_that_one_runaway_sentence_does_not_decide():
    found = of_cases([1, 2, 3, 4, 5, 6, 7, 1e9], [2, 3, 4, 5, 6, 7, 8, 9], median=True)
    assert (found.value, found.p, found.method) == (-1, 2 * 9 / 256, "sign test")


def test_halves_give_the_standard_error_itself():
    # Their deviation is 0.05, so t is 0.2 / 0.05 on 2 degrees of freedom, where p = 1 - t / sqrt(t^2 + 2).
    found = of_halves(0.2, [0.2, 0.25, 0.3], 100)
    assert found.p == pytest.approx(1 - 4 / 18**0.5)
    assert found.interval == pytest.approx((0.2 - 4.3027 * 0.05, 0.25 + 4.3027 * 0.05), abs=1e-4)


def test_a_lead_that_the_halves_do_not_show_is_none():
    assert of_halves(0.3, [0] * 20, 100).p == of_halves(0.3, [-0.2, -0.21] * 10, 100).p == 1
    assert of_halves(0.01, [0.01] * 20, 100).p > 0.3  # one sentence in a hundred


def test_holm_against_a_worked_example():
    # In order: 0.005 * 4, 0.01 * 3, 0.03 * 2, and 0.04 * 1, which cannot be below the one before.
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert (holm([0.6, 0.7]), holm([])) == ([1, 1], [])


def test_twenty_tests_of_equivalent_models_find_a_lead_in_under_one_report_of_twenty():
    """Sentences differ in difficulty, which is what pairing takes out."""
    random = np.random.default_rng(0)

    def report():
        right = random.random((2, 20, 100)) < random.random((20, 100))
        return [sign_flip_p(gaps) for gaps in right[0].astype(int) - right[1]]

    reports = [report() for _ in range(120)]
    assert 0.015 < np.mean(np.array(reports) < 0.05) < 0.05
    assert np.mean([min(one) < 0.05 for one in reports]) > 0.3
    assert np.mean([min(holm(one)) < 0.05 for one in reports]) <= 0.05


def test_codes_of_any_width_are_scored_on_the_same_halves_even_if_one_repeats_a_row():
    random = np.random.default_rng(0)
    labels = random.integers(2, size=120)
    codes = np.c_[labels + random.normal(0, 0.8, 120), random.normal(size=120)]
    wider = np.c_[codes, np.zeros(120)]
    repeating = np.r_[codes[:-1], codes[:1]]

    def halves(table):
        audit = audit_latent(table, {"a": labels}, paired=True)
        return np.array(audit.halves[audit.scores["explicitness"]])

    assert halves(codes).std() > 0.02
    assert halves(wider) == pytest.approx(halves(codes))
    assert np.corrcoef(halves(repeating), halves(codes))[0, 1] > 0.5


def test_spearmans_terms_average_to_it_with_ties():
    found, gold = np.random.default_rng(0).integers(5, size=(2, 40)).astype(float)
    assert spearman_terms(found, gold).mean() == pytest.approx(stats.spearmanr(found, gold).statistic)
