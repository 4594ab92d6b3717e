"""How a latent space holds known factors: eight metrics, each beside its chance. See docs/metrics.md."""

from explicans.metrics.latent.audit import audit_latent, disentanglement
from explicans.metrics.latent.factors import content_factors, structure_factors

__all__ = ["audit_latent", "content_factors", "disentanglement", "structure_factors"]
