"""Which figures an analysis has, by the names of their files."""

import re
from collections.abc import Callable, Iterator, Mapping

from matplotlib.figure import Figure

from explicans.report.decision_trees import tree_figure
from explicans.report.dot_plot import Cells, dot_plot
from explicans.report.factor_heatmaps import block_map, dimension_map
from explicans.report.table import Table
from explicans.report.tsne_plot import tsne_plot
from explicans.studies.analysis.records import Analysis, Judged

FILES = re.compile(
    r"(meaning|metrics|recall|separability|(topic-)?consistency|dimensions|blocks|clusters|tree-\d+)\.(svg|pdf|png)"
)
_Place = Callable[..., tuple[str, str, str]]  # from a cell's model and keys to its panel, row and series
# The tables that are also drawn, each with its number of panels across.
_PLOTS: dict[str, tuple[int, _Place]] = {
    "meaning": (3, lambda model, test: (test, model, "")),
    "metrics": (4, lambda model, family, metric: (metric, model, family)),
    "recall": (4, lambda model, _, factor: (model, factor, "")),
    "separability": (2, lambda model, clusters, score: (clusters, model, score)),
    "consistency": (2, lambda model, score, operator: (score, model, operator)),
    "topic-consistency": (3, lambda model, score, operator: (score, model, operator)),
}


def draw_figures(analysis: Analysis, tables: Mapping[str, Table]) -> Iterator[tuple[str, str, Figure]]:
    """Each with its name and its description. To be used inside `styled`."""
    for name, (columns, place) in _PLOTS.items():
        if name in tables:
            description = f"Scores against chance: {name}. The table below has the same numbers."
            yield name, description, dot_plot(_cells(tables[name], place), columns)
    if mapped := [model for model in analysis.models if model.families]:
        yield "dimensions", "A heat map of dimensions against factors.", dimension_map(mapped)
    if blocked := [model for model in mapped if model.blocks]:
        yield "blocks", "A heat map of blocks against factors.", block_map(blocked)
    if scattered := [model for model in analysis.models if model.clusters]:
        yield "clusters", "t-SNE plots of role-content clusters.", tsne_plot(scattered)
    for number, model in enumerate(analysis.models, 1):
        if model.tree:
            yield f"tree-{number}", "The top of a decision tree.", tree_figure(model.tree)


def _cells(table: Table, place: _Place) -> Cells:
    return {
        place(model, *row.keys): cell
        for row in table.rows
        for model, cell in zip(table.columns, row.cells, strict=True)
        if isinstance(cell, Judged)
    }
