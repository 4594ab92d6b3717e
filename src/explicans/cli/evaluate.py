from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from explicans.cli import options
from explicans.cli.allocator import release_freed_memory
from explicans.cli.option_checks import refuse_unused
from explicans.cli.printing import Row, emit, plain, progress, show, tell
from explicans.corpora.catalog import locate
from explicans.io.writing import refuse_overwrite
from explicans.models import unwrap
from explicans.text.errors import InputError

_FEW_ROWS = 30  # the usual rule of thumb, below which a percentile bootstrap covers well under 95%
_KINDS = {  # of model that each option bears on
    "--likelihood-rows": "explainer vae concluder",
    "--importance-samples": "explainer vae",
    "--faithfulness-rows": "explainer table",
    "--checked-rows": "explainer prover",
    "--control-rows": "checker",
    "--judge": "explainer table",
    "--fluency": "vae",
    "--relatedness": "vae",
}


def evaluate(
    model: Annotated[
        str,
        Argument(
            metavar="MODEL",
            help="A bundled model's name, a folder, a Hugging Face id, or a table of explanations.",
        ),
    ],
    data: Annotated[options.Repeated, options.DATA] = None,
    split: options.Split = "test",
    rows: options.Rows = None,
    likelihood_rows: Annotated[
        int, Option(min=1, help="The rows on which perplexity and KL are measured.")
    ] = 300,
    importance_samples: Annotated[int, Option(min=1, help="K of the importance-weighted bound.")] = 10,
    faithfulness_rows: Annotated[
        int, Option(min=0, help="The rows for the counterfactual test and highlights; 0 skips faithfulness.")
    ] = 200,
    checked_rows: Annotated[
        int,
        Option(min=0, help="The rows for an explainer's checked reasons or a prover's verdicts; 0 skips."),
    ] = 200,
    control_rows: Annotated[
        int | None, Option(min=1, help="Run a checker's plain control on a seeded sample of this many rows.")
    ] = None,
    judge: options.Judge = None,
    fluency: Annotated[
        str | None,
        Option(
            metavar="MODEL", help="Score a VAE's samples with this language model: distilbert/distilgpt2."
        ),
    ] = None,
    output: options.Output = None,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    device: options.Device = "auto",
    seed: options.Seed = 0,
    relatedness: Annotated[
        Path | None, Option(metavar="FILE", help="Pairs rated for relatedness, such as SICK, for a VAE.")
    ] = None,
) -> None:
    """Score a model. Each figure has its 95% interval and its settings, and each headline one its control."""
    is_table = Path(model).is_file()
    if not data and not is_table:
        raise InputError(f"--data is needed to score a model, and there is no table of explanations {model}")
    paths = [locate(name) for name in data or []]
    refuse_overwrite(output, model if is_table else None, relatedness, *paths)

    def scored() -> Iterator[Row]:  # lazily, so that an output that cannot be written is refused first
        from explicans.models.kinds import load_any
        from explicans.studies import evaluate as studies
        from explicans.studies.evaluation import Settings
        from explicans.studies.outputs import evaluate_outputs

        with progress() as bars:

            def report(task: str, done: int, total: int | None) -> None:
                bars(task, done, total)
                release_freed_memory()

            settings = Settings(
                paths,
                split,
                encoding,
                rows=rows,
                likelihood_rows=likelihood_rows,
                importance_samples=importance_samples,
                judge=judge,
                seed=seed,
                report=report,
                fluency=fluency,
                faithfulness_rows=faithfulness_rows,
                checked_rows=checked_rows,
                control_rows=control_rows,
                relatedness=relatedness,
            )
            loaded = None if is_table else load_any(model, device)
            kind = "table" if loaded is None else unwrap(loaded).recipe.kind
            unused = (option for option, kinds in _KINDS.items() if kind not in kinds.split())
            refuse_unused(f"on {model}, which is of the kind {kind}", *unused)
            if loaded is None:
                evaluation = evaluate_outputs(Path(model), settings, device)
            else:
                evaluation = studies.evaluate(loaded, settings)
        for note in evaluation.notes:
            tell(f"note: {note}")
        if all(score.n < _FEW_ROWS for score in evaluation.scores.values()):
            tell(f"note: on fewer than {_FEW_ROWS} rows the intervals are too narrow, and can have no width")
        yield from ({"name": name, **asdict(score)} for name, score in evaluation.scores.items())

    emit(scored(), display_score, output, as_json, data[0] if data else None)


def display_score(row: Row) -> None:
    low, high = row["interval"]
    chance = "" if row["chance"] is None else f"chance {row['chance']:.3g}  "
    control = f"control {row['control']:.4g} ({row['control_name']})  " if row["control_name"] else ""
    interval = f"[{low:.4g}, {high:.4g}]"
    show(
        f"{row['name']:<33} ",
        plain(f"{row['value']:<8.4g} ", "bold"),
        f"{interval:<20} n={row['n']:<7,} {control}{chance}",
        plain(row["signature"], "dim"),
    )
