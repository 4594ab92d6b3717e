"""The `latent` concluder: `probes.infer` on the premises' codes. It has no weights of its own."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np
import torch
from torch import Tensor, nn

from explicans.models.concluder.base_method import CodeMethod, Draft, Fixed
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.vae import SentenceVAE
from explicans.models.vae.pronoun_choice import pronoun_for
from explicans.probes import Inference, Transfer, infer
from explicans.realize.editing import edited
from explicans.text.conclusions import INFORMAL, Part
from explicans.text.errors import InputError
from explicans.text.records import Sentence, Step
from explicans.text.words import join_like, join_words, split_words


class LatentMethod(CodeMethod):
    def __init__(self, recipe: ConcluderRecipe, device: torch.device) -> None:
        super().__init__(recipe, device)
        self.network = nn.Module()

    def codes(self, steps: Sequence[Step]) -> Tensor:
        return self._stacked(self._inferences(steps))

    def drafts(self, steps: Sequence[Step], fixed: Fixed) -> list[Draft]:
        made = self._inferences(steps)
        texts = self.vae.decode(self._stacked(made))
        return [self._draft(*own, fixed) for own in zip(steps, made, texts, strict=True)]

    def _inferences(self, steps: Sequence[Step]) -> list[Inference]:
        vae = SentenceVAE(self.vae)

        def inferred(codes: Tensor) -> Inference:
            try:
                return infer(vae, codes.numpy())
            except InputError:  # no rule fits, and a draft that restates a premise will be refused
                return Inference(codes[0].numpy(), INFORMAL, [])

        return list(map(inferred, self.premise_codes(steps).split([len(step.premises) for step in steps])))

    def _stacked(self, made: Sequence[Inference]) -> Tensor:
        return torch.from_numpy(np.array([own.code for own in made])).to(self.device)

    def _draft(self, step: Step, made: Inference, text: str, fixed: Fixed) -> Draft:
        words, sources = split_words(text), [move for move in made.moves for _ in range(move.words or 0)]
        if len(words) != len(sources):
            if not (fixed and words):
                return Draft(text)  # its parts are then matched afterwards
            sources = [Transfer(role, None, None) for role in self._prepare([text])[0].roles]
        roles = [source.role for source in sources]
        if "ARG0" in fixed and "ARG0" not in roles and roles[:1] == ["ARG1"] and "ARG1" not in fixed:
            # The subject is meant, which this verb numbers otherwise.
            roles = ["ARG0" if role == "ARG1" else role for role in roles]
        sentence = Sentence(words, roles)
        if fixed:
            known = {(word, source.role): source for word, source in zip(words, sources, strict=True)}
            parser = partial(self.vae.tagger.parse, roles=False)
            sentence, _ = edited(sentence, fixed, [], parser, partial(pronoun_for, device=str(self.device)))
            pairs = zip(sentence.words, sentence.roles, strict=True)
            added = {role: Transfer(role, None, None) for role in sentence.roles}
            sources = [
                added[role] if role in fixed else known.get((word, role), added[role]) for word, role in pairs
            ]
        runs = groupby(zip(sentence.words, sources, strict=True), lambda pair: pair[1])
        parts = tuple(
            Part(
                join_words([word for word, _ in run]),
                own.role,
                own.premise,
                own.source_role,
                own.role in fixed,
            )
            for own, run in runs
        )
        return Draft(join_like(sentence.words, step.premises), parts=parts)
