import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans.text.limits import checked_text
from explicans.text.records import passage
from explicans.text.visible import Visible

INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff\u200e\u202c\ufe0f"


@pytest.mark.parametrize("character", INVISIBLE)
def test_an_invisible_character_parts_no_word(character):
    assert (
        Visible(f"in{character}effective").text
        == checked_text(f"in{character}effective", "")
        == "ineffective"
    )


@pytest.mark.parametrize(
    "word",
    [
        "in|effective",
        "be|cause",
        "nine|teen",
        "Wex|combe",
        "twenty-|five",
        "well-|known",
        "15-|year",
        "up-|to-date",
    ],
)
def test_a_word_that_a_line_broke_is_whole(word):
    broken = word.replace("-|", "|").replace("|", "-\n  ")
    assert Visible(f"A {broken} one.").text.split() == ["A", word.replace("|", ""), "one."]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text("ab \u200b\xad", max_size=20), st.data())
def test_offsets_lead_back_to_the_same_letters(text, data):
    shown = Visible(text)
    if shown.text:
        start = data.draw(st.integers(0, len(shown.text) - 1))
        own = passage(shown.text, start, data.draw(st.integers(start + 1, len(shown.text))))
        found = shown.restored(own)
        assert found.text == text[found.start : found.end] == found.text.strip(INVISIBLE)
        assert found.text.replace("\u200b", "").replace("\xad", "") == own.text
        assert (shown.offset(found.start), shown.offset(found.end)) == (own.start, own.end)
