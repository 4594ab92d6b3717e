import json

import numpy as np
import pytest
import torch
from torch import distributions as D

from explicans import Explainer, ExplicansWarning, InputError
from explicans.backbones.generators.generator import Candidate
from explicans.corpora.pairs import read_labelled
from explicans.models import unwrap
from explicans.models.explainer.network import collate
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe, train
from explicans.text.labels import LABELS

PAIRS = [
    ("the dog runs", "an animal runs"),
    ("the cat sings", "the cat is tired"),
    ("the bird swims", "the bird sleeps"),
    ("a girl sings outside while the man sleeps and the dog runs", "ice"),
]
LONGER = "training.steps=120"

# The tiny models know few words and ramble; tests of these warnings catch them for themselves.
pytestmark = pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")


@pytest.fixture(scope="module", params=[("explainer",), ("words", LONGER)], ids=["t5", "words"])
def explainer(request, trained):
    return Explainer.load(trained(*request.param), device="cpu")


@pytest.fixture(scope="module")
def learned(trained):
    return Explainer.load(trained("words", LONGER), device="cpu")


def said(explanations):
    return [(one.label, one.text) for one in explanations]


def test_it_learns_labels_and_their_reasons(learned):
    assert said(learned.explain(PAIRS[:3], checked=False)) == [
        ("entailment", "a dog is a kind of animal"),
        ("neutral", "the cat may not be tired"),
        ("contradiction", "the bird can not sing while it sleeps"),
    ]


def test_the_label_is_the_likeliest(explainer):
    for one in explainer.explain(PAIRS):
        assert tuple(one.probabilities) == LABELS
        assert sum(one.probabilities.values()) == pytest.approx(1, abs=1e-5)
        assert one.label == max(LABELS, key=one.probabilities.get)


def test_a_row_is_the_same_alone_and_in_a_batch(explainer):
    for pair, together, code in zip(
        PAIRS, explainer.sample(PAIRS, 2, seed=3), explainer.encode(PAIRS), strict=True
    ):
        (alone,) = explainer.sample(pair, 2, seed=3)
        assert said(alone) == said(together)
        assert alone[0].probabilities == pytest.approx(together[0].probabilities, abs=1e-5)
        np.testing.assert_allclose(explainer.encode(pair)[0], code, atol=1e-5)


def test_the_first_sample_is_the_explanation(explainer):
    assert said(samples[0] for samples in explainer.sample(PAIRS, 3)) == said(explainer.explain(PAIRS))


def test_a_chosen_label_changes_the_case_and_not_the_belief(explainer):
    (own,), (asked,) = explainer.explain(PAIRS[0]), explainer.explain(PAIRS[0], label="Contradiction")
    assert (asked.label, asked.probabilities) == ("contradiction", own.probabilities)


def test_no_pairs_give_nothing(explainer):
    assert explainer.explain([]) == []
    assert (explainer.encode([]).shape, explainer.encode([]).dtype) == ((0, 4), np.float32)


def test_padding_adds_no_loss_to_a_row(explainer, toy_pairs):
    network = unwrap(explainer).network
    examples = network.examples(read_labelled([toy_pairs / "dev.csv"]).pairs[:3])

    def costs(rows):
        batch = collate(rows)
        encoded = network.encode(batch.generator_ids, batch.classifier_ids)
        prior = network.component(encoded.prior, batch.labels)
        posterior = network.posterior(encoded, prior, batch.explanations)
        nats = network.reconstruction(encoded, batch.explanations, batch.labels, posterior.mean)
        return torch.stack([nats, posterior.kl(prior).sum(1)], 1)

    assert not collate(examples).explanations.mask.all()
    torch.testing.assert_close(
        costs(examples), torch.cat([costs([one]) for one in examples]), atol=1e-3, rtol=1e-4
    )


def test_the_loss_is_the_elbo_with_label_and_logic_terms(explainer, toy_pairs):
    network = unwrap(explainer).network
    batch = collate(network.examples(read_labelled([toy_pairs / "dev.csv"]).pairs[:6]))
    encoded, gold = network.encode(batch.generator_ids, batch.classifier_ids), (range(6), batch.labels)
    prior = encoded.prior.components[gold]
    q, p = (
        D.Normal(one.mean, (one.log_variance / 2).exp())
        for one in (network.posterior(encoded, prior, batch.explanations), prior)
    )
    torch.manual_seed(0)
    z = q.rsample()
    expected = (
        network.reconstruction(encoded, batch.explanations, batch.labels, z).mean()
        + D.kl_divergence(q, p).mean(0).clamp(min=0.5).sum()
        - encoded.prior.log_weights[gold].mean()
        - network.logic(z).log_softmax(-1)[gold].mean()
    )
    torch.manual_seed(0)
    torch.testing.assert_close(network(batch, None).total, expected)


def scripted(monkeypatch, explainer, *drafts):
    """The decoder writes these in turn, then the last for ever. One that ends in ... is unfinished."""
    drafts = list(drafts)

    def generate(source, search, z, seeds, first):
        texts = [drafts.pop(0) if len(drafts) > 1 else drafts[0] for _ in seeds]
        return [[Candidate(text.removesuffix("..."), 0.0, not text.endswith("..."))] for text in texts]

    monkeypatch.setattr(unwrap(explainer).network.writer, "generate", generate)


def test_vacuous_unfinished_and_repeated_drafts_are_written_again(trained, monkeypatch):
    explainer = Explainer.load(trained("explainer"))
    good = ["a dog is an animal", "a dog is not a cat"]
    scripted(
        monkeypatch, explainer, "an animal runs", "a dog may be...", good[0], "A dog is an animal.", good[1]
    )
    assert [one.text for one in explainer.sample(PAIRS[0], 2, checked=False)[0]] == good


def test_an_explanation_is_never_cut_short_silently(learned, monkeypatch):
    scripted(monkeypatch, learned, "a dog is...")
    with pytest.warns(ExplicansWarning, match=r"pair 1: the explanation reached search\.max_tokens"):
        assert learned.explain(PAIRS[0], checked=False)[0].text == "a dog is"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.explain([PAIRS[0], ("", "a")]), "pair 2: the premise is empty"),
        (lambda model: model.explain(PAIRS, "maybe"), "the label 'maybe' is unknown"),
        (lambda model: model.explain([PAIRS[0], ("a " * 600, "a")]), "pair 2: .* tokens; the limit is 512"),
        (lambda model: model.sample(PAIRS, 101), "between 1 and 100"),
        (lambda model: model.explain(PAIRS, seed=-1), "the seed must be"),
    ],
)
def test_bad_input_is_named(explainer, call, message):
    with pytest.raises(InputError, match=message):
        call(explainer)


@pytest.mark.parametrize(
    ("pair", "message"),
    [(("Le chat dort sur la table", "Il est nuit"), "not look like English"), (("a \u2603", "ice"), "lacks")],
)
def test_unreadable_text_draws_one_warning(explainer, pair, message):
    with pytest.warns(ExplicansWarning, match=message) as caught:
        explainer.encode([PAIRS[0], pair, pair])
    assert len(caught) == 1


def test_the_decoder_can_write_the_label_first(trained):
    settings = "latent={width=0,mixture=false}", "logic={alpha=0,first_word=true}"
    explainer = Explainer.load(trained("words", *settings))
    assert tuple(one.label for one in explainer.explain(PAIRS[:3])) == LABELS
    assert "kind of" in explainer.explain(PAIRS[0], checked=False)[0].text
    with pytest.raises(InputError, match="no latent variable"):
        explainer.encode(PAIRS)


@pytest.mark.parametrize("name", ["t5", "gpt2"])
def test_a_pretrained_generator_can_write_the_label_first(request, toy_pairs, tmp_path, name):
    writer = f"writer={{name='{request.getfixturevalue(f'tiny_{name}')}', tuning='full'}}"
    training = "training={steps=150, evaluate_every=150, learning_rate=1e-2, cpu_bfloat16=false}"
    recipe = load_recipe("transformer-eg-t5", [writer, training, "logic.first_word=true"])
    train(recipe, DataOptions([toy_pairs], device="cpu"), tmp_path)
    explainer = Explainer.load(tmp_path, device="cpu")
    found = explainer.explain(PAIRS[:3], checked=False)
    assert tuple(one.label for one in found) == LABELS
    assert found[0].text == "a dog is a kind of animal"


def test_one_gaussian_cannot_argue_for_a_chosen_label(trained):
    explainer = Explainer.load(trained("words", "latent.mixture=false", "training.steps=1"))
    with pytest.raises(InputError, match=r"needs latent\.mixture"):
        explainer.explain(PAIRS, "neutral")


@pytest.mark.parametrize("name", ["gpt2", "bart"])
def test_any_generator_trains_and_explains_by_a_recipe_setting(trained, request, name):
    backbone = request.getfixturevalue(f"tiny_{name}")
    folder = trained("explainer", f"writer.name='{backbone}'", "training={steps=40, evaluate_every=10}")
    log = map(json.loads, (folder / "log.jsonl").read_text().splitlines())
    costs = [line["reconstruction"] for line in log if line["split"] == "dev"]
    assert costs[-1] < 0.95 * costs[0]
    explainer = Explainer.load(folder, device="cpu")
    together = explainer.explain(PAIRS, checked=False)
    assert all(one.text for one in together)
    assert said(explainer.explain(PAIRS[0], checked=False)) == said(together[:1])


@pytest.fixture(scope="module")
def bundled():
    return Explainer.load()


def test_bundled_plain_cases(bundled):
    premise = "A brown dog leaps over a fallen tree."
    hypotheses = ["An animal is jumping.", "The dog is chasing a squirrel.", "The dog is fast asleep."]
    found = bundled.explain([(premise, hypothesis) for hypothesis in hypotheses])
    assert tuple(one.label for one in found) == LABELS
    assert all(
        word in one.text.lower() for word, one in zip(["animal", "squirrel", "sleep"], found, strict=True)
    )


def test_bundled_samples_differ(bundled):
    (samples,) = bundled.sample(("An old man reads on a bench.", "A man waits for his daughter."), 5)
    assert len({one.text for one in samples}) == 5
