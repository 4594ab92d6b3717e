"""Every verb's PropBank frame, and the dependency tree, from one encoder pass a sentence."""

from explicans.models.tagger.examples import training_data
from explicans.models.tagger.model import RoleTagger, bundled_parser
from explicans.models.tagger.recipe import TaggerRecipe

__all__ = ["RoleTagger", "TaggerRecipe", "bundled_parser", "training_data"]
