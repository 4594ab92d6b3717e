import json
import shutil

from explicans.cli.evaluate import display_score


def test_a_score_has_its_interval_and_signature(cli, trained, toy_pairs):
    row = json.loads(cli("evaluate", trained("judge"), "--data", toy_pairs, "--rows=9", "--json").stdout)
    assert (row["name"], row["value"], row["interval"], row["n"]) == ("judge_accuracy_on_gold", 1, [1, 1], 9)
    assert row["signature"].endswith("|bootstrap:1000|seed:0")


def test_wide_columns_stay_apart(capsys):
    row = {
        "name": "x" * 40,
        "value": -0.00012345,
        "interval": (-1, 1),
        "n": 5,
        "chance": 0.5,
        "signature": "s",
        "control_name": None,
    }
    display_score(row)
    assert capsys.readouterr().out.split() == [
        "x" * 40,
        "-0.0001234",
        "[-1,",
        "1]",
        "n=5",
        "chance",
        "0.5",
        "s",
    ]


def test_the_output_never_replaces_the_data(cli, trained, toy_pairs, tmp_path):
    folder = shutil.copytree(toy_pairs, tmp_path / "data")
    test = folder / "test.csv"
    for data in ([folder], [folder / "dev.csv", test]):
        outcome = cli("evaluate", trained("judge"), *(f"--data={path}" for path in data), "-o", test)
        assert "the input" in outcome.stderr and outcome.status == 1
    assert test.read_text() == (toy_pairs / "test.csv").read_text()


def test_data_that_is_not_there(cli, trained, tmp_path):
    status, _, stderr = cli("evaluate", trained("judge"), "--data", tmp_path / "absent.csv")
    assert (status, len(stderr.splitlines())) == (1, 1)
    assert "absent.csv" in stderr


def test_a_scorer_that_would_go_unused_is_refused(cli, trained, toy_pairs):
    for model, option in [
        (trained("judge"), "--judge"),
        (trained("judge"), "--fluency"),
        (toy_pairs / "test.csv", "--fluency"),
    ]:
        status, stdout, stderr = cli("evaluate", model, "--data", toy_pairs, option, "other")
        assert (status, stdout) == (1, "")
        assert stderr.startswith(f"error: {option} ")


def test_intervals_from_a_few_rows_come_with_a_caution(cli, trained, toy_pairs):
    words = ("evaluate", trained("judge"), "--data", toy_pairs, "--rows")
    assert "the intervals are too narrow" in cli(*words, 29).stderr
    assert cli(*words, 30).stderr == ""
