from typing import Literal, Self

from pydantic import Field, model_validator

from explicans.backbones.nli import Frozen
from explicans.backbones.pretrained import Backbone
from explicans.nn.bilstm import BiLSTMShape
from explicans.nn.config import Config
from explicans.nn.decoding import Search
from explicans.nn.objective import KLSchedule
from explicans.nn.transformer import Shape
from explicans.training.recipe import Recipe


class WordTransformer(Shape):
    min_count: int = Field(15, ge=1)  # rarer words are one unknown word


class Recurrent(BiLSTMShape):
    decoder: int = Field(ge=1)  # the width of the decoder's state
    decoder_dropout: float = Field(0.0, ge=0, lt=1)  # of its inputs
    attention: int = Field(0, ge=0)  # the width of the attention over each sentence; 0 leaves it out


class Latent(Config):
    width: int = Field(ge=0)  # 0 leaves z out, which gives the paper's TransformerEG
    mixture: bool = False  # one Gaussian a label in the prior
    sample: bool = False  # explain from a seeded sample of the prior, as the paper does, not from its mean


class Logic(Config):
    alpha: float = Field(1.0, ge=0)  # the weight of predicting the label from z (without z, from the encoder)
    hidden: int | None = Field(None, ge=1)  # the width of that classifier; by default, its input's
    first_word: bool = False  # predict-and-explain: the decoder writes the label before the explanation


class Rows(Config):
    balance: bool = False  # repeat rarer labels until each fills a third of an epoch
    refuse_vacuous: bool = False  # leave vacuous explanations out of training, and write again after one
    grounded: bool = False  # learn from the sentences that state one ground, with that ground as a prompt


class Checked(Config):
    """A general classifier joins the explainer's own in each label, and in the check of each reason."""

    generator: str = ""  # the explainer that is told a ground and words it; by default this one


class ExplainerRecipe(Recipe):
    kind: Literal["explainer"]
    writer: Backbone | None = None  # the generator: any sequence-to-sequence or causal model, or else
    transformer: WordTransformer | None = None  # a Transformer from scratch, or else
    recurrent: Recurrent | None = None  # LSTMs from scratch
    classifier: Frozen | None = None  # an NLI cross-encoder that feeds the prior
    checked: Checked | Literal[False] = False
    latent: Latent
    logic: Logic = Logic()
    kl: KLSchedule = KLSchedule()
    rows: Rows = Rows()
    search: Search = Search()

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if (self.writer, self.transformer, self.recurrent).count(None) != 2:
            raise ValueError("exactly one of the sections writer, transformer and recurrent is needed")
        if self.latent.mixture and not self.latent.width:
            raise ValueError("latent.mixture needs a latent.width above 0")
        if self.classifier and not self.latent.width:
            raise ValueError("classifier feeds the prior, so it needs a latent.width above 0")
        if self.logic.first_word and self.latent.mixture:
            raise ValueError("logic.first_word and latent.mixture both choose the label, so set only one")
        return self
