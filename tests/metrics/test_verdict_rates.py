import pytest

from explicans.metrics.verdict_rates import rates, tally
from explicans.metrics.verdicts import overlap, pooled_f1
from explicans.text.checks import Check, Claim


def check(label, *labels, miscited=False):
    return Check(label, 0.5, False, [Claim(0, 1, "a", own, 0.5, [], [], "", [1], miscited) for own in labels])


def test_rates_by_answer_and_by_claim():
    checks = [
        check("supported", "supported", "supported", miscited=True),
        check("unverified", "supported", "supported", "unverified"),
        check("abstained"),
        check("abstained"),
    ]
    found = rates(list(map(tally, checks)))
    values = {unit: [score.value for score in own.values()] for unit, own in found.items()}
    assert values == {"answers": [0.25, 0, 0.25, 0.5, 0.25], "claims": [0.8, 0, 0.2, 0.4]}
    assert found["claims"]["supported"].n == 5
    # None in four texts: 1 - 0.025 ** (1 / 4).
    assert found["claims"]["contradicted"].interval == pytest.approx((0, 0.602), abs=1e-3)


def test_a_log_of_refusals_has_no_rates_by_claim():
    assert list(rates([tally(check("abstained"))])) == ["answers"]


def test_span_f1_pools_characters():
    counts = [overlap([(0, 4), (2, 6)], [(4, 10)]), overlap([], [(0, 4)])]
    assert counts == [(2, 6, 6), (0, 0, 4)]
    assert pooled_f1(counts, "").value == 2 * 2 / (6 + 10)
