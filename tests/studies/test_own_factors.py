"""`--factor`: columns as people save them, and what is said of those that cannot be scored."""

import json
from datetime import date

import numpy as np
import pytest
from openpyxl import Workbook

from explicans import InputError
from explicans.studies.analysis.dataset import read_dataset
from explicans.studies.analysis.own_factors import families_of

SENTENCES = [f"the dog ran {number} miles" for number in range(60)]
TENSES = ["past", "present"] * 30


def table(folder, header, *columns, sentences=SENTENCES):
    rows = (";".join(map(str, row)) for row in zip(sentences, *columns, strict=True))
    (path := folder / "own.csv").write_text("\r\n".join([f"Sentence;{header}", *rows]), "utf-8-sig")
    return path


def test_spellings_are_one_value_and_gaps_are_counted(tmp_path):
    cells = ["past", " Past\u00a0", "PRESENT", "", "N/A", "future", *TENSES[6:]]
    found = read_dataset(table(tmp_path, " Verb Tense", cells), factors="verb_tense")
    assert found.own["verb_tense"][:8] == ["past", "past", "PRESENT", None, None, "future", "past", "PRESENT"]
    assert found.notes == [
        "Of the factor 'verb_tense', this is not scored: 2 sentences with no value or 'N/A'.",
        "Of the factor 'verb_tense', this is not scored: 'future': seen fewer than 10 times.",
        "In the factor 'verb_tense', spellings such as 'Past' and 'past' count as one value.",
    ]


def test_none_and_zero_are_values_and_a_float_is_its_whole_number():
    own = {"negation": ["none", "not"] * 30, "level": [0, 0.0, "1", 1.0, np.nan] * 12}
    found = read_dataset(SENTENCES, factors=own).own
    assert found["negation (own)"][:2] == ["none", "not"]  # the roles have a factor of that name
    assert found["level"][:5] == ["0", "0", "1", "1", None]


def test_a_workbooks_dates_and_json_lines_with_a_key_missing(tmp_path):
    book = Workbook()
    for row in [["text", "day"], *([text, date(2024, 1, 1 + at % 2)] for at, text in enumerate(SENTENCES))]:
        book.active.append(row)
    book.save(tmp_path / "own.xlsx")
    assert len(set(read_dataset(tmp_path / "own.xlsx", factors=["day"]).own["day"])) == 2
    rows = [{"text": text} | ({"short": at % 2 == 0} if at else {}) for at, text in enumerate(SENTENCES)]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert read_dataset(tmp_path / "own.jsonl", factors=["short"]).own["short"][:3] == [None, "False", "True"]


def test_labels_follow_their_rows_past_repeats_and_a_sentence_with_two_has_neither(tmp_path):
    sentences = [SENTENCES[0].upper(), SENTENCES[1], *SENTENCES]
    found = read_dataset(
        table(tmp_path, "tense", ["present", "", *TENSES], sentences=sentences), factors="tense"
    )
    assert found.own["tense"] == [None, *TENSES[1:]]
    assert "1 sentence repeated with different values" in found.notes[1]


def test_labelled_pairs_have_them_too(tmp_path):
    rows = [f"a dog,{text},{at % 3 if at else '-'},{TENSES[at]}" for at, text in enumerate(SENTENCES)]
    (path := tmp_path / "pairs.csv").write_text("\n".join(["premise,hypothesis,label,genre", *rows]))
    assert read_dataset(path, factors=["genre"]).own == {"genre": TENSES[1:]}


def test_a_factor_that_follows_from_another_is_still_scored():
    own = {"source": list("aabb") * 15, "topic": list("wxyz") * 15, "tense": list("ppppq") * 12}
    found = read_dataset(SENTENCES, factors=own)
    families = {name: list(family) for name, family in families_of(found.own).items()}
    assert families == {"own": ["topic", "tense"], "own 2": ["source"]}
    assert found.notes[0].startswith("'source' follows from another")


@pytest.mark.parametrize(
    ("header", "columns", "asked", "message"),
    [
        ("tense", [TENSES], "topic", "has no 'topic' column; its columns are 'Sentence', 'tense'"),
        ("tense", [TENSES], "tense,topic", "give --factor once for each"),
        ("tense", [TENSES], "", "named by its column"),
        ("Tense;TENSE", [TENSES, TENSES], "tense", "'Tense' and 'TENSE'; name one exactly"),
        ("tense", [["past"] * 60], "tense", "'tense' is 'past' wherever it has a value"),
        ("tense;b", [[""] * 60, TENSES], "tense", "has no values"),
        ("id", [range(60)], "id", "60 different values for 60 sentences, as an identifier"),
        (
            "tense",
            [["past"] * 51 + ["future"] * 9],
            "tense",
            r"too rare.*'past' \(51\), 'future' \(9\).* 10 sent",
        ),
        ("tense", [TENSES], {"tense": TENSES[1:]}, "has 59 values, but .* has 60 rows"),
        ("tense", [TENSES], {"tags": [["a"], ["b"]] * 30}, "one label a row"),
        ("tense", [TENSES], [TENSES], "labels go in a dictionary"),
    ],
)
def test_a_factor_that_cannot_be_scored_is_refused_with_the_cause(tmp_path, header, columns, asked, message):
    with pytest.raises(InputError, match=message):
        read_dataset(table(tmp_path, header, *columns), factors=asked)


def test_a_corpus_without_columns_says_so():
    with pytest.raises(InputError, match="science-facts has none; give a table"):
        read_dataset("science-facts", factors="topic")
