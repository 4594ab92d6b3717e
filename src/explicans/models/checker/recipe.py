from typing import Literal

from pydantic import Field

from explicans.backbones.nli import Frozen
from explicans.nn.config import Config
from explicans.training.recipe import Recipe


class Heads(Config):
    penalty: float = Field(0.002, ge=0)  # on the squares of their weights
    grounder: str | None = None  # a model whose opinion of each word the doubt head is given
    rows: int | None = Field(None, ge=1)  # a seeded sample of each file, where it has more


class CheckerRecipe(Recipe):
    kind: Literal["checker"]
    classifier: Frozen
    embedder: Frozen
    heads: Heads = Heads()
