"""From two to five premises to what follows from them."""

from explicans.models.concluder.model import Concluder
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.concluder.training import training_data

__all__ = ["Concluder", "ConcluderRecipe", "training_data"]
