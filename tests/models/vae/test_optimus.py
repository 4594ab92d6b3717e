import pytest
import torch
import torch.nn.functional as F
from transformers import AutoTokenizer

from explicans import SentenceVAE
from explicans.backbones.pretrained import Backbone
from explicans.models import unwrap
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe, train
from explicans.models.vae.flat import Unsupervised
from explicans.models.vae.network import Shortlist
from explicans.models.vae.optimus import PretrainedDecoder, PretrainedEncoder
from explicans.models.vae.vocabulary import MARKS
from explicans.nn.tokens import pad
from explicans.text.records import Sentence
from explicans.text.words import split_words


def plain_gpt2(gpt, x, memory):
    """One row, head by head. Each layer's `memory` is a key and a value that every position sees."""
    x = x + gpt.wpe.weight[1 : 1 + len(x)]
    for block, slot in zip(gpt.h, memory, strict=True):
        queries, keys, values = block.attn.c_attn(block.ln_1(x)).chunk(3, dim=-1)
        keys, values = torch.cat([slot[None], keys]), torch.cat([slot[None], values])
        hidden = torch.ones(len(x), len(x) + 1).triu(2).bool()
        heads = [
            (queries[:, h] @ keys[:, h].T / 4).masked_fill(hidden, -torch.inf).softmax(-1) @ values[:, h]
            for h in (slice(0, 16), slice(16, 32))
        ]
        x = x + block.attn.c_proj(torch.cat(heads, dim=-1))
        x = x + block.mlp.c_proj(F.gelu(block.mlp.c_fc(block.ln_2(x)), approximate="tanh"))
    return gpt.ln_f(x)


@torch.no_grad()
def test_z_enters_gpt2_as_memory_and_embedding(tiny_gpt2):
    torch.manual_seed(0)
    decoder = PretrainedDecoder(Backbone(name=str(tiny_gpt2), tuning="full"), 6).eval()
    gpt, z, ids = decoder.model.transformer, torch.randn(2, 6), torch.randint(256, (2, 5))
    states = decoder.states(ids + MARKS, z, decoder.new_cache(z))
    for row in range(2):
        x = gpt.wte.weight[ids[row]] + decoder.to_input.weight @ z[row]
        memory = (decoder.to_memory.weight @ z[row]).view(2, 32)
        torch.testing.assert_close(states[row], plain_gpt2(gpt, x, memory), atol=1e-4, rtol=1e-4)
        assert not torch.allclose(states[row], plain_gpt2(gpt, x, 0 * memory), atol=1e-2)


@torch.no_grad()
def test_the_encoder_gives_berts_own_pooled_state_whatever_the_padding(tiny_bert):
    encoder = PretrainedEncoder(Backbone(name=str(tiny_bert), tuning="full")).eval()
    texts = ["the dog runs", "a cat is a kind of animal"]
    ours = encoder.pooled(pad([encoder.vocabulary.ids(text.split()) for text in texts]))
    for text, state in zip(texts, ours, strict=True):
        theirs = encoder.model(
            **AutoTokenizer.from_pretrained(tiny_bert)(text, return_tensors="pt")
        ).pooler_output[0]
        torch.testing.assert_close(state, theirs, atol=1e-5, rtol=1e-4)


@torch.no_grad()
def test_a_shortlist_that_stands_for_equal_pieces_gives_the_whole_softmax(tiny_gpt2):
    torch.manual_seed(0)
    decoder = PretrainedDecoder(Backbone(name=str(tiny_gpt2), tuning="full"), 6).eval()
    head, states = decoder.model.lm_head.weight, torch.randn(3, 32)
    head[10:] = head[10].clone()
    weights = torch.zeros(MARKS + 11)
    weights[-1] = torch.tensor(decoder.vocabulary.size - MARKS - 10).log()
    sampled = decoder.logits(states, Shortlist(torch.arange(MARKS + 11), weights))
    torch.testing.assert_close(sampled, decoder.logits(states)[:, : MARKS + 11])


@pytest.fixture
def small(tiny_bert, tiny_gpt2, trained):
    sizes = [f"encoder.name='{tiny_bert}'", f"decoder.name='{tiny_gpt2}'", f"tagger='{trained('tagger')}'"]
    return lambda name, *more: load_recipe(
        name, [*sizes, "latent.width=4", "shortlist=50", "search.max_tokens=20", *more]
    )


@torch.no_grad()
def test_the_posterior_starts_white(small, toy_sentences):
    words = [line.split() for line in toy_sentences.read_text().splitlines()]
    sentences = [Sentence(own, ["O"] * len(own)) for own in words]
    network = Unsupervised(small("optimus-small-start"))
    network.initialize(sentences, torch.zeros(0))
    means = network.posterior(network.batch(sentences)).mean
    torch.testing.assert_close(means.T @ means / len(means), torch.eye(4), atol=0.02, rtol=0)


@pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")
@pytest.mark.parametrize("name", ["optimus-small-supervised", "optimus-small-conditional"])
def test_each_objective_goes_on_from_one_start(name, small, toy_sentences, tmp_path):
    options, start, after = DataOptions([toy_sentences], device="cpu"), tmp_path / "start", tmp_path / "after"
    train(small("optimus-small-start", "training.warmup_steps=0"), options, start, steps=2)
    train(small(name, "training.learning_rate=1e-9"), options, after, steps=1, init=str(start))
    vaes = [SentenceVAE.load(one, device="cpu") for one in (start, after)]
    written = {word for text in vaes[1].sample(3) for word in split_words(text)[:-1]}  # the last may be cut
    assert written and written <= set(split_words(toy_sentences.read_text().lower()))
    first, second = (unwrap(vae).network.decoder for vae in vaes)
    assert first.to_output[-1].weight.abs().max() > 1e-3
    torch.testing.assert_close(first.to_output[-1].weight, second.to_output[-1].weight)


def test_fitted_draws_follow_the_training_codes_and_not_the_dev_codes(small, toy_sentences):
    words = [line.split() for line in toy_sentences.read_text().splitlines()[:8]]
    network = Unsupervised(small("optimus-small"))
    batch = network.batch([Sentence(own, ["O"] * len(own)) for own in words])
    network.spread.rate = 1.0
    network.eval()(batch, None)
    assert torch.equal(network.spread.moment, torch.eye(4))
    network.train()(batch, 0)
    codes, draws = network.posterior(batch).mean, network.draw(20_000, torch.Generator().manual_seed(0))
    torch.testing.assert_close(draws.T @ draws / len(draws), codes.T @ codes / 8, atol=0.01, rtol=0.05)
