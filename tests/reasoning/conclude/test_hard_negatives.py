from random import Random

import pytest

from explicans.reasoning.conclude.hard_negatives import Corrupter, negated
from explicans.reasoning.conclude.links import terms
from explicans.text.records import Step

STEP = Step(("frost is a kind of ice", "ice is harmful to large ferns"), "frost is harmful to large ferns")
OTHERS = [Step(("ferns grow in shade", "shade cools soil"), "ferns grow in cool soil"), STEP]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ice is cold.", "ice is not cold"),
        ("ice isn't warm", "ice is warm"),
        ("salt melts ice", "salt does not melt ice"),
        ("if ice is warm then it will melt", "if ice is warm then it will not melt"),
        ("cold ice", None),
    ],
)
def test_negated(text, expected):
    assert negated(text) == expected


def test_each_change_does_what_it_says():
    corrupt = Corrupter(OTHERS, Random(0))
    assert corrupt.opposed(STEP).conclusion == "frost is harmful to small ferns"
    assert {corrupt.swapped(STEP) for _ in range(20)} == {
        None,
        Step(STEP.premises, "large ferns is harmful to frost"),
    }
    assert corrupt.swapped(Step(STEP.premises, "frost and ice")) is None
    assert len(corrupt.dropped(STEP).premises) == 1
    for other in filter(None, [corrupt.replaced(STEP) for _ in range(20)]):
        assert len(set(other.premises) & set(STEP.premises)) == 1 and other.conclusion == STEP.conclusion


def test_a_step_always_changes_and_the_seed_decides_how():
    first, second = (
        [corrupt(STEP) for _ in range(200)] for corrupt in (Corrupter(OTHERS, Random(1)) for _ in "12")
    )
    assert first == second and STEP not in first and len(set(first)) > 30
    bare = Step(("it is", "so it is"), "it is")
    assert Corrupter([bare], Random(0))(bare).premises


@pytest.mark.parametrize("sharing", [False, True])
def test_mismatched_premises_share_a_word_only_on_request(sharing):
    corrupt = Corrupter(OTHERS, Random(0))
    found = list(filter(None, [corrupt.mismatched(STEP, sharing) for _ in range(20)]))
    assert found
    for own, other in (step.premises for step in found):
        assert own in STEP.premises and other not in STEP.premises
        assert bool(set(terms(own)) & set(terms(other))) == sharing
