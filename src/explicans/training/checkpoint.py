"""The latest state of a run, in one file: enough to go on exactly as if it had never stopped."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import nn
from torch.optim import Optimizer

from explicans.io.writing import replacing
from explicans.text.errors import InputError, ModelError
from explicans.training.migrations import RETIRED
from explicans.training.weights import own_state, restore

_CHANGES = {"data": "other data", "backbones": "other backbone weights", "--init": "another --init"}


@dataclass
class TrainerState:
    step: int = 0
    best: float = float("inf")  # the monitored dev figure
    last: float = float("inf")
    stale: int = 0  # evaluations since the best
    halvings: int = 0  # of the learning rate


def save_checkpoint(
    path: Path, network: nn.Module, optimizer: Optimizer, state: TrainerState, identity: dict[str, Any]
) -> None:
    tensors = {f"network/{name}": value for name, value in own_state(network).items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in moments.items()}
    metadata = {"standing": json.dumps(asdict(state)), "identity": json.dumps(identity)}
    with replacing(path) as partial:
        stored = {name: value.cpu().contiguous() for name, value in tensors.items()}
        partial.write_bytes(safetensors.torch.save(stored, metadata))


def load_checkpoint(
    path: Path, network: nn.Module, optimizer: Optimizer, identity: dict[str, Any]
) -> TrainerState:
    """`identity` holds what must not change within a run: the recipe's settings and the data's checksums."""
    groups: dict[str, dict[str, Any]] = {}
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata()
            state = TrainerState(**json.loads(metadata["standing"]))
            if not state.step:  # nothing would be lost, so the folder may take another recipe
                return state
            _check_identity(json.loads(metadata["identity"]), identity, path.parent)
            for key in file.keys():  # noqa: SIM118 (a safetensors file is not iterable)
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    except (safetensors.SafetensorError, KeyError, TypeError, json.JSONDecodeError):
        advice = "train into a new folder"
        raise ModelError(f"{path} is damaged, so this run cannot be resumed; {advice}") from None
    restore(network, groups.pop("network"), path)
    moments = {int(index): group for index, group in groups.items()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
    return state


def _check_identity(stored: dict[str, Any], given: dict[str, Any], folder: Path) -> None:
    # A key that only `given` has is one that a later release added, with a default that changes nothing.
    for key, value in stored.items():
        if given.get(key) != value and key not in RETIRED:
            change = _CHANGES.get(key, f"{key} = {value}, not {given.get(key)}")
            advice = "repeat its command or choose a new folder"
            raise InputError(f"the run in {folder} began with {change}; {advice}")
