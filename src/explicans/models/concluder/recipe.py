from typing import Literal, Self

from pydantic import Field, model_validator

from explicans.backbones.pretrained import Backbone
from explicans.models.vae.recipe import Compact
from explicans.nn.config import Config
from explicans.nn.decoding import Search
from explicans.nn.transformer import Shape
from explicans.training.recipe import Recipe


class Pointer(Compact):
    """Of stored folders, which open but are no longer trained. `layers` counts the encoder's."""

    decoder_layers: int = Field(2, ge=1)


class Perceptron(Config):
    hidden: int = Field(ge=1)
    dropout: float = Field(0.1, ge=0, lt=1)


class Noise(Config):
    rename: float = Field(0.0, ge=0, le=1)  # the chance that a word is renamed throughout a training step


class ConcluderRecipe(Recipe):
    kind: Literal["concluder"]
    writer: Backbone | None = None  # a pretrained generator over the premises' text, or
    infer: bool = False  # `probes.infer` on their codes, or
    pointer: Pointer | None = None  # a pointer network over the words in their codes, or
    mlp: Perceptron | None = None  # an MLP over their codes, or
    attention: Shape | None = None  # a Transformer over their codes' blocks
    vae: str | None = None  # the frozen model whose codes those are
    verifier: str = "verifier"  # the model that says whether it follows
    leaps: bool = True  # whether to train on EntailmentBank's steps that conclude a word which no premise has
    logical: float = Field(0.0, ge=0)  # generated logical forms to train on, for each step of the data
    mismatched: float = Field(0.0, ge=0)  # likewise, pairs of its premises, after which nothing is written
    written: int = Field(0, ge=0)  # how often each of the built-in, model-written steps is among the data
    noise: Noise = Noise()
    search: Search = Search()

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if sum(map(bool, (self.writer, self.infer, self.pointer, self.mlp, self.attention))) != 1:
            raise ValueError("exactly one of the sections writer, mlp and attention is needed")
        if bool(self.vae) == bool(self.writer):
            raise ValueError("mlp and attention need the key vae, and writer takes none")
        if (self.mlp or self.attention) and self.search != Search():
            raise ValueError(
                f"{'mlp' if self.mlp else 'attention'} takes no search: its VAE decodes as it always does"
            )
        if (self.mismatched or self.written) and not self.writer:
            raise ValueError("only writer takes the keys mismatched and written")
        if self.search.temperature:
            raise ValueError("a concluder does not sample, so search.temperature must be 0")
        return self
