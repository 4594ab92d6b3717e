"""ExplCorrect@100: people's ratings of the explanations of the first hundred test pairs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from explicans.corpora.rating_sheets import read_sheet
from explicans.metrics.score import Score, mean
from explicans.text.errors import InputError


def score_ratings(paths: Sequence[Path], encoding: str | None = None, seed: int = 0) -> dict[str, Score]:
    """Each sheet is one person's copy, in any order of rows. An item's rating is the mean over people."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("a sheet is named twice; name each person's once")
    sheets = [sorted(read_sheet(path, encoding=encoding), key=lambda row: row[:2]) for path in paths]
    for path, sheet in zip(paths, sheets, strict=True):
        if [row[:2] for row in sheet] != [row[:2] for row in sheets[0]]:
            raise InputError(f"{path} and {paths[0]} hold different rows; score each system's sheets apart")
    ratings = np.array([[row.rating for row in sheet] for sheet in sheets])  # [people, items]
    right = np.array([row.label_is_right for row in sheets[0]])
    name, signature = f"expl_correct_at_{len(right)}", f"rated|sheets:{len(sheets)}"
    points = 100 * ratings.mean(0)
    scores = {name: mean(points, "higher", f"{signature}|all-rows", seed=seed)}
    if right.any():
        settings = f"{signature}|rows-with-right-label"
        scores[f"{name}_right_label"] = mean(points[right], "higher", settings, seed=seed)
    if len(sheets) > 1:
        first, second = np.triu_indices(len(sheets), 1)
        gaps = np.abs(ratings[first] - ratings[second]).mean(0)
        scores["rater_difference"] = mean(100 * gaps, "lower", f"{signature}|mean-absolute", seed=seed)
    return scores
