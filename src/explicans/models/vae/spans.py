"""A sentence as role marks and spans, and the block in which each of its tokens is kept."""

import torch
import torch.nn.functional as F
from torch import Tensor

from explicans.models.vae.binding import Places
from explicans.models.vae.vocabulary import CLOSE, END, FIRST_ROLE, MARKS, ROLE_MARKS, Vocabulary
from explicans.text.records import Sentence
from explicans.text.roles import ROLES, runs_of

BLOCKS = ("V", "ARG0", "ARG1", "ARG2", "other", "order")
ORDER = BLOCKS.index("order")


def block_of(role: str) -> str:
    return role if role in BLOCKS else "other"


def opened_blocks() -> Tensor:
    """The block that each mark opens."""
    return torch.tensor([ORDER] * FIRST_ROLE + [BLOCKS.index(block_of(role)) for role in ROLES])


def marked_sequence(sentence: Sentence, vocabulary: Vocabulary) -> list[int]:
    spans = [
        (ROLE_MARKS[run.role], *vocabulary.ids(sentence.words[run.start : run.end]), CLOSE)
        for run in runs_of(sentence.roles)
    ]
    return [*(id for span in spans for id in span), END]


def latest_marks(inputs: Tensor) -> Tensor:
    steps = torch.arange(inputs.shape[1], device=inputs.device)
    return inputs.gather(1, (steps * (inputs < MARKS)).cummax(1).values)


def places_in(blocks: Tensor) -> Places:
    """From each token's block [B, T]."""
    counts = F.one_hot(blocks, len(BLOCKS)).cumsum(1)
    return Places(blocks, counts.gather(2, blocks[..., None])[..., 0] - 1)
