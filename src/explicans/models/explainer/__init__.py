"""The conditional VAE of Cheng et al. (2021), which writes why two sentences relate as they do."""

from explicans.models.explainer.examples import training_data
from explicans.models.explainer.model import Explainer
from explicans.models.explainer.recipe import ExplainerRecipe

__all__ = ["Explainer", "ExplainerRecipe", "training_data"]
