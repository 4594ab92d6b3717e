"""The commands on the latent space, with a hand-made codec in the place of SentenceVAE."""

import csv
import json
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

import explicans
from explicans.io.vectors import write_npy

A, B = "heat causes rust", "wind causes frost"
STEER = ("steer", "--from", "V=cause", "--to", "V=mean")


@pytest.fixture
def run(cli, wide, corpus, monkeypatch, tmp_path):
    monkeypatch.setitem(vars(explicans), "SentenceVAE", SimpleNamespace(load=lambda name, device: wide))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "facts.txt").write_text("\n".join(corpus))
    return cli


def rows(outcome):
    assert outcome.status == 0, outcome.stderr
    return [json.loads(line) for line in outcome.stdout.splitlines()]


@pytest.mark.parametrize("name", ["z.npy", "z.csv", "z.jsonl", "z.parquet"])
def test_encode_then_decode(run, corpus, name):
    assert "wrote 108" in run("encode", "-i", "facts.txt", "-o", name).stderr
    assert run("decode", "-i", name).stdout.splitlines() == corpus


def test_encode_is_exact_in_a_file_and_a_pipe(run, wide, corpus):
    run("encode", "-i", "facts.txt", "-o", "z.npy")
    assert np.array_equal(np.load("z.npy"), wide.encode(corpus))
    piped = run("encode", A, "--json")
    assert np.array_equal(np.float32(rows(piped)[0]["z"]), wide.encode([A])[0])
    assert rows(run("decode", "-i", "-", "--json", stdin=piped.stdout)) == [{"sentence": A, "text": A}]


def test_a_bad_line_leaves_a_whole_array_of_those_before_it(run):
    outcome = run("encode", "-i", "-", "-o", "z.npy", stdin=f"{A}\n{B}\n{'a ' * 300}\n{A}")
    assert (outcome.status, "line 3" in outcome.stderr, np.load("z.npy").shape) == (1, True, (2, 504))


def test_npy_is_written_in_constant_memory(tmp_path):
    tracemalloc.start()
    write_npy(tmp_path / "z.npy", (np.full(256, row, np.float32) for row in range(10_000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000  # of 10 MB
    assert np.load(tmp_path / "z.npy")[:, 0].tolist() == list(range(10_000))


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros((2, 32)), "vector 1 has 32 dimensions, but the model has 504"),
        (np.r_[np.zeros(504), np.nan, np.zeros(503)].reshape(2, 504), "vector 2 is NaN in dimension 0"),
        (np.zeros((1, 1, 504)), "must hold numbers [N, D]"),
        (np.array(["text"]), "must hold numbers [N, D]"),
        (np.array([{}]), "not a .npy array"),
    ],
)
def test_decode_names_a_bad_array(run, array, message):
    np.save("z.npy", array)
    assert message in run("decode", "-i", "z.npy").stderr


def test_decode_takes_one_vector_or_none_and_refuses_half_a_file(run, wide, tmp_path):
    np.save("none.npy", np.zeros((0, 504)))
    assert run("decode", "-i", "none.npy") == (0, "", "")
    np.save("z.npy", wide.encode([A])[0])
    assert run("decode", "-i", "z.npy").stdout == f"{A}\n"
    for size in (0, 20, 300):
        (tmp_path / "cut.npy").write_bytes((tmp_path / "z.npy").read_bytes()[:size])
        assert "not a .npy array" in run("decode", "-i", "cut.npy").stderr


def test_sample_follows_its_seed(run, wide):
    assert [row["text"] for row in rows(run("sample", "-n", 4, "--seed", 3, "--json"))] == wide.sample(4, 3)


def test_changed_words_are_marked_without_colour(run):
    assert run("edit", "Heat causes rust.", "--set", "arg1=frost").stdout == "heat causes [frost]\n"
    assert run("analogy", A, "heat means rust", B).stdout == "wind [means] frost\n"
    assert (
        run("combine", "subtract", A, "heat means frost", "--no-traverse").stdout == "[-heat-] causes rust\n"
    )
    assert run("interpolate", A, B, "--points", 1).stdout.splitlines() == [
        "0.00        heat causes rust",
        "0.50  ARG0  [wind] causes rust",
        "1.00  ARG1  wind causes [frost]",
    ]


def test_an_edit_that_a_file_cannot_take_names_the_line(run):
    outcome = run("edit", "-i", "facts.txt", "--set", "ARG2=frost")
    assert (outcome.status, "facts.txt, line 1: " in outcome.stderr) == (1, True)


def test_interpolate_reads_pairs_and_keeps_their_columns(run, tmp_path):
    (tmp_path / "pairs.csv").write_text(f"id,first,second\n7,{A},{B}\n8,{B},{A}\n")
    run("interpolate", "-i", "pairs.csv", "-o", "out.csv")
    found = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert list(found[0]) == ["id", "first", "second", "position", "moving", "text", "replaced"]
    assert [(row["id"], row["text"]) for row in (found[10], found[21])] == [("7", B), ("8", A)]


def test_traverse_shows_only_what_changes(run):
    assert (
        run("traverse", A, "--corpus", "facts.txt", "--dimension", 0).stdout
        == f"{A}\nno change along dimension 0\n"
    )
    assert "heat [means] rust" in run("traverse", A, "--corpus", "facts.txt", "--block", "V").stdout
    assert len(rows(run("traverse", A, "--corpus", "facts.txt", "--block", "V", "--json"))) == 14


def test_a_traversal_that_changes_nothing_says_what_to_try(run):
    assert "--along neighbours" in run("traverse", A, "--corpus", "facts.txt", "--dimension", 0).stderr
    assert "nothing changed" not in run("traverse", A, "--corpus", "facts.txt", "--block", "V").stderr


def test_combine_traverses_around_its_result(run):
    found = rows(run("combine", "add", A, A, "--corpus", "facts.txt", "--json"))
    assert (found[0]["along"], found[0]["text"], found[1]["along"]) == ("", A, "ARG0 direction 1")


def test_nearest_uses_the_built_in_corpus_by_default(run):
    assert run("nearest", A, "--corpus", "facts.txt", "-n", 1).stdout == f" 1.00  {A}\n"
    assert "causes" in rows(run("nearest", A, "--block", "V", "--json"))[0]["text"]


def test_nearest_goes_on_past_a_sentence_whose_block_is_empty(run):
    words = (
        "nearest",
        "-i",
        "-",
        "--corpus",
        "facts.txt",
        "-n",
        1,
        "--block",
        "ARG1",
        "--keep-going",
        "--json",
    )
    lacking, having = map(json.loads, run(*words, stdin=f"heat causes\n{A}\n").stdout.splitlines())
    assert "line 1: the sentence has no ARG1" in lacking["error"] and having["error"] is None


def test_steer_shows_a_short_path(run):
    lines = run(*STEER, A, "--corpus", "facts.txt").stdout.splitlines()
    assert [line.split("  ")[-1].strip() for line in lines[:-1]] == [A, A, "heat [means] rust"]
    assert lines[1].startswith("dim ")
    assert " more  " in lines[2]
    assert lines[3].startswith("arrived at V=mean after")
    assert lines[3].endswith("kept ARG0, ARG1")
    assert "did not reach V=mean" in run(*STEER, A, "--corpus", "facts.txt", "--single-walk").stdout


def test_steer_does_not_call_a_renumbered_argument_lost(run, monkeypatch):
    before = {"ARG0": "heat", "ARG1": "rust", "ARGM-TMP": "today"}
    after = {"ARG1": "heat", "ARG2": "rust"}
    path = explicans.probes.Path(A, A, "heat means rust", True, [], 0, [], before, after, False, None)
    monkeypatch.setattr(explicans.probes, "steer", lambda *_, **__: [path])
    shown = run(*STEER, A, "--corpus", "facts.txt").stdout
    assert shown.endswith("; kept ARG0 as ARG1, ARG1 as ARG2; lost ARGM-TMP\n")


def test_steer_encodes_its_corpus_once_for_a_file(run, wide):
    outcome = run(*STEER, "-i", "-", "--corpus", "facts.txt", "--json", stdin=f"{A}\n{B}\n" * 70)
    assert [row["text"] for row in rows(outcome)] == ["heat means rust", "wind means frost"] * 70
    assert (outcome.stderr, wide.encoded) == ("140 of 140 arrived\n", 108 + 140)


def test_steer_does_not_count_a_sentence_that_began_in_the_target(run):
    outcome = run(*STEER, "-i", "-", "--corpus", "facts.txt", "--json", stdin=f"{A}\nwind means rain\n")
    assert "1 of 1 arrived; 1 more began in V=mean\n" in outcome.stderr


def test_topics_are_numbered_by_size(run):
    sizes = [row["sentences"] for row in rows(run("topics", "--json"))]
    assert (len(sizes), sizes) == (20, sorted(sizes, reverse=True))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["encode"], "give a sentence"),
        (["encode", A, "-o", "missing/z.npy"], "does not exist"),
        (["decode", "-i", "missing.npy"], "does not exist"),
        (["decode", "-i", "facts.txt"], "no z column"),
        (["interpolate", A], "a sentence is missing"),
        (["interpolate", A, " "], "the second sentence is empty"),
        (["interpolate", A, B, "--route", "curved"], "straight or roles"),
        (["combine", "divide", A, B], "add, subtract, product, mean"),
        (["edit", A, "--set", "frost"], "ROLE=TEXT"),
        (["edit", A, "--set", "OBJ=frost"], "'OBJ' is unknown"),
        (["edit", A, "--set", "V=means", "--set", "v=needs"], "V twice"),
        (["nearest", A, "--corpus", "missing.txt"], "not a file"),
        (["nearest", A, "--corpus", "facts.txt", "-o", "facts.txt"], "is the input file"),
        (["steer", A, "--from", "cause", "--to", "V=mean"], "ROLE=LEMMA"),
        (["steer", A, "--from", "V=cause", "--to", "V=eat", "--corpus", "facts.txt"], "cause (36)"),
    ],
)
def test_bad_input_ends_in_one_message(run, words, message):
    outcome = run(*words)
    assert (outcome.status, outcome.stdout, outcome.stderr.count("\n")) == (1, "", 1)
    assert message in outcome.stderr


@pytest.mark.parametrize(
    ("words", "model"),
    [
        (("sample",), "semantic"),
        (("interpolate", A, B), "semantic"),
        (("analogy", A, B, A), "semantic"),
        (("traverse", A, "--corpus", "facts.txt"), "semantic"),
        (("traverse", A, "--corpus", "facts.txt", "--dimension", 0), "semantic"),
        (("traverse", A, "--corpus", "facts.txt", "--block", "V"), "semantic"),
        (("nearest", A, "--corpus", "facts.txt", "--block", "V"), "semantic"),
        (("encode", A), "slots"),
        (("combine", "add", A, B, "--no-traverse"), "semantic"),
        (("sample", "--model", "mine"), "mine"),
    ],
)
def test_vectors_default_to_slots_and_text_to_semantic(run, wide, monkeypatch, words, model):
    loaded = []
    monkeypatch.setattr(explicans.SentenceVAE, "load", lambda name, device: loaded.append(name) or wide)
    monkeypatch.setattr("explicans.cli.vae.unwrap", lambda _: SimpleNamespace(manifest=None))
    assert run(*words).status == 0 and loaded == [model]


def test_a_path_that_ends_in_other_words_shows_the_given_end(cli):
    ends = "plants need light", "a zookeeper juggles eleven herons"
    lossy, exact = (
        cli("interpolate", *ends, "--points", "1", "--model", name).stdout.splitlines()[-1]
        for name in ("unsupervised", "slots")
    )
    assert lossy.startswith("given") and "zookeeper" in lossy and exact.startswith("1.00")
