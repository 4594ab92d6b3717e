"""Arrays or strings in, `Score` out. The names here are public, and need only NumPy."""

from explicans.metrics.latent.disentanglement import disentanglement
from explicans.metrics.latent.factors import content_factors, structure_factors
from explicans.metrics.score import Score

__all__ = ["Score", "content_factors", "disentanglement", "structure_factors"]
