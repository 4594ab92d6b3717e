"""The folder that an analysis is written to."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from explicans.report import figures, projector
from explicans.report.drawing import inline, styled, svg
from explicans.report.page import page
from explicans.studies.analysis.records import Analysis
from explicans.studies.analysis.run import Outcome
from explicans.studies.evaluation import Progress
from explicans.text.errors import InputError

RESULTS, PAGE = "results.json", "report.html"
_FOLDERS = {"figures": figures.FILES, "projector": projector.FILES}


def check_output(folder: Path) -> None:
    """An earlier analysis is replaced, and nothing else is. Nothing is made yet."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file; the output needs a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} cannot be written: permission denied")
    taken = [name for name in (RESULTS, PAGE, *_FOLDERS) if (folder / name).exists()]
    if taken and not _is_analysis(folder / RESULTS):
        raise InputError(f"{folder / taken[0]} is not from an earlier analysis; choose another folder")


def results_json(analysis: Analysis) -> str:
    return json.dumps(asdict(analysis), allow_nan=False)


def write_analysis(folder: Path, outcome: Outcome, ending: str, report: Progress) -> None:
    report("writing", 0, 2)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / RESULTS).write_text(results_json(outcome.analysis) + "\n")
    for name, ours in _FOLDERS.items():
        (folder / name).mkdir(exist_ok=True)
        for path in list((folder / name).iterdir()):
            if ours.fullmatch(path.name):  # or it would pass for a part of this analysis
                path.unlink()

    elements = {}
    with styled():
        for name, description, figure in figures.figures(outcome.analysis):
            drawn, path = svg(figure), folder / "figures" / f"{name}.{ending}"
            elements[name] = inline(drawn, name, description)
            if ending == "svg":
                path.write_bytes(drawn)
            else:
                figure.savefig(path)
    (folder / PAGE).write_text(page(outcome.analysis, elements, ending), "utf-8", "replace")
    report("writing", 1, 2)
    projector.write_projector(folder / "projector", outcome)
    report("writing", 2, 2)


def _is_analysis(path: Path) -> bool:
    try:
        return bool(json.loads(path.read_bytes()).keys() >= {"format", "corpus", "models"})
    except (OSError, ValueError, AttributeError):
        return False
