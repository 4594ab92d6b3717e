import json
import math

import numpy as np
import pytest

from explicans import Explainer, InputError, Judge
from explicans.models import unwrap
from explicans.models.explainer.highlights import MOST_OCCLUSIONS, highlight
from explicans.text.records import Pair

PAIR = ("the dog runs", "the dog sleeps")


def test_a_weight_is_the_fall_in_log_odds_without_the_word():
    seen = []

    def beliefs(pairs):
        seen.extend((pair.premise, pair.hypothesis) for pair in pairs)
        return np.array([[0.1, 0.1, 0.8] if "n't" in pair.hypothesis else [0.5, 0.3, 0.2] for pair in pairs])

    (found,) = highlight([Pair("Dogs run.", "They don't, no.")], beliefs)
    assert seen[1:3] == [("run.", "They don't, no."), ("Dogs.", "They don't, no.")]
    assert [word.text for word in found["neutral"]] == ["Dogs", "run", "They", "don't", "no"]
    assert [word.start for word in found["neutral"]] == [0, 5, 0, 5, 12]
    # The odds go from 4 to 1/4, and from 1/9 to 1.
    assert [word.weight for word in found["contradiction"]] == pytest.approx([0, 0, 0, math.log(16), 0])
    assert [word.weight for word in found["entailment"]] == pytest.approx([0, 0, 0, -math.log(9), 0])


def test_a_long_pair_costs_a_bounded_number_of_passes_and_every_word_is_weighed():
    def beliefs(pairs):
        assert len(pairs) <= MOST_OCCLUSIONS + 2
        return np.array([[1.0, 0.0, 0.0]] * len(pairs))

    (found,) = highlight([Pair("dog " * 301, "cat " * 100)], beliefs)
    assert [word.weight for word in found["entailment"]] == [0] * 401


@pytest.mark.filterwarnings("ignore:.*vocabulary lacks")
@pytest.mark.parametrize("name", ["explainer", "words"])
def test_offsets_point_into_the_text_as_it_was_given(name, trained):
    explainer = Explainer.load(trained(name), device="cpu")
    texts = {"premise": "  the \n dog runs. ", "hypothesis": "the\tdog (sleeps)"}
    (found,), (plain,) = (explainer.explain(tuple(texts.values()), highlights=on) for on in (True, False))
    assert [texts[word.part][word.start : word.end] for word in found.highlights] == " ".join(PAIR).split()
    assert (plain.text, plain.label, plain.highlights) == (found.text, found.label, None)
    assert explainer.explain(("dog", "dog?"), highlights=True)[0].highlights[0].text == "dog"
    assert explainer.explain([], highlights=True) == []


def test_the_word_that_decides_the_label_weighs_most(trained):
    explainer = Explainer.load(trained("words"), device="cpu")
    (found,) = explainer.explain(PAIR, highlights=True)
    assert found.label == "contradiction"
    assert max(found.highlights, key=lambda word: word.weight).text == "sleeps"


def test_an_explain_then_predict_model_is_highlighted_through_its_explanations(trained):
    explainer = Explainer.load(trained("words", "latent.mixture=false", "latent.width=0", "logic.alpha=0"))
    unwrap(explainer).judge = Judge.load(trained("judge"))
    (whole,), (cut,) = explainer.explain(PAIR, highlights=True), explainer.explain((PAIR[0], "the dog"))
    p, q = whole.probabilities[whole.label], cut.probabilities[whole.label]
    assert whole.highlights[-1].weight == pytest.approx(math.log(p / (1 - p) / q * (1 - q)), abs=0.01)


def test_the_command_gives_highlights_only_on_request(cli, trained):
    words = ("explain", *PAIR, "--model", trained("words"))
    assert "highlights" not in json.loads(cli(*words, "--json").stdout)
    last = json.loads(cli(*words, "--json", "--highlights").stdout)["highlights"][-1]
    assert last.pop("weight") > 0
    assert last == {"part": "hypothesis", "start": 8, "end": 14, "text": "sleeps"}
    assert "mattered    sleeps (hypothesis, +" in cli(*words, "--highlights").stdout


def test_a_walk_runs_from_one_labels_case_to_the_others(trained):
    explainer = Explainer.load(trained("words"), device="cpu")
    walk = unwrap(explainer).walk(PAIR, "contradiction", "neutral", [0, 0.25, 0.5, 0.75, 1])
    ends = [explainer.explain(PAIR, label, checked=False)[0] for label in ("contradiction", "neutral")]
    assert [(one.label, one.text) for one in walk[::4]] == [(one.label, one.text) for one in ends]
    rising = [one.probabilities["neutral"] for one in walk]
    assert rising == sorted(rising)
    (back,) = unwrap(explainer).walk(PAIR, "neutral", "contradiction", [0.75])
    assert back.probabilities == pytest.approx(walk[1].probabilities, abs=1e-4)
    assert unwrap(explainer).walk(PAIR, "neutral", "contradiction", []) == []
    with pytest.raises(InputError, match="between 0 and 1"):
        unwrap(explainer).walk(PAIR, "neutral", "contradiction", [math.nan])
