from typing import Literal

from pydantic import Field

from explicans.nn.config import Config
from explicans.training.recipe import Recipe


class Embedding(Config):
    name: str  # a sentence-transformers model


class Scorers(Config):
    width: int = Field(48, ge=6)
    passes: int = Field(3, ge=1)  # in which a fact sees the beliefs about the others
    members: int = Field(3, ge=1)  # of each ensemble, whose scores are averaged
    dropout: float = Field(0.1, ge=0, lt=1)


class ProverRecipe(Recipe):
    kind: Literal["prover"]
    embedder: Embedding
    scorers: Scorers = Scorers()
    chains: float = Field(0.0, ge=0)  # generated problems for each tree in the data
    concluder: str = "text"  # writes and verifies the steps
