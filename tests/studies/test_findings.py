"""The rules that turn scores into words."""

from dataclasses import replace

import pytest

from explicans.metrics import Score
from explicans.probes import Path
from explicans.studies.analysis.cluster_separation import steering_scores
from explicans.studies.analysis.dataset import pair_factors
from explicans.studies.analysis.findings import (
    decoder_caveats,
    findings,
    grade,
    hypotheses,
    judged,
    overall,
)
from explicans.studies.analysis.questions import HYPOTHESES
from explicans.studies.analysis.records import Arithmetic, Contrast, Factor, Family, Judged, Measured, Tree
from explicans.text.records import Pair


def score(value, chance=0.5, direction="higher", distinguishable=True):
    return Judged(value, (value, value), 100, direction, "", chance, distinguishable)


@pytest.mark.parametrize(
    ("low", "n", "chance", "expected"),
    [
        (0.7, 50, 0.5, True),
        (0.55, 50, 0.5, False),
        (0.8, 4, 0.5, False),
        (0.8, 50, 0.8, False),
        (0.7, 50, None, None),
    ],
)
def test_a_probe_must_clear_chance_by_more_than_its_interval(low, n, chance, expected):
    assert judged({"": Score(0.8, (low, 0.9), n, "higher", "", chance)})[""].distinguishable is expected


def test_strong_is_half_of_the_way_from_chance_to_the_best():
    assert [grade(score(value)) for value in (0.74, 0.75)] == ["weak", "strong"]
    assert [grade(score(value, 0.8, "lower")) for value in (0.41, 0.4)] == ["weak", "strong"]
    assert grade(score(1, distinguishable=False)) == "chance"


def test_a_hypothesis_holds_only_if_every_test_is_strong():
    strong, weak, chance = score(1), score(0.6), score(0.5, distinguishable=False)
    cases = [(strong, strong), (strong, chance), (weak, chance), (chance,), ()]
    verdicts = [overall(dict(enumerate(case))) for case in cases]
    assert verdicts == ["strong", "partial", "weak", "chance", "untested"]


def test_an_argument_that_a_new_verb_renumbers_survives_in_another_role():
    before, after = {"ARG0": "heat", "ARG1": "rust"}, {"ARG1": "heat", "ARG2": "ice"}
    scores = steering_scores([Path("", "", "", True, [], 0, [], before, after, False, None)], 0)
    assert (scores["survival"].value, scores["survival_in_any_role"].value) == (0, 0.5)


@pytest.mark.parametrize(("count", "expected"), [(1, "untested"), (4, "untested"), (5, "strong")])
def test_steering_is_not_graded_on_a_few_sentences(count, expected):
    heads = {"ARG0": "heat"}
    scores = steering_scores([Path("", "", "", True, [], 0, [], heads, heads, False, None)] * count, 0)
    tree = Tree(("V=cause", "V=mean"), [], steering={"single_walk": scores, "carried_on": scores})
    (found,) = findings(Measured("model", 2, {}, [], tree=tree), {})
    assert (found.grade, "too few" in found.text) == (expected, count < 5)


def test_a_hypothesis_with_too_few_cases_is_untested_and_not_at_chance():
    few = {"separability": replace(score(1.0), n=4, distinguishable=False)}
    model = Measured("model", 2, {}, [], contrasts=[Contrast("lemmas", ("V=a", "V=b"), (2, 2), few)])
    found = hypotheses(model)[HYPOTHESES[0]]
    assert (found.grade, len(found.evidence), len(found.skipped)) == ("untested", 1, 2)


def test_a_sentence_that_arrives_with_a_fault_of_grammar_does_not_count():
    heads = {"ARG0": "heat"}
    path = Path("", "", "", True, [], 0, [], heads, heads, False, None)
    scores = steering_scores([path] * 2 + [replace(path, faults=["'mean' should be 'means'"])] * 4, 0)
    tree = Tree(("V=cause", "V=mean"), [], steering={"single_walk": scores, "carried_on": scores})
    (found,) = findings(Measured("model", 2, {}, [], tree=tree), {})
    assert (found.grade, scores["arrival_grammatical"].cases) == ("weak", [1, 1, 0, 0, 0, 0])
    assert "and 2 when it is carried on. Another 4 arrive with a fault" in found.text


def findings_of(family, factor, information, error):
    factors = {factor: Factor(score(0.9), information, {})}
    families = {family: Family({"informativeness_error": error}, factors, [])}
    return findings(Measured("model", len(information), {}, [], families=families), {})


def test_a_label_that_is_spread_over_dimensions_is_not_credited_to_one():
    assert "2 of the other 3 hold half" in findings_of("pair", "label", [0.4, 0.8, 0.7, 0.3], None)[0].text
    assert "not alone" not in findings_of("pair", "label", [0.1, 0.8, 0, 0.3], None)[0].text


def test_a_factor_above_chance_is_named_when_its_family_is_not():
    (found,) = findings_of("structure", "negation", [0.3, 0], score(0.5, 0.5, "lower", False))
    assert (found.grade, found.text.endswith("above chance for negation.")) == ("chance", True)


def test_a_block_score_goes_by_its_full_name():
    scores = {"informativeness_error": score(0, 0.5, "lower"), "mig": score(0)}
    family = Family(scores | {"block_disentanglement": score(0.6)}, {}, [])
    (found,) = findings(Measured("model", 2, {}, [], families={"content": family}), {})
    assert "(block disentanglement 0.60)" in found.text


def test_a_decoder_that_cannot_write_the_corpus_draws_a_caveat():
    def caveats(scores):
        return decoder_caveats(Measured("model", 2, {}, [], interpolation_scores=scores))

    assert "only 5 of 100 pairs" in caveats({"ends_exact": score(0.05)})[0]
    assert caveats({"ends_exact": score(0.25)}) == caveats({}) == []


def test_the_cues_of_a_pair():
    premise = "A dog runs outside."
    texts = {"A dog runs.": "entailment", "Nobody runs": "contradiction", "The cat isn't tired": "neutral"}
    factors = pair_factors([Pair(premise, text, label) for text, label in texts.items()])
    assert factors["word overlap"] == ["high", "middle", "low"]
    assert factors["negated hypothesis"] == [False, True, True]
    assert factors["hypothesis length"] == ["middle", "low", "high"]


def test_no_hypothesis_holds_while_one_of_its_tests_is_skipped():
    names = ("semantic_separability", "structural_separability", "structural_consistency")
    perfect = dict.fromkeys((*names, "semantic_consistency", "V topic_kept"), score(1))
    sums = Arithmetic(dict.fromkeys(("add", "subtract", "product"), perfect), [], {}, [])
    trees = [Contrast(kind, ("a", "b"), (9, 9), {"separability": score(1)}) for kind in ("lemmas", "roles")]

    def grades(**parts):
        return [one.grade for one in hypotheses(Measured("model", 2, {}, [], **parts)).values()]

    assert grades(contrasts=trees, consistency=sums, topic_consistency=sums) == ["strong"] * 4
    assert grades(contrasts=trees[:1], consistency=sums) == ["strong", "partial", "strong", "partial"]
    assert grades(contrasts=trees) == ["partial", "partial", "untested", "untested"]
    second = hypotheses(Measured("model", 2, {}, [], consistency=sums))[HYPOTHESES[1]]
    assert second.skipped == ["tree, one lemma in two roles"]
