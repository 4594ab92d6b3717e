import pytest

from explicans import Frame, Sentence, Span
from explicans.syntax.lexicon import lemma
from explicans.syntax.main_frame import assemble, head_of


def sentence(text, pos, *frames, auxiliaries=()):
    tagged = [Frame(tags.split().index("B-V"), tags.split()) for tags in frames]
    return assemble(text.split(), pos.split(), tagged, auxiliaries)


def test_a_clause_inside_an_argument_is_not_the_main_one():
    found = sentence(
        "if the cold ice melts seas rise",
        "IN DT JJ NN VBZ NNS VBP",
        "O B-ARG1 I-ARG1 I-ARG1 B-V O O",
        "B-ARGM-ADV I-ARGM-ADV I-ARGM-ADV I-ARGM-ADV I-ARGM-ADV B-ARG1 B-V",
    )
    assert found.roles == [*["ARGM-ADV"] * 5, "ARG1", "V"]
    assert found.heads == {"ARGM-ADV": "melt", "ARG1": "sea", "V": "rise"}
    assert found.frames[0].spans == [Span("ARG1", 1, 4, "ice"), Span("V", 4, 5, "melt")]


def test_a_light_verb_gets_its_subject_and_object_in_the_main_clause_only():
    tags = "O O O O B-ARGM-MOD B-V O B-ARGM-PRR O O O"
    found = sentence(
        "sadly , acid rain can have an effect on soil .", "RB other NN NN MD VB DT NN IN NN other", tags
    )
    assert found.roles == ["O", "O", "ARG0", "ARG0", "ARGM-MOD", "V", *["ARG1"] * 4, "O"]
    assert (found.heads["ARG0"], found.heads["ARG1"]) == ("rain", "effect")
    assert found.frames[0].tags == tags.split()


def test_an_auxiliary_is_never_the_main_verb():
    found = sentence("ice is melted", "NN VBZ VBN", "O B-V O", "B-ARG1 O B-V", auxiliaries={1})
    assert found.roles == ["ARG1", "O", "V"]
    assert [frame.predicate for frame in found.frames] == [1, 2]


def test_a_finite_verb_beats_a_wider_participle():
    found = sentence(
        "eating red ripe fruit birds sing",
        "VBG JJ JJ NN NNS VBP",
        "B-V B-ARG1 I-ARG1 I-ARG1 B-ARG0 O",
        "O O O O B-ARG0 B-V",
    )
    assert found.heads["V"] == "sing"


@pytest.mark.parametrize(("last", "verb"), [("O", "run"), ("B-ARG1", "eat")])
def test_of_equal_clauses_the_widest_wins_and_then_the_first(last, verb):
    frames = "B-ARG0 B-V O O O O", f"O O O B-ARG0 B-V {last}"
    assert sentence("dogs run and cats eat fish", "NNS VBP CC NNS VBP NN", *frames).heads["V"] == verb


def test_no_verb_gives_no_frame():
    assert sentence("cold water", "JJ NN") == Sentence(["cold", "water"], ["O", "O"], [], {})


@pytest.mark.parametrize(
    ("text", "pos", "verbs", "head"),
    [
        ("a kind of animal", "DT NN IN NN", [], "kind"),
        ("the water cycle", "DT NN NN", [], "cycle"),
        ("the earth 's tilted axis", "DT NN POS JJ NN", [], "axis"),
        ("in the sea", "IN DT NN", [], "sea"),
        ("to move rocks", "TO VB NNS", [1], "move"),
        ("melted ice", "VBN NN", [0], "ice"),
        ("similar to glass", "JJ TO NN", [], "similar"),
        ("very hot", "RB JJ", [], "hot"),
        ("because it rains", "IN PRP VBZ", [2], "rains"),
    ],
)
def test_heads(text, pos, verbs, head):
    words = text.split()
    assert words[head_of(Span("ARG1", 0, len(words)), words, pos.split(), verbs)] == head


@pytest.mark.parametrize(
    ("word", "pos", "expected"),
    [
        ("Leaves", "NNS", "leaf"),
        ("leaves", "V", "leave"),
        ("'s", "VBZ", "be"),
        ("froze", "VBD", "freeze"),
        ("hotter", "JJR", "hot"),
        ("gas", "NN", "gas"),
        ("1990s", "NNS", "1990s"),
    ],
)
def test_lemmas(word, pos, expected):
    assert lemma(word, pos) == expected
