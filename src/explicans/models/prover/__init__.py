"""The prover finds a tree of inference steps from given facts to a hypothesis, and verifies each step."""

from explicans.models.prover.examples import training_data
from explicans.models.prover.model import Prover
from explicans.models.prover.recipe import ProverRecipe

__all__ = ["Prover", "ProverRecipe", "training_data"]
