"""t-SNE of role-content clusters: a row for each model, before traversal and after."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from explicans.report.figure_style import MUTED, SERIES, WIDTH, label
from explicans.studies.analysis.records import Measured, Scatter


def tsne_plot(models: Sequence[Measured]) -> Figure:
    scatters = [one for model in models for one in model.clusters.items()]
    lemmas = {role: list(dict.fromkeys(scatter.lemmas)) for role, scatter in scatters}
    views = 2 if any(model.traversed_clusters for model in models) else 1
    side = 1.4 if views == 2 else 2.4
    figure = Figure((min(WIDTH, 0.5 + side * len(lemmas) * views), 1.15 + (side + 0.1) * len(models)))
    ratios = [0.4] + [1] * len(models)
    grid = figure.subplots(len(models) + 1, len(lemmas) * views, squeeze=False, height_ratios=ratios)
    for column, (role, names) in enumerate(list(lemmas.items()) * views):
        after = column >= len(lemmas)
        _key(grid[0, column], f"{role}, traversed" if after else role, names)
        for axes, model in zip(grid[1:, column], models, strict=True):
            axes.set(xticks=[], yticks=[])
            if found := (model.traversed_clusters if after else model.clusters).get(role):
                _scatter(axes, found, names)
            else:
                axes.text(0.5, 0.5, "skipped", ha="center", va="center", color=MUTED)
            if not column:
                axes.set_ylabel(label(model.name, 18), fontweight="bold")
    return figure


def _key(axes: Axes, title: str, lemmas: list[str]) -> None:
    axes.set(title=title)
    axes.set_axis_off()
    looks = SERIES[: len(lemmas)]
    marks = [Line2D([], [], color=c, marker=m, markersize=4.5, linestyle="") for c, m in looks]
    names = [label(lemma, 18) for lemma in lemmas]
    options = {"fontsize": 8.5, "labelspacing": 0.15, "handlelength": 1, "borderpad": 0, "borderaxespad": 0}
    axes.legend(marks, names, loc="upper left", **options).set_in_layout(False)


def _scatter(axes: Axes, scatter: Scatter, lemmas: list[str]) -> None:
    points, own = np.array(scatter.points), np.array(scatter.lemmas)
    kept = np.array(scatter.kept or [True] * len(points))
    axes.plot(*points[~kept].T, color=MUTED, marker="x", markersize=3, mew=0.6, alpha=0.6, linestyle="")
    for lemma, (colour, marker) in zip(lemmas, SERIES, strict=False):
        shown = points[kept & (own == lemma)].T
        axes.plot(*shown, color=colour, marker=marker, markersize=4, mew=0, alpha=0.85, linestyle="")
    axes.margins(0.08)
    if scatter.kept:
        axes.set_xlabel(f"{kept.sum()} of {len(kept)} kept", fontsize=8)
