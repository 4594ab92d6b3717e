import csv
import json
from pathlib import Path

import pytest

from explicans.cli import explain as command

HEADER = "premise,hypothesis\n"
ENTAILED = "the dog runs,an animal runs\n"


@pytest.fixture
def explain(cli, trained):
    model = trained("words", "training.steps=120")

    def run(*words, **options):
        return cli("explain", *["--model", model] * ("--model" not in words), "--fast", *words, **options)

    return run


def test_one_pair(explain):
    status, stdout, stderr = explain("the dog runs", "an animal runs")
    verdict, reason = stdout.splitlines()
    assert (status, stderr) == (0, "")
    assert verdict.startswith("label       entailment  (entailment ")
    assert reason == "because     a dog is a kind of animal"


def test_samples_of_a_chosen_label(explain):
    lines = explain("the dog runs", "an animal runs", "--as", "Neutral", "--samples", 3).stdout.splitlines()
    assert lines[0].startswith("case for    neutral")
    assert [line.split()[0] for line in lines[1:]] == ["because"] * 3


def test_a_file_keeps_its_order_and_columns(explain, toy_pairs, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "CHUNK", 20)
    outcome = explain("-i", toy_pairs / "test.csv", "-o", tmp_path / "out.jsonl")
    given = list(csv.DictReader((toy_pairs / "test.csv").read_text().splitlines()))
    rows = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert outcome == (0, "", f"wrote 54 rows to {tmp_path / 'out.jsonl'}\n")
    assert set(rows[0]) == {*given[0], "input_label", "input_explanation", "probabilities"}
    assert [(row["premise"], row["label"]) for row in rows] == [
        (row["premise"], row["label"]) for row in given
    ]


def test_a_file_of_foreign_text_draws_one_warning(explain, monkeypatch):
    monkeypatch.setattr(command, "CHUNK", 1)
    rows = "le chat dort,il est nuit\nder Hund läuft,er ist müde\n"
    outcome = explain("-i", "-", "--json", stdin=HEADER + rows)
    assert len(outcome.stdout.splitlines()) == 2
    assert outcome.stderr.count("does not look like English") == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",ice", "row 4: the premise is empty"),
        ("ice," + "a" * 2_001, "row 4: the hypothesis has 2,001 characters; the limit is 2,000"),
        ("ice," + "a " * 600, "row 4: the premise with the hypothesis comes to 602 subword tokens"),
    ],
    ids=["empty", "characters", "tokens"],
)
def test_a_bad_row_is_named_and_earlier_ones_are_kept(explain, tmp_path, row, message):
    (tmp_path / "in.csv").write_text(HEADER + ENTAILED * 2 + row + "\n" + ENTAILED)
    outcome = explain("-i", tmp_path / "in.csv", "-o", tmp_path / "out.jsonl")
    (line,) = outcome.stderr.splitlines()
    assert outcome.status == 1
    assert message in line
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give a premise and a hypothesis, or a file with -i"),
        (["a"], "the hypothesis is missing"),
        (["", "a"], "the premise is empty"),
        (["a", "b", "-i", "in.csv"], "but not both"),
        (["a", "b", "--as", "maybe"], "the label 'maybe' is unknown"),
        (["a", "b", "--device", "gpu"], "the device 'gpu' is unknown"),
        (["a", "b", "--model", "nowhere"], "there is no model 'nowhere'"),
        (["-i", "absent.csv"], "absent.csv"),
        (["-i", "in.csv"], "hypothesis"),
        (["-i", "in.csv", "-o", "in.csv"], "is the input file"),
    ],
)
def test_bad_input_is_one_message(explain, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("premise,claim\na,b\n")
    status, stdout, stderr = explain(*words)
    assert (status, stdout, len(stderr.splitlines())) == (1, "", 1)
    assert stderr.startswith("error: ")
    assert message in stderr


def test_the_demo_runs_on_the_bundled_model(cli):
    outcome = cli("explain", "-i", Path(__file__).parents[2] / "examples/pairs.csv", "--json")
    labels = [json.loads(line)["label"] for line in outcome.stdout.splitlines()]
    assert labels == ["entailment", "contradiction", "neutral"] * 2


def test_grounds_are_shown_and_exported(cli):
    pair = "A cat is sitting on a sofa.", "An animal is running."
    assert cli("explain", *pair).stdout.splitlines()[1] == 'grounds     "running" clashes with "sitting"'
    row = json.loads(cli("explain", *pair, "--as", "entailment", "--json").stdout)
    assert (row["basis"], row["grounds"], row["unsure"]) == ("none", [], False)


def test_repeated_samples_draw_one_warning(explain):
    outcome = explain("-i", "-", "--json", "--samples", 12, stdin=HEADER + ENTAILED * 2)
    texts = [json.loads(line)["explanation"] for line in outcome.stdout.splitlines()]
    (warning,) = [line for line in outcome.stderr.splitlines() if "repeated" in line]
    assert len(texts) == 24
    assert f"row 2: the model found only {len(set(texts[:12]))} of the 12 different" in warning
    assert warning.endswith("likewise for 1 more of the pairs")
