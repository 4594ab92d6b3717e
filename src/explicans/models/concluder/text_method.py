"""A pretrained generator writes the conclusion from the premises' text."""

from collections.abc import Sequence
from functools import partial
from random import Random

import torch
from torch import nn

from explicans.backbones.generators.generator import Candidate, Encoded
from explicans.backbones.generators.loading import load_generator
from explicans.backbones.pretrained import Backbone
from explicans.models.concluder.augmentation import Renamer
from explicans.models.concluder.base_method import Draft, Fixed, Method, Splits
from explicans.models.concluder.beam_choice import searched, wider
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.nn.decoding import Search
from explicans.nn.objective import Loss
from explicans.nn.tokens import Tokens, in_batches, pad
from explicans.realize.inflection import with_articles
from explicans.text.limits import check_tokens
from explicans.text.records import Step
from explicans.training.batches import Examples


class TextNetwork(nn.Module):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.writer = load_generator(backbone)  # stored weights and recipes know the generator by this name

    def forward(self, batch: tuple[Tokens, Tokens], step: int | None) -> Loss:
        premises, conclusions = batch
        source, empty = self.writer.encode(premises), conclusions.mask.sum(1) == 1
        # Empty conclusions go apart, since padding them to the others' length would cost as much as writing.
        groups = [(rows, width) for rows, width in ((empty, 1), (~empty, None)) if rows.any()]
        nats = [
            self.writer.reconstruction(
                Encoded(*(part[rows] for part in source)),
                Tokens(*(part[rows, :width] for part in conclusions)),
            )
            for rows, width in groups
        ]
        reconstruction = torch.cat(nats).mean()
        return Loss(reconstruction, {"reconstruction": reconstruction})


class TextMethod(Method):
    network: TextNetwork
    measure = "words"

    def __init__(self, recipe: ConcluderRecipe, device: torch.device) -> None:
        super().__init__(recipe, device)
        assert recipe.writer
        self.network = TextNetwork(recipe.writer)
        self.generator = self.network.writer

    def examples(self, train: list[Step], dev: list[Step]) -> Splits:
        rename = Renamer(train, self.recipe.noise.rename)
        self.check(train + dev)
        for step, ids in zip(train + dev, self._targets(train + dev), strict=True):
            check_tokens(len(ids), f"{step.place}: the conclusion")

        def length(step: Step) -> int:
            """An empty conclusion counts as a usual one, so that batches hold both kinds."""
            given = sum(map(len, step.premises))
            return given + (len(step.conclusion or "") or given * 5 // 9)

        def collate(steps: Sequence[Step], random: Random) -> tuple[Tokens, Tokens]:
            shuffled = [Step(tuple(random.sample(step.premises, len(step.premises)))) for step in steps]
            return pad(self._sources(shuffled)), pad(self._targets(steps))

        def augmented(steps: Sequence[Step], random: Random) -> tuple[Tokens, Tokens]:
            return collate([rename(step, random) for step in steps], random)

        return Examples(train, length, augmented), Examples(dev, length, collate)

    def drafts(self, steps: Sequence[Step], fixed: Fixed) -> list[Draft]:
        sources = self._sources(steps)
        return searched(steps, list(map(len, sources)), self.recipe.search, partial(self._beams, sources))

    def other_drafts(self, steps: Sequence[Step]) -> list[list[Draft]]:
        sources, rows = self._sources(steps), range(len(steps))
        return wider(rows, list(map(len, sources)), self.recipe.search, partial(self._beams, sources))

    def nats(self, steps: Sequence[Step]) -> list[float]:
        sources, targets = self._sources(steps), self._targets(steps)

        def run(rows: list[int]) -> list[float]:
            source, target = (pad([ids[row] for row in rows]).to(self.device) for ids in (sources, targets))
            return self.generator.reconstruction(self.generator.encode(source), target).tolist()

        return in_batches([len(a) + len(b) for a, b in zip(sources, targets, strict=True)], 1_024, run)

    def check(self, steps: Sequence[Step]) -> None:
        for step, ids in zip(steps, self._sources(steps), strict=True):
            check_tokens(len(ids), f"{step.place}: the text of the premises")

    def lacks(self, texts: Sequence[str]) -> list[bool]:
        return [self.generator.unknown_id in ids for ids in self.generator.target_ids(texts)]

    def _beams(self, sources: Sequence[list[int]], rows: list[int], search: Search) -> list[list[Draft]]:
        source = self.generator.encode(pad([sources[row] for row in rows]).to(self.device))
        found, silences = self.generator.generate(source, search, empty=False), self.generator.silence(source)
        return [
            [_draft(beam, silence) for beam in beams]
            for beams, silence in zip(found, silences.tolist(), strict=True)
        ]

    def _sources(self, steps: Sequence[Step]) -> list[list[int]]:
        return self.generator.source_ids([[("premise", text) for text in step.premises] for step in steps])

    def _targets(self, steps: Sequence[Step]) -> list[list[int]]:
        return self.generator.target_ids([step.conclusion or "" for step in steps])


def _draft(beam: Candidate, silence: float) -> Draft:
    """The generator writes "a" or "an" before it has chosen the next word."""
    text = " ".join(with_articles(beam.text.split()))
    return Draft(text, beam.finished, nats=-beam.log_probability, silence=silence)
