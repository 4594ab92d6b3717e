"""The prover finds a tree of inference steps from given facts to a hypothesis, and verifies each step."""

from explicans.models.prover.model import Prover
from explicans.models.prover.recipe import ProverRecipe
from explicans.models.prover.training import training_data

__all__ = ["Prover", "ProverRecipe", "training_data"]
