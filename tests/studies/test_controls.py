"""Each headline score stands beside a control, and one that the control matches is said to show nothing."""

import json
import warnings

import pytest
import torch

from explicans import Concluder, Explainer, ExplicansWarning, Judge, RoleTagger, SentenceVAE
from explicans.corpora.pairs import read_labelled
from explicans.metrics import Score
from explicans.models import unwrap
from explicans.studies.controls import untrained
from explicans.studies.evaluate import evaluate
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.explanation_scores import TEMPLATE, TEMPLATES
from explicans.studies.outputs import evaluate_outputs
from explicans.text.labels import LABELS

UNTRAINED = "the same model untrained"


def matched(evaluation, method):
    """The scores that the notes say are no better than that control."""
    notes = [note for note in evaluation.notes if f"({method})" in note and "nothing learned" in note]
    return {name for note in notes for name in note.partition(":")[0].split(", ")}


def score(value, doubt, direction="higher", n=100):
    return Score(value, (value - doubt, value + doubt), n, direction, "")


@pytest.mark.parametrize(
    ("own", "control", "tied"),
    [
        (score(0.9, 0.03), score(0.84, 0.04), False),  # doubts of 0.03 and 0.04 come to 0.05
        (score(0.9, 0.03), score(0.86, 0.04), True),
        (score(0.9, 0), score(0.9, 0), True),
        (score(0.9, 0.01), score(1, 0), True),
        (score(4, 1, "lower"), score(9, 1, "lower"), False),
        (score(9, 1, "lower"), score(4, 1, "lower"), True),
    ],
)
def test_a_score_must_lead_its_control_by_more_than_the_doubt(own, control, tied):
    evaluation = Evaluation({"figure": own})
    evaluation.add_control("guessing", {"figure": control})
    assert evaluation.scores["figure"].control == control.value
    assert matched(evaluation, "guessing") == ({"figure"} if tied else set())


def test_the_best_control_is_shown_with_its_sample():
    evaluation = Evaluation({"bleu": score(50, 1), "kl": score(3, 1, "neither")})
    for method, value in {"first": 10, "second": 30, "third": 20}.items():
        evaluation.add_control(method, {"bleu": score(value, 1, n=20), "kl": score(3, 1, "neither")})
    found = [(one.control, one.control_name) for one in evaluation.scores.values()]
    assert (found, evaluation.notes) == ([(30, "second, n=20"), (None, None)], [])


def test_an_untrained_model_is_seeded_and_leaves_the_trained_one_alone(trained):
    judge, texts = Judge.load(trained("judge")), ["a dog is a kind of animal", "the cat may not be tired"]
    before, state = unwrap(judge).probabilities(texts), torch.random.get_rng_state()
    one, again = (unwrap(untrained(judge)).probabilities(texts) for _ in range(2))
    assert one == pytest.approx(again) and one != pytest.approx(before, abs=0.1)
    assert unwrap(judge).probabilities(texts) == pytest.approx(before)
    assert torch.equal(state, torch.random.get_rng_state())


def test_models_that_learned_beat_themselves_untrained(
    trained, toy_vae, toy_pairs, toy_propbank, toy_sentences
):
    for model, settings, name in [
        (Judge.load(trained("judge")), Settings([toy_pairs]), "judge_accuracy_on_gold"),
        (
            RoleTagger.load(trained("tagger", "training.steps=150")),
            Settings([toy_propbank]),
            "span_f1_own_predicates",
        ),
        (SentenceVAE.load(toy_vae("conditional")), Settings([toy_sentences], "train", rows=8), "bleu1"),
    ]:
        evaluation = evaluate(model, settings)
        found = evaluation.scores[name]
        assert (found.control_name, found.value - found.control > 0.3) == (UNTRAINED, True), name
        assert name not in matched(evaluation, UNTRAINED)


@pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")
def test_an_explainer_stands_beside_its_classifier_and_the_templates(trained, toy_pairs):
    explainer, judge = Explainer.load(trained("explainer")), Judge.load(trained("judge"))
    scores = evaluate(
        explainer, Settings([toy_pairs], judge=str(trained("judge")), faithfulness_rows=0)
    ).scores
    pairs = read_labelled([toy_pairs / "test.csv"]).pairs
    alone = unwrap(explainer).network.classifier.probabilities(pairs).argmax(1)
    right = sum(LABELS[index] == pair.label for index, pair in zip(alone, pairs, strict=True)) / len(pairs)
    assert scores["label_accuracy_from_z"].control == pytest.approx(max(right, 1 / 3), abs=0.03)
    read_back = sum(judge.read(TEMPLATES[label]) == [label] for label in LABELS) / 3
    assert scores["asked_label_read_back"].control == pytest.approx(read_back)
    assert scores["bleu"].control_name == "copying the hypothesis"
    assert scores["perplexity_elbo"].control > 2 * scores["perplexity_elbo"].value


def test_a_judge_at_chance_is_warned_of(trained, toy_pairs):
    poor = str(trained("judge", "training.steps=1", "training.learning_rate=1e-9"))
    with pytest.warns(ExplicansWarning, match="judge is at or near chance"):
        assert matched(evaluate(Judge.load(poor), Settings([toy_pairs])), UNTRAINED)
    with pytest.warns(ExplicansWarning, match="judge is at or near chance"):
        evaluate(Explainer.load(trained("words")), Settings([toy_pairs], judge=poor, faithfulness_rows=0))
    with pytest.warns(ExplicansWarning, match="judge was near chance on its own dev rows"):
        evaluate_outputs(toy_pairs / "test.csv", Settings([], judge=poor))
    with warnings.catch_warnings(action="error", category=ExplicansWarning):
        evaluate_outputs(toy_pairs / "test.csv", Settings([toy_pairs], judge=str(trained("judge"))))


def test_controls_are_in_the_terminal_and_in_files(cli, trained, toy_pairs, tmp_path):
    words = ("evaluate", trained("judge"), "--data", toy_pairs)
    row = json.loads(cli(*words, "--json").stdout)
    assert f"control {row['control']:.4g} ({UNTRAINED})" in cli(*words).stdout
    cli(*words, "-o", tmp_path / "scores.csv")
    assert UNTRAINED in (tmp_path / "scores.csv").read_text("utf-8")


# What the controls show of the bundled models. The rows are model-written.
PAIRS = """premise,hypothesis,label
A boy is eating an apple.,A child is eating fruit.,entailment
A woman plays a violin.,A person plays an instrument.,entailment
A man is asleep on a couch.,A man is running a race.,contradiction
Two dogs swim in a lake.,The dogs are sitting in a car.,contradiction
A girl rides a bicycle.,The girl is riding to school.,neutral
A man is cooking dinner.,The man is cooking for his wife.,neutral
"""
STEPS = """premise_1,premise_2,conclusion
a fern is a kind of plant,a plant needs sunlight,a fern needs sunlight
copper is a kind of metal,metal conducts heat,copper conducts heat
an owl is a kind of bird,birds lay eggs,an owl lays eggs
"""


def test_the_bundled_explainers_label_is_its_classifiers_and_its_read_back_a_templates(tmp_path):
    (tmp_path / "pairs.csv").write_text(PAIRS)
    evaluation = evaluate(Explainer.load(), Settings([tmp_path / "pairs.csv"], faithfulness_rows=0))
    own = evaluation.scores["label_accuracy_from_z"]
    assert (own.control_name, own.control) == ("its frozen classifier alone", own.value)
    assert evaluation.scores["asked_label_read_back"].control == 1
    assert matched(evaluation, TEMPLATE) >= {"agreement", "label_accuracy_from_explanation"}


def test_slots_reconstructs_and_edits_as_well_untrained(tmp_path):
    sentences = [text for line in STEPS.splitlines()[1:] for text in line.split(",")]
    (tmp_path / "sentences.txt").write_text("\n".join(sentences))
    evaluation = evaluate(
        SentenceVAE.load(), Settings([tmp_path / "sentences.txt"], rows=6, likelihood_rows=2)
    )
    assert evaluation.scores["exact_match"].control == 1
    assert matched(evaluation, UNTRAINED) >= {"exact_match", "edit_exact_ARG1"}


def test_latent_beats_copying_and_the_mean_of_its_codes(tmp_path):
    (tmp_path / "steps.csv").write_text(STEPS)
    scores = evaluate(Concluder.load("latent"), Settings([tmp_path / "steps.csv"])).scores
    assert scores["bleu1"].value > max(scores[f"{own}_baseline_bleu1"].value for own in ("copy", "mean"))
