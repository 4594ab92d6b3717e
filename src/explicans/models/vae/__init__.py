"""Sentence VAEs: the three of Zhang et al. (2022), and one with a block of the latent for each role."""

from explicans.models.vae.examples import training_data
from explicans.models.vae.model import SentenceVAE
from explicans.models.vae.recipe import VAERecipe

__all__ = ["SentenceVAE", "VAERecipe", "training_data"]
