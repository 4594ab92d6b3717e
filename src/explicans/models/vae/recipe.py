from typing import Literal, Self

from pydantic import Field, model_validator

from explicans.backbones.pretrained import Backbone
from explicans.nn.config import Config
from explicans.nn.decoding import Search
from explicans.nn.objective import KLSchedule
from explicans.nn.transformer import Shape
from explicans.training.recipe import Recipe


class Compact(Shape):
    name: str = Field(min_length=1)  # the backbone that lends its vocabulary and word embeddings


class Latent(Config):
    width: int = Field(32, ge=2)  # of z; for slots, of each of its six blocks; for semantic, of a meaning


class Optimus(Config):
    """Departures from Optimus, for frozen backbones with small adapters and a short training."""

    mean_pooling: bool = False  # the posterior reads the mean state, and starts from its principal axes
    shortcut: int = Field(0, ge=0)  # the width of a layer from z to the decoder's last states
    fitted_draws: bool = False  # samples are spread as the training sentences' codes are, not as the prior is
    ban_echoes: bool = False  # decoding never writes a run of pieces twice in a row
    known_words: int = Field(0, ge=0)  # decoding keeps to words in so many training sentences; 0 is any


class Slots(Config):
    decay: float = Field(0.8, gt=0, lt=1)  # each word's power in its block, as a share of the last one's
    components: int = Field(128, ge=1)  # Gaussians in the prior


class Semantic(Config):
    """The first four are how many examples of each kind an epoch has for a sentence."""

    own: int = Field(10, ge=1)  # from its own code
    faint: int = Field(3, ge=0)  # from a code with one role's block part of the way to another sentence's
    around: int = Field(18, ge=0)  # from a draw of the prior
    between: int = Field(20, ge=0)  # from a point on the way to another sentence
    patterns: int = Field(32, ge=1)  # of roles, each with a Gaussian in the prior
    dictionary: bool = False  # whether it knows every word of the dictionary, beside the embedder's


class Noise(Config):
    """How training sentences are varied. Neither uses roles."""

    splice: float = Field(0.0, ge=0, le=1)  # the chance that a sentence takes its ending from another
    swap: float = Field(0.0, ge=0, le=1)  # that a word gives way to another word of the corpus
    rare: float = Field(0.0, ge=0, le=1)  # that it gives way to any word of the backbone's vocabulary


class VAERecipe(Recipe):
    kind: Literal["vae"]
    objective: Literal["unsupervised", "supervised", "conditional", "slots", "semantic"]
    compact: Compact | None = None  # small Transformers over frozen word embeddings, or else
    encoder: Backbone | None = None  # a network like BERT, and
    decoder: Backbone | None = None  # one like GPT-2
    latent: Latent = Latent()
    optimus: Optimus = Optimus()
    slots: Slots = Slots()
    semantic: Semantic = Semantic()
    kl: KLSchedule = KLSchedule()
    noise: Noise = Noise()
    shortlist: int = Field(0, ge=0)  # training's softmax covers about this many pieces; 0 is all of them
    tagger: str = "tagger"  # the model that gives roles to sentences that come without
    search: Search = Search(max_tokens=224)

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if not bool(self.encoder) == bool(self.decoder) != bool(self.compact):
            raise ValueError("either the section compact is needed, or both encoder and decoder")
        if self.objective in ("slots", "semantic") and not self.compact:
            raise ValueError(f"objective = {self.objective} needs the section compact")
        return self
