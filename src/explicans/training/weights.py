"""Which tensors are ours to store."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from explicans.text.errors import ModelError


def own_state(network: nn.Module) -> dict[str, Tensor]:
    """Trained parameters and our own buffers. What a backbone brought with it is named, not copied."""
    borrowed = tuple(f"{name}." for name, part in network.named_modules() if hasattr(part, "save_pretrained"))
    stored = network.state_dict().keys()
    state = {name: value.detach() for name, value in network.named_parameters() if value.requires_grad}
    buffers = {name: value for name, value in network.named_buffers() if name in stored}
    return state | {name: value for name, value in buffers.items() if not name.startswith(borrowed)}


def restore(network: nn.Module, weights: Mapping[str, Tensor], origin: object) -> None:
    state = own_state(network)
    for name in sorted(state.keys() | weights.keys()):
        if name not in state or name not in weights or state[name].shape != weights[name].shape:
            raise ModelError(f"the weights in {origin} do not fit the recipe's network (first at {name})")
    with torch.no_grad():
        for name, value in state.items():
            value.copy_(weights[name])


def blended(trained: Mapping[str, Tensor], start: Mapping[str, Tensor], share: float) -> dict[str, Tensor]:
    """Tuned weights, moved `share` of the way back to where they started."""
    return {
        name: value.lerp(start[name].to(value), share) if value.is_floating_point() else value
        for name, value in trained.items()
    }
