"""How a latent space holds known factors: eight metrics beside chance. See docs/quasi-symbolic-nli.md."""

from explicans.metrics.latent.audit import audit_latent, disentanglement
from explicans.metrics.latent.factors import content_factors, structure_factors

__all__ = ["audit_latent", "content_factors", "disentanglement", "structure_factors"]
