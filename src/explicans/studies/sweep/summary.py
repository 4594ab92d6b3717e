"""A sweep's scores as rows: run by run, and as the mean and spread over seeds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import fmean, stdev
from typing import Any

from explicans.metrics.score import Score
from explicans.studies.sweep.running import Outcome
from explicans.text.errors import warn


def run_rows(outcomes: Sequence[Outcome], splits: Sequence[str]) -> Iterator[dict[str, Any]]:
    for trial, scores, _ in outcomes:
        run = {**trial.setting, "seed": trial.recipe.training.seed, "run": trial.name}
        for split in splits:
            for name, score in scores.get(split, {}).items():
                yield {**run, "split": split, "name": name, **asdict(score)}


def summary_rows(outcomes: Sequence[Outcome], splits: Sequence[str]) -> Iterator[dict[str, Any]]:
    """`sd` is the sample standard deviation over seeds; one seed has none."""
    groups: dict[tuple[tuple[tuple[str, str], ...], str, str], list[Score]] = defaultdict(list)
    for trial, scores, _ in outcomes:
        for split in splits:
            for name, score in scores.get(split, {}).items():
                groups[tuple(trial.setting.items()), split, name].append(score)
    for (setting, split, name), group in groups.items():
        values, signatures = [one.value for one in group], sorted({one.signature for one in group})
        controls = [one.control for one in group if one.control is not None]
        control_names = sorted({one.control_name for one in group if one.control_name})
        if len(signatures) > 1:
            warn(f"the seeds of {name} were not measured alike: {' and '.join(signatures)}")
        yield {
            **dict(setting),
            "split": split,
            "name": name,
            "mean": fmean(values),
            "sd": stdev(values) if len(values) > 1 else None,
            "min": min(values),
            "max": max(values),
            "seeds": len(values),
            "n": group[0].n,
            "signature": " and ".join(signatures),
            "control": fmean(controls) if controls else None,
            "control_name": " and ".join(control_names) or None,
        }
