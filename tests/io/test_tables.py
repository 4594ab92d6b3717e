import io
import tracemalloc
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from explicans.io import opening
from explicans.io.opening import open_text
from explicans.io.tables import Column, Row, read_table
from explicans.text.errors import ExplicansWarning, InputError

COLUMNS = [Column("premise", ("first_sentence",)), Column("hypothesis"), Column("note", required=False)]
CLEAN = 'premise,hypothesis\n"A wet, tired dog.",N/A\nnull,None\n'
PAIRS = [("A wet, tired dog.", "N/A"), ("null", "None")]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="pairs.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def pairs(path, **options):
    return [(values["premise"], values["hypothesis"]) for _, values in read_table(path, COLUMNS, **options)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN.rstrip(),
        *(f"premise{s}hypothesis\nA wet, tired dog.{s}N/A\nnull{s}None\n" for s in ";\t|"),
        CLEAN.replace("premise,hypothesis", " First Sentence ,HYPOTHESIS "),
        'Pairs; by premise, "draft"\n\n,\n' + CLEAN.replace("null", " \n,\nnull"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("N/A", "N/A,").replace("None", "None,,"),
        CLEAN.replace("null", "\ufeffPremise,hypothesis\nnull"),
        'hypothesis, premise\nN/A, "A wet, tired dog."\nNone, null\n',
        'premise,"a\nremark",hypothesis\n"A wet, tired dog.",,N/A\nnull,,None\n',
    ],
)
def test_each_way_of_saving_a_table_gives_the_same_rows(saved, text):
    assert pairs(saved(text)) == PAIRS


def test_rows_keep_their_own_cells_and_a_spreadsheets_numbers(saved):
    path = saved('Title\nid,Premise,hypothesis,,id\n1,"a\nb",c,x,2\n\n3,d,e\n')
    names = ["id", "Premise", "hypothesis", "column_4", "id (2)"]
    (first, values), (second, _) = read_table(path, COLUMNS)
    assert list(first.cells.items()) == list(zip(names, ["1", "a\nb", "c", "x", "2"], strict=True))
    assert (first.place, values) == ("pairs.csv, row 3", {"premise": "a\nb", "hypothesis": "c", "note": None})
    assert second == Row(dict(zip(names, ["3", "d", "e", "", ""], strict=True)), "pairs.csv, row 5")


def test_two_columns_of_one_name_may_agree(saved):
    assert pairs(saved("first_sentence,premise,hypothesis\n a  b,a b,c\n")) == [(" a  b", "c")]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('"Stop, he says.\ta\n"Stop, he says.\tb\n', [('"Stop, he says.', "a"), ('"Stop, he says.', "b")]),
        ('"Stop" is written.\ta\n', [('"Stop" is written.', "a")]),
        ('a\t"Stop\nb\tc\n', [("a", '"Stop'), ("b", "c")]),
        ('"Stop.\ta\nb\tc\nNow."\td\n', [('"Stop.', "a"), ("b", "c"), ('Now."', "d")]),
        ('a\t"b\nc\td"\n', [("a", '"b'), ("c", 'd"')]),
        ('"a\tb"\n', [('"a', 'b"')]),
        ('"a ""b"""\t"c\nd"\n"e\tf"\tg\n', [('a "b"', "c\nd"), ("e\tf", "g")]),
    ],
)
def test_quotes_in_a_tsv_swallow_no_rows(saved, body, expected):
    assert pairs(saved("premise\thypothesis\n" + body, "snli.txt")) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.csv", CLEAN + "a, b,c\n", "p.csv, row 4 has 3 cells, but the header has 2"),
        ("p.csv", CLEAN + 'a,"b\nc,d\n', "p.csv, row 4: a quote is not closed"),
        (
            "p.csv",
            CLEAN + '"Stop, he says,a\nb,c\nIt is 6",d\n',
            "row 4: a quote opens here and joins 3 lines",
        ),
        ("p.csv", CLEAN + '"Stop,a\nb,c\nd,It is 6"\n', "row 4: a quote opens here and joins 3 lines"),
        ("p.csv", "premise,hypothesis,note\na, b,c,\n", "row 2 has 4 cells, but the header has 3"),
        ("p.csv", "premise,Premise,hypothesis\na,b,c\n", "row 2: the columns 'premise' and 'Premise' both"),
        ("p.csv", "premise,premise,hypothesis\na,b,c\n", "both give the premise"),
        ("p.csv", "Title\nx;hypothesis\n", r"no premise column \(premise or first_sentence\).*'x', 'hyp"),
        ("p.csv", " \n", "p.csv is empty"),
        ("p.csv", "premise,hypothesis\n", "a header but no rows"),
        ("p.csv", b"premise\x81\x8d\n", "--encoding"),
        ("p.csv", CLEAN.encode("utf-16-le"), "--encoding utf-16-le"),
        ("p.jsonl", '\n{"premise": "a"}\n', "p.jsonl, line 2 has no hypothesis column"),
        ("p.jsonl", '{"premise": "a",\n', "line 1 is not valid JSON"),
        ("p.jsonl", '{"premise": "a", "premise": "b"}\n', "'premise' has two values"),
        ("p.json", "[1]", "line 1 is not an object"),
        ("p.parquet", CLEAN, "p.parquet is damaged or is not a Parquet file"),
        ("p.xlsx", CLEAN, "p.xlsx is damaged or is not an Excel workbook"),
        ("p.xls", CLEAN, ".xls files are not read"),
    ],
)
def test_a_fault_is_one_message(saved, name, content, message):
    with pytest.raises(InputError, match=message):
        pairs(saved(content, name))


def test_prose_may_run_over_lines(saved):
    assert pairs(saved('premise,hypothesis\na,"One, two\nthree, four"\n')) == [("a", "One, two\nthree, four")]


def test_a_trailing_comma_adds_no_column(saved):
    [(row, _)] = read_table(saved("premise,hypothesis,\na,b,\n"), COLUMNS)
    assert row.cells == {"premise": "a", "hypothesis": "b"}


@pytest.mark.parametrize("name", ["p.csv", "p.tsv", "p.jsonl"])
def test_an_endless_line_is_refused_in_little_memory(saved, name):
    path = saved(b"\n" + b"a," * 50_000_000, name)
    tracemalloc.start()
    with pytest.raises(InputError, match="line 2 is too long; the limit is 4,000,000 characters"):
        pairs(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < path.stat().st_size * 0.6
    path.unlink()


def test_a_workbook_is_read_as_a_person_sees_it(tmp_path):
    table = [["Title"], ["premise", "hypothesis"], ["a", "b"], [None, "c", "note"], ["d", "e"], [None, "f"]]
    book = openpyxl.load_workbook(workbook(tmp_path / "p.xlsx", old=[table[1], ["x", "y"]], new=table))
    book["old"].sheet_state = "hidden"
    book["new"].merge_cells("A1:B1")
    book["new"].merge_cells("A3:A4")
    book.save(tmp_path / "p.xlsx")
    assert pairs(tmp_path / "p.xlsx") == [("a", "b"), ("a", "c"), ("d", "e"), ("", "f")]


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        pairs(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        pairs(tmp_path / "absent.xlsx")


def test_json_lines_keep_their_types_and_line_numbers(saved):
    path = saved(
        '{"Premise": "a", "hypothesis": "b", "n": [1]}\n\n{"hypothesis": "d", "premise": 3}', "p.jsonl"
    )
    assert [row for row, _ in read_table(path, COLUMNS)] == [
        Row({"Premise": "a", "hypothesis": "b", "n": [1]}, "p.jsonl, line 1"),
        Row({"hypothesis": "d", "premise": 3}, "p.jsonl, line 3"),
    ]


@pytest.mark.parametrize("text", ["premise;hypothesis\né;b\n", '{"premise": "é", "hypothesis": "b"}\n'])
def test_standard_input_is_read_and_left_open(monkeypatch, text):
    stdin = io.TextIOWrapper(io.BytesIO(text.encode()))
    monkeypatch.setattr("sys.stdin", stdin)
    assert pairs("-") == [("é", "b")]
    assert not stdin.closed


def test_parquet(tmp_path):
    pq.write_table(pa.table({"premise": ["a"], "hypothesis": ["b"], "id": [7]}), tmp_path / "p.parquet")
    [(row, _)] = read_table(tmp_path / "p.parquet", COLUMNS)
    assert row == Row({"premise": "a", "hypothesis": "b", "id": 7}, "p.parquet, row 1")


def test_the_sheet_with_the_columns_is_the_table(tmp_path):
    table = [["Title"], [], ["premise", "hypothesis", "id"], ["a", "N/A", 7]]
    [(row, _)] = read_table(workbook(tmp_path / "p.xlsx", notes=[["read me"]], pairs=table), COLUMNS)
    assert row == Row({"premise": "a", "hypothesis": "N/A", "id": 7}, "p.xlsx, row 4")
    with pytest.raises(InputError, match=r"several sheets .*'dev', 'test'"):
        pairs(workbook(tmp_path / "p.xlsx", dev=table, test=table))
    with pytest.raises(InputError, match=r"no hypothesis column.*'premise', 'claim'"):
        pairs(workbook(tmp_path / "p.xlsx", dev=[["Title"], ["premise", "claim"]]))


def test_a_sheet_that_understates_its_size_is_read_whole(tmp_path):
    whole = workbook(tmp_path / "whole.xlsx", pairs=[["premise", "hypothesis"], *PAIRS])
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(tmp_path / "p.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b'ref="A1:B3"', b'ref="A1:B2"'))
    assert pairs(tmp_path / "p.xlsx") == PAIRS


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", ["é", "premise,hypothesis\nÜber ÅÄÖ,É\n", "\u201cHi\u201d 日本 😀\r\n", "§§ ¶¶ ±"]
)
def test_unicode_is_recognised(saved, text, encoding):
    with open_text(saved(text.encode(encoding))) as stream:
        assert "".join(stream) == text


def test_windows_1252_is_read_with_a_warning(saved):
    path = saved("premise,hypothesis\nA café\u2019s door,€5\n".encode("cp1252"))
    with pytest.warns(ExplicansWarning, match="read as Windows-1252"):
        assert pairs(path) == [("A café\u2019s door", "€5")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("sample", range(500, 506))
def test_a_file_longer_than_the_sample(saved, monkeypatch, encoding, sample):
    monkeypatch.setattr(opening, "_SAMPLE_BYTES", sample)
    for text in ("a dog runs\n" * 500 + "café\n", "é日本\n" * 500):
        with open_text(saved(text.encode(encoding))) as stream:
            assert "".join(stream) == text


def test_a_named_encoding(saved):
    path = saved("premise,hypothesis\nщи,b\n".encode("cp1251"))
    assert pairs(path, encoding="cp1251") == [("щи", "b")]
    with pytest.raises(InputError, match=r"not valid utf-8 text.*--encoding"):
        pairs(path, encoding="utf8")
    with pytest.raises(InputError, match="--encoding 'klingon' is unknown"):
        pairs(path, encoding="klingon")


def test_memory_does_not_grow_with_the_file(saved):
    path = saved("premise,hypothesis\n" + ("word " * 200 + ",b\n") * 4000)
    tracemalloc.start()
    count = sum(1 for _ in read_table(path, COLUMNS, encoding="utf-8"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 4000
    assert peak < path.stat().st_size / 10
