import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel

from explicans.backbones.bare_weights import Layers
from explicans.backbones.bert import last_states, load_encoder
from explicans.backbones.pretrained import Backbone, for_inference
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
