from itertools import islice, permutations, product
from random import Random

import pytest

from explicans.corpora.synthetic_steps import FORMS, Lexicon, twins, written_out
from explicans.corpora.wordings import WORDINGS

TRUTH = {
    "true": lambda p: p,
    "false": lambda p: not p,
    "if": lambda p, q: not p or q,
    "if-not": lambda p, q: not p or not q,
    "if-both": lambda p, q, r: not (p and q) or r,
    "if-either": lambda p, q, r: not (p or q) or r,
    "unless": lambda p, q: p or q,
    "only-if": lambda p, q: p or not q,
    "anyone": lambda a, b: a <= b,
    "all-that": lambda a, b, c: a & b <= c,
    "most": lambda a, b: 2 * len(a & b) > len(a),
    "or": lambda p, q: p or q,
    "kind": lambda a, b: a <= b,
    "all": lambda a, b: a <= b,
    "only": lambda a, b: b <= a,
    "no": lambda a, b: not a & b,
    "some": lambda a, b: bool(a & b),
    "some-not": lambda a, b: bool(a - b),
    "is": lambda x, a: x in a,
    "is-not": lambda x, a: x not in a,
}
SETS = [{0}, {1}, {2}, {0, 1}, {0, 2}, {1, 2}, {0, 1, 2}]


def holds(form):
    """Whether the conclusion is true in every small world in which the premises are."""
    *premises, conclusion = statements = [one.split() for one in form.replace(">", ",").split(",")]
    letters = sorted({letter for one in statements for letter in one[1:]} - {"S"})
    if conclusion[0] in TRUTH:
        worlds = product(*([0] if x == "x" else [0, 1] if x.islower() else SETS for x in letters))
    else:  # comparisons, parts and causes are orders
        worlds = permutations(range(len(letters)))

    def true(statement, world):
        return TRUTH.get(statement[0], int.__gt__)(
            *(world[letters.index(x)] for x in statement[1:] if x != "S")
        )

    return all(true(conclusion, world) for world in worlds if all(true(one, world) for one in premises))


@pytest.mark.parametrize("form", [form for own in FORMS.values() for form in own if "acts" not in form])
def test_a_form_is_valid_and_its_fallacies_are_not(form):
    valid, *fallacies = written_out(form)
    assert holds(valid) and not any(map(holds, fallacies))


def test_held_out_wordings_are_held_out():
    def wordings(split):
        return {one for key, own in WORDINGS[split].items() for one in own.split("|")}

    for first, second in permutations(WORDINGS, 2):
        assert not wordings(first) & wordings(second)


def test_words_come_from_plain_statements_and_are_never_the_held_out_ones():
    rows = ["A newt is a kind of amphibian", "a canoe is a kind of boat", "a newt has moist skin"]
    lexicon = Lexicon.of([*rows, "heavy rain can cause floods", "vandalism causes damage", "newts swim"])
    assert (lexicon.nouns, lexicon.predicates) == (["amphibian", "newt"], ["have moist skin"])
    assert lexicon.events == ["damage", "floods", "heavy rain"] and not lexicon.suffices


def test_twins_are_seeded_and_know_their_conclusions():
    first, second = (list(islice(twins(Lexicon.written("dev"), "dev", Random(3)), 60)) for _ in "12")
    assert first == second and {one.family for one in first} == set(FORMS)
    for one in first:
        assert one.valid != one.fallacy
        assert one.valid.conclusion in one.right and one.fallacy.conclusion in one.wrong
