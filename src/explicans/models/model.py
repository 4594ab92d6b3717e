"""What every model class shares: `load` and `save`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

import torch
from torch import nn

from explicans.backbones.hub import pinned
from explicans.backbones.pretrained import merge_adapters
from explicans.nn.devices import choose_device
from explicans.text.errors import InputError, ModelError
from explicans.training.batches import Examples
from explicans.training.folder import Contents, Manifest, find_folder, read_folder, write_folder
from explicans.training.recipe import Recipe, check_recipe
from explicans.training.weights import own_state, restore

R = TypeVar("R", bound=Recipe)
N = TypeVar("N", bound=nn.Module)


@dataclass(frozen=True)
class Sources:
    """Where a run's data is, and how to read it."""

    paths: Sequence[Path]
    encoding: str | None = None
    device: str | None = None  # for a model that helps to prepare the data


@dataclass(frozen=True)
class Course:
    """A new network with the examples that it is to learn from."""

    network: nn.Module
    train: Examples[Any]
    dev: Examples[Any]
    files: Sequence[Path]
    skipped: dict[str, int] = field(default_factory=dict)
    vocabulary: list[str] = field(default_factory=list)
    shortlist: list[str] = field(default_factory=list)  # a writer's, stored in the vocabulary's place


class Model(ABC, Generic[R, N]):
    """Members with a leading underscore are shared within the package and are not public."""

    _kind: ClassVar[str]
    _default: ClassVar[str]
    _schema: type[R]

    def __init__(self, recipe: R, network: N, manifest: Manifest, card: str) -> None:
        self._recipe, self._network, self._manifest, self._card = recipe, network, manifest, card

    @classmethod
    def load(cls, name_or_folder_or_hub_id: str | Path | None = None, *, device: str | None = None) -> Self:
        """The bundled model by default, on an accelerator if there is one and no `device` is named."""
        target = choose_device(device)
        name = name_or_folder_or_hub_id or cls._default
        folder = find_folder(name)
        contents = read_folder(folder)
        if contents.manifest.kind != cls._kind:
            raise ModelError(f"{name} is a model of kind {contents.manifest.kind}, not {cls._kind}")
        try:
            recipe = check_recipe(cls._schema, contents.manifest.recipe)
        except InputError as error:
            raise ModelError(f"{name} is damaged, or needs a newer explicans: {error}") from None
        manifest = contents.manifest
        # Loading must not move the caller's generator.
        with torch.random.fork_rng(devices=[]), pinned(manifest.backbone_revisions):
            network = cls._build(recipe, manifest.vocabulary)
            manifest.check_backbones(network, manifest.backbones, name)
        restore(network, contents.weights, folder)
        merge_adapters(network)
        return cls(recipe, network.to(target).eval(), contents.manifest, contents.card)

    def save(self, folder: str | Path) -> None:
        """Write a folder that `load` opens. A folder that holds something other than a model is refused."""
        write_folder(
            Path(folder).expanduser(), Contents(self._manifest, own_state(self._network), self._card)
        )

    @property
    def _device(self) -> torch.device:
        return next(self._network.parameters()).device

    @staticmethod
    @abstractmethod
    def _build(recipe: R, vocabulary: list[str]) -> N: ...

    @staticmethod
    @abstractmethod
    def _course(recipe: R, sources: Sources) -> Course: ...
