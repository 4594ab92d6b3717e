"""Pretrained networks by name, and how much of each is trained."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, TypeVar

import torch
import transformers
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import Linear as AdaptedLinear
from pydantic import Field
from torch import Tensor, nn

from explicans.backbones.hub import backbone_folder, damaged
from explicans.nn.config import Config
from explicans.text.errors import ModelError, quoted

T = TypeVar("T")


class Backbone(Config):
    name: str = Field(min_length=1)  # a Hugging Face id or a folder
    tuning: Literal["frozen", "adapters", "full"] = "adapters"
    rank: int = Field(16, ge=1)  # of the adapters
    dropout: float | None = Field(None, ge=0, lt=1)  # by default, the backbone's own


def load_backbone(
    architecture: Any, backbone: Backbone, adapted: Callable[[str], bool] = lambda _: True, **options: Any
) -> Any:
    """`architecture` is one of transformers' Auto classes. `adapted` picks linear layers by their paths."""
    name, options = backbone.name, {"dtype": torch.float32, "output_loading_info": True, **options}
    model, report = from_folder(architecture.from_pretrained, name, backbone_folder(name), **options)
    if backbone.tuning != "full":  # taken now, before adapters are merged in or the weights change device
        model.borrowed_weights = {name: _fingerprint(model, report["missing_keys"])}
        if random := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
            raise ModelError(
                f"the backbone {quoted(name, 200)} has no weights for {random[0]}, which would stay random: "
                f"its files are incomplete, or it is no {type(model).__name__}"
            )
    if backbone.dropout is not None:
        _set_dropout(model, backbone.dropout)
    model.requires_grad_(backbone.tuning == "full")
    if backbone.tuning == "adapters":
        linear = (nn.Linear, transformers.pytorch_utils.Conv1D)
        paths = (path for path, layer in model.named_modules() if isinstance(layer, linear))
        targets = [path for path in paths if adapted(path) and not path.startswith(("lm_head", "pooler"))]
        if not targets:
            raise ModelError(f"the recipe leaves the backbone {quoted(name, 200)} no layer to adapt")
        transposed = not isinstance(model.get_submodule(targets[0]), nn.Linear)
        rank = backbone.rank
        config = LoraConfig(r=rank, lora_alpha=rank, target_modules=targets, fan_in_fan_out=transposed)
        inject_adapter_in_model(config, model)
    return model


def backbone_fingerprints(network: nn.Module) -> dict[str, str]:
    """By name, for each backbone whose weights a model folder does not store."""
    found: dict[str, str] = {}
    for part in network.modules():
        found |= vars(part).get("borrowed_weights", {})
    return found


def merge_adapters(network: nn.Module) -> None:
    """Fold adapters into their layers, so that inference pays nothing for them. They can still be saved."""
    for layer in network.modules():
        if isinstance(layer, AdaptedLinear):
            layer.merge()


def adapted_weight(layer: Any) -> Tensor:
    """A linear layer's weight with its adapter in it, whether or not they have been merged."""
    weight: Tensor = layer.weight
    if isinstance(layer, AdaptedLinear) and not layer.merged:
        return weight + layer.get_delta_weight("default")
    return weight


def _fingerprint(model: nn.Module, random: Collection[str]) -> str:
    """A hash of four short runs of every parameter but the `random` ones, which the checkpoint lacks.

    It does no arithmetic on them, and ignores their names, order and tying, which libraries change. Saved
    manifests rely on it staying as it is.
    """
    samples = set()
    for name, parameter in model.named_parameters():
        if name not in random:
            values = torch.cat([quarter[-16:] for quarter in parameter.detach().flatten().chunk(4)])
            samples.add(values.cpu().numpy().astype("<f4").tobytes())
    return hashlib.sha256(b"".join(sorted(samples))).hexdigest()[:16]


def _set_dropout(model: nn.Module, rate: float) -> None:
    for layer in model.modules():
        if isinstance(layer, nn.Dropout):
            layer.p = rate
        elif isinstance(getattr(layer, "dropout", None), float):  # T5's attention keeps a bare rate
            vars(layer)["dropout"] = rate


def from_folder(load: Callable[..., T], name: str, folder: Path, **options: Any) -> T:
    """Call one of the libraries' loaders on the backbone's folder, and name the file that makes it fail."""
    try:
        with _quiet():
            return load(str(folder), local_files_only=True, trust_remote_code=False, **options)
    except Exception as error:  # the loaders share no base class for their faults
        cause = str(error).strip().partition("\n")[0]
        if files := damaged(folder):
            cause = f"{', '.join(files)} in {folder} is cut off or damaged; restore it"
        elif not (folder / "config.json").exists():
            cause = f"{folder} has no config.json"
        raise ModelError(f"the backbone {quoted(name, 200)} cannot be loaded: {cause}") from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Hush transformers' bars and its notes on checkpoint layout, on which a user of ours cannot act."""
    log: Any = transformers.logging
    level, bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(level)
        if bars:
            log.enable_progress_bar()
