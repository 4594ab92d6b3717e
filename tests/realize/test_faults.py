"""The rules that find faults, on sentences whose roles are given as in test_editing.py."""

import pytest

from explicans import Sentence
from explicans.models.tagger import bundled_parser
from explicans.realize.decoded_repair import filler, keeps, mending, setting_of
from explicans.realize.faults import faults as faults_of

PARSER = bundled_parser("cpu")


def sentence(text):
    spans = [part.split(":") for part in text.split(" | ")]
    pairs = [(word, name) for name, words in spans for word in words.split()]
    roles = [
        name if name in "VO" else f"ARG{name}" if name.isdigit() else f"ARGM-{name}" for _, name in pairs
    ]
    return Sentence([word for word, _ in pairs], roles)


def faults(sentence, *likes):
    return faults_of([sentence], PARSER, likes)[0]


MELTS = sentence("0:heat | V:causes | 1:ice to melt")


@pytest.mark.parametrize(
    "text",
    [
        "0:owls | MOD:can | NEG:not | V:chew",
        "1:clay | V:is | 2:what bricks are made of",
        "1:vitamin a | V:is | 2:a kind of nutrient",
        "0:goats eating shrubs | V:causes | 1:erosion",
        "1:tall ferns | V:means | 2:old ferns",
        "V:close | 1:the door",
        "1:an aluminum can | V:is | 2:a kind of container",
        "1:granite | V:is | 2:solid",
        "1:sap | V:moves | DIR:from cell to cell",
        "1:plant roots | V:grow | MNR:in amount",
        "1:river | V:means | 2:large stream",
        "O:does | 0:a fern | V:need | 1:shade | O:?",
    ],
)
def test_a_sound_sentence_passes(text):
    assert faults(sentence(text)) == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("O:a tall tree", "it has no verb"),
        ("1:old glacier | V:melts", "'glacier' needs an article"),
        ("1:nests | V:are | 2:the homes of owl", "'owl' needs an article"),
        ("1:a snow | V:falls", "'snow' takes no such article"),
        ("0:frost | V:harms | 1:every leaves", "'every' does not go with 'leaves'"),
        ("0:owls | V:eats | 1:mice", "'eats' should be 'eat'"),
        ("0:an owl | MOD:can | V:eats | 1:mice", "'can eats' should be 'can eat'"),
        ("1:a pin | V:be | 2:a tool", "'be' has no tense"),
        ("0:an owl | V:eating | 1:mice", "'eating' has no tense"),
        ("V:eats | 1:mice", "'eats' has no subject"),
        ("0:a owl | V:eats", "'a' should be 'an'"),
        ("0:a dogs | V:eat", "'a' does not go with 'dogs'"),
        ("0:an owl | V:eats | PRP:for to live", "'to' cannot follow 'for'"),
        ("0:an owl | V:eats | 1:mice and", "it ends at 'and'"),
        ("0:an owl | V:eats | 1:grey grey mice", "'grey' is doubled"),
        ("O:if | 0:an owl | V:eats | 1:mice", "'if' opens a clause, and no other follows"),
        ("0:a jar | V:contains", "'contain' needs something after it"),
        ("0:an owl | V:sleeps | 1:the mouse", "'sleep' takes no object"),
        ("1:an owl | O:is | V:arrived", "'arrive' has no passive"),
        ("1:ice | V:is | 2:a pond freezes", "'freezes' is a second verb, with nothing to join it"),
    ],
)
def test_a_fault_is_named(text, fault):
    assert faults(sentence(text)) == [fault]


def test_the_sentence_it_came_from_shows_what_a_new_verb_is_left_with():
    like, reached = (sentence(f"1:a bee | V:{verb} | 2:similar to a wasp") for verb in ("is", "means"))
    assert faults(reached, like) == ["'mean' may not take 'similar to a wasp'"]
    assert faults(sentence("1:a bee | V:looks | 2:similar to a wasp"), like) == []


def test_its_own_slips_are_not_held_against_what_is_made_of_it():
    assert faults(sentence("0:a owl | V:sees | 1:mice"), sentence("0:a owl | V:eats | 1:mice")) == []


def test_a_replaced_role_is_found_and_mended_as_an_edit():
    assert filler(MELTS, "ARG0", "warm winds cause ice to melt") == ["warm", "winds"]
    assert filler(MELTS, "ARG0", "warm winds cause snow to melt") == []
    assert keeps(MELTS, ["ARG0"], "winds cause ice to melt") and not keeps(MELTS, ["ARG0"], "winds melt ice")
    assert mending(MELTS, "V", "heat make ice to melt", PARSER).right.words == [
        "heat",
        "makes",
        "ice",
        "melt",
    ]
    assert not mending(MELTS, "V", "heat allows ice to melt", PARSER).needed


def test_a_filler_that_runs_on_is_not_mended():
    assert mending(MELTS, "ARG0", "old flames causes ice to melt", PARSER)
    assert mending(MELTS, "ARG0", "old flames " * 20 + "causes ice to melt", PARSER) is None


def test_a_new_verb_keeps_its_particle():
    passive = sentence("1:salt | O:is | V:stored")
    assert mending(passive, "V", "salt is breaks down", PARSER).right.words == [
        "salt",
        "is",
        "broken",
        "down",
    ]


@pytest.mark.parametrize(
    ("text", "role", "setting"),
    [
        ("0:owls | V:eat | 1:mice", "V", ("active", "")),
        ("1:glass | O:is | V:made | 2:of sand", "V", ("passive", "of")),
        ("1:hair | V:tends | 2:to curl", "V", ("active", "to")),
        ("1:mice | O:are | V:eaten | 0:by owls", "ARG0", ("by",)),
        ("0:owls | V:sleep", "ARG1", ()),
    ],
)
def test_a_setting_is_what_another_filler_must_suit(text, role, setting):
    assert setting_of(sentence(text), role) == setting
