"""The search and its verdicts, with plain functions in place of the models."""

import zlib
from itertools import pairwise

import numpy as np
import pytest

from explicans.corpora.entailmentbank import parse_proof
from explicans.reasoning.conclude.soundness import Ruling, Verified
from explicans.reasoning.prove.coverage import Coverage
from explicans.reasoning.prove.retrieval import CANDIDATES, FactIndex
from explicans.reasoning.prove.search import EXACT, Scorers, Search, choose_leaves, steps_of
from explicans.reasoning.prove.step_verification import TRIES, Reasoner, prove
from explicans.text.proofs import Problem, verdict

CHAIN = ("tom is a cat", "a cat is a mammal", "a mammal is an animal")
ALIKE = {"large": "big", "anna": "hanna", "30": "40"}


def embed(texts):
    """Unrelated but for `ALIKE`."""
    seeds = [zlib.crc32(ALIKE.get(text, text).encode()) for text in texts]
    vectors = np.array([np.random.default_rng(seed).normal(size=64) for seed in seeds], np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def linked(parts):
    """A merge of two scores 1 if its parts share a word."""
    shares = ((parts.own @ (parts.pairs[..., 2] > 0)) & parts.beside).any(1)
    return np.where(np.bincount(parts.merge) == 2, np.bincount(parts.merge, shares) - 1, -5)


def syllogism(premises):
    """The ends of a chain of `x is a y`, or None."""
    links = {text.split(" is ")[0].split()[-1]: text.split()[-1] for text in premises}
    starts, ends = links.keys() - links.values(), links.values() - links.keys()
    return (*starts, *ends) if len(starts) == len(ends) == 1 and len(links) == len(premises) else None


def write(steps):
    return ["{} is a {}".format(*syllogism(step.premises) or "xy") for step in steps]


def verify(steps):
    right = (syllogism(step.premises) == syllogism([step.conclusion]) for step in steps)
    return [Verified(0.9 if own else 0.1, Ruling()) for own in right]


def proof(hypothesis, facts, chances=None, write=write, verify=verify, use_all=False):
    chances = np.array(chances or [0.9] * len(facts))
    search = Search(
        hypothesis, facts, range(len(facts)), Scorers(embed, {}, lambda *_: chances, linked), use_all
    )
    return prove([Problem(hypothesis, facts)], [search], Reasoner(write, verify))[0]


def test_a_chain_is_verified_step_by_step():
    found = proof("tom is an animal", ("rex is a dog", *CHAIN), [0.1, 0.9, 0.9, 0.9])
    assert (found.label, found.confidence, found.missing, len(found.steps)) == ("likely", 0.9, (), 2)
    assert [step.premises for step in parse_proof(found.notation)] == [step.sources for step in found.steps]
    assert {name for step in found.steps for name in step.sources} == {"sent2", "sent3", "sent4", "int1"}
    assert found.steps[0].text in found.steps[1].premises


def test_covering_every_word_is_no_proof():
    found = proof("an animal is a tom", CHAIN)
    assert (found.label, found.confidence, found.missing) == ("unknown", 0.1, ())
    assert verdict(found) == "unknown: the step to the hypothesis is not verified"


def test_verified_steps_are_no_proof_while_a_word_is_missing():
    found = proof("tom is a striped animal", CHAIN)
    assert [step.confidence for step in found.steps] == [0.9, 0.9]
    assert (found.label, found.confidence, found.missing) == ("unknown", 0.0, ("striped",))


def test_other_leaves_are_tried_when_the_likeliest_fail():
    found = proof("tom is an animal", (*CHAIN, "a dog is a mammal"), [0.9, 0.3, 0.9, 0.1])
    assert found.label == "likely"
    assert "sent4" not in found.notation


def test_leaves_that_lead_nowhere_are_pared_away():
    found = proof("tom is an animal", (*CHAIN, "a mammal is a pet", "a pet is a friend"), [0.99] * 5)
    assert (found.label, {"sent4", "sent5"} & set(found.notation.split())) == ("likely", set())


def test_a_badly_written_step_gives_way_to_one_step_unless_all_must_be_arranged():
    def garbled(steps):
        return ["rex is a fish"] * len(steps)

    found = proof("tom is an animal", CHAIN, write=garbled)
    assert (found.label, len(found.steps), len(found.steps[0].sources)) == ("likely", 1, 3)
    assert verdict(proof("tom is an animal", CHAIN, write=garbled, use_all=True)).endswith(
        "int1 is not verified"
    )


def test_one_fact_that_suffices_stands_alone():
    assert proof("a cat is some mammal", CHAIN).notation == "sent2 -> hypothesis; "


def test_the_budget_bounds_the_trees_that_are_verified():
    asked = []

    def refuse(steps):
        asked.extend(step.conclusion for step in steps)
        return [Verified(0.0, Ruling())] * len(steps)

    facts = tuple(f"{who} is a {what}" for who in ("tom", "rex", "sam") for what in ("cat", "dog", "pet"))
    assert proof("tom is a rex", facts, [0.5] * 9, verify=refuse).label == "unknown"
    assert asked.count("tom is a rex") == TRIES


def test_a_tree_too_large_to_search_exactly_still_has_each_leaf_once():
    names = [f"w{number}" for number in range(EXACT + 4)]
    facts = tuple(f"{one} is a {other}" for one, other in pairwise(names))
    search = Search(f"w0 is a {names[-1]}", facts, range(len(facts)), Scorers(embed, {}, None, linked), True)
    leaves = [part for step in steps_of(search.best.tree) for part in step if isinstance(part, int)]
    assert sorted(leaves) == list(range(len(facts)))


def test_leaves_are_chosen_for_the_best_expected_f1():
    assert choose_leaves(np.array([0.05, 0.9, 0.6, 0.95])) == [1, 2, 3]
    assert choose_leaves(np.array([0.01, 0.2, 0.9])) == [1, 2]
    assert choose_leaves(np.array([0.01, 0.02, 0.9])) == [2]


@pytest.mark.parametrize(
    ("hypothesis", "fact", "missing"),
    [
        ("Evaporation causes cooling.", "what evaporates cools", ()),
        ("the barn is large", "the barn is big", ()),
        ("the barn is Anna's", "the barn is Hanna's", ("anna",)),
        ("the barn has 30 doors", "the barn has 40 doors", ("30",)),
        ("the barn isn't red", "the barn is red", ("not",)),
        ("the barn is not red", "no barn is red", ()),
        ("it is", "they are", ()),
    ],
)
def test_coverage(hypothesis, fact, missing):
    assert Coverage(hypothesis, [fact], embed).missing([0]) == missing


def test_retrieval_reaches_a_fact_that_shares_no_word_with_the_hypothesis():
    facts = [f"w{number} is a x{number}" for number in range(300)]
    facts += [
        "a cat is a mammal",
        "Tom is a cat.",
        "tom is a cat",
        "a mammal is an animal",
        "tom is an animal",
    ]
    index = FactIndex(facts, embed)
    found = index.candidates("Tom is an animal.", index.stating("Tom is an animal."))
    assert len(set(found)) == CANDIDATES
    assert set(found) & set(range(300, 305)) == {300, 301, 303}
