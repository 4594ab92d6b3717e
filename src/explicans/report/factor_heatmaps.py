"""Dimensions against factors, and blocks against factors."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm, to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from explicans.report.figure_style import BLUE, MUTED, RULE, WIDTH, label
from explicans.studies.analysis.records import Measured

_COLUMNS = 192  # a narrower one would be lost between pixels
# One hue that fades to nothing reads the same on a light page and a dark one.
_FADE = LinearSegmentedColormap.from_list("fade", [to_rgba("#1f86d0", 0), to_rgba("#1f86d0", 1)])


def dimension_map(models: Sequence[Measured]) -> Figure:
    heights = [0.85 + 0.15 * len(model.factors()) for model in models]
    figure = Figure((WIDTH, sum(heights) + 0.6))
    grid = figure.subplots(len(models), squeeze=False, height_ratios=heights)[:, 0]
    for axes, model in zip(grid, models, strict=True):
        factors = model.factors()
        shares = np.array([factor.information for factor in factors.values()])
        stride = -(-model.width // _COLUMNS)
        pooled = np.maximum.reduceat(shares, np.arange(0, model.width, stride), axis=1)
        extent = (-0.5, pooled.shape[1] * stride - 0.5, len(factors) - 0.5, -0.5)
        norm = PowerNorm(0.5, 0, 1)
        image = axes.imshow(pooled, _FADE, norm, aspect="auto", interpolation="none", extent=extent)
        pooling = f" (a column is the highest of {stride})" if stride > 1 else ""
        axes.set(title=label(model.name, 60), xlim=(-0.5, model.width - 0.5), xlabel=f"dimension{pooling}")
        axes.xaxis.set_major_locator(MaxNLocator(12, integer=True))
        _rows(axes, model)
        best = [f"{row.max():.0%}, dim {row.argmax()}" if row.any() else "none" for row in shares]
        side = axes.secondary_yaxis("right")
        side.set_yticks(range(len(best)), best, color=MUTED, fontsize=8)
        side.tick_params(length=0)
        _blocks(axes, model)
    bar = figure.colorbar(image, ax=grid[0], location="top", shrink=0.35, aspect=35, anchor=(1, 0))
    bar.set_ticks([0, 0.05, 0.25, 0.5, 1], labels=["0", "5%", "25%", "50%", "100%"])
    bar.set_label("share of the factor's entropy in one dimension")
    return figure


def block_map(models: Sequence[Measured]) -> Figure:
    heights = [0.65 + 0.2 * len(model.factors()) for model in models]
    figure = Figure((min(WIDTH, 2 + 0.8 * max(len(model.blocks) for model in models)), sum(heights)))
    grid = figure.subplots(len(models), squeeze=False, height_ratios=heights)[:, 0]
    for axes, model in zip(grid, models, strict=True):
        shares = np.array([list(factor.blocks.values()) for factor in model.factors().values()])
        axes.imshow(0.75 * shares, _FADE, vmin=0, vmax=1, aspect="auto", interpolation="none")
        axes.set(title=label(model.name, 40), xlabel="block")
        axes.set_xticks(range(len(model.blocks)), [label(name, 10) for name in model.blocks])
        _rows(axes, model)
        for (row, column), share in np.ndenumerate(shares):
            if share >= 0.1:
                axes.text(column, row, f"{share:.0%}", ha="center", va="center", fontsize=8)
    return figure


def _rows(axes: Axes, model: Measured) -> None:
    names = list(model.factors())
    axes.set_yticks(range(len(names)), list(map(label, names)), fontsize=8.5)
    axes.tick_params(axis="y", length=0)
    ends = np.cumsum([len(family.factors) for family in model.families.values()])
    for row in range(1, len(names)):
        axes.axhline(row - 0.5, color=MUTED if row in ends else RULE, linewidth=0.6)


def _blocks(axes: Axes, model: Measured) -> None:
    """Only a block that is one run of dimensions can be marked."""
    runs = {name: at for name, at in model.blocks.items() if at[-1] - at[0] + 1 == len(at)}
    for inside in runs.values():
        axes.axvline(inside[0] - 0.5, color=BLUE, linewidth=0.6, linestyle=":")
    if runs:
        top = axes.secondary_xaxis("top")
        top.set_xticks([(at[0] + at[-1]) / 2 for at in runs.values()], [label(name, 12) for name in runs])
        top.tick_params(length=0)
