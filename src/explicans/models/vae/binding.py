"""Sequences as vectors, and back.

A block is a sum of unit codes, each turned by an orthogonal matrix for its position and weighted less than
the one before. The first code therefore stands out from the rest; once it is projected away, the second does,
and so on to any depth.
"""

from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

_POSITIONS = 256
_FAINTEST = 1e-4  # a remainder shorter than this is rounding error


class Places(NamedTuple):
    """Where each token of a sequence is kept. Both are [B, T]."""

    blocks: Tensor
    positions: Tensor


def random_signs(seed: int, *shape: int) -> Tensor:
    """From NumPy's legacy generator, whose stream never changes: saved weights depend on these."""
    return torch.from_numpy(np.random.RandomState(seed).randint(0, 2, shape, dtype=np.int8) * 2 - 1)


class Binding(nn.Module):
    """The matrices are signed permutations. `decay` is one position's power over the last one's."""

    forth: Tensor
    back: Tensor
    signs: Tensor

    def __init__(self, blocks: int, width: int, decay: float) -> None:
        super().__init__()
        self.blocks, self.width, self.decay = blocks, width, decay
        forth = torch.from_numpy(np.random.RandomState(0).rand(_POSITIONS, width).argsort(1))
        self.register_buffer("forth", forth, persistent=False)
        self.register_buffer("back", forth.argsort(1), persistent=False)
        self.register_buffer("signs", random_signs(1, _POSITIONS, width).float(), persistent=False)

    def bind(self, codes: Tensor, places: Places, mask: Tensor) -> Tensor:
        """[B, blocks, width] from `codes` [B, T, width]. A long block's entries have a variance of 1."""
        weights = (self.width * (1 - self.decay) * self.decay**places.positions).sqrt() * mask
        shares = F.one_hot(places.blocks, self.blocks) * weights[..., None]
        with torch.autocast(codes.device.type, enabled=False):
            return shares.mT @ self.turned(codes, places)

    def unbind(self, z: Tensor, codes: Tensor, places: Places) -> Tensor:
        """What each token's block holds for it, given the `codes` before it: unit vectors [B, T, width]."""
        with torch.autocast(codes.device.type, enabled=False):
            atoms, own = self.turned(codes, places), z.take_along_dim(places.blocks[..., None], dim=1)
            # Projecting away more than half of a block's dimensions would leave little to read.
            shallow = places.positions < self.width // 2
            earlier = ((places.blocks[:, :, None] == places.blocks[:, None]) & shallow[..., None]).tril(-1)
            overlaps = atoms @ atoms.mT * earlier
            gram = overlaps + overlaps.mT + 1.000001 * torch.eye(atoms.shape[1], device=z.device)
            # Gram-Schmidt within each block, for all positions at once.
            basis = torch.linalg.solve_triangular(torch.linalg.cholesky_ex(gram).L, atoms, upper=False)
            left = own - (earlier * (basis * own).sum(-1)[:, None]) @ basis
            at = places.positions % _POSITIONS
            return F.normalize((left * self.signs[at]).gather(-1, self.back[at]), dim=-1, eps=_FAINTEST)

    def turned(self, codes: Tensor, places: Places) -> Tensor:
        at = places.positions % _POSITIONS
        return codes.gather(-1, self.forth[at]) * self.signs[at]


class Unbinding:
    """`Binding.unbind` a place at a time, for decoding: `next`, then `remove` the code that was found."""

    def __init__(self, binding: Binding, z: Tensor) -> None:
        self.binding, self.z = binding, torch.unflatten(z, 1, (binding.blocks, -1))
        self.basis = z.new_zeros(len(z), 0, binding.width)  # [B, T, width], orthonormal within each block
        self.blocks = z.new_zeros(len(z), 0, dtype=torch.long)  # of each of those, and of the open place

    def next(self, blocks: Tensor) -> Tensor:
        """What `blocks` [B] hold at their next positions: unit vectors [B, width]."""
        self.blocks = torch.cat([self.blocks, blocks[:, None]], dim=1)
        own = self.z[torch.arange(len(blocks), device=blocks.device), blocks]
        positions, along = self._along(own)
        at = positions % _POSITIONS
        left = (own - (along @ self.basis)[:, 0]) * self.binding.signs[at]
        return F.normalize(left.gather(-1, self.binding.back[at]), dim=-1, eps=_FAINTEST)

    def remove(self, codes: Tensor) -> None:
        positions = (self.blocks[:, :-1] == self.blocks[:, -1:]).sum(1)
        atoms = self.binding.turned(codes, Places(self.blocks[:, -1], positions))
        _, along = self._along(atoms)
        length = (1.000001 - along.square().sum(-1, keepdim=True)).clamp(min=1e-6).sqrt()
        self.basis = torch.cat([self.basis, (atoms[:, None] - along @ self.basis) / length], dim=1)

    def reorder(self, rows: Tensor) -> None:
        self.z, self.basis, self.blocks = (x.index_select(0, rows) for x in (self.z, self.basis, self.blocks))

    def _along(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """The open place's position [B], and `vectors`' parts [B, 1, T] along its block's earlier codes."""
        earlier = self.blocks[:, :-1] == self.blocks[:, -1:]
        positions = earlier.sum(1)
        shallow = positions[:, None] < self.binding.width // 2
        return positions, (vectors[:, None] @ self.basis.mT) * (earlier & shallow)[:, None]
