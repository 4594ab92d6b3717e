import json
import math
import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans.io.tables import read_table
from explicans.io.writing import merged, refuse_overwrite, write_table
from explicans.text.errors import InputError

ENDINGS = ["csv", "tsv", "jsonl", "parquet", "xlsx"]


def read_back(path):
    return [row.cells for row, _ in read_table(path, [])]


def round_trip(path, rows):
    assert write_table(path, iter(rows)) == len(rows)
    return read_back(path)


def failing(rows, error):
    yield from rows
    raise error


# The leading letter keeps a cell from being blank or a formula, which have tests of their own.
CELLS = st.text(st.sampled_from("\"',;|\t\r\n _\\") | st.characters(codec="utf-8"), max_size=12).map(
    "a".__add__
)


@pytest.mark.parametrize("ending", ENDINGS)
@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(rows=st.lists(st.fixed_dictionaries({"premise": CELLS, "Note 1": CELLS}), min_size=1, max_size=4))
def test_any_text_comes_back(tmp_path_factory, ending, rows):
    if separator := {"csv": ",", "tsv": "\t"}.get(
        ending
    ):  # with line breaks, it would look like a stray quote
        rows = [
            {
                name: cell.replace(separator, " ") if {"\r", "\n"} & set("".join(row.values())) else cell
                for name, cell in row.items()
            }
            for row in rows
        ]
    assert round_trip(tmp_path_factory.getbasetemp() / f"any.{ending}", rows) == rows


@pytest.mark.parametrize("ending", ENDINGS)
def test_nested_values(tmp_path, ending):
    row = {"probabilities": {"neutral": 0.25}, "words": ["é", "b"]}
    as_text = {"probabilities": '{"neutral": 0.25}', "words": '["é", "b"]'}
    assert round_trip(tmp_path / f"o.{ending}", [row]) == [row if ending in ("jsonl", "parquet") else as_text]


@pytest.mark.parametrize(("ending", "gap"), [("csv", ""), ("tsv", ""), ("xlsx", ""), ("parquet", None)])
def test_a_column_that_first_appears_late(tmp_path, ending, gap):
    rows = round_trip(tmp_path / f"o.{ending}", [{"a": "x"}, {"b": "y", "a": "z"}])
    assert rows == [{"a": "x", "b": gap}, {"a": "z", "b": "y"}]
    assert [path.name for path in tmp_path.iterdir()] == [f"o.{ending}"]


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        (1, 2.5, [1.0, 2.5]),
        (None, 3, [None, 3]),
        ([], ["a"], [[], ["a"]]),
        (1, "x", ["1", "x"]),
        (True, 2, ["true", "2"]),
        (2**60 + 1, 0.5, [str(2**60 + 1), "0.5"]),
        (1, 10**30, ["1", str(10**30)]),
        ({}, {}, ["{}", "{}"]),
        ({"a": 1}, [1, "b"], ['{"a": 1}', '[1, "b"]']),
    ],
)
def test_a_parquet_column_widens_to_hold_every_row(tmp_path, monkeypatch, first, last, expected):
    monkeypatch.setattr("explicans.io.table_writers._PARQUET_BATCH", 3)
    rows = round_trip(tmp_path / "o.parquet", [{"id": 0, "v": first}] * 4 + [{"id": 1, "v": last}])
    assert [rows[0]["v"], rows[-1]["v"]] == expected


def test_standard_output_is_valid_json_a_row_at_a_time(capsys):
    def rows():
        yield {"day": date(2020, 1, 2), "n": [math.nan, math.inf], "raw": b"\xff", "price": Decimal("1.10")}
        line = json.loads(capsys.readouterr().out)
        assert line == {"day": "2020-01-02", "n": [None, "inf"], "raw": "/w==", "price": "1.10"}

    assert write_table(None, rows()) == 1


@pytest.mark.parametrize("ending", ["csv", "tsv"])
def test_no_formula_in_delimited_text(tmp_path, ending):
    formulas, plain = ["=1+1", "+A1", "-1+2", "@SUM(A1)", "\t=1"], ["-1", "-2.5e-3", "+7", "-", "a=b"]
    rows = round_trip(tmp_path / f"o.{ending}", [{"=h": cell} for cell in [*formulas, *plain, -1]])
    assert [row["'=h"] for row in rows] == [*("'" + cell for cell in formulas), *plain, "-1"]


def test_excel_cells_are_never_formulas_and_keep_their_values(tmp_path):
    moment = datetime(2020, 1, 2, 3, 4)
    row = {"=h": "=1+1", "e": "#N/A", "n": -1, "id": 10**17 + 1, "t": moment, "z": moment.replace(tzinfo=UTC)}
    write_table(tmp_path / "o.xlsx", [row])
    header, cells = openpyxl.load_workbook(tmp_path / "o.xlsx").active.rows
    assert header[0].data_type == "s"
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("=1+1", "s"),
        ("#N/A", "s"),
        (-1, "n"),
        ("100000000000000001", "s"),
        (moment, "d"),
        ("2020-01-02T03:04:00+00:00", "s"),
    ]


def test_text_too_long_for_excel_is_refused_not_cut(tmp_path):
    with pytest.raises(InputError, match="row 3: 'a' is too long"):
        write_table(tmp_path / "o.xlsx", [{"a": "x"}, {"a": "x" * 40_000}])
    assert read_back(tmp_path / "o.xlsx") == [{"a": "x"}]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("error", [InputError, KeyboardInterrupt, OSError])
def test_a_failure_keeps_what_was_finished(tmp_path, ending, error):
    path, rows = tmp_path / f"o.{ending}", [{"a": "x"}, {"a": "y"}]
    with pytest.raises(error):
        write_table(path, failing(rows, error))
    with pytest.raises(error):
        write_table(path, failing([], error))
    assert read_back(path) == rows


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("error", [InputError, KeyboardInterrupt])
def test_a_failure_leaves_an_earlier_output_whole(tmp_path, ending, error):
    path, rows = tmp_path / f"o.{ending}", [{"a": "x"}, {"a": "y"}]
    write_table(path, rows)
    with pytest.raises(error):
        write_table(path, failing([{"a": "z"}], error))
    assert (read_back(path), list(tmp_path.iterdir())) == (rows, [path])


@pytest.mark.parametrize("exists", [False, True])
def test_a_second_job_with_the_same_output_is_refused(tmp_path, exists):
    path = tmp_path / "o.csv"
    second = "import sys, explicans.io.writing as w; w.write_table(sys.argv[1], [{'a': 'z'}])"
    if exists:
        path.write_text("old")

    def rows():
        yield {"a": "x"}
        done = subprocess.run([sys.executable, "-c", second, path], capture_output=True, text=True)
        assert f"another job is writing {path}" in done.stderr
        yield {"a": "y"}

    write_table(path, rows())
    assert (read_back(path), list(tmp_path.iterdir())) == ([{"a": "x"}, {"a": "y"}], [path])


def test_a_read_only_folder_is_refused_before_any_work_even_if_the_file_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "o.csv").touch()
    monkeypatch.setattr("os.access", lambda path, _: path != tmp_path)
    with pytest.raises(InputError, match="its folder is read-only"):
        write_table(tmp_path / "o.csv", failing([], AssertionError))


FULL_DISK = """
import os, resource, signal, sys
from pathlib import Path
import numpy as np
from explicans.io.vectors import write_npy
from explicans.io.writing import write_table

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (4_000, 4_000))
for path in sorted(Path(sys.argv[1]).iterdir()):
    rows = [{"a": os.urandom(8).hex(), "n": [n] * 8} for n in range(int(sys.argv[2]))]
    try:
        write_npy(path, np.ones((2_000, 8))) if path.suffix == ".npy" else write_table(path, rows)
    except ValueError as error:
        print(error)
"""


@pytest.mark.parametrize(
    ("endings", "rows"), [([*ENDINGS, "npy"], 2_000), (["xlsx"], 1), (["xlsx"], 25), (["xlsx"], 60)]
)
def test_a_full_disk_is_one_message_and_the_old_file_is_whole(tmp_path, endings, rows):
    """Excel's counts fill the disk at each of its stages: the archive, the sheet's end and its middle."""
    paths = sorted(tmp_path / f"o.{ending}" for ending in endings)
    for path in paths:
        path.write_text("old")
    command = [sys.executable, "-B", "-c", FULL_DISK, tmp_path, str(rows)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr == ""
    assert [line.partition(" cannot be written: ")[0] for line in done.stdout.splitlines()] == list(
        map(str, paths)
    )
    assert {path: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(paths, "old")


def test_a_replaced_file_keeps_its_permissions_and_its_link(tmp_path):
    (tmp_path / "o.csv").touch(0o600)
    (tmp_path / "link.csv").symlink_to("o.csv")
    write_table(tmp_path / "link.csv", [{"a": "x"}])
    assert read_back(tmp_path / "o.csv") == [{"a": "x"}]
    assert (tmp_path / "o.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("ending", ENDINGS)
def test_no_rows_still_make_a_file(tmp_path, ending):
    assert write_table(tmp_path / f"o.{ending}", []) == 0
    assert (tmp_path / f"o.{ending}").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("o.doc", "must end in one of .csv"),
        ("absent/o.csv", "does not exist"),
        ("in.csv", "is the input file"),
        ("link.csv", "is the input file"),
        (".", "is a folder"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(tmp_path, name, message):
    source = tmp_path / "in.csv"
    source.write_text("kept")
    (tmp_path / "link.csv").symlink_to(source)
    with pytest.raises(InputError, match=message):
        write_table(tmp_path / name, failing([], AssertionError), source=source)
    assert source.read_text() == "kept"


def test_an_output_may_not_replace_a_file_of_an_input_folder(tmp_path):
    (tmp_path / "dev.csv").touch()
    refuse_overwrite(tmp_path / "new.csv", tmp_path)
    refuse_overwrite(None, tmp_path)
    refuse_overwrite(tmp_path / "dev.csv", None, "-", "a sentence " * 100)
    with pytest.raises(InputError, match="is part of the input"):
        refuse_overwrite(tmp_path / "dev.csv", "esnli", tmp_path)


def test_merged_keeps_what_a_result_would_replace():
    own = {"id": 1, "premise": " a  b", "label": "neutral", "explanation": "x", "input_explanation": "y"}
    results = {"premise": "a b", "hypothesis": "c", "label": "neutral", "explanation": "z"}
    assert list(merged(own, results).items()) == [
        ("id", 1),
        ("premise", "a b"),
        ("input_label", "neutral"),
        ("input_input_explanation", "x"),
        ("input_explanation", "y"),
        ("hypothesis", "c"),
        ("label", "neutral"),
        ("explanation", "z"),
    ]
    assert merged({"premise": "a"}, {"premise": "b"}) == {"input_premise": "a", "premise": "b"}
