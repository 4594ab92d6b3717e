from typing import Literal

from explicans.backbones.pretrained import Backbone
from explicans.training.recipe import Recipe


class JudgeRecipe(Recipe):
    kind: Literal["judge"]
    encoder: Backbone
