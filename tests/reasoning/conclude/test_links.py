from math import log

import pytest

from explicans.reasoning.conclude.links import (
    MARKS,
    MEASURES,
    marks,
    measures,
    stray,
    stutters,
    terms,
    words_of,
)
from explicans.reasoning.conclude.rejection import doubt, flaw, merges

HERON = ["A heron is a kind of bird.", "Birds have hollow bones."]
RULE = ["if it rains, it gets wet", "it rains"]
APART = ["the moon orbits the earth", "bread is made from flour"]


def test_a_word_is_matched_in_any_form():
    assert terms("Leaves evaporate in zorbs.") == terms("the evaporation of a leaf")[::-1] + terms("zorb")
    assert terms("no kind of it is there") == []
    assert terms("1234567 metres") != terms("1234568 metres")
    assert words_of("It can't, and won't.") == ("it", "can", "not", ",", "and", "will", "not")


def test_a_premise_is_stray_unless_a_run_of_shared_words_reaches_it():
    assert stray(["ice melts", "salt stings", "salt melts snow"]) == []
    assert stray(["ice melts", "salt stings", "salt is white", "snow melts"]) == [1, 2]


def test_marks_say_who_shares_a_word_and_where():
    first, second, drawn = marks(HERON, "herons have long bones")
    assert first[1] == (3, 9, 15, 20)  # "heron" opens the conclusion
    assert first[-1] == (2, 9, 16, 19)  # "bird" opens the other premise, and is dropped
    assert second[2] == (1, 10, 15, 19)  # "hollow" is nowhere else
    assert drawn == [(8, 9, 15, 23), (5, 14, 15, 19), (6, 14, 15, 19), (8, 10, 15, 25)]
    assert max(max(mark) for row in marks([*HERON, *APART, "x"], "x bones") for mark in row) < MARKS


def test_measures():
    found = measures(HERON, "a heron has no hollow teeth")
    assert len(found) == MEASURES
    expected = [0, log(2), log(2), 1 / 3, 0, log(2), log(2), 0, 0, 1, 1 / 3, 2 / 3, 1, 1 / 3, 1 / 2, 1, 1, 0]
    assert found == pytest.approx([*expected, 1 / 5, 0])
    assert len(measures(["it is"], "")) == MEASURES


def test_only_a_repeat_that_the_premises_lack_is_a_stutter():
    assert stutters("a heron has has bones", HERON)
    assert stutters("a heron has bones and a heron has wings", HERON)
    assert not stutters("a heron has bones and a heron has wings", ["a heron has bones", "a heron has wings"])


@pytest.mark.parametrize(
    ("premises", "draft", "reason"),
    [
        (HERON, "a heron has hollow bones", ""),
        (HERON, "a bird will have hollow bones", "the draft adds nothing to the words of premise 2"),
        (RULE, "it is wet", ""),
        (RULE, "it is not wet if it rains", "the draft adds nothing to the words of premise 1"),
        (HERON, "a heron has a", "the draft is garbled: it breaks off"),
        (HERON, "a heron heron has bones", "the draft is garbled: it repeats itself"),
        (HERON, "?", "no draft was written"),
        (APART, f"{APART[1]}, and {APART[0]}", "the draft only puts two premises side by side"),
    ],
)
def test_flaws(premises, draft, reason):
    assert flaw(premises, draft) == reason


def test_a_doubt_names_what_is_plainly_amiss():
    assert doubt(HERON, "a heron has sharp teeth") == "no premise speaks of 'sharp', 'teeth'"
    assert doubt(HERON, "a bone has herons").startswith("the verifier refused")


@pytest.mark.parametrize(
    ("premises", "text", "expected"),
    [
        (["Al owes Bo.", "Bo owes Cy."], "al owes cy and al owes bo", "repeats premise 1"),
        (["Al owes Bo.", "Bo owes Cy."], "bo owes cy and al owes cy", "repeats premise 2"),
        (["Elms shed leaves.", "Oaks shed leaves."], "elms and oaks shed leaves", ""),
        (["Most trees are tall.", "A yew is a tree."], "most yews are tall", 'moves "most"'),
        (["Most trees are tall.", "Tall things sway."], "most trees sway", ""),
        (["A yew is a tree.", "All trees grow."], "all yews grow", ""),
        (["Yews grow slowly in shade.", "Shade is cool."], "yews grow slowly", "adds nothing"),
        (["Vans over 3 m pay a toll.", "My van is 4 m long."], "my van pays a toll", ""),
    ],
)
def test_drafts_that_the_verifier_would_pass_are_ruled_out(premises, text, expected):
    assert expected in flaw(premises, text) and bool(flaw(premises, text)) == bool(expected)


def test_a_merger_keeps_every_word_and_joins_them():
    assert merges(["Elms shed leaves.", "Oaks shed leaves."], "elms and oaks both shed leaves")
    assert not merges(["Elms are trees.", "Trees need sun and rain."], "elms need sun and rain")
    assert not merges(["Al is a vet.", "Vets study.", "Vets work."], "al studies and works")


def test_a_latin_plural_links():
    assert not stray(["No fungi swim.", "A morel is a fungus."])


def test_words_are_one_term_by_their_stem_and_not_by_their_first_letters():
    for words in ("universe university", "community communism", "general generate", "product produce"):
        assert len(set(terms(words))) == 2
    for words in ("evaporates evaporation", "leaf leaves", "knife knives", "fungus fungi"):
        assert len(set(terms(words))) == 1
