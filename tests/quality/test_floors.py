"""Each bundled model on a few dozen model-written rows: floors that garbage, or a lost file, cannot reach."""

import csv
from itertools import product
from pathlib import Path
from statistics import mean

import pytest

from explicans import Checker, Concluder, Explainer, Judge, Prover, RoleTagger, SentenceVAE, probes

with Path(__file__).with_name("pairs.tsv").open() as file:
    ROWS = list(csv.DictReader(file, delimiter="\t"))

SUBJECTS = ["a plant", "the sun", "an animal", "the wind"]
PREDICATES = [("requires", "energy"), ("causes", "a change"), ("produces", "heat"), ("moves", "the water")]
PREDICATES += [("absorbs", "light"), ("uses", "oxygen")]
STATEMENTS = [(subject, *predicate) for subject, predicate in product(SUBJECTS, PREDICATES)]

KINDS = [("fern", "plant"), ("trout", "fish"), ("comet", "body"), ("wasp", "insect"), ("wrench", "tool")]
KINDS += [("geyser", "spring")]
FACTS = ["needs water", "has mass", "can change over time", "is made of atoms"]


@pytest.mark.parametrize(("checked", "floor"), [(False, 0.8), (True, 0.9)])
def test_the_explainer_gives_the_label_and_names_the_word_that_decides_it(checked, floor):
    pairs = [(row["premise"], row["hypothesis"]) for row in ROWS]
    found = Explainer.load(device="cpu").explain(pairs, checked=checked)
    assert mean(one.basis == "grounds" for one in found) <= 0.2
    assert mean(one.label == row["label"] for one, row in zip(found, ROWS, strict=True)) >= 0.9
    assert mean(row["word"] in one.text.lower() for one, row in zip(found, ROWS, strict=True)) >= floor


def test_the_judge_reads_the_label():
    read = Judge.load(device="cpu").read([row["explanation"] for row in ROWS])
    assert mean(label == row["label"] for label, row in zip(read, ROWS, strict=True)) >= 0.9


def test_the_tagger_finds_the_verb_and_its_arguments():
    tagged = RoleTagger.load(device="cpu").tag(list(map(" ".join, STATEMENTS)))
    gold = [
        [role for role, words in zip(("ARG0", "V", "ARG1"), parts, strict=True) for _ in words.split()]
        for parts in STATEMENTS
    ]
    assert mean(one.roles == roles for one, roles in zip(tagged, gold, strict=True)) >= 0.85


@pytest.mark.parametrize(
    ("name", "floor"),
    [("slots", 1.0), ("semantic", 0.95), ("unsupervised", 0.8), ("supervised", 0.8), ("conditional", 0.8)],
)
def test_a_vae_gives_its_sentences_back(name, floor):
    vae, texts = SentenceVAE.load(name, device="cpu"), list(map(" ".join, STATEMENTS))
    assert mean(map(str.__eq__, vae.decode(vae.encode(texts)), texts)) >= floor


@pytest.mark.parametrize("name", ["optimus-small", "optimus-small-supervised", "optimus-small-conditional"])
def test_a_small_optimus_keeps_most_words_and_draws_varied_sentences(name):
    vae, texts = SentenceVAE.load(name, device="cpu"), list(map(" ".join, STATEMENTS[::2]))
    found = zip(texts, vae.decode(vae.encode(texts)), strict=True)
    assert mean(word in back.split() for text, back in found for word in text.split()) >= 0.7
    samples = vae.sample(8)
    assert len(set(samples)) == 8 and all(3 <= len(text.split()) <= 40 for text in samples)


@pytest.mark.parametrize("name", ["text", "latent"])
def test_a_concluder_substitutes_a_kind(name):
    steps = {
        f"a {thing} {fact}": [f"a {thing} is a kind of {kind}", f"the {kind} {fact}"]
        for (thing, kind), fact in product(KINDS, FACTS)
    }
    found = Concluder.load(name, device="cpu").conclude(list(steps.values()))
    assert mean(text.split()[1:] == gold.split()[1:] for text, gold in zip(found, steps, strict=True)) >= 0.75


def test_the_checker_tells_a_changed_fact_from_a_reworded_one():
    source = "The ferry opened in 1962. It carries 40 cars. Ana Ruiz has been its captain since 2015."
    true = [
        "The ferry began service in the 1960s.",
        "Its captain is Ana Ruiz.",
        "The ferry takes forty cars.",
    ]
    false = ["The ferry opened in 1972.", "Ben Okafor is the ferry's captain.", "The ferry has a restaurant."]
    found = Checker.load(device="cpu").check([(source, claim) for claim in true + false])
    assert [one.label == "supported" for one in found] == [True] * 3 + [False] * 3


def test_the_prover_proves_a_chain_and_not_its_denial_or_a_stranger():
    facts = [f"a {thing} is a kind of {kind}" for thing, kind in KINDS] + [
        "a fish has gills",
        "a plant has roots",
    ]
    hypotheses = [
        "a trout has gills",
        "a fern has roots",
        "a trout does not have gills",
        "a wrench has gills",
    ]
    found = Prover.load(device="cpu").prove([(hypothesis, facts) for hypothesis in hypotheses])
    assert [proof.proved for proof in found] == [True, True, False, False]


def test_semantic_carries_an_analogy_and_puts_a_synonym_nearer_than_a_swap():
    vae = SentenceVAE.load("semantic", device="cpu")
    found = [
        probes.analogy(
            vae, "the sun produces heat", f"{subject} produces heat", "the sun moves the water"
        ).text
        == f"{subject} moves the water"
        for subject in SUBJECTS
    ]
    assert mean(found) >= 0.75
    given, alike, swapped = vae.encode(
        ["a doctor helps a child", "a physician helps a child", "a child helps a doctor"]
    )
    assert sum((given - alike) ** 2) < sum((given - swapped) ** 2)
