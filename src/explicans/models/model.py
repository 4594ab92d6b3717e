"""What every model shares: the public `load` and `save`, and the pipeline behind them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

import torch
from torch import nn

from explicans.backbones.adapters import merge_adapters
from explicans.backbones.hub import pinned
from explicans.backbones.pretrained import for_inference
from explicans.nn.devices import choose_device
from explicans.text.errors import InputError, ModelError
from explicans.training.batches import Examples
from explicans.training.folder import Contents, Manifest, find_folder, read_folder, write_folder
from explicans.training.recipe import Recipe, check_recipe
from explicans.training.weights import own_state, restore

R = TypeVar("R", bound=Recipe)
N = TypeVar("N", bound=nn.Module)


@dataclass(frozen=True)
class DataOptions:
    """Where a run's data is, and how to read it."""

    paths: Sequence[Path]
    encoding: str | None = None
    device: str | None = None  # for a model that helps to prepare the data
    vocabulary: Sequence[str] = ()  # of the model that the run starts from
    start: str | None = None  # and its name


@dataclass(frozen=True)
class TrainingData:
    """A new network with the examples that it is to learn from."""

    network: nn.Module
    train: Examples[Any]
    dev: Examples[Any]
    files: Sequence[Path]
    skipped: dict[str, int] = field(default_factory=dict)
    vocabulary: list[str] = field(default_factory=list)
    shortlist: list[str] = field(default_factory=list)  # a generator's, stored in the vocabulary's place


class Pipeline(ABC, Generic[R, N]):
    """A network with the work that it does on checked input. Internal, so none of its members is promised.

    A new one is untrained, and its network is still on the CPU.
    """

    def __init__(
        self, recipe: R, device: torch.device, manifest: Manifest | None = None, card: str = ""
    ) -> None:
        self.recipe, self.card = recipe, card
        self.device = torch.empty(0, device=device).device  # with its index, as a parameter has it
        self.manifest = manifest or Manifest.of(recipe)
        self.network = self.build()

    @abstractmethod
    def build(self) -> N: ...


P = TypeVar("P", bound=Pipeline[Any, Any])


class Model(Generic[P]):
    """A public class. It checks what a user gives, and leaves the work to its pipeline."""

    _kind: ClassVar[str]
    _default: ClassVar[str]
    _schema: ClassVar[type[Recipe]]
    _new_pipeline: type[P]

    def __init__(self, pipeline: P) -> None:
        self._pipeline = pipeline

    @classmethod
    def load(cls, name_or_folder_or_hub_id: str | Path | None = None, *, device: str | None = None) -> Self:
        """The bundled model by default, on an accelerator if there is one and no `device` is named."""
        target = choose_device(device)
        name = name_or_folder_or_hub_id or cls._default
        folder = find_folder(name)
        contents = read_folder(folder)
        manifest = contents.manifest
        if manifest.kind != cls._kind:
            raise ModelError(f"{name} is a model of kind {manifest.kind}, not {cls._kind}")
        try:
            recipe = check_recipe(cls._schema, manifest.recipe)
        except InputError as error:
            raise ModelError(f"{name} is damaged, or needs a newer explicans: {error}") from None
        # Loading must not move the caller's generator.
        with torch.random.fork_rng(devices=[]), pinned(manifest.backbone_revisions), for_inference():
            pipeline = cls._new_pipeline(recipe, target, manifest, contents.card)
            manifest.check_backbones(pipeline.network, manifest.backbones, name)
        restore(pipeline.network, contents.weights, folder)
        merge_adapters(pipeline.network)
        pipeline.network.to(target).eval()
        return cls(pipeline)

    def save(self, folder: str | Path) -> None:
        """Write a folder that `load` opens. A folder that holds something other than a model is refused."""
        own = self._pipeline
        write_folder(Path(folder).expanduser(), Contents(own.manifest, own_state(own.network), own.card))
