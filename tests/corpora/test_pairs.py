import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from explicans.corpora.pairs import pair_files, read_labelled, read_pairs
from explicans.io.writing import merged, write_table
from explicans.text.errors import InputError
from explicans.text.records import Pair

HEADER = "gold_label,Sentence1,Sentence2,Explanation_1,Explanation_2\n"


@pytest.fixture
def table(tmp_path):
    def save(text):
        (tmp_path / "pairs.csv").write_text(text)
        return tmp_path / "pairs.csv"

    return save


def test_pairs_to_explain_ignore_labels(table):
    [(row, pair)] = read_pairs(table(HEADER + "maybe, A cat  naps. ,N/A,,\n"))
    assert (pair, pair.place) == (Pair("A cat naps.", "N/A"), "pairs.csv, row 2")
    assert row.cells["Sentence1"] == " A cat  naps. "


def test_an_output_can_be_read_again(table, tmp_path):
    [(row, pair)] = read_pairs(table(HEADER + "neutral, a ,b,,\n"))
    write_table(tmp_path / "out.csv", [merged(row.cells, {"premise": "a", "hypothesis": "b"})])
    assert [again for _, again in read_pairs(tmp_path / "out.csv")] == [pair]


def test_labelled_rows_are_kept_and_the_others_counted(table, tmp_path):
    first = table(HEADER + " Neutral.,a,b,x,y\n0,c,d,,z\n-,a,b,x,\n,a,b,,\ncontradiction,a,b, ,\n")
    rows = [{"premise": "e", "hypothesis": "f", "label": n, "explanation": "w"} for n in (2, -1, None)]
    write_table(tmp_path / "hub.parquet", rows)
    labelled = read_labelled([first, tmp_path / "hub.parquet"])
    assert labelled.pairs == [
        Pair("a", "b", "neutral", ("x", "y")),
        Pair("c", "d", "entailment", ("z",)),
        Pair("e", "f", "contradiction", ("w",)),
    ]
    assert labelled.pairs[2].place == "hub.parquet, row 1"
    assert labelled.skipped == {"no label": 4, "no explanation": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "neutral,a,b,x,\nmaybe,a,b,,\n", "pairs.csv, row 3: the label 'maybe' is unknown"),
        (HEADER + "neutral, ,b,x,\n", "pairs.csv, row 2: the premise is empty"),
        (HEADER + f"neutral,a,{'b' * 2001},x,\n", "row 2: the hypothesis has 2,001 characters"),
        (
            HEADER + f"neutral,{'a' * 140_000},b,x,\n",
            "the premise has 140,000 characters; the limit is 2,000",
        ),
        (HEADER + "neutral,???,b,x,\nneutral,a,b,...,\n", "1 with no words, 1 with no explanation"),
        ("premise,hypothesis,label\na,b,1\n", r"no row of pairs.csv .*\(1 with no explanation\)"),
        ("premise,hypothesis\na,b\n", r"no label column \(label or gold_label\)"),
    ],
    ids=["label", "empty", "long", "huge", "no words", "no rows", "no column"],
)
def test_a_fault_names_its_row(table, text, message):
    with pytest.raises(InputError, match=message):
        read_labelled([table(text)])


def hub_file(path, names, numbers):
    """Parquet as `datasets` writes it."""
    features = {"premise": {"_type": "Value"}, "label": {"names": names, "_type": "ClassLabel"}}
    rows = [{"premise": "a", "hypothesis": "b", "label": n, "explanation": "c"} for n in numbers]
    pq.write_table(
        pa.Table.from_pylist(rows, metadata={"huggingface": json.dumps({"info": {"features": features}})}),
        path,
    )
    return path


def test_class_numbers_mean_what_the_file_says(tmp_path):
    path = hub_file(tmp_path / "p.parquet", ["contradiction", "entailment", "neutral"], [0, 1, -1, 2])
    labelled = read_labelled([path])
    assert [pair.label for pair in labelled.pairs] == ["contradiction", "entailment", "neutral"]
    assert labelled.skipped == {"no label": 1}
    with pytest.raises(InputError, match="row 1: the label 'class 2' is unknown"):
        read_labelled([hub_file(path, ["entailment", "not_entailment"], [2])], for_scoring=True)


@pytest.mark.parametrize("name", ["not_entailment", "non-entailment", "Not Entailment"])
def test_two_way_labels_are_for_scoring_only(table, tmp_path, name):
    text = table(f"premise,hypothesis,label\na,b,entailment\na,b,{name}\n")
    for path in (text, hub_file(tmp_path / "p.parquet", ["entailment", name], [0, 1])):
        labelled = read_labelled([path], for_scoring=True)
        assert [pair.label for pair in labelled.pairs] == ["entailment", "not_entailment"]
        with pytest.raises(InputError, match=f"the label '{name}' is two-way.*not for training"):
            read_labelled([path])


def test_anli_files_and_a_context_beside_a_premise(table, tmp_path):
    rows = [{"uid": "1", "context": "a", "hypothesis": "b", "label": label} for label in "enc"]
    write_table(tmp_path / "dev.jsonl", rows)
    assert read_labelled([tmp_path / "dev.jsonl"], for_scoring=True).pairs == [
        Pair("a", "b", label) for label in ("entailment", "neutral", "contradiction")
    ]
    [(_, pair)] = read_pairs(table("context,premise,hypothesis\nnews,a,b\n"))
    assert pair == Pair("a", "b")


def test_files_are_found_by_the_word_of_their_split(tmp_path):
    train, dev = ["Train2.jsonl", "esnli_train_1.csv"], ["my.val.tsv", "validation-00000.parquet"]
    for name in [*train, *dev, "latest.csv", "device.csv", "test.py", "~$test.xlsx", "._test.csv"]:
        (tmp_path / name).touch()
    found = [[path.name for path in pair_files(tmp_path, split)] for split in ("train", "dev", "test")]
    assert found == [train, dev, []]


@pytest.mark.parametrize(
    ("split", "rows", "most"), [("train", 37_124, 1), ("dev", 8_876, 3), ("test", 9_824, 3)]
)
def test_esnli(data, split, rows, most):
    labelled = read_labelled(pair_files(data / "esnli", split))
    assert (len(labelled.pairs), labelled.skipped) == (rows, {})
    assert max(len(pair.explanations) for pair in labelled.pairs) == most
