"""A sweep's means and spreads against the last setting that it varied."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # Okabe and Ito's
_MARKERS = "os^Dv"
_COLUMNS = 3


def plot_sweep(
    rows: Sequence[Mapping[str, Any]], keys: Sequence[str], panels: Sequence[Sequence[str]], path: Path
) -> None:
    """Each panel draws the scores that it names, with a line for each split and each other setting."""
    across = keys[-1] if keys else ""
    ticks = list(dict.fromkeys(row.get(across, "") for row in rows))
    several_splits = len({row["split"] for row in rows}) > 1
    columns, lines = min(len(panels), _COLUMNS), -(-len(panels) // _COLUMNS)
    styles: dict[str, int] = {}  # a line looks the same in every panel
    with rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure((5 * columns, 4 * lines), layout="constrained")
        for number, names in enumerate(panels, 1):
            series = defaultdict(list)
            for row in rows:
                if row["name"] in names:
                    parts = [row["name"]] * (len(names) > 1) + [f"{key}={row[key]}" for key in keys[:-1]]
                    series[", ".join(parts + [row["split"]] * several_splits)].append(row)
            axes = figure.add_subplot(lines, columns, number)
            for label, points in series.items():
                index = styles.setdefault(label, len(styles))
                colour, marker = _COLOURS[index % len(_COLOURS)], _MARKERS[index % len(_MARKERS)]
                places = [ticks.index(point.get(across, "")) for point in points]
                means, spreads = [point["mean"] for point in points], [point["sd"] or 0 for point in points]
                axes.errorbar(places, means, spreads, label=label, color=colour, marker=marker, capsize=3)
            axes.set_xticks(range(len(ticks)), ticks)
            axes.set(xlabel=across, xlim=(-0.4, len(ticks) - 0.6), ylabel=names[0] if len(names) == 1 else "")
            axes.grid(axis="y", alpha=0.3)
            if any(series):
                axes.legend(fontsize="small", frameon=False, loc="lower left", bbox_to_anchor=(0, 1))
        several = any(row["sd"] is not None for row in rows)
        footer = "Mean and standard deviation over seeds" if several else "One seed"
        figure.supxlabel(footer, fontsize="small")
        figure.savefig(path, dpi=150)
