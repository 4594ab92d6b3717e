"""Low-rank adapters (Hu et al., 2022) on a backbone's linear layers."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from explicans.nn.products import linear


class Adapted(nn.Module):
    """W x + B A x. Stored weights know A and B by the names that peft gives them."""

    def __init__(self, layer: Any, rank: int) -> None:
        super().__init__()
        self.base_layer, self.merged = layer, False
        outputs, inputs = _weight(layer).shape
        self.lora_A = nn.ModuleDict({"default": nn.Linear(inputs, rank, bias=False)})
        self.lora_B = nn.ModuleDict({"default": nn.Linear(rank, outputs, bias=False)})
        nn.init.zeros_(self.factors[0])

    @property
    def weight(self) -> Any:
        return self.base_layer.weight

    @property
    def bias(self) -> Any:
        return self.base_layer.bias

    @property
    def factors(self) -> tuple[Tensor, Tensor]:
        """B and A."""
        return _weight(self.lora_B["default"]), _weight(self.lora_A["default"])

    def forward(self, x: Tensor) -> Any:
        y = self.base_layer(x)
        return y if self.merged else y + self.lora_B["default"](self.lora_A["default"](x))

    @torch.no_grad()
    def merge(self) -> None:
        """A layer in half precision has no room for the sum, and waits until it is widened."""
        if not self.merged and self.weight.dtype == torch.float32:
            _weight(self.base_layer).addmm_(*self.factors)
            self.merged = True


def adapt(model: nn.Module, paths: Iterable[str], rank: int) -> None:
    for path in paths:
        model.set_submodule(path, Adapted(model.get_submodule(path), rank))


def is_linear(layer: nn.Module) -> bool:
    return isinstance(layer, nn.Linear) or _is_transposed(layer)


def merge_adapters(network: nn.Module) -> None:
    """Fold adapters into their layers, so that inference pays nothing for them. They can still be saved."""
    for layer in network.modules():
        if isinstance(layer, Adapted):
            layer.merge()


def adapted_weight(layer: Any) -> Tensor:
    """A linear layer's weight with its adapter in it, whether or not they have been merged."""
    weight: Tensor = layer.weight
    return weight.float().addmm(*layer.factors) if isinstance(layer, Adapted) and not layer.merged else weight


def through(layer: Any, x: Tensor, gelu: bool = False) -> Tensor:
    """`layer(x)`, sooner where no gradient is wanted."""
    if not torch.is_grad_enabled():
        return linear(x, adapted_weight(layer), layer.bias, gelu)
    y: Tensor = layer(x)
    return nn.functional.gelu(y) if gelu else y


def _is_transposed(layer: nn.Module) -> bool:
    return type(layer).__name__ == "Conv1D"  # GPT-2's linear layer


def _weight(layer: Any) -> Tensor:
    """[outputs, inputs]."""
    weight: Tensor = layer.weight
    return weight.T if _is_transposed(layer) else weight
