import numpy as np
import pyarrow as pa
import pytest

from explicans import InputError, Sentence
from explicans.text.conclusions import as_steps
from explicans.text.inputs import EXPLANATION, as_pairs, as_sentences, as_texts, checked_seed
from explicans.text.labels import parse_label
from explicans.text.records import Pair


@pytest.mark.parametrize(
    "given",
    [("a  b", "c\n"), [["a b", "c"]], Pair("a b", "c"), iter([("a b", "c")]), np.array([["a b", "c"]])],
)
def test_a_lone_pair_is_a_list_of_one(given):
    assert as_pairs(given) == [Pair("a b", "c")]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([("a", "b"), (" ", "b")], "pair 2: the premise is empty"),
        ([("a", None)], "pair 1: the hypothesis is empty"),
        ([("a", float("nan"))], "the hypothesis must be text, not float"),
        (["a", "b", "c"], "pair 1 must be a premise and a hypothesis, but has 3 items"),
        ([("a", "b"), "ab"], "pair 2 must be a list, not str"),
        ("ab", "the pairs must be a list"),
        (
            [{"premise": "a", "claim": "b"}],
            "row 1 has no hypothesis column .* its columns are 'premise', 'claim'",
        ),
        ([frozenset("ab")], "pair 1 must be a list, not frozenset"),
        (pa.table({"premise": ["a", None], "hypothesis": ["b", "c"]}), "row 2: the premise is empty"),
        ([("a" * 2_001, "b")], "the premise has 2,001 characters; the limit is 2,000"),
        ([("a\udcff", "b")], "not valid text"),
        ([Pair("", "b", place="x.csv, row 7")], "x.csv, row 7: the premise is empty"),
    ],
)
def test_a_bad_pair_is_named(given, message):
    with pytest.raises(InputError, match=message):
        as_pairs(given)


def test_text_at_the_limit_is_whole():
    assert as_texts("a" * 2_000, EXPLANATION) == ["a" * 2_000]
    assert as_sentences([["a"] * 250]) == [["a"] * 250]


def test_a_sentence_is_text_or_words_or_already_tagged():
    given = ["Ice melts.", ["it", "can't"], Sentence(["go"], ["v"])]
    assert as_sentences(given) == [["Ice", "melts", "."], ["it", "can't"], Sentence(["go"], ["V"])]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["a", ""], "sentence 2 is empty"),
        ([[]], "sentence 1 is empty"),
        ([["a", " "]], "sentence 1: word 2 is empty"),
        (["a", "b " * 251], "sentence 2 has 251 words; the limit is 250"),
        (Sentence(["a", "b"], ["O"]), "2 words and 1 roles"),
        ([3], "sentence 1 must be a list, not int"),
    ],
)
def test_a_bad_sentence_is_named(given, message):
    with pytest.raises(InputError, match=message):
        as_sentences(given)


@pytest.mark.parametrize("seed", [-1, 2**32, 1.5, "1", None])
def test_a_bad_seed(seed):
    with pytest.raises(InputError, match="the seed must be a whole number"):
        checked_seed(seed)


def test_labels_by_name_or_number():
    assert [parse_label(label) for label in (" Entailment", 1, 2.0)] == [
        "entailment",
        "neutral",
        "contradiction",
    ]
    with pytest.raises(InputError, match="the label 'maybe' is unknown; use entailment"):
        parse_label("maybe")


@pytest.mark.parametrize("text", ["???", "\U0001f600 \U0001f436", "_ - _", "\u200b"])
def test_text_with_no_word_is_refused_for_every_model(text):
    for check in (
        lambda: as_pairs(("A dog runs.", text)),
        lambda: as_texts(text, EXPLANATION),
        lambda: as_sentences(text),
        lambda: as_sentences([text.split()]),
        lambda: as_steps(["ice floats", text]),
    ):
        with pytest.raises(InputError, match="has no words"):
            check()


def test_punctuation_is_a_word_inside_a_sentence():
    assert as_sentences(["Why ?!", ["7", "%"]]) == [["Why", "?", "!"], ["7", "%"]]
