"""Leaves and steps F1 of an entailment tree, as defined for EntailmentBank (Dalvi et al., 2021)."""

from collections.abc import Collection, Mapping, Sequence

from explicans.metrics.score import Score, mean

Structure = Mapping[str, Sequence[str]]  # each conclusion's premises by name, in the order of the proof


def leaves_f1(predicted: Structure, gold: Structure) -> float:
    return _f1(_leaves(predicted), _leaves(gold))


def steps_f1(predicted: Structure, gold: Structure) -> float:
    """Each conclusion first takes the name of the gold one whose leaves are most like its own, by Jaccard."""
    targets, names = _leaves_beneath(gold), {}
    for name, own in _leaves_beneath(predicted).items():
        likeness = {target: len(own & leaves) / len(own | leaves) for target, leaves in targets.items()}
        best = max(likeness, key=likeness.__getitem__)
        names[name] = best if likeness[best] else ""
    return _f1(_steps(predicted, names), _steps(gold, {}))


def tree_scores(predicted: Sequence[Structure], gold: Sequence[Structure], seed: int = 0) -> dict[str, Score]:
    """Each F1 is a mean over trees, and all-correct is the share of trees for which it is 1."""
    scores = {}
    for name, f1 in (("leaves", leaves_f1), ("steps", steps_f1)):
        values = [f1(*pair) for pair in zip(predicted, gold, strict=True)]
        scores[f"{name}_f1"] = mean(values, "higher", "entailmentbank", seed=seed)
        scores[f"{name}_all_correct"] = mean([v == 1 for v in values], "higher", "entailmentbank", seed=seed)
    return scores


def _leaves(structure: Structure) -> set[str]:
    return {name for premises in structure.values() for name in premises if name not in structure}


def _leaves_beneath(structure: Structure) -> dict[str, set[str]]:
    beneath: dict[str, set[str]] = {}
    for conclusion, premises in structure.items():
        beneath[conclusion] = {leaf for name in premises for leaf in beneath.get(name, [name])}
    return beneath


def _steps(structure: Structure, names: Mapping[str, str]) -> list[tuple[str, ...]]:
    return [
        (*sorted(names.get(name, name) for name in premises), names.get(conclusion, conclusion))
        for conclusion, premises in structure.items()
    ]


def _f1(predicted: Collection[object], gold: Collection[object]) -> float:
    """What is predicted twice is right only once."""
    return 2 * len(set(predicted) & set(gold)) / (len(predicted) + len(gold))
