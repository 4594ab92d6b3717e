from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from rich.console import Console
from rich.markup import escape
from typer import Argument, Option

from explicans.cli import options
from explicans.cli.latent import BUILT_IN
from explicans.cli.printing import plain, progress, show, tell
from explicans.cli.role_options import cluster_of
from explicans.corpora.vectors import is_npy
from explicans.text.errors import InputError

if TYPE_CHECKING:
    from explicans.studies.evaluation import Progress

_MODEL = "A VAE, an explainer or a sentence-transformers model; may be repeated. By default, slots."


def analyze(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Gets report.html and the rest.")],
    corpus: Annotated[
        str, Argument(metavar="[CORPUS]", help="Sentences or labelled pairs: a file, folder or corpus name.")
    ] = BUILT_IN,
    model: Annotated[list[str] | None, Option("--model", metavar="MODEL", help=_MODEL)] = None,
    vectors: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A .npy with a row for each of the corpus's; may be repeated."),
    ] = None,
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
    if (origin is None) != (goal is None):
        raise InputError("--from and --to go together, as in --from V=cause --to V=mean")
    clusters = (
        None if origin is None or goal is None else (cluster_of(origin, "--from"), cluster_of(goal, "--to"))
    )
    if wrong := [path for path in vectors or () if not is_npy(path)]:
        raise InputError(f"--vectors takes a .npy file, as numpy.save writes one, not {wrong[0]}")
    from explicans.report.analyze import analyze as run

    with _stages() as report:
        results = run(
            [*(model or ()), *(vectors or ())] or "slots",
            corpus,
            output,
            clusters=clusters,
            figures=figures,
            tagger=tagger,
            encoding=encoding,
            device=device,
            seed=seed,
            progress=report,
        )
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
