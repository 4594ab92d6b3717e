import json

import pytest
import torch
from transformers import AutoModelForCausalLM

from explicans.backbones.fluency import Fluency
from explicans.metrics.score import median_ratio


def scores(cli, *words):
    outcome = cli("evaluate", *words, "--json")
    assert outcome.status == 0, outcome.stderr
    return {row["name"]: row["value"] for row in map(json.loads, outcome.stdout.splitlines())}


def test_a_model_that_knows_its_sentences_scores_so(cli, toy_vae, toy_sentences, tiny_gpt2, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text(toy_sentences.read_text() + "\n")
    found = scores(cli, toy_vae("slots"), "--data", other, "--rows", 12, "--fluency", tiny_gpt2)
    assert (found["exact_match"], found["edit_exact_ARG1"], found["roles_path_ends_exact"]) == (1, 1, 1)
    assert (found["bleu4"], found["bleu1"]) == pytest.approx((100, 1))
    assert found["mutual_information"] == pytest.approx(torch.tensor(12).log().item(), abs=0.05)
    assert found["sample_distinct_and_novel"] <= min(found["sample_novelty"], found["sample_diversity"])
    assert found["sample_perplexity_ratio"] > 0


def test_training_sentences_are_not_passed_off_as_held_out(cli, toy_vae, toy_sentences):
    outcome = cli("evaluate", toy_vae("slots"), "--data", toy_sentences)
    assert outcome.status == 1
    assert "too small to hold any out" in outcome.stderr


def test_fluency_is_the_language_models_own_loss(tiny_gpt2):
    fluency, texts = Fluency(str(tiny_gpt2), torch.device("cpu")), ["ice melts", "a dog is an animal"]
    model = AutoModelForCausalLM.from_pretrained(tiny_gpt2)
    rows = [torch.tensor([[256, *fluency.subwords.bare(f"{text}.")]]) for text in texts]
    expected = [model(ids, labels=ids).loss.exp().item() for ids in rows]
    assert fluency.perplexities(texts) == pytest.approx(expected, rel=1e-4)


def test_a_ratio_of_medians():
    score = median_ratio([2, 6, 100], [1, 3, 4], "test")
    assert score.value == 2
    assert score.interval[0] < 2 < score.interval[1]
