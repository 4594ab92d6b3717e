"""Scores over many interpolations, or many steered sentences."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from explicans.metrics.score import Score, mean
from explicans.probes.interpolation import Interpolation
from explicans.probes.protocols import Encoder, encoded
from explicans.probes.steering import Path
from explicans.text.errors import InputError
from explicans.text.inputs import checked_seed
from explicans.text.words import fingerprint, plain_words, split_words

_SHUFFLES = 20


def interpolation_scores(
    paths: Interpolation | Iterable[Interpolation], *, word_vectors: Encoder | None = None, seed: int = 0
) -> dict[str, Score]:
    """`smoothness`, `distinct` sentences a path (its ends included) and `ends_exact` (both, as given).

    Smoothness is the word mover's distance between the decoded ends over its sum along the path, so a single
    jump scores 1 too; it is left out if no path's sentence changes. Any two words are 1 apart unless
    `word_vectors` encodes them.
    """
    given, seed = [paths] if isinstance(paths, Interpolation) else list(paths), checked_seed(seed)
    if not given:
        raise InputError("there are no paths to score")
    texts = [[point.text for point in path.points] for path in given]
    distance = _movers_distance([text for along in texts for text in along], word_vectors)
    lengths = [sum(distance(*pair) for pair in pairwise(along)) for along in texts]
    ratios = [distance(a[0], a[-1]) / length for a, length in zip(texts, lengths, strict=True) if length > 0]
    exact = [
        (fingerprint(path.start), fingerprint(path.end)) == (fingerprint(along[0]), fingerprint(along[-1]))
        for path, along in zip(given, texts, strict=True)
    ]
    signature = ",".join(sorted({f"{path.route}:{len(path.points) - 2}" for path in given}))
    words = "one-hot" if word_vectors is None else type(word_vectors).__name__
    figures: dict[str, tuple[list[float] | list[bool], str]] = {
        "smoothness": (ratios, f"|wmd:{words}"),
        "distinct": ([float(len(set(filter(None, map(fingerprint, along))))) for along in texts], ""),
        "ends_exact": (exact, ""),
    }
    return {
        name: mean(values, "higher", f"{name}|{signature}{settings}", seed=seed)
        for name, (values, settings) in figures.items()
        if values
    }


def _movers_distance(texts: list[str], word_vectors: Encoder | None) -> Callable[[str, str], float]:
    bags = {text: Counter(plain_words(split_words(text)) or ["."]) for text in texts}  # silence is a word too
    words = sorted({word for bag in bags.values() for word in bag})
    vectors = {} if word_vectors is None else dict(zip(words, encoded(word_vectors, words), strict=True))

    def distance(first: str, second: str) -> float:
        one, other = bags[first], bags[second]
        # Under a metric, the mass that two sentences share stays where it is.
        excess = {word: one[word] / one.total() - other[word] / other.total() for word in one | other}
        supply = {word: mass for word, mass in excess.items() if mass > 0}
        demand = {word: -mass for word, mass in excess.items() if mass < 0}
        if not vectors or not supply:
            return sum(supply.values())
        from scipy.optimize import linprog

        costs = [np.linalg.norm(vectors[old] - vectors[new]) for old in supply for new in demand]
        sends = np.kron(np.eye(len(supply)), np.ones(len(demand)))
        receives = np.kron(np.ones(len(supply)), np.eye(len(demand)))
        masses = [*supply.values(), *demand.values()]
        return float(linprog(costs, A_eq=np.r_[sends, receives], b_eq=masses).fun)

    return distance


def steering_scores(paths: Path | Iterable[Path], *, seed: int = 0) -> dict[str, Score]:
    """`arrival`; then, over the paths that arrive, `survival`, `argument_kept` and `dimensions` moved.

    Survival is the share of the other roles that keep their head lemma, and `argument_kept` whether ARG0 or
    ARG1 does; their chance compares each sentence with the others' ends. A score with no path to count is
    left out, and so is a sentence that began in the target.

    Three more are of all paths: `arrival_grammatical` (rules find no new fault), `success` (the other roles'
    words are kept too) and `success_unmended` (with no mending step).
    """
    given = [path for path in ([paths] if isinstance(paths, Path) else paths) if not path.began_there]
    if not given:
        raise InputError("there are no paths to score that begin outside the target")
    seed = checked_seed(seed)
    scores = {"arrival": mean([path.arrived for path in given], "higher", "arrival|retagged", seed=seed)}
    for name, passed in {
        "arrival_grammatical": [path.arrived and not path.faults for path in given],
        "success": [path.succeeded for path in given],
        "success_unmended": [path.succeeded and not any(step.mends for step in path.steps) for path in given],
    }.items():
        scores[name] = mean(passed, "higher", f"{name}|retagged|grammar-rules", seed=seed)
    arrivals = [path for path in given if path.arrived]
    for name, measure in {"survival": _survival, "argument_kept": _argument_kept}.items():
        if counted := [path for path in arrivals if measure(path.before, {}) is not None]:
            shifts = np.random.default_rng(seed).permutation(np.arange(1, len(counted)))[:_SHUFFLES]
            others = [(path, counted[row - shift]) for shift in shifts for row, path in enumerate(counted)]
            blind = [measure(path.before, other.after) or 0 for path, other in others]
            values = [measure(path.before, path.after) or False for path in counted]
            chance = float(np.mean(blind)) if blind else None
            scores[name] = mean(values, "higher", f"{name}|head-lemma", seed=seed, chance=chance)
    if arrivals:
        moved = [len({move.dimension for step in path.steps for move in step.moves}) for path in arrivals]
        scores["dimensions"] = mean(moved, "lower", "dimensions", seed=seed)
    return scores


def _survival(before: dict[str, str], after: dict[str, str]) -> float | None:
    return sum(after.get(role) == head for role, head in before.items()) / len(before) if before else None


def _argument_kept(before: dict[str, str], after: dict[str, str]) -> float | None:
    kept = [after.get(role) == before[role] for role in ("ARG0", "ARG1") if role in before]
    return any(kept) if kept else None
