import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from explicans.corpora.sentences import Entry, read_sentences
from explicans.text.errors import ExplicansWarning, InputError
from explicans.text.records import Sentence

TAGGED = Sentence(["ice", "floats"], ["ARG1", "V"])
TAGGED_ROW = {"words": TAGGED.words, "roles": TAGGED.roles}
TREE = {"context": "sent1: ice floats", "proof": "sent1 -> hypothesis; ", "hypothesis": "fog is wet"}
TABLE = "A\tB\t[SKIP] UID\nice\tfloats\tu1\nfog\tis wet\tu2\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_sentences(tmp_path / name))

    return read


def texts(entries):
    return [entry.text for entry in entries]


def pipe(monkeypatch, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


def test_plain_text_keeps_order_repeats_and_line_numbers(read):
    assert read("a.txt", "ice  floats\r\n\r\nice floats") == [
        Entry("ice floats", "a.txt, line 1", {}),
        Entry("ice floats", "a.txt, line 3", {}),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "salt & pepper",
        "blood types A & O",
        "the genes ARG1 & ARG2",
        "R&D",
        "ice &",
        "text, sound",
        "{a} is a set",
    ],
)
def test_a_plain_sentence_stays_plain(read, line):
    assert read("a.txt", line) == [Entry(line, "a.txt, line 1", {})]


def test_words_and_tags(read):
    first, second = read("a.txt", "ice floats & ARG1 V\nsalt & sand mix & ARG1 ARG1 ARG1 V\n")
    assert (first.text, first.sentence) == ("ice floats", TAGGED)
    assert second.sentence.words == ["salt", "&", "sand", "mix"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id;Text\n1;ice floats\n2;fog is wet\n"),
        ("a.tsv", "explanation\tid\nice floats\t1\nfog is wet\t2\n"),
        ("a.txt", "id\tsentence\n1\tice floats\n2\tfog is wet\n".encode("utf-16")),
        ("a.jsonl", '{"remark": "ice floats"}\n{"remark": "fog is wet"}\n'),
        ("a.json", '{"text": "ice floats"}\n{"text": "fog is wet"}\n'),
        ("a.json", '{"ET_addon:0": "DUMMY", "a": "ice floats", "b": "fog is wet"}'),
        ("a.jsonl", json.dumps(TREE)),
        ("KINDOF.tsv", TABLE),
    ],
)
def test_each_kind_of_file(read, name, content):
    assert texts(read(name, content)) == ["ice floats", "fog is wet"]


@pytest.mark.parametrize(
    "top", ["Sentences,\n,\n", "Text\n", "Sentences,\nExported today,\n,\n", "Explanation;\n\n"]
)
def test_a_title_that_names_the_column_is_no_header(read, tmp_path, top):
    rows = top + "id,sentence\n1,ice floats\n"
    book = openpyxl.Workbook()
    for line in rows.splitlines():
        book.active.append(line.replace(";", ",").split(","))
    book.save(tmp_path / "a.xlsx")
    for (entry,) in (read("a.csv", rows), read_sentences(tmp_path / "a.xlsx")):
        assert (entry.text, entry.cells) == ("ice floats", {"id": "1", "sentence": "ice floats"})


def test_a_lone_header_is_no_title(read):
    assert texts(read("a.csv", "Sentences\n\nsentence\nice floats\n")) == ["ice floats"]
    assert texts(read("a.csv", "sentence\nice floats\nsentence\nfog is wet\n")) == [
        "ice floats",
        "fog is wet",
    ]
    assert texts(read("a.csv", "sentence\nIce, when cold, floats\n")) == ["Ice, when cold, floats"]
    assert texts(read("a.csv", ",sentence\n0,ice floats\n")) == ["ice floats"]
    assert texts(read("a.txt", "sentence\nText, in short, is data\n")) == ["Text, in short, is data"]
    with pytest.raises(InputError, match="no sentence column"):
        read("a.csv", "Sentences,\n,\nid,remark\n1,ice floats\n")


def test_quotes_over_the_lines_of_a_single_column_are_reported(read):
    with pytest.warns(ExplicansWarning, match="row 2: several lines are read as one cell"):
        assert texts(read("a.csv", 'sentence\n"Ice floats\nit is 6"\n')) == ["Ice floats it is 6"]


def test_a_row_keeps_its_own_columns(read):
    assert read("a.csv", "id,text\n7,ice floats\n") == [
        Entry("ice floats", "a.csv, row 2", {"id": "7", "text": "ice floats"})
    ]


@pytest.mark.parametrize(("header", "kind"), [("remark\n", "a header"), ("", "a sentence")])
def test_a_single_column_says_what_its_first_row_was_taken_for(read, header, kind):
    with pytest.warns(ExplicansWarning, match=f"is read as {kind}"):
        assert texts(read("a.csv", header + "ice floats\nfog is wet\n")) == ["ice floats", "fog is wet"]


def test_rows_with_words_and_roles(read, tmp_path):
    pq.write_table(pa.Table.from_pylist([TAGGED_ROW]), tmp_path / "a.parquet")
    entries = [
        *read("a.jsonl", json.dumps(TAGGED_ROW)),
        *read("a.csv", 'sentence,words,roles\nIce floats.,"[""ice"", ""floats""]","[""ARG1"", ""V""]"\n'),
        *read_sentences(tmp_path / "a.parquet"),
    ]
    assert texts(entries) == ["ice floats", "Ice floats.", "ice floats"]
    assert [entry.sentence for entry in entries] == [TAGGED] * 3


def test_standard_input_takes_text_and_piped_rows(monkeypatch):
    pipe(monkeypatch, f"fog is wet\n{json.dumps(TAGGED_ROW)}\n")
    assert list(read_sentences("-")) == [
        Entry("fog is wet", "standard input, line 1", {}),
        Entry("ice floats", "standard input, line 2", TAGGED_ROW, TAGGED),
    ]
    pipe(monkeypatch, "id,sentence\n1,ice floats\n")
    with pytest.raises(InputError, match="standard input starts with a table's header"):
        list(read_sentences("-"))


def test_sentences_come_before_a_later_fault(tmp_path):
    (tmp_path / "a.txt").write_text("ice floats\n" + "very " * 500)
    entries = read_sentences(tmp_path / "a.txt")
    assert next(entries).text == "ice floats"
    with pytest.raises(InputError, match=r"a\.txt, line 2: the sentence has 2,499 characters"):
        next(entries)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "\n", "a.txt holds no sentences"),
        ("a.txt", "cold ice floats & ARG1 V", "line 1 has 3 words but 2 roles"),
        ("a.txt", "ice floats\n???", "a.txt, line 2: the sentence has no words"),
        ("a.txt", "ice floats & ARG9 V", "line 1: the role 'ARG9' is unknown"),
        ("a.csv", "id,remark\n1,ice floats\n", "no sentence column.*'id', 'remark'"),
        ("a.csv", "id,text\n1,ice floats\n2,\n", "row 3: the sentence is empty"),
        ("a.csv", "text,sentence\nice floats,fog is wet\n", "both give the sentence"),
        ("a.jsonl", '{"text": 3}', "line 1: the sentence must be text"),
        ("a.jsonl", '{"words": ["ice", 3], "roles": ["O", "O"]}', "line 1: a word must be text"),
    ],
)
def test_faults_are_named(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_folders(tmp_path):
    with pytest.raises(InputError, match="name a file in it"):
        list(read_sentences(tmp_path))
    (tmp_path / "KINDOF.tsv").write_text(TABLE)
    assert [entry.place for entry in read_sentences(tmp_path)] == ["KINDOF.tsv, line 2", "KINDOF.tsv, line 3"]


def test_esnli_counts_its_empty_explanations(tmp_path):
    (tmp_path / "esnli_train_1.csv").write_text("Sentence1,Sentence2,Explanation_1\na,b,\na,b,ice floats\n")
    with pytest.warns(ExplicansWarning, match="skipped: 1"):
        assert texts(read_sentences(tmp_path)) == ["ice floats"]


@pytest.mark.parametrize(
    ("source", "count", "tagged"),
    [
        ("explanation-roles/explanations_te.txt", 3_440, 3_440),
        ("worldtree", 8_516, 0),
        ("entailmentbank", 25_408, 0),
        ("propbank-ewt/dev.jsonl", 1_974 - 22, 0),  # less those with no words
        ("esnli/esnli_test.csv", 9_824, 0),
    ],
)
def test_published_counts(data, source, count, tagged):
    entries = list(read_sentences(data / source))
    assert (len(entries), sum(entry.sentence is not None for entry in entries)) == (count, tagged)
