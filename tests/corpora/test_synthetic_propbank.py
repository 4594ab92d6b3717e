from itertools import islice
from pathlib import Path

import pytest

from explicans.corpora.main_verb_labels import read_marked_verbs
from explicans.corpora.splits import split_of
from explicans.corpora.synthetic_propbank import Event, read_events, statements
from explicans.models.model import DataOptions
from explicans.models.tagger import training_data
from explicans.models.train import load_recipe
from explicans.text.roles import spans_of
from explicans.text.words import fingerprint

HEADER = "ORGANISM1\teats/consumes\tORGANISM2\t[SKIP] UID\n"


@pytest.fixture(scope="module")
def made():
    return list(islice(statements(), 3_000))


def test_a_passive_gives_its_subject_arg1_and_its_agent_arg0(made):
    frames = [(one, spans_of(one.frames[0].tags)) for one in made if one.frames]
    agents = [(one, spans, span) for one, spans in frames for span in spans if one.words[span.start] == "by"]
    assert len(agents) > 200
    for one, spans, agent in agents:
        assert (spans[0].role, agent.role, one.pos[one.frames[0].predicate]) == ("ARG1", "ARG0", "VBN")


def test_no_statement_is_held_out(made):
    marked = read_marked_verbs(Path(__file__).parents[2] / "benchmarks/data/verbs_test.jsonl")
    assert {split_of(" ".join(one.words)) for one in made} == {"train"}
    assert not {fingerprint("".join(one.words)) for one in made} & {
        fingerprint("".join(m.words)) for m in marked
    }


def test_worldtree_lends_the_events_of_its_training_rows(tmp_path, toy_recipes, toy_propbank):
    foods = ["fish", "seeds", "worms", "fruit", "nuts", "grass", "rice", "bread", "corn", "meat", "moss"]
    rows = [(who, "eat", food) for who in ("otters", "crows", "newts", "pigs", "rats") for food in foods]
    lines = ["\t".join(row) + "\tid\n" for row in [*rows, ("otters", "eating", "in rivers")]]
    (tmp_path / "CONSUMERS-EATING.tsv").write_text(HEADER + "".join(lines))
    kept = [Event(*row) for row in rows if split_of(" ".join(row)) == "train"]
    assert read_events(tmp_path) == kept
    assert len(kept) < len(rows)
    recipe = load_recipe(toy_recipes["tagger"], ["statements=300"])
    data = training_data(recipe, DataOptions([toy_propbank, tmp_path]))
    assert sum("newts" in one.words for one in data.train.items[-300:]) > 0
    assert not any("newts" in one.words for one in data.dev.items)
