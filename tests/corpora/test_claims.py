import json
from dataclasses import replace
from datetime import date
from itertools import accumulate

import pytest

from explicans.corpora import claims
from explicans.corpora.catalog import corpus_named
from explicans.corpora.claims import read_claims
from explicans.corpora.pairs import pair_files
from explicans.corpora.ragtruth import convert_ragtruth
from explicans.corpora.wice import convert_wice
from explicans.io.writing import write_table
from explicans.text.checks import Case
from explicans.text.errors import ExplicansWarning, InputError

ENDINGS = [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"]
ROW = {"source": "The mill shut.\n\nIt  reopened.", "claim": "It is shut.", "label": "contradicted"}


def read_cases(path, **names):
    return claims.read_cases(path, names)


def table(folder, *rows, ending=".jsonl"):
    write_table(path := folder / f"claims{ending}", rows)
    return path


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_format_gives_the_same_case(tmp_path, ending):
    marks = {"question": "Is it  open?", "evidence": [[[0, 14], [16, 29]], [[16, 29]]], "wrong": [[6, 10]]}
    evidence = (((0, 14), (16, 29)), ((16, 29),))
    assert read_claims([table(tmp_path, ROW | marks, ROW, ending=ending)]) == [
        Case((ROW["source"],), "It is shut.", "Is it open?", "contradicted", evidence, ((6, 10),)),
        Case((ROW["source"],), "It is shut.", None, "contradicted"),
    ]


@pytest.mark.parametrize("ending", ENDINGS[:4])
def test_a_source_at_the_limit_survives_its_cell(tmp_path, ending):
    source = 'She said, "Stop."\r\nIt\tstopped.\n\n'.ljust(40, "x") * 25_000
    ((_, case),) = read_cases(table(tmp_path, ROW | {"source": source}, ending=ending))
    assert len(source) == 1_000_000
    assert case.passages == (source,)


@pytest.mark.parametrize(
    "source", ["It sold 1,200 hats.\nIt made 3,400.", '"No," he said.\n"Yes," she said.']
)
def test_the_commas_of_prose_do_not_make_a_source_look_like_rows(tmp_path, source):
    ((_, case),) = read_cases(table(tmp_path, {"source": source, "claim": "It sold."}, ending=".csv"))
    assert case.passages == (source,)


def test_other_names_count_only_where_ours_are_absent(tmp_path):
    rows = (
        {"Context": "Ice melts.", "answer": 1921},
        ROW | {"summary": "No.", "answer": "?"},
    )
    found = [(case.passages[0], case.text) for _, case in read_cases(table(tmp_path, *rows))]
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
        ({"source": ["Ice melts.", 3]}, "the source's passage 2 must be text or a record"),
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


PASSAGES = ["Ice melts.", "It's cold, they say."]
DOCUMENTS = [{"page_content": text, "metadata": {"source": "a.txt"}} for text in PASSAGES]
LOGS = {
    "ragas, old": {"question": "Why?", "contexts": PASSAGES, "answer": "It melts.", "ground_truth": "No."},
    "ragas, new": {
        "user_input": "Why?",
        "retrieved_contexts": PASSAGES,
        "reference_contexts": ["No."],
        "response": "It melts.",
    },
    "deepeval": {
        "input": "Why?",
        "actualOutput": "It melts.",
        "context": ["No."],
        "retrievalContext": PASSAGES,
    },
    "langchain": {"input": "Why?", "context": DOCUMENTS, "answer": "It melts."},
    "langchain, older": {
        "query": "Why?",
        "source_documents": [{"lc": 1, "type": "constructor", "kwargs": own} for own in DOCUMENTS],
        "result": "It melts.",
    },
}


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("ending", [*ENDINGS, ".json"])
def test_a_log_loads_as_it_is(tmp_path, name, ending):
    if ending == ".json":
        (path := tmp_path / "log.json").write_text(json.dumps([LOGS[name]], indent=1))
    else:
        path = table(tmp_path, LOGS[name], ending=ending)
    ((_, case),) = read_cases(path)
    assert case == Case(tuple(PASSAGES), "It melts.", "Why?", numbered=True)


def test_passages_as_pandas_writes_them_and_columns_of_any_name(tmp_path):
    path = table(tmp_path, {"chunks": str(PASSAGES), "reply": "It melts.", "answer": "No."}, ending=".csv")
    ((_, case),) = read_cases(path, source="Chunks", claim="reply")
    assert (case.passages, case.text) == (tuple(PASSAGES), "It melts.")


def test_a_correction_marks_the_words_that_it_drops(tmp_path):
    row = ROW | {"claim": "The old mill shut in June.", "corrected": "The mill shut."}
    assert read_claims([table(tmp_path, row)])[0].wrong == ((4, 7), (18, 25))


def test_ragtruth_joins_answers_to_their_sources(tmp_path):
    infos = [
        ("QA", {"question": "Why?", "passages": "passage 1:Ice melts.\n\npassage 2:It is warm.\n\n"}),
        ("Data2txt", {"name": "Ice"}),
        ("Summary", "Ice melts."),
    ]
    sources = [
        {"source_id": str(at), "task_type": task, "source_info": info}
        for at, (task, info) in enumerate(infos)
    ]
    answers = [
        {
            "id": at,
            "source_id": str(at),
            "labels": [{"start": 3, "end": 8}] * (at == 1),
            "response": "It melts.",
        }
        | {"split": "test" if at < 2 else "train"}
        for at in range(3)
    ]
    for name, rows in (("sources", sources), ("answers", answers)):
        (tmp_path / f"{name}.upstream").write_text("".join(json.dumps(row) + "\n" for row in rows))
    convert_ragtruth(tmp_path / "answers.upstream", tmp_path / "sources.upstream", tmp_path)
    assert read_claims(pair_files(tmp_path, "test")) == [
        Case(("Ice melts.", "It is warm."), "It melts.", "Why?", "supported", numbered=True),
        Case(('{"name": "Ice"}',), "It melts.", None, "unsupported", wrong=((3, 8),)),
    ]
    assert len(read_claims(pair_files(tmp_path, "train"))) == 1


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
    case = Case(("# Mill\n\nIt shut.",), "It shut.", None, "unsupported")
    assert read_claims([tmp_path / "dev.jsonl"]) == [
        replace(case, evidence=(((0, 6), (8, 16)), ((8, 16),))),
        case,
    ]


def test_wice_in_its_upstream_layout_gives_the_rows_that_were_measured(data, tmp_path):
    for split in ("dev", "test"):
        with (tmp_path / f"{split}.upstream").open("w") as file:
            for case in read_claims([data / f"claims/wice_{split}.jsonl"]):
                lines = case.passages[0].split("\n")
                starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
                sets = [[starts.index(start) for start, _ in one] for one in case.evidence]
                file.write(upstream(lines, sets or [[]], case.label, case.text))
    corpus_named("wice").finish(tmp_path)
    assert read_claims(pair_files(tmp_path, "test")) == read_claims([data / "claims/wice_test.jsonl"])
