import hashlib

import pytest
import torch

from explicans import ModelError
from explicans.training.folder import Contents, DataFile, Manifest, read_folder, write_folder


def contents(value):
    weights = {"weight": torch.full((3,), value), "count": torch.tensor(70_001)}
    return Contents(Manifest(kind="judge", recipe={}), weights, "card")


def test_floats_are_halved_and_old_weights_go(tmp_path):
    write_folder(tmp_path, contents(1.0))
    write_folder(tmp_path, contents(0.1))
    found = read_folder(tmp_path)
    assert torch.equal(found.weights["weight"], torch.full((3,), 0.1).half())
    assert (found.weights["count"], found.card) == (70_001, "card")
    assert {path.name for path in tmp_path.iterdir()} == {
        "manifest.json",
        "README.md",
        found.manifest.weights_file,
    }


def test_weights_that_would_overflow_are_refused(tmp_path):
    with pytest.raises(ModelError, match="weight are too large"):
        write_folder(tmp_path, contents(1e5))


@pytest.mark.parametrize(
    "names",
    [
        ["README.md"],
        ["manifest.json"],
        ["weights-final.safetensors"],
        ["weights-0123456789ab.safetensors", "thesis.tex"],
    ],
    ids=str,
)
def test_a_folder_of_other_things_is_left_alone(tmp_path, names):
    for name in names:
        (tmp_path / name).write_text("mine")
    with pytest.raises(ModelError, match=r"holds other files|not an Explicans manifest"):
        write_folder(tmp_path, contents(1.0))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(names, "mine")


def test_a_first_save_that_was_killed_can_be_repeated(tmp_path):
    write_folder(tmp_path, contents(1.0))
    (tmp_path / "manifest.json").rename(tmp_path / ".manifest.json.partial")
    write_folder(tmp_path, contents(2.0))
    assert read_folder(tmp_path).weights["weight"].tolist() == [2, 2, 2]
    assert len(list(tmp_path.iterdir())) == 3


def test_checksums_of_data(tmp_path):
    (tmp_path / "b").write_bytes(b"two")
    (tmp_path / "a").write_bytes(b"one")
    assert DataFile.of(tmp_path / "a") == DataFile(name="a", sha256=hashlib.sha256(b"one").hexdigest())
    assert DataFile.of(tmp_path).sha256 == hashlib.sha256(b"onetwo").hexdigest()
