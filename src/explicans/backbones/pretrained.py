"""Pretrained networks by name, and how much of each is trained."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, TypeVar

import torch
from pydantic import Field
from torch import nn

from explicans.backbones.adapters import adapt, is_linear
from explicans.backbones.bare_weights import excerpt, filled, weight_names
from explicans.backbones.hub import backbone_folder, damaged
from explicans.backbones.metadata_cache import cached_conversion
from explicans.nn.config import Config
from explicans.text.errors import ModelError, quoted

T = TypeVar("T")

# By default transformers swaps layers for code that it fetches from the Hub, at no fixed revision.
NO_KERNELS = {"use_kernels": False}

_inferring = ContextVar("inferring", default=False)


class Backbone(Config):
    name: str = Field(min_length=1)  # a Hugging Face id or a folder
    tuning: Literal["frozen", "adapters", "full"] = "adapters"
    rank: int = Field(16, ge=1)  # of the adapters
    dropout: float | None = Field(None, ge=0, lt=1)  # by default, the backbone's own


@contextmanager
def for_inference() -> Iterator[None]:
    """What is loaded within this block will not be trained."""
    before = _inferring.set(True)
    try:
        yield
    finally:
        _inferring.reset(before)


def read_config(name: str) -> SimpleNamespace:
    """With transformers' defaults filled in."""
    folder = backbone_folder(name)

    def read() -> Any:
        config = from_folder(auto("AutoConfig"), name, folder)
        aliases = {key: getattr(config, key, None) for key in config.attribute_map}
        return json.loads(config.to_json_string(use_diff=False)) | aliases

    return SimpleNamespace(**cached_conversion(name, folder, "config", read))


def load_backbone(
    architecture: str,
    backbone: Backbone,
    adapted: Callable[[str], bool] = lambda _: True,
    walked: Callable[[Any], bool] = lambda _: False,
    **options: Any,
) -> Any:
    """`architecture` names one of transformers' Auto classes. `adapted` picks linear layers by their paths.

    `walked` says of a config whether the caller runs such layers itself. For inference it then gets `Layers`.
    """
    name, folder = backbone.name, backbone_folder(backbone.name)
    stock, plan = cache(lambda: _stock(architecture, backbone, folder, options)), None

    def named() -> dict[str, Any] | None:
        model, random = stock()
        found = weight_names(model, folder, random)
        return found and found | {"fingerprint": _fingerprint(model, random)}

    if _inferring.get() and backbone.tuning != "full" and walked(config := read_config(name)):
        plan = cached_conversion(name, folder, f"{architecture} {options}", named)
    model: Any = filled(plan, folder, config, backbone.tuning == "adapters") if plan else stock()[0]
    if backbone.tuning != "full":  # taken now, before adapters are merged in or the weights change device
        model.borrowed_weights = {name: plan["fingerprint"] if plan else _fingerprint(*stock())}
    if backbone.dropout is not None:
        _set_dropout(model, backbone.dropout)
    model.requires_grad_(backbone.tuning == "full")
    if backbone.tuning == "adapters":
        paths = (path for path, layer in model.named_modules() if is_linear(layer))
        targets = [path for path in paths if adapted(path) and not path.startswith(("lm_head", "pooler"))]
        if not targets:
            raise ModelError(f"the recipe leaves the backbone {quoted(name, 200)} no layer to adapt")
        adapt(model, targets, backbone.rank)
    return model


def _stock(
    architecture: str, backbone: Backbone, folder: Path, options: dict[str, Any]
) -> tuple[Any, set[str]]:
    """transformers' own model, and the weights that its checkpoint lacks."""
    options = {"dtype": torch.float32, "output_loading_info": True, **NO_KERNELS, **options}
    model, report = from_folder(auto(architecture), backbone.name, folder, **options)
    random = sorted(key for key in report["missing_keys"] if not key.startswith("pooler."))
    if random and backbone.tuning != "full":
        raise ModelError(
            f"the backbone {quoted(backbone.name, 200)} has no weights for {random[0]}, which would stay "
            f"random: its files are incomplete, or it is no {type(model).__name__}"
        )
    return model, set(report["missing_keys"])


def auto(name: str) -> Any:
    """The loader of one of transformers' Auto classes. Its import takes seconds, so it waits until now."""
    return getattr(import_module("transformers"), name).from_pretrained


def backbone_fingerprints(network: nn.Module) -> dict[str, str]:
    """By name, for each backbone whose weights a model folder does not store."""
    found: dict[str, str] = {}
    for part in network.modules():
        found |= vars(part).get("borrowed_weights", {})
    return found


def _fingerprint(model: nn.Module, random: Collection[str]) -> str:
    """A hash of an excerpt of every parameter but the `random` ones, which the checkpoint lacks.

    It does no arithmetic on them, and ignores their names, order and tying, which libraries change. Saved
    manifests rely on it staying as it is.
    """
    samples = set()
    for name, parameter in model.named_parameters():
        if name not in random:
            samples.add(excerpt(parameter).cpu().numpy().astype("<f4").tobytes())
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
    log = import_module("transformers").logging
    level, bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(level)
        if bars:
            log.enable_progress_bar()
