import hashlib
import json
import pickle
import shutil

import pytest
import torch

from explicans import Explainer, InputError, Judge, ModelError, RoleTagger
from explicans.models import unwrap

TEXTS = ["a dog is a kind of animal", "the cat may not be tired", "the boy cannot sing while it sleeps"]


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained("judge"), tmp_path / "judge")


def edit(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def weights(folder):
    (path,) = folder.glob("weights-*")
    return path


def test_the_judge_reads_labels(folder):
    judge = Judge.load(folder)
    assert judge.read(TEXTS) == ["entailment", "neutral", "contradiction"]
    assert (judge.read(TEXTS[1]), judge.read([])) == (["neutral"], [])
    assert unwrap(judge).probabilities(TEXTS)[:1] == pytest.approx(
        unwrap(judge).probabilities(TEXTS[:1]), abs=1e-5
    )
    with pytest.raises(InputError, match="explanation 2 comes to 602 subword tokens; the limit is 512"):
        judge.read(["a", "x " * 600])


def test_saving_a_loaded_model_gives_the_same_files(folder, tmp_path):
    Judge.load(folder).save(tmp_path / "new/copy")
    saved = {path.name: path.read_bytes() for path in (tmp_path / "new/copy").iterdir()}
    names = "manifest.json", "README.md", weights(folder).name
    assert saved == {name: (folder / name).read_bytes() for name in names}


def test_the_manifest_says_how_the_model_was_made(folder, tiny_bert, toy_pairs):
    manifest = json.loads((folder / "manifest.json").read_text())
    checksum = hashlib.sha256((toy_pairs / "train.csv").read_bytes()).hexdigest()
    assert (manifest["format"], manifest["kind"], manifest["rows"]) == (1, "judge", {"train": 54, "dev": 54})
    assert manifest["backbones"] == list(manifest["backbone_fingerprints"]) == [str(tiny_bert)]
    assert manifest["data"][0] == {"name": "train.csv", "sha256": checksum}
    assert manifest["recipe"]["training"]["patience"] == 5  # a default is written out


def test_a_manifest_without_fingerprints_loads(folder):
    edit(folder, lambda manifest: manifest.pop("backbone_fingerprints"))
    assert Judge.load(folder).read(TEXTS[0]) == ["entailment"]


def test_loading_leaves_the_callers_random_numbers_alone(folder):
    before = torch.get_rng_state()
    Judge.load(folder)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: weights(f).write_bytes(weights(f).read_bytes()[:-9]), "missing, cut off or changed"),
        (lambda f: weights(f).unlink(), "missing, cut off or changed"),
        (lambda f: (f / "manifest.json").write_text('{"format": 1, "ki'), r"manifest\.json is damaged"),
        (lambda f: (f / "manifest.json").write_text("[]"), "not an Explicans manifest"),
        (lambda f: [path.unlink() for path in f.iterdir()], "is not a model folder"),
        (shutil.rmtree, "there is no model"),
        (lambda f: edit(f, lambda m: m.update(format=2)), "format 2, newer than 1; upgrade explicans"),
        (lambda f: edit(f, lambda m: m["recipe"].update(new=1)), "needs a newer explicans.*key new"),
        (
            lambda f: edit(f, lambda m: m["recipe"]["encoder"].update(rank=2)),
            "do not fit the recipe's network",
        ),
    ],
)
def test_a_damaged_folder_gets_a_message(folder, damage, message):
    damage(folder)
    with pytest.raises(ModelError, match=message):
        Judge.load(folder)


def test_a_pickle_in_place_of_the_weights_is_not_opened(folder):
    stored = pickle.dumps({})
    checksum = hashlib.sha256(stored).hexdigest()
    (folder / f"weights-{checksum[:12]}.safetensors").write_bytes(stored)
    edit(folder, lambda manifest: manifest.update(weights_sha256=checksum))
    with pytest.raises(ModelError, match="is not a safetensors file"):
        Judge.load(folder)


@pytest.mark.parametrize(("model", "kind"), [(Explainer, "explainer"), (RoleTagger, "tagger")])
def test_the_wrong_kind(folder, model, kind):
    with pytest.raises(ModelError, match=f"is a model of kind judge, not {kind}"):
        model.load(folder)
