"""The tests of meaning and fluency, on the same cases for every model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Self, TypeVar

import numpy as np

from explicans.backbones.embedder import MINILM, Embedder
from explicans.backbones.fluency import Fluency
from explicans.corpora.meaning import analogies, passives, read_rated
from explicans.metrics.latent.factors import CONTENT_ROLES
from explicans.metrics.score import mean, median_ratio
from explicans.nn.devices import choose_device
from explicans.probes import Codec, EncodedCorpus, Encoder
from explicans.probes.protocols import blocks_of, decoded
from explicans.studies import latent_meaning
from explicans.studies.analysis.budget import FLUENCY, Plan
from explicans.studies.analysis.findings import judged
from explicans.studies.analysis.records import Judged
from explicans.studies.analysis.spaces import Decoder
from explicans.studies.latent_meaning import LONGEST, Tested
from explicans.text.errors import InputError, ModelError
from explicans.text.records import Sentence
from explicans.text.words import fingerprint, plain_sentence

T = TypeVar("T")
Scores = dict[str, Judged]

_RATED = 10  # pairs for each of the plan's cases, since they are only encoded


@dataclass(frozen=True)
class Judges:
    """The pretrained models that judge what a decoder writes. For one that is missing, the reason."""

    minilm: Encoder | str = ""
    fluency: Fluency | str = ""
    fluency_name: str = ""

    @classmethod
    def load(cls, plan: Plan, device: str | None) -> Self:
        """The other probes need neither, so an analysis goes on offline. One the user names must load."""

        def loaded(part: str, load: Callable[[], T], optional: bool) -> T | str:
            try:
                return "" if part in plan.skip else load()
            except ModelError as error:
                if not optional:
                    raise
                return str(error)

        name = plan.fluency
        fluency = loaded("fluency", lambda: Fluency(name, choose_device(device)), name == FLUENCY)
        return cls(loaded("meaning", lambda: Embedder(MINILM, device), True), fluency, Path(name).name)


class Examiner:
    """A test with fewer cases, such as the control's, takes the first of the same ones."""

    def __init__(
        self, corpus: EncodedCorpus, rated: list[tuple[str, str, float]], judges: Judges, seed: int
    ) -> None:
        self.order, self.rated = _shuffled(corpus.distinct.tolist(), seed), rated
        self.minilm, self.fluency, self.fluency_name = judges.minilm, judges.fluency, judges.fluency_name
        self.seed = seed
        self._perplexities: dict[str, float] = {}

    def nearness(self, model: Encoder) -> Scores:
        tests = {"passive_is_nearer": latent_meaning.passive_is_nearer(model, passives(), self.seed)}
        if self.rated:
            tests["relatedness"] = latent_meaning.relatedness(model, self.rated, self.seed)
        return _judged(tests)

    def analogies(self, model: Codec, count: int) -> Scores:
        rows = _shuffled(analogies(), self.seed)[:count]
        return _judged({"analogy_exact": latent_meaning.analogy_exact(model, rows, self.seed)})

    def midpoints(self, model: Codec, corpus: EncodedCorpus, count: int) -> Scores:
        if isinstance(self.minilm, str):
            raise InputError(self.minilm)
        tested = latent_meaning.midpoint_is_between(
            self._halfway(model, corpus, count), self.minilm, self.seed
        )
        return _judged({"midpoint_is_between": tested})

    def traversals(self, model: Codec, corpus: EncodedCorpus, count: int) -> Scores:
        """A case is a sentence, as its lines tend to pass or fail together. Each is dozens of decodings."""
        if not set(blocks_of(model, corpus.codes.shape[1])) & set(CONTENT_ROLES):
            raise InputError("this model has no block for a role")
        tagged = {at: one for at in self.order if isinstance(one := corpus.sentences[at], Sentence)}
        rows = [at for at, one in tagged.items() if set(one.roles) & set(CONTENT_ROLES)][: max(count // 6, 5)]
        known = {word for one in tagged.values() for word in one.words}
        lines = [latent_meaning.traversal_lines(model, corpus, row, known) for row in rows]
        if not any(lines):
            raise InputError("no block of a role varies")
        shares = [float(np.mean(own)) if own else 0.0 for own in lines]
        return _judged(
            {"traversal_changes_one_role": latent_meaning.share(shares, "sentences|lemmas", self.seed)}
        )

    def reconstruction(self, model: Codec, corpus: EncodedCorpus, count: int) -> Scores:
        rows = self.order[:count]
        written, wanted = decoded(model, corpus.codes[rows]), [corpus.texts[at] for at in rows]
        return _judged(
            {"exact_match": latent_meaning.exactly(written, wanted, "exact|words|lower", self.seed)}
        )

    def reading(self, model: Decoder, corpus: EncodedCorpus, count: int, plan: Plan) -> Scores:
        """Perplexities over the corpus's. One fluent sentence for all codes would win, hence `distinct`."""
        rows, real = self.order[:count], self._rated([corpus.texts[at] for at in self.order[: plan.cases]])
        written = {
            "midpoint": [middle for *_, middle in self._halfway(model, corpus, count)],
            "noisy": latent_meaning.noised(model, corpus.codes, rows, self.seed),
        }
        signature, tests = f"median-over-real|lm:{self.fluency_name}", {}
        for name, texts in written.items():
            own = self._rated(texts)
            score = median_ratio(own, real, signature, seed=self.seed)
            tests[f"{name}_perplexity_ratio"] = Tested(score, np.divide(own, np.median(real)).tolist())
        if samples := model.samples(count, self.seed):  # these do not pair up, so they have no cases
            score = median_ratio(self._rated(samples), real, signature, seed=self.seed)
            tests["sample_perplexity_ratio"] = Tested(score, [])
        keys = list(map(fingerprint, written["midpoint"]))
        first = [bool(key) and keys.index(key) == at for at, key in enumerate(keys)]
        tests["midpoint_distinct"] = Tested(mean(first, "higher", "distinct", seed=self.seed), [])
        return _judged(tests)

    def _halfway(self, model: Codec, corpus: EncodedCorpus, count: int) -> list[latent_meaning.Midpoint]:
        rows = self.order[: min(2 * count, len(self.order) // 2 * 2)]
        if not rows:
            raise InputError("the corpus has fewer than two different sentences")
        return latent_meaning.halfway(model, [corpus.texts[at] for at in rows], corpus.codes[rows])

    def _rated(self, texts: Sequence[str]) -> list[float]:
        """All in one form, so that no model gains by its capitals or full stops."""
        if isinstance(self.fluency, str):
            raise InputError(self.fluency)
        plain = [plain_sentence(text)[:LONGEST] for text in texts]
        if new := [text for text in dict.fromkeys(plain) if text not in self._perplexities]:
            self._perplexities.update(zip(new, self.fluency.perplexities(new), strict=True))
        return [self._perplexities[text] for text in plain]


def rated_pairs(plan: Plan, encoding: str | None, seed: int) -> list[tuple[str, str, float]]:
    if plan.relatedness is None:
        return []
    return _shuffled(read_rated(Path(plan.relatedness).expanduser(), encoding), seed)[: _RATED * plan.cases]


def _shuffled(items: Sequence[T], seed: int) -> list[T]:
    return Random(seed).sample(items, len(items))


def _judged(tests: dict[str, Tested]) -> Scores:
    return judged({name: one.score for name, one in tests.items()}, {n: t.cases for n, t in tests.items()})
