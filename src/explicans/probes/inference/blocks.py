"""Inference by whole blocks, for a model whose blocks cannot be taken apart."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explicans.metrics.latent.screening import Codes, Integers
from explicans.probes.protocols import Encoder, encoded
from explicans.text.records import Sentence

_ARGUMENTS = ("ARG0", "ARG1", "ARG2")
_SAME = 0.8  # the least cosine of two blocks with the same words
_BEGINS = 0.3  # and of one that begins with the other
_LINKS = [Sentence(["it", verb, "a"], ["ARG1", "V", "ARG2"]) for verb in ("is", "are")]

Source = tuple[int, str] | None  # a premise, and its block


class Blocks(NamedTuple):
    code: Codes
    sources: dict[str, Source]  # for each block that is not empty


class BlockRules:
    def __init__(self, model: Encoder, blocks: dict[str, Integers]) -> None:
        self.model, self.blocks = model, blocks
        self.links = encoded(model, _LINKS)

    def premise(self, number: int, code: Codes) -> Blocks:
        held = (name for name, at in self.blocks.items() if name not in ("order", "topic") and code[at].any())
        return Blocks(code, {name: (number, name) for name in held})

    def steps(self, first: Blocks, second: Blocks) -> Iterator[tuple[float, str, Blocks]]:
        """Each with its merit and its rule."""
        own, other = ([name for name in _ARGUMENTS if name in one.sources] for one in (first, second))
        if not (own and other):
            return
        verbs = self._cosine(first.code, "V", second.code, "V")
        is_link = max(self._cosine(first.code, "V", link, "V") for link in self.links) > _SAME
        is_link &= self._cosine(first.code, own[-1], self.links[0], "ARG2") > _BEGINS
        for name in other if own[1:] else ():
            # "A kind of fish" and "a fish" have their noun at other positions, so a link needs no match.
            merit = self._cosine(first.code, own[-1], second.code, name) + 0.1 * (name == other[0])
            if name == other[0] or (is_link and verbs < _SAME):
                rule = "chain" if verbs > _SAME else "abstraction"
                yield merit + 0.75 * is_link * (merit < _SAME), rule, self._moved(first, own[0], second, name)
        differing = [
            n
            for n in {**first.sources, **second.sources}
            if self._cosine(first.code, n, second.code, n) < _SAME
        ]
        if len(differing) == 1 and differing[0] in own and own == other:
            yield 2.0, "conjunction", self._joined(first, second, differing[0], own)

    def _moved(self, donor: Blocks, source: str, host: Blocks, name: str) -> Blocks:
        code = host.code.copy()
        code[self.blocks[name]] = donor.code[self.blocks[source]]
        return Blocks(code, host.sources | {name: donor.sources[source]})

    def _joined(self, first: Blocks, second: Blocks, name: str, own: list[str]) -> Blocks:
        """The second filler goes in a spare block, after "and". Failing one, the fillers are added."""
        spare = [role for role in _ARGUMENTS if role in self.blocks and role not in own]
        if not spare or "other" in first.sources or not {"order", "other"} <= self.blocks.keys():
            code = first.code.copy()
            code[self.blocks[name]] += second.code[self.blocks[name]]
            return Blocks(code, first.sources)
        roles = [own[0], "V", *own[1:]]
        roles[roles.index(name) + 1 : roles.index(name) + 1] = "O", spare[0]
        (frame,) = encoded(self.model, [Sentence(["and" if role == "O" else "it" for role in roles], roles)])
        code, sources = self._moved(second, name, first, spare[0])
        for block in ("order", "other"):
            code[self.blocks[block]] = frame[self.blocks[block]]
        return Blocks(code, sources | {"other": None})

    def _cosine(self, first: Codes, name: str, second: Codes, other: str) -> float:
        if not {name, other} <= self.blocks.keys() or len(self.blocks[name]) != len(self.blocks[other]):
            return 0.0
        a, b = first[self.blocks[name]], second[self.blocks[other]]
        return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9))
