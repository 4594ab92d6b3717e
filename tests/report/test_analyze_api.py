"""Whole analyses, from Python and from the command line."""

import csv
import json
import re
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import explicans
from explicans import InputError, ModelError
from explicans.studies.analysis.dataset import read_dataset


def grades(model):
    return [finding["grade"] for finding in model["findings"]]


def test_a_perfect_code_is_found_strong_and_noise_at_chance(compared):
    assert compared.results["format"] == 1
    assert grades(compared.perfect) == ["strong"] * 5
    assert grades(compared.noise) == ["chance"] * 4
    own, *others = (finding["text"] for finding in compared.noise["findings"])
    assert "within luck" in own
    assert all("Not distinguishable from chance" in text for text in others)
    verdicts = [[h["grade"] for h in model["hypotheses"].values()] for model in compared.results["models"]]
    # Subtracting two codes that share a word erases it, so not every operator is consistent.
    assert verdicts[0][1:] == ["strong", "partial", "partial"]
    # Every test of the first hypothesis is perfect, but five cases out of five could still be luck.
    tests = compared.perfect["hypotheses"]["Semantically separable"]["evidence"].values()
    assert [(one["value"], one["n"] > 5, one["distinguishable"]) for one in tests] == [
        (1, True, True),
        (1, True, True),
        (1, False, False),
    ]
    assert verdicts[0][0] == "partial"
    assert verdicts[1:] == [["chance", "chance", "untested", "untested"], ["untested"] * 4]


def test_the_perfect_code_is_ahead_of_noise_by_paired_tests(compared):
    ahead = {one["question"]: one["standings"]["perfect"]["ahead_of"] for one in compared.results["rankings"]}
    assert ahead["Disentanglement"] == ahead["Factors read"] == ahead["Semantically separable"] == ["noise"]
    assert all(one["better"] != "noise" for one in compared.results["comparisons"])


def test_two_equivalent_models_are_tied(toy):
    sentences, random = toy.sentences[::4], np.random.default_rng(0)
    codes = toy.codec.encode(sentences)[:, :33]
    results = explicans.analyze(
        list(codes + random.normal(0, 0.4, (2, *codes.shape))), sentences, tagger=toy.tagger
    )
    assert len(results["comparisons"]) > 10
    assert min(one["corrected"] for one in results["comparisons"]) > 0.05
    assert {one["place"] for ranking in results["rankings"] for one in ranking["standings"].values()} == {1}


def test_a_vae_has_meaning_fluency_and_its_untrained_control(toy, tmp_path, monkeypatch):
    """The stored tiny model, with the toy codec in MiniLM's place."""
    monkeypatch.chdir(Path(__file__).parents[1] / "format_1")
    monkeypatch.setattr("explicans.studies.analysis.meaning.Embedder", lambda *_: toy.codec)
    words = product(("dog", "cat", "girl", "boy", "bird"), ("runs", "sleeps", "sings"), ("", "outside"), "ab")
    sentences = [f"the {noun} {verb} {where} {end}" for noun, verb, where, end in words]
    options = {"cases": 24, "skip": ("arithmetic", "steering"), "fluency": "backbones/gpt2"}
    results = explicans.analyze("models/conditional", sentences, tmp_path, tagger="models/tagger", **options)
    (model,) = results["models"]
    control = model["untrained"]
    assert list(model["meaning"]) == ["passive_is_nearer", "analogy_exact", "midpoint_is_between"]
    assert [one["fluency"]["exact_match"]["n"] for one in (model, control)] == [24, 20]
    assert control["families"].keys() == model["families"].keys()
    assert control["families"] != model["families"]
    assert 5 * 20 <= model["decoded"] <= 5 * 24 + 4 * 11 + 22
    asked = {one["question"] for one in results["comparisons"]}
    assert asked == {"Meaning", "Disentanglement", "Fluency", "Reconstruction"}
    with (tmp_path / "tables/overview.csv").open(encoding="utf-8") as file:
        controls = {(row["question"], bool(row["untrained"])) for row in csv.DictReader(file)}
    assert controls == {("Meaning", True), ("Disentanglement", True), ("Fluency", True)}


def test_an_encoder_that_knows_only_the_corpus_and_judges_that_cannot_load_stop_nothing(toy, monkeypatch):
    def offline(*_):
        raise ModelError("could not be downloaded")

    for name in ("Embedder", "Fluency"):
        monkeypatch.setattr(f"explicans.studies.analysis.meaning.{name}", offline)
    known = dict(zip(toy.sentences, toy.codec.encode(toy.sentences), strict=True))
    model = SimpleNamespace(encode=lambda texts: [known[text] for text in texts], decode=toy.codec.decode)
    options = {"corpus": toy.sentences[::8], "tagger": toy.tagger, "cases": 20, "skip": "arithmetic"}
    (found,) = explicans.analyze(model, **options)["models"]
    assert "KeyError" in found["skipped"]["nearness in meaning"]
    assert found["skipped"]["fluency"] == found["skipped"]["midpoints"] == "could not be downloaded"
    assert found["fluency"]["exact_match"]["value"] == 1
    with pytest.raises(ModelError, match="could not be downloaded"):
        explicans.analyze(model, **options, fluency="owner/misspelt")


def test_no_score_of_noise_is_called_distinguishable(compared):
    assert '"distinguishable": false' in json.dumps(compared.noise)
    assert '"distinguishable": true' not in json.dumps(compared.noise)


def test_the_map_points_to_the_dimension_and_block_that_hold_a_factor(compared, toy):
    time = compared.perfect["families"]["structure"]["factors"]["time"]
    (today,) = np.flatnonzero(toy.codec.encode(["today"])[0, :-1])
    assert (np.argmax(time["information"]), max(time["information"])) == (today, 1)
    assert time["blocks"]["ARGM-TMP"] > 0.99


def test_steered_sentences_are_held_out_of_the_tree_whose_path_is_shown(compared):
    tree = compared.perfect["tree"]
    assert tree["clusters"] == ["V=cause", "V=mean"]
    assert tree["nodes"][0]["counts"] == [144 - 30, 144]
    start, *_, goal = (tree["nodes"][at]["counts"] for at in tree["walk"]["nodes"])
    assert (start, goal) == ([114, 0], [0, 144])
    assert tree["walk"]["steps"][-1]["text"] == tree["walk"]["start"].replace("cause", "mean")
    assert tree["steering"]["carried_on"]["arrival"]["value"] == 1


def test_what_cannot_run_is_listed_with_its_reason(compared):
    unasked = [probe for probe, reason in compared.perfect["skipped"].items() if "on request" not in reason]
    assert unasked == ["untrained control"]
    assert sum("no decoder" in reason for reason in compared.noise["skipped"].values()) == 11
    assert "only 0 of the codes' 8 dimensions vary" in compared.constant["skipped"]["every probe"]
    assert not compared.constant["families"]
    assert "'negation': it has one value" in compared.noise["families"]["structure"]["omissions"]


def test_every_stage_reports_its_end(compared):
    last = {task: done == total for task, done, total in compared.stages}
    assert last.keys() >= {"tagging", "perfect: encoding", "perfect: probing", "noise: probing", "writing"}
    assert all(last.values())
    assert all(done <= total for _, done, total in compared.stages)


def test_vectors_follow_their_rows_past_repeats_and_the_seed_decides(toy):
    sentences = toy.sentences[:288:4]
    plain = explicans.analyze(toy.codec.encode(sentences), sentences, tagger=toy.tagger)
    repeated = [*sentences[:5], sentences[0].upper() + ".", *sentences[5:]]
    vectors = np.insert(toy.codec.encode(sentences), 5, 99, axis=0)
    results = explicans.analyze(vectors, repeated, tagger=toy.tagger)
    assert results["models"] == plain["models"]
    assert results["notes"] == ["Repeats of an earlier sentence are left out: 1."]
    assert "it has one value" in plain["models"][0]["skipped"]["metrics of structure"]


def test_roles_that_come_with_the_corpus_are_the_ones_scored(toy, tmp_path):
    """The file calls the last word a place or a time. The tagger would call it a manner."""
    roles = ["ARG0 V ARG1 ARGM-LOC", "ARG0 V ARG1 ARGM-TMP"] * 54
    lines = (f"{text} & {tags}\n" for text, tags in zip(toy.sentences[1::4], roles, strict=True))
    (tmp_path / "tagged.txt").write_text("".join(lines))
    results = explicans.analyze(toy.noise[:108], tmp_path / "tagged.txt", tagger=toy.tagger)
    families = results["models"][0]["families"]
    assert list(families["structure"]["factors"]) == ["location"]
    assert list(families["content"]["factors"]) == ["V", "ARG0", "ARG1"]
    assert results["notes"][0].startswith("108 sentences came with roles")


def test_a_corpus_with_no_roles_or_topics_gives_a_page_that_says_so(toy, tmp_path):
    model = SimpleNamespace(encode=lambda texts: toy.noise[: len(texts)], decode=lambda z: [""] * len(z))
    corpus = [f"w{n}" for n in range(60)]
    results = explicans.analyze(model, corpus, tmp_path, tagger=Untagged(), skip=("meaning", "fluency"))
    assert grades(results["models"][0]) == ["untested"]
    assert "no topics" in results["notes"][0]
    assert "Nothing could be measured" in (tmp_path / "report.html").read_text()


class Untagged:
    def tag(self, texts):
        return [explicans.Sentence(text.split(), ["O"] * len(text.split())) for text in texts]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": np.zeros((431, 4))}, "has 431 vectors, but the given list has 432 rows"),
        ({"models": np.full((432, 4), np.nan)}, "the vectors of 'vectors', vector 1 is NaN"),
        ({"models": np.zeros(432)}, r"shape \[N, D\]"),
        ({"models": object()}, "must be a model with `encode`"),
        ({"models": SimpleNamespace(encode=lambda texts: np.zeros((3, 4)))}, "has 3 vectors"),
        ({"models": []}, "from 1 to 12 models"),
        ({"models": "missing.npy"}, "does not exist"),
        ({"corpus": ["heat cause rain"] * 60}, "needs 50 different sentences or more; the given list has 1"),
        ({"corpus": ["heat", ""]}, "sentence 2 is empty"),
        ({"clusters": (("V", "cause"), ("V", "fly"))}, "0 sentences with 'V=fly'"),
        ({"clusters": (("topic", 1), ("topic", 99))}, "no topic 99"),
        ({"figures": "gif"}, "svg or png"),
        ({"cases": 5}, "the cases must be a whole number from 20"),
        ({"skip": ["metrics"]}, "'metrics' cannot be skipped; choose from control"),
        ({"relatedness": "no.csv"}, "no.csv"),
        ({"factors": "tense"}, "the given list has none"),
        ({"redraw": "results.json"}, "give no model, corpus or factor"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(toy, tmp_path, options, message):
    given = {"models": toy.noise, "corpus": toy.sentences, "tagger": toy.tagger} | options
    with pytest.raises(InputError, match=message):
        explicans.analyze(output=tmp_path / "out", **given)
    assert not (tmp_path / "out").exists()


def test_other_peoples_files_are_not_overwritten(toy, tmp_path):
    (tmp_path / "results.json").write_text("[1]")
    with pytest.raises(InputError, match="not from an earlier analysis"):
        explicans.analyze(toy.noise, toy.sentences, tmp_path)
    with pytest.raises(InputError, match="is a file"):
        explicans.analyze(toy.noise, toy.sentences, tmp_path / "results.json" / "out")


def test_a_model_with_no_latent_space_is_refused(trained, tmp_path):
    with pytest.raises(InputError, match="is a tagger, which has no latent space"):
        explicans.analyze(trained("tagger"))
    with pytest.raises(ModelError, match="not a model folder"):
        explicans.analyze(tmp_path)


def test_the_command_uses_the_built_in_corpus_and_replaces_an_earlier_analysis(cli, trained, tmp_path):
    np.save(tmp_path / "[z].npy", np.random.default_rng(0).normal(size=(412, 4)))
    (tmp_path / "results.json").write_text('{"format": 1, "corpus": "old", "models": []}')
    (tmp_path / "figures").mkdir()
    for name in ("tree-7.svg", "mine.svg"):
        (tmp_path / "figures" / name).touch()
    options = "--vectors", tmp_path / "[z].npy", "--tagger", trained("tagger"), "--figures", "png"
    status, stdout, stderr = cli("analyze", "-o", tmp_path, *options)
    assert status == 0, stderr
    assert stdout.startswith("[z].npy\n")
    assert "Not distinguishable from chance" in stdout
    assert "[z].npy: probing" in stderr
    assert (tmp_path / "figures/mine.svg").exists()
    assert not (tmp_path / "figures/tree-7.svg").exists()
    assert (tmp_path / "figures/metrics.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads((tmp_path / "results.json").read_text())["count"] == 412


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from", "V=cause"], "go together"),
        (["--vectors", "z.csv"], r"takes a \.npy"),
        (["no.txt"], "no.txt"),
    ],
)
def test_the_command_refuses_bad_options(cli, tmp_path, options, message):
    np.save(tmp_path / "z.npy", np.zeros((2, 2)))
    status, _, stderr = cli("analyze", "-o", tmp_path / "out", "--vectors", tmp_path / "z.npy", *options)
    assert status == 1
    assert re.search(message, stderr)


@pytest.mark.filterwarnings("ignore:.*vocabulary lacks")
def test_labelled_pairs_show_the_label_and_what_else_a_code_holds(trained, tmp_path):
    random = np.random.default_rng(0)
    labels, negated = random.integers(3, size=300), random.integers(2, size=300)
    # The premise's length follows the label, so every code that holds the label gives it away too.
    rows = [
        f"the dog {'runs ' * label}{number},the cat is {('a', 'not')[no]} tired,{label}"
        for number, (label, no) in enumerate(zip(labels, negated, strict=True))
    ]
    file = tmp_path / "pairs.csv"
    file.write_text("\n".join(["premise,hypothesis,label", "the dog,a cat,-", *rows]))
    code = np.c_[random.normal(size=300), labels, negated] + random.normal(0, 0.05, (300, 3))
    models = {"both": np.r_[code[:1], code], "label": np.r_[code[:1], code][:, :2], "z": trained("words")}
    results = explicans.analyze(models, file, tmp_path / "out", tagger=Untagged())

    assert (results["items"], results["count"]) == ("pairs", 300)
    assert "Rows with no label are left out: 1." in results["notes"]
    both, label, explainer = results["models"]
    assert "recalls 100% of the labels" in both["findings"][0]["text"]
    assert "Dimension 1 holds most" in both["findings"][0]["text"]
    assert "negated hypothesis (100%" in both["findings"][1]["text"]
    assert label["findings"][1]["text"].startswith("No other factor")
    assert (explainer["width"], explainer["findings"][0]["subject"]) == (4, "The label")
    assert "by design" in explainer["caveats"][0]
    assert "pair" in explainer["untrained"]["families"]
    assert read_dataset(pd.read_csv(file), need_pairs=True).pairs == read_dataset(file).pairs
    with pytest.raises(InputError, match="an explainer is analysed on labelled pairs"):
        explicans.analyze(trained("words"))
