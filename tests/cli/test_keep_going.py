"""A file with bad rows gives its good ones what the clean file gives them."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from explicans.io.tables import read_table

A, B = "the dog runs outside", "the cat sings outside"
TOO_LONG = "z" * 90 + " zq" * 220  # within the limits on characters and words, but not on subwords
COLUMNS = {
    "explain": ["premise", "hypothesis"],
    "conclude": ["premise_1", "premise_2"],
    "interpolate --points 1": ["first", "second"],
    "combine add --no-traverse": ["first", "second"],
    "analogy": ["first", "second", "third"],
    "tag": ["sentence"],
    "encode": ["sentence"],
    "edit --set ARG0=bird": ["sentence"],
    "nearest --corpus facts.txt -n 2": ["sentence"],
    "traverse --corpus facts.txt -n 1 --points 2": ["sentence"],
    "steer --corpus facts.txt --from V=run --to V=sing --single-walk": ["sentence"],
}


@pytest.fixture
def run(cli, trained, toy_vae, toy_concluder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    facts = [
        f"{article} {who} {does} outside & ARG0 ARG0 V ARGM-LOC"
        for article in ("the", "a")
        for who in ("dog", "cat", "girl", "boy", "bird", "man")
        for does in ("runs", "sings")
    ]
    Path("facts.txt").write_text("\n".join(facts))
    models = {
        "explain": (trained, "explainer"),
        "tag": (trained, "tagger"),
        "conclude": (toy_concluder, "text"),
    }

    def command(line):
        make, name = models.get(line.split()[0], (toy_vae, "slots"))
        return cli(*line.split(), "--model", make(name))

    return command


def save(name, columns, texts):
    with Path(name).open("w", newline="") as file:
        rows = ([key, text, *[B] * (len(columns) - 1)] for key, text in texts.items())
        csv.writer(file).writerows([["id", *columns], *rows])


def contents(name):
    return [row.cells for row, _ in read_table(name, [])]


def rounded(outcome):
    """The rows. Batches of other sizes differ in the last digits."""
    return [
        json.loads(line, parse_float=lambda x: pytest.approx(float(x), abs=1e-4))
        for line in outcome.stdout.splitlines()
    ]


@pytest.mark.parametrize("command", COLUMNS)
def test_rows_that_the_reader_or_the_model_refuses_are_marked(run, command):
    save("clean.csv", COLUMNS[command], {"b": A, "d": B})
    save("in.csv", COLUMNS[command], {"a": "", "b": A, "c": TOO_LONG, "d": B})
    clean, outcome = run(f"{command} -i clean.csv --json"), run(f"{command} -i in.csv --json --keep-going")
    assert (clean.status, outcome.status) == (0, 1), clean.stderr
    assert "error: bad rows: 2 of 4" in outcome.stderr
    rows = list(map(json.loads, outcome.stdout.splitlines()))
    assert [row for row in rows if not row["error"]] == [row | {"error": None} for row in rounded(clean)]
    assert [row["id"] for row in rows] == sorted(row["id"] for row in rows)
    empty, long = (row["error"] for row in rows if row["error"])
    assert empty.startswith("in.csv, row 2: ") and "is empty" in empty
    assert long.startswith("in.csv, row 4: ") and long.count("in.csv") == 1 and "subword tokens" in long


@pytest.mark.parametrize("command", ["tag", "encode", "edit --set ARG0=bird", "nearest --corpus facts.txt"])
@pytest.mark.parametrize("bad", [TOO_LONG, "a " * 300, "a" * 2_001], ids=["subwords", "words", "characters"])
def test_without_the_flag_a_bad_sentence_is_named_by_file_and_line(run, command, bad):
    Path("in.txt").write_text(f"{A}\n\n{bad}\n{B}\n")
    outcome = run(f"{command} -i in.txt -o out.jsonl")
    message = outcome.stderr.splitlines()[-1]
    assert outcome.status == 1 and message.startswith("error: in.txt, line 3") and "--keep-going" in message
    assert {row["sentence"] for row in contents("out.jsonl")} == {A}


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_every_format_holds_the_error_column(run, ending):
    save("in.csv", ["premise", "hypothesis", "label"], {"a": "", "b": A, "c": TOO_LONG})
    assert run(f"explain -i in.csv -o out.{ending} --keep-going").status == 1
    rows = contents(f"out.{ending}")
    assert list(rows[0])[-1] == "error"
    assert [(row["id"], row["input_label"], bool(row["label"]), bool(row["error"])) for row in rows] == [
        ("a", B, False, True),
        ("b", B, True, False),
        ("c", B, False, True),
    ]


def test_an_array_keeps_its_rows_in_place_and_decode_marks_the_gaps(run):
    Path("in.txt").write_text(f"{TOO_LONG}\n{A}\n")
    outcome = run("encode -i in.txt -o z.npy --keep-going")
    assert outcome.status == 1 and "bad row: in.txt, line 1: " in outcome.stderr and "NaN" in outcome.stderr
    gap, whole = np.load("z.npy")
    assert np.isnan(gap).all() and np.isfinite(whole).all()
    assert run("decode -i z.npy -o out.jsonl --keep-going").status == 1
    assert contents("out.jsonl") == [
        {"text": None, "error": "z.npy, vector 1 is NaN in dimension 0"},
        {"text": A, "error": None},
    ]


def test_a_person_is_shown_the_good_rows_and_told_of_each_bad_one(run):
    Path("in.txt").write_text(f"{TOO_LONG}\n{A}\n{TOO_LONG}\n")
    status, stdout, stderr = run("tag -i in.txt --keep-going")
    assert (status, len(stdout.splitlines()), stderr.count("bad row: in.txt, line")) == (1, 1, 2)


def test_a_sentence_without_the_role_to_edit_is_a_bad_row(run):
    Path("in.txt").write_text(f"{A} & ARG0 ARG0 V ARGM-LOC\na dog is a kind of animal\n")
    having, lacking = rounded(run("edit --remove ARGM-LOC -i in.txt --keep-going --json"))
    assert "has no ARGM-LOC" in lacking["error"] and having["error"] is None


def test_a_clean_file_exits_with_0(run):
    Path("in.txt").write_text(A)
    outcome = run("tag -i in.txt --keep-going --json")
    assert (outcome.status, json.loads(outcome.stdout)["error"]) == (0, None)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("interpolate --route curved", "the route 'curved' is unknown"),
        ("nearest --corpus facts.txt --block nose", "the model has no block"),
        ("nearest --corpus long.txt", "the sentence 'zzz"),
        ("tag --device gpu", "the device 'gpu' is unknown"),
        ("conclude --set ARG0=bird", "this concluder cannot fix a role"),
        ("conclude --chain", "--keep-going cannot go past a step of a chain"),
        ("explain", "in.csv has no"),
    ],
)
def test_a_fault_of_no_one_row_still_stops_the_run(run, command, message):
    save("in.csv", ["sentence", "first", "second", "premise_1", "premise_2"], {"a": A, "b": B})
    Path("long.txt").write_text(TOO_LONG)
    outcome = run(f"{command} -i in.csv -o out.csv --keep-going")
    assert outcome.status == 1 and outcome.stderr.splitlines()[-1].startswith(f"error: {message}")
    assert not Path("out.csv").exists()
