"""A decision tree as an outline, one node a row, with the path that a sentence was steered along."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from explicans.report.figure_style import BLUE, GREEN, INK, MUTED, ORANGE, label
from explicans.studies.analysis.records import Tree

_OPEN_LEVELS = 3  # below these, only the nodes above the path are opened


class Row(NamedTuple):
    node: int
    parent: int | None
    depth: int
    text: str


def outline(tree: Tree) -> list[Row]:
    parents = {child: at for at, node in enumerate(tree.nodes) for child in (node.below, node.above) if child}
    opened = set()
    for at in tree.walk.nodes if tree.walk else ():
        while at in parents:
            at = parents[at]
            opened.add(at)

    def rows(at: int, depth: int, text: str) -> Iterator[Row]:
        node = tree.nodes[at]
        shut = at not in opened and depth >= (_OPEN_LEVELS - 1 if tree.walk else _OPEN_LEVELS)
        yield Row(at, parents.get(at), depth, f"{text} \u2026" if shut and node.below else text)
        if node.below and node.above and not shut:
            for child, sign in ((node.below, "\u2264"), (node.above, ">")):
                yield from rows(child, depth + 1, f"dim {node.dimension} {sign} {node.threshold:.3g}")

    return list(rows(0, 0, "all"))


def tree_figure(tree: Tree) -> Figure:
    rows, path = outline(tree), tree.walk.nodes if tree.walk else []
    figure = Figure((4.8, 0.55 + 0.215 * len(rows)))
    axes = figure.subplots()
    axes.set(xlim=(-0.02, 1), ylim=(len(rows) - 0.5, -0.5))
    axes.set_axis_off()
    indent = min(0.035, 0.3 / max(1, *(row.depth for row in rows)))
    place = {row.node: (row.depth * indent, y) for y, row in enumerate(rows)}
    edges = {frozenset(pair) for pair in pairwise(path)}
    ends = {path[0]: " (start)", path[-1]: " (goal)" if path[1:] else " (start, goal)"} if path else {}
    for row in rows:
        (x, y), walked = place[row.node], row.node in path
        if row.parent is not None:
            (left, top), taken = place[row.parent], frozenset((row.parent, row.node)) in edges
            colour, width, layer = (GREEN, 2.2, 2) if taken else (MUTED, 0.6, 1)
            axes.plot([left, left, x], [top, y, y], color=colour, linewidth=width, zorder=layer)
        axes.plot(x, y, "o", color=GREEN if walked else MUTED, markersize=6 if walked else 3, zorder=3)
        text, weight = row.text + ends.get(row.node, ""), "bold" if row.node in ends else "normal"
        axes.text(x + 0.02, y, text, va="center", color=INK, fontsize=8.5, fontweight=weight)
        first, second = tree.nodes[row.node].counts
        share = 0.12 * first / (first + second)
        axes.barh(y, [share, 0.12 - share], 0.55, [0.79, 0.79 + share], color=[BLUE, ORANGE])
        axes.text(0.78, y, f"{first:,}", ha="right", va="center", color=MUTED, fontsize=8)
        axes.text(0.92, y, f"{second:,}", va="center", color=MUTED, fontsize=8)
    keys = [Patch(color=BLUE), Patch(color=ORANGE)]
    figure.legend(keys, list(map(label, tree.clusters)), loc="outside upper right", ncols=2, handlelength=1)
    return figure
