"""Dicts and data frames go in under the column names of files."""

from io import StringIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from explicans import InputError, Sentence
from explicans.corpora.claims import given_cases
from explicans.corpora.facts import given_problems
from explicans.corpora.steps import given_chain, given_solved, given_steps
from explicans.text.inputs import EXPLANATION, as_pairs, as_sentences, as_texts, one_given
from explicans.text.proofs import Problem
from explicans.text.records import Pair, Step

SHAPES = {
    "dicts": lambda rows: rows,
    "a lone dict": lambda rows: rows[0],
    "a generator": iter,
    "a frame": pd.DataFrame,
    "a frame's row": lambda rows: pd.DataFrame(rows).iloc[0],
    "named tuples": lambda rows: pd.DataFrame(rows).itertuples(),
    "Arrow": pa.Table.from_pylist,
}
ROWS = [
    (as_pairs, {"id": 7, "Hypothesis": "b", "Sentence1": "a"}, ("a", "b")),
    (as_sentences, {"id": 7, "Text": "ice melts"}, "ice melts"),
    (lambda texts: as_texts(texts, EXPLANATION), {"premise": "a", "explanation_1": "b"}, "b"),
    (
        given_cases,
        {"response": "t", "retrieved_contexts": ["a", "b"], "user_input": "q"},
        (["a", "b"], "t", "q"),
    ),
    (given_steps, {"premise_2": "b", "premise_1": "a", "premise_3": None}, ["a", "b"]),
    (given_steps, {"premises": ["a", "b"]}, ["a", "b"]),
    (given_solved, {"conclusion": "c", "premises": ["a"]}, (["a"], "c")),
    (
        given_problems,
        {"facts": "Ice is cold.\n---\nTea is hot.", "hypothesis": "h"},
        ("h", ["Ice is cold.", "Tea is hot."]),
    ),
    (given_problems, {"hypothesis": "h", "id": 1}, "h"),
]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("read", "row", "plain"), ROWS)
def test_a_row_is_read_as_its_plain_form(read, row, plain, shape):
    assert read(SHAPES[shape]([row])) == read([plain])


def test_a_gap_in_a_frame_is_an_empty_cell():
    table = "premise_1,premise_2,premise_3\na,b,c\nd,e,\nf,,\n"
    for frame in (pd.read_csv(StringIO(table)), pd.read_csv(StringIO(table)).convert_dtypes()):
        assert given_steps(frame[:2].itertuples()) == [Step(("a", "b", "c")), Step(("d", "e"))]
        with pytest.raises(InputError, match="row 3: premise 2 is empty"):
            given_steps(frame)


def test_a_series_with_no_such_column_is_a_list():
    assert as_sentences(pd.Series(["a b", "c"], index=["x", "y"])) == [["a", "b"], ["c"]]
    assert as_pairs(pd.DataFrame({"x": ["a"], "y": ["b"]}).iloc[0]) == [Pair("a", "b")]


def test_a_record_or_a_frame_in_a_sources_place_is_the_source():
    record = {"source": "x", "claim": "y"}
    assert given_cases((record, "t"))[0].passages == ('{"source": "x", "claim": "y"}',)
    frame = pd.DataFrame({"beds": np.array([12, 3]), "open": [1.5, np.nan]})
    assert given_cases((frame, "t"))[0].passages == ('{"beds": 12, "open": 1.5}', '{"beds": 3, "open": null}')


def test_facts_may_be_a_frame_whose_fact_column_goes_first():
    frame = pd.DataFrame({"text": ["a remark"], "Fact": ["Ice is cold."]})
    assert given_problems(("h", frame)) == [Problem("h", ("Ice is cold.",))]


def test_a_chains_rows_are_named_by_their_step_column():
    frame = pd.DataFrame({"step": ["x", None], "premise_1": ["a", "@x"], "premise_2": ["b", "c"]})
    assert given_chain(frame).steps == {"@x": ("a", "b"), "@2": ("@x", "c")}


def test_a_sentences_own_dict_keeps_its_roles():
    sentence = Sentence(["ice", "melts"], ["ARG1", "V"])
    assert as_sentences(sentence.to_dict()) == [one_given(sentence.to_dict(), "")] == [sentence]


def test_twin_columns_that_differ_are_refused():
    with pytest.raises(InputError, match="'premise' and 'sentence1' both give the premise"):
        as_pairs({"premise": "a", "sentence1": "c", "hypothesis": "b"})


def test_a_named_index_is_a_column_and_a_frames_row_is_one_record():
    frame = pd.DataFrame({"class": ["Yoga"], "price": [8]})
    for source in (frame.set_index("class"), frame.iloc[0]):
        assert given_cases((source, "t"))[0].passages == ('{"class": "Yoga", "price": 8}',)
    assert given_cases((pd.Series(["a", "b"], ["x", "y"], name="text"), "t"))[0].passages == ("a", "b")


def test_two_hypotheses_are_not_a_hypothesis_and_its_fact():
    assert given_problems(["a", "b"]) == given_problems(pd.Series(["a", "b"])) == [Problem("a"), Problem("b")]
    assert given_problems(("a", "b")) == [Problem("a", ("b",))]
