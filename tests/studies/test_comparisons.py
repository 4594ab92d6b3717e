"""Which leads count, and the ranks that follow."""

from dataclasses import replace

import numpy as np
import pytest

from explicans.probes import Consistency, Group
from explicans.probes.arithmetic_consistency import algorithm_1
from explicans.studies.analysis.arithmetic import arithmetic
from explicans.studies.analysis.comparisons import compare, rankings
from explicans.studies.analysis.findings import findings, judged
from explicans.studies.analysis.records import Family, Judged, Measured
from explicans.studies.latent_meaning import share


def right(count, of=40, chance=None):
    cases = [1] * count + [0] * (of - count)
    return Judged(count / of, (0, 1), of, "higher", "", chance, chance and count / of > chance, cases=cases)


def fitted(value, direction="higher", rotated=None, signature=""):
    halves = (value + np.random.default_rng(int(100 * value)).normal(0, 0.01, 20)).tolist()
    interval = value - 0.02, value + 0.02
    return Judged(value, interval, 200, direction, signature, 0.5, True, rotated, halves=halves)


def model(name, metrics=None, **parts):
    families = {"content": Family(metrics, {}, [])} if metrics else {}
    return Measured(name, 2, {}, [], families=families, **parts)


def test_meaning_is_ranked_apart_from_disentanglement():
    models = [
        model("words", {"informativeness_error": fitted(0.1, "lower")}, meaning={"analogy_exact": right(10)}),
        model("sense", {"informativeness_error": fitted(0.3, "lower")}, meaning={"analogy_exact": right(35)}),
        model("close", meaning={"analogy_exact": right(33)}),
    ]
    meaning, apart = rankings(compare(models, 0), [one.name for one in models])
    assert {name: one.place for name, one in meaning.standings.items()} == {
        "words": 3,
        "sense": 1,
        "close": 1,
    }
    assert {name: one.place for name, one in apart.standings.items()} == {"words": 1, "sense": 2}
    assert apart.text == "words is ahead of sense (better on 1 of 1 test)."


def test_a_lead_that_would_pass_alone_can_fail_among_many():
    def pair(*names):
        tests = [{"analogy_exact": right(count)} | dict.fromkeys(names, right(9)) for count in (26, 20)]
        return compare([model(name, meaning=own) for name, own in zip("ab", tests, strict=True)], 0)

    (alone,), (among, _) = pair(), pair("midpoint_is_between")
    assert alone.p == among.p == 2 / 2**6
    assert (alone.better, among.better, among.corrected) == ("a", None, 4 / 2**6)


def test_the_control_is_tested_on_the_cases_that_it_shares_and_is_in_no_ranking():
    control = model("mine, untrained", meaning={"analogy_exact": right(2, of=20)})
    trained = model("mine", meaning={"analogy_exact": right(20)}, untrained=control)
    (found,) = compared = compare([trained], 0)
    assert (found.control, found.n, found.values, found.better) == (True, 20, (1, 0.1), "mine")
    assert rankings(compared, ["mine"]) == []
    assert findings(trained, {}, compared)[0].text.endswith(
        "It beats itself untrained on 1 of 1 paired test."
    )


def ratios(value, distinct):
    cases = (value * np.linspace(0.5, 1.5, 21)).tolist()
    score = Judged(value, (value, value), 21, "lower", "median-over-real", cases=cases)
    return {"midpoint_perplexity_ratio": score, "midpoint_distinct": replace(right(distinct), cases=[])}


@pytest.mark.parametrize(
    ("part", "first", "second", "doubt"),
    [
        (
            "meaning",
            {"analogy_exact": right(40, chance=1.0)},
            {"analogy_exact": right(20, chance=0.1)},
            "not above",
        ),
        (
            "meaning",
            {"analogy_exact": right(40, chance=0.9)},
            {"analogy_exact": right(20, chance=0.1)},
            "chance diff",
        ),
        (
            "metrics",
            {"completeness": fitted(0.9, rotated=0.89)},
            {"completeness": fitted(0.6)},
            "random axes",
        ),
        (
            "metrics",
            {"modularity": fitted(0.9, signature="modularity")},
            {"modularity": replace(fitted(0.1, signature="modularity"), distinguishable=False)},
            "too little was detected",
        ),
        ("fluency", ratios(1, distinct=1), ratios(3, distinct=40), "repeats itself"),
        ("fluency", ratios(1, distinct=40), ratios(3, distinct=40), ""),
    ],
)
def test_a_real_lead_that_shows_nothing_is_not_a_win(part, first, second, doubt):
    (found,) = compare([model("a", **{part: first}), model("b", **{part: second})], 0)
    assert found.corrected < 0.001
    assert doubt in found.doubt
    assert found.better == (None if doubt else "a")


def test_scores_with_other_settings_are_not_compared():
    first, second = ({"mig": fitted(0.9, signature=f"factors:{names}")} for names in ("V", "V,ARG0"))
    assert compare([model("a", first), model("b", second)], 0) == []


def test_the_roles_that_share_two_words_are_swapped_together():
    heads = {("x", "x"): "xxy", ("x", "y"): "yy", ("y", "y"): "y"}
    groups = [
        Group("add", role, contents, [head] * 5)
        for contents, own in heads.items()
        for role, head in zip(("ARG0", "ARG1", "ARG2"), own, strict=False)
    ]
    scores = {name: share(values, "", 0).score for name, values in algorithm_1(groups, str.__eq__).items()}
    found = arithmetic(Consistency({"add": scores}, groups, {}, [])).scores["add"]
    assert found["semantic_consistency"].cases == [0.5, 0.5]  # 1 of 3 agree, and 1 of 1
    assert all(np.mean(one.cases) == pytest.approx(one.value) for one in found.values())
    assert judged(scores)["structural_consistency"].cases == []
