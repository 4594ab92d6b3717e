"""From words and roles to z. Nothing here is trained.

A role's block is the sum of its words' meanings, followed by their form: each word's class, bound to its
position. Form is scaled down, so that nearness in z is nearness of meaning. A verb's number is left out,
which makes the decoder answer for agreement. `order` has the form of the sequence of roles, and `topic` is
the sum of all the meanings, whatever their roles. It also has a faint trace of the verbs' numbers, which
holds only while the code is unchanged.
"""

from itertools import accumulate
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.models.vae.binding import Binding, random_signs
from explicans.models.vae.semantic.lexicon import CLASSES, WordLexicon
from explicans.models.vae.spans import BLOCKS, ORDER, latest_marks, opened_blocks, places_in
from explicans.models.vae.vocabulary import ROLE_MARKS, START
from explicans.nn.tokens import Tokens, shifted

# Saved weights and stored vectors depend on all of these.
FORM = 96
HINT = 16  # of a form's dimensions hint at the meaning, so that words of one class keep their order
HINTED = 0.25  # their share of a content word's power
_DECAY = 0.7
_FORM_SCALE, _TOPIC_SCALE = 0.035, 1.1
_FAINT = 2e-4
_VERB_GROUP = ROLE_MARKS["V"], ROLE_MARKS["O"]


class Parts(NamedTuple):
    """z, unscaled. A meaning's length is 1 for each content word, and a form's entries are near 1."""

    meanings: Tensor  # [B, blocks, width], with the topic in the place of `order`
    forms: Tensor  # [B, blocks, FORM]


class Encoder(nn.Module):
    class_codes: Tensor
    number_signs: Tensor
    opens: Tensor

    def __init__(self, lexicon: WordLexicon) -> None:
        super().__init__()
        self.lexicon, self.binding = lexicon, Binding(len(BLOCKS), FORM, _DECAY)
        edges = list(accumulate([0, *[lexicon.width + FORM] * ORDER, FORM, lexicon.width]))
        self.blocks = dict(zip((*BLOCKS, "topic"), map(slice, edges, edges[1:]), strict=True))
        self.width = edges[-1]
        codes = F.normalize(random_signs(3, CLASSES, FORM - HINT).float(), dim=-1)
        self.register_buffer("class_codes", codes, persistent=False)
        self.register_buffer("number_signs", random_signs(4, 251, lexicon.width), persistent=False)
        self.register_buffer("opens", opened_blocks(), persistent=False)

    def in_verb_group(self, marks: Tensor) -> Tensor:
        return (marks == _VERB_GROUP[0]) | (marks == _VERB_GROUP[1])

    def codes(self, ids: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
        """What each token adds to its block's meaning, and its form as a unit vector."""
        ids = torch.where(self.in_verb_group(marks), self.lexicon.plurals[ids], ids)
        meanings, weights = self.lexicon.meanings(ids), self.lexicon.weights[ids][..., None]
        classes = self.class_codes[self.lexicon.classes[ids].long()]
        hints = self.hints(meanings) * (weights == 1) * (HINTED / (1 - HINTED)) ** 0.5
        return weights * meanings, F.normalize(torch.cat([classes, hints], dim=-1), dim=-1)

    def hints(self, meanings: Tensor) -> Tensor:
        return F.normalize(meanings[..., -HINT:], dim=-1)  # the minor directions, on which kin differ

    def forward(self, tokens: Tokens) -> Tensor:
        with torch.autocast(tokens.ids.device.type, enabled=False):
            marks = latest_marks(shifted(tokens, START).ids)
            places, (meanings, forms) = places_in(self.opens[marks]), self.codes(tokens.ids, marks)
            summed = self.shares(places.blocks).mT @ (meanings * tokens.mask[..., None])
            z = self.joined(Parts(summed, self.binding.bind(forms, places, tokens.mask)))
            return z + F.pad(_FAINT * self.numbers(tokens), (self.blocks["topic"].start, 0))

    def numbers(self, tokens: Tokens) -> Tensor:
        """[B, width]: for each token 1 if it is a singular verb's form, and else -1, times a random sign.

        The signs depend on the whole sentence's classes, so that after any arithmetic these no longer fit.
        """
        ids, mask, lexicon = tokens.ids, tokens.mask, self.lexicon
        plurals, steps = lexicon.plurals[ids], torch.arange(1, ids.shape[1] + 1, device=ids.device)
        grouped = self.in_verb_group(latest_marks(shifted(tokens, START).ids))
        classes = lexicon.classes[torch.where(grouped, plurals, ids)] * mask
        flags = F.pad((2 * (plurals != ids) - 1) * mask, (0, lexicon.width - ids.shape[1]))
        return flags * self.number_signs[(classes * steps**2).sum(1) % len(self.number_signs)]

    def held_numbers(self, z: Tensor) -> Tensor:
        """What `numbers` gave for a sentence's own code."""
        return ((z - self.with_own_topic(z))[:, self.blocks["topic"]] / _FAINT).round()

    def shares(self, blocks: Tensor) -> Tensor:
        """[..., blocks]: 1 for the sums that a token's meaning joins, its block's and the topic."""
        return F.one_hot(blocks, len(BLOCKS)).index_fill(-1, blocks.new_tensor(ORDER), 1).float()

    def joined(self, parts: Parts) -> Tensor:
        meanings, forms = parts.meanings, parts.forms * _FORM_SCALE
        roles = torch.cat([meanings[:, :ORDER], forms[:, :ORDER]], dim=-1).flatten(1)
        return torch.cat([roles, forms[:, ORDER], meanings[:, ORDER] * _TOPIC_SCALE], 1) * self.scale

    def parts(self, z: Tensor) -> Parts:
        width = self.lexicon.width
        roles, order, topic = (z / self.scale).split([ORDER * (width + FORM), FORM, width], dim=1)
        meanings, forms = torch.unflatten(roles, 1, (ORDER, -1)).split([width, FORM], dim=-1)
        meanings = torch.cat([meanings, topic[:, None] / _TOPIC_SCALE], dim=1)
        return Parts(meanings, torch.cat([forms, order[:, None]], dim=1) / _FORM_SCALE)

    def with_own_topic(self, z: Tensor) -> Tensor:
        """Its topic made the sum of its roles' meanings, as a sentence's is."""
        meanings, forms = self.parts(z)
        roles = meanings[:, :ORDER]
        return self.joined(Parts(torch.cat([roles, roles.sum(1, keepdim=True)], dim=1), forms))

    @property
    def scale(self) -> float:
        """It makes one word's entries near 1."""
        return float(self.lexicon.width**0.5)
