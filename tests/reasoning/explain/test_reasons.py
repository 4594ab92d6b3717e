import pytest

from explicans import Ground, Passage
from explicans.reasoning.explain.assertions import readings
from explicans.reasoning.explain.prompts import grounded, prompt
from explicans.reasoning.explain.reasons import Case, write_reasons
from explicans.text.records import Pair

CAT = "A cat is sitting on a sofa."


def ground(relation, given, claimed):
    return Ground(relation, given and Passage(0, 0, given), Passage(0, 0, claimed))


CLASH = Pair(CAT, "An animal is running."), [ground("clashes", "sitting", "running")]
KIND = Pair(CAT, "An animal is sitting."), [ground("follows", "cat", "animal")]
OPEN = (
    Pair(CAT, "A happy cat is waiting."),
    [ground("unsupported", None, one) for one in ("happy", "waiting")],
)
LEAPS = Pair("A girl leaps.", "A girl is sitting."), [ground("clashes", "leaps", "sitting")]
NEVER = Pair("A cat is never sitting.", "A cat is running."), [ground("clashes", "never sitting", "running")]
OWNS = Pair(CAT, "A cat has a bell."), [ground("unsupported", None, "bell")]


def reasons(case, drafts, classify, n=1, exclusive=True):
    def propose(wanted, numbers):
        return [drafts[numbers.start : numbers.stop] for _ in wanted]

    return [
        (one.text, one.basis)
        for one in write_reasons([Case(*case, {"leaps"}, exclusive)], propose, classify, n)[0]
    ]


@pytest.mark.parametrize(
    ("case", "draft"),
    [
        (CLASH, "A cat can't be sitting and running at the same time."),
        (CLASH, "Running is not the same as sitting."),
        (CLASH, "The cat is either sitting on a sofa or running."),
        (KIND, "A cat is a type of animal."),
        (KIND, "A cat sitting implies an animal sitting."),
        (OPEN, "Not all cats are happy."),
        (OPEN, "Just because a cat is sitting doesn't mean it is waiting."),
    ],
)
def test_a_true_draft_that_covers_the_ground_passes(classify, case, draft):
    assert reasons(case, [draft], classify) == [(draft, "generated")]


@pytest.mark.parametrize(
    ("case", "draft"),
    [
        (CLASH, "A cat is not an animal."),  # beside the ground, and false
        (CLASH, "A zebra cannot be sitting and running."),  # from neither text
        (CLASH, "A cat cannot be on a sofa and running."),  # half of the ground
        (CLASH, "Sitting is a form of running."),  # another relation
        (CLASH, "Sitting, running, who knows."),  # no form that can be checked
        (KIND, "An animal is a type of cat."),  # the wrong way round
        (KIND, "A cat is a rephrasing of an animal."),  # true one way only
        (KIND, "A cat is not an animal."),
        (KIND, "Cats is an animal."),
        (OPEN, "Not all cats are on a sofa."),
        (CLASH, "Sitting is not a running animal, but a cat."),
        (CLASH, "A cat cannot be sitting and running running."),
        (KIND, "A cat is a animal."),
        (KIND, "Cats are an animal."),
        (LEAPS, "A girl cannot be sitting and leaps."),
        (NEVER, "A cat cannot be sitting and running."),  # without the denial
        (OWNS, "Not all cats are a bell."),
        (OPEN, "A cat is not happy."),  # more than is known
    ],
)
def test_any_other_gives_way_to_the_plain_sentence(classify, case, draft):
    ((text, basis),) = reasons(case, [draft], classify)
    assert basis == "grounds"
    assert all(f'"{one.hypothesis.text}"' in text for one in case[1])


def test_things_that_merely_differ_are_not_said_to_exclude_each_other(classify):
    drafts = ["A cat cannot be sitting and running.", "Either sitting or running.", "Sitting is not running."]
    assert reasons(CLASH, drafts, classify, exclusive=False) == [(drafts[2], "generated")]


def test_the_classifier_has_the_last_word(classify):
    case = Pair(CAT, "An animal is sitting."), [ground("clashes", "cat", "animal")]
    assert reasons(case, ["A cat is not an animal."], classify) == [
        ('The premise says "cat", but the hypothesis says "animal".', "grounds")
    ]


def test_a_late_draft_is_reached_and_a_false_sentence_beside_it_is_dropped(classify):
    drafts = [*["A cat is not an animal."] * 9, "A cat is not an animal. Sitting is not running."]
    assert reasons(CLASH, drafts, classify) == [("Sitting is not running.", "generated")]


def test_every_ground_of_an_entailment_is_stated(classify):
    grounds = [ground("follows", "girl", "child"), ground("follows", "leaps", "jumping")]
    case = Pair("A girl leaps.", "A child is jumping."), grounds
    assert reasons(case, ["A girl leaps is jumping."], classify)[0][1] == "grounds"
    both = ["Leaping is jumping.", "A girl is a child."]
    assert reasons(case, both, classify) == [("A girl is a child. Leaping is jumping.", "generated")]
    assert reasons(case, both[1:], classify) == [
        ('A girl is a child. The premise says "leaps", which here implies "jumping".', "grounds")
    ]


def test_a_hypothesis_that_only_leaves_words_out_is_said_to_add_nothing(classify):
    def plain(hypothesis):
        return reasons((Pair(CAT, hypothesis), [ground("follows", CAT[:-1], hypothesis)]), [], classify)[0][0]

    assert plain("A cat sits").endswith("adds nothing to that.")
    assert plain("A sofa is on a cat").startswith("The premise as a whole")


def test_more_reasons_leave_the_first_as_it_was(classify):
    drafts = [
        "An animal cannot be sitting and running.",
        "Sitting is not running.",
        "",
        "Either sitting or running.",
    ]
    several = reasons(CLASH, drafts, classify, n=5)
    assert several[:1] == reasons(CLASH, drafts, classify) == [("Sitting is not running.", "generated")]
    assert [basis for _, basis in several] == ["generated"] * 3 + ["grounds"]


def test_each_place_to_split_is_tried():
    said = readings("A cat cannot be red and white and blue", "clashes", "a red and white cat", "a blue cat")
    assert [one[:2] for one in said] == [("red and white", "blue")]


def test_training_prompts_are_those_of_the_grounds():
    text = "Cats are lazy. A cat cannot be sitting and running."
    pair = Pair(CLASH[0].premise, CLASH[0].hypothesis, "contradiction", (text,))
    (example,) = grounded(pair)
    assert example.explanations == ("A cat cannot be sitting and running.",)
    assert example.focus == prompt(CLASH[1][0]) == "sitting / running"


@pytest.mark.parametrize(
    "opening", ["We cannot assume that", "There is no evidence that", "We don't know if"]
)
def test_a_reason_may_say_only_what_is_unknown(opening):
    (found,) = readings(f"{opening} the dog is tired", "unsupported", "A dog runs.", "The dog is tired.")
    assert (found.given, found.claimed) == ("", "the dog is tired")
