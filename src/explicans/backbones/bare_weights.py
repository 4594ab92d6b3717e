"""A backbone's weights under transformers' names, without its code, which takes seconds to import."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self
from weakref import WeakValueDictionary

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

_CHECKPOINT = "model.safetensors"


class _Mapped(dict[str, Tensor]):
    """A checkpoint's tensors, which are never written to. Models that hold it read the same pages."""


_mapped: WeakValueDictionary[tuple[Path, int], _Mapped] = WeakValueDictionary()


class Layers(nn.Module):
    """It has no forward pass: `bert`, `deberta` and `generators.t5` walk it. Numbered parts can be listed."""

    config: SimpleNamespace
    mapped: _Mapped

    def __len__(self) -> int:
        return len(self._modules)

    def __getitem__(self, number: int) -> Any:
        return list(self._modules.values())[number]

    def train(self, mode: bool = True) -> Self:
        return super().train(False)


def excerpt(weight: Tensor) -> Tensor:
    """Four short runs, which leave a mapped weight on disk. Stored fingerprints are of these."""
    return torch.cat([quarter[-16:] for quarter in weight.detach().flatten().chunk(4)])


def weight_names(model: Any, folder: Path, random: set[str]) -> dict[str, Any] | None:
    """Where in the checkpoint each weight of a loaded model is. None unless each shape and excerpt match."""
    if not (path := folder / _CHECKPOINT).exists():
        return None
    stored, prefix = load_file(path), f"{model.base_model_prefix}."

    def is_stored(key: str, value: Tensor) -> bool:
        return stored[key].shape == value.shape and torch.equal(excerpt(stored[key]).float(), excerpt(value))

    weights = [one for one in model.named_parameters(remove_duplicate=False) if one[0] not in random]
    keys = {
        id(value): key  # tied weights are stored under one of their names
        for name, value in weights
        for key in (prefix + name, name)
        if key in stored and is_stored(key, value)
    }
    if any(id(value) not in keys for _, value in weights):
        return None
    return {
        "keys": {name: keys[id(value)] for name, value in weights},
        "linear": [path for path, layer in model.named_modules() if isinstance(layer, nn.Linear)],
    }


def filled(plan: dict[str, Any], folder: Path, config: SimpleNamespace, adapted: bool) -> Layers:
    """Matrices are mapped from the file, in its precision, and so cost no memory until they are read."""
    file, linear, model = folder / _CHECKPOINT, set(plan["linear"]), Layers()
    stored = _Mapped(load_file(file))
    if not adapted or all(one.dtype != torch.float32 for one in stored.values()):  # else they are merged into
        stored = model.mapped = _mapped.setdefault((file, file.stat().st_mtime_ns), stored)
    parameters = {
        key: nn.Parameter(stored[key] if stored[key].ndim > 1 else stored[key].float(), requires_grad=False)
        for key in plan["keys"].values()
    }
    parts: dict[str, nn.Module] = {"": model}

    def part(path: str) -> nn.Module:
        if path not in parts:
            parent, _, name = path.rpartition(".")
            parts[path] = nn.Linear(1, 1, bias=False, device="meta") if path in linear else Layers()
            part(parent).add_module(name, parts[path])
        return parts[path]

    for name, key in plan["keys"].items():
        path, _, leaf = name.rpartition(".")
        part(path).register_parameter(leaf, parameters[key])
    model.config = config
    return model.eval()
