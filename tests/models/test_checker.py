import json

import pytest

from explicans import Checker, ExplicansWarning, InputError
from explicans.io.writing import write_table
from explicans.models import unwrap
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe, train
from explicans.studies.evaluate import evaluate
from explicans.studies.evaluation import Settings
from explicans.training.folder import find_folder, read_folder

SOURCE = "The sun melts ice. The dog runs outside."


@pytest.fixture(scope="module")
def tiny(trained):
    settings = "training.learning_rate=0.3", "training.steps=150", "training.evaluate_every=150"
    return Checker.load(trained("checker", *settings), device="cpu")


def test_it_learns_its_labels_and_words_and_is_scored_beside_its_controls(tiny, toy_claims):
    scores = evaluate(tiny, Settings([toy_claims])).scores
    assert scores["balanced_accuracy"].value == 1
    assert scores["balanced_accuracy"].control_name == "plain"
    # "sleeps" is both the wrong word and the only one absent from the source.
    assert (scores["doubted_words_f1"].value, scores["doubted_words_f1"].control) == (1, 1)
    assert scores["first_passage_is_gold"].n == 6


def test_a_text_with_no_claim_is_scored_as_not_supported(tiny, tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_text(json.dumps({"source": SOURCE, "claim": "Is it so?", "label": "supported"}) + "\n")
    found = evaluate(tiny, Settings([path]))
    assert (found.scores["accuracy"].value, len(found.notes)) == (0, 1)


def test_results_keep_their_order_whatever_their_batch(tiny):
    items = [(SOURCE, "The dog runs."), ("The cat sings.", "  The cat sleeps."), (SOURCE, "The dog sleeps.")]
    together = tiny.check(items)
    assert [one.claims[0].text for one in together] == [text.strip() for _, text in items]
    assert [one.support for one in together] == pytest.approx(
        [tiny.check(one)[0].support for one in items], abs=1e-4
    )
    assert tiny.check([]) == []


def test_a_source_sentence_longer_than_the_classifier_reads_is_read_to_its_end(tiny):
    source = "the sun melts ice " * 200 + "while the dog runs outside"
    assert tiny.check((source, "The dog runs outside."))[0].claims[0].evidence[0].end == len(source)


def test_a_source_is_indexed_once_across_calls(tiny):
    reader = unwrap(tiny).reader
    index = reader.index(SOURCE)
    tiny.check((SOURCE, "The dog runs."))
    assert reader.index(SOURCE) is index


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ((" \n", "The dog runs."), "item 1: the source is empty"),
        (("a " * 500_001, "The dog runs."), "the source has 1,000,002 characters; the limit is 1,000,000"),
        ((SOURCE, "Does the dog run?"), "the text makes no claim"),
        ((SOURCE, "1921"), "If it answers a question, give that too"),
        ((SOURCE, "the dog runs " * 70), "the text's sentence .* the limit is 180"),
        ((SOURCE, 3), "the text must be text, not int"),
        ((SOURCE,), "must be a source, a text and perhaps a question"),
    ],
    ids=range(7),
)
def test_bad_input_is_refused_with_its_cause(tiny, item, message):
    with pytest.raises(InputError, match=message):
        tiny.check([item])


def test_the_bundled_checker_accepts_a_paraphrase_and_names_a_one_word_lie():
    source = "Noor Aziz bought the bakery in May. She painted its door green."
    (found,) = Checker.load(device="cpu").check(
        (source, "Noor Aziz purchased a bakery. She painted its door red.")
    )
    assert [one.label for one in found.claims] == ["supported", "contradicted"]
    assert "red" in found.claims[1].doubted[0].text
    assert found.claims[1].evidence[0].text == "She painted its door green."


@pytest.mark.parametrize("has_start", [False, True])
def test_what_the_rows_cannot_teach_is_kept(trained, toy_claims, toy_recipes, tmp_path, has_start):
    rows = [json.loads(line) for line in toy_claims.read_text().splitlines()]
    write_table(
        tmp_path / "rows.csv", [{name: row[name] for name in ("source", "claim", "label")} for row in rows]
    )
    start, recipe = str(trained("checker")) if has_start else None, load_recipe(toy_recipes["checker"])
    with pytest.warns(ExplicansWarning) as warned:
        train(recipe, DataOptions([tmp_path / "rows.csv"], device="cpu"), tmp_path / "run", init=start)
    assert any("doubted words is not trained" in str(one.message) for one in warned)
    before, after = (
        read_folder(find_folder(name)).weights for name in (start or "checker", tmp_path / "run")
    )
    kept = {name for name in after if after[name].equal(before[name])}
    assert kept == {"doubt.weight", "doubt.bias", "contradiction.weight", "contradiction.bias"}
