"""The grounder proposes the spans that decide a pair's label, from a frozen classifier's word states."""

from explicans.models.grounder.examples import training_data
from explicans.models.grounder.model import Grounder
from explicans.models.grounder.recipe import GrounderRecipe

__all__ = ["Grounder", "GrounderRecipe", "training_data"]
