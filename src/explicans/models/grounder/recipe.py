from typing import Literal

from pydantic import Field

from explicans.backbones.nli import Frozen
from explicans.nn.config import Config
from explicans.training.recipe import Recipe


class Scorer(Config):
    layers: tuple[int, ...] = Field(min_length=1)  # the classifier's that are read, counted from 1
    size: int = Field(ge=1)
    dropout: float = Field(ge=0, lt=1)


class GrounderRecipe(Recipe):
    kind: Literal["grounder"]
    classifier: Frozen
    scorer: Scorer
