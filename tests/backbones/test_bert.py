import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel

from explicans.backbones.adapters import adapted_weight, merge_adapters
from explicans.backbones.bare_weights import Layers
from explicans.backbones.bert import is_bert, last_states, load_encoder
from explicans.backbones.pretrained import Backbone, for_inference, load_backbone
from explicans.nn.tokens import pad

LAYOUTS = {
    "plain": (lambda key: key, True),
    "with a head's prefix": (lambda key: f"bert.{key}", True),
    "with names that transformers must translate": (
        lambda key: key.replace("Norm.weight", "Norm.gamma"),
        False,
    ),
}


@pytest.mark.parametrize(("rename", "outlined"), LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("precision", [torch.float32, torch.float16])
@torch.no_grad()
def test_it_gives_what_transformers_gives(tiny_bert, tmp_path, rename, outlined, precision):
    file = shutil.copytree(tiny_bert, tmp_path / "own") / "model.safetensors"
    save_file(
        {rename(key): value.to(precision) for key, value in load_file(tiny_bert / file.name).items()}, file
    )
    tokens = pad([[2, 9, 14, 30, 3], [2, 11, 3]])
    stock = AutoModel.from_pretrained(file.parent, dtype=torch.float32)
    expected = stock(tokens.ids, attention_mask=tokens.mask).last_hidden_state
    with for_inference():
        model = load_encoder(Backbone(name=str(file.parent))).eval()
    assert isinstance(model, Layers) == outlined
    torch.testing.assert_close(last_states(model, tokens)[tokens.mask], expected[tokens.mask])


@pytest.mark.parametrize("precision", [torch.float32, torch.float16])
@torch.no_grad()
def test_models_share_a_checkpoints_memory_but_not_their_adapters(tiny_bert, tmp_path, precision):
    file = shutil.copytree(tiny_bert, tmp_path / "own") / "model.safetensors"
    save_file({key: value.to(precision) for key, value in load_file(tiny_bert / file.name).items()}, file)
    with for_inference():
        first, second, adapted = (
            load_backbone("AutoModel", Backbone(name=str(file.parent), tuning=tuning), walked=is_bert)
            for tuning in ("frozen", "frozen", "adapters")
        )
    plain, twin, layer = (model.encoder.layer[0].output.dense for model in (first, second, adapted))
    assert plain.weight.data_ptr() == twin.weight.data_ptr()
    before, (up, down) = plain.weight.clone(), layer.factors
    expected = before + up.fill_(0.5) @ down
    for step in (merge_adapters, lambda layer: merge_adapters(layer.float())):
        step(layer)
        torch.testing.assert_close(adapted_weight(layer), expected)
        assert torch.equal(plain.weight, before)
    assert layer.merged
