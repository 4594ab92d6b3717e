import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans.text.json_linearization import record_lines


def read(value, **options):
    return [words for _, words in record_lines(json.dumps(value, **options))]


@pytest.mark.parametrize("indent", [None, 1])
def test_a_value_keeps_its_key_and_its_record(indent):
    depots = [
        {"orders": 388, "depot_name": "North", "fleet": {"vanCount": 4.0, "electric": True}},
        {"orders": 95, "depot_name": "South", "fleet": None},
    ]
    assert read({"depots": depots}, indent=indent) == [
        "depot name: North; depots: orders: 388",
        "depot name: North; depots fleet: van Count: 4; electric: yes",
        "depot name: South; depots: orders: 95; fleet: unknown",
    ]


def test_a_long_value_is_read_sentence_by_sentence_at_its_own_offsets():
    review = 'The caf\u00e9 was "fine", she said, and the coffee came quickly.\n'
    review += "The cake was dry and cost far too much for its size."
    text = json.dumps({"review": review})
    (first, said), (second, _) = record_lines(text)
    assert said == 'review: The caf\u00e9 was "fine", she said, and the coffee came quickly.'
    assert first.text == text[first.start : first.end] and second.text.startswith("The cake")


def test_a_sum_takes_its_records_currency():
    assert read({"total": 138.0, "items": 3, "currency": "EUR"}) == [
        "total: 138 EUR; items: 3; currency: EUR"
    ]


def test_json_lines_are_records_too():
    lines = record_lines('{"id": 1, "kg": 5}\n{"id": 2, "kg": 7}\n')
    assert [words for _, words in lines] == ["id: 1; kg: 5", "id: 2; kg: 7"]


@pytest.mark.parametrize("text", ["[1] The mill shut.", '{"a": 1} and more', "{a: 1}", "[" * 5_000, "[1]"])
def test_other_text_is_no_record(text):
    assert record_lines(text) == []


WORDS = st.from_regex(r"[a-z]{3,8}", fullmatch=True)
VALUES = st.recursive(
    WORDS | st.integers(0, 999), lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=30
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(WORDS, VALUES, min_size=1))
def test_no_key_or_value_is_lost(record):
    def words(value):
        if isinstance(value, dict):
            return [word for key, own in value.items() for word in (key, *words(own))]
        return [word for own in value for word in words(own)] if isinstance(value, list) else [str(value)]

    found = " ".join(read(record))
    assert all(word in found for word in words(record))
