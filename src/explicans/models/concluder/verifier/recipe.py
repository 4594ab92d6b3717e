from typing import Literal

from pydantic import Field

from explicans.backbones.pretrained import Backbone
from explicans.nn.config import Config
from explicans.training.recipe import Recipe


class Cases(Config):
    """Pairs to train on, of a step that holds and one that does not, for each step of the data."""

    spoiled: float = Field(1.0, gt=0)  # the step with one change
    mismatched: float = Field(0.0, ge=0)  # what `concluder` writes for premises that do not belong together
    logical: float = Field(0.0, ge=0)  # a logical form and its fallacy
    written: int = Field(0, ge=0)  # times that each built-in everyday step is used, whatever the data's size
    concluder: str = "text"


class VerifierRecipe(Recipe):
    kind: Literal["verifier"]
    encoder: Backbone  # a DeBERTa-v3 NLI model
    frozen_layers: int = Field(0, ge=0)  # the lowest, which get no adapters and so cost no backward pass
    cases: Cases = Cases()
