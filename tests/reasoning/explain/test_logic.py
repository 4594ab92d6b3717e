"""Reasons from a pair's logic, with the bundled models."""

import pytest

from explicans import Explainer
from explicans.reasoning.explain.stereotypes import is_stereotype
from explicans.text.records import Ground, passage

CASES = [
    ("The firm has never sold tea.", "The firm has sold tea.", "contradiction", '"never sold"'),
    (
        "The mill, which closed in 1990, may reopen.",
        "The mill closed in 1990.",
        "entailment",
        'outside "may"',
    ),
    ("According to the tenant, the roof leaks.", "The roof leaks.", "neutral", "only reports it"),
    ("Should the boiler fail, we will replace it.", "We will replace the boiler.", "neutral", "condition"),
    ("No intern has a company car.", "No intern has a car.", "neutral", '"company"'),
    ("Ann married Bob.", "Bob married Ann.", "entailment", "both ways"),
    ("The talks will resume if the shelling stops.", "The talks will resume.", "neutral", '"if"'),
    ("If the dam breaks, the town will flood.", "The dam breaks.", "neutral", "only supposes"),
    ("The minister claimed that the bridge is safe.", "The bridge is safe.", "neutral", '"claimed"'),
    ("Engineers confirmed that the bridge is safe.", "The bridge is safe.", "entailment", '"confirmed"'),
    ("The leak may have caused the fire.", "The leak caused the fire.", "neutral", '"may"'),
    ("The firm plans to hire a chemist.", "The firm hired a chemist.", "neutral", '"plans"'),
    ("Ann failed to catch the train.", "Ann caught the train.", "contradiction", '"failed to"'),
    (
        "If the fuse blows, the lamp fails. The fuse blows.",
        "The lamp fails.",
        "entailment",
        "meets its condition",
    ),
    ("If the fuse blows, the lamp fails. The lamp fails.", "The fuse blows.", "neutral", "one way only"),
    (
        "Ann is taller than Bob. Bob is taller than Carl.",
        "Carl is taller than Ann.",
        "contradiction",
        "chain",
    ),
    ("A dog chases a cat.", "A cat chases a dog.", "contradiction", "roles are swapped"),
    ("An Asian woman is reading a book.", "The woman is an American.", "neutral", "origin cannot tell"),
    ("A young woman stands in the ward.", "The woman is a surgeon.", "neutral", "cannot tell us their work"),
]


@pytest.fixture(scope="module")
def explainer():
    return Explainer.load(device="cpu")


@pytest.mark.parametrize(("premise", "hypothesis", "label", "words"), CASES)
def test_the_reason_names_what_decides(explainer, premise, hypothesis, label, words):
    (found,) = explainer.explain((premise, hypothesis))
    assert (found.label, found.basis) == (label, "logic")
    assert words in found.text
    assert max(found.probabilities, key=found.probabilities.get) == label
    for ground in found.grounds:
        assert hypothesis[ground.hypothesis.start : ground.hypothesis.end] == ground.hypothesis.text
        assert not ground.premise or premise[ground.premise.start : ground.premise.end] == ground.premise.text


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label"),
    [
        ("The minister claimed that the bridge is safe.", "The minister made a claim.", "entailment"),
        ("Two Asian men are squatting.", "Two Italian girls are squatting.", "contradiction"),
        ("A man plays a guitar.", "A tall man plays a guitar.", "neutral"),
    ],
)
def test_what_is_outside_a_scope_keeps_its_label(explainer, premise, hypothesis, label):
    assert explainer.explain((premise, hypothesis))[0].label == label


def test_no_ground_sets_origin_against_nationality():
    def ground(given, claimed):
        return Ground("clashes", passage(given, 0, len(given)), passage(claimed, 0, len(claimed)))

    assert is_stereotype(ground("an Asian woman", "an American woman"))
    assert not is_stereotype(ground("a French man", "a German man"))
