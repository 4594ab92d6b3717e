import pytest

from explicans.models.tagger import bundled_parser
from explicans.reasoning.check.quantities import reckon
from explicans.text.records import Passage

CRATES = "The red crate weighs 12 kg and the blue crate weighs 30 kg."
MILL = "The mill opened on 3 May 1921 and closed in 1968."
PARCELS = "Three parcels weigh 12, 14 and 17.5 kilograms."


def reckoned(source, claim):
    return reckon(claim, [Passage(0, len(source), source)], bundled_parser("cpu"))


@pytest.mark.parametrize(
    ("source", "claim", "reworded"),
    [
        (CRATES, "The blue crate weighs more than 20 kg.", "The blue crate weighs 30 kg."),
        (CRATES, "The blue crate weighs over 10,000 g.", "The blue crate weighs 30 kg."),
        (CRATES, "The red crate does not weigh over 20 kg.", "The red crate does weigh 12 kg."),
        (CRATES, "The crates weigh 42 kg in total.", "The crates weigh 12 kg and 30 kg in total."),
        (CRATES, "The red crate is not 1,200 g.", "The red crate is 12 kg."),
        (
            "He did not sleep for 60 hours.",
            "He did not sleep for over two days.",
            "He did not sleep for 60 hours.",
        ),
        (MILL, "The mill opened in the 1920s.", "The mill opened on 3 May 1921."),
        (MILL, "The mill closed after 1900.", "The mill closed in 1968."),
        (
            PARCELS,
            "Every parcel weighs between 10 and 20 kilograms.",
            "At least one parcel weighs 12 kilograms.",
        ),
        (PARCELS, "No parcel weighs more than 20 kg.", "At least one parcel weighs 12 kilograms."),
        ("Profit was $4.2bn.", "Profit exceeded $4 billion.", "Profit was $4.2bn."),
        ("Sales rose from 200 to 250.", "Sales rose by 25%.", "Sales rose from 200 to 250."),
        (PARCELS, "The heaviest parcel weighs over 17 kg.", "At least one parcel weighs 17.5 kilograms."),
        (PARCELS, "Two of them weigh under 15 kg.", "At least one of them weigh 12 kilograms."),
        ("Sales went from 200 to 400.", "Sales doubled.", "Sales rose from 200 to 400."),
        ("Of the 80 who ran, 20 fell.", "A quarter of the runners fell.", "20 of the 80 runners fell."),
        ("It starts at 14:00 and ends at 15:30.", "It lasts 90 minutes.", "It lasts from 14:00 to 15:30."),
        ("Maria, 45, bakes.", "Maria is over 40 years old.", "Maria is 45 years old."),
    ],
)
def test_a_quantity_that_holds_takes_the_wording_of_the_evidence(source, claim, reworded):
    found = reckoned(source, claim)
    assert found.claim == found.mended == reworded
    assert [ground.relation for ground in found.grounds] == ["follows"]


@pytest.mark.parametrize(
    ("source", "claim", "mended", "wrong", "right"),
    [
        (CRATES, "The blue crate weighs 3,000 g.", "The blue crate weighs 30 kg.", "3,000 g", "30 kg"),
        (CRATES, "The red crate weighs over 20 kg.", "The red crate weighs 12 kg.", "over 20 kg", "12 kg"),
        (
            "Ana took 42 minutes, Ben 65 and Chloe 50.",
            "All three took under an hour.",
            "At least one of the three took 65 minutes.",
            "under an hour",
            "65",
        ),
        (MILL, "The mill closed before 1950.", "The mill closed in 1968.", "before 1950", "in 1968"),
        (
            PARCELS,
            "Each parcel is under 15 kg.",
            "At least one parcel is 17.5 kilograms.",
            "under 15 kg",
            "17.5 kilograms",
        ),
    ],
)
def test_a_clash_names_both_figures_and_is_mended_for_the_classifier(source, claim, mended, wrong, right):
    found = reckoned(source, claim)
    (clash,) = [ground for ground in found.grounds if ground.relation == "clashes"]
    assert (found.mended, clash.hypothesis.text, clash.premise.text) == (mended, wrong, right)


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (CRATES, "The red crate weighs 30 kg."),  # the classifier can tell whose figure that is
        (MILL, "The mill is old."),
        (MILL, "The mill did not close in 1950."),
        ("It cost $ 10, 000 in all.", "It cost $10,000."),
        (PARCELS, "The parcels weigh more than 13 kg."),
        (PARCELS, "Not every parcel weighs more than 13 kg."),
        ("Orders over $50 ship free.", "Orders over $40 ship free."),
        ("The ends were 4 and 9 km.", "They ranged from 4 to 12 km."),
        ("Bags must not exceed 23 kg.", "Bags may weigh at most 20 kg."),
    ],
)
def test_what_is_quoted_or_unsettled_is_left_to_the_classifier(source, claim):
    assert reckoned(source, claim) == (claim, claim, [])


@pytest.mark.parametrize(
    ("source", "claim", "words"),
    [(MILL, "The mill cost $900.", "$900"), ("The hall has 20 windows.", "Nine singers toured.", "Nine")],
)
def test_a_quantity_with_no_counterpart_is_unsupported_and_no_clash(source, claim, words):
    (ground,) = reckoned(source, claim).grounds
    assert (ground.relation, ground.premise, ground.hypothesis.text) == ("unsupported", None, words)


def test_grounds_lie_in_the_source_and_in_the_claim():
    source, claim = f"{MILL} Much later. {CRATES}", "In the 1960s the blue crate weighed 31 kg."
    evidence = [Passage(source.index(one), source.index(one) + len(one), one) for one in (CRATES, MILL)]
    grounds = reckon(claim, evidence, bundled_parser("cpu")).grounds
    assert [source[one.premise.start : one.premise.end] for one in grounds] == ["in 1968", "30 kg"]
    assert [claim[one.hypothesis.start : one.hypothesis.end] for one in grounds] == ["In the 1960s", "31 kg"]


@pytest.mark.parametrize(
    ("frame", "given", "claimed", "follows"),
    [
        ("The gap between the attic and the cellar was {}.", "10 °C", "50 °F", False),
        ("The gap between the attic and the cellar was {}.", "10 °C", "18 °F", True),
        ("The daily range is {}.", "10 °C", "18 °F", True),
        ("The daily range is {}.", "10 to 20 °C", "50 to 68 °F", True),
        ("The dose is {}.", "5 mg/kg", "5 mg", False),
        ("It was {}.", "\u201320 °C", "20 °C", False),
        ("It holds {}.", "8 Gb", "8 GB", False),
        ("He is {} tall.", "5 ft 11 in", "180 cm", True),
        ("It has {} cells.", "3 \u00d7 10⁶", "3 million", True),
        ("It weighs {} kg.", "2.5e-3", "0.0025", True),
        ("It left at {}.", "quarter to midnight", "23:45", True),
        ("It was tested on {}.", "05/06/2021 and sold on 13/07/2021", "6 May 2021", False),
    ],
)
def test_a_figure_is_read_with_all_that_qualifies_it(frame, given, claimed, follows):
    (ground,) = reckoned(frame.format(given), frame.format(claimed)).grounds
    assert (ground.relation == "follows") is follows
