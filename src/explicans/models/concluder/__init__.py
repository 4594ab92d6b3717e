"""From two to five premises to what follows from them."""

from explicans.models.concluder.examples import training_data
from explicans.models.concluder.model import Concluder
from explicans.models.concluder.recipe import ConcluderRecipe

__all__ = ["Concluder", "ConcluderRecipe", "training_data"]
