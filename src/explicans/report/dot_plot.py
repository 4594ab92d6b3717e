"""Scores between 0 and 1, each with its interval and its chance."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from explicans.report.figure_style import INK, MUTED, PAPER, RULE, SERIES, WIDTH, label
from explicans.report.table import lower_is_better
from explicans.studies.analysis.records import Judged

Cells = Mapping[tuple[str, str, str], Judged]  # by panel, row and series
# A ring, which stays in sight around the trained model's mark where the two agree.
_UNTRAINED: dict[str, Any] = {"color": MUTED, "marker": "o", "markersize": 10, "mfc": "none", "mew": 0.8}


def dot_plot(cells: Cells, columns: int) -> Figure:
    panels, rows, series = (list(dict.fromkeys(key[part] for key in cells)) for part in range(3))
    looks = dict(zip(series, cycle(SERIES)))
    columns = min(columns, len(panels))
    lines = -(-len(panels) // columns)
    height = lines * (0.7 + len(rows) * (0.1 + 0.115 * len(series))) + 0.5
    figure = Figure((min(WIDTH, 2.6 + 2.2 * columns), height))
    grid = figure.subplots(lines, columns, sharey=True, squeeze=False).ravel()
    for axes, panel in zip(grid, panels, strict=False):
        own = [score for key, score in cells.items() if key[0] == panel]
        _frame(axes, label(panel, 104 // columns) + " \u2193" * lower_is_better(own), rows)
        axes.set_xlim(min(0, *(min(score.interval[0], score.control or 0) for score in own)) - 0.05, 1.05)
    for axes in grid[len(panels) :]:
        axes.set_visible(False)
    for (panel, row, name), score in cells.items():
        offset = (series.index(name) - (len(series) - 1) / 2) * 0.85 / len(series)
        _dot(grid[panels.index(panel)], score, rows.index(row) + offset, *looks[name])

    marker_key = partial(Line2D, [], [], linestyle="")
    keys = {name: marker_key(color=colour, marker=marker) for name, (colour, marker) in looks.items() if name}
    keys["95% interval"] = Line2D([], [], color=MUTED, linewidth=1.8)
    keys["chance"] = marker_key(color=INK, marker="|", markersize=9, markeredgewidth=1.3)
    keys["not clearly better than chance"] = marker_key(color=MUTED, marker="o", mfc=PAPER)
    if any(score.rotated is not None for score in cells.values()):
        keys["on random axes"] = marker_key(color=INK, marker="x", markersize=5)
    if any(score.control is not None for score in cells.values()):
        keys["untrained"] = marker_key(**_UNTRAINED)
    room = figure.get_figwidth() / sum(0.42 + 0.068 * len(name) for name in keys)  # inches, roughly
    across = len(keys) if room >= 1.1 else -(-len(keys) // (1 + int(1.25 / room)))
    figure.legend([*keys.values()], [*keys], loc="outside upper left", ncols=across, columnspacing=1.2)
    return figure


def _frame(axes: Axes, title: str, rows: Sequence[str]) -> None:
    axes.set(title=title, ylim=(len(rows) - 0.5, -0.5))
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "", "0.5", "", "1"])
    axes.set_yticks(range(len(rows)), list(map(label, rows)))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid(axis="x", color=RULE, linewidth=0.6)
    axes.set_axisbelow(True)
    for row in range(0, len(rows), 2):
        axes.axhspan(row - 0.5, row + 0.5, color=RULE, alpha=0.35, linewidth=0, zorder=0)


def _dot(axes: Axes, score: Judged, y: float, colour: str, marker: str) -> None:
    if score.chance is not None:
        axes.plot([score.chance, score.value], [y, y], color=colour, linewidth=0.7, linestyle=":")
        axes.plot(score.chance, y, color=INK, marker="|", markersize=8, markeredgewidth=1.3, zorder=4)
    if score.rotated is not None:
        axes.plot(score.rotated, y, color=INK, marker="x", markersize=5, zorder=4)
    if score.control is not None:
        axes.plot(score.control, y, **_UNTRAINED)
    axes.plot(score.interval, [y, y], color=colour, linewidth=1.8, solid_capstyle="butt")
    face = PAPER if score.distinguishable is False else colour
    axes.plot(score.value, y, color=colour, marker=marker, markersize=5.5, markerfacecolor=face, zorder=3)
