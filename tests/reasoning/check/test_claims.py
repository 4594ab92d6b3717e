import numpy as np
import pytest

from explicans.models.tagger import bundled_parser
from explicans.reasoning.check.claims import find_claims, unchecked
from explicans.reasoning.query_batching import answer
from explicans.text.sentences import split_sentences


def classify(questions):
    """Ada is a woman and a person, and nothing else is either."""
    return np.array([[1.0, 0, 0] if claim.startswith("Ada") else [0, 0, 1.0] for _, claim in questions])


def claims(text):
    return answer([find_claims(text, split_sentences(text), bundled_parser("cpu"))], classify)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada founded Acme and hired a cook.", ["Ada founded Acme", "Ada hired a cook."]),
        ("Profits rose, but costs fell.", ["Profits rose", "costs fell."]),
        ("Ada was born in Leeds and raised in York.", ["Ada was born in Leeds", "Ada was raised in York."]),
        ("Ada, who lives in Leeds, sells tea.", ["Ada lives in Leeds", "Ada sells tea."]),
        ("Acme sells tea and cake and employs a cook.", ["Acme sells tea and cake", "Acme employs a cook."]),
        (
            "Acme hired Ada. She sang. Its profits rose.",
            ["Acme hired Ada.", "Ada sang.", "Acme's profits rose."],
        ),
        ("Ada founded Acme. It sells tea.", ["Ada founded Acme.", "Acme sells tea."]),
        ("Key points\n\nAda sang. Who left?", ["Ada sang."]),
        ("Acme has offices in:\n- Leeds", ["Acme has offices in: Leeds"]),
        ("Not for sale:\n- tea\n- cake", ["Not for sale: tea", "Not for sale: cake"]),
        ("The following is free:\n- tea", ["tea is free"]),
        ("## Why Ada left\n\nAda sang.", ["Ada sang."]),
        ("Ada sang (Pike & Roe, 2019; Lee, 2020) [2, 3].", ["Ada sang."]),
        ("Pike et al. (2019) built a mill (Leeds, York).", ["Pike built a mill (Leeds, York)."]),
    ],
)
def test_each_claim_is_worded_to_be_read_alone(text, expected):
    found = claims(text)
    assert [one.text for one in found] == expected
    assert all(one.said.text == text[one.said.start : one.said.end] for one in found)


@pytest.mark.parametrize(
    "text",
    [
        "If profits rose and costs fell, Ada sang.",
        "Ada said profits rose and costs fell.",
        "Nobody came in and sang a song.",
        "Ada designed and built the mill.",
        'Ada sang "Profits rose and costs fell".',
    ],
)
def test_what_is_not_asserted_by_itself_is_not_split_off(text):
    assert [one.text for one in claims(text)] == [text]


@pytest.mark.parametrize(
    "text",
    ["Acme sells tea. It is likely that costs rose.", "She hired a cook. She left.", "Acme fell. He left."],
)
def test_a_pronoun_with_no_referent_stays(text):
    assert " ".join(one.text for one in claims(text)) == text


def test_words_map_back_to_the_text_and_an_unclear_pronoun_has_both_readings():
    _, second, third = claims("Acme built a mill. It sells tea and employs a cook.")
    assert second.alternatives == ("a mill sells tea", "Acme sells tea and employs a cook.")
    assert [second.place(0, 4).text, second.place(11, 14).text] == ["It", "tea"]
    assert (third.text, third.said.text) == ("Acme employs a cook.", "employs a cook.")


def test_sentences_that_make_no_claim_are_listed():
    text = "Sure! Ada sang. Who left?\n\nAcme sells:\n- tea\n\nKey points"
    assert [one.text for one in unchecked(text, split_sentences(text), claims(text))] == [
        "Sure!",
        "Who left?",
        "Key points",
    ]


def test_what_may_be_a_citation_is_listed_and_a_date_is_checked():
    text = "Ada sang (Leeds, 2019). Ada left (March, 1990)."
    assert [one.text for one in claims(text)] == ["Ada sang.", "Ada left (March, 1990)."]
    assert [one.text for one in unchecked(text, split_sentences(text), claims(text))] == ["(Leeds, 2019)"]
