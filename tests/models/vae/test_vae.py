import math
from random import Random

import numpy as np
import pytest
import torch

from explicans import ExplicansWarning, InputError, Sentence, SentenceVAE
from explicans.corpora.sentences import read_sentences
from explicans.models import unwrap
from explicans.models.train import load_recipe
from explicans.models.vae.examples import Augmenter, shortlist
from explicans.models.vae.network import sampled_surprisal
from explicans.models.vae.recipe import Noise
from explicans.models.vae.vocabulary import START, Vocabulary
from explicans.nn.gaussian import Gaussian
from explicans.nn.tokens import pad
from explicans.nn.variational_bounds import information
from explicans.studies.controls import untrained

FLAT = ["unsupervised", "supervised", "conditional"]
RECIPES = ["slots", "semantic", *FLAT, "optimus", "optimus-supervised", "optimus-conditional"]


@pytest.fixture(scope="module")
def sentences(toy_sentences):
    return [entry.sentence for entry in read_sentences(toy_sentences)]


@pytest.fixture(scope="module")
def slots(toy_vae):
    return SentenceVAE.load(toy_vae("slots"))


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_recipe_memorises_a_handful_through_z(toy_vae, sentences, recipe):
    vae = SentenceVAE.load(toy_vae(recipe))
    sentences = sentences[: unwrap(vae).manifest.rows["train"]]
    z = vae.encode(sentences)
    assert (z.shape, z.dtype) == ((len(sentences), vae.width), np.float32)
    assert vae.decode(z) == [" ".join(sentence.words) for sentence in sentences]
    assert np.array_equal(vae.encode(sentences), z)
    np.testing.assert_allclose(vae.encode(sentences[0])[0], z[0], atol=1e-5)


@pytest.mark.filterwarnings("ignore:.*search.max_tokens")
@pytest.mark.parametrize("recipe", FLAT)
def test_an_untrained_flat_model_recalls_nothing(toy_vae, sentences, recipe):
    vae = untrained(SentenceVAE.load(toy_vae(recipe)))
    assert not set(vae.decode(vae.encode(sentences))) & {" ".join(one.words) for one in sentences}


@pytest.mark.filterwarnings("ignore:.*search.max_tokens")
def test_only_training_lets_slots_write_sense_from_a_faint_code(slots, sentences):
    """Untrained, slots still reconstructs and edits: its code is lossless. What it learns is the language."""
    words = {word for sentence in sentences for word in sentence.words}
    noise = np.random.default_rng(0).normal(size=(len(sentences), slots.width))

    def known(texts):
        return np.mean([bool(text) and set(text.split()) <= words for text in texts])

    def shares(vae):
        return known(vae.sample(24)), known(vae.decode(0.15 * vae.encode(sentences) + noise))

    assert min(shares(slots)) > 0.5
    assert max(shares(untrained(slots))) < 0.1


@pytest.mark.parametrize("recipe", ["slots", "semantic", "conditional", "optimus"])
@torch.no_grad()
def test_cached_decoding_equals_teacher_forcing_and_padding_adds_nothing(
    toy_vae, sentences, recipe, monkeypatch
):
    def every_word(meanings, lexicon):  # none is barred, so the stepper's tokens are ids
        return torch.ones(*meanings.shape[:2], len(lexicon.stored), dtype=bool), torch.zeros(2, dtype=bool)

    monkeypatch.setattr("explicans.models.vae.semantic.decoder.held_lexemes", every_word)
    network = unwrap(SentenceVAE.load(toy_vae(recipe), device="cpu")).network
    batch, z = network.batch(sentences[:2]), network.draw(2, torch.Generator().manual_seed(0))
    stepper, costs = network.stepper(z), torch.zeros(2)
    logits = stepper.start()
    for ids, real in zip(batch.target.ids.T, batch.target.mask.T, strict=True):
        costs -= logits.log_softmax(-1)[[0, 1], ids] * real
        logits = stepper.step(ids)
    torch.testing.assert_close(network.reconstruction(batch, z), costs, rtol=1e-3, atol=1e-3)
    alone = network.reconstruction(network.batch(sentences[:1]), z[:1])
    torch.testing.assert_close(alone, costs[:1], rtol=1e-3, atol=1e-3)


def test_the_supervised_loss_is_the_sum_of_two_elbos(toy_vae, sentences):
    network = unwrap(SentenceVAE.load(toy_vae("supervised"), device="cpu")).network
    total, parts = network(network.batch(sentences), None)
    elbos = [parts[f"{name}reconstruction"] + 0.01 * parts[f"{name}kl"] for name in ("", "roles_")]
    torch.testing.assert_close(total, sum(elbos))


def test_the_conditional_prior_depends_on_the_role_spans_alone(toy_vae, sentences):
    network = unwrap(SentenceVAE.load(toy_vae("conditional"), device="cpu")).network
    means = network.prior(network.batch(sentences[:3])).mean
    torch.testing.assert_close(means[0], means[2])
    assert not torch.allclose(means[0], means[1], atol=0.01)


@pytest.mark.parametrize("recipe", ["slots", *FLAT])
def test_only_models_that_see_roles_are_moved_by_them(toy_vae, recipe):
    vae = SentenceVAE.load(toy_vae(recipe))
    z = vae.encode([Sentence(["ice", "melts"], [role, "V"]) for role in ("ARG0", "ARG1")])
    assert np.allclose(z[0], z[1], atol=1e-5) != vae.sees_roles


def test_places_follow_the_latest_mark(slots, sentences):
    network = unwrap(slots).network
    inputs = torch.tensor([[START, *network.sequence(sentences[0])[:-1]]], device=unwrap(slots).device)
    blocks, positions = (part[0].tolist() for part in network.places(inputs))
    # [ARG0] the dog CLOSE [V] runs CLOSE [ARGM-LOC] outside CLOSE END
    named = ["order", *["ARG0"] * 3, "order", "V", "V", "order", "other", "other", "order"]
    assert [list(slots.blocks)[block] for block in blocks] == named
    assert positions == [0, 0, 1, 2, 1, 0, 1, 2, 0, 1, 3]


def test_a_role_is_a_place(slots, sentences):
    dog, cat = slots.encode([sentences[1], sentences[3]])
    moved = [
        name for name, block in slots.blocks.items() if not np.allclose(dog[block], cat[block], atol=1e-5)
    ]
    assert moved == ["ARG1"]
    assert not dog[slots.blocks["ARG0"]].any()


def test_edits(slots, sentences):
    assert slots.edit(sentences[0], {"arg0": "A tired man."}) == "a tired man runs outside"
    assert slots.edit(sentences[0], {"V": "sleeps", "ARGM-LOC": "awake"}) == "the dog sleeps awake"


def test_a_flat_edit_moves_by_the_difference_of_two_codes(toy_vae, sentences):
    vae = SentenceVAE.load(toy_vae("unsupervised"))
    whole, old, new = vae.encode([sentences[0], "the dog", "the cat"])
    np.testing.assert_allclose(
        unwrap(vae).edited_codes(sentences[:1], [{"ARG0": ["the", "cat"]}])[0], whole - old + new, atol=1e-4
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ARG9": "x"}, "'ARG9' is unknown"),
        ({"C-V": "x"}, "has no C-V; its roles are ARG0, V, ARGM-LOC"),
        ({"V": " "}, "the text for V is empty"),
        ({}, "needs a role"),
    ],
)
def test_a_bad_edit_is_named(slots, sentences, changes, message):
    with pytest.raises(InputError, match=message):
        slots.edit(sentences[0], changes)


def test_bad_vectors_and_long_sentences_are_named(slots):
    z = np.zeros((2, slots.width))
    z[1, 7] = np.nan
    for given, message in [
        (z, "vector 2 is NaN in dimension 7"),
        (z[:, :5], "width 768"),
        ("ice", "numbers"),
    ]:
        with pytest.raises(InputError, match=message):
            slots.decode(given)
    with pytest.raises(InputError, match="130 subword tokens; the limit is 128"):
        slots.encode("ice " * 130)


def test_an_empty_list_gives_an_empty_result(slots):
    assert slots.encode([]).shape == (0, slots.width)
    assert slots.decode([]) == slots.decode(slots.encode([])) == slots.sample(0) == []


def test_case_and_the_full_stop_change_nothing(slots):
    typed, plain = slots.encode(["The  Dog runs.", "the dog runs"])
    np.testing.assert_allclose(typed, plain, atol=1e-6)


def test_samples_follow_their_seed(slots):
    assert slots.sample(6, seed=1)[:3] == slots.sample(3, seed=1)
    assert slots.sample(6, seed=1) != slots.sample(6, seed=2)


def test_a_sentence_that_does_not_end_is_announced(toy_vae, sentences):
    vae = SentenceVAE.load(toy_vae("slots", "search.max_tokens=3", "training.steps=1"))
    with pytest.warns(ExplicansWarning, match="reached search.max_tokens"):
        vae.decode(vae.encode(sentences[0]))


def test_the_vocabulary_rejoins_pieces_and_clitics(tiny_bert):
    vocabulary = Vocabulary(str(tiny_bert), whole_words=True)
    words = ["the", "sun", "'s", "x-rays", "(", "2.5", ")", "ca", "n't", "[cls]"]
    assert vocabulary.text(vocabulary.ids(words)) == "the sun's x-rays (2.5) can't [cls]"


def test_the_shortlist_estimates_the_whole_softmax():
    logits, target, random = torch.linspace(-2, 2, 40)[None], pad([[3]]), Random(0)
    lists = [shortlist(torch.linspace(0.2, 0.6, 40), target.ids, random) for _ in range(600)]
    sums = [(sampled_surprisal(logits[:, one.ids], target, one) + logits[0, 3]).exp().item() for one in lists]
    assert np.mean(sums) == pytest.approx(logits.exp().sum().item(), rel=0.03)


def test_varied_sentences_keep_one_role_a_word(sentences):
    augment, random = Augmenter(sentences, ["zinc"], Noise(splice=0.5, swap=0.2, rare=0.2)), Random(0)
    varied = [augment(sentence, sentences, random) for sentence in sentences * 10]
    assert all(len(one.words) == len(one.roles) > 0 for one in varied)
    assert {"zinc", "zinczinc"} <= {word for one in varied for word in one.words}


def test_mutual_information_runs_from_nothing_to_log_n():
    generator, zeros = torch.Generator().manual_seed(0), torch.zeros(4, 2)
    apart = Gaussian(100 * torch.arange(8.0).view(4, 2), zeros)
    assert information(Gaussian(zeros, zeros), generator).mean() == pytest.approx(0, abs=1e-6)
    assert information(apart, generator).mean() == pytest.approx(math.log(4))


@pytest.mark.parametrize(
    ("recipe", "setting", "message"),
    [("optimus", "objective=slots", "needs the section compact"), ("slots", "encoder.name=x", "either")],
)
def test_parts_that_do_not_fit_are_refused(recipe, setting, message):
    with pytest.raises(InputError, match=message):
        load_recipe(recipe, [setting])
