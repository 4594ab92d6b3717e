from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import explicans
from explicans.cli import options
from explicans.cli.evaluate import display_score
from explicans.cli.option_checks import Command, refuse_unused
from explicans.cli.printing import Row, emit, tell, write
from explicans.corpora.catalog import locate
from explicans.corpora.outputs import matching, read_outputs
from explicans.corpora.rating_sheets import blank_row
from explicans.io.writing import refuse_overwrite
from explicans.text.errors import InputError

_MODEL = "An explainer, or a table of any system's answers."
app = Typer(no_args_is_help=True, rich_markup_mode=None, help="ExplCorrect@100: a score by people.")


@app.command(cls=Command)
def export(
    model: Annotated[str, Argument(metavar="MODEL", help=_MODEL)],
    data: options.Data,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The sheet, such as sheet.xlsx.")],
    split: options.Split = "test",
    rows: Annotated[int, Option(min=1, help="How many, from the top of the data.")] = 100,
    fast: options.Fast = False,
    encoding: options.Encoding = None,
    device: options.Device = "auto",
    seed: options.Seed = 0,
) -> None:
    """Write the first pairs and their explanations into a sheet for people to rate."""
    if output.exists():
        raise InputError(f"{output} exists, and may hold someone's ratings; choose another name")

    if Path(model).is_file():
        refuse_unused("with a table of answers", "--fast", "--device", "--seed")

    def sheet() -> Iterator[Row]:
        from explicans.studies.evaluation import Settings
        from explicans.studies.explanations import labelled_pairs

        pairs, read = labelled_pairs(Settings([locate(name) for name in data], split, encoding))
        pairs, answers = pairs[:rows], []
        if Path(model).is_file():
            answered, notes = read_outputs(Path(model), encoding=encoding)
            read.notes += notes
            for pair, matched in zip(pairs, matching(pairs, answered), strict=True):
                if matched is None:
                    raise InputError(f"{model} has no answer to the pair in {pair.place}")
                answers.append((matched.label or "", matched.explanations[0]))
        else:
            found = explicans.Explainer.load(model, device=device).explain(pairs, seed=seed, checked=not fast)
            answers = [(explanation.label, explanation.text) for explanation in found]
        for note in read.notes:
            tell(f"note: {note}")
        for number, (pair, answer) in enumerate(zip(pairs, answers, strict=True), 1):
            yield blank_row(number, pair, *answer)

    write(sheet(), output)
    tell(
        "Rate each explanation: 1 if it gives the right relation for the right reasons, 0 if not, and k of n "
        "if it gives k of the n reasons needed. Then run: explicans ratings score FILE"
    )


@app.command(cls=Command)
def score(
    sheets: Annotated[list[Path], Argument(metavar="SHEET", help="One filled sheet from each person.")],
    output: options.Output = None,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
) -> None:
    """Score sheets that people have rated."""
    from explicans.studies.ratings import score_ratings

    refuse_overwrite(output, *sheets)
    scores = score_ratings(sheets, encoding, seed)
    emit(({"name": name, **asdict(one)} for name, one in scores.items()), display_score, output, as_json)
