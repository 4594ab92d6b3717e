from pathlib import Path
from typing import Annotated, Any, Literal

from rich.console import Console
from rich.markup import escape
from typer import Argument, Option

import explicans
from explicans.cli import options
from explicans.cli.latent_inputs import BUILT_IN
from explicans.cli.option_checks import refuse_unused
from explicans.cli.options import cluster_of
from explicans.cli.printing import plain, progress, show, tell
from explicans.io.vectors import is_npy
from explicans.text.errors import InputError

_CORPUS = "Sentences or labelled pairs: a file, folder or corpus name."
_VECTORS = "A .npy with a row for each of the corpus's; may be repeated."
_MODEL = "A VAE, an explainer or a sentence-transformers model; may be repeated. By default, slots."
_FACTOR = "A column of the corpus, such as topic or tense, to measure beside the roles; may be repeated."
_CASES = (
    "Sentences in each test of meaning. All decoding scales with it: about 45 sentences a case and model."
)
_SKIP = "Leave out control, meaning, fluency, arithmetic or steering; may be repeated."
_RATED = "Pairs rated for relatedness, such as SICK, as a further test of meaning."
_REDRAW = "An earlier results.json: write its report, tables and figures again, and run no model."


def analyze(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Gets report.html and the rest.")],
    corpus: Annotated[str, Argument(metavar="[CORPUS]", help=_CORPUS)] = BUILT_IN,
    model: Annotated[list[str] | None, Option("--model", metavar="MODEL", help=_MODEL)] = None,
    vectors: Annotated[list[Path] | None, Option(metavar="FILE", help=_VECTORS)] = None,
    origin: Annotated[
        str | None, Option("--from", metavar="ROLE=LEMMA", help="A cluster to separate and steer from.")
    ] = None,
    goal: Annotated[str | None, Option("--to", metavar="ROLE=LEMMA", help="The other, or topic=N.")] = None,
    figures: Annotated[Literal["svg", "png"], Option(help="png adds PNG to SVG and PDF.")] = "svg",
    tagger: Annotated[
        str | None, Option(metavar="MODEL", help="A tagger other than the bundled one.")
    ] = None,
    encoding: options.Encoding = None,
    device: options.Device = "auto",
    seed: options.Seed = 0,
    factor: Annotated[options.Repeated, Option(metavar="COLUMN", help=_FACTOR)] = None,
    cases: Annotated[int, Option(metavar="N", min=20, help=_CASES)] = 100,
    skip: Annotated[options.Repeated, Option(metavar="PART", help=_SKIP)] = None,
    fluency: Annotated[
        str, Option(metavar="MODEL", help="The language model that scores fluency.")
    ] = "distilbert/distilgpt2",
    relatedness: Annotated[Path | None, Option(metavar="FILE", help=_RATED)] = None,
    redraw: Annotated[Path | None, Option(metavar="FILE", help=_REDRAW)] = None,
) -> None:
    """Measure latent spaces side by side, each score against its chance, and write a report."""
    if redraw:
        measuring = "--from --to --tagger --encoding --device --seed --cases --skip --fluency --relatedness"
        refuse_unused("with --redraw, which measures nothing", *measuring.split())
    for part, option in (("fluency", "--fluency"), ("meaning", "--relatedness")):
        if part in (skip or ()):
            refuse_unused(f"with --skip {part}", option)
    clusters = None
    if origin is not None and goal is not None:
        clusters = cluster_of(origin, "--from"), cluster_of(goal, "--to")
    elif origin is not None or goal is not None:
        raise InputError("--from and --to go together, as in --from V=cause --to V=mean")
    if wrong := [path for path in vectors or () if not is_npy(path)]:
        raise InputError(f"--vectors takes a .npy file, as numpy.save writes one, not {wrong[0]}")
    models = [*(model or ()), *(vectors or ())] or "slots"
    with progress() as bars:

        def report(task: str, done: int, total: int) -> None:
            if not done and not Console(stderr=True).is_terminal:
                tell(task)  # this takes minutes, so a log gets a line as each stage starts
            bars(escape(plain(task).plain), done, total)  # a task holds a model's name

        results = explicans.analyze(
            models,
            corpus,
            output,
            clusters=clusters,
            figures=figures,
            tagger=tagger,
            encoding=encoding,
            device=device,
            seed=seed,
            progress=report,
            factors=factor or (),
            cases=cases,
            skip=skip or (),
            fluency=fluency,
            relatedness=relatedness,
            redraw=redraw,
        )
    _print_findings(results)
    tell(f"wrote {output / 'report.html'}, with its tables and figures beside it")


def _print_findings(results: dict[str, Any]) -> None:
    for note in results["notes"]:
        tell(f"note: {note}")
    for measured in results["models"]:
        show(plain(measured["name"], "bold"), *(plain(f"  ({text})", "dim") for text in measured["caveats"]))
        for finding in measured["findings"]:
            show(f"  {finding['subject']}: {finding['text']}")
        if measured["skipped"]:
            show(plain(f"  Skipped: {', '.join(measured['skipped'])}. The report says why.", "dim"))
    if rankings := results.get("rankings"):
        tests = f" by paired tests, with Holm's correction for {len(results['comparisons']):,}"
        show(plain("Compared", "bold"), plain(tests, "dim"))
        for ranking in rankings:
            if ranking["text"]:
                show(f"  {ranking['question']}: {ranking['text']}")
        if tied := [ranking["question"].lower() for ranking in rankings if not ranking["text"]]:
            show(f"  No difference shown: {', '.join(tied)}.")
