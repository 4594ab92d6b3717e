"""Semantic roles: every verb's PropBank frame, from one encoder pass a sentence."""

from explicans.models.tagger.model import RoleTagger
from explicans.models.tagger.recipe import TaggerRecipe
from explicans.models.tagger.training import training_data

__all__ = ["RoleTagger", "TaggerRecipe", "training_data"]
