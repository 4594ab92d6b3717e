import json
from collections import Counter

import pytest

from explicans.corpora.splits import held_out_conclusions, split_corpus, split_of
from explicans.corpora.steps import read_solved
from explicans.text.errors import ExplicansWarning
from explicans.text.words import fingerprint

FACTS = [f"a beetle walks {number} metres" for number in range(2_000)]
TRAIN = [fact for fact in FACTS if split_of(fact) == "train"]
DEV = [fact for fact in FACTS if split_of(fact) == "dev"]


def texts(splits):
    return {name: [entry.text for entry in entries] for name, entries in splits.items()}


@pytest.fixture
def bank(tmp_path):
    conclusions = {"train": [TRAIN[1], TRAIN[2].upper()], "dev": [TRAIN[2], DEV[0]], "test": [TRAIN[3]]}
    for name, hypotheses in conclusions.items():
        tree = {"context": f"sent1: {TRAIN[0]}", "proof": "sent1 -> hypothesis; "}
        lines = [json.dumps(tree | {"hypothesis": hypothesis}) for hypothesis in hypotheses]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    return tmp_path


def test_the_hash_never_changes():
    assert Counter(map(split_of, FACTS)) == {"train": 1_804, "dev": 99, "test": 97}


def test_case_and_punctuation_do_not_move_a_sentence():
    assert [split_of(f" {fact.title()}.") for fact in FACTS] == list(map(split_of, FACTS))


def test_the_first_spelling_of_a_duplicate_is_kept(tmp_path):
    (tmp_path / "a.txt").write_text(f"{TRAIN[0]}\n{DEV[0]}\n")
    (tmp_path / "b.txt").write_text(f"{TRAIN[0].upper()}!\n{TRAIN[1]}\n")
    splits = split_corpus([tmp_path / "a.txt", tmp_path / "b.txt"])
    assert texts(splits) == {"train": TRAIN[:2], "dev": DEV[:1], "test": []}


def test_held_out_conclusions_are_dropped_from_train_and_counted(bank):
    with pytest.warns(ExplicansWarning, match="training split: 2$"):
        assert texts(split_corpus([bank])) == {"train": TRAIN[:2], "dev": DEV[:1], "test": []}


def test_a_file_in_the_folder_guards_every_source(bank, tmp_path_factory):
    own = tmp_path_factory.mktemp("own") / "a.txt"
    own.write_text(f"{TRAIN[3]}\n{TRAIN[4]}\n")
    with pytest.warns(ExplicansWarning, match="training split: 2$"):
        assert texts(split_corpus([own, bank / "train.jsonl"]))["train"] == [TRAIN[4], *TRAIN[:2]]


def test_published_corpora(data):
    with pytest.warns(ExplicansWarning, match="1,494"):
        splits = split_corpus([data / "entailmentbank", data / "worldtree"])
    assert [len(entries) for entries in splits.values()] == [13_286, 837, 892]
    assert not held_out_conclusions(data / "entailmentbank") & {fingerprint(e.text) for e in splits["train"]}
    held_out, steps = (
        held_out_conclusions(data / "entailmentbank"),
        read_solved(data / "entailmentbank/train.jsonl"),
    )
    assert sum(fingerprint(step.conclusion) not in held_out for step in steps) == 3_981
