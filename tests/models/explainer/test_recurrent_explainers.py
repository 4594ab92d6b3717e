"""The recurrent systems of Camburu et al. (2018), against their equations."""

from itertools import pairwise

import pytest
import torch
import torch.nn.functional as F
from torch import nn

from explicans import Explainer, ExplicansWarning, Judge
from explicans.models import unwrap
from explicans.models.explainer.network import ExplainerNetwork, collate
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe, train
from explicans.nn.vocabulary import build_vocabulary
from explicans.text.records import Pair

TINY = [f"recurrent.{setting}" for setting in ("words=12", "encoder=10", "min_count=1")]
TINY_EXPLAINER = [*TINY, "recurrent.decoder=24", "recurrent.decoder_dropout=0"]
QUICK = [
    f"training.{own}" for own in ("steps=80", "learning_rate=2e-2", "warmup_steps=0", "evaluate_every=80")
]
PAIRS = [
    Pair("a dog runs in the park", "an animal moves", "entailment", ("a dog is an animal",)),
    Pair("a dog runs", "a dog is tired and old", "neutral", ("not every runner is tired",)),
    Pair("a cat sleeps", "a cat is awake", "contradiction", ("nobody is asleep and awake",)),
    Pair("girls sing", "people sing", "entailment", ("girls are people",)),
]
WORDS = build_vocabulary((text for p in PAIRS for text in (p.premise, p.hypothesis, *p.explanations)), 1)


def ids(text):
    return torch.tensor([WORDS.index(word) for word in text.split()])


def worked_out(network, pair):
    """One pair's loss, with no padding, by PyTorch's own bidirectional LSTM and the LSTM's equations."""
    own, logic = network.writer, network.recipe.logic
    encoder = nn.LSTM(12, 10, bidirectional=True)
    reverse = {f"{name}_reverse": value for name, value in own.encoder.back.state_dict().items()}
    encoder.load_state_dict(own.encoder.ahead.state_dict() | reverse)
    sentences = [encoder(own.encoder.words(ids(f"{t} <end>")))[0] for t in (pair.premise, pair.hypothesis)]
    u, v = (states.amax(0) for states in sentences)
    features = torch.cat([u, v, (u - v).abs(), u * v])
    raw = own.to_state(features)
    h = c = context = (raw - raw.mean()) / (raw.var(correction=0) + 1e-5).sqrt()
    words, loss = ids(f"<start> {f'<{pair.label}>' * logic.first_word} {pair.explanations[0]} <end>"), 0
    for word, following in pairwise(words):
        if own.attentions:
            contexts = []
            for attention, states in zip(own.attentions, sentences, strict=True):
                keys, values = attention.key_value[0](states).tanh().chunk(2, -1)
                contexts.append((keys @ attention.query[0](h).tanh()).softmax(0) @ values)
            context = torch.cat(contexts)
        x = own.to_cell(torch.cat([own.encoder.words(word), context]))
        gates = own.cell.weight_ih @ x + own.cell.bias_ih + own.cell.weight_hh @ h + own.cell.bias_hh
        read, forget, new, write = gates.chunk(4)
        c = forget.sigmoid() * c + read.sigmoid() * new.tanh()
        h = write.sigmoid() * c.tanh()
        loss += F.cross_entropy(own.head(h), following)
    if logic.alpha:
        label = ("entailment", "neutral", "contradiction").index(pair.label)
        loss = (0.4 * loss - 0.6 * network.logic(features).log_softmax(0)[label]) / 0.4
    return loss.item()


@pytest.mark.parametrize("recipe", ["e-infersent", "seq2seq", "attention"])
def test_a_padded_batchs_loss_is_that_of_the_equations(recipe):
    torch.manual_seed(0)
    network = ExplainerNetwork(load_recipe(recipe, TINY_EXPLAINER), WORDS)
    for parameter in network.parameters():
        nn.init.normal_(parameter, std=0.4)  # so that every input counts
    expected = sum(worked_out(network, pair) for pair in PAIRS) / len(PAIRS)
    assert network(collate(network.examples(PAIRS)), 0).total.item() == pytest.approx(expected, 1e-4)


def test_attention_has_the_parameters_that_the_published_sizes_imply():
    with torch.device("meta"):
        network = ExplainerNetwork(load_recipe("attention"), [str(word) for word in range(1_000)])
    encoder, cell = 2 * 4 * 2048 * (300 + 2048 + 2), 4 * 1024 * (1024 + 1024 + 2)
    attentions = 2 * (1025 * 512 + 2 * 4097 * 512)
    layers = 1_000 * 300 + (4 * 4096 + 1) * 1024 + (300 + 2 * 512 + 1) * 1024 + 1025 * 1_000
    assert sum(p.numel() for p in network.parameters()) == encoder + cell + attentions + layers


def memorised(recipe, settings, folder):
    lines = [f"{p.premise},{p.hypothesis},{p.label},{p.explanations[0]}" for p in PAIRS]
    (folder / "rows.csv").write_text("\n".join(["premise,hypothesis,label,explanation", *lines]))
    options = DataOptions([folder / "rows.csv"], device="cpu")
    with pytest.warns(ExplicansWarning):  # of too few rows to hold some out
        train(load_recipe(recipe, [*settings, *QUICK]), options, folder / recipe)
    return folder / recipe


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    return Judge.load(memorised("judge-bilstm", TINY, tmp_path_factory.mktemp("judge")), device="cpu")


def test_the_bilstm_judge_reads_a_text_alike_alone_and_padded(judge):
    texts = [pair.explanations[0] for pair in PAIRS]
    assert judge.read(texts) == [pair.label for pair in PAIRS]
    together = unwrap(judge).probabilities([*texts, ""])
    assert together[3] == pytest.approx(unwrap(judge).probabilities(texts[3:])[0], abs=1e-6)


@pytest.mark.parametrize(
    ("recipe", "switches"),
    [
        ("e-infersent", []),
        ("seq2seq", []),
        ("attention", ["recurrent.attention=8"]),
        ("attention", ["recurrent.attention=8", "latent.width=4", "logic.alpha=1"]),
    ],
)
def test_each_system_memorises_four_rows(recipe, switches, tmp_path, judge):
    explainer = Explainer.load(memorised(recipe, [*TINY_EXPLAINER, *switches], tmp_path), device="cpu")
    unwrap(explainer).judge = judge
    found = explainer.explain(PAIRS, checked=False)
    assert [(one.label, one.text) for one in found] == [(p.label, p.explanations[0]) for p in PAIRS]


def test_e_infersents_label_is_its_classifiers():
    network = ExplainerNetwork(load_recipe("e-infersent", TINY_EXPLAINER), WORDS)
    encoded = network.encode(*collate(network.examples(PAIRS))[:2])
    torch.testing.assert_close(
        network.label_probabilities(encoded), network.logic(encoded.features).softmax(-1)
    )
