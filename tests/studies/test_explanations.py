import math

import pytest
import torch

from explicans import Explainer, InputError, Judge
from explicans.corpora.pairs import read_labelled
from explicans.metrics.bleu import esnli_bleu
from explicans.models import unwrap
from explicans.nn.tokens import Tokens
from explicans.studies.evaluate import evaluate
from explicans.studies.evaluation import Settings
from explicans.text.labels import LABELS

pytestmark = pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")

# The last two labels are wrong on purpose, so that no two figures agree by being perfect.
ROWS = """premise,hypothesis,label,explanation_1,explanation_2
the dog runs,an animal runs,entailment,a dog is a kind of animal,a dog is an animal
the cat sings,the cat is tired,neutral,the cat may be tired,
the boy swims,the boy sleeps,contradiction,the boy cannot swim while it sleeps,
the man runs,the man sleeps,neutral,the man cannot sing while it sleeps,
the bird runs,an animal runs,neutral,the bird may not be tired,
the girl runs,ice,-,,
"""


@pytest.fixture
def settings(tmp_path, trained):
    (tmp_path / "test.csv").write_text(ROWS)
    return Settings([tmp_path], importance_samples=4, judge=str(trained("judge")))


@pytest.fixture
def pairs(settings):
    return read_labelled([settings.data[0] / "test.csv"]).pairs


def test_the_judge_is_scored_on_every_gold_explanation(settings):
    evaluation = evaluate(Judge.load(settings.judge), settings)
    (score,) = evaluation.scores.values()
    assert (score.value, score.n) == (pytest.approx(5 / 6), 5)
    assert evaluation.notes[0] == "1 rows with no label were skipped"


def test_each_figure_is_what_the_public_interface_gives(settings, pairs, trained):
    explainer, judge = Explainer.load(trained("words", "training.steps=120")), Judge.load(settings.judge)
    scores, own = evaluate(explainer, settings).scores, explainer.explain(pairs, checked=False)
    read = judge.read([one.text for one in own])
    asked = [
        judge.read([one.text for one in explainer.explain(pairs, label, checked=False)]).count(label)
        for label in LABELS
    ]
    expected = {
        "label_accuracy_from_z": 3 / 5,
        "label_accuracy_from_explanation": sum(a == b.label for a, b in zip(read, pairs, strict=True)) / 5,
        "agreement": sum(a == b.label for a, b in zip(read, own, strict=True)) / 5,
        "asked_label_read_back": sum(asked) / 15,
        "bleu": esnli_bleu([one.text for one in own], [pair.explanations for pair in pairs]).value,
        "vacuous": 0,
    }
    assert {name: scores[name].value for name in expected} == pytest.approx(expected)
    assert scores["label_accuracy_from_z"].chance == 3 / 5
    assert 1 < scores["perplexity_importance_weighted"].value < scores["perplexity_elbo"].value
    assert scores["kl"].value > 0
    assert 0 <= scores["active_units"].value <= 4
    assert evaluate(explainer, settings).scores == scores


def test_without_z_perplexity_is_exact(settings, pairs, trained):
    explainer = Explainer.load(
        trained("words", "latent={width=0,mixture=false}", "training.steps=5"), device="cpu"
    )
    generator, log_p = unwrap(explainer).network.writer, []
    for example in unwrap(explainer).network.examples(pairs):
        source = torch.tensor([example.source.generator_ids])
        encoded = generator.encode(Tokens(source, source >= 0))
        given = torch.tensor([[generator.start_id, *example.explanation[:-1]]])
        steps = generator.target_logits(encoded, Tokens(given, given >= 0), None).log_softmax(-1)
        log_p += [steps[position, token].item() for position, token in enumerate(example.explanation)]
    expected = math.exp(-sum(log_p) / len(log_p))
    assert evaluate(explainer, settings).scores["perplexity"].value == pytest.approx(expected, rel=1e-4)


def test_a_folder_without_the_split(settings):
    with pytest.raises(InputError, match="has no table with 'dev' in its name"):
        evaluate(Judge.load(settings.judge), Settings(settings.data, split="dev"))


def test_a_subset_is_seeded_and_keeps_the_order():
    one, again, other = (Settings([], seed=seed).subset(range(100), 10) for seed in (0, 0, 1))
    assert one == again == sorted(set(one)) != other
    assert Settings([]).subset("abc", 10) == Settings([]).subset("abc", None) == list("abc")


def scored_on(path, text, trained):
    path.write_text(text)
    explainer = Explainer.load(trained("words", "training.steps=120"))
    return evaluate(explainer, Settings([path], judge=str(trained("judge"))))


def test_labels_without_explanations_give_the_scores_that_can_be_had(settings, tmp_path, trained):
    bare = "\n".join(",".join(line.split(",")[:3]) for line in ROWS.splitlines())
    found, whole = (scored_on(tmp_path / "rows.csv", text, trained) for text in (bare, ROWS))
    lacking = {"bleu", "judge_accuracy_on_gold", "kl", "active_units"}
    lacking |= {"perplexity_elbo", "perplexity_importance_weighted"}
    assert found.scores == {name: score for name, score in whole.scores.items() if name not in lacking}
    assert "5 rows have no gold explanation, and are left out of BLEU" in found.notes
    (tmp_path / "test.csv").write_text(bare)
    with pytest.raises(InputError, match="a judge is scored on gold explanations"):
        evaluate(Judge.load(settings.judge), settings)


def test_two_way_labels_are_scored_two_way(tmp_path, trained):
    # The model says entailment, neutral, contradiction and entailment.
    rows = """premise,hypothesis,label
    the dog runs,an animal runs,entailment
    the cat sings,the cat is tired,not_entailment
    the boy swims,the boy sleeps,not_entailment
    the bird runs,an animal runs,not_entailment"""
    score = scored_on(tmp_path / "rte.csv", rows, trained).scores["label_accuracy_from_z"]
    assert (score.value, score.chance, "|two-way" in score.signature) == (3 / 4, 3 / 4, True)
