import json
import shutil
from contextlib import chdir
from functools import cache
from itertools import permutations
from math import log
from pathlib import Path
from random import Random

import pytest
import torch

from explicans import Concluder, ExplicansWarning, InputError, ModelError, SentenceVAE
from explicans.backbones.generators.generator import Candidate
from explicans.corpora.model_written_steps import drawn_steps
from explicans.models import unwrap
from explicans.models.concluder import training_data
from explicans.models.concluder.augmentation import Renamer
from explicans.models.concluder.beam_choice import searched
from explicans.models.concluder.examples import read_step_data
from explicans.models.concluder.mlp import stacked
from explicans.models.concluder.pipeline import ConcluderPipeline
from explicans.models.concluder.word_forms import forms
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe, train
from explicans.nn.decoding import Search
from explicans.nn.tokens import pad
from explicans.text.conclusions import copies
from explicans.text.records import Step
from explicans.training.folder import BUNDLED

RECIPES = ["text", "latent", "latent-mlp"]
CAT = ["a cat is a kind of animal", "the animal sings outside"]
BIRD = ["a bird is a kind of animal", "the animal swims outside"]

# A tiny model may ramble on input unlike its training.
pytestmark = pytest.mark.filterwarnings("ignore:.*search.max_tokens")


@pytest.fixture(scope="module")
def load(toy_concluder):
    @cache
    @torch.enable_grad()  # the first test to ask for a model trains it
    def concluder(name):
        return Concluder.load(toy_concluder(name), device="cpu")

    return concluder


def with_pointer(test):
    """The stored folder names its backbones and its VAE relative to the store."""
    with chdir(Path(__file__).parents[2] / "format_1"):
        return test(Concluder.load("models/latent", device="cpu"))


def with_recipe(folder, copy, **changes):
    shutil.copytree(folder, copy)
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["recipe"] |= changes
    (copy / "manifest.json").write_text(json.dumps(manifest))
    return Concluder.load(copy, device="cpu")


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_recipe_learns_a_substitution_and_saves_it(load, recipe, tmp_path):
    concluder = load(recipe)
    assert concluder.conclude(CAT) == concluder.conclude([CAT]) == ["a cat sings outside"]
    assert concluder.conclude([]) == concluder.derive([]) == concluder.chain([]) == []
    concluder.save(tmp_path / "copy")
    assert Concluder.load(tmp_path / "copy").conclude(CAT) == ["a cat sings outside"]


@pytest.mark.parametrize("recipe", RECIPES)
def test_order_case_and_full_stops_change_nothing(load, recipe):
    orders = [*permutations([*CAT, "the sun melts ice"]), ["The sun melts ice.", CAT[1].upper(), CAT[0]]]
    first, *others = load(recipe).derive(orders)
    for other in others:
        assert (other.text, other.confidence) == (first.text, pytest.approx(first.confidence, abs=1e-5))


@torch.no_grad()
def test_the_mlp_ignores_order_and_padding_without_any_sorting(load):
    mlp, z = (
        unwrap(load("latent-mlp")).network,
        torch.randn(8, 768, generator=torch.Generator().manual_seed(0)),
    )
    codes = mlp.infer(stacked(torch.cat([z[:3], z[[2, 0, 1]], z[3:]]), [3, 3, 5]))
    torch.testing.assert_close(codes[:2], mlp.infer(stacked(z[:3], [3])).expand(2, -1), atol=1e-4, rtol=1e-4)


def test_a_stored_pointer_still_takes_fixed_roles_and_cannot_be_trained():
    (conclusion,) = with_pointer(lambda model: model.derive(CAT, {"ARG0": "The man"}))
    assert [part.text for part in conclusion.parts if part.fixed] == ["the man"]
    with pytest.raises(InputError, match="cannot be trained"):
        with_pointer(lambda model: unwrap(model).method.examples([], []))


def test_forms():
    assert forms("melts")[:5] == ("melts", "melt", None, "melting", "melted")
    assert "leaf" in forms("leaves") and "brightest" in forms("brighter")
    assert set(forms("h2o")) == {"h2o", None}


def test_parts_name_their_premise_in_the_order_given(load):
    for premises in (BIRD, BIRD[::-1]):
        (conclusion,) = load("latent").derive(premises)
        assert conclusion.text == " ".join(part.text for part in conclusion.parts) == "a bird swims outside"
        sources = {word: part.premise for part in conclusion.parts for word in part.text.split()}
        assert (premises[sources["bird"]], premises[sources["swims"]]) == tuple(BIRD)
        roles = unwrap(load("latent")).method.vae.tagger.tag(BIRD[0])[0].roles
        assert conclusion.parts[0].source_role == roles[1]
    (written,) = load("text").derive(BIRD)
    assert " ".join(part.text for part in written.parts) == written.text
    assert [load(name).shows_parts for name in RECIPES] == [False, True, False]


def test_latent_reads_the_codes_and_not_the_text(load, monkeypatch):
    concluder = load("latent")
    method = unwrap(concluder).method
    codes = method.premise_codes([Step(tuple(BIRD))])
    monkeypatch.setattr(method, "premise_codes", lambda _: codes)
    assert concluder.conclude(CAT) == ["a bird swims outside"]


@pytest.mark.parametrize(
    "fixed", [{"ARG0": "The man"}, {"v": "runs"}, {"ARGM-TMP": "while ice melts", "V": "runs"}]
)
def test_a_fixed_role_holds_exactly_its_text(load, fixed):
    (conclusion,) = load("latent").derive(CAT, fixed)
    for role, text in fixed.items():
        own = [
            (part.text, part.fixed, part.premise) for part in conclusion.parts if part.role == role.upper()
        ]
        assert own == [(text.lower(), True, None)]
        assert text.lower() in conclusion.text


def test_a_copy_gives_way_to_the_best_beam_that_is_none():
    offers = [["new", "x", "x", "x"], ["A b.", "c d", "other", "worse"], ["a b", "c d", "a b", ""]]
    asked = []

    def beams(rows, search):
        asked.append((sorted(rows), search.beams))
        return [[Candidate(text, 0.0, True) for text in offers[row][: search.beams]] for row in rows]

    best = searched([Step(("a b", "c d"))] * 3, [3, 2, 1], Search(), beams)
    assert [beam.text for beam in best] == ["new", "other", "a b"]
    assert asked == [([0, 1, 2], 1), ([1, 2], 4)]


def test_the_mlp_loads_its_vae_once(toy_concluder, monkeypatch):
    folder, names, load = toy_concluder("latent-mlp"), [], SentenceVAE.load
    monkeypatch.setattr(
        SentenceVAE, "load", lambda name, device: names.append(name) or load(name, device=device)
    )
    assert Concluder.load(folder, device="cpu").conclude(CAT) == ["a cat sings outside"]
    assert len(names) == 1


def test_a_chain_feeds_conclusions_forward(load):
    concluder = load("latent")
    first, second, last = concluder.chain({"x": CAT, "y": BIRD, "z": ["@y", "@x", "the sun melts ice"]})
    assert last.premises == (second.text, first.text, "the sun melts ice")
    assert [one.text for one in (first, second, last)] == concluder.conclude([CAT, BIRD, last.premises])
    assert concluder.chain([CAT, ["@1", BIRD[0]]])[1].premises[0] == first.text


@pytest.mark.parametrize(
    ("recipe", "premises", "fixed", "message"),
    [
        ("text", CAT, {"V": "runs"}, "cannot fix a role; the one named latent can"),
        ("latent", CAT, {"ARG9": "x"}, "'ARG9' is unknown"),
        ("latent", CAT, {"O": "x"}, "cannot be fixed"),
        ("latent", CAT, {"V": "x", "v": "y"}, "fixed twice"),
        ("latent", CAT, {"V": " "}, "the text for V is empty"),
        ("latent", CAT, {"V": "?"}, "the text for V has no words"),
        ("latent", CAT, {"V": "dog " * 65}, "fixed roles comes to 65 subword tokens; the limit is 64"),
        ("latent", CAT, ["V"], "must be a mapping"),
        ("latent", ["the dog " * 65, "a cat"], None, "step 1: premise 1 comes to 130 subword tokens"),
        ("text", ["dog " * 300] * 2, None, "step 1: the text of the premises comes to"),
    ],
)
def test_refusals(load, recipe, premises, fixed, message):
    with pytest.raises(InputError, match=message):
        load(recipe).derive(premises, fixed)


def test_the_mlp_needs_the_vae_that_it_learned_from(toy_concluder, toy_vae, tmp_path):
    other = str(toy_vae("slots", "training.steps=2"))
    with pytest.raises(ModelError, match="have changed since this concluder was trained"):
        with_recipe(toy_concluder("latent-mlp"), tmp_path / "mlp", vae=other).conclude(CAT)


def test_an_mlp_over_the_released_semantic_still_has_its_vae():
    released = "ac9724c291b6b43b9d719db428e01721aee417c12f510fac3ef8e4c8d6e36e57"
    pipeline = ConcluderPipeline(load_recipe("semantic-mlp"), torch.device("cpu"))
    pipeline.network.vae_sha256.copy_(torch.tensor(list(bytes.fromhex(released))))
    assert pipeline.method.codes([Step(tuple(CAT))]).shape == (1, 1_728)


def test_attention_picks_the_premises_blocks_in_any_order(load):
    concluder = load("semantic-attention")
    assert concluder.conclude([CAT, CAT[::-1]]) == ["a cat sings outside"] * 2
    method, z = unwrap(concluder).method, torch.randn(8, 768, generator=torch.Generator().manual_seed(0))
    with torch.no_grad():
        codes = method.network.infer(stacked(torch.cat([z[:3], z[[2, 0, 1]], z[3:]]), [3, 3, 5]))
    assert torch.equal(codes[0], codes[1])
    blocks = method.vae.network.blocks.values()
    assert all(any(torch.equal(codes[0, at], one[own]) for one in z[:3] for own in blocks) for at in blocks)


@pytest.mark.parametrize(
    ("recipe", "setting", "message"),
    [
        ("text", "mlp.hidden=8", "exactly one of"),
        ("text", "vae=slots", "writer takes none"),
        ("latent-mlp", "search.beams=2", "mlp takes no search"),
        ("text", "search.temperature=1", "does not sample"),
        ("latent-mlp", "mismatched=1", "only writer takes"),
    ],
)
def test_recipes_that_do_not_fit(recipe, setting, message):
    with pytest.raises(InputError, match=message):
        load_recipe(recipe, [setting])


def test_training_on_one_table_and_on_trees(tiny_t5, toy_steps, tmp_path):
    recipe = load_recipe("text", [f"writer.name='{tiny_t5}'", "training.steps=1"])
    with pytest.warns(ExplicansWarning, match="too few rows"):
        assert train(recipe, DataOptions([toy_steps / "train.csv"]), tmp_path / "table").rows["train"] == 16

    def tree(proof, hypothesis):
        return json.dumps({"context": "sent1: a b sent2: c d", "proof": proof, "hypothesis": hypothesis})

    both, one = "sent1 & sent2 -> hypothesis", "sent1 -> hypothesis"
    bank = tmp_path / "bank"
    bank.mkdir()
    (bank / "train.jsonl").write_text("\n".join([tree(both, "e"), tree(both, "G."), tree(one, "h")]))
    (bank / "dev.jsonl").write_text(tree(both, "f"))
    (bank / "test.jsonl").write_text(tree(both, "g"))
    with pytest.warns(ExplicansWarning, match="rows skipped"):
        rows = train(recipe, DataOptions([bank]), tmp_path / "trees").rows
    assert rows == {"train": 1, "dev": 1, "reaches a dev or test conclusion": 1, "one premise": 1}
    (bank / "train.jsonl").write_text("\n".join([tree(both, "b d"), tree(both, "b e")]))
    data = read_step_data(DataOptions([bank]), leaps=False)
    assert [step.conclusion for step in data.train] == ["b d"]
    assert data.skipped["concludes a word that no premise has"] == 1


def test_logical_forms_join_the_data_in_its_own_words(tiny_t5, tmp_path):
    nouns = ["dog", "cat", "girl", "boy", "bird", "man", "person", "plant", "sun", "ice"]
    rows = [f"a {one} is a kind of animal,a {one} has {one} fur,x {one}" for one in nouns]
    rows += [f"the sun melts ice,{one} causes water,y {one}" for one in nouns]
    for split in ("train", "dev"):
        (tmp_path / f"{split}.csv").write_text("\n".join(["premise_1,premise_2,conclusion", *rows]))

    def steps(*settings):
        recipe = load_recipe("text", [f"writer.name='{tiny_t5}'", *settings])
        return training_data(recipe, DataOptions([tmp_path])).train.items

    logical = steps("logical=1.5")
    assert len(logical) == 50 and any(len(step.premises) == 3 for step in logical[20:])
    mismatched, real = steps("mismatched=2")[20:], {frozenset(step.premises) for step in logical[:20]}
    assert mismatched and not any(step.conclusion or frozenset(step.premises) in real for step in mismatched)
    assert len(steps("written=2")) == 20 + 2 * len(drawn_steps())


@torch.no_grad()
def test_an_empty_conclusion_is_learned_like_any_other_and_never_written(load):
    method = unwrap(load("text")).method
    steps = [Step(tuple(CAT), "a cat sings outside"), Step(tuple(BIRD), "")]
    nats = method.nats(steps)
    loss = method.network((pad(method._sources(steps)), pad(method._targets(steps))), None)
    assert loss.total.item() == pytest.approx(sum(nats) / 2, rel=1e-4)
    assert -log(method.drafts(steps, {})[1].silence) == pytest.approx(nats[1], abs=0.05)


def test_renaming_is_the_same_throughout_a_step():
    common = " ".join(f"w{number}" for number in range(60))
    step = Step(("granite is rock", "rock is hard"), "granite is hard")
    rename = Renamer([Step((common,), "")] * 2 + [step], rate=1)
    variants = {rename(step, Random(seed)) for seed in range(20)}
    assert len(variants) > 5
    for variant in variants:
        (a, _, b), (c, _, d) = (premise.split() for premise in variant.premises)
        assert (b, variant.conclusion) == (c, f"{a} is {d}")


@pytest.mark.gpu
@pytest.mark.parametrize("recipe", RECIPES)
def test_a_gpu_concludes_as_the_cpu_does(load, toy_concluder, recipe):
    (found,), (expected,) = (
        model.derive(CAT) for model in (Concluder.load(toy_concluder(recipe), device="cuda"), load(recipe))
    )
    assert (found.text, found.parts) == (expected.text, expected.parts)


@pytest.mark.parametrize("name", ["text", "latent"])
def test_the_bundled_models_substitute(name):
    if not (BUNDLED / name).exists():
        pytest.skip(f"{name} is not bundled")
    steps = [
        ["a heron is a kind of bird", "a bird has hollow bones"],
        ["metals conduct electricity", "tungsten is a kind of metal"],
    ]
    found = Concluder.load(name).derive(steps)
    for one, words in zip(found, (["heron", "hollow bones"], ["tungsten", "electricity"]), strict=True):
        assert all(word in one.text for word in words) and not copies(one.text, one.premises)
    assert found[0].confidence > 0.5
