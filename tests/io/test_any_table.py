"""Properties of the table reader, over tables and damage that hypothesis makes up."""

import csv
import io

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from explicans import InputError
from explicans.corpora.pairs import read_labelled, read_pairs
from explicans.io.writing import write_table
from explicans.text.limits import has_words

pytestmark = pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")

seeded = settings(derandomize=True, deadline=None, max_examples=60)
PIECES = st.sampled_from(["dog", "N/A", "null", ",", ";", "|", '"', "'", " ", "\n", "é", "\u201c", "1"])
CELL = st.lists(PIECES, min_size=1, max_size=5).map("".join).filter(has_words)
ROW = {"premise": "a dog runs", "hypothesis": "it moves", "label": "neutral", "explanation": "it may"}


@seeded
@given(
    rows=st.lists(st.tuples(CELL, CELL), min_size=1, max_size=4),
    header=st.sampled_from([("premise", "hypothesis"), (" Sentence1", "SENTENCE2 ")]),
    above=st.sampled_from([[], [["My pairs"], []]]),
    separator=st.sampled_from(",;"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_saved_table_gives_its_pairs(
    tmp_path_factory, rows, header, above, separator, ending, quoting, encoding
):
    assume(not any("\n" in cell and separator in cell for row in rows for cell in row))  # like a stray quote
    text, path = io.StringIO(), tmp_path_factory.getbasetemp() / "saved.csv"
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(
        [*above, header, *rows]
    )
    path.write_bytes(text.getvalue().encode(encoding))
    found = [(pair.premise, pair.hypothesis) for _, pair in read_pairs(path)]
    assert found == [tuple(" ".join(cell.split()) for cell in row) for row in rows]


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
@seeded
@given(start=st.integers(0, 999), lost=st.integers(0, 40), junk=st.binary(max_size=6))
def test_any_damage_gives_pairs_or_a_message(tmp_path_factory, ending, start, lost, junk):
    path = tmp_path_factory.getbasetemp() / f"damaged.{ending}"
    write_table(path, [ROW] * 3)
    whole = path.read_bytes()
    at = start * len(whole) // 1_000
    path.write_bytes(whole[:at] + junk + whole[at + lost :])
    try:
        assert read_labelled([path]).pairs
    except InputError as error:
        assert path.name in str(error)
