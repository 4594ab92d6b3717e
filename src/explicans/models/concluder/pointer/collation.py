"""Premises laid out as one row of parts: each word with its role and its position in its premise.

A premise closes with END, so that pointing there ends the conclusion. A fixed role is laid out like a premise
that opens with the role's mark. Words have ids that hold for one batch only; marks keep the vocabulary's.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor

from explicans.models.concluder.base_method import TaggedStep
from explicans.models.concluder.word_forms import FORMS, OWN_WORDS, forms
from explicans.models.vae.vocabulary import CLOSE, END, MARKS, ROLE_MARKS, Vocabulary
from explicans.nn.tokens import Tokens, pad
from explicans.syntax.lexicon import lemma
from explicans.text.records import Sentence
from explicans.text.roles import ROLES, runs_of

UNKNOWN = CLOSE  # stands for a word that is out of the network's reach; spans need no closing mark here
OWN_IDS = (END, UNKNOWN, *range(MARKS, MARKS + len(OWN_WORDS)))
NO_FORM = -1


class Parts(NamedTuple):
    """Each is [B, S], but for `forms` [B, S, FORMS]."""

    forms: Tensor  # the ids that pointing here can write; the first is the part's own
    stems: Tensor
    roles: Tensor
    premises: Tensor  # which one it is in. The network only ever compares these
    positions: Tensor
    fixed: Tensor
    mask: Tensor

    @property
    def ids(self) -> Tensor:
        return self.forms[..., 0]

    def select(self, rows: Tensor) -> "Parts":
        return Parts(*(column[rows] for column in self))


class Words(NamedTuple):
    """A batch's vocabulary, after the marks."""

    pieces: Tensor  # every word's rows of the backbone's embeddings, end to end
    offsets: Tensor
    stems: Tensor  # by id, marks included


class Batch(NamedTuple):
    words: Words
    parts: Parts
    target: Tokens
    forced: Tensor  # true for a fixed role's words, which follow from its mark [B, T]


class Collator:
    """Gives ids to words as it meets them."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.ids = {word: MARKS + index for index, word in enumerate(OWN_WORDS)}

    def id(self, word: str) -> int:
        return self.ids.setdefault(word, MARKS + len(self.ids))

    def batch(self, examples: Sequence[TaggedStep]) -> Batch:
        targets = [self._target(example) for example in examples]
        ids, forced = ([[token[at] for token in row] for row in targets] for at in range(2))
        rows = [self._row(example) for example in examples]
        flat, mask = pad([[value for part in row for value in part] for row in rows], NO_FORM)
        table, mask = flat.unflatten(1, (-1, FORMS + 4)), mask[:, :: FORMS + 4]
        own_roles, premises, positions, fixed = table[..., FORMS:].unbind(-1)
        words, own_roles, positions = self._words(), own_roles.clamp(min=0), positions.clamp(min=0)
        stems = words.stems[table[..., 0]].masked_fill(~mask, NO_FORM)
        parts = Parts(table[..., :FORMS], stems, own_roles, premises, positions, fixed > 0, mask)
        return Batch(words, parts, pad(ids), pad(forced).ids.bool())

    def _row(self, example: TaggedStep) -> list[tuple[int, ...]]:
        def mark(id: int) -> list[int]:
            return [id] + [NO_FORM] * (FORMS - 1)

        row = []
        for number, sentence in enumerate(example.premises):
            for position, (word, role) in enumerate(zip(sentence.words, sentence.roles, strict=True)):
                ids = [self.id(form) if form else NO_FORM for form in forms(word)]
                row.append((*ids, ROLES.index(role), number, position, 0))
            row.append((*mark(END), 0, number, len(sentence.words), 0))
        for number, (role, words) in enumerate(example.fixed.items(), len(example.premises)):
            for position, id in enumerate([ROLE_MARKS[role], *map(self.id, words)]):
                row.append((*mark(id), ROLES.index(role), number, position, 1))
        return row

    def _target(self, example: TaggedStep) -> list[tuple[int, bool]]:
        """Each token's id, and whether it is forced."""
        tokens = []
        sentence = example.conclusion or Sentence([], [])
        for run in runs_of(sentence.roles):
            if run.role in example.fixed:
                tokens.append((ROLE_MARKS[run.role], False))
                tokens += [(self.id(word), True) for word in example.fixed[run.role]]
            else:
                tokens += [(self.id(word), False) for word in sentence.words[run.start : run.end]]
        return [*tokens, (END, False)]

    def _words(self) -> Words:
        pieces = [self.vocabulary.word(word) for word in self.ids]
        rows = torch.tensor([id for own in pieces for id in own]) - MARKS
        first: dict[str, int] = {}  # a stem's id is that of its first word
        stems = [*range(MARKS), *(first.setdefault(lemma(word), id) for word, id in self.ids.items())]
        return Words(rows, torch.tensor([0, *accumulate(map(len, pieces[:-1]))]), torch.tensor(stems))
