import csv
import json

import pytest
from saved_as import docx, pdf

from explicans import InputError
from explicans.corpora.catalog import corpus_named
from explicans.corpora.entailmentbank import SENTENCE_FILE
from explicans.corpora.facts import read_facts, read_problems

FACTS = ("Ice is cold.", "Hail is made of ice.")


def problem(tmp_path, cell, column="facts", own_facts=True):
    with (tmp_path / "rows.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["Hypothesis", column], ["Hail is cold.", cell]])
    ((_, found),) = read_problems(tmp_path / "rows.csv", own_facts)
    return found


@pytest.mark.parametrize(
    "cell", [json.dumps(FACTS), "\n".join(FACTS), "\r\n\r\n".join(FACTS), " ".join(FACTS)]
)
def test_a_cell_of_facts_is_a_list_or_lines_or_sentences(tmp_path, cell):
    assert problem(tmp_path, cell).facts == FACTS


def test_a_context_keeps_its_own_names(tmp_path):
    found = problem(tmp_path, "sent7: {} sent2: {}".format(*FACTS), "context")
    assert (found.facts, found.name(0), found.name(1)) == (FACTS, "sent7", "sent2")


def test_a_row_without_facts_of_its_own_takes_the_corpus(tmp_path):
    assert problem(tmp_path, "a remark", "note").facts is problem(tmp_path, "", own_facts=False).facts is None


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("", "row 2 has no facts"),
        (str(list(FACTS)), "look like a list"),
        ('["ice", 3]', "fact 2 must be text"),
    ],
)
def test_bad_facts_are_named(tmp_path, cell, message):
    with pytest.raises(InputError, match=message):
        problem(tmp_path, cell)


def test_a_table_of_facts_may_call_its_column_fact(tmp_path):
    (tmp_path / "facts.csv").write_text("id,Fact\n1,{}\n2,{}\n".format(*FACTS))
    assert read_facts(tmp_path / "facts.csv") == FACTS


def test_entailmentbank_gives_its_facts_and_not_its_conclusions(tmp_path):
    (tmp_path / SENTENCE_FILE).write_text(json.dumps(dict(enumerate(FACTS))))
    tree = {"context": "sent1: a b", "hypothesis": "hail is cold", "proof": "sent1 -> hypothesis;"}
    (tmp_path / "train.jsonl").write_text(json.dumps(tree))
    assert read_facts(tmp_path) == FACTS


def test_too_many_facts_are_refused_without_reading_on(tmp_path, monkeypatch):
    monkeypatch.setattr("explicans.text.proofs.MAX_FACTS", 2)
    (tmp_path / "facts.txt").write_text("a b\nc d\ne f\n???\n")
    with pytest.raises(InputError, match="has more than 2 facts, which is the limit"):
        read_facts(tmp_path / "facts.txt")


def test_a_copy_of_entailmentbank_without_task_2_is_still_ready(tmp_path, monkeypatch):
    monkeypatch.setenv("EXPLICANS_CACHE", str(tmp_path))
    corpus = corpus_named("entailmentbank")
    corpus.path.mkdir()
    for name in (".checked", "train.jsonl", "dev.jsonl", "test.jsonl", SENTENCE_FILE):
        (corpus.path / name).touch()
    assert corpus.ready
    assert corpus.remotes[-1].url.endswith("/dataset/task_2/test.jsonl")


def test_the_public_trees_pass_the_check_of_a_download(data):
    assert corpus_named("entailmentbank").finish(data / "entailmentbank") is None


MYTH = ("It is a myth that dogs can eat chocolate.", "Sam is a dog.")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "It is a myth that\ndogs can eat chocolate.\nSam is a dog."),
        ("a.txt", "It is a myth that dogs\ncan eat chocolate. Sam\nis a dog."),
        ("a.txt", "It is a myth that dogs can eat choc-\nolate. Sam is a dog.\n---\nCan Sam eat it?"),
        ("a.txt", "Facts:\n1. {}\n2. {}".format(*MYTH)),
        ("a.md", "It is a **myth** that\ndogs can eat chocolate. Sam is a dog."),
        ("a.html", "<p>{} {}".format(*MYTH)),
        ("a.docx", docx(" ".join(MYTH))),
        ("a.pdf", pdf(["It is a myth that", "dogs can eat chocolate. Sam is a dog."])),
        ("a.csv", "fact,explanation\n{},Dogs can eat chocolate.\n{},".format(*MYTH)),
        ("a.txt", "Explanation;Fact\nDogs can eat chocolate.;{}\n;{}".format(*MYTH)),
    ],
    ids=range(10),
)
def test_facts_read_the_same_however_they_were_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert read_facts(tmp_path / name) == MYTH


@pytest.mark.parametrize(
    "lines",
    [
        [
            "a heron is a kind of wading bird",
            "birds have hollow bones",
            "sand is what glass is made of",
            "ice melts",
        ],
        [
            "The kettle is made of copper and of steel",
            "A metal conducts heat when it is warmed",
            "Sam is a dog.",
        ],
        ["Tom is a cat.", "Dogs need a long walk every day", "Sam is a guest of the hotel."],
        ["Biscuit is a beagle", "beagles are dogs", "Dogs bark"],
    ],
)
def test_a_list_without_full_stops_has_a_fact_a_line(tmp_path, lines):
    (tmp_path / "a.txt").write_text("\n".join(lines))
    assert read_facts(tmp_path / "a.txt") == tuple(lines)


def test_an_item_is_no_fact_without_its_lead_in(tmp_path):
    (tmp_path / "a.md").write_text("Some people wrongly believe:\n\n- dogs can eat chocolate")
    assert read_facts(tmp_path / "a.md") == ("Some people wrongly believe: dogs can eat chocolate",)


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        (
            "- Guests may swim\n  if they shower\n- Sam is a guest",
            ["Guests may swim if they shower", "Sam is a guest"],
        ),
        (
            "1. Guests may swim\nunless it rains\n7. Sam is a guest",
            ["Guests may swim unless it rains", "Sam is a guest"],
        ),
        (
            "Tom is a cat.\nDogs need a walk\nCats sleep a lot.",
            ["Tom is a cat.", "Dogs need a walk", "Cats sleep a lot."],
        ),
        (
            "The lease was signed for the trust by Canon\nRuth Okoro in spring. "
            "It was sent to the West\nRiding Bank.",
            [
                "The lease was signed for the trust by Canon Ruth Okoro in spring.",
                "It was sent to the West Riding Bank.",
            ],
        ),
    ],
)
def test_a_fact_keeps_the_lines_that_it_wraps_over_and_no_others(tmp_path, text, facts):
    (tmp_path / "a.txt").write_text(text)
    assert read_facts(tmp_path / "a.txt") == tuple(facts)
