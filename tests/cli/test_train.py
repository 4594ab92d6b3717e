import json
import shutil

import pytest

from explicans.training.folder import read_folder, read_manifest

HEADER = "premise,hypothesis,label,explanation\n"


@pytest.fixture
def train(cli, toy_recipes, tmp_path):
    def run(recipe, data, *words):
        if isinstance(data, str):
            (tmp_path / "data.txt").write_text(data)
            data = tmp_path / "data.txt"
        return cli(
            "train", toy_recipes[recipe], "--data", data, "-o", tmp_path / "run", "--device=cpu", *words
        )

    return run


@pytest.mark.parametrize("recipe", ["explainer", "tagger"])
def test_the_same_command_resumes_to_the_unbroken_runs_weights(
    train, trained, toy_pairs, toy_propbank, tmp_path, recipe
):
    data = toy_propbank if recipe == "tagger" else toy_pairs
    assert train(recipe, data, "--set=training.steps=4", "--steps=2").status == 0
    status, stdout, stderr = train(recipe, data, "--set=training.steps=4")
    assert (status, stdout) == (0, "")
    assert "resuming after step 2" in stderr
    assert "holds the best weights, from step 4" in stderr
    assert read_manifest(tmp_path / "run") == read_manifest(trained(recipe, "training.steps=4"))


def test_the_log_has_each_part_of_the_loss(trained):
    first = json.loads((trained("explainer", "training.steps=4") / "log.jsonl").read_text().splitlines()[0])
    assert {"loss", "reconstruction", "kl", "label", "logic", "learning_rate"} <= set(first)


def test_rows_that_teach_nothing_are_skipped_and_counted(train, tmp_path):
    rows = "a dog,an animal,0,dogs are a sort of animal\na,b,-,c\na,b,,c\na,b,neutral,\na dog,a cat,2,a cat\n"
    outcome = train("explainer", HEADER + rows, "--steps=1")
    assert (
        "warning: rows skipped: 2 (no label), 1 (no explanation), 1 (vacuous explanation)" in outcome.stderr
    )
    assert read_manifest(tmp_path / "run").rows["no label"] == 2


def test_init_starts_from_a_models_weights(train, trained, toy_pairs, tmp_path):
    train("judge", toy_pairs, "--init", trained("judge"), "--steps=1", "--set=training.learning_rate=1e-12")
    start, end = read_folder(trained("judge")).manifest, read_manifest(tmp_path / "run")
    assert end.weights_sha256 == end.run["init_sha256"] == start.weights_sha256


def test_init_must_fit(train, trained, toy_pairs):
    assert (
        "is a model of kind judge, not explainer"
        in train("words", toy_pairs, "--init", trained("judge")).stderr
    )
    renamed = (toy_pairs / "train.csv").read_text().replace("dog", "fox")
    assert (
        "has another vocabulary"
        in train("words", renamed, "--init", trained("words", "training.steps=120")).stderr
    )


@pytest.mark.parametrize(
    ("recipe", "data", "message"),
    [
        ("judge", HEADER + "a,b,neutral,c\na,b,maybe,c\n", "row 3: the label 'maybe' is unknown"),
        ("judge", HEADER + ",b,neutral,c\n", "row 2: the premise is empty"),
        ("judge", "premise,hypothesis,explanation\na,b,c\n", "label"),
        ("judge", HEADER + "a,b,neutral,\n", "has both a label and an explanation"),
        ("judge", HEADER + "a,b,neutral," + "x " * 600, "row 2: the explanation comes to 602 subword tokens"),
        ("explainer", HEADER + "a dog,a cat,neutral,a cat\n", "every explanation is vacuous"),
        ("explainer", HEADER + "a,b,neutral,c\n" + "x " * 900 + ",b,neutral,b\n", "row 3: the premise with"),
        ("tagger", "the dog runs\n", "has no tokens column"),
        ("tagger", '{"tokens": ["ice"], "pos": ["NN"], "frames": []}\n', "holds no verb's frame"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_data_is_named(train, recipe, data, message):
    outcome = train(recipe, data)
    assert outcome.status == 1
    assert message in outcome.stderr.splitlines()[-1]


def test_a_backbone_that_cannot_be_loaded(train, toy_pairs, tmp_path):
    (tmp_path / "encoder").mkdir()
    (line,) = train("judge", toy_pairs, f"--set=encoder.name={tmp_path / 'encoder'}").stderr.splitlines()
    assert "encoder' cannot be loaded" in line and "has no config.json" in line


def test_an_output_that_holds_something_is_refused(train, trained, toy_pairs, tmp_path):
    output = shutil.copytree(trained("judge"), tmp_path / "run")
    (output / "checkpoint.safetensors").unlink()
    assert "holds a finished model" in train("judge", toy_pairs).stderr
    (output / "manifest.json").unlink()
    assert "holds other files and no model" in train("judge", toy_pairs).stderr
    shutil.rmtree(output)
    output.touch()
    assert "is a file; a model needs a folder" in train("judge", toy_pairs).stderr
