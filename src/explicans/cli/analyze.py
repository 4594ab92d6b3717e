from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from rich.console import Console
from rich.markup import escape
from typer import Argument, Option

import explicans
from explicans.cli import options
from explicans.cli.latent import BUILT_IN
from explicans.cli.options import cluster_of
from explicans.cli.printing import plain, progress, show, tell
from explicans.corpora.vectors import is_npy
from explicans.text.errors import InputError

if TYPE_CHECKING:
    from explicans.studies.evaluation import Progress

_CORPUS = "Sentences or labelled pairs: a file, folder or corpus name."
_VECTORS = "A .npy with a row for each of the corpus's; may be repeated."
_MODEL = "A VAE, an explainer or a sentence-transformers model; may be repeated. By default, slots."


def analyze(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Gets report.html and the rest.")],
    corpus: Annotated[str, Argument(metavar="[CORPUS]", help=_CORPUS)] = BUILT_IN,
    model: Annotated[list[str] | None, Option("--model", metavar="MODEL", help=_MODEL)] = None,
    vectors: Annotated[list[Path] | None, Option(metavar="FILE", help=_VECTORS)] = None,
    origin: Annotated[
        str | None, Option("--from", metavar="ROLE=LEMMA", help="A cluster to separate and steer from.")
    ] = None,
    goal: Annotated[str | None, Option("--to", metavar="ROLE=LEMMA", help="The other, or topic=N.")] = None,
    figures: Annotated[Literal["svg", "png"], Option(help="How figures are saved beside the page.")] = "svg",
    tagger: Annotated[
        str | None, Option(metavar="MODEL", help="A tagger other than the bundled one.")
    ] = None,
    encoding: options.Encoding = None,
    device: options.Device = "auto",
    seed: options.Seed = 0,
) -> None:
    """Measure latent spaces side by side, each score against its chance, and write a report."""
    clusters = None
    if origin is not None and goal is not None:
        clusters = cluster_of(origin, "--from"), cluster_of(goal, "--to")
    elif origin is not None or goal is not None:
        raise InputError("--from and --to go together, as in --from V=cause --to V=mean")
    if wrong := [path for path in vectors or () if not is_npy(path)]:
        raise InputError(f"--vectors takes a .npy file, as numpy.save writes one, not {wrong[0]}")
    models = [*(model or ()), *(vectors or ())] or "slots"
    run = partial(explicans.analyze, clusters=clusters, figures=figures, tagger=tagger, seed=seed)
    with _stages() as report:
        results = run(models, corpus, output, encoding=encoding, device=device, progress=report)
    for note in results["notes"]:
        tell(f"note: {note}")
    for measured in results["models"]:
        show(plain(measured["name"], "bold"), *(plain(f" {text}", "dim") for text in measured["caveats"]))
        for finding in measured["findings"]:
            show(f"  {finding['subject']}: {finding['text']}")
        if measured["skipped"]:
            show(plain(f"  Skipped: {', '.join(measured['skipped'])}. The report says why.", "dim"))
    tell(f"wrote {output / 'report.html'}")


@contextmanager
def _stages() -> Iterator["Progress"]:
    """Bars on a terminal. This takes minutes, so a log gets a line as each stage starts."""
    logged = not Console(stderr=True).is_terminal
    with progress() as bars:

        def report(task: str, done: int, total: int) -> None:
            if logged and not done:
                tell(task)
            bars(escape(plain(task).plain), done, total)  # a task holds a model's name

        yield report
