"""Bounds on -log p(text) for a model with a latent variable."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from explicans.nn.gaussian import Gaussian


class Bounds(NamedTuple):
    """Upper bounds in nats, each [B]. The importance-weighted one is the tighter (Burda et al., 2016)."""

    importance_weighted: Tensor
    elbo: Tensor
    kl: Tensor  # of the posterior from the prior, estimated from the same samples


def bounds(
    posterior: Gaussian,
    log_prior: Callable[[Tensor], Tensor],
    reconstruction: Callable[[Tensor], Tensor],
    samples: int,
    generator: torch.Generator,
) -> Bounds:
    """`reconstruction(z)` is -log p(text | z) for z [B, D]."""
    costs, rates = [], []
    for _ in range(samples):
        z = posterior.sample(torch.randn(posterior.mean.shape, generator=generator).to(posterior.mean.device))
        rates.append(posterior.log_density(z) - log_prior(z))
        costs.append(reconstruction(z) + rates[-1])
    cost = torch.stack(costs)  # [K, B]
    return Bounds(math.log(samples) - (-cost).logsumexp(0), cost.mean(0), torch.stack(rates).mean(0))


def information(posteriors: Gaussian, generator: torch.Generator) -> Tensor:
    """log q(z | x) - log q(z) at one sample of each of `posteriors` [N, D] (He et al., 2019).

    Its mean estimates the mutual information of x and z. q(z) is the mixture of these N, so it stays
    below log N.
    """
    noise = torch.randn(posteriors.mean.shape, generator=generator).to(posteriors.mean.device)
    densities = torch.stack([posteriors.log_density(z) for z in posteriors.sample(noise)])  # [z, x]
    return densities.diagonal() - densities.logsumexp(1) + math.log(len(densities))
