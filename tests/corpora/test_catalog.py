import re
from pathlib import Path

import pytest

from explicans.corpora.catalog import CORPORA, locate
from explicans.corpora.sentences import read_sentences
from explicans.text.errors import InputError
from explicans.text.words import fingerprint

FACTS = [entry.text for entry in read_sentences("science-facts")]


def test_an_existing_path_wins_over_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("science-facts").touch()
    assert locate("science-facts") == Path("science-facts")


@pytest.mark.parametrize("name", ["snli", "", "no/such.txt", "long " * 100])
def test_anything_else_gets_the_list_of_names(name):
    with pytest.raises(InputError, match="is not a file, a folder or a corpus; the corpora are esnli, "):
        locate(name)


def test_every_address_is_pinned_to_a_commit():
    remotes = [remote for corpus in CORPORA for remote in corpus.remotes]
    assert all(re.match(r"https://.*/[0-9a-f]{40}[/.]", remote.url) for remote in remotes)
    unchecked = [remote.name for remote in remotes if not re.fullmatch(r"[0-9a-f]{64}", remote.sha256 or "")]
    task_2 = [f"task2_{split}.jsonl" for split in ("train", "dev", "test")]
    ragtruth = ["response.upstream", "source_info.upstream"]
    assert unchecked == ["train.jsonl", *task_2, "propbank-release.zip", "UD_English-EWT.zip", *ragtruth]


def test_the_built_in_facts():
    assert len(FACTS) == len(set(map(fingerprint, FACTS))) == 412
    assert all(fact == fact.lower() and not fact.endswith(".") for fact in FACTS)
    assert sum(" causes " in fact for fact in FACTS) >= 25
    assert sum(" means " in fact for fact in FACTS) >= 25


def test_the_built_in_facts_repeat_no_public_sentence(data):
    sources = ("entailmentbank", "worldtree", "explanation-roles/explanations_te.txt")
    public = {fingerprint(entry.text) for source in sources for entry in read_sentences(data / source)}
    assert [fact for fact in FACTS if fingerprint(fact) in public] == []
