import hashlib
import shutil
import struct

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer, ByT5Tokenizer, PreTrainedModel

from explicans import InputError, ModelError
from explicans.backbones import pretrained
from explicans.backbones.adapters import merge_adapters
from explicans.backbones.embedder import Embedder
from explicans.backbones.hub import REVISIONS, backbone_folder
from explicans.backbones.pretrained import Backbone, backbone_fingerprints, load_backbone
from explicans.backbones.subwords import Subwords
from explicans.nn.devices import choose_device
from explicans.training.weights import own_state

WORD = st.one_of(
    st.sampled_from(["dog", "dogs", "n't", "[SEP]", "\u200b", "a b"]), st.text(min_size=1, max_size=5)
)


@pytest.fixture(scope="module")
def subwords(tiny_bert):
    return Subwords(str(tiny_bert))


def loaded(folder, **options):
    return load_backbone("AutoModel", Backbone(name=str(folder), **options))


def fingerprint(folder, **options):
    return backbone_fingerprints(loaded(folder, **options))[str(folder)]


def altered(source, target, change):
    shutil.copytree(source, target)
    save_file(change(load_file(source / "model.safetensors")), target / "model.safetensors")
    return target


@settings(derandomize=True, deadline=None)
@given(words=st.lists(WORD, min_size=1, max_size=6))
def test_each_word_starts_at_its_own_first_subword(subwords, words):
    pieces = list(map(subwords.bare, words))
    ids, starts = subwords.align(words)
    assert ids[1:-1] == [piece for word in pieces for piece in word]
    assert starts == [1 + sum(map(len, pieces[:index])) if own else 0 for index, own in enumerate(pieces)]


@pytest.mark.parametrize(("backbone", "mark"), [("tiny_bert", "[SEP]"), ("tiny_t5", "</s>")])
def test_a_special_tokens_name_stays_text(request, backbone, mark):
    (ids,) = Subwords(str(request.getfixturevalue(backbone)))([f"a {mark} dog"])
    assert ids.count(ids[-1]) == 1


@pytest.mark.parametrize(
    "name", [name for name in REVISIONS if "bert-base" not in name and "/gpt2" not in name]
)
def test_subwords_are_those_of_transformers(name):
    own, stock = Subwords(name), AutoTokenizer.from_pretrained(backbone_folder(name))
    texts = ["  Caf\u00e9s  don't\topen , ever. ", "\ufb01ve \u2603 x-rays\n\u4e2d"]
    assert own(texts) == stock(texts).input_ids
    assert own(texts, texts[::-1]) == stock(texts, texts[::-1]).input_ids
    assert [own.text(ids) for ids in own(texts)] == stock.decode(own(texts))


def test_a_tokenizer_that_is_written_in_python(tmp_path):
    ByT5Tokenizer().save_pretrained(tmp_path)
    own = Subwords(str(tmp_path))
    assert own(["ab"]) == [[100, 101, own.marks.eos]]
    assert (own.text(own.bare("ab")), own.vocabulary()["a"]) == ("ab", 100)


def test_what_the_vocabulary_lacks(subwords):
    assert subwords.lacks(["a zebra", "a \u2603"]) == [False, True]


def test_tuning_decides_what_is_stored(tiny_bert):
    assert not own_state(loaded(tiny_bert, tuning="frozen"))
    assert {name.split(".")[-3] for name in own_state(loaded(tiny_bert))} == {"lora_A", "lora_B"}
    full = loaded(tiny_bert, tuning="full")
    assert all(parameter.requires_grad for parameter in full.parameters())
    assert not backbone_fingerprints(full)


def test_a_fingerprint_survives_adapters_and_their_merging(tiny_bert):
    model = loaded(tiny_bert)
    for value in own_state(model).values():
        value.fill_(0.1)
    merge_adapters(model)
    assert backbone_fingerprints(torch.nn.ModuleList([model])) == {
        str(tiny_bert): fingerprint(tiny_bert, tuning="frozen")
    }


def test_a_change_to_any_tensor_changes_the_fingerprint(tiny_bert, tmp_path):
    found = {fingerprint(tiny_bert)}
    names = ["embeddings.word_embeddings.weight", "encoder.layer.0.output.dense.weight", "pooler.dense.bias"]
    for name in names:
        folder = altered(tiny_bert, tmp_path / name, lambda old, name=name: old | {name: old[name] + 1e-4})
        found.add(fingerprint(folder))
    assert len(found) == 4


def test_weights_that_the_checkpoint_lacks_are_left_out(tiny_bert, tmp_path):
    folder = altered(tiny_bert, tmp_path / "bare", lambda old: {k: old[k] for k in old if "pooler" not in k})
    assert fingerprint(folder) == fingerprint(folder)


def test_the_fingerprint_is_what_saved_manifests_hold():
    values = [value for end in (25, 50, 75, 100) for value in range(end - 16, end)]
    expected = hashlib.sha256(struct.pack("<64f", *values)).hexdigest()[:16]
    twice = torch.nn.ParameterList([torch.arange(100.0).view(10, 10) for _ in range(2)])
    assert pretrained._fingerprint(twice, ()) == expected


def test_weights_that_would_stay_random_are_refused(tiny_bert, tmp_path):
    folder = altered(tiny_bert, tmp_path / "part", lambda old: {k: old[k] for k in old if "query" not in k})
    with pytest.raises(ModelError, match=r"has no weights for encoder.layer.0.attention.self.query.bias"):
        loaded(folder)


@pytest.mark.parametrize(("name", "message"), [("gpu", "is unknown"), ("cuda:99", "has no device")])
def test_a_device_that_is_not_there(name, message):
    with pytest.raises(InputError, match=message):
        choose_device(name)


def test_no_layer_is_swapped_for_code_from_the_hub(tiny_bert, monkeypatch):
    asked = []
    monkeypatch.setattr(
        PreTrainedModel, "set_use_kernels", lambda _, wanted, *__, **___: asked.append(wanted)
    )
    loaded(tiny_bert).train()
    Embedder(str(tiny_bert), "cpu")
    assert not any(asked)
    AutoModel.from_pretrained(tiny_bert, use_kernels=True)
    assert any(asked)
