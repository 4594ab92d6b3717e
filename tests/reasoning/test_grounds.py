import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explicans.reasoning.asking import answer
from explicans.reasoning.grounds import find_grounds
from explicans.text.labels import LABELS

CAT = "A cat is sitting on a sofa."


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label", "expected"),
    [
        (CAT, "An animal is running.", "contradiction", [("sitting on a sofa", "running")]),
        (CAT, "A cat is not sitting.", "contradiction", [("sitting", "not sitting")]),
        (CAT, "A cat is running on a sofa.", "contradiction", [("sitting", "running")]),
        ("The lamp is off and a cat is waiting.", "The lamp is on.", "contradiction", [("off", "on")]),
        (CAT, "A dog is sitting.", "contradiction", [("cat", "dog")]),
        ("A blue van with a red door.", "A blue van with a blue door.", "contradiction", [("red", "blue")]),
        (CAT, "An animal is waiting for her dinner.", "neutral", [(None, "waiting for her dinner")]),
        (CAT, "A happy cat is sitting on an old sofa.", "neutral", [(None, "happy"), (None, "old")]),
        (CAT, "A cat is sitting under a sofa.", "neutral", [(None, "under a sofa")]),
        (
            "A girl leaps over a log.",
            "A child is jumping.",
            "entailment",
            [("girl", "child"), ("leaps", "jumping")],
        ),
        (CAT, "A cat is sitting.", "entailment", [("A cat is sitting on a sofa", "A cat is sitting")]),
        (CAT, "A cat is in a house.", "entailment", [("A cat is sitting on a sofa", "in a house")]),
    ],
)
def test_the_words_that_decide_the_label(compared, classify, premise, hypothesis, label, expected):
    (grounds,) = answer([find_grounds(*compared(premise, hypothesis), label)], classify)
    assert [(one.premise and one.premise.text, one.hypothesis.text) for one in grounds] == expected


WORDS = [
    "a",
    "The",
    "cat",
    "dog",
    "is",
    "sitting",
    "not",
    "on",
    "red",
    "and",
    "of",
    ",",
    ".",
    " \n",
    "7",
    "é",
    "(",
]
TEXT = st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join).filter(lambda t: any(map(str.isalnum, t)))


@settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
@given(premise=TEXT, hypothesis=TEXT, label=st.sampled_from(LABELS))
def test_any_pair_has_grounds_whose_offsets_are_right(compared, classify, premise, hypothesis, label):
    (grounds,) = answer([find_grounds(*compared(premise, hypothesis), label)], classify)
    assert grounds
    for ground in grounds:
        assert (ground.premise is None) == (label == "neutral")
        for text, words in ((premise, ground.premise), (hypothesis, ground.hypothesis)):
            assert words is None or text[words.start : words.end] == words.text != ""


@pytest.mark.parametrize("label", LABELS)
def test_a_long_pair_costs_few_questions(compared, classify, label):
    texts = [" and ".join(f"a {word}{number} is waiting" for number in range(60)) for word in "xy"]
    answer([find_grounds(*compared(*texts), label)], classify)
    assert sum(map(len, classify.calls)) <= 100


def test_questions_are_batched_and_none_is_asked_twice(classify):
    def line(*rounds):
        found = []
        for questions in rounds:
            found += (yield questions).argmax(1).tolist()
        return found

    kind, clash, other = ("a cat", "an animal"), ("red", "blue"), ("a cat", "a sofa")
    lines = [line([kind], [clash, other]), line(), line([kind, clash], [], [kind])]
    assert answer(lines, classify) == [[0, 2, 1], [], [0, 2, 0]]
    assert classify.calls == [[kind, clash], [other]]
