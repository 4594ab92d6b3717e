"""`probes.infer`, on the bundled models and on a hand-made one."""

from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from explicans import InputError, SentenceVAE, probes
from explicans.probes.inference.atom_types import Atom, Sum, regrouped


@pytest.fixture(scope="module")
def vae():
    return SentenceVAE.load("semantic", device="cpu")


def drawn(model, premises, rule=None):
    step = probes.infer(model, model.encode(list(premises)), rule)
    return step.rule, model.decode(step.code[None])[0]


@pytest.mark.parametrize(
    ("rule", "step"),
    [
        ("abstraction", "a flute is a kind of instrument | instruments need care | flutes need care"),
        ("abstraction", "basil is a herb | she bought a pot of herbs | she bought a pot of basil"),
        ("abstraction", "a van is a vehicle | if a vehicle stalls, we walk | if a van stalls, we walk"),
        ("abstraction", "a quillon is a guard | a guard can rust | a quillon can rust"),
        ("abstraction", "socrates is a man | all men are mortal | socrates is mortal"),
        ("unification", "if it rains, the street gets wet | it rains | the street gets wet"),
        ("conjunction", "cats do not bark | cats eat fish | cats eat fish and do not bark"),
        ("chain", "debt causes stress | stress can cause illness | debt can cause illness"),
        ("chain", "if it rains, we stay | if we stay, the soup burns | if it rains, the soup burns"),
        ("chain", "cats eat mice | mice carry fleas | cats eat mice that carry fleas"),
        ("unification", "if the oven is hot, the bread will burn | the oven is hot | the bread will burn"),
        ("unification", "if someone is late, they must pay | the tenant is late | the tenant must pay"),
        (
            "conjunction",
            "a pike is a kind of fish | a pike has teeth | a pike is a kind of fish that has teeth",
        ),
    ],
)
def test_each_rule_in_either_order(vae, rule, step):
    *premises, conclusion = step.split(" | ")
    assert [drawn(vae, order) for order in permutations(premises)] == [(rule, conclusion)] * 2


def test_a_conjunction_keeps_the_order_given_and_its_verbs_agree(vae):
    assert drawn(vae, ["a nurse works late", "a baker works late"])[1] == "a nurse and a baker work late"
    assert drawn(vae, ["the chef peels onions", "the chef sings"])[1] == "the chef peels onions and sings"


def test_a_denied_condition_is_not_met(vae):
    with pytest.raises(InputError, match="unification does not fit"):
        drawn(vae, ["if the oven is hot, the bread will burn", "the oven is not hot"], "unification")


def test_a_rule_can_be_asked_for(vae):
    premises = "debt causes stress", "stress causes illness"
    assert drawn(vae, premises, "Conjunction")[1] == "debt causes stress and stress causes illness"


def test_more_premises_are_joined_on_and_an_idle_one_is_left_out(vae):
    premises = ["a bird is an animal", "tea is hot", "an animal needs food", "a wren is a kind of bird"]
    step = probes.infer(vae, vae.encode(premises))
    assert vae.decode(step.code) == ["a wren needs food"]
    assert {move.premise for move in step.moves} == {2, 3} and sum(move.words for move in step.moves) == 4


def test_a_conjunction_that_meets_a_condition_is_found_in_any_order(vae):
    premises = "if someone is tired and hungry, they are grumpy", "sam is tired", "sam is hungry"
    assert {drawn(vae, order) for order in permutations(premises)} == {("unification", "sam is grumpy")}


def test_nothing_is_decoded_and_the_result_is_near_the_conclusions_own_code(vae):
    *codes, own = vae.encode(
        ["a lease is a contract", "the end of a contract is sad", "the end of a lease is sad"]
    )
    blind = SimpleNamespace(blocks=vae.blocks, binder=vae.binder)
    assert np.linalg.norm(probes.infer(blind, codes).code - own) < 0.05 * np.linalg.norm(own)


def test_a_code_is_bound_again_as_it_was_and_a_blend_is_not_unbound(vae):
    z = vae.encode(["the old clerk has not filed two letters in the cabinet", "owls hunt at night"])
    atoms = vae.binder.unbind(z[0])
    assert [atom.form for atom in atoms if not atom.within] == ["the", "have", "not", "in", "the"]
    np.testing.assert_allclose(vae.binder.bind(atoms), z[0], atol=1e-2)
    assert vae.binder.unbind(z.mean(0)) == []


def test_a_shared_word_is_subtracted_and_an_unknown_part_keeps_its_whole_sum():
    a, b, c = np.eye(3)
    term, phrase = Sum(b), Sum(a + b + c)
    own, first, shared, last = (Atom("ARG1", "NN", within) for within in (term, phrase, phrase, phrase))
    given, same = [own, first, shared, last], [(own, shared)]
    np.testing.assert_allclose(regrouped([first, last], given, same)[0].within.meaning, a + c, atol=1e-9)
    np.testing.assert_allclose(regrouped([first], given, same)[0].within.meaning, a + b + c)


def test_where_no_rule_fits_the_result_is_a_guess(vae):
    premises = "the kidneys remove waste from the blood", "waste in the blood harms the heart"
    assert drawn(vae, premises)[0] == "informal"


def test_any_other_model_moves_whole_blocks(wide):
    step = probes.infer(wide, wide.encode(["wind causes rust", "heat causes wind"]))
    assert (step.rule, wide.decode([step.code])) == ("chain", ["heat causes rust"])
    assert [move.premise for move in step.moves] == [1, 0, 0]
    slots = SentenceVAE.load("slots", device="cpu")
    assert drawn(slots, ["a fish has gills", "a salmon is a kind of fish"]) == (
        "abstraction",
        "a salmon has gills",
    )
    assert drawn(slots, ["cats eat meat", "dogs eat meat"]) == ("conjunction", "cats and dogs eat meat")


def test_refusals(wide):
    codes = wide.encode(["wind causes rust", "heat needs frost"])
    for model, given, rule, message in [
        (wide, codes, None, "no rule fits"),
        (wide, codes[:1], None, "2 to 5 premises"),
        (wide, codes[:, :9], None, "width 9"),
        (wide, codes, "magic", "'magic' is unknown"),
        (wide, ["wind causes rust", "heat"], None, "pass vae.encode"),
        (SimpleNamespace(encode=wide.encode), codes, None, "is flat"),
    ]:
        with pytest.raises(InputError, match=message):
            probes.infer(model, given, rule)
