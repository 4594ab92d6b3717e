import json

import pytest

from explicans import InputError, RoleTagger
from explicans.studies.evaluate import evaluate
from explicans.studies.evaluation import Settings


@pytest.fixture
def values(trained, tmp_path):
    tagger = RoleTagger.load(trained("tagger", "training.steps=150"))

    def scored(name, *lines):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
        return {
            name: score.value for name, score in evaluate(tagger, Settings([tmp_path / name])).scores.items()
        }

    return scored


def propbank(text, pos, *frames):
    tagged = [{"predicate": 2, "tags": tags.split(), "roleset": "do.02"} for tags in frames]
    return json.dumps({"tokens": text.split(), "pos": pos.split(), "frames": tagged})


def test_against_gold_spans(values):
    found = values(
        "gold.jsonl",
        propbank("the dog runs", "DT NN VBZ", "B-ARG0 I-ARG0 B-V"),
        propbank("the cat sings", "DT NN VBZ", "O B-ARG0 B-V"),
        propbank("the girl swims", "DT NN NNS"),
    )
    assert found["span_f1_gold_predicates"] == pytest.approx(1 / 2)
    assert found["span_precision_own_predicates"] == pytest.approx(1 / 3)
    assert found["span_recall_own_predicates"] == pytest.approx(1 / 2)
    assert found["predicate_f1"] == pytest.approx(4 / 5)


def test_against_another_labellers_roles(values):
    found = values("roles.txt", "the dog runs & ARG0 ARG0 V", "the cat sings & O V ARG1")
    assert found == {"same_main_verb": 0.5, "same_role": 0.5}


def test_against_marked_verbs(values):
    rows = [
        {"sentence": "the dog runs", "verb": "runs", "kind": "easy", "roles": {"ARG0": "the dog"}},
        {"sentence": "the cat sings", "verb": "cat", "kind": "hard", "roles": {"ARG0": "cat"}},
        {"sentence": "the cat", "verb": "cat"},
    ]
    found = values("verbs.jsonl", *map(json.dumps, rows))
    expected = {"verb_found": 1 / 3, "verb_found_easy": 1, "verb_found_hard": 0, "roles_exact": 0.5}
    assert found == pytest.approx(expected)
    with pytest.raises(InputError, match=r"verbs\.csv.*the verb 'sings' is not a word"):
        values("verbs.csv", "sentence,verb", "the dog runs,sings")


def test_plain_sentences_give_role_shares(values):
    found = values("plain.txt", "the dog runs", "the cat", "a man is a kind of animal", "the cat sings")
    assert found == {
        "share_V": 0.75,
        "share_ARG0": 0.5,
        "share_ARG1": 0.25,
        "share_ARG2": 0.25,
        "share_O": 0.25,
    }


def test_an_empty_file(values):
    with pytest.raises(InputError, match=r"empty\.txt"):
        values("empty.txt")
