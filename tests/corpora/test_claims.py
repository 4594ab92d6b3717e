import json
from dataclasses import replace
from datetime import date
from itertools import accumulate

import pytest

from explicans.corpora.catalog import corpus_named
from explicans.corpora.claims import read_cases, read_claims
from explicans.corpora.pairs import pair_files
from explicans.corpora.wice import convert_wice
from explicans.io.writing import write_table
from explicans.text.checks import Case
from explicans.text.errors import ExplicansWarning, InputError

ENDINGS = [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"]
ROW = {"source": "The mill shut.\n\nIt  reopened.", "claim": "It is shut.", "label": "contradicted"}


def table(folder, *rows, ending=".jsonl"):
    write_table(path := folder / f"claims{ending}", rows)
    return path


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_format_gives_the_same_case(tmp_path, ending):
    marks = {"question": "Is it  open?", "evidence": [[[0, 14], [16, 29]], [[16, 29]]], "wrong": [[6, 10]]}
    evidence = (((0, 14), (16, 29)), ((16, 29),))
    assert read_claims([table(tmp_path, ROW | marks, ROW, ending=ending)]) == [
        Case(ROW["source"], "It is shut.", "Is it open?", "contradicted", evidence, ((6, 10),)),
        Case(ROW["source"], "It is shut.", None, "contradicted"),
    ]


@pytest.mark.parametrize("ending", ENDINGS[:4])
def test_a_source_at_the_limit_survives_its_cell(tmp_path, ending):
    source = 'She said, "Stop."\r\nIt\tstopped.\n\n'.ljust(40, "x") * 25_000
    ((_, case),) = read_cases(table(tmp_path, ROW | {"source": source}, ending=ending))
    assert len(source) == 1_000_000
    assert case.source == source


@pytest.mark.parametrize(
    "source", ["It sold 1,200 hats.\nIt made 3,400.", '"No," he said.\n"Yes," she said.']
)
def test_the_commas_of_prose_do_not_make_a_source_look_like_rows(tmp_path, source):
    ((_, case),) = read_cases(table(tmp_path, {"source": source, "claim": "It sold."}, ending=".csv"))
    assert case.source == source


def test_other_names_count_only_where_ours_are_absent(tmp_path):
    rows = (
        {"Context": "Ice melts.", "answer": 1921},
        ROW | {"summary": "No.", "answer": "?"},
    )
    found = [(case.source, case.text) for _, case in read_cases(table(tmp_path, *rows))]
    assert found == [("Ice melts.", "1921"), (ROW["source"], ROW["claim"])]


@pytest.mark.parametrize(
    ("given", "label"),
    [("Supported ", "supported"), ("NOT ENOUGH INFO", "unverified"), ("partially_supported", "unsupported")],
)
def test_labels_as_data_sets_spell_them(tmp_path, given, label):
    assert read_claims([table(tmp_path, ROW | {"label": given})])[0].label == label


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": 1}, "the label '1' is unknown; use one of supported, "),
        ({"label": None}, "the label is empty"),
        ({"source": " "}, "the source is empty"),
        ({"source": "docs/report.PDF"}, "the source 'docs/report.PDF' names a document"),
        ({"source": ["Ice melts."]}, "the source is stored as list"),
        ({"evidence": "The mill shut."}, "the evidence must be a list of offsets"),
        ({"evidence": [[0, 14]]}, "the evidence has '0', which is no"),
        ({"wrong": [[6, 12]]}, r"wrong has '\[6, 12\]', which is no \[start, end\] from 0 to 11"),
    ],
)
def test_a_fault_names_its_row(tmp_path, change, message):
    with pytest.raises(InputError, match=f"claims.jsonl, line 2: {message}"):
        read_claims([table(tmp_path, ROW, ROW | change)])


@pytest.mark.parametrize("claim", [0.25, date(2021, 5, 1)])
def test_a_workbook_value_that_may_be_shown_otherwise_is_refused(tmp_path, claim):
    with pytest.raises(InputError, match=r"row 2: the claim is stored as .*; store it as text"):
        list(read_cases(table(tmp_path, ROW | {"claim": claim}, ending=".xlsx")))


def test_a_full_excel_cell_is_doubted(tmp_path):
    with pytest.warns(ExplicansWarning, match="row 2: the source fills an Excel cell"):
        list(read_cases(table(tmp_path, ROW | {"source": "x" * 32_767}, ending=".xlsx")))


def upstream(lines, sets, label="supported", claim="It shut.", name="dev1"):
    row = {
        "label": label,
        "supporting_sentences": sets,
        "claim": claim,
        "evidence": lines,
        "meta": {"id": name},
    }
    return json.dumps(row) + "\n"


def test_wice_lines_become_offsets(tmp_path):
    lines = ["# Mill", "", "It shut."]
    rows = upstream(lines, [[0, 2], [2]], "partially_supported") + upstream(lines, [[]], "not_supported")
    (tmp_path / "dev.upstream").write_text(rows)
    convert_wice(tmp_path / "dev.upstream", tmp_path / "dev.jsonl")
    case = Case("# Mill\n\nIt shut.", "It shut.", None, "unsupported")
    assert read_claims([tmp_path / "dev.jsonl"]) == [
        replace(case, evidence=(((0, 6), (8, 16)), ((8, 16),))),
        case,
    ]


def test_wice_in_its_upstream_layout_gives_the_rows_that_were_measured(data, tmp_path):
    for split in ("dev", "test"):
        with (tmp_path / f"{split}.upstream").open("w") as file:
            for case in read_claims([data / f"claims/wice_{split}.jsonl"]):
                lines = case.source.split("\n")
                starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
                sets = [[starts.index(start) for start, _ in one] for one in case.evidence]
                file.write(upstream(lines, sets or [[]], case.label, case.text))
    corpus_named("wice").finish(tmp_path)
    assert read_claims(pair_files(tmp_path, "test")) == read_claims([data / "claims/wice_test.jsonl"])
