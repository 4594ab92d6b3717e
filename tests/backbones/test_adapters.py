import pytest
import torch
from torch import nn
from transformers.pytorch_utils import Conv1D

from explicans.backbones.adapters import Adapted


@pytest.mark.parametrize("transposed", [False, True])
@torch.no_grad()
def test_an_adapter_adds_b_times_a_whether_or_not_it_is_merged(transposed):
    base, weight = Conv1D(3, 2) if transposed else nn.Linear(2, 3), torch.tensor([[1.0, 0], [0, 1], [1, 1]])
    base.weight.copy_(weight.T if transposed else weight)
    base.bias.fill_(0.5)
    layer, x = Adapted(base, 1), torch.tensor([[1.0, 2]])
    assert layer(x).tolist() == [[1.5, 2.5, 3.5]]
    layer.get_parameter("lora_A.default.weight").copy_(torch.tensor([[2.0, 1]]))
    layer.get_parameter("lora_B.default.weight").copy_(torch.tensor([[1.0], [0], [-1]]))
    for _ in range(3):
        assert layer(x).tolist() == [[5.5, 2.5, -0.5]]
        layer.merge()
