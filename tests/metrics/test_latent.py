"""Whole scores on codes whose answer is known."""

import subprocess
import sys

import numpy as np
import pytest

from explicans import InputError, Sentence, metrics
from explicans.corpora.sentences import read_sentences
from explicans.metrics.latent.disentanglement import METRICS, audit_latent


def numbers(factors, names=None):
    return np.stack([np.unique(factors[name], return_inverse=True)[1] for name in names or factors], 1) * 1.0


def jittered(codes, seed=0):
    return codes + np.random.default_rng(seed).normal(0, 0.01, codes.shape)


def shortfall(score):
    return score.value if score.direction == "lower" else 1 - score.value


@pytest.fixture(scope="module")
def factors():
    random = np.random.default_rng(0)
    return {name: random.integers(4, size=600) for name in "abc"}


@pytest.fixture(scope="module")
def roles(data):
    entries = read_sentences(data / "explanation-roles/explanations_te.txt")
    return metrics.structure_factors([entry.sentence for entry in entries])


@pytest.mark.parametrize("seed", range(3))
def test_noise_scores_its_chance_on_real_roles(roles, seed):
    audit = audit_latent(np.random.default_rng(seed).normal(size=(3_440, 32)), roles, seed)
    assert tuple(audit.scores) == METRICS
    assert len(audit.recalls) == 9
    for name, score in audit.scores.items():
        assert score.value == pytest.approx(score.chance, abs=0.05), name
        assert score not in audit.above_chance, name


@pytest.mark.parametrize("spare", [0, 19])
def test_a_perfect_code_of_real_roles_scores_its_best(roles, spare):
    codes = np.c_[jittered(numbers(roles)), np.random.default_rng(1).normal(size=(3_440, spare))]
    audit = audit_latent(codes, roles)
    for name, score in audit.scores.items():
        assert shortfall(score) < 0.1, name
        assert score in audit.above_chance, name


def test_noise_scores_its_chance_on_lemmas_with_gaps():
    random = np.random.default_rng(0)
    lemmas = {
        role: [None if random.random() < missing else int(rank) for rank in random.zipf(1.5, 2_000)]
        for role, missing in {"V": 0, "ARG0": 0.7, "ARG1": 0.05, "ARG2": 0.4}.items()
    }
    # The code gives away which roles are present, which is structure and must earn nothing here.
    present = np.array([[value is None for value in values] for values in lemmas.values()]).T
    audit = audit_latent(np.c_[jittered(present), random.normal(size=(2_000, 12))], lemmas)
    for name, score in audit.scores.items():
        assert score.value == pytest.approx(score.chance, abs=0.05), name


def test_a_perfect_discrete_code_is_not_mistaken_for_repeated_sentences(factors):
    for name, score in metrics.disentanglement(numbers(factors), factors).items():
        assert shortfall(score) < 0.01, name
        assert score.n == 600
        assert score.interval[0] <= score.value <= score.interval[1]


def test_chance_is_what_guessing_gets(factors):
    scores = metrics.disentanglement(jittered(numbers(factors)), factors)
    guesses = {"z_diff": 1 / 3, "z_min_var_error": 2 / 3, "explicitness": 0.5, "informativeness_error": 0.75}
    for name, score in scores.items():
        assert score.chance == pytest.approx(guesses.get(name, 0), abs=0.03), name


def test_a_duplicated_code_lowers_mig_and_completeness_alone(factors):
    scores = metrics.disentanglement(np.tile(jittered(numbers(factors)), 2), factors)
    assert scores.pop("mig").value == 0
    assert scores.pop("completeness").value == pytest.approx(1 - np.log(2) / np.log(6), abs=0.01)
    assert max(map(shortfall, scores.values())) < 0.02


def test_one_bit_of_two_gives_half_the_gap_and_half_the_recall(factors):
    scores = metrics.disentanglement(jittered(numbers(factors) // 2), factors)
    assert scores["mig"].value == pytest.approx(0.5, abs=0.02)
    assert scores["informativeness_error"].value == pytest.approx(0.5, abs=0.05)
    assert scores["explicitness"].value == pytest.approx(5 / 6, abs=0.03)  # beats two values, ties with one


def test_each_factor_has_its_own_recall_and_verdict(factors):
    codes = np.c_[jittered(numbers(factors, "a")), jittered(numbers(factors, "b") // 2)]
    audit = audit_latent(codes, factors)
    assert [score.value for score in audit.recalls.values()] == pytest.approx([1, 0.5, 0.25], abs=0.05)
    assert [score.chance for score in audit.recalls.values()] == pytest.approx([0.25] * 3, abs=0.02)
    assert [score in audit.above_chance for score in audit.recalls.values()] == [True, True, False]


def test_a_rotation_keeps_the_information_and_loses_the_axes(factors):
    rotation = np.array([[2, -1, 2], [2, 2, -1], [-1, 2, 2]]) / 3
    codes = numbers(factors) + np.random.default_rng(0).normal(0, 0.15, (600, 3))
    scores = metrics.disentanglement(codes @ rotation, factors)
    assert scores["explicitness"].value > 0.99
    assert max(scores[name].value for name in ("mig", "disentanglement", "completeness")) < 0.2


def test_a_wide_code_looks_disentangled_on_any_axes_and_the_rotated_score_says_so(factors):
    random = np.random.default_rng(0)
    aligned = np.c_[numbers(factors), np.zeros((600, 197))] * 4 + random.normal(size=(600, 200))
    mixed = aligned @ np.linalg.qr(random.normal(size=(200, 200)))[0]
    good, bad = audit_latent(aligned, factors), audit_latent(mixed, factors)
    assert bad.scores["disentanglement"].value > bad.scores["disentanglement"].chance + 0.3
    for name in ("disentanglement", "completeness"):
        assert bad.scores[name].value < bad.rotated[name] + 0.1
        assert good.scores[name].value > good.rotated[name] + 0.1


def test_blocks_forgive_a_factor_that_spans_its_own_block(factors):
    codes = jittered(np.concatenate([np.eye(4)[values] for values in factors.values()], 1))
    scores = metrics.disentanglement(codes, factors, blocks={"a": slice(0, 4), "b": [4, 5, 6, 7]})
    assert scores["completeness"].value < 0.6
    assert scores["block_completeness"].value > 0.95
    assert scores["block_disentanglement"].value > 0.95


@pytest.mark.filterwarnings("error")
def test_a_flat_models_empty_blocks_are_no_blocks(factors):
    assert tuple(metrics.disentanglement(numbers(factors), factors, blocks={})) == METRICS


def test_constant_dimensions_and_repeated_sentences_are_listed_and_earn_nothing(factors):
    codes = np.random.default_rng(0).normal(size=(600, 8))
    plain = audit_latent(codes, factors)
    padded = np.tile(np.c_[codes, np.ones(600), 1e-4 * numbers(factors)], (3, 1))
    audit = audit_latent(padded, {name: np.tile(values, 3) for name, values in factors.items()})
    repeats, pruned = audit.omissions
    assert repeats.startswith("rows that repeat an earlier code") and repeats.endswith("and 1,196 more")
    assert pruned == "constant or collapsed dimensions: 8, 9, 10, 11"
    for name, score in audit.scores.items():
        assert (score.n, score.value) == (600, pytest.approx(plain.scores[name].value, abs=0.08))


def test_what_cannot_be_scored_is_named_in_a_warning(factors):
    given = {"a": factors["a"], "copy": factors["a"] % 2, "same": ["x"] * 600, "ids": range(600)}
    with pytest.warns(UserWarning) as caught:
        scores = metrics.disentanglement(jittered(numbers(factors)), given)
    assert list(scores) == ["mig", "explicitness", "completeness", "informativeness_error"]
    for reason in ("'copy': it follows from 'a'", "'same': it has one value", "'ids': fewer than two"):
        assert reason in str(caught[0].message)


def test_the_seed_alone_decides_and_units_do_not(factors):
    codes = numbers(factors) + np.random.default_rng(0).normal(size=(600, 3))
    first, again, other = (metrics.disentanglement(codes, factors, seed) for seed in (0, 0, 1))
    assert first == again != other
    for name, score in metrics.disentanglement(codes * [1, 10, 1e6] + 7, factors).items():
        assert score.value == pytest.approx(first[name].value, abs=0.005)


NOISE = np.random.default_rng(0).normal(size=(60, 4))
HALVES = {"a": [0, 1] * 30}


@pytest.mark.parametrize(
    ("codes", "factors", "blocks", "message"),
    [
        (np.ones((60, 4)), HALVES, None, "only 0 of the codes' 4 dimensions vary"),
        (NOISE[:49], HALVES, None, "there are 49 codes; scoring needs at least 50"),
        (np.tile(NOISE[:30], (2, 1)), HALVES, None, "only 30 of the codes differ"),
        (NOISE[:, 0], HALVES, None, r"shape \[N, D\]"),
        ([["a"]] * 60, HALVES, None, "must be numbers"),
        (np.where(NOISE > 2, np.nan, NOISE), HALVES, None, r"vector \d+ is NaN in dimension"),
        (NOISE, {"a": [0, 1]}, None, "has 2 values for 60 codes"),
        (NOISE, {"a": [0] * 60}, None, "no factor can be scored .*one value"),
        (NOISE, {"a": [[0]] * 60}, None, "must hold labels"),
        (NOISE, [0, 1] * 30, None, "must be a dictionary"),
        (NOISE, HALVES, {"x": slice(0, 9)}, "from 0 to 3"),
        (NOISE, HALVES, {"x": [0, 1], "y": [1]}, "shares dimensions"),
    ],
)
def test_bad_input_gets_a_message(codes, factors, blocks, message):
    with pytest.raises(InputError, match=message):
        metrics.disentanglement(codes, factors, blocks=blocks)


def test_factors_are_span_patterns_and_head_lemmas():
    words, roles = "owls can not see small mice", "ARG0 ARGM-MOD ARGM-NEG V ARG1 ARG1"
    sentence = Sentence(words.split(), roles.split(), heads={"ARG0": "owl", "V": "see", "ARG1": "mouse"})
    present = {
        name: value for name, (value,) in metrics.structure_factors(sentence).items() if value != "absent"
    }
    assert present == {"argument": "ARG0 ARG1", "verb": "ARGM-MOD V", "negation": "ARGM-NEG"}
    assert metrics.content_factors(sentence) == {
        "V": ["see"],
        "ARG0": ["owl"],
        "ARG1": ["mouse"],
        "ARG2": [None],
    }
    with pytest.raises(InputError, match="RoleTagger"):
        metrics.structure_factors([words])


def test_the_public_metrics_import_nothing_heavy():
    code = (
        "import sys, explicans.metrics; print({'scipy', 'sklearn', 'sacrebleu', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
