"""Writing explanations until there are enough good, different ones.

Draft 0 comes from the prior's mean and draft n from the nth seeded sample of the prior. Every row uses the
same samples, so its result does not depend on its batch.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from explicans.models.explainer.network import EncodedPairs, ExplainerNetwork
from explicans.models.explainer.recipe import Latent
from explicans.nn.tokens import by_length
from explicans.reasoning.explain.vacuity import is_vacuous
from explicans.text.errors import warn
from explicans.text.records import Pair
from explicans.text.words import fingerprint

_SPARE_DRAFTS = 6
_DRAFTS_AT_FULL_SPREAD = 8  # after so many, samples are drawn ever further from the mean
_SHORTEST = 128  # a shorter source counts as so many tokens: the decoder's cache does not shrink with it
_ROWS_WORTH_A_PASS = 32  # a step for fewer mostly waits for the weights, so later drafts are written ahead
_TOKEN_TEMPERATURE = 0.8  # where there is no z to sample


@dataclass
class Request:
    """For `wanted` explanations of one row of `EncodedPairs`, arguing for one label."""

    row: int
    pair: Pair
    label: int
    wanted: int
    towards: tuple[int, float] | None = None  # z is moved this share of the way to that label's component
    drafts: list[str] = field(default_factory=list)
    accepted: dict[str, str] = field(default_factory=dict)  # by fingerprint
    unfinished: set[str] = field(default_factory=set)

    def next_drafts(self, ahead: int = 1) -> range:
        """The drafts still needed if all prove good, or `ahead` times as many."""
        done = len(self.drafts)
        if not done:  # on its own, since a model without z writes it greedily and samples the rest
            return range(1)
        needed = self.wanted - len(self.accepted)
        return range(done, min(done + ahead * needed, 4 * self.wanted + _SPARE_DRAFTS))

    def texts(self) -> list[str]:
        """The accepted drafts; where there are too few, the earliest others make up the number."""
        others = sorted(
            self.drafts, key=lambda text: (text in self.accepted.values(), text in self.unfinished)
        )
        texts = [*self.accepted.values(), *others][: self.wanted]
        if self.unfinished.intersection(texts):
            warn(f"{self.pair.place}: the explanation reached search.max_tokens before it ended")
        elif not all(texts):
            warn(f"{self.pair.place}: the model wrote an empty explanation; it may need more training")
        return texts


def draft(
    network: ExplainerNetwork, encoded: EncodedPairs, requests: Sequence[Request], seed: int, budget: int
) -> None:
    """Fill in the requests."""
    while needed := sum(len(request.next_drafts()) for request in requests):
        ahead = max(_ROWS_WORTH_A_PASS // needed, 1)
        pending = [(request, number) for request in requests for number in request.next_drafts(ahead)]
        write(network, encoded, pending, seed, budget)


def write(
    network: ExplainerNetwork,
    encoded: EncodedPairs,
    drafts: list[tuple[Request, int]],
    seed: int,
    budget: int,
) -> None:
    """The drafts of those numbers, at most `budget` source tokens' worth of rows at a time."""
    lengths = (encoded.source.mask.sum(1).clamp(min=_SHORTEST) * network.recipe.search.beams).tolist()
    for batch in by_length([lengths[request.row] for request, _ in drafts], budget):
        _write(network, encoded, [drafts[index] for index in batch], seed)


def _write(
    network: ExplainerNetwork, encoded: EncodedPairs, drafts: list[tuple[Request, int]], seed: int
) -> None:
    recipe, device = network.recipe, encoded.features.device
    encoded = encoded[torch.tensor([request.row for request, _ in drafts], device=device)]
    labels = torch.tensor([request.label for request, _ in drafts], device=device)
    z, search = None, recipe.search
    if encoded.prior:
        noise = torch.stack([_noise(recipe.latent, request.pair, seed, number) for request, number in drafts])
        others, shares = zip(*(request.towards or (request.label, 0.0) for request, _ in drafts), strict=True)
        start, end = (
            network.component(encoded.prior, ends).sample(noise.to(device))
            for ends in (labels, labels.new_tensor(others))
        )
        z = start.lerp(end, start.new_tensor(shares)[:, None])
    elif any(number for _, number in drafts):
        search = search.model_copy(update={"temperature": search.temperature or _TOKEN_TEMPERATURE})
    seeds = [_seed(seed, number) for _, number in drafts]
    first = network.first_words(labels) if recipe.logic.first_word else None
    written = network.writer.generate(encoded.source, search, z, seeds, first)
    for (request, _), (best, *_) in zip(drafts, written, strict=True):
        if len(request.accepted) == request.wanted:  # written ahead, and not needed after all
            continue
        text = best.text
        request.drafts.append(text)
        if not best.finished:
            request.unfinished.add(text)
        elif text and not (
            recipe.rows.refuse_vacuous and is_vacuous(text, request.pair.premise, request.pair.hypothesis)
        ):
            request.accepted.setdefault(fingerprint(text), text)


def _seed(seed: int, number: int) -> int:
    return (seed * 1_000_003 + number) % 2**32  # torch's CPU generator reads 32 bits


def _noise(latent: Latent, pair: Pair, seed: int, number: int) -> Tensor:
    if latent.sample:  # one sample a pair: were it shared, a corpus's scores would rest on one draw
        seed += zlib.crc32(f"{pair.premise}\n{pair.hypothesis}".encode())
    spread = min(max(1.0, number / _DRAFTS_AT_FULL_SPREAD) ** 0.5, 1.5) if number or latent.sample else 0.0
    return spread * torch.randn(latent.width, generator=torch.Generator().manual_seed(_seed(seed, number)))
