"""The one distribution behind every prior and posterior."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Gaussian:
    """Diagonal normals over the last dimension."""

    mean: Tensor
    log_variance: Tensor

    @staticmethod
    def from_output(output: Tensor) -> "Gaussian":
        """From a layer's [..., 2D] output. Always float32: a KL in half precision is noise."""
        mean, log_variance = output.float().chunk(2, dim=-1)
        return Gaussian(mean, log_variance)

    @staticmethod
    def standard(like: Tensor) -> "Gaussian":
        return Gaussian(torch.zeros_like(like), torch.zeros_like(like))

    def __getitem__(self, index: Any) -> "Gaussian":
        return Gaussian(self.mean[index], self.log_variance[index])

    def sample(self, noise: Tensor | None = None) -> Tensor:
        noise = torch.randn_like(self.mean) if noise is None else noise
        return self.mean + (0.5 * self.log_variance).exp() * noise

    def log_density(self, z: Tensor) -> Tensor:
        distance = (z - self.mean).square() * (-self.log_variance).exp()
        return -0.5 * (distance + self.log_variance + math.log(2 * math.pi)).sum(-1)

    def kl(self, prior: "Gaussian") -> Tensor:
        """KL(self || prior) in nats, for each dimension."""
        log_ratio = self.log_variance - prior.log_variance
        distance = (self.mean - prior.mean).square() * (-prior.log_variance).exp()
        return 0.5 * (log_ratio.exp() + distance - 1 - log_ratio)


@dataclass(frozen=True)
class Mixture:
    log_weights: Tensor  # [..., K]
    components: Gaussian  # [..., K, D]

    def __getitem__(self, index: Any) -> "Mixture":
        return Mixture(self.log_weights[index], self.components[index])

    def draw(self, count: int, generator: torch.Generator) -> Tensor:
        """[count, D], from one mixture. The generator is on the CPU, so every device draws alike."""
        chosen = torch.multinomial(self.log_weights.exp().cpu(), count, replacement=True, generator=generator)
        noise = torch.randn(count, self.components.mean.shape[-1], generator=generator)
        return self.components[chosen].sample(noise.to(self.log_weights.device))

    def log_density(self, z: Tensor) -> Tensor:
        return (self.log_weights + self.components.log_density(z.unsqueeze(-2))).logsumexp(-1)


class Spread(nn.Module):
    """The running second moment of the vectors that it has seen, from which it draws more like them."""

    moment: Tensor

    def __init__(self, width: int, rate: float = 0.02) -> None:
        super().__init__()
        self.rate = rate
        self.register_buffer("moment", torch.eye(width))

    @torch.no_grad()
    def see(self, vectors: Tensor) -> None:
        self.moment.lerp_((vectors[:, :, None] * vectors[:, None]).float().mean(0), self.rate)

    def forward(self, noise: Tensor) -> Tensor:
        """From standard normal noise, by the symmetric root, which is the same on every device."""
        values, axes = torch.linalg.eigh(self.moment)
        root: Tensor = axes * values.clamp(min=0).sqrt() @ axes.T
        return noise @ root
