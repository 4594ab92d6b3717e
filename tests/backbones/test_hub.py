"""A backbone loads whole or is refused by name, whatever its cache holds. The Hub here is a local mock."""

import hashlib
import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file

from explicans import ExplicansWarning, Judge, ModelError
from explicans.backbones import subwords
from explicans.backbones.hub import REVISIONS, backbone_folder, pinned
from explicans.backbones.nli import NLIClassifier
from explicans.text.records import Pair
from explicans.training.folder import BUNDLED, find_folder, read_manifest
from explicans.training.recipe import RECIPES, flatten, read_recipe

NAME, OLD, NEW = "someone/nli", "a" * 40, "b" * 40
FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, parts = self.server, urlsplit(self.path).path.strip("/").split("/")
        hub.requests.append(self.path)
        name, (action, revision, *file) = (
            ("/".join(parts[2:4]), parts[4:] or ["revision", "main"])
            if parts[0] == "api"
            else ("/".join(parts[:2]), parts[2:])
        )
        commits = hub.repositories.get(name, {})
        commit = next(reversed(commits), None) if revision == "main" else revision
        if commit not in commits:
            return self.send_error(404)
        files = {path.name: path.read_bytes() for path in commits[commit].iterdir()}
        if action == "resolve" and name == "someone/gated":
            self.send_response(401)
            self.send_header("X-Error-Code", "GatedRepo")
            return self.end_headers()
        if action == "resolve":
            body = files["/".join(file)]
        elif action == "tree":
            listed = [
                {"type": "file", "path": key, "size": len(one), "oid": "0"} for key, one in files.items()
            ]
            body = json.dumps(listed).encode()
        else:
            body = json.dumps({"id": name, "sha": commit}).encode()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", commit)
        self.end_headers()
        return self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path, tiny_nli):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.repositories, server.requests = {NAME: {OLD: tiny_nli}}, []
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def answer(name):
    return NLIClassifier(str(name)).probabilities([Pair("The dog runs", "an animal moves")]).tolist()


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def without_its_list(folder):
    """As transformers' own loaders leave a cache."""
    shutil.rmtree(folder.parents[1] / "trees")


def test_an_empty_cache_gives_the_right_answer_and_then_no_call_is_made(hub, tiny_nli):
    assert answer(NAME) == answer(tiny_nli)
    hub.requests.clear()
    assert answer(NAME) == answer(tiny_nli)
    without_its_list(backbone_folder(NAME))
    assert answer(NAME) == answer(tiny_nli)
    assert not hub.requests


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("harm", [Path.unlink, cut, lambda path: path.resolve().unlink()])
@pytest.mark.parametrize("file", FILES)
def test_a_lost_file_is_named_offline_and_fetched_again_online(
    hub, monkeypatch, tiny_nli, file, harm, listed
):
    folder = backbone_folder(NAME)
    if not listed:
        without_its_list(folder)
    harm(folder / file)
    with monkeypatch.context() as offline:
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        with pytest.raises(ModelError, match=f"'{NAME}' is incomplete: {file} is missing or cut off"):
            answer(NAME)
    assert answer(NAME) == answer(tiny_nli)


def test_the_first_use_says_what_it_fetches_and_how_large_that_is(hub, tiny_nli, tmp_path, capsys):
    more = shutil.copytree(tiny_nli, tmp_path / "more")
    (more / "vocab.txt").write_bytes(bytes(3_000_000))
    (more / "tf_model.h5").write_bytes(bytes(5_000_000))
    hub.repositories["someone/more"] = {OLD: more}
    assert not (backbone_folder("someone/more") / "tf_model.h5").exists()
    assert "Fetching 'someone/more' (3 MB) from Hugging Face" in capsys.readouterr().err
    backbone_folder("someone/more")
    assert not capsys.readouterr().err


@pytest.mark.parametrize("harm", [lambda path: None, Path.unlink, cut])
def test_what_was_remembered_of_a_backbone_is_made_again_if_it_is_lost(hub, tiny_deberta, tmp_path, harm):
    hub.repositories["someone/deberta"] = {OLD: tiny_deberta}
    first = answer("someone/deberta")
    kept = {path: path.read_bytes() for path in (tmp_path / "assets").rglob("*.json")}
    assert len(kept) == 3  # its config, tokenizer and outline
    for path in kept:
        harm(path)
    subwords._parts.cache_clear()
    assert answer("someone/deberta") == first == answer(tiny_deberta)
    assert all(json.loads(path.read_bytes()) for path in kept)


def test_a_cache_that_cannot_be_written_costs_only_time(hub, tiny_nli, tmp_path):
    (tmp_path / "assets").write_text("a file")
    assert answer(NAME) == answer(tiny_nli)


def test_a_cut_file_is_fetched_again(hub, tiny_nli):
    cut(backbone_folder(NAME) / "model.safetensors")
    assert answer(NAME) == answer(tiny_nli)


def test_a_name_that_the_hub_lacks(hub):
    with pytest.raises(ModelError, match="'someone/else' is not a folder, and could not be downloaded"):
        answer("someone/else")


def test_pickled_weights_are_fetched_only_where_there_are_no_others(hub, tiny_nli, tmp_path):
    both = shutil.copytree(tiny_nli, tmp_path / "both")
    torch.save(load_file(both / "model.safetensors"), both / "pytorch_model.bin")
    older = shutil.copytree(both, tmp_path / "older", ignore=shutil.ignore_patterns("*.safetensors"))
    hub.repositories |= {"someone/both": {OLD: both}, "someone/older": {OLD: older}}
    assert not (backbone_folder("someone/both") / "pytorch_model.bin").exists()
    assert answer("someone/older")[0] == pytest.approx(answer(tiny_nli)[0], abs=1e-6)


def test_a_pin_outlasts_a_newer_commit(hub, tiny_nli, tiny_bert):
    hub.repositories[NAME][NEW] = tiny_bert
    assert backbone_folder(NAME).name == NEW
    with pinned({NAME: OLD}):
        assert answer(NAME) == answer(tiny_nli)


def test_a_model_keeps_the_commit_that_it_was_trained_on(hub, trained, tiny_bert, tiny_nli, tmp_path):
    hub.repositories["someone/bert"] = {OLD: tiny_bert}
    folder = trained("judge", "encoder.name='someone/bert'", "training.steps=1")
    assert read_manifest(folder).backbone_revisions == {"someone/bert": OLD}
    hub.repositories["someone/bert"][NEW] = tiny_nli
    hub.repositories["someone/judge"] = {OLD: folder}
    shutil.rmtree(tmp_path / "cache")
    read = Judge.load("someone/judge").read("a dog is a kind of animal")
    hub.requests.clear()
    assert Judge.load("someone/judge").read("a dog is a kind of animal") == read
    assert not hub.requests
    assert not (find_folder("someone/judge") / "checkpoint.safetensors").exists()


@pytest.mark.parametrize("harm", [Path.unlink, cut])
@pytest.mark.parametrize("file", FILES[:3])
def test_a_lost_file_of_a_folder_is_named(tiny_nli, tmp_path, file, harm):
    harm(shutil.copytree(tiny_nli, tmp_path / "own") / file)
    with pytest.raises(ModelError, match=f"own'.*{file}"):
        answer(tmp_path / "own")


def test_a_tokenizer_that_has_changed_is_refused(trained, tiny_bert, tmp_path):
    own = shutil.copytree(tiny_bert, tmp_path / "own")
    folder = trained("judge", f"encoder.name='{own}'", "training.steps=1")
    settings = own / "tokenizer_config.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"do_lower_case": False}))
    with pytest.raises(ModelError, match=r"tokenizer's files of the backbone .* have changed"):
        Judge.load(folder)
    settings.unlink()
    with pytest.warns(ExplicansWarning, match="has no tokenizer_config.json"):
        Judge.load(folder)


def test_the_packaged_backbones_are_pinned_and_the_bundled_ones_fingerprinted():
    for path in RECIPES.glob("*.toml"):
        names = {name for key, name in flatten(read_recipe(path.stem)).items() if key.endswith(".name")}
        assert names <= REVISIONS.keys()
    for manifest in map(read_manifest, BUNDLED.iterdir()):
        assert manifest.tokenizer_fingerprints.keys() == set(manifest.backbones)
        assert manifest.backbone_revisions == {name: REVISIONS[name] for name in manifest.backbones}


def test_a_gated_repository_says_how_to_get_in(hub, tiny_nli):
    hub.repositories["someone/gated"] = {OLD: tiny_nli}
    with pytest.raises(ModelError, match=r"is gated: accept its terms .* HF_TOKEN"):
        backbone_folder("someone/gated")
