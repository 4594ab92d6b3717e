"""Training and inference on CUDA, held to what the CPU gives."""

import json

import numpy as np
import pytest
import torch

from explicans import Checker, Explainer, Judge, RoleTagger
from explicans.models import unwrap
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe, train
from explicans.studies.evaluate import evaluate
from explicans.studies.evaluation import Settings

pytestmark = pytest.mark.gpu

DEVICES = "cpu", "cuda"
PAIRS = [("the dog runs", "an animal runs"), ("the cat sings", "the cat is tired")]
MODELS = {"explainer": Explainer, "words": Explainer, "judge": Judge, "tagger": RoleTagger}


def dev_losses(folder):
    lines = map(json.loads, (folder / "log.jsonl").read_text().splitlines())
    return [line["loss"] for line in lines if line["split"] == "dev"]


@pytest.mark.parametrize("name", MODELS)
def test_a_run_learns_resumes_and_loads_on_the_cpu(
    name, toy_recipes, toy_pairs, toy_propbank, trained, tmp_path
):
    settings = "training.steps=12", "training.evaluate_every=4"
    recipe, data = load_recipe(toy_recipes[name], settings), [toy_propbank if name == "tagger" else toy_pairs]
    train(recipe, DataOptions(data, device="cuda"), tmp_path, steps=4)
    manifest = train(recipe, DataOptions(data, device="cuda"), tmp_path)
    losses = dev_losses(tmp_path)
    assert manifest.run["device"] == torch.cuda.get_device_name()
    assert losses[-1] < losses[0]
    # CUDA trains in bfloat16, and draws other dropout masks and other samples of z.
    assert losses == pytest.approx(dev_losses(trained(name, *settings)), rel=0.3)
    assert unwrap(MODELS[name].load(tmp_path, device="cpu")).device.type == "cpu"


@pytest.mark.parametrize("recipe", [("explainer",), ("words",), ("words", "search.beams=3")], ids=str)
def test_explanations(trained, recipe):
    cpu, cuda = (Explainer.load(trained(*recipe), device=device) for device in DEVICES)
    assert unwrap(cuda).device.type == "cuda"
    np.testing.assert_allclose(cuda.encode(PAIRS), cpu.encode(PAIRS), atol=1e-3)
    for ours, theirs in zip(cuda.sample(PAIRS, 2), cpu.sample(PAIRS, 2), strict=True):
        assert [one.text for one in ours] == [one.text for one in theirs]
        assert ours[0].probabilities == pytest.approx(theirs[0].probabilities, abs=1e-3)


@pytest.mark.parametrize("exact", "01")
def test_the_bundled_checker_and_explainer(monkeypatch, exact):
    monkeypatch.setenv("EXPLICANS_FLOAT32", exact)
    source = "The ferry leaves at nine. It carries 200 people, and no cars."
    (found,) = Checker.load().check([(source, "The ferry leaves at nine. It carries 300 people.")])
    assert [claim.label for claim in found.claims] == ["supported", "contradicted"]
    pairs = [("A girl swims in a lake.", "A child is in the water."), ("A man sleeps.", "A man is running.")]
    assert [one.label for one in Explainer.load().explain(pairs)] == ["entailment", "contradiction"]


def test_scores(trained, toy_pairs):
    settings = Settings([toy_pairs], rows=9, importance_samples=2, judge=str(trained("judge")))
    cpu, cuda = (
        evaluate(Explainer.load(trained("words"), device=device), settings).scores for device in DEVICES
    )
    for name in ("label_accuracy_from_z", "judge_accuracy_on_gold", "perplexity_elbo", "kl"):
        assert cuda[name].value == pytest.approx(cpu[name].value, rel=1e-2)


def test_saving_from_cuda(trained, tmp_path):
    Judge.load(trained("judge"), device="cuda").save(tmp_path)
    assert (
        unwrap(Judge.load(tmp_path, device="cpu")).manifest
        == unwrap(Judge.load(trained("judge"), device="cpu")).manifest
    )
