import json

import pytest

from explicans.corpora.rating_sheets import blank_row
from explicans.io.tables import read_table
from explicans.io.writing import write_table
from explicans.text.records import Pair


def sheet(path, ratings, order=slice(None)):
    """The last row's label is wrong."""
    labels = ["neutral"] * (len(ratings) - 1) + ["entailment"]
    rows = [
        blank_row(number, Pair(f"p {number}", "h", "neutral"), label, "why") | {"rating": rating}
        for number, (label, rating) in enumerate(zip(labels, ratings, strict=True))
    ]
    write_table(path, rows[order])
    return path


def scores(outcome):
    return {row["name"]: row["value"] for row in map(json.loads, outcome.stdout.splitlines())}


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_a_sheet_goes_out_is_rated_and_comes_back(ending, cli, trained, toy_pairs, tmp_path):
    path = tmp_path / f"sheet{ending}"
    export = ("ratings", "export", trained("words"), "--data", toy_pairs, "--rows", 4, "-o", path, "--fast")
    assert cli(*export).status == 0
    rows = [row.cells for row, _ in read_table(path, [])]
    assert [row["gold_label"] for row in rows] == ["entailment", "neutral", "contradiction", "entailment"]
    assert rows[0]["explanation"] == "a dog is a kind of animal"
    assert "row 2 has no rating, nor have 3 more rows" in cli("ratings", "score", path).stderr
    write_table(path, [row | {"rating": rating} for row, rating in zip(rows, [1, 0, 0.5, 1], strict=True)])
    assert scores(cli("ratings", "score", path, "--json"))["expl_correct_at_4"] == 62.5
    assert "may hold someone's ratings" in cli(*export).stderr


def test_a_file_of_answers_fills_the_sheet_in_the_order_of_the_data(cli, toy_pairs, tmp_path):
    (tmp_path / "theirs.csv").write_text(
        "premise,hypothesis,label,explanation\n"
        "the dog runs,the dog is tired,0,second\nThe dog runs.,an animal runs,0,first\n"
    )
    export = ("ratings", "export", tmp_path / "theirs.csv", "--data", toy_pairs / "train.csv", "--rows")
    cli(*export, 2, "-o", tmp_path / "two.csv")
    assert [row.cells["explanation"] for row, _ in read_table(tmp_path / "two.csv", [])] == [
        "first",
        "second",
    ]
    assert "has no answer to the pair in" in cli(*export, 3, "-o", tmp_path / "three.csv").stderr
    assert not (tmp_path / "three.csv").exists()


def test_people_are_averaged_whatever_their_order_and_notation(cli, tmp_path):
    first = sheet(tmp_path / "a.csv", ["Yes", "1 of 2", "0,25", "0"])
    second = sheet(tmp_path / "b.xlsx", [True, "100%", "3/4", "no"], slice(None, None, -1))
    assert scores(cli("ratings", "score", first, second, "--json")) == pytest.approx(
        {"expl_correct_at_4": 56.25, "expl_correct_at_4_right_label": 75, "rater_difference": 25}
    )
    assert "hold different rows" in cli("ratings", "score", first, sheet(tmp_path / "c.csv", [1, 1])).stderr
    assert "named twice" in cli("ratings", "score", first, first).stderr
    assert "is the input file" in cli("ratings", "score", first, second, "-o", second).stderr


@pytest.mark.parametrize("rating", [5, -1, "good", "nan", "1/0", "02-Jan"])
def test_a_rating_that_is_not_a_share_is_refused(rating, cli, tmp_path):
    outcome = cli("ratings", "score", sheet(tmp_path / "a.csv", [1, rating]))
    assert outcome.status == 1
    assert "row 3: the rating" in outcome.stderr
