"""report.html: one file with no script, which asks for nothing outside itself."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from explicans.probes import changed_words
from explicans.probes.steering import stops_of
from explicans.report.dot_plot import Cells
from explicans.report.figures import score_tables
from explicans.report.html import template
from explicans.studies.analysis.findings import HYPOTHESES, VERDICTS, grade
from explicans.studies.analysis.records import Analysis, Judged, Line, Measured


def page(analysis: Analysis, figures: Mapping[str, str], ending: str) -> str:
    """`figures` are SVG elements by name, and `ending` that of their files."""
    functions = (changed_words, grade, grid, runs, skipped_by_reason, stops_of)
    shared = {function.__name__: function for function in functions}
    measured = {"analysis": analysis, "models": analysis.models, "tables": score_tables(analysis)}
    form = template("page.html", **shared, hypotheses=HYPOTHESES, verdicts=VERDICTS)
    return form.render(measured, figures=figures, ending=ending)


def grid(cells: Cells) -> tuple[list[str], dict[str, list[Judged | None]]]:
    """A figure's rows become a table's columns."""
    columns = list(dict.fromkeys(row for _, row, _ in cells))
    lines = dict.fromkeys((panel, series) for panel, _, series in cells)
    return columns, {
        ", ".join(filter(None, line)): [cells.get((line[0], column, line[1])) for column in columns]
        for line in lines
    }


def runs(line: Line) -> Iterator[tuple[float, float, str]]:
    """The first and last position of each stretch that decodes to one sentence."""
    for text, alike in groupby(zip(line.positions, line.texts, strict=True), lambda point: point[1]):
        positions = [position for position, _ in alike]
        yield positions[0], positions[-1], text


def skipped_by_reason(model: Measured) -> dict[str, list[str]]:
    reasons: dict[str, list[str]] = {}
    for probe, reason in model.skipped.items():
        reasons.setdefault(reason, []).append(probe)
    return reasons
