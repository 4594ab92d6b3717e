"""`explicans.analyze`, which the command of that name calls too, and the folder that it writes."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from explicans.probes import Tagger
from explicans.probes.clusters import ClusterLike
from explicans.report import projector
from explicans.report.drawing import inline, styled, svg
from explicans.report.figures import FILES, draw_figures
from explicans.report.page import page
from explicans.studies.analysis.dataset import Source
from explicans.studies.analysis.records import Analysis
from explicans.studies.analysis.run import Outcome, run_analysis
from explicans.studies.evaluation import Progress
from explicans.text.errors import InputError, quoted
from explicans.text.limits import MAX_MODELS

RESULTS, PAGE = "results.json", "report.html"
_FOLDERS = {"figures": FILES, "projector": projector.FILES}


def analyze(
    models: Any = "slots",
    corpus: Source = "science-facts",
    output: str | Path | None = None,
    *,
    clusters: tuple[ClusterLike, ClusterLike] | None = None,
    figures: Literal["svg", "png"] = "svg",
    tagger: Tagger | str | None = None,
    encoding: str | None = None,
    device: str | None = None,
    seed: int = 0,
    progress: Progress = lambda *_: None,
) -> dict[str, Any]:
    """Measures latent spaces side by side, and returns what results.json holds. `output` gets the report.

    `models` is one model, a list, or a dictionary by name. Each is a name, a folder, a .npy file, an array
    [N, D], or any object with `encode`. `corpus` is a file, a corpus's name or a list of sentences.
    """
    if figures not in ("svg", "png"):
        raise InputError(f"figures are saved as svg or png, not {quoted(figures)}")
    if clusters is not None and len(clusters) != 2:
        raise InputError("clusters must be two, as in (('V', 'cause'), ('V', 'mean'))")
    named, folder = _named(models), None if output is None else Path(output).expanduser()
    if folder:
        check_output(folder)
    outcome = run_analysis(named, corpus, clusters, tagger, encoding, device, seed, progress)
    if folder:
        write_analysis(folder, outcome, figures, progress)
    return dict(json.loads(results_json(outcome.analysis)))


def _named(models: Any) -> dict[str, Any]:
    if isinstance(models, Mapping):
        given = [(str(name), model) for name, model in models.items()]
    else:
        several: Iterable[Any] = models if isinstance(models, list | tuple) else [models]
        given = [(_name_of(model), model) for model in several]
    if not 1 <= len(given) <= MAX_MODELS:
        raise InputError(f"one report compares from 1 to {MAX_MODELS} models, not {len(given):,}")
    named: dict[str, Any] = {}
    for name, model in given:
        free = (one for number in range(2, MAX_MODELS + 2) if (one := f"{name} ({number})") not in named)
        named[next(free) if name in named else name] = model
    return named


def _name_of(model: Any) -> str:
    """A path's last part alone, since a report is made to be passed on."""
    if isinstance(model, str | Path):
        return Path(model).absolute().name
    return type(model).__name__ if hasattr(model, "encode") else "vectors"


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
        for name, description, figure in draw_figures(outcome.analysis):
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
