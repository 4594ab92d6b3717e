"""The metrics as their papers define them, with the settings of Zhang et al.'s own toolkit, LangSpace.

They assume independent, uniform factors, so noise scores well on some. They serve to compare with a published
table, and the estimators of `disentanglement` serve to judge a model.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from explicans.metrics.latent import dci
from explicans.metrics.latent.information import BINS, entropy
from explicans.metrics.latent.screening import Codes, Factors, Integers, checked_factors
from explicans.metrics.score import Floats, Score
from explicans.text.errors import InputError

_BATCH, _Z_DIFF_BATCHES, _VOTES, _TREES = 64, 50, 1_000, 10
_TRAINING = 0.8  # of the rows
_SHUFFLES, _HALVES, _T_INTERVAL = 3, 5, 2.776


def published_scores(codes: Codes, factors: Factors, seed: int) -> dict[str, Score]:
    """Chance is the mean over shuffles of the codes, and the interval comes from halves of the rows."""
    random, columns = np.random.default_rng(seed), checked_factors(factors, len(codes)).values()
    numbers = [{value: at for at, value in enumerate(dict.fromkeys(own))} | {None: -1} for own in columns]
    labels = np.array([[known[value] for value in own] for known, own in zip(numbers, columns, strict=True)])
    values = _metrics(codes, labels, random)
    shuffles = [_metrics(random.permutation(codes), labels, random) for _ in range(_SHUFFLES)]
    halves = (random.permutation(len(codes))[::2] for _ in range(_HALVES))
    halved = [_metrics(codes[rows], labels[:, rows], random) for rows in halves]

    def scored(name: str, value: float) -> Score:
        margin = _T_INTERVAL * float(np.std([run[name] for run in halved], ddof=1))
        interval, chance = (
            (max(value - margin, 0), min(value + margin, 1)),
            np.mean([run[name] for run in shuffles]),
        )
        signature = f"{name}|published|bins:{BINS}|batch:{_BATCH}|trees:{_TREES}|seed:{seed}"
        return Score(
            value,
            interval,
            len(codes),
            "lower" if name.endswith("_error") else "higher",
            signature,
            float(chance),
        )

    return {name: scored(name, value) for name, value in values.items()}


def _metrics(codes: Codes, labels: Integers, random: Generator) -> dict[str, float]:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression

    factors = [(np.flatnonzero(row >= 0), row[row >= 0]) for row in labels if (row >= 0).sum() > 4]
    if len(factors) < 2:
        raise InputError("the published estimators need two factors, each of which ten codes have")

    def batches(count: int, measure: Callable[[Codes], Any]) -> tuple[NDArray[Any], ...]:
        """`measure` of batches that share one factor's value; that factor; and their split in two."""
        drawn = (rows[own == value] for rows, own in factors for value in random.choice(own, count))
        found = np.array(
            [measure(codes[random.choice(rows, min(_BATCH, len(rows)), replace=False)]) for rows in drawn]
        )
        return found, np.arange(len(factors)).repeat(count), *_split(len(found), random)

    gaps, fixed, train, test = batches(
        _Z_DIFF_BATCHES, lambda own: np.abs(own - random.permutation(own)).mean(0)
    )
    z_diff = LogisticRegression(max_iter=1_000).fit(gaps[train], fixed[train]).score(gaps[test], fixed[test])
    spread = codes.var(0)
    quietest, fixed, train, test = batches(_VOTES, lambda own: (own.var(0) / spread).argmin())
    votes = np.zeros((codes.shape[1], len(factors)))
    np.add.at(votes, (quietest[train], fixed[train]), 1)

    bins = ((codes - codes.min(0)) / np.ptp(codes, axis=0) * BINS).astype(np.intp).clip(max=BINS - 1)
    mutual = np.array([_information(bins[rows], own) for rows, own in factors])  # [K, D]
    entropies = np.array([entropy(np.bincount(own)) for _, own in factors])
    second, first = np.sort(mutual, axis=1).T[-2:]
    top = np.maximum(mutual.max(0), 1e-12) ** 2

    importance, errors = np.zeros(mutual.shape), []
    for at, (rows, own) in enumerate(factors):
        fitted, held = _split(len(rows), random)
        forest = RandomForestClassifier(_TREES, random_state=random.integers(2**31)).fit(
            codes[rows[fitted]], own[fitted]
        )
        importance[at] = forest.feature_importances_
        errors.append(1 - forest.score(codes[rows[held]], own[held]))
    return {
        "z_diff": float(z_diff),
        "z_min_var_error": float(np.mean(votes.argmax(1)[quietest[test]] != fixed[test])),
        "mig": float(np.mean((first - second) / np.where(entropies > 0, entropies, np.inf))),
        "modularity": float(np.mean(1 - ((mutual**2).sum(0) - top).clip(0) / (top * (len(factors) - 1)))),
        "disentanglement": dci.disentanglement(importance.T + 1e-300),
        "completeness": dci.completeness(importance.T),
        "informativeness_error": float(np.mean(errors)),
    }


def _split(count: int, random: Generator) -> list[Integers]:
    return np.split(random.permutation(count), [int(_TRAINING * count)])


def _information(bins: Integers, values: Integers) -> Floats:
    """The plug-in estimate for each of `bins`' columns."""
    counts = np.zeros((bins.shape[1], BINS, values.max() + 1))
    np.add.at(counts, (np.arange(bins.shape[1]), bins, values[:, None]), 1)
    return entropy(counts.sum(1)) + entropy(counts.sum(2)) - entropy(counts.reshape(len(counts), -1))
