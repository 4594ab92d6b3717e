"""Evidence, findings and verdicts, with a classifier and an embedder that only count words."""

import zlib

import numpy as np
import pytest

from explicans.reasoning.check import evidence
from explicans.reasoning.check.claims import Statement
from explicans.reasoning.check.evidence import Index
from explicans.reasoning.check.features import claim_features, word_features
from explicans.reasoning.check.findings import examine
from explicans.reasoning.check.verdicts import Opinion, judge_claim, judge_text
from explicans.reasoning.queries import answer
from explicans.syntax.terms import content_keys
from explicans.text.layout import readings
from explicans.text.records import Passage
from explicans.text.sentences import split_sentences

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


def classify(questions):
    """Entailed where the premise has every word. Like a real one, it overlooks figures."""
    return np.array(
        [
            [0.98, 0.01, 0.01]
            if {key for key in content_keys(claim) if key.isalpha()} <= set(content_keys(premise))
            else [0.01, 0.98, 0.01]
            for premise, claim in questions
        ]
    )


def indexed(source=SOURCE, embed=embed):
    sentences = split_sentences(source)
    read = list(readings(source, sentences))
    return Index(sentences, read, [len(one.text.split()) for one in read], embed)


def found(text, source=SOURCE):
    return answer([examine(Statement.of(Passage(0, len(text), text)), indexed(source))], classify)[0]


def judged(text, source=SOURCE, support=None, contradiction=0.0):
    finding = found(text, source)
    doubts = [(word, 0.1 + 0.8 * features.new) for word, features in word_features(finding, [])]
    return judge_claim(finding, Opinion(support or finding.together[0], contradiction, lambda: doubts))


def test_distant_sentences_are_read_together():
    claim = judged("Ada Pike designed the $40 million bridge.")
    assert (claim.label, claim.doubted) == ("supported", [])
    assert {one.text for one in claim.evidence} == {
        "Ada Pike designed the bridge.",
        "The bridge cost $40 million.",
    }
    assert all(
        one.text == SOURCE[one.start : one.end] and one.text[:-1] in claim.reason for one in claim.evidence
    )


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
    checks = map(judge_text, ([sure], [sure, barely], [sure, open_], [open_, clash]))
    assert [(one.label, one.support, one.unsure) for one in checks] == [
        ("supported", 0.9, False),
        ("supported", 0.6, True),
        ("unverified", 0.1, False),
        ("contradicted", 0.1, False),
    ]


def test_features_count_the_details_that_the_source_has_and_lacks():
    features = claim_features(found("In 1990 Ada Pike designed the bridge in Oslo."))
    # Six content words, of which Ada and Pike are details found, and 1990 and Oslo details missing.
    assert features.in_one_sentence == pytest.approx(4 / 6)
    assert features.share_of_details == pytest.approx(2 / 6)
    assert features.details_missing == pytest.approx(0.98 * np.log(3))


def test_a_rejected_bare_answer_is_quoted_as_its_claim_beside_what_answers_the_question():
    source, text = (
        "Ada designed the bridge. Bo Lindqvist Okoye sang.",
        "Bo Lindqvist Okoye designed the bridge.",
    )
    statement = Statement(Passage(0, 18, text[:18]), text, ((0, 18),) * len(text), bare=True)
    (finding,) = answer([examine(statement, indexed(source))], classify)
    claim = judge_claim(finding, Opinion(0.1, 0.9, list))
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
    assert claim.reason == 'The source says "Tents" under "The following are banned:".'
    assert indexed(source).readings[-1].lead is None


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


@pytest.mark.parametrize("text", ["I don't know.", "The document does not mention a bridge."])
def test_the_sources_silence_is_never_supported(text):
    claim = judged(text, support=0.9)
    assert (claim.label, claim.unsure) == ("unverified", True)
