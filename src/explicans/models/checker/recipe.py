from typing import Literal

from pydantic import Field

from explicans.backbones.nli import Frozen
from explicans.nn.config import Config
from explicans.training.recipe import Recipe


class Heads(Config):
    detector: str | None = "detector"  # the model whose opinion they weigh; None in folders older than it
    settled: float = 2.0  # its log odds of support above which the classifier is not asked
    penalty: float = Field(0.002, ge=0)  # on the squares of their weights
    grounder: str | None = None  # what a checker with no detector asks about each word
    rows: int | None = Field(None, ge=1)  # a seeded sample of each file, where it has more


class CheckerRecipe(Recipe):
    kind: Literal["checker"]
    classifier: Frozen
    embedder: Frozen
    heads: Heads = Heads()
