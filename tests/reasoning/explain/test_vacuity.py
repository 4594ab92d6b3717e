import pytest

from explicans.reasoning.explain.vacuity import is_vacuous, quotes_both

PAIR = "A brown dog is running on the beach.", "An animal is outdoors."


@pytest.mark.parametrize(
    "explanation",
    [
        "An animal is outdoors.",
        "The dog runs on the beach",
        "A puppy is a rephrasing of a puppy.",
        "Sand is the same as sand.",
        "He cannot be sitting and sitting.",
    ],
)
def test_repetition_and_tautology_are_vacuous(explanation):
    assert is_vacuous(explanation, *PAIR)


@pytest.mark.parametrize(
    "explanation",
    [
        "A dog is an animal, and the beach is outdoors.",
        "Not every dog is brown.",
        "He cannot wear a hat and not wear a hat.",
    ],
)
def test_a_reason_is_not(explanation):
    assert not is_vacuous(explanation, *PAIR)


def test_quoting_both_inputs():
    assert quotes_both("If a brown dog is running on the beach then an animal is outdoors.", *PAIR)
    assert not quotes_both("A dog is an animal.", *PAIR)
