"""The checker says which claims of a text its source supports. It learns only how to weigh what it finds."""

from explicans.models.checker.examples import training_data
from explicans.models.checker.model import Checker
from explicans.models.checker.recipe import CheckerRecipe

__all__ = ["Checker", "CheckerRecipe", "training_data"]
