"""The control that any kind of model has: itself, untrained."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch

from explicans.backbones.hub import pinned
from explicans.backbones.pretrained import for_inference
from explicans.metrics.score import Score
from explicans.models import unwrap
from explicans.models.model import Model
from explicans.studies.evaluation import Evaluation, Settings
from explicans.text.errors import ExplicansWarning

M = TypeVar("M", bound=Model[Any])
T = TypeVar("T")
Measure = Callable[[M, Sequence[T], Settings], dict[str, Score]]


def untrained(model: M) -> M:
    """Built from the model's recipe with a fixed seed, over its backbones as they come."""
    trained = unwrap(model)
    with torch.random.fork_rng(devices=[]), pinned(trained.manifest.backbone_revisions), for_inference():
        torch.manual_seed(0)
        fresh = type(trained)(trained.recipe, trained.device, trained.manifest)
    for own, given in zip(fresh.network.modules(), trained.network.modules(), strict=False):
        if getattr(own, "from_backbone", False):
            own.load_state_dict(given.state_dict())
    fresh.network.to(fresh.device).eval()
    return type(model)(fresh)


def beside_untrained(
    model: M, measure: Measure[M, T], items: Sequence[T], settings: Settings, control_rows: int = 50
) -> Evaluation:
    """The control is on a sample: untrained, decoders run to their limit and taggers see only verbs."""
    evaluation = Evaluation(measure(model, items, settings))
    with warnings.catch_warnings(action="ignore", category=ExplicansWarning):  # its faults are expected
        controls = measure(untrained(model), settings.subset(items, control_rows), settings)
    evaluation.add_control("the same model untrained", controls)
    return evaluation
