import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans.quantities import find_quantities
from explicans.quantities.arithmetic import derived
from explicans.quantities.values import Relation, judge


def verdict(claimed, stated, rule=False):
    (first,), (second,) = find_quantities(claimed), find_quantities(stated)
    return judge(first, second, rule)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2.5 million", "2,500,000"),
        ("two point five million", "2500000"),
        ("one hundred and twenty thousand", "120,000"),
        ("half a million", "500,000"),
        ("a quarter of a million", "250k"),
        ("two dozen", "twenty-four"),
        ("$1.2m", "1,200,000 dollars"),
        ("50 cents", "$0.50"),
        ("£3bn", "3 billion pounds"),
        ("a quarter", "25 per cent"),
        ("one in five", "20%"),
        ("3/4", "75%"),
        ("1½ hours", "90 min"),
        ("an hour and a half", "1 hour and 30 minutes"),
        ("two and a half days", "60 hours"),
        ("a decade", "ten years"),
        ("6 feet 2 inches", "74 inches"),
        ("2.4 km", "2,400 metres"),
        ("3 square kilometres", "300 ha"),
        ("2 m³", "2,000 litres"),
        ("36 km/h", "10 metres per second"),
        ("-40 °C", "minus 40 degrees Fahrenheit"),
        ("100 °C", "212°F"),
        ("3 kWh", "3,000 watt-hours"),
        ("2 TB", "2,000 gigabytes"),
        ("$100 a month", "$1,200 per year"),
        ("50 basis points", "0.5 percentage points"),
        ("10\u201320 kg", "between 10,000 and 20,000 grams"),
        ("$2 to 3 million", "between $2,000,000 and $3,000,000"),
        ("2021-03-04", "March 4th, 2021"),
        ("the twenty-first of June 1999", "21/06/1999"),
        ("Q3 2019", "the third quarter of 2019"),
        ("15:30", "3:30 p.m."),
        ("a quarter to four in the afternoon", "15:45"),
        ("noon", "12 pm"),
        ("half past three", "15:30"),
        ("warmed by 2 °C", "3.6 °F warmer"),
        ("limit warming to 1.5 °C", "a rise of 2.7 °F"),
        ("a drop to 2 °C", "it fell to 35.6 °F"),
        ("0.2 °C per decade", "0.36 °F a decade"),
        ("100 Mbps", "100 megabits per second"),
        ("1 Gbit/s", "125 MB/s"),
        ("1 GB", "1,024 MB"),
        ("250 kcal", "250 calories"),
        ("500 ms", "half a second"),
        ("5 amps", "5,000 mA"),
        ("2 MG", "2,000 \u00b5g"),
        ("1 at night", "1 am"),
        ("11 at night", "23:00"),
        ("12 at night", "midnight"),
        ("a quarter to 12 in the morning", "11:45 am"),
        ("3 pm EST", "20:00 GMT"),
    ],
)
def test_two_spellings_of_one_value_bear_each_other_out(one, other):
    assert verdict(one, other) is verdict(other, one) is Relation.HOLDS


@pytest.mark.parametrize(
    ("claimed", "true", "false"),
    [
        ("more than 20 kg", "20.1 kg", "20 kg"),
        ("at least 20 kg", "20,000 g", "19.9 kg"),
        ("no more than 20", "20", "21"),
        ("under an hour", "59 minutes", "60 minutes"),
        ("18 or older", "18", "17"),
        ("about 500", "487", "387"),
        ("nearly 500", "487", "512"),
        ("just over 500", "512", "487"),
        ("hundreds of", "450", "45"),
        ("the majority", "51%", "half"),
        ("between 10 and 20 kg", "17.5 kg", "21 kg"),
        ("48%", "47.6%", "47.4%"),
        ("3.1 miles", "5 km", "5.2 km"),
        ("2 hours", "121 minutes", "140 minutes"),
        ("in 1921", "on 3 May 1921", "on 3 May 1922"),
        ("on 3 May", "3 May 1921", "4 May 1921"),
        ("in the 1920s", "1929", "1930"),
        ("in the early 1920s", "1921", "1928"),
        ("in the twelfth century", "1132", "1232"),
        ("before 1950", "31 December 1949", "1950"),
        ("by 1950", "June 1950", "1951"),
        ("after March 2020", "1 April 2020", "31 March 2020"),
        ("between 1990 and 1995", "1995", "1996"),
        ("in the late seventies", "December 1979", "1971"),
        ("in the 5th century BC", "450 BC", "550 BC"),
        ("before noon", "11:45 am", "1 pm"),
        ("warmed by 2 °C", "by 3.6 °F", "by 35.6 °F"),
        ("100 Mbps", "0.1 Gbps", "100 MBps"),
        ("250 calories", "1,046 kJ", "250,000 calories"),
        ("5 gallons", "22.7 litres", "6 gallons"),
        ("1 at night", "01:00", "1 pm"),
        ("after midnight", "1 am", "3 pm"),
        ("after 11 pm", "1 am", "10 pm"),
        ("between 10 pm and 2 am", "11 pm", "3 am"),
        ("between November and February", "in January", "in June"),
        ("3 pm EST", "8 pm GMT", "3 pm GMT"),
        ("03/04/2021", "3 April 2021", "04/03/2021"),
    ],
)
def test_a_claim_holds_on_one_side_of_its_edge_and_clashes_on_the_other(claimed, true, false):
    assert verdict(claimed, true) is Relation.HOLDS
    assert verdict(claimed, false) is Relation.CLASHES


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("on 3 May 1921", "in 1921"),
        ("on 3 May 1921", "on 3 May"),
        ("2,512,000", "2.5 million"),
        ("1,200", "1,230"),
        ("497", "about 500"),
        ("600", "more than 500"),
        ("up to 800 kg", "up to 600 kg"),
        ("3 to 6 days", "3 to 5 days"),
        ("$5", "€5"),
        ("5%", "5 percentage points"),
        ("5 kg", "5 km"),
        ("100 MHz", "100 Mbps"),
        ("1.5 °C", "2.7 °F"),
        ("$160 a day", "$20 an hour"),
        ("0.1 g", "100 mg/kg"),
        ("60 miles", "60 miles per hour"),
    ],
)
def test_what_the_values_do_not_settle_stays_open(claimed, stated):
    assert verdict(claimed, stated) is Relation.OPEN


def test_a_looser_bound_follows_from_a_fact_but_not_from_a_rule():
    assert verdict("over $40", "over $50") is Relation.HOLDS
    assert verdict("over $40", "over $50", rule=True) is Relation.OPEN


@pytest.mark.parametrize(
    ("written", "readings"),
    [("03/04/2021", ["3 April 2021", "4 March 2021"]), ("5 pounds", ["£5", "2.27 kg"])],
)
def test_an_ambiguous_spelling_bears_out_each_reading(written, readings):
    assert [verdict(one, written) for one in readings] == [Relation.HOLDS] * 2


@pytest.mark.parametrize(
    "text",
    [
        "COVID-19 and H1N1 on 5G",
        "version 3.2.1",
        "One may march on.",
        "a second attempt, a third party",
        "twice a week",
    ],
)
def test_names_and_idioms_are_no_quantities(text):
    assert find_quantities(text) == ()


def test_a_quarter_of_the_year_is_no_time_of_day():
    assert [one.wording for one in find_quantities("Sales rose in the quarter to 5 million.")] == [
        "5 million"
    ]


def test_a_list_shares_its_unit_and_offsets_are_the_texts_own():
    text = "In 1990,  twenty-one\nboxes weighed 12, 14 and 17.5 kg, for 1500 people."
    found = find_quantities(text)
    assert [text[one.start : one.end] for one in found] == [
        "In 1990",
        "twenty-one",
        "12",
        "14",
        "17.5 kg",
        "1500",
    ]
    assert [one.wording for one in found[2:5]] == ["12 kg", "14 kg", "17.5 kg"]
    assert [one.values[0].kind for one in found] == ["date", "count", *["kilogram"] * 3, "count"]


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("30 of the 120 seedlings", "25%", "30%"),
        ("640 pupils, of whom 160 walk", "a quarter", "a third"),
        ("from 200 to 250", "25%", "20%"),
        ("from 40% to 45%", "5 percentage points", "6 percentage points"),
        ("from 1990 to 2002", "twelve years", "twenty years"),
        ("from 9 am to 5:30 pm", "8.5 hours", "7 hours"),
    ],
)
def test_shares_changes_and_lengths_of_time_are_worked_out(text, true, false):
    (worked,) = derived(text)
    verdicts = [judge(find_quantities(one)[0], worked) for one in (true, false)]
    assert verdicts == [Relation.HOLDS, Relation.CLASHES]


PIECES = """0 1 7 31 60 99 0000 1921 2,000 2.5 1/0 ½ 25:61 12:30 99/99/0000 a half and to of from between the
May Feb 0th 3rd century million hundred twenty second $ % ° - , . / km per pm
past about before late Q1 noon"""


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(PIECES.split()), st.sampled_from(["", " ", " ", " "])), max_size=9))
def test_any_text_gives_quantities_that_lie_within_it(pieces):
    text = "".join(piece + space for piece, space in pieces)
    for one in (*find_quantities(text), *derived(text)):
        assert 0 <= one.start < one.end <= len(text)
        assert one.values and one.wording


@pytest.mark.parametrize("word", ["camps", "mugs", "dB", "Kim", "has", "MA", "pt", "ct", "us", "June"])
def test_a_word_is_no_unit_because_pint_can_spell_one_so(word):
    assert [value.kind for one in find_quantities(f"31 {word}") for value in one.values] == ["count"]


def test_a_change_of_temperature_is_a_difference():
    (change,), (claimed,) = derived("It rose from 10 °C to 12 °C."), find_quantities("by 3.6 °F")
    assert judge(claimed, change) is Relation.HOLDS
