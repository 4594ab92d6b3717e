"""The bundled checker on one text in the forms that people save it in."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from saved_as import docx, two_columns

from explicans import Checker, Explainer
from explicans.io.documents import read_document
from explicans.models import unwrap
from explicans.models.checker.pipeline import NoClaim
from explicans.reasoning.check.claims import unchecked
from explicans.text.checks import Case
from explicans.text.sentences import split_sentences
from explicans.text.visible import Visible

ARTICLE = [
    "The river broke its banks on Monday night, and by dawn the number of people hurt had risen to 14. "
    "A team of volunteers carried twenty-five families to the school in North Street.",
    "The old flood wall proved ineffective, and the council has promised to build a new one by 2027. "
    "The water warmed by 2 degrees Celsius as it stood in the fields.",
]
CLAIMS = {
    "The number of people hurt rose to 14.": "supported",
    "Volunteers moved 25 families.": "supported",
    "The flood wall was effective.": "contradicted",
    "The water warmed by 35.6 °F.": "contradicted",
    "The water warmed by 3.6 °F.": "supported",
}
PROSE = "\n\n".join(ARTICLE)
FORMS = {
    "a.txt": "\n\n".join(textwrap.fill(paragraph, 31) for paragraph in ARTICLE)
    .replace("ineff", "in\xadeff")
    .encode(),
    "a.md": PROSE.replace("flood wall", "**flood wall**").replace("ineff", "in\u200beff").encode(),
    "a.html": "".join(f"<p>{paragraph}</p>" for paragraph in ARTICLE).replace("ineff", "in&shy;eff").encode(),
    "a.docx": docx(*ARTICLE),
    "a.pdf": two_columns(PROSE, numbered=True),
}


@pytest.fixture(scope="module")
def checker():
    return Checker.load(device="cpu")


@pytest.mark.parametrize("name", FORMS)
def test_a_source_gives_the_same_verdicts_however_it_was_saved(checker, tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name])
    source = read_document(tmp_path / name, 10_000)
    found = checker.check([(source, claim) for claim in CLAIMS])
    assert dict(zip(CLAIMS, (one.label for one in found), strict=True)) == CLAIMS
    assert all(one.text == source[one.start : one.end] for check in found for one in check.claims[0].evidence)


@pytest.mark.parametrize(
    ("source", "text", "labels"),
    [
        (
            PROSE,
            "The number of people hurt had risen to\n41. A team of volunteers came.",
            ["contradicted", "supported"],
        ),
        (PROSE, "The river broke its banks.[1] The wall was effective.[2]", ["supported", "contradicted"]),
        ("The drug was effective.", "The drug was in\u200beffective.", ["contradicted"]),
        ("The drug was in-\neffective.", "The drug was effective.", ["contradicted"]),
        ("A bar has 250 kcal.", "A bar has 250 calories.", ["supported"]),
        ("The alarm rang at 1 at night.", "The alarm rang at 1 pm.", ["contradicted"]),
    ],
    ids=range(6),
)
def test_each_claim_gets_its_verdict_and_keeps_its_offsets(checker, source, text, labels):
    (found,) = checker.check((source, text))
    assert [claim.label for claim in found.claims] == labels
    assert all(
        one.text == text[one.start : one.end] for claim in found.claims for one in (claim, *claim.doubted)
    )


def test_a_speed_does_not_bear_out_a_frequency(checker):
    assert checker.check(("The link runs at 100 Mbps.", "The link runs at 100 MHz."))[0].label != "supported"


def test_an_explanation_is_that_of_the_visible_text():
    (found,) = Explainer.load(device="cpu").explain(
        ("The drug was in\u200beffective.", "The\u200b drug was effective.")
    )
    assert (found.label, found.grounds[0].premise.text) == ("contradiction", "in\u200beffective")
    assert found.grounds[0].hypothesis.start == len("The\u200b drug was ")


SENTENCES = [
    "The toll had risen to 41.",
    "Rescue teams, who came from Leeds, found twenty-five survivors and left.",
    "It grew.[1]",
    "Use the <script> tag.",
    "Wrap it in <s> or <title> marks.",
    "Is the ineffective wall still standing?",
    "Sure!",
    "The firm has offices in:",
    "Key points",
    "Ada sold the mill in 1921; Ben bought it back - at a loss - in 1930.",
    "No, it closed.",
]
MARKUP = ["{}", "**{}**", "> {}", "## {}", "- {}", "~~{}~~", "<div>{}</div>", "- " * 12 + "{}"]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    paragraphs=st.lists(
        st.tuples(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3), st.sampled_from(MARKUP)),
        min_size=1,
        max_size=3,
    ),
    width=st.integers(12, 90),
    hidden=st.lists(st.tuples(st.integers(0, 50), st.sampled_from("\xad\u200b\u2060")), max_size=3),
    ending=st.sampled_from([".txt", ".md"]),
    question=st.sampled_from([None, "Did the mill close?"]),
)
def test_every_word_is_in_a_claim_or_is_listed_as_not_checked(
    checker, tmp_path_factory, paragraphs, width, hidden, ending, question
):
    plain = [" ".join(sentences) for sentences, _ in paragraphs]
    forms = [form if ending == ".md" else "{}" for _, form in paragraphs]
    saved = "\n\n".join(
        form.format(textwrap.fill(text, width)) for text, form in zip(plain, forms, strict=True)
    )
    inside = [found.start() for found in re.finditer(r"(?<=[a-z]{2})[a-z]{2}(?!\w*>)", saved)]
    for at, character in sorted(hidden if inside else [], reverse=True):
        place = inside[min(at, len(inside) - 1)]
        saved = saved[:place] + character + saved[place:]
    (path := tmp_path_factory.getbasetemp() / f"text{ending}").write_text(saved)

    text = Visible(read_document(path, 10_000, list_struck=True)).text
    try:
        claims = unwrap(checker).statements(Case(("",), text, question))
    except NoClaim:
        claims = []
    parts = [
        *(part for one in claims for part in (one.said, one.lender) if part),
        *unchecked(text, split_sentences(text), claims),
    ]
    accounted = {word for part in parts for word in re.findall(r"\w+", part.text)}
    # Those that join two claims belong to neither.
    assert set(re.findall(r"\w+", " ".join(plain))) - accounted <= {"and", "who"}
