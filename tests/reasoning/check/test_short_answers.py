import numpy as np
import pytest

from explicans.models.tagger import bundled_parser
from explicans.reasoning.check.claims import find_claims
from explicans.reasoning.query_batching import answer as run
from explicans.text.sentences import split_sentences


def statements(question, answer):
    def classify(pairs):  # only Marie is a woman, or a person
        return np.array([[1.0, 0, 0] if claim.startswith("Marie") else [0, 0, 1.0] for _, claim in pairs])

    return run([find_claims(answer, split_sentences(answer), bundled_parser("cpu"), question)], classify)[0]


@pytest.mark.parametrize(
    ("question", "answer", "claim"),
    [
        ("Who built the mill?", "Marie", "Marie built the mill."),
        ("Who built the mill?", "It was Marie.", "Marie built the mill."),
        ("Who built the mill?", "Marie did.", "Marie built the mill."),
        ("Who is the miller?", "The answer is Pierre.", "The miller is Pierre."),
        ("Who did Marie build the mill for?", "Pierre", "Marie built the mill for Pierre."),
        ("For whom did Marie build the mill?", "For Pierre.", "Marie built the mill for Pierre."),
        ("What does the mill produce in June?", "Barley", "The mill produces barley in June."),
        ("What did Marie give Pierre?", "A mill", "Marie gave Pierre a mill."),
        ("What is the tower made of?", "brick", "The tower is made of brick."),
        ("Which door is older?", "The blue one", "The blue door is older."),
        ("Which is older, the mill or the tower?", "The mill", "The mill is older than the tower."),
        ("When did the mill close?", "1968", "The mill closed in 1968."),
        ("When did the mill close?", "3 May 1968", "The mill closed on 3 May 1968."),
        ("What time does the mill close?", "5 pm", "The mill closes at 5 pm."),
        ("The mill closed in which year?", "1968", "The mill closed in 1968."),
        ("Where is the mill?", "Oslo", "The mill is in Oslo."),
        ("Where is Marie from?", "From Oslo", "Marie is from Oslo."),
        ("How many people did the mill employ?", "45", "The mill employed 45 people."),
        ("How many people were injured?", "None", "No people were injured."),
        ("How many dogs are there in the mill?", "3", "3 dogs are there in the mill."),
        ("What share of the visitors are children?", "40%", "40% of the visitors are children."),
        ("How tall is the tower?", "32 metres", "The tower is 32 metres tall."),
        ("How old was Marie when she married?", "34", "Marie was 34 when she married."),
        ("How long did the work take?", "3 years", "The work took 3 years."),
        ("How long has Marie lived in Oslo?", "3 years", "Marie has lived in Oslo for 3 years."),
        ("Why did the mill close?", "A flood", "The mill closed because of a flood."),
        ("Why did the mill close?", "Because it flooded.", "The mill closed because it flooded."),
        ("Why did the mill close?", "The river flooded.", "The mill closed because the river flooded."),
        ("Did the mill close in 1968?", "yes", "The mill closed in 1968."),
        ("Didn't the mill close?", "No, it didn't.", "The mill did not close."),
        ("Did the mill close in May?", "No, in June.", "The mill did not close in May, but in June."),
        ("Is the mill in Oslo free?", "No.", "The mill in Oslo is not free."),
        ("Is there a tower?", "No", "There is not a tower."),
        ("Were any people injured?", "No", "It is not true that any people were injured."),
        ("Is the door red or blue?", "Blue", "The door is blue."),
        ("When did Marie build the mill?", "It was built in 1921.", "The mill was built in 1921."),
        ("When did Marie build the mill?", "She resigned in 1921.", "Marie resigned in 1921."),
        ("When did the mill close?", "The tower closed in 1968.", "The tower closed in 1968."),
        ("Did all the dogs close the door?", "**No**", "It is not true that all the dogs closed the door."),
        ("Name the miller.", "Pierre", 'The answer to the question "Name the miller." is: Pierre.'),
        ("Who and when?", "Pierre", 'The answer to the question "Who and when?" is: Pierre.'),
    ],
)
def test_an_answer_is_said_as_the_claim_that_it_makes(question, answer, claim):
    assert [one.text for one in statements(question, answer)] == [claim]


def test_a_verdict_and_its_reason_are_two_claims_with_places_in_the_answer():
    answer = " No, it closed in 1968."
    verdict, reason = statements("Did the mill close in 1950?", answer)
    assert (verdict.text, reason.text) == ("The mill did not close in 1950.", "the mill closed in 1968.")
    assert [one.said.text for one in (verdict, reason)] == ["No", "it closed in 1968."]
    assert verdict.place(13, 16).text == "No"
    assert [reason.place(*span).text for span in [(0, 8), (4, 15), (19, 23)]] == ["it", "it closed", "1968"]


@pytest.mark.parametrize("answer", ["Reseat the green connector.", "**Fast charger:** about 6 hours"])
def test_an_instruction_or_a_labelled_value_is_checked_as_it_stands(answer):
    assert [own.text for own in statements("What does error E30 mean?", answer)] == [answer]
