"""Where in the premises the conclusion has been so far. Nothing here is learned.

Each written word is aligned with the parts that share its stem, most strongly with one that continues the
longest match. From that follow the cues that let a small network copy a span, skip a phrase and resume.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from explicans.models.concluder.pointer.collation import Parts

CUES = 20
_FADING = 0.75


class Alignment(NamedTuple):
    """Each is [B, T, S]: after each of T tokens, for each part."""

    here: Tensor  # the latest word's alignment
    run: Tensor  # how many of the latest words match the parts that end here
    covered: Tensor  # the sum of all alignments
    recent: Tensor  # the same, fading
    written: Tensor  # 1 if this stem has been written
    repeated: Tensor  # 1 if it has been written after the part before it

    @staticmethod
    def empty(parts: Parts) -> "Alignment":
        zeros = torch.zeros_like(parts.mask[:, None], dtype=torch.float32)
        return Alignment(*[zeros] * len(Alignment._fields))

    def after(self, stems: Tensor, parts: Parts) -> "Alignment":
        """One token on, from T = 1. `stems` is [B, 1]."""
        same = (parts.stems[:, None] == stems[..., None]).float()
        carried = moved(self.run, 1, parts)
        opening = (parts.positions == 0)[:, None] * (self.covered.sum(-1, keepdim=True) == 0)
        pull = 1.5 * (carried.clamp(max=6) + opening) + moved(self.recent, 2, parts)
        weights = same * (pull - self.covered.clamp(max=1)).exp()
        here = weights / weights.sum(-1, keepdim=True).clamp(min=1e-6)
        run, covered, recent = same * (carried + 1), self.covered + here, _FADING * self.recent + here
        written, repeated = self.written.maximum(same), self.repeated.maximum(same * (carried > 0))
        return Alignment(here, run, covered, recent, written, repeated)

    def cues(self, parts: Parts, steps: Tensor) -> Tensor:
        """[B, T, S, CUES] for choosing the next part, when `steps` [T] tokens have been written."""
        same = parts.premises[:, :, None] == parts.premises[:, None]
        earlier = (same & (parts.positions[:, :, None] < parts.positions[:, None])).float()
        carried, covered = moved(self.run, 1, parts), self.covered.clamp(max=1)
        cues = [
            *(carried >= length for length in (1, 2, 4)),
            (carried == steps[:, None]) & (parts.positions[:, None] == steps[:, None]),  # all is one premise
            *(moved(self.here, distance, parts) for distance in (0, 1, 2, 3)),
            self.here @ earlier,
            self.here @ same.float(),
            *(moved(self.recent, distance, parts) for distance in (1, 2, 3)),
            (self.recent @ earlier) * (1 - _FADING),
            *(moved(covered, distance, parts) for distance in (0, 1)),
            (covered @ earlier.mT).clamp(max=1),  # a later part of this premise has been used
            self.written,
            moved(self.written, 1, parts),
            self.repeated * (carried > 0),
        ]
        return torch.stack([cue.float() for cue in cues], dim=-1)


def moved(values: Tensor, distance: int, parts: Parts) -> Tensor:
    """For each part, the value [B, T, S] of the one `distance` before it in its premise."""
    before = F.pad(values, (distance, 0))[..., : values.shape[-1]]
    return before * (parts.positions >= distance)[:, None]


def follow(stems: Tensor, parts: Parts) -> Alignment:
    """The alignments before each of the tokens whose `stems` [B, T] are given."""
    states = [Alignment.empty(parts)]
    for column in stems.split(1, dim=1)[:-1]:
        states.append(states[-1].after(column, parts))
    return Alignment(*(torch.cat(field, dim=1) for field in zip(*states, strict=True)))
