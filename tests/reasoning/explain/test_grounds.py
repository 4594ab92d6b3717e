import pytest

from explicans import Passage
from explicans.reasoning.explain.grounds import Proposal, find_grounds
from explicans.reasoning.query_batching import answer
from explicans.text.records import Pair

CAT = "A cat is sitting on a sofa."


def found(classify, hypothesis, label, proposals):
    def at(text, words):
        return Passage(text.index(words), text.index(words) + len(words), words)

    made = [Proposal(at(hypothesis, own), [at(CAT, one) for one in given], p) for own, given, p in proposals]
    ((grounds, exclusive),) = answer([find_grounds(Pair(CAT, hypothesis, label), made)], classify)
    return [(one.premise and one.premise.text, one.hypothesis.text) for one in grounds], exclusive


@pytest.mark.parametrize(
    ("rival", "expected"), [(0.3, ([("sitting", "running")], True)), (0.01, ([("cat", "animal")], False))]
)
def test_a_clash_that_fails_gives_way_to_a_likely_rival_or_is_not_called_exclusive(classify, rival, expected):
    proposals = [("animal", ["cat"], 0.5), ("running", ["sitting"], rival)]
    assert found(classify, "An animal is running.", "contradiction", proposals) == expected


def test_rivals_that_all_fail_are_given_together(classify):
    proposals = [("animal", ["cat"], 0.5), ("waits", ["sitting"], 0.4)]
    expected = [("cat is sitting", "animal waits")], False
    assert found(classify, "An animal waits outside.", "contradiction", proposals) == expected


@pytest.mark.parametrize(
    ("proposals", "expected"),
    [
        ([("old", [], 0.9), ("happy", [], 0.8)], ["happy", "old"]),
        ([("old", [], 0.9), ("happy", [], 0.2)], ["old"]),
        ([("animal", [], 0.9), ("happy", [], 0.8)], ["happy"]),
        ([("animal", [], 0.9)], ["A happy animal is on an old sofa"]),
    ],
)
def test_what_the_premise_entails_is_not_called_unsupported(classify, proposals, expected):
    grounds, _ = found(classify, "A happy animal is on an old sofa.", "neutral", proposals)
    assert grounds == [(None, one) for one in expected]


@pytest.mark.parametrize(
    ("hypothesis", "proposals", "expected"),
    [
        (
            "An animal sits.",
            [("animal", ["sofa", "cat"], 1), ("sits", ["sitting"], 0.9)],
            [("cat", "animal")],
        ),
        ("An animal sits.", [("animal sits", ["cat", "sitting"], 1)], [("cat is sitting", "animal sits")]),
        ("An animal sits.", [("animal", ["sofa"], 1)], [("A cat is sitting on a sofa", "animal")]),
    ],
)
def test_a_source_entails_its_span_or_is_needed_for_it(classify, hypothesis, proposals, expected):
    assert found(classify, hypothesis, "entailment", proposals)[0] == expected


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


@pytest.mark.parametrize(
    ("label", "proposal", "expected"),
    [
        ("entailment", ("A cat is sitting on a couch", ["cat"], 1), ("sofa", "couch")),
        ("contradiction", ("sitting", ["cat"], 1), ("sofa", "couch")),
        ("neutral", ("cat", [], 1), (None, "couch")),
        ("neutral", ("on a couch", [], 1), (None, "on a couch")),
    ],
)
def test_a_lone_change_is_the_ground_unless_a_short_one_holds_it(classify, label, proposal, expected):
    assert found(classify, "A cat is sitting on a couch.", label, [proposal])[0] == [expected]
