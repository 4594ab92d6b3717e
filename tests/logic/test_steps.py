"""Proofs, what is missing and conclusions, as a user reads them. No generator is needed for any."""

import pytest

from explicans import Prover
from explicans.logic.abduction import needs
from explicans.logic.theory import Theory
from explicans.models import unwrap
from explicans.models.tagger import bundled_parser
from explicans.reasoning.conclude.provenance import trace
from explicans.reasoning.conclude.soundness import ruling, sound_conclusion
from explicans.text.proofs import proof_row, remarks, row_proof


@pytest.fixture(scope="module")
def prover():
    found = Prover.load(device="cpu")
    yield found
    assert "concluder" not in vars(unwrap(found))


def test_figure_1_is_two_abstractions_and_a_unification(prover):
    facts = [
        "If a place is in summer, then it will have the most sunlight",
        "The northern hemisphere is a kind of hemisphere of earth",
        "a hemisphere of earth is a kind of place",
    ]
    (proof,) = prover.prove([("Northern hemisphere will have the most sunlight in summer", facts)])
    assert proof.proved
    assert [step.rule for step in proof.steps] == ["abstraction", "abstraction", "unification"]


def test_a_disproof_ends_in_the_denial(prover):
    (proof,) = prover.prove([("Hoot swims.", ["Tea is hot.", "No owls swim.", "Hoot is an owl."])])
    assert (proof.label, proof.proved) == ("disproved", False)
    assert proof.notation == "sent2 & sent3 -> denial: It is not true that Hoot swims.; "
    assert row_proof(proof.hypothesis, proof_row(proof)) == proof


def test_facts_that_contradict_one_another_are_named_and_the_rest_still_serve(prover):
    facts = ["Ann is tall.", "Ann is not tall.", "Bob is a vet.", "All vets are busy."]
    (proof,) = prover.prove([("Bob is busy.", facts)])
    assert (proof.label, proof.conflicts) == ("proved", (("Ann is tall.", "Ann is not tall."),))
    assert "contradict one another" in remarks(proof)[0]


def test_a_copy_of_a_contradicted_fact_proves_nothing(tools):
    facts = ["Ann is tall.", "Ann is not tall.", "Ann is tall and calm."]
    assert Theory.of(facts, "Ann is tall.", tools).settle() is None


def test_a_rewording_is_disclosed(prover):
    (proof,) = prover.prove([("Ann wears a coat.", ["Ann is a physician.", "Doctors wear coats."])])
    assert proof.proved
    assert set(proof.reworded[0]) == {"is a doctor", "is a physician"}


def test_a_chain_of_ten_steps_is_found_among_many_facts(prover):
    def word(number):
        return "z" + "".join("bcdfgklmnp"[int(digit)] + "o" for digit in str(number))

    facts = [f"Every {word(at)} is a {word(at + 1)}." for at in range(3000) if at % 20 != 19]
    facts += [f"A {word(at)} has a {word(3000 + at * 7 % 3000)}." for at in range(3000)]
    (proof,) = prover.prove([(f"Rex is a {word(1010)}.", [*facts, f"Rex is a {word(1000)}."])])
    assert (proof.label, len(proof.steps)) == ("proved", 10)


@pytest.mark.parametrize(
    ("facts", "claim", "expected"),
    [
        ("Adults can vote. | Sam is a student.", "Sam can vote.", ["Sam is an adult"]),
        ("Biscuit is a beagle. | Dogs need walks.", "Biscuit needs walks.", ["a beagle is a kind of dog"]),
        (
            "If the alarm rings and the door is open, the guard calls the police. | The cat is asleep.",
            "The guard calls the police.",
            ["the alarm rings", "the door is open"],
        ),
        ("Guests who have a key can swim. | Al is a guest.", "Al can swim.", ["Al has a key"]),
        ("Tea is hot.", "The moon is square.", []),
    ],
)
def test_what_is_missing_is_said_in_english(tools, facts, claim, expected):
    assert [own.text for own in needs(Theory.of(facts.split(" | "), claim, tools))] == expected


@pytest.mark.parametrize(
    ("premises", "expected"),
    [
        (
            "A snake is a kind of reptile. | No reptiles have fur.",
            ("a snake does not have fur", "abstraction", ()),
        ),
        ("Cats eat mice. | A mouse is a kind of rodent.", ("cats eat rodents", "abstraction", ())),
        (
            "Guests who have a key can swim. | Al is a guest. | Al has a key.",
            ("Al can swim", "unification", ()),
        ),
        ("Ann is taller than Bob. | Bob is taller than Carl.", ("Ann is taller than Carl", "chain", ())),
        (
            "If the fuse blows, the lamp fails. | The lamp does not fail.",
            ("the fuse does not blow", "elimination", ()),
        ),
        ("Plants need water. | Plants need light.", ("plants need water and light", "conjunction", ())),
        ("Owls hunt mice. | Tea is hot. | Hoot is an owl.", ("Hoot hunts mice", "abstraction", (1,))),
        ("Ann is a physician. | Doctors wear coats.", ("Ann wears coats", "abstraction", ())),
        ("Tea is hot. | Owls hunt mice.", None),
        ("Only members may vote. | Al is a member.", None),
    ],
)
def test_a_sound_conclusion_has_its_rule(tools, premises, expected):
    assert sound_conclusion(premises.split(" | "), tools) == expected


@pytest.mark.parametrize(
    ("premises", "conclusion", "fault"),
    [
        (
            "If the light is green and the road is clear, the gate opens. | The light is green.",
            "the gate opens",
            "'the road is clear'",
        ),
        ("Guests who have a key and paid a fee may swim. | Al has a key.", "Al may swim", "no premise meets"),
        ("The oven heats only if it is shut. | The oven is shut.", "the oven heats", "backwards"),
        ("Only citizens can vote. | Al is a citizen.", "Al can vote", "backwards"),
        ("Seeds need water to sprout. | The seeds have water.", "the seeds sprout", "backwards"),
        ("Only tenants may park here. | Ola is a tenant.", "Ola may not park here", "leave it open"),
        ("Not all boats have sails. | Punts are boats.", "not all punts have sails", "leave it open"),
        ("No owls swim. | Hoot is an owl.", "Hoot swims", "the opposite"),
        (
            "Things made of metal conduct heat. | The kettle is made of copper.",
            "the kettle conducts heat",
            "",
        ),
        ("Only members may vote. | Al is not a member.", "Al may not vote", ""),
    ],
)
def test_a_misused_rule_is_named(tools, premises, conclusion, fault):
    found = ruling(premises.split(" | "), conclusion, tools).fault
    assert fault in found and bool(found) == bool(fault)


def test_parts_are_traced_to_their_premises():
    drawn, *premises = bundled_parser("cpu", roles=True)(
        ["a heron has hollow bones", "A heron is a bird.", "Birds have hollow bones."]
    )
    found = [(part.text, part.role, part.premise) for part in trace(drawn, premises)]
    assert found == [("a heron", "ARG0", 0), ("has", "V", 1), ("hollow bones", "ARG1", 1)]
