import csv
import json
import math

import numpy as np
import pytest
import sacrebleu

from explicans.models import unwrap
from explicans.models.concluder.base_method import Method
from explicans.models.concluder.verifier.pipeline import VerifierPipeline
from explicans.studies import conclusions
from explicans.studies.conclusions import within_one_premise

CAT = ["a cat is a kind of animal", "the animal sings outside"]
VERDICT = ["follows", "confidence", "reason", "unsure", "rule", "unused"]
TREE = {
    "id": "t1",
    "context": f"sent1: {CAT[0]} sent2: {CAT[1]} sent3: the sun melts ice",
    "proof": "sent1 & sent2 -> int1: cats sing; int1 & sent3 & sent1 -> int2: ice; int2 -> hypothesis; ",
    "hypothesis": "all is well",
}


@pytest.fixture
def conclude(cli, toy_concluder):
    return lambda *words, **options: cli("conclude", "--model", toy_concluder("latent"), *words, **options)


def rows(outcome):
    assert outcome.status == 0, outcome.stderr
    return [json.loads(line) for line in outcome.stdout.splitlines()]


def test_one_step_shows_its_check_and_its_parts(conclude):
    lines = conclude(*CAT).stdout.splitlines()
    assert lines[0] == "conclusion  a cat sings outside" and lines[1].startswith("rule  ")
    assert lines[2].endswith("premise 1") and lines[-1].endswith("premise 2")
    (row,) = rows(conclude(*CAT, "--set", "v=runs", "--json"))
    assert list(row) == ["premise_1", "premise_2", "conclusion", "parts", *VERDICT]
    assert {"text": "runs", "role": "V", "premise": None, "source_role": None, "fixed": True} in row["parts"]


def verifying(monkeypatch, chance):
    """With the solver silent, but for premises that contradict one another."""
    monkeypatch.setattr(VerifierPipeline, "probabilities", lambda _, steps: list(map(chance, steps)))
    monkeypatch.setattr("explicans.logic.theory.Theory.support", lambda *_, **__: None)


def test_it_says_that_nothing_follows_or_that_it_cannot_tell_and_why(conclude, monkeypatch):
    verifying(monkeypatch, lambda _: 0.2)
    first, second, *_ = conclude(*CAT).stdout.splitlines()
    assert (
        first.startswith("cannot tell: the verifier refused") and second == "best draft  a cat sings outside"
    )
    assert "nothing follows: premises 1 and 2 contradict" in conclude("ice melts", "ice does not melt").stdout
    (row,) = rows(conclude(*CAT, "--json"))
    assert (row["conclusion"], row["follows"], row["confidence"]) == ("a cat sings outside", False, 0.2)


def test_a_chain_goes_past_a_step_that_does_not_follow_and_carries_its_flag(conclude, monkeypatch):
    verifying(monkeypatch, lambda step: 0.2 if step.premises == tuple(CAT) else 0.9)
    monkeypatch.setattr("explicans.models.concluder.selection.flaw", lambda *_: "")
    monkeypatch.setattr("explicans.models.concluder.selection.merges", lambda *_: False)
    table = f"premise_1,premise_2\n{CAT[0]},{CAT[1]}\n{CAT[1]},{CAT[0]}\n@2,@1\n@3,@2\n@2,{CAT[0]}\n"
    found = rows(conclude("--chain", "-i", "-", "--json", stdin=table))
    assert [row["follows"] for row in found] == [False, True, False, False, True]
    assert found[3]["reason"] == "it rests on @3, which is not shown to follow" and found[3]["unsure"]
    assert "(cannot tell: it rests on @1, which" in conclude("--chain", "-i", "-", stdin=table).stdout


def test_json_lines_may_list_the_premises(conclude, tmp_path):
    (path := tmp_path / "in.jsonl").write_text(json.dumps({"premises": CAT}))
    assert rows(conclude("-i", path, "--json"))[0]["conclusion"] == "a cat sings outside"


def test_a_file_keeps_its_own_columns(conclude, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text(f"id;Premise 1;premise2;premise_3;conclusion\n7;{CAT[0]};{CAT[1]};;mine\n")
    assert conclude("-i", source, "-o", output).status == 0
    (row,) = csv.DictReader(output.read_text("utf-8-sig").splitlines())
    assert (row["id"], row["input_conclusion"], row["conclusion"]) == ("7", "mine", "a cat sings outside")


def test_a_users_chain_prints_as_a_tree(conclude):
    table = f"step,premise_1,premise_2,note\nsong,{CAT[0]},{CAT[1]},hm\n,@song,@song,\n"
    lines = conclude("--chain", "-i", "-", stdin=table).stdout.splitlines()
    assert lines[0].startswith("@2  ") and lines[1].startswith("├─ @song  a cat sings outside  (confidence ")
    assert lines[2:] == [f"│  ├─ {CAT[0]}", f"│  └─ {CAT[1]}", "└─ @song  a cat sings outside  (see above)"]
    first, second = rows(conclude("--chain", "-i", "-", "--json", stdin=table))
    assert (first["step"], first["note"], second["premise_1"]) == ("song", "hm", "a cat sings outside")


def test_a_deep_chain_is_printed_in_pieces(conclude, monkeypatch):
    monkeypatch.setattr("explicans.cli.conclude._DEEPEST", 1)
    table = f"premise_1,premise_2\n{CAT[0]},{CAT[1]}\n@1,{CAT[0]}\n"
    lines = conclude("--chain", "-i", "-", stdin=table).stdout.splitlines()
    assert lines[1].endswith("(see below)") and lines[3].startswith("@1  a cat sings outside")


def test_trees_use_generated_conclusions_and_not_their_own(conclude, tmp_path):
    path = tmp_path / "trees.jsonl"
    path.write_text("\n".join(map(json.dumps, [TREE, {**TREE, "id": "t2"}])))
    outcome = conclude("-i", path, "--tree", "t2", "--json")
    first, second, last = rows(outcome)
    assert (first["tree"], first["step"], first["reference"]) == ("t2", "int1", "cats sing")
    assert second["premise_1"] == first["conclusion"] == "a cat sings outside"
    assert last["conclusion"] == second["conclusion"]
    assert "line 2, step 3 has one premise, which is passed on unchanged" in outcome.stderr
    assert conclude("-i", path).stdout.count("reference: all is well") == 2
    assert "no tree with the id 't3'" in conclude("-i", path, "--tree", "t3").stderr


@pytest.mark.parametrize(
    ("words", "table", "message"),
    [
        ([], "", "give two or more premises, or a file"),
        (["ice melts"], "", "the step has one premise ('ice melts')"),
        (["a", ""], "", "premise 2 is empty"),
        (list("abcdef"), "", "has 6 premises"),
        ([*CAT, "--set", "V"], "", "takes ROLE=TEXT"),
        ([*CAT, "--set", "V=a", "--set", "v=b"], "", "gives V twice"),
        ([*CAT, "--chain"], "", "--chain needs a file"),
        ([*CAT, "--tree", "x"], "", "--tree needs a file"),
        (["--chain", "--set", "V=a"], "premise_1,premise_2\na,b", "cannot be used in a chain"),
        ([], "premise,hypothesis\na,b", "no premise_1 column"),
        ([], "premise_1,premise_2,premise_3\na,,c", "row 2: premise 2 is empty"),
        ([], "premise_1,premise_2,premise_6\na,b,c", "row 2 has a premise in the column 'premise_6'"),
        ([], "premise_1,premise_2\n@1,b", "row 2: premise 1, '@1', names a step; add --chain"),
        (["--chain"], "premise_1,premise_2\na,@2\nc,d", "row 2: premise 2, '@2', names a later step"),
        (["--chain"], "premise_1,premise_2\na,b\nc,@x", "row 3: premise 2, '@x', names no step"),
    ],
)
def test_bad_input_is_named_before_a_model_loads(cli, words, table, message):
    outcome = cli("conclude", "--model", "absent", *words, *(["-i", "-"] if table else []), stdin=table)
    assert outcome.status == 1 and message in outcome.stderr


@pytest.mark.parametrize("recipe", ["latent", "latent-mlp", "text"])
def test_evaluate(cli, toy_concluder, toy_vae, tmp_path, monkeypatch, recipe):
    from explicans import SentenceVAE

    vae = SentenceVAE.load(toy_vae("slots"))
    monkeypatch.setattr(Method, "vae", unwrap(vae))  # `text` would take the bundled one
    gold, path = "a cat sings outside the animal", tmp_path / "steps.csv"
    path.write_text(f"premise_1,premise_2,conclusion\n{CAT[0]},{CAT[1]},{gold}\n")
    found = rows(cli("evaluate", toy_concluder(recipe), "--data", path, "--json"))
    scores = {row["name"]: row["value"] for row in found}
    # Four words of six, all of whose n-grams match: only the brevity penalty is left.
    assert scores["bleu4"] == pytest.approx(100 * math.exp(1 - 6 / 4))
    assert scores["bleu1"] == pytest.approx(math.exp(1 - 6 / 4))
    assert (scores["copies"], scores["within_one_premise"], scores["copy_baseline_copies"]) == (0, 0, 1)
    assert scores["copy_baseline_bleu1"] == pytest.approx(3 / 7)
    averaged = vae.decode(vae.encode(CAT).mean(0))[0]
    unigrams = sacrebleu.BLEU(max_ngram_order=1, effective_order=True, smooth_method="none")
    assert scores["mean_baseline_bleu1"] == pytest.approx(
        unigrams.sentence_score(averaged, [gold]).score / 100
    )
    assert scores["perplexity"] > 1 and scores["entailed"] in (0, 1)


def test_evaluate_scores_a_banks_two_premise_steps_apart(cli, toy_concluder, tmp_path):
    for split in ("dev", "test"):
        (tmp_path / f"{split}.jsonl").write_text(json.dumps(TREE))
    outcome = cli("evaluate", toy_concluder("latent"), "--data", tmp_path, "--json")
    counts = {row["name"]: row["n"] for row in rows(outcome)}
    assert counts["bleu4"] == counts["more_premises_bleu4"] == 1
    assert "steps with one premise are left out: 1" in outcome.stderr


def test_the_checks_are_tried_on_premises_of_different_steps(cli, toy_concluder, tmp_path, monkeypatch):
    monkeypatch.setattr(conclusions, "entailed", lambda _, steps, __: np.full(len(steps), 0.9))
    verifying(monkeypatch, lambda _: 0.2)
    path = tmp_path / "steps.csv"
    path.write_text("premise_1,premise_2,conclusion\na cat runs,cats sing,a cat\nice melts,the ice,ice\n")
    found = rows(cli("evaluate", toy_concluder("latent"), "--data", path, "--json"))
    scores = {row["name"]: row["value"] for row in found}
    assert scores["unrelated_entailed"] == 1
    assert scores["refused"] == scores["unrelated_refused"] == scores["fallacies_refused"] == 1
    assert scores["nothing_follows"] == 0
    assert scores["valid_forms_accepted"] == scores["valid_forms_concluded"] == 0
    assert "sharing_a_word_nothing_follows" not in scores


@pytest.mark.parametrize("name", ["verifier", "latent"])
def test_evaluate_ranks_steps_that_are_marked_valid_or_not(
    cli, toy_concluder, toy_verifier, tiny_nli, tmp_path, monkeypatch, name
):
    monkeypatch.setattr("explicans.studies.verification._general", lambda: str(tiny_nli))
    verifying(monkeypatch, lambda step: float(step.conclusion))
    path, model = tmp_path / "steps.csv", toy_verifier() if name == "verifier" else toy_concluder(name)
    path.write_text("premise_1,premise_2,conclusion,valid\na,b,0.9,TRUE\na,b,0.3,\na,b,0.4,no\na,b,0.1,0\n")
    found = rows(cli("evaluate", model, "--data", path, "--json"))
    expected = {"valid_steps_accepted": 0.5, "invalid_steps_refused": 1, "auc": 0.75}
    assert {row["name"]: row["value"] for row in found} == expected and found[-1]["control_name"]
    path.write_text("premise_1,premise_2,conclusion,valid\na,b,c,maybe\n")
    assert "row 2: valid is 'maybe'" in cli("evaluate", model, "--data", path).stderr


def test_within_one_premise():
    premises = ["plants need water", "a fern is a kind of plant"]
    assert within_one_premise("The plant will be needing water.", premises)
    assert not within_one_premise("a fern needs water", premises)
