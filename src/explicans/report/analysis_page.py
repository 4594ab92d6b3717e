"""report.html: one file with no script. It loads nothing, and links to the files beside it."""

from collections.abc import Mapping, Sequence

from explicans.report.table import Change, Shown, Table, bracketed, lower_is_better, rounded
from explicans.report.templating import template
from explicans.studies.analysis.findings import grade
from explicans.studies.analysis.records import Analysis, Judged, Measured


def page(
    analysis: Analysis, tables: Mapping[str, Table], figures: Mapping[str, str], endings: Sequence[str]
) -> str:
    """`figures` are SVG elements by name, and `endings` those of their files."""
    functions = (bracketed, grade, kind_of, lower_is_better, rounded, skipped_by_reason)
    form = template("page.html", **{function.__name__: function for function in functions})
    return form.render(
        analysis=analysis, models=analysis.models, tables=tables, figures=figures, endings=endings
    )


def kind_of(cell: object) -> str:
    kinds = {Judged: "score", Shown: "shown", Change: "change", str: "text"}
    return kinds.get(type(cell), "missing")


def skipped_by_reason(model: Measured) -> dict[str, list[str]]:
    """The control lacks whatever the model does, so only its further gaps are listed."""
    control = model.untrained.skipped if model.untrained else {}
    further = {f"{probe} (untrained)": why for probe, why in control.items() if probe not in model.skipped}
    reasons: dict[str, list[str]] = {}
    for probe, reason in (model.skipped | further).items():
        reasons.setdefault(reason, []).append(probe)
    return reasons
