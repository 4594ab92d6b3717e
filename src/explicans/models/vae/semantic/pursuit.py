"""Which words a block's meaning is the sum of, by subspace pursuit (Dai and Milenkovic, 2009)."""

import torch
from torch import Tensor

from explicans.models.vae.semantic.lexicon import WordLexicon
from explicans.nn.products import linear

_KEPT, _ROUNDS = 32, 6
_RIDGE = 1e-3
_RARE = 0.45  # the least match at which a word is held, where the blocks are not sums of whole words
_WHOLE = 0.2  # how far from a whole number a word's count may be
_LEFT = 0.05  # and how much of its block may be unexplained; a word has a length of 1


def held_lexemes(meanings: Tensor, lexicon: WordLexicon) -> tuple[Tensor, Tensor]:
    """The lexemes [B, blocks, L] in `meanings` [B, blocks, width], and which rows are exact [B]."""
    units, sums = lexicon.units(), meanings.flatten(0, 1).float()
    kept = min(_KEPT, lexicon.width // 4, len(units) // 2)
    support = sums.new_zeros(len(sums), kept, dtype=torch.long)
    counts, left = sums.new_zeros(len(sums), kept), sums.clone()
    for number in range(_ROUNDS):
        rows = (left.norm(dim=-1) > _LEFT).nonzero()[:, 0]
        if number and not len(rows):
            break
        matches = linear(left[rows], units)
        new = matches.scatter(1, support[rows], -torch.inf).topk(kept).indices
        if not number:
            first = rows, new, matches.gather(1, new) > _RARE
        tried = torch.cat([support[rows], new], dim=1)
        support[rows] = tried.gather(1, _fitted(units[tried], sums[rows]).topk(kept).indices)
        counts[rows] = _fitted(units[support[rows]], sums[rows])
        left[rows] = sums[rows] - (counts[rows, None] @ units[support[rows]])[:, 0]

    content = torch.zeros_like(units[:, 0]).scatter(0, lexicon.lexeme, lexicon.weights) == 1
    whole = ((counts - counts.round().relu()).abs() < _WHOLE) | ~content[support]
    exact = (whole.all(1) & (left.norm(dim=-1) <= _LEFT)).view(meanings.shape[:2]).all(1)
    rows, near, close = first
    held = torch.zeros(len(sums), len(units), dtype=torch.bool, device=sums.device)
    held[rows[:, None], near] = close & ~exact[rows // meanings.shape[1], None]
    held.scatter_(1, support, held.gather(1, support) | (counts > 0.5))
    return held.view(*meanings.shape[:2], -1), exact


def _fitted(units: Tensor, sums: Tensor) -> Tensor:
    """Least squares: the weights [N, K] of `units` [N, K, width] in `sums` [N, width]."""
    gram = units @ units.mT + _RIDGE * torch.eye(units.shape[1], device=units.device)
    weights: Tensor = torch.linalg.solve_ex(gram, units @ sums[..., None]).result[..., 0]
    return weights
