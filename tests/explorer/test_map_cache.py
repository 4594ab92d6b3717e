"""The encoded corpus and its map, between starts and after an interruption."""

import json
from concurrent.futures import CancelledError

import numpy as np
import pytest

from explicans import ExplicansWarning
from explicans.explorer import map_cache, spaces
from explicans.explorer.models import ServedModels
from explicans.explorer.work import Work

SENTENCES = ["The dog runs.", "the cat sings", "a bird swims", "the dog runs outside", "the girl sings"]


@pytest.fixture(autouse=True)
def maps(tmp_path, monkeypatch):
    monkeypatch.setattr(map_cache, "cache_folder", lambda: tmp_path)
    return tmp_path / "maps"


@pytest.fixture
def start(toy_vae):
    """The page's space, as a new server has it."""

    def space(sentences=SENTENCES, **names):
        models = ServedModels({"vae": str(toy_vae("slots")), **names}, sentences, "toy", "cpu")
        return spaces.Spaces(models).chosen(None)

    return space


def finished(space):
    while not space.is_encoded:
        space.encode_more(Work())
    space.lay_out(space.vae.blocks, Work())
    return space


def stored(space):
    space.read_corpus()
    space.read_chart()
    return space.is_encoded, bool(space.chart)


def test_a_second_start_has_the_same_corpus_and_map_and_loads_no_model(start):
    first, second = finished(start()), start()
    assert stored(second) == (True, True) and not second._models._models
    assert (second.chart, second.corpus.texts) == (first.chart, SENTENCES)
    assert second.corpus.sentences == first.corpus.sentences
    np.testing.assert_array_equal(second.corpus.codes, first.corpus.codes)


def test_a_stored_map_is_served_while_the_models_cannot_load(start, serving, toy_vae, monkeypatch):
    chart = finished(start()).chart
    monkeypatch.setattr(ServedModels, "_model", None)
    with serving({"vae": str(toy_vae("slots"))}, SENTENCES) as client:
        assert client.ask("/page/map") == json.loads(chart)


def test_other_weights_another_tagger_or_another_corpus_is_mapped_anew(start, toy_vae):
    finished(start())
    for other in (start(SENTENCES[1:]), start(vae=str(toy_vae("unsupervised"))), start(tagger="tagger")):
        assert stored(other) == (False, False)


@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda data: data.replace(b"dog", b"cat")])
def test_a_damaged_file_is_made_again(start, maps, damage):
    finished(start())
    for path in maps.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    again = start()
    assert stored(again) == (False, False)
    finished(again)
    assert stored(start()) == (True, True)


def test_an_interrupted_write_leaves_the_earlier_file(start, monkeypatch):
    space = finished(start())

    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(map_cache.ZipFile, "writestr", interrupted)
        space._store.write("map", {"chart": b"{}"})
    assert stored(start()) == (True, True)


def test_a_cache_that_cannot_be_written_costs_only_a_warning(start, maps):
    maps.write_text("a file, where the folder should be")
    with pytest.warns(ExplicansWarning, match="cannot be written"):
        assert finished(start()).chart


def test_the_files_used_longest_ago_make_room(start, monkeypatch):
    finished(start())
    monkeypatch.setattr(map_cache, "_MOST_BYTES", 1)
    finished(start(SENTENCES[1:]))
    assert (stored(start()), stored(start(SENTENCES[1:]))) == ((False, False), (True, True))


def test_cancelled_encoding_carries_on_from_where_it_stopped(start, monkeypatch):
    monkeypatch.setattr(spaces, "_CHUNK", 2)
    space, first, second = start(), Work(), Work()
    space.encode_more(first)
    first.abandoned.set()
    with pytest.raises(CancelledError):
        space.encode_more(first)
    space.encode_more(second)
    assert second.stage == ("encoding the corpus", 2, 5)
    assert len(finished(space).corpus.codes) == 5
