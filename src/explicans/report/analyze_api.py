"""`explicans.analyze`, which the command of that name calls too."""

import json
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Literal

from explicans.batch.progress import progress as bars
from explicans.probes import Tagger
from explicans.probes.cluster_membership import ClusterLike
from explicans.report.folder import claimed_folder, read_results, results_json, write_report
from explicans.report.projector import write_projector
from explicans.studies.analysis.budget import CASES, FLUENCY, Plan
from explicans.studies.analysis.dataset import Source
from explicans.studies.analysis.own_factors import Asked
from explicans.studies.analysis.run import run_analysis
from explicans.studies.evaluation import Progress
from explicans.text.errors import InputError, quoted
from explicans.text.limits import MAX_MODELS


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
    progress: Progress | None = None,
    factors: Asked = (),
    cases: int = CASES,
    skip: str | Iterable[str] = (),
    fluency: str = FLUENCY,
    relatedness: str | Path | None = None,
    redraw: str | Path | None = None,
) -> dict[str, Any]:
    """Measures latent spaces side by side, and returns what results.json holds. `output` gets the report.

    `models` is one model, a list, or a dictionary by name. Each is a name, a folder, a .npy file, an array
    [N, D], or any object with `encode`. `corpus` is a file, a corpus's name or a list of sentences.

    `factors` are columns of the corpus, or a dictionary with a label for each of its rows. `cases` and `skip`
    bound the decoding. `redraw` is an earlier results.json, whose report is written again without any model.
    """
    if figures not in ("svg", "png"):
        raise InputError(f"figures are saved as svg or png, not {quoted(figures)}")
    if clusters is not None and len(clusters) != 2:
        raise InputError("clusters must be two, as in (('V', 'cause'), ('V', 'mean'))")
    named, folder = _named(models), None if output is None else Path(output).expanduser()
    if redraw is not None and (
        list(named) != ["slots"] or not isinstance(corpus, str) or corpus != "science-facts" or factors
    ):
        raise InputError("a report is redrawn from its results alone, so give no model, corpus or factor")
    with claimed_folder(folder) if folder else nullcontext(), bars() as shown:
        progress = progress or shown
        if redraw is not None:
            outcome, (analysis, results) = None, read_results(Path(redraw).expanduser())
        else:
            plan = Plan(cases, skip, fluency, relatedness)
            outcome = run_analysis(
                named, corpus, factors, plan, clusters, tagger, encoding, device, seed, progress
            )
            analysis, results = outcome.analysis, results_json(outcome.analysis)
        if folder:
            write_report(folder, analysis, results, figures == "png", progress)
            if outcome:
                write_projector(folder / "projector", outcome)
    return dict(json.loads(results))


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
