"""The bundled prover on a few short problems, and a tiny one through training and evaluation."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from explicans import InputError, Prover
from explicans.models import unwrap
from explicans.reasoning.conclude.soundness import Ruling, Verified
from explicans.studies.evaluate import evaluate
from explicans.studies.evaluation import Settings
from explicans.text.proofs import proof_row

FILE = Path(__file__).parents[3] / "examples/facts.txt"
FACTS = FILE.read_text().splitlines()
WALK = "Biscuit needs a walk every day."


@pytest.fixture(scope="module")
def prover():
    return Prover.load(device="cpu")


@pytest.fixture
def prove(cli, prover, monkeypatch):
    monkeypatch.setattr(Prover, "load", lambda *_, **__: prover)
    return lambda *words: cli("prove", *words)


def test_it_proves_what_follows_and_nothing_else_whatever_the_batch(prover):
    asked = [WALK, "Pepper needs a walk every day.", "Biscuit likes swimming.", "biscuit is a beagle"]
    walk, parrot, swimming, stated = prover.prove([(one, FACTS) for one in asked])
    assert [one.proved for one in (walk, parrot, swimming, stated)] == [True, False, False, True]
    assert {name for step in walk.steps for name in step.sources} - {"int1"} == {"sent1", "sent3", "sent5"}
    assert (swimming.missing, stated.notation) == (("likes", "swimming"), "sent1 -> hypothesis; ")
    (alone,) = prover.prove(WALK, corpus=FILE)
    assert (alone.notation, alone.confidence) == (walk.notation, pytest.approx(walk.confidence, abs=1e-4))


@pytest.mark.parametrize(
    ("problems", "message"),
    [
        ((WALK, []), "problem 1 has no facts"),
        ([(WALK, FACTS), ("?", FACTS)], "problem 2: the hypothesis has no words"),
        ([(WALK, ["ice", None])], "problem 1: fact 2 is empty"),
        ([(WALK, ["ice"] * 100_001)], "more than 100,000 facts"),
        ([(WALK, ["ice"] * 26)], "26 facts; to use them all, the limit is 25"),
        ((WALK, WALK, WALK), "must be a hypothesis and its facts"),
    ],
)
def test_bad_problems_are_named(prover, problems, message):
    with pytest.raises(InputError, match=message):
        prover.prove(problems, use_all=True)


def test_a_table_keeps_its_columns_and_marks_its_bad_rows(prove, prover, tmp_path):
    rows = [
        {"id": "a", "hypothesis": "ice is cold", "context": "sent4: Ice is cold.", "proof": "theirs"},
        {"id": "b", "hypothesis": "ice is cold", "context": "", "proof": ""},
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    outcome = prove("-i", tmp_path / "in.jsonl", "-o", tmp_path / "out.csv", "--keep-going")
    good, bad = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (outcome.status, good["input_proof"], good["proof"]) == (1, "theirs", "sent4 -> hypothesis; ")
    assert good.keys() >= proof_row(prover.prove(("ice", ["ice"]))[0]).keys()
    assert "line 2 has no facts" in bad["error"]


def test_a_stopped_job_resumes(prove, prover, tmp_path, monkeypatch):
    monkeypatch.setattr("explicans.cli.prove.CHUNK", 2)
    (tmp_path / "in.csv").write_text("\n".join(["hypothesis", *FACTS[:4]]))
    words, real, seen = (
        ("-i", tmp_path / "in.csv", "--facts", FILE, "-o", tmp_path / "out.jsonl"),
        unwrap(prover).prove,
        [],
    )

    def interrupted(problems, *rest, **options):
        seen.append(problems[0].hypothesis)
        if len(seen) == 2:
            raise KeyboardInterrupt
        return real(problems, *rest, **options)

    monkeypatch.setattr(unwrap(prover), "prove", interrupted)
    assert (prove(*words).status > 0, prove(*words).status, seen) == (True, 0, [FACTS[0], FACTS[2], FACTS[2]])
    proofs = [json.loads(line)["proof"] for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert proofs == [f"sent{number} -> hypothesis; " for number in range(1, 5)]


def test_a_picture_keeps_markup_as_text(prove, tmp_path):
    text = '</text><script>alert("x")</script> & \x1b ice'
    (tmp_path / "facts.txt").write_text(text)
    assert prove(text, "--facts", tmp_path / "facts.txt", "-o", tmp_path / "proof.svg").status == 0
    root = ElementTree.parse(tmp_path / "proof.svg").getroot()
    assert {one.tag.partition("}")[2] for one in root.iter()} == {"svg", "title", "rect", "path", "text"}
    assert text.replace("\x1b", "\ufffd") in [one.text for one in root]


def test_a_failure_on_the_built_in_facts_points_to_more(prove):
    outcome = prove("a quokka is a kind of marsupial")
    assert outcome.stdout.startswith("unknown: ")
    assert "explicans data get entailmentbank" in outcome.stderr


def test_a_proof_from_the_built_in_facts_says_so(prove):
    assert "built-in, model-written" in prove("crabs live along rocky shores").stderr


def test_a_skipped_condition_is_named(prove, tmp_path):
    (tmp_path / "facts.txt").write_text("A tap runs if it is open and connected.\nThe tap is open.")
    outcome = prove("The tap runs.", "--facts", tmp_path / "facts.txt", "--use-all")
    assert outcome.stdout.startswith("unknown: it would follow if the tap is connected")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "give a hypothesis, or a file with -i"),
        (("-i", FILE, "-o", "all.svg"), "holds one proof"),
        ((WALK, "--notation", "--json"), "in the column proof"),
        ((WALK, "--facts", "no-such.txt"), "is not a file, a folder or a corpus"),
    ],
)
def test_bad_arguments_are_named(prove, words, message):
    outcome = prove(*words)
    assert (outcome.status, message in outcome.stderr) == (1, True)


def test_a_trained_prover_beats_the_controls(toy_prover, toy_trees):
    scores = evaluate(Prover.load(toy_prover("prover"), device="cpu"), Settings([toy_trees])).scores
    found = {
        name: (scores[name].value, scores[name].control) for name in ("task1_steps_f1", "task2_steps_f1")
    }
    assert found == {"task1_steps_f1": (1, 0), "task2_steps_f1": (1, 0)}
    assert scores["task3_leaves_f1"].n == 12


def test_verdicts_are_scored_beside_word_coverage(prover, toy_trees, monkeypatch):
    """A verifier that passes anything leaves only coverage to refuse a proof."""
    monkeypatch.setattr(unwrap(prover), "_write", lambda steps: ["it is"] * len(steps))
    monkeypatch.setattr(
        unwrap(unwrap(prover).concluder), "verify", lambda steps: [Verified(1.0, Ruling())] * len(steps)
    )
    scores = evaluate(prover, Settings([toy_trees / "task2_test.jsonl"], rows=2, checked_rows=2)).scores
    found = {
        name: (scores[name].value, scores[name].control) for name in ("proved", "proved_without_key_leaf")
    }
    assert found == {"proved": (1, 1), "proved_without_key_leaf": (0, 0)}


def test_a_long_fact_is_refused_at_once_under_its_own_files_name(prove, tmp_path):
    (tmp_path / "facts.txt").write_text("\n".join([*FACTS, "Ice is " + "cold, " * 200 + "and hard."]))
    (tmp_path / "asked.csv").write_text(f"hypothesis\n{FACTS[0]}\n")
    outcome = prove("-i", tmp_path / "asked.csv", "--facts", tmp_path / "facts.txt")
    assert outcome.stderr.startswith(f"error: facts.txt: fact {len(FACTS) + 1}, 'Ice is cold")
    assert "the limit is 256" in outcome.stderr and not outcome.stdout


def test_labelled_problems_are_scored_beside_the_classifier(prover, tmp_path):
    owls = ["No owls swim.", "", "Hoot is an owl.", "Every owl has wings."]
    rows = [
        {"facts": owls, "hypothesis": "Hoot has wings.", "label": "proved"},
        {"facts": owls, "hypothesis": "Hoot swims.", "label": "Disproved"},
        {"facts": owls, "hypothesis": "Hoot has wings.", "label": "unknown"},
    ]
    (tmp_path / "rules.jsonl").write_text("\n".join(map(json.dumps, rows)))
    scores = evaluate(prover, Settings([tmp_path / "rules.jsonl"])).scores
    found = {name: scores[name].value for name in ("accuracy", "decided", "right_when_decided")}
    assert found == pytest.approx({"accuracy": 2 / 3, "decided": 1, "right_when_decided": 2 / 3})
    assert scores["accuracy"].control is not None and scores["needs_restore_the_proof"].value == 1
