from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans.syntax.terms import content_keys, terms
from explicans.text.sentences import in_pieces, split_sentences


def texts(text):
    return [one.text for one in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Ames paid $3.5 million.", "The protein H2A.Z is small."],
        ['He said "I came.', 'I left."', '"Why?"', "Nobody knows."],
        ["It is the boys' room.", "They don't mind (much).", "Caf\u00e9s \U0001f600 shut!"],
    ],
)
def test_sentences_end_in_quotations_but_not_in_abbreviations(expected):
    assert texts(" ".join(expected)) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapped_lines_run_on_and_headings_and_items_do_not(newline):
    wrapped = f"The new bridge over the river was designed by engineer{newline}Ada Pike. It is long."
    text = newline.join(["# The bridge", "", wrapped, "", "Costs", "- steel, 4 tons", "1. Paint"])
    expected = ["The bridge", wrapped[:-12], "It is long.", "Costs", "steel, 4 tons", "Paint"]
    assert texts(text) == expected


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("aB1 .?\"'()\n\r\t-\u00a0\u201c\u0301\U0001f600", max_size=60))
def test_offsets_are_true_and_in_order(text):
    found = split_sentences(text)
    assert all(one.text == text[one.start : one.end] == one.text.strip() for one in found)
    assert all(a.end <= b.start for a, b in pairwise(found))
    assert [letter for one in found for letter in one.text if letter in "aB"] == [
        x for x in text if x in "aB"
    ]


@pytest.mark.parametrize("text", ["one two, three four; five six seven " * 20, "x" * 500])
def test_a_long_sentence_is_cut_into_pieces_and_none_is_lost(text):
    pieces = in_pieces(text, split_sentences(text), lambda some: [len(one) > 50 for one in some])
    assert max(len(one.text) for one in pieces) <= 50
    assert "".join(text[one.start : one.end] for one in pieces).replace(" ", "") == text.replace(" ", "")


def test_terms_match_across_inflection_accents_and_the_writing_of_numbers():
    assert content_keys("Two caf\u00e9s won 1,200 prizes") == content_keys(
        "the 2 Cafe\u0301 wins a 1200 prize"
    )
    assert [one.denies for one in terms("It didn\u2019t")] == [False, False, True]
    assert [one.is_name for one in terms("Then Ada left")] == [False, True, False]


@pytest.mark.parametrize(
    "mark",
    ["[1]", "[1][2]", "[2, 3]", "[^a]", "[citation needed]", "\u00b9", "\u30101\u2020a\u3011", "**", '"[4]'],
)
def test_a_note_after_the_stop_does_not_hide_a_sentences_end(mark):
    assert texts(f"It grew.{mark} Then it fell.{mark}") == [f"It grew.{mark}", f"Then it fell.{mark}"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The toll had risen to\n41. Rescue teams left.",
            ["The toll had risen to\n41.", "Rescue teams left."],
        ),
        ("The toll reached\n41. Teams left.", ["The toll reached\n41.", "Teams left."]),
        ("The toll fell to\n1. Teams left.", ["The toll fell to\n1.", "Teams left."]),
        ("It is safe at\n> 5 bar.", ["It is safe at\n> 5 bar."]),
        ("1. Go\n\nIt rose to\n2. It fell.", ["Go", "It rose to\n2.", "It fell."]),
        ("The steps are\n1. Wash\n2. Dry", ["The steps are", "Wash", "Dry"]),
        ("It is made of\n- steel\n- glass", ["It is made of", "steel", "glass"]),
        ("7. Wash\n   a) hands\n   b) feet\n8. Dry", ["Wash", "hands", "feet", "Dry"]),
        ("41. That is the toll.", ["41.", "That is the toll."]),
    ],
)
def test_only_a_list_makes_a_marker(text, expected):
    assert texts(text) == expected
