from typing import Literal

from pydantic import Field

from explicans.backbones.pretrained import Backbone
from explicans.nn.config import Config
from explicans.training.recipe import Recipe


class Head(Config):
    width: int = Field(256, ge=1)
    hidden: int = Field(192, ge=1)
    layers: int = Field(2, ge=1)
    dropout: float = Field(0.3, ge=0, lt=1)


class ParserShape(Config):
    hidden: int = Field(256, ge=1)
    layers: int = Field(2, ge=1)
    dropout: float = Field(0.25, ge=0, lt=1)
    word_dropout: float = Field(0.05, ge=0, lt=1)  # that all of a word's state is dropped


class Noise(Config):
    """How training sentences are varied, so that web text prepares the tagger for short, bare statements."""

    clause: float = Field(0.0, ge=0, le=1)  # the chance that one clause stands in for its sentence
    bare: float = Field(0.0, ge=0, le=1)  # that the closing punctuation goes, and with it some articles
    mask: float = Field(0.0, ge=0, lt=1)  # that a subword is masked
    joined: float = Field(0.0, ge=0, le=1)  # that a treebank's hyphenated words are each one token


class TaggerRecipe(Recipe):
    kind: Literal["tagger"]
    encoder: Backbone
    head: Head = Head()
    parser: ParserShape | None = None  # with one, training takes a treebank and changes nothing else
    noise: Noise = Noise()
    statements: int = Field(0, ge=0)  # so many sentences of corpora/synthetic_propbank.py join the data
    rules: int = Field(0, ge=0)  # and, for a parser, so many of corpora/synthetic_rule_treebank.py
