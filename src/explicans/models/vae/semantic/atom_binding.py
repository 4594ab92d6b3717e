"""A code as a row of atoms, and back. Only the forms are read: the small words, and each other word's class.

A content word's hint is unknown here, so it counts as noise in the entries where it was bound. The classes
are then the likeliest under Gaussian noise, found by beam search, and each hint is its posterior mean.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from itertools import groupby, starmap
from typing import NamedTuple

import numpy as np
import torch

from explicans.metrics.latent.screening import Codes, Integers
from explicans.metrics.score import Floats
from explicans.models.vae.semantic.encoder import FORM, HINT, HINTED, Encoder, Parts
from explicans.models.vae.spans import BLOCKS, ORDER, block_of
from explicans.models.vae.vocabulary import CLOSE, END, FIRST_ROLE, MARKS, ROLE_MARKS
from explicans.probes.inference.atom_types import Atom, Atoms, Sum
from explicans.text.roles import ROLES

_BEAMS, _DEEPEST = 48, 48
_ROUNDING = 1e-7  # a variance that allows for it
_MARGIN = 30  # nats

_Span = list[tuple[int, Codes | None]]  # each token's class, and a content word's hint


class _Beams(NamedTuple):
    classes: Integers  # [N, positions]
    left: Floats  # [N, FORM]: the block less those classes' codes
    noise: Floats  # [N, FORM]: the variance of their hints


class SemanticBinder:
    def __init__(self, encoder: Encoder) -> None:
        lexicon, binding = encoder.lexicon, encoder.binding
        self.encoder, self.decay = encoder, binding.decay
        self.forth, self.signs = binding.forth.cpu().numpy(), binding.signs.cpu().numpy()
        self.back = binding.back.cpu().numpy()
        classes, weights = lexicon.classes.cpu().numpy(), lexicon.weights.cpu().numpy()
        used, firsts = np.unique(classes, return_index=True)
        self.is_content = weights[firsts] == 1
        ids = torch.from_numpy(firsts).to(lexicon.weights.device)
        self.meanings = (lexicon.meanings(ids) * lexicon.weights[ids, None]).cpu().numpy()
        self.codes = np.pad(encoder.class_codes.cpu().numpy()[used], ((0, 0), (0, HINT)))
        self.codes[self.is_content] *= (1 - HINTED) ** 0.5
        self.names = lexicon.class_names
        self.numbers = {name: at for at, name in enumerate(self.names)}
        self.is_letter = np.isin(firsts, list(lexicon.vocabulary.letters))
        self.inside = np.r_[CLOSE, MARKS : len(used)]  # what a role's block can hold
        self.atom = cache(self._atom)
        self._renumbered = _commonest_pairs(lexicon.lexeme.tolist(), [self.names[at] for at in classes])

    def classes(self, code: Codes) -> list[int]:
        """Of the tokens that the code was bound from, marks included; none if it is a blend, or noise."""
        spans = ([ROLE_MARKS[role], *(own for own, _ in span), CLOSE] for role, span in self._spans(code))
        return [own for span in spans for own in span]

    def unbind(self, code: Codes) -> Atoms:
        spans, atoms = self._spans(code), list[Atom]()
        meanings = self.encoder.parts(torch.from_numpy(code[None])).meanings[0].numpy().copy()
        for role, span in spans:
            small = [own for own, hint in span if hint is None]
            meanings[_block(role)] -= self.meanings[small].sum(0)
        sums = list(map(Sum, meanings))
        for role, span in spans:
            for own, hint in span:
                if not self.is_letter[own]:
                    atoms.append(
                        Atom(role, self.names[own], None if hint is None else sums[_block(role)], hint)
                    )
                elif atoms:
                    atoms[-1] = replace(atoms[-1], spelling=(*atoms[-1].spelling, own))
        return atoms

    def bind(self, atoms: Atoms) -> Codes:
        meanings = np.zeros((len(BLOCKS), self.meanings.shape[1]), np.float32)
        rows: list[list[Codes]] = [[] for _ in BLOCKS]
        for role, run in groupby(atoms, lambda atom: atom.role):
            for atom in run:
                own = self.numbers[atom.form]
                hint = 0 if atom.hint is None else np.pad(atom.hint * HINTED**0.5, (FORM - HINT, 0))
                rows[_block(role)] += [self.codes[own] + hint, *self.codes[list(atom.spelling)]]
                meanings[_block(role)] += 0 if atom.within else self.meanings[own]
            rows[_block(role)].append(self.codes[CLOSE])
            rows[ORDER].append(self.codes[ROLE_MARKS[role]])
        rows[ORDER].append(self.codes[END])
        for block, within in {_block(atom.role): atom.within for atom in atoms if atom.within}.items():
            meanings[block] += within.meaning
        meanings[ORDER] = meanings.sum(0)
        forms = np.array([sum(starmap(self._bound, enumerate(row)), np.zeros(FORM)) for row in rows])
        parts = Parts(torch.from_numpy(meanings[None]), torch.from_numpy(forms[None]).float())
        return self.encoder.joined(parts)[0].numpy()

    def _atom(self, word: str) -> Atom:
        lexicon = self.encoder.lexicon
        ids = torch.tensor(lexicon.vocabulary.word(word)[:1], device=lexicon.weights.device)
        form, meanings = self.names[int(lexicon.classes[ids])], lexicon.meanings(ids)
        if lexicon.weights[ids] != 1:
            return Atom("O", form)
        return Atom("O", form, Sum(meanings[0].cpu().numpy()), self.encoder.hints(meanings)[0].cpu().numpy())

    def with_number(self, noun: Atom, plural: bool) -> Atom | None:
        if noun.can_be("NNS") == plural:
            return noun
        other = None if noun.spelling else self._renumbered.get(noun.form)
        return replace(noun, form=other) if other else None

    def _bound(self, position: int, codes: Codes) -> Codes:
        at = position % len(self.forth)
        return np.asarray(codes[..., self.forth[at]] * self.signs[at] * self._power(position) ** 0.5)

    def _power(self, position: int) -> float:
        return FORM * (1 - self.decay) * self.decay**position

    def _hint_variance(self, position: int) -> Codes:
        return np.where(self.forth[position] < FORM - HINT, 0, self._power(position) * HINTED / HINT)

    def _spans(self, code: Codes) -> list[tuple[str, _Span]]:
        forms = self.encoder.parts(torch.from_numpy(code[None])).forms[0].numpy()
        marks = self._read(forms[ORDER], np.r_[END, FIRST_ROLE:MARKS], 1)
        roles = [ROLES[mark - FIRST_ROLE] for span in marks for mark, _ in span]
        spans = {}
        for block, count in Counter(map(_block, roles)).items():
            spans[block] = self._read(forms[block], self.inside, count)
            if not spans[block]:
                return []
        return [(role, spans[_block(role)].pop(0)) for role in roles]

    def _read(self, form: Codes, choices: Integers, count: int) -> list[_Span]:
        """A block's `count` spans, which each end at the first of the `choices`; or none that fit."""
        beams = _Beams(np.zeros((1, 0), int), form[None].astype(np.float64), np.zeros((1, FORM)))
        content, lowest, best, found = self.is_content[choices], np.inf, np.inf, beams
        for position in range(_DEEPEST):
            codes, hinted = self._bound(position, self.codes[choices]), self._hint_variance(position)
            noise = beams.noise + self.decay ** (position + 1) + _ROUNDING  # with what later positions add
            with_hint, without = (_surprisal(beams.left, codes, own) for own in (noise + hinted, noise))
            prior = position * np.log(len(choices))
            costs = np.where(content, with_hint, without) + prior
            closing = (beams.classes == choices[0]).sum(1) == count - 1
            ends = _surprisal(beams.left, codes[:1], beams.noise + _ROUNDING)[:, 0] + prior
            ends[~closing], costs[closing, 0] = np.inf, np.inf
            if ends[row := ends.argmin()] < best:
                best = ends[row]
                found = _Beams(
                    np.r_[beams.classes[row], choices[0]], beams.left[row] - codes[0], beams.noise[row]
                )
            lowest = min(lowest, costs.min())
            if costs.min() > min(best, lowest + _MARGIN) + _MARGIN:
                break
            kept = np.argpartition(costs, min(_BEAMS, costs.size - 1) - 1, axis=None)[
                : min(_BEAMS, costs.size - 1)
            ]
            rows, picks = np.divmod(kept, len(choices))
            noise = beams.noise[rows] + content[picks, None] * hinted
            beams = _Beams(np.c_[beams.classes[rows], choices[picks]], beams.left[rows] - codes[picks], noise)
        if best > lowest + _MARGIN:
            return []
        weighted, spans = found.left / (found.noise + _ROUNDING), [_Span()]
        for position, own in enumerate(found.classes[:-1].tolist()):
            entries = weighted * self._hint_variance(position) * self.signs[position]
            hint = entries[self.back[position]][-HINT:] / (self._power(position) * HINTED) ** 0.5
            if own == choices[0]:
                spans.append([])
            else:
                spans[-1].append((own, hint if self.is_content[own] else None))
        return spans


def _block(role: str) -> int:
    return BLOCKS.index(block_of(role))


def _surprisal(left: Floats, codes: Codes, variances: Floats) -> Floats:
    """[N, C]: minus the log density of each of `left` [N, FORM] less each of `codes` [C, FORM]."""
    own = (left**2 / variances + np.log(variances)).sum(1, keepdims=True)
    return np.asarray(own - 2 * (left / variances) @ codes.T + (1 / variances) @ (codes**2).T, np.float64) / 2


def _commonest_pairs(lexemes: list[int], classes: list[str]) -> dict[str, str]:
    """For a noun's class, the one that its other number most often has."""
    seen = defaultdict[str, Counter[str]](Counter)
    for _, members in groupby(zip(lexemes, classes, strict=True), lambda pair: pair[0]):
        own = [name for _, name in members]
        for singular in (name for name in own if "NN" in name.split()):
            for plural in (name for name in own if "NNS" in name.split()):
                seen[singular][plural] += 1
                seen[plural][singular] += 1
    return {name: counts.most_common(1)[0][0] for name, counts in seen.items()}
