"""The recipes of Cheng et al. (2021), against the paper's text and equations."""

import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.distributions import Normal, kl_divergence

from explicans import Explainer, ExplicansWarning, Judge
from explicans.models import unwrap
from explicans.models.explainer.drafting import _noise
from explicans.models.explainer.network import ExplainerNetwork, collate
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe, train
from explicans.nn.transformer import sinusoids
from explicans.nn.vocabulary import build_vocabulary
from explicans.text.records import Pair

TINY = [
    f"transformer.{setting}"
    for setting in ("width=32", "heads=2", "layers=1", "inner=48", "dropout=0", "min_count=1")
]
PAIRS = [
    Pair("a dog runs", "an animal moves", "entailment", ("a dog is an animal",)),
    Pair("a dog runs", "a dog is tired", "neutral", ("not every runner is tired",)),
    Pair("a cat sleeps", "a cat is awake", "contradiction", ("nobody is asleep and awake",)),
    Pair("a girl sings", "a person sings", "entailment", ("girls are people",)),
    Pair("a boy swims", "a boy swims outside", "neutral", ("the pool may be indoors",)),
]


def test_the_settings_are_those_of_section_iv_e():
    recipe = load_recipe("variational-eg")
    shape, training = recipe.transformer, recipe.training
    assert (shape.width, shape.heads, shape.layers, shape.inner) == (512, 8, 6, 1024)
    assert (shape.dropout, shape.min_count, shape.norm_first) == (0.4, 15, False)
    assert (recipe.latent.width, recipe.latent.mixture, recipe.logic.alpha) == (300, False, 1)
    assert (recipe.kl.shape, recipe.kl.steps, recipe.kl.beta, recipe.kl.free_bits) == (
        "logistic",
        15_000,
        1,
        0,
    )
    assert (training.learning_rate, training.min_learning_rate, training.decay) == (1e-4, 1e-5, "plateau")
    assert (training.batch_size, training.weight_decay, training.warmup_steps) == (64, 0, 0)
    assert training.evaluate_every == -(-549_367 // 64)
    assert load_recipe("transformer-eg") == load_recipe("variational-eg", ["latent.width=0", "logic.alpha=0"])


def test_the_published_network_has_the_parameters_that_its_shape_implies():
    with torch.device("meta"):
        network = ExplainerNetwork(load_recipe("variational-eg"), [str(word) for word in range(1_000)])
    attention, feed_forward, norm = 4 * (512 * 512 + 512), 2 * 512 * 1024 + 1024 + 512, 2 * 512
    stacks = 6 * (attention + feed_forward + 2 * norm) + 6 * (2 * attention + feed_forward + 3 * norm)
    words = (1_000 + 2) * 512 + 513 * 1_000
    latent = 2 * 513 * 300 + 2 * 1025 * 300 + 300 * 512 + 301 * 300 + 301 * 3
    assert sum(parameter.numel() for parameter in network.parameters()) == stacks + words + latent


def torch_layer(ours, kind):
    """PyTorch's own post-norm layer, with our weights."""
    layer = kind(32, 2, 48, dropout=0.0, batch_first=True)
    for name, attention in {"self_attn": ours.own, "multihead_attn": ours.cross}.items():
        if attention:
            theirs = getattr(layer, name)
            theirs.in_proj_weight.data = torch.cat([attention.query.weight, attention.key_value.weight])
            theirs.in_proj_bias.data = torch.cat([attention.query.bias, attention.key_value.bias])
            theirs.out_proj.load_state_dict(attention.output.state_dict())
    layer.linear1, layer.linear2 = ours.feed_forward[0], ours.feed_forward[2]
    return layer


def test_the_loss_is_equation_10_worked_out_with_pytorchs_own_layers():
    torch.manual_seed(0)
    pair, vocabulary = PAIRS[1], build_vocabulary(["a dog runs is tired not every runner"], 1)
    network = ExplainerNetwork(load_recipe("variational-eg", [*TINY, "logic.alpha=2.5"]), vocabulary)
    writer = network.writer
    encoder = torch_layer(writer.encoder.layers[0], nn.TransformerEncoderLayer)
    decoder = torch_layer(writer.decoder.layers[0], nn.TransformerDecoderLayer)

    def ids(text):
        return torch.tensor([vocabulary.index(word) for word in text.split()])

    def embedded(text):
        return writer.words(ids(text))[None] * 32**0.5 + sinusoids(torch.arange(len(ids(text))), 32)

    def normal(output):
        return Normal(output[:, :300], (output[:, 300:] / 2).exp())

    segments, said = writer.segments(torch.tensor([0, 0, 0, 0, 1, 1, 1, 1])), "not every runner is tired"
    s1 = encoder(embedded("a dog runs <sep> a dog is tired") + segments)  # (3)
    s2 = encoder(embedded(f"{said} <end>") + segments[0])
    prior = normal(network.to_prior(s1.mean(1)))  # (4), (5)
    posterior = normal(network.to_posterior(torch.cat([s1.mean(1), s2.mean(1)], -1)))  # (7), (8)
    torch.manual_seed(1)
    z = posterior.loc + posterior.scale * torch.randn(1, 300)
    causal = nn.Transformer.generate_square_subsequent_mask(6)
    logits = writer.head(decoder(embedded(f"<start> {said}") + writer.to_input(z), s1, causal))  # (9)
    reconstruction = F.cross_entropy(logits[0], ids(f"{said} <end>"), reduction="sum")
    logic, kl = -network.logic(z).log_softmax(-1)[0, 1], kl_divergence(posterior, prior).sum()

    for step, weight in {0: 0.0, 7_500: 0.5, 15_000: 1.0}.items():
        torch.manual_seed(1)
        loss = network(collate(network.examples([pair])), step)
        assert loss.total.item() == pytest.approx((reconstruction + weight * kl + 2.5 * logic).item(), 1e-4)


@pytest.mark.parametrize(
    ("recipe", "switches"),
    [
        ("transformer-eg", []),
        ("transformer-eg", ["logic.alpha=1"]),
        ("transformer-eg", ["logic.first_word=true"]),
        ("variational-eg", ["latent.width=4", "logic.alpha=0"]),
        ("variational-eg", ["latent.width=4"]),
        ("variational-eg", ["latent.width=4", "logic.first_word=true"]),
    ],
)
def test_each_variant_memorises_five_rows_of_one_file(recipe, switches, tmp_path, trained):
    lines = [f"{p.premise},{p.hypothesis},{p.label},{p.explanations[0]}" for p in PAIRS]
    (tmp_path / "five.csv").write_text("\n".join(["premise,hypothesis,label,explanation", *lines]))
    quick = [
        "training.steps=100",
        "training.learning_rate=1e-2",
        "training.evaluate_every=100",
        "kl.steps=20",
    ]
    with pytest.warns(ExplicansWarning):  # of too few rows to hold some out
        train(
            load_recipe(recipe, [*TINY, *quick, *switches]),
            DataOptions([tmp_path / "five.csv"], device="cpu"),
            tmp_path / "model",
        )
    explainer = Explainer.load(tmp_path / "model", device="cpu")
    unwrap(explainer).judge = Judge.load(trained("judge"), device="cpu")
    found = explainer.explain(PAIRS, checked=False)
    assert [one.text for one in found] == [pair.explanations[0] for pair in PAIRS]
    if unwrap(explainer).predicts_label:
        assert [one.label for one in found] == [pair.label for pair in PAIRS]


def test_each_pair_has_its_own_sample_of_the_prior():
    latent = load_recipe("variational-eg").latent
    first, again, other = (_noise(latent, pair, 0, 0) for pair in (PAIRS[0], PAIRS[0], PAIRS[1]))
    assert torch.equal(first, again)
    assert abs(F.cosine_similarity(first, other, dim=0)) < 0.2
    assert first.std().item() == pytest.approx(1, abs=0.15)


def test_a_cut_that_leaves_few_words_is_warned_of():
    with pytest.warns(ExplicansWarning, match="50% of the words occur under 2 times"):
        assert build_vocabulary(["a dog", "a cat"], 2)[-1] == "a"
