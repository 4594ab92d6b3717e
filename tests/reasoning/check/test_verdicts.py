"""Evidence, findings and verdicts, with a judge and an embedder that only count words."""

import re
import zlib
from dataclasses import replace

import numpy as np
import pytest

from explicans.models.tagger import bundled_parser
from explicans.reasoning.check import evidence
from explicans.reasoning.check.claim_examination import Opinion, examine
from explicans.reasoning.check.claims import Statement
from explicans.reasoning.check.evidence import Index
from explicans.reasoning.check.source import source_lines
from explicans.reasoning.check.verdicts import Verdicts
from explicans.syntax.terms import content_keys, terms
from explicans.text.checks import check_of
from explicans.text.records import Passage
from explicans.text.visible import Visible

FILLER = "Rain fell on the hills again that week. " * 30
SOURCE = (
    f"Ada Pike designed the bridge. She studied in Leeds. {FILLER}"
    f"The bridge cost $40 million. {FILLER}A physician lives nearby."
)


def embed(texts):
    vectors = np.zeros((len(texts), 512), np.float32)
    for row, text in enumerate(texts):
        for key in content_keys(text.replace("physician", "doctor")):
            vectors[row, zlib.crc32(key.encode()) % 512] += 1
    return vectors


def opinion(finding):
    """Supported where what is read has every word. Like a real judge, it overlooks figures."""
    known = set(content_keys(" ".join(finding.chunks)))

    def support(claim):
        return 0.98 if {key for key in content_keys(claim) if key.isalpha()} <= known else 0.01

    doubts = [
        (word, 0.05 + 0.9 * (word.is_content and word.key not in known))
        for word in terms(finding.statement.text)
    ]
    mended = support(finding.mended) * (finding.mended != finding.reckoned)
    return Opinion(support(finding.reckoned), 0.0, mended, doubts.copy, finding.gathered)


def indexed(source=SOURCE, embed=embed):
    lines = source_lines([source] if isinstance(source, str) else source, lambda texts: [False] * len(texts))
    return Index(lines, [len(line.text.split()) for line in lines], embed)


def stated(text):
    return Statement.of(Passage(0, len(text), text)) if isinstance(text, str) else text


def found(text, source=SOURCE):
    return examine(stated(text), indexed(source), bundled_parser("cpu"))


def judged(text, source=SOURCE, threshold=0.5, cited=(), **fixed):
    def judge(findings, quick=False):
        return [opinion(own)._replace(**fixed) for own in findings]

    verdicts = Verdicts(indexed(source), judge, bundled_parser("cpu"), threshold, not isinstance(source, str))
    return verdicts.claims([replace(stated(text), cited=cited)])[0]


def test_distant_sentences_are_read_together():
    claim = judged("Ada Pike designed the $40 million bridge.")
    assert (claim.label, claim.doubted) == ("supported", [])
    assert {one.text for one in claim.evidence} == {
        "Ada Pike designed the bridge.",
        "The bridge cost $40 million.",
    }
    assert all(one.text == SOURCE[one.start : one.end] for one in claim.evidence)
    assert claim.reason == "The source says so in the same words, across 2 sentences."


def test_a_pronoun_in_the_source_is_read_with_its_referent():
    index = indexed()
    assert index.premise(index.with_referents([1])) == "Ada Pike designed the bridge. She studied in Leeds."


def test_a_sentence_is_found_by_meaning_alone():
    assert judged("There is a doctor.").evidence[0].text == "A physician lives nearby."


def test_sentences_are_embedded_once_and_of_a_long_source_only_some(monkeypatch):
    monkeypatch.setattr(evidence, "EMBEDDED_WHOLE", 100)
    seen = []
    source = "".join(f"Crate {number} holds pears. " for number in range(400))
    index = indexed(source, lambda texts: seen.extend(texts[1:]) or embed(texts))
    assert [index.search(f"Crate {number} is full.")[0].at for number in (399, 7)] == [399, 7]
    assert len(set(seen)) == len(seen) < 150


def test_an_addition_is_unverified_and_named():
    claim = judged("Ada Pike designed the bridge with her twin brother.")
    assert (claim.label, claim.doubted) == ("unverified", [Passage(38, 50, "twin brother")])
    assert claim.reason == (
        'No support was found for "twin brother"; the nearest passage says "Ada Pike designed the bridge".'
    )


def test_a_wrong_figure_is_contradicted_though_the_classifier_accepts_it():
    claim = judged("The bridge cost $14 million.")
    assert (claim.label, [one.text for one in claim.doubted]) == ("contradicted", ["$14 million"])
    assert claim.reason == 'The claim says "$14 million", but the source says "The bridge cost $40 million".'
    assert claim.support < 0.25


def test_an_unrelated_claim_quotes_no_passage():
    assert judged("Otters eat clams.").evidence == []
    assert judged("Otters eat clams.").reason == 'Nothing was found in the source about "Otters eat clams".'


def test_a_long_passage_is_quoted_where_it_matters_with_its_cuts_marked():
    source = "mud " * 45 + "the tower is\nred " + "mud " * 45
    reason = judged("The tower is blue.", source, contradiction=0.9).reason
    assert reason.startswith('The claim says "blue", but the source says "... mud')
    assert "the tower is red" in reason
    assert reason.endswith(' ...".')


def test_a_text_is_as_good_as_its_weakest_claim():
    text = "Ada Pike designed the tall bridge."
    sure, barely, open_ = (judged(text, support=support) for support in (0.9, 0.6, 0.1))
    assert (sure.doubted, barely.label, barely.doubted[0].text) == ([], "supported", "tall")
    clash = judged(text, support=0.2, contradiction=0.9)
    texts = [sure], [sure, barely], [sure, open_], [open_, clash], []
    checks = [check_of(claims, [], [Visible(SOURCE)], Visible(text)) for claims in texts]
    assert [(one.label, one.support, one.unsure) for one in checks] == [
        ("supported", 0.9, False),
        ("supported", 0.6, True),
        ("unverified", 0.1, False),
        ("contradicted", 0.1, False),
        ("abstained", 1.0, False),
    ]


def test_a_rejected_bare_answer_is_quoted_as_its_claim_beside_what_answers_the_question():
    source, text = (
        "Ada designed the bridge. Bo Lindqvist Okoye sang.",
        "Bo Lindqvist Okoye designed the bridge.",
    )
    statement = Statement(Passage(0, 18, text[:18]), text, ((0, 18),) * len(text), bare=True)
    claim = judged(statement, source, support=0.1, contradiction=0.9)
    assert claim.doubted == [statement.said]
    assert claim.evidence[0].text == "Ada designed the bridge."
    assert claim.reason.startswith(f'The claim says "{text[:-1]}", but the source says "Ada designed')


def test_a_sentence_that_opens_with_a_possessive_may_name_the_next_ones_pronoun():
    index = indexed(f"Ada Pike spoke. Her brother, Sam, left. He was tired. {FILLER}")
    assert index.with_referents([2]) == [0, 1, 2]


def test_a_list_item_is_read_and_quoted_with_its_lead_in():
    source = f"{FILLER}\n\nThe following are banned:\n\n- Glass bottles\n- Tents\n\nDogs are welcome."
    claim = judged("Tents are banned.", source)
    assert [one.text for one in claim.evidence] == ["Tents", "The following are banned:"]
    assert judged("Tents are sold.", source).reason.endswith('"Tents" under "The following are banned:".')
    assert indexed(source).lines[-1].lead is None


@pytest.mark.parametrize("filler", ["", FILLER])
@pytest.mark.parametrize(
    "table",
    [
        "| Room | Rate per night | Balcony |\n|---|---|---|\n| Attic | $70 | No |\n| Garden | $95 | Yes |",
        "Room: Attic; Rate: $70 per night; Balcony: No\n\nRoom: Garden; Rate: $95 per night; Balcony: Yes",
    ],
)
def test_a_claim_that_names_a_row_is_read_against_that_row_alone(table, filler):
    finding = found("The Attic room has a rate of $95 per night.", f"{table}\n\n{filler}")
    premise = finding.index.premise(finding.read)
    assert premise.startswith("Room: Attic; Rate: $70 per night; no balcony") and "95" not in premise
    compared = found("The Attic room has the lowest rate of all rooms.", table)
    assert "Garden" in compared.index.premise(compared.read)


def test_a_line_is_read_with_its_speaker_or_its_heading():
    talk = "Ann: Hello. I paid.\nBo: Thanks.\nI left early.\nAnn: Fine."
    assert [line.text for line in indexed(talk).lines[1:4]] == [
        "Ann: I paid.",
        "Bo: Thanks.",
        "Bo: I left early.",
    ]
    plans = "## Basic\nIt has email. It costs $5.\n\nTeam plan\n\nIt has phone support."
    assert [line.text for line in indexed(plans).lines[2::2]] == [
        "Basic: It costs $5.",
        "Team plan: It has phone support.",
    ]


def test_a_value_is_not_credited_to_another_record():
    depots = ['{"depot": "North", "orders": 388}', '{"depot": "South", "orders": 95}']
    claim = judged("The South depot has 388 orders.", depots)
    assert (claim.label, claim.correction) == ("contradicted", "The South depot has 95 orders.")
    assert [(own.source, own.text) for own in claim.evidence] == [(1, depots[1][1:-1])]


def test_a_keys_unit_goes_with_its_figure():
    (line,) = indexed('{"total_usd": 2349.0, "weight_kg": 12, "birth_year": 1990, "room_count": 2}').lines
    assert line.text == "total: 2349 USD; weight: 12 kg; birth year: 1990; room count: 2"


def test_a_long_source_is_read_in_the_chunks_that_bear_on_the_claim():
    chunks = found("The bridge cost $40 million.", [FILLER * 4, SOURCE, FILLER * 4]).chunks
    assert len(chunks) <= 5 and any("$40 million" in chunk for chunk in chunks)


def test_the_threshold_sets_what_is_supported_but_never_passes_a_wrong_figure():
    text = "Ada Pike designed the bridge."
    assert [judged(text, threshold=own, support=0.6).label for own in (0.5, 0.7)] == [
        "supported",
        "unverified",
    ]
    assert judged("The bridge cost $14 million.", threshold=0.001).label == "contradicted"


@pytest.mark.parametrize(
    ("cited", "miscited", "reason"),
    [
        ((2,), False, "same words"),
        ((1, 2), False, "same words"),
        ((1,), True, "It rests on passage 2; no support for all of it was found in passage 1"),
        ((2, 4), True, "There is no passage 4"),
    ],
)
def test_a_citation_is_checked_against_its_own_passage(cited, miscited, reason):
    claim = judged("Otters eat clams.", ["Herons eat fish.", "Otters eat clams.", "Bees sting."], cited=cited)
    assert (claim.label, claim.miscited, claim.cited) == ("supported", miscited, list(cited))
    assert reason in claim.reason


def test_a_lone_text_has_no_passages_to_cite():
    assert not judged("Otters eat clams.", "Otters eat clams.", cited=(7,)).miscited


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        ("Ada Pike designed the bridge with her twin brother.", "Ada Pike designed the bridge."),
        ("In Oslo, Ada Pike designed the bridge.", "Ada Pike designed the bridge."),
        ("Ada Pike designed an elegant bridge.", "Ada Pike designed a bridge."),
        ("Ada Pike, a baker, designed the bridge.", "Ada Pike designed the bridge."),
        ("Bo Lindqvist designed the bridge.", "Ada Pike designed the bridge."),
        ("Engineer Maria Pike designed the bridge.", "Pike designed the bridge."),
        ("The bridge has lamps, rails and flags.", "The bridge has lamps and rails."),
        ("The bridge has flags, lamps and rails.", "The bridge has lamps and rails."),
        ("The bridge cost $14 million.", "The bridge cost $40 million."),
        ("Ada Pike designed the bridge as a result of a bet.", "Ada Pike designed the bridge."),
        ("Otters eat clams.", None),
        ("The bridge collapsed in a storm.", None),
    ],
)
def test_a_correction_is_the_least_change_that_passes(text, correction):
    claim = judged(text, f"{SOURCE} The bridge has lamps and rails.")
    assert claim.correction == correction
    assert check_of([claim], [], [Visible(SOURCE)], Visible(text)).corrected == (correction or text)


@pytest.mark.parametrize(
    ("source", "holds"),
    [
        ("The drug may lower the risk of stroke.", False),
        ("The drug may lower the risk of stroke. In this trial the drug did lower that risk.", True),
        ("The drug, which lowers the risk of stroke, may be sold soon.", True),
    ],
)
def test_what_the_source_only_hedges_is_not_supported(source, holds):
    claim = judged("The drug lowers the risk of stroke.", source, support=0.9)
    assert (claim.label == "supported") == holds != ('only as a possibility, with "may"' in claim.reason)


@pytest.mark.parametrize(
    ("source", "claim", "reckoned"),
    [
        (
            "Shipping is free on orders over $100.",
            "Shipping is free on a $150 order.",
            "on a order of over $100.",
        ),
        (
            "If a bag weighs more than 20 kg, it costs extra.",
            "A bag of 23 kg costs extra.",
            "of more than 20 kg",
        ),
        ("Shipping is free on orders over $100.", "Shipping is free on a $50 order.", "a $50 order"),
        ("More than 100 people came.", "150 people came.", "150 people"),
        ("The town has a population of over 9,000.", "The town has a population of 9,500.", "of 9,500"),
    ],
)
def test_only_a_rules_bound_covers_the_cases_within_it(source, claim, reckoned):
    assert reckoned in found(claim, source).reckoned


@pytest.mark.parametrize(
    ("source", "claim", "ranks"),
    [
        (
            "Aster costs $499. Borea costs $749.",
            "Borea is the cheapest.",
            ["$499 (the cheapest)", "$749 (not the cheapest)"],
        ),
        ("Ann is 31. Bo is 40. Cy is 12.", "Ann is younger than Bo.", ["31 (younger)", "40 (not younger)"]),
        (
            '[{"depot": "North", "vans": 3, "orders": 388}, {"depot": "South", "vans": 9, "orders": 95}]',
            "North has the most vans.",
            ["3 (not the most vans)", "9 (the most vans)"],
        ),
        ("Aster costs $499. Borea costs $499.", "Aster is the cheapest.", []),
        ("Aster weighs 2 kg. Borea weighs 3 kg.", "Aster is the cheapest.", []),
        ("Aster costs $499. Borea costs $749.", "Cirrus is the cheapest.", []),
    ],
)
def test_a_comparison_is_settled_by_the_figures_where_they_are_alike(source, claim, ranks):
    assert re.findall(r"\S+ \(.*?\)", " ".join(found(claim, source).chunks)) == ranks


@pytest.mark.parametrize(("name", "is_offered"), [("Ada Pike", True), ("Ada Lindqvist", False)])
def test_no_correction_keeps_a_name_that_the_source_lacks(name, is_offered):
    assert (
        bool(judged(f"{name} said the bridge cost $14 million.", support=0.9, mended=0.9).correction)
        == is_offered
    )
