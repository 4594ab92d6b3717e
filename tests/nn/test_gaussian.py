import math

import pytest
import torch
from torch import distributions as D

from explicans.nn.gaussian import Gaussian, Mixture, Spread
from explicans.nn.variational_bounds import bounds


def drawn(seed, *shape):
    return Gaussian.from_output(torch.randn(*shape, generator=torch.Generator().manual_seed(seed)))


def reference(gaussian):
    return D.Normal(gaussian.mean, gaussian.log_variance.exp().sqrt())


def test_kl_and_density_are_torchs():
    q, p, z = drawn(0, 5, 8), drawn(1, 5, 8), drawn(2, 5, 8).mean
    torch.testing.assert_close(q.kl(p), D.kl_divergence(reference(q), reference(p)))
    torch.testing.assert_close(q.log_density(z), reference(q).log_prob(z).sum(-1))
    assert not q.kl(q).any()


def test_kl_from_the_standard_normal():
    q = Gaussian(torch.tensor([1.0, 0.0]), torch.tensor([0.0, math.log(4)]))
    assert q.kl(Gaussian.standard(q.mean)).tolist() == pytest.approx([0.5, 1.5 - math.log(2)])


def test_a_sample_is_scaled_by_the_standard_deviation():
    assert Gaussian(torch.tensor([1.0]), torch.tensor([9.0]).log()).sample(
        torch.tensor([2.0])
    ) == pytest.approx(7)


def test_half_precision_output_gives_full_precision():
    assert Gaussian.from_output(torch.ones(2, 4, dtype=torch.bfloat16)).mean.dtype == torch.float32


def test_a_mixtures_density_is_torchs():
    components, z = drawn(0, 5, 3, 8), drawn(1, 5, 8).mean
    log_weights = drawn(2, 5, 6).mean.log_softmax(-1)
    expected = D.MixtureSameFamily(D.Categorical(logits=log_weights), D.Independent(reference(components), 1))
    torch.testing.assert_close(Mixture(log_weights, components).log_density(z), expected.log_prob(z))


# With z ~ N(0, 1) and x ~ N(z, 1), x ~ N(0, 2) and the true posterior is N(x / 2, 1 / 2).
X = torch.tensor([[1.0], [-2.0]])
EXACT = 0.5 * math.log(4 * math.pi) + X[:, 0] ** 2 / 4


def linear_bounds(posterior, samples):
    def reconstruction(z):
        return -D.Normal(z, 1.0).log_prob(X).sum(-1)

    prior = Gaussian.standard(X)
    return bounds(posterior, prior.log_density, reconstruction, samples, torch.Generator().manual_seed(0))


def test_both_bounds_are_exact_under_the_true_posterior():
    found = linear_bounds(Gaussian(X / 2, torch.full_like(X, math.log(0.5))), 3)
    torch.testing.assert_close(found.importance_weighted, EXACT)
    torch.testing.assert_close(found.elbo, EXACT)


def test_under_a_poor_posterior_only_the_weighted_bound_closes_the_gap():
    found = linear_bounds(Gaussian(torch.full_like(X, -0.5), torch.zeros_like(X)), 2_000)
    gap = D.kl_divergence(D.Normal(-0.5, 1.0), D.Normal(X[:, 0] / 2, 0.5**0.5))
    torch.testing.assert_close(found.importance_weighted, EXACT, atol=0.08, rtol=0)
    torch.testing.assert_close(found.elbo, EXACT + gap, atol=0.15, rtol=0)
    assert found.kl.tolist() == pytest.approx([0.125, 0.125], abs=0.04)


def test_one_sample_makes_the_bounds_equal():
    found = linear_bounds(Gaussian.standard(X), 1)
    torch.testing.assert_close(found.importance_weighted, found.elbo)


def test_a_spread_draws_with_the_second_moment_of_what_it_saw():
    spread = Spread(2, rate=0.5)
    for _ in range(30):
        spread.see(torch.tensor([[3.0, 1.0], [-1.0, -1.0]]))
    root = spread(torch.eye(2))
    torch.testing.assert_close(root.T @ root, torch.tensor([[5.0, 2.0], [2.0, 1.0]]))
