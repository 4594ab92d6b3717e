import numpy as np
import torch
import torch.nn.functional as F

from explicans.models.vae.binding import Binding, Places, random_signs


def bound(blocks, width=96, seed=0):
    """Random codes from a table of 50, bound into the given blocks in turn."""
    generator = torch.Generator().manual_seed(seed)
    table = F.normalize(torch.randn(50, width, generator=generator), dim=-1)
    ids = torch.randint(50, (1, len(blocks)), generator=generator)
    positions = [blocks[:index].count(block) for index, block in enumerate(blocks)]
    binding, places = Binding(3, width, 0.7), Places(torch.tensor([blocks]), torch.tensor([positions]))
    return (
        binding,
        table,
        ids,
        places,
        binding.bind(table[ids], places, torch.ones_like(ids, dtype=torch.bool)),
    )


def test_every_code_is_read_back_from_a_deep_block_at_any_scale():
    binding, table, ids, places, z = bound([0] * 25 + [1, 0, 1, 1])
    assert not z[0, 2].any()
    for scale in (0.5, 1, 40):
        assert (binding.unbind(scale * z, table[ids], places) @ table.T).argmax(-1).equal(ids)


def test_unbinding_is_least_squares_on_the_earlier_codes_of_the_same_block():
    binding, table, ids, places, z = bound([0, 1, 0, 0, 1, 0])
    z = z + torch.randn(z.shape, generator=torch.Generator().manual_seed(1))
    turns = [np.eye(96)[binding.forth[at]] * binding.signs[at, :, None].numpy() for at in range(4)]
    atoms = np.stack([turns[at] @ table[ids[0, t]].numpy() for at, t in enumerate([0, 2, 3])], axis=1)
    left = z[0, 0].numpy() - atoms @ np.linalg.lstsq(atoms, z[0, 0].numpy())[0]
    expected = turns[3].T @ left / np.linalg.norm(left)
    np.testing.assert_allclose(binding.unbind(z, table[ids], places)[0, 5], expected, atol=1e-5)


def test_a_block_deeper_than_it_is_wide_stays_finite():
    binding, table, ids, places, z = bound([0] * 40, width=8)
    assert binding.unbind(z, table[ids], places).isfinite().all()


def test_the_fixed_draws_that_saved_weights_depend_on():
    assert (
        random_signs(1, 8).tolist() == (np.random.RandomState(1).randint(0, 2, 8, np.int8) * 2 - 1).tolist()
    )
    assert Binding(1, 5, 0.5).forth[0].tolist() == [4, 3, 0, 2, 1]  # the order of .55 .72 .60 .54 .42
