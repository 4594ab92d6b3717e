import numpy as np
import pytest

from explicans import ExplicansWarning
from explicans.models.prover.vectors import KEPT_FROM, Vectors

TEXTS = [f"secret {number}" for number in range(KEPT_FROM)]


class Counting:
    def __init__(self):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        return np.array([[len(text), sum(text.encode()), 1] for text in texts], np.float32)


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    monkeypatch.setenv("EXPLICANS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "model").mkdir()

    def vectors():
        one = Vectors(str(tmp_path / "model"), "cpu", {})
        one._embedder = Counting()
        return one

    return vectors


def test_a_corpus_is_embedded_once_and_an_edit_costs_only_the_edit(fresh):
    first, second = fresh(), fresh()
    before, after = first(TEXTS, keep=True), second([*TEXTS, "new"], keep=True)
    assert second._embedder.seen == ["new"]
    np.testing.assert_array_equal(before, after[:-1])
    assert b"secret" not in first.path.read_bytes()


def test_few_texts_leave_no_file(fresh):
    vectors = fresh()
    assert np.linalg.norm(vectors(TEXTS[:9], keep=True), axis=1) == pytest.approx(1, abs=1e-3)
    assert not vectors.path.parent.exists()


def test_another_model_has_another_file(fresh, tmp_path):
    before = fresh().path
    (tmp_path / "model/model.safetensors").touch()
    assert fresh().path != before


@pytest.mark.parametrize("fault", ["damaged", "unwritable"])
def test_a_file_that_cannot_be_used_costs_only_time(fresh, fault, tmp_path):
    expected, vectors = fresh()(TEXTS), fresh()
    if fault == "damaged":
        vectors.path.parent.mkdir(parents=True)
    (vectors.path if fault == "damaged" else tmp_path / "cache").write_text("no database " * 20)
    with pytest.warns(ExplicansWarning, match="embedded afresh") as caught:
        np.testing.assert_array_equal(vectors(TEXTS, keep=True), expected)
    assert len(caught) == 1
