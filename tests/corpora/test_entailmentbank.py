import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans.corpora.entailmentbank import (
    SENTENCE_FILE,
    ProofStep,
    parse_proof,
    read_sentences_by_id,
    read_trees,
)
from explicans.text.errors import ExplicansWarning, InputError
from explicans.text.limits import has_words
from explicans.text.records import Step

TREE = {
    "id": "pond",
    "context": "sent2: ice floats sent1: a pond freezes sent10: fish swim",
    "proof": "sent1 & sent2 -> int1: ice ( covers ; hides ) a pond; int1 & sent10 -> hypothesis; ",
    "hypothesis": "fish swim under ice",
}

premises = st.lists(st.from_regex(r"(sent|int)[1-9][0-9]?", fullmatch=True), min_size=1, max_size=5).map(
    tuple
)
texts = st.lists(st.sampled_from(["ice", "sent1", "hypothesis", ";", "&", ":", "/", "-", "é"]), min_size=1)
inner_steps = st.builds(
    ProofStep, premises, st.sampled_from(["int1", "int12"]), texts.map(" ".join).filter(has_words)
)


def written(tmp_path, *trees):
    path = tmp_path / "trees.jsonl"
    path.write_text("".join(json.dumps(tree) + "\n" for tree in trees))
    return path


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(inner_steps, max_size=4), premises, st.sampled_from(["", " ", "  "]), st.booleans())
def test_a_written_proof_parses_back(inner, last, gap, closed):
    steps = [*inner, ProofStep(last, "hypothesis")]
    parts = [
        f"{gap}&{gap}".join(step.premises)
        + f"{gap}->{gap}{step.conclusion}"
        + f":{gap}{step.text}" * bool(step.text)
        for step in steps
    ]
    assert parse_proof(f";{gap}".join(parts) + f";{gap}" * closed) == steps


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(["sent1", "int1: a", "-> hypothesis", "->", "&", ";", ":", " ", "\n"])))
def test_any_text_gives_a_whole_proof_or_a_message(pieces):
    try:
        steps = parse_proof("".join(pieces), "here")
    except InputError as error:
        assert str(error).startswith("here, step ")
    else:
        assert steps[-1].conclusion == "hypothesis"
        assert all(1 <= len(step.premises) <= 5 for step in steps)


def test_steps_hold_sentences_in_place_of_names(tmp_path):
    _, tree = read_trees(written(tmp_path, TREE, TREE))
    assert (tree.id, tree.leaves["sent10"]) == ("pond", "fish swim")
    assert tree.steps == [
        Step(("a pond freezes", "ice floats"), "ice ( covers ; hides ) a pond"),
        Step(("ice ( covers ; hides ) a pond", "fish swim"), "fish swim under ice"),
    ]
    assert tree.steps[1].place == "trees.jsonl, line 2, step 2"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"proof": ""}, ", step 1: '' is not like"),
        (
            {"proof": "sent1 -> int1: a; sent2 & -> hypothesis"},
            ", step 2: 'sent2 & -> hypothesis' is not like",
        ),
        ({"proof": "sent1 -> int1: a; int1 & sent2 hypothesis"}, ", step 1: the last step must end"),
        ({"proof": "sent1 -> int1; int1 -> hypothesis"}, ", step 1: the text of int1 is empty"),
        ({"proof": "sent1 & sent7 -> hypothesis"}, ", step 1: 'sent7' is neither a leaf nor an earlier"),
        ({"proof": "int2 -> int1: a; sent1 -> int2: b; int1 -> hypothesis"}, ", step 1: 'int2' is neither"),
        ({"proof": "sent1 -> int1: a; sent2 -> int1: b; int1 -> hypothesis"}, ", step 2: the name 'int1'"),
        ({"proof": "sent1 & " * 5 + "sent2 -> hypothesis"}, ", step 1 has 6 premises; the limit is 5"),
        ({"proof": None}, ": the context, the proof and the hypothesis must be text"),
        ({"context": "ice floats"}, ": the context must read"),
        ({"context": "sent1: a sent1: b"}, ": the context must read"),
        ({"hypothesis": " "}, ": the hypothesis is empty"),
    ],
)
def test_a_malformed_tree_is_named(tmp_path, change, message):
    with pytest.raises(InputError, match=f"trees.jsonl, line 2{message}"):
        read_trees(written(tmp_path, TREE, TREE | change))


def test_the_sentence_file_loses_its_dummy_and_counts_empty_entries(tmp_path):
    path = tmp_path / SENTENCE_FILE
    path.write_text(json.dumps({"ET_addon:0": "DUMMY", "a": "ice  floats", "b": ""}))
    with pytest.warns(ExplicansWarning, match="skipped: 1, from 'b'"):
        assert list(read_sentences_by_id(path).values()) == ["ice floats"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("{\n,", "line 2 is not valid JSON"), ("[]", "one JSON object"), ('{"a": 3}', "entry a: the sentence")],
)
def test_a_malformed_sentence_file_is_named(tmp_path, content, message):
    (tmp_path / "facts.json").write_text(content)
    with pytest.raises(InputError, match=f"facts.json.*{message}"):
        read_sentences_by_id(tmp_path / "facts.json")


@pytest.mark.parametrize(
    ("name", "counts"),
    [("train", (1_313, 4_175, 3_793)), ("dev", (187, 597, 541)), ("test", (340, 1_109, 1_000))],
)
def test_published_trees(data, name, counts):
    path = data / "entailmentbank" / f"{name}.jsonl"
    trees = read_trees(path)
    steps = [step for tree in trees for step in tree.steps]
    assert (len(trees), len(steps), sum(len(step.premises) == 2 for step in steps)) == counts
    triples = [json.loads(line)["meta"]["triples"] for line in path.read_bytes().splitlines()]
    assert [tree.leaves for tree in trees] == [
        {name: " ".join(text.split()) for name, text in leaves.items()} for leaves in triples
    ]


def test_published_sentences(data):
    assert len(read_sentences_by_id(data / "entailmentbank" / SENTENCE_FILE)) == 11_422 - 1
