from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explicans.batch.progress import tracked
from explicans.models import unwrap
from explicans.models.explainer.checked_pipeline import Checking
from explicans.models.explainer.pipeline import ExplainerPipeline
from explicans.models.explainer.recipe import ExplainerRecipe
from explicans.models.model import Model
from explicans.text.errors import InputError, warn
from explicans.text.inputs import PairLike, as_pairs, checked_seed
from explicans.text.labels import parse_label
from explicans.text.limits import MAX_SAMPLES
from explicans.text.records import Explanation, Ground, Highlight, Pair, Passage
from explicans.text.result_base import Results
from explicans.text.visible import Visible
from explicans.text.words import fingerprint


class Explainer(Model[ExplainerPipeline]):
    """Says how a premise and a hypothesis relate, and why."""

    _kind = _default = "explainer"
    _schema, _new_pipeline = ExplainerRecipe, ExplainerPipeline

    @cached_property
    def _checking(self) -> Checking:
        own = self._pipeline
        return Checking(own, lambda name: unwrap(Explainer.load(name, device=str(own.device))))

    def explain(
        self,
        pairs: PairLike | Iterable[PairLike],
        label: str | None = None,
        *,
        seed: int = 0,
        highlights: bool = False,
        checked: bool = True,
    ) -> list[Explanation]:
        """One explanation of each pair, with its `grounds`. Its `basis` says what check its text has passed.

        Args:
            pairs: each a premise and a hypothesis.
            label: the one to make the case for, in place of the likeliest.
            seed: for the drafts after the first.
            highlights: also weigh every word by how much it mattered to the label.
            checked: false is the fast path, the generator's first draft with no grounds.

        >>> Explainer.load().explain(("A dog leaps.", "An animal jumps."))[0].label
        'entailment'
        """
        found = self.sample(pairs, 1, label, seed=seed, highlights=highlights, checked=checked)
        return Results(only for (only,) in found)

    def sample(
        self,
        pairs: PairLike | Iterable[PairLike],
        n: int,
        label: str | None = None,
        *,
        seed: int = 0,
        highlights: bool = False,
        checked: bool = True,
    ) -> list[list[Explanation]]:
        """`n` different explanations of each pair. The first is the one that `explain` gives.

        Where the model does not find so many, some are repeated, with a warning.

        Args:
            n: how many for each pair. The other arguments are those of `explain`.

        >>> len(Explainer.load().sample(("A dog leaps.", "A cat sleeps."), 2, checked=False)[0])
        2
        """
        if not 1 <= n <= MAX_SAMPLES:
            raise InputError(f"the number of samples must be between 1 and {MAX_SAMPLES}, not {n}")
        asked = None if label is None else parse_label(label)
        original, seed = as_pairs(pairs, keep_spaces=True), checked_seed(seed)
        shown = [(Visible(pair.premise), Visible(pair.hypothesis)) for pair in original]
        given = [Pair(a.text, b.text, place=pair.place) for pair, (a, b) in zip(original, shown, strict=True)]

        def run(some: list[Pair]) -> list[list[Explanation]]:
            if checked:
                found = self._checking.explain(some, asked, n, seed)
            else:
                found = [
                    one.explanations for (one,) in self._pipeline.explain(as_pairs(some), [asked], n, seed)
                ]
            if not highlights:
                return found
            weighed = (self._checking if checked else self._pipeline).highlights(some, seed)
            return [
                [replace(one, highlights=by_label[one.label]) for one in own]
                for own, by_label in zip(found, weighed, strict=True)
            ]

        found = tracked("explaining", run, given, 32 if checked or highlights else 256)
        _warn_of_repeats(given, found, n)
        restored = zip(found, shown, strict=True)
        return Results(Results(_as_given(one, *texts) for one in own) for own, texts in restored)

    def encode(self, pairs: PairLike | Iterable[PairLike]) -> NDArray[np.float32]:
        """z for each pair, [N, D]: the mean of the prior's likeliest component.

        Args:
            pairs: as for `explain`.

        >>> Explainer.load().encode(("A dog leaps.", "An animal jumps.")).shape
        (1, 32)
        """
        if not self._pipeline.recipe.latent.width:
            raise InputError("this explainer has no latent variable to encode into")
        rows = tracked("encoding", lambda some: list(self._pipeline.encode(some)), as_pairs(pairs), 256)
        return np.array(rows, np.float32).reshape(-1, self._pipeline.recipe.latent.width)


def checking_of(explainer: Explainer) -> Checking:
    return explainer._checking  # noqa: SLF001 - for the package, and not for users


def _as_given(found: Explanation, premise: Visible, hypothesis: Visible) -> Explanation:
    """With offsets into the texts as they were given."""

    def word(own: Highlight) -> Highlight:
        text = premise if own.part == "premise" else hypothesis
        return replace(own, **vars(text.restored(Passage(own.start, own.end, own.text))))

    grounds = tuple(
        Ground(
            own.relation, own.premise and premise.restored(own.premise), hypothesis.restored(own.hypothesis)
        )
        for own in found.grounds
    )
    return replace(found, grounds=grounds, highlights=found.highlights and tuple(map(word, found.highlights)))


def _warn_of_repeats(pairs: Sequence[Pair], found: Sequence[Sequence[Explanation]], wanted: int) -> None:
    counts = [len({fingerprint(one.text) for one in own}) for own in found]
    short = [(pair, count) for pair, count in zip(pairs, counts, strict=True) if count < wanted]
    if short:
        (pair, count), others = short[0], len(short) - 1
        warn(
            f"{pair.place}: the model found only {count} of the {wanted} different explanations asked for, "
            "so some are repeated" + f"; likewise for {others:,} more of the pairs" * bool(others)
        )
