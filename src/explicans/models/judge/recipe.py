from typing import Literal, Self

from pydantic import Field, model_validator

from explicans.backbones.pretrained import Backbone
from explicans.nn.bilstm import BiLSTMShape
from explicans.training.recipe import Recipe


class RecurrentJudge(BiLSTMShape):
    hidden: int = Field(ge=1)  # the width of the classifier


class JudgeRecipe(Recipe):
    kind: Literal["judge"]
    encoder: Backbone | None = None  # a pretrained one, or else
    recurrent: RecurrentJudge | None = None  # a BiLSTM from scratch

    @model_validator(mode="after")
    def _one_encoder(self) -> Self:
        if (self.encoder is None) == (self.recurrent is None):
            raise ValueError("exactly one of the sections encoder and recurrent is needed")
        return self
