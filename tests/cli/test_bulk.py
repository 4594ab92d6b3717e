"""Jobs that are interrupted, and jobs on two processes, against the same job run straight through."""

import json
import os
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from explicans import Explainer, RoleTagger, SentenceVAE
from explicans.cli import explain, tag, vae
from explicans.io.tables import read_table

TOO_LONG = "z" * 90 + " zq" * 220  # within the limits on characters and words, but not on subwords
WORK = {"explain": (Explainer, "sample"), "tag": (RoleTagger, "tag"), "encode": (SentenceVAE, "encode")}


@pytest.fixture
def jobs(trained, toy_vae, toy_pairs, toy_sentences, monkeypatch):
    for command in (vae, explain, tag):
        monkeypatch.setattr(command, "CHUNK", 5)
    return {
        "explain": ["explain", "-i", toy_pairs / "test.csv", "--model", trained("words")],
        "tag": ["tag", "-i", toy_sentences, "--model", trained("tagger")],
        "encode": ["encode", "-i", toy_sentences, "--model", toy_vae("slots")],
    }


class Watched:
    """Counts the rows that reach a model, and presses Ctrl-C once `limit` of them have."""

    def __init__(self, monkeypatch, command, limit):
        self.rows, self.limit, work = 0, limit, getattr(*WORK[command])

        def counted(model, rows, *more, **options):
            if self.rows >= self.limit:
                raise KeyboardInterrupt
            self.rows += len(rows)
            return work(model, rows, *more, **options)

        monkeypatch.setattr(*WORK[command], counted)

    def reset(self):
        self.rows, self.limit = 0, 1_000


def reading(job, source):
    return [*job[:2], source, *job[3:]]


def contents(path):
    return np.load(path).tolist() if path.suffix == ".npy" else [row.cells for row, _ in read_table(path, [])]


@pytest.mark.parametrize(
    ("command", "ending"), [("explain", "csv"), ("explain", "parquet"), ("tag", "jsonl"), ("encode", "npy")]
)
def test_an_interrupted_job_resumes(cli, jobs, tmp_path, monkeypatch, command, ending):
    whole, output = tmp_path / f"whole.{ending}", tmp_path / f"out.{ending}"
    assert cli(*jobs[command], "-o", whole).status == 0
    watched = Watched(monkeypatch, command, 10)
    assert cli(*jobs[command], "-o", output).status != 0
    assert contents(output) == contents(whole)[:10]
    watched.reset()
    assert "resuming" in cli(*jobs[command], "-o", output).stderr
    assert contents(output) == contents(whole)
    assert watched.rows == len(contents(whole)) - 10
    assert set(tmp_path.iterdir()) == {whole, output}


@pytest.mark.parametrize(
    ("change", "again"), [("seed", 10), ("model", 10), ("exact", 10), ("row", 5), ("torn", 5)]
)
def test_only_results_that_still_hold_are_reused(cli, jobs, trained, tmp_path, monkeypatch, change, again):
    source, output = tmp_path / "pairs.csv", tmp_path / "out.csv"
    source.write_text(jobs["explain"][2].read_text())
    job, watched = [*reading(jobs["explain"], source), "-o", output], Watched(monkeypatch, "explain", 10)
    cli(*job)
    if change == "row":
        source.write_text(source.read_text().replace("the dog runs", "the cat runs", 1))
    elif change == "torn":
        kept = next((tmp_path / ".out.csv.progress").iterdir())
        kept.write_bytes(kept.read_bytes()[:-9])
    elif change == "exact":
        monkeypatch.setenv("EXPLICANS_FLOAT32", "1")
    elif change == "seed":
        job += ["--seed", 1]
    else:
        job[job.index("--model") + 1] = trained("words", "training.steps=50")
    watched.reset()
    assert cli(*job).status == 0
    assert (watched.rows, len(contents(output))) == (44 + again, 54)


# Several commands in one launch, since most of a launch is spent importing.
LAUNCHED = """
import json, os, sys
from explicans.cli import check, vae, explain, main, prove, tag

check.CHUNK = vae.CHUNK = explain.CHUNK = prove.CHUNK = tag.CHUNK = 5
statuses = []
for words in json.loads(sys.argv[1]):
    sys.argv[1:] = words
    try:
        main.main()
    except SystemExit as stop:
        statuses.append(stop.code)
with open("statuses" + os.environ["RANK"], "w") as file:
    json.dump(statuses, file)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_give_what_one_gives(
    cli, jobs, toy_recipes, toy_propbank, toy_claims, trained, tmp_path, monkeypatch
):
    faulty = tmp_path / "faulty.csv"  # the second process is dealt the fourth row
    faulty.write_text("premise,hypothesis\n" + "ice,water\n" * 3 + "ice," + "a " * 600 + "\nice,water\n")
    # Each process draws its own dropout. Batches of three are shared unevenly, and some shares have no verb.
    train = ["train", toy_recipes["tagger"], "--data", toy_propbank, "--steps", 12]
    train += ["--set", "encoder.dropout=0", "--set", "training.batch_size=3"]
    sentences = tmp_path / "sentences.txt"  # each process is dealt one that the model refuses
    sentences.write_text("\n".join(["the dog runs", TOO_LONG, TOO_LONG, "a " * 300, *["ice melts"] * 9]))
    hypotheses, facts = tmp_path / "hypotheses.csv", tmp_path / "facts.txt"
    hypotheses.write_text("hypothesis\nA heron has feathers.\nA heron has fur.\nA newt is an amphibian.\n")
    facts.write_text("A heron is a kind of bird.\nBirds have feathers.\nA newt is an amphibian.\n")
    commands = [
        [*train, "-o", "model"],
        [*jobs["explain"], "-o", "explained.jsonl"],
        [*jobs["tag"], "-o", "tagged.jsonl"],
        [*jobs["encode"], "-o", "z.npy"],
        [*reading(jobs["explain"], faulty), "-o", "faulty.jsonl"],
        [*reading(jobs["explain"], faulty), "-o", "marked.jsonl", "--keep-going"],
        [*reading(jobs["encode"], sentences), "-o", "gaps.npy", "--keep-going"],
        ["check", "-i", toy_claims, "--model", trained("checker"), "-o", "checked.jsonl"],
        ["prove", "-i", hypotheses, "--facts", facts, "-o", "proved.jsonl"],
    ]
    commands = [[*map(str, words), "--device", "cpu"] for words in commands]
    one, two = tmp_path / "one", tmp_path / "two"
    for folder in (one, two):
        folder.mkdir()
    monkeypatch.chdir(one)
    statuses = [0, 0, 0, 0, 1, 1, 1, 0, 0]
    assert [cli(*words).status for words in commands] == statuses

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    torchrun = f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    launch = subprocess.run(
        [
            sys.executable,
            *torchrun.split(),
            "--no-python",
            sys.executable,
            "-c",
            LAUNCHED,
            json.dumps(commands),
        ],
        cwd=two,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert launch.returncode == 0, launch.stderr
    assert [json.loads((two / f"statuses{rank}").read_text()) for rank in "01"] == [statuses, [0] * 9]
    assert launch.stderr.count("error: faulty.csv, row 5") == 1

    expected, found = (load_file(folder / "model" / "checkpoint.safetensors") for folder in (one, two))
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-3)
    assert contents(two / "tagged.jsonl") == contents(one / "tagged.jsonl")
    for name, column in (("checked.jsonl", "support"), ("proved.jsonl", "confidence")):
        alone, shared = ([row[column] for row in contents(folder / name)] for folder in (one, two))
        assert len(set(alone)) > 1
        assert shared == pytest.approx(alone, abs=1e-5)
    for name in ("z.npy", "gaps.npy"):
        np.testing.assert_allclose(np.load(two / name), np.load(one / name), atol=1e-5)
    assert np.isnan(np.load(two / "gaps.npy")).all(1).nonzero()[0].tolist() == [1, 2, 3]
    for name, count in (("explained.jsonl", 54), ("faulty.jsonl", 3), ("marked.jsonl", 5)):
        rows = contents(one / name)
        assert len(rows) == count
        assert contents(two / name) == [
            row | {"probabilities": pytest.approx(row["probabilities"], abs=1e-5)} for row in rows
        ]
