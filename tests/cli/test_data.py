import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from explicans.cli.data import app
from explicans.corpora.catalog import corpus_named
from explicans.text.errors import InputError


@pytest.fixture
def run(tmp_path):
    return lambda *words: CliRunner().invoke(app, words, env={"EXPLICANS_CACHE": str(tmp_path)})


def test_list_shows_each_licence_and_writes_nothing(run, tmp_path):
    printed = run("list").stdout
    assert "propbank-ewt (not downloaded)" in printed
    assert "licence  CC BY-SA 4.0" in printed
    assert "model-written" in printed
    assert list(tmp_path.iterdir()) == []


def test_list_as_json_tells_a_checked_corpus_from_an_unchecked_one(run, tmp_path):
    for name in ("esnli", "entailmentbank"):
        (tmp_path / name).mkdir()
        for remote in corpus_named(name).remotes:
            (tmp_path / name / remote.name).touch()
    (tmp_path / "esnli/.checked").touch()
    rows = [json.loads(line) for line in run("list", "--json").stdout.splitlines()]
    assert {row["name"]: row["state"] for row in rows} == {
        "esnli": "downloaded",
        "entailmentbank": "not downloaded",
        "propbank-ewt": "not downloaded",
        "wice": "not downloaded",
        "ragtruth": "not downloaded",
        "science-facts": "built in",
        "everyday": "built in",
    }
    assert rows[0]["path"] == str(tmp_path / "esnli")


def test_get_prints_the_path_alone_on_standard_output(run):
    result = run("get", "science-facts")
    assert Path(result.stdout.strip()).read_text().startswith("a heron is a kind of wading bird\n")
    assert "Licence: MIT" in result.stderr


def test_get_refuses_an_unknown_name(run):
    error = run("get", "snli").exception
    assert isinstance(error, InputError)
    assert str(error).startswith("'snli' is not a corpus; the corpora are esnli, entailmentbank")
