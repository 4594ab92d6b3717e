"""The folder of an analysis: what it may replace, what it gets, and its results.json read again."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from explicans.io.opening import open_bytes
from explicans.io.writing import claimed, write_table, write_text
from explicans.report import analysis_figures, latex, projector, tables
from explicans.report.analysis_page import page
from explicans.report.figure_style import inline, saved, styled
from explicans.studies.analysis.records import FORMAT, Analysis
from explicans.studies.evaluation import Progress
from explicans.text.errors import InputError

RESULTS, PAGE = "results.json", "report.html"
_ALL_TABLES = "all.tex"


@contextmanager
def claimed_folder(folder: Path) -> Iterator[None]:
    """Keeps other analyses out. One that fails leaves no new folder behind."""
    _check_output(folder)
    new = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with claimed(folder / RESULTS):
            yield
    finally:
        for path in new:
            with suppress(OSError):
                path.rmdir()


def _check_output(folder: Path) -> None:
    """An earlier analysis is replaced, and nothing else is."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file; the output needs a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} cannot be written: permission denied")
    taken = [folder / name for name in (RESULTS, PAGE, "figures", "projector") if (folder / name).exists()]
    taken = [] if _stored(folder) else taken
    # Beside an analysis from before there were tables, these are ones that the user typed.
    index = folder / "tables" / _ALL_TABLES
    if not (index.is_file() and index.read_bytes().startswith(latex.HEADER.encode())):
        taken += [index.parent] if index.parent.is_file() else _matching(index.parent, tables.FILES)
    if taken:
        raise InputError(f"{taken[0]} is not from an earlier analysis; choose another folder")


def results_json(analysis: Analysis) -> str:
    return json.dumps(asdict(analysis), allow_nan=False)


def read_results(path: Path) -> tuple[Analysis, str]:
    """The analysis, and the file's text, which may hold fields of a later release."""
    path = path / RESULTS if path.is_dir() else path
    with open_bytes(path) as stream:
        content = stream.read()
    try:
        stored = json.loads(content)
        number = stored["format"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{path} is not the {RESULTS} of an analysis") from None
    if number != FORMAT:
        raise InputError(f"{path} has format {number}, and this release reads {FORMAT}; upgrade explicans")
    try:
        return TypeAdapter(Analysis).validate_python(stored), json.dumps(stored)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path} is damaged: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def write_report(folder: Path, analysis: Analysis, results: str, png: bool, report: Progress) -> None:
    """All but the vectors, which results.json does not hold."""
    report("writing", 0, 2)
    stale = {"figures": analysis_figures.FILES, "tables": tables.FILES}
    if _stored(folder) != json.loads(results):
        stale["projector"] = projector.FILES
    write_text(folder / RESULTS, [results, "\n"])
    for name, ours in stale.items():
        for path in _matching(folder / name, ours):  # or it would pass for a part of this analysis
            path.unlink()
    for name in ("figures", "tables"):
        (folder / name).mkdir(exist_ok=True)

    found = tables.tables(analysis)
    write_text(folder / "tables" / _ALL_TABLES, [latex.document(found)])
    for name, table in found.items():
        write_table(folder / "tables" / f"{name}.csv", table.records())
        write_text(folder / "tables" / f"{name}.tex", [latex.latex(table)])
    report("writing", 1, 2)

    elements, endings = {}, ["svg", "pdf", "png"] if png else ["svg", "pdf"]
    with styled():
        for name, description, figure in analysis_figures.draw_figures(analysis, found):
            drawn = {ending: saved(figure, ending) for ending in endings}
            elements[name] = inline(drawn["svg"], name, description)
            for ending, content in drawn.items():
                (folder / "figures" / f"{name}.{ending}").write_bytes(content)
    write_text(folder / PAGE, [page(analysis, found, elements, endings)])
    report("writing", 2, 2)


def _matching(folder: Path, names: re.Pattern[str]) -> list[Path]:
    return sorted(path for path in folder.glob("*") if names.fullmatch(path.name))


def _stored(folder: Path) -> object:
    """The folder's results.json, if that is from an analysis, or else None."""
    try:
        stored = json.loads((folder / RESULTS).read_bytes())
        return stored if stored.keys() >= {"format", "corpus", "models"} else None
    except (OSError, ValueError, AttributeError):
        return None
