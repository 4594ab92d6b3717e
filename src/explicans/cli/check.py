import json
import os
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import explicans
from explicans.batch.items import Item, Items, Results, Row, items_of
from explicans.batch.streaming import Job, stream
from explicans.cli.check_display import display, rate_lines
from explicans.cli.option_checks import refuse_unused
from explicans.cli.options import Repeated, distinct_settings
from explicans.cli.printing import progress, refuse_two_formats, show, tell, tell_error
from explicans.cli.rows import RowOptions, deliver, row_command, streamed
from explicans.corpora.claims import COLUMNS, read_cases
from explicans.io.documents import read_document, read_documents
from explicans.io.opening import name_of
from explicans.io.table_writers import EXCEL_CHARACTERS, WRITERS
from explicans.io.tables import BadRow
from explicans.io.writing import check_output, claimed, refuse_overwrite, write_text
from explicans.metrics.score import Score
from explicans.metrics.verdict_rates import rates, tally
from explicans.models import unwrap
from explicans.text.checks import (
    SUPPORTED,
    Case,
    case_of,
    check_of_row,
    checked_document,
    checked_threshold,
    passages_in,
)
from explicans.text.errors import ExplicansError, InputError, quoted
from explicans.text.limits import MAX_CHECKED, MAX_SOURCE, checked_text

_PAGES = (".html", ".htm")
CHUNK = 16  # rows, between which progress is kept
_WRITES = "Write an .html report, or a .csv, .tsv, .jsonl, .parquet or .xlsx file."
_CLAIM = "Check this, in place of a TEXT_FILE; may be repeated."
_STRICT = "Exit with status 1 if a claim fails or is miscited, and with 2 after an error."
_SOURCE = "A file or folder, in place of SOURCE_FILE; may be repeated. Citations count them from 1."
_COLUMN = "The table's name for source, claim or question, as in claim=reply; may be repeated."
_THRESHOLD = "The support that a claim must exceed; higher is stricter."


@dataclass(frozen=True, kw_only=True)
class CheckOptions(RowOptions):
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help=_WRITES)] = None
    threshold: Annotated[float, Option(help=_THRESHOLD)] = 0.5
    rates: Annotated[Path | None, Option(metavar="FILE", help="Write the rates of each verdict as JSON.")] = (
        None
    )

    @property
    def ending(self) -> str:
        return self.output.suffix.lower() if self.output else ""


@row_command
def check(
    asked: CheckOptions,
    source_file: Annotated[
        str | None,
        Argument(
            metavar="SOURCE_FILE",
            help="Text, Markdown, HTML, Word, PDF, JSON or a folder; - is standard input.",
        ),
    ] = None,
    text_file: Annotated[
        str | None, Argument(metavar="TEXT_FILE", help="What to check against it, of the same kinds.")
    ] = None,
    sources: Annotated[Repeated, Option("--source", metavar="PATH", help=_SOURCE)] = None,
    columns: Annotated[Repeated, Option("--column", metavar="NAME=COLUMN", help=_COLUMN)] = None,
    claims: Annotated[Repeated, Option("--claim", metavar="TEXT", help=_CLAIM)] = None,
    question: Annotated[
        str | None, Option(metavar="TEXT", help="The question that the text answers.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help=_STRICT)] = False,
) -> None:
    """Say which claims of a text its source supports, and why.

    A file given with -i is a table with the columns source and claim, and perhaps question, or a log from
    RAGAS, DeepEval or LangChain. Its other columns are kept in the output.
    """
    with _errors_apart(strict):
        if not sources:
            sources = [] if source_file is None else [source_file]
        elif text_file is None:
            text_file = source_file
        else:
            raise InputError("with --source, give one file: the text. Repeat --source for each source")
        asked.require_one(sources, "a source and a text", reads_files=True)
        checked_threshold(asked.threshold)
        refuse_two_formats(asked.output)
        if asked.output and str(asked.output) != "-":
            check_output(asked.output, [*_PAGES, *WRITERS], asked.source)
            refuse_overwrite(asked.output, *sources, text_file)
        if asked.rates:
            check_output(asked.rates, [".json"], asked.source)
            refuse_overwrite(asked.rates, *sources, text_file)
        if sources:
            refuse_unused("without -i", "--column")
            items = _given(asked, sources, text_file, claims or [], question)
            against = ", ".join(map(name_of, sources))
            title = f"{name_of(text_file) if text_file else 'a claim'} against {against}"
        elif claims or question is not None:
            raise InputError("--claim and --question go with a SOURCE_FILE; a table has columns for them")
        else:
            table = str(asked.source)
            rows = read_cases(table, _names(columns or []), encoding=asked.encoding, keep_going=True)
            items = items_of(rows, lambda read: Item(read[1], {}, read[0].cells, read[0].place))
            title = name_of(table)
        passes = _check(asked, items, title)
    if strict and not passes:
        raise Exit(1)


def _names(settings: list[str]) -> dict[str, str]:
    names = {}
    for setting in distinct_settings(settings):
        name, _, column = (part.strip() for part in setting.partition("="))
        if name.lower() not in [known.name for known in COLUMNS] or not column:
            raise InputError(f"--column takes source=, claim= or question= and a name, not {quoted(setting)}")
        names[name.lower()] = column
    return names


@contextmanager
def _errors_apart(strict: bool) -> Iterator[None]:
    """Under --strict, status 1 is a verdict. So an error has 2, as with grep and diff."""
    try:
        yield
    except Exception as error:
        if not strict:
            raise
        if isinstance(error, ExplicansError | OSError):
            tell_error(error)
        else:
            traceback.print_exc()
        raise Exit(2) from None


def _given(
    asked: CheckOptions, sources: list[str], text_file: str | None, claims: list[str], question: str | None
) -> Items[Case]:
    if (text_file is None) != bool(claims):
        both = ", but not both" if claims else "; a table of sources and claims goes after -i"
        raise InputError(f"give a TEXT_FILE or --claim TEXT{both}")
    if [*sources, text_file].count("-") > 1:
        raise InputError("standard input can be the source or the text, but not both")
    if text_file is None:
        places = [f"--claim {at + 1}" for at in range(len(claims))] if len(claims) > 1 else ["--claim"]
        texts = [checked_document(claim, "the claim", MAX_CHECKED) for claim in claims]
    else:
        places = [name_of(text_file)]
        _refuse_non_file(text_file, "a claim itself goes after --claim")
        texts = [read_document(text_file, MAX_CHECKED, asked.encoding, list_struck=True)]
    question = None if question is None else checked_text(question, "the question")
    for path in sources:
        _refuse_non_file(path, "the source must be in a file, or piped in as -")
    documents = read_documents(sources, MAX_SOURCE, asked.encoding)
    names = tuple(documents) if len(documents) > 1 else ()
    source = list(documents.values()) if names else passages_in(*documents.values())
    if asked.ending == ".xlsx" and max(len(str(source)), *map(len, texts)) > EXCEL_CHARACTERS:
        raise InputError(
            f"an Excel cell holds {EXCEL_CHARACTERS:,} characters; write .html or .jsonl instead"
        )
    # The row repeats both texts, since its offsets count in them and not in a PDF's or a page's bytes.
    more = {name: value for name, value in (("question", question), ("files", list(names))) if value}
    return [
        Item(
            replace(case_of(source, text, question, place), names=names),
            {"source": source, "claim": text, **more},
            {},
        )
        for text, place in zip(texts, places, strict=True)
    ]


def _refuse_non_file(path: str, advice: str) -> None:
    if path.startswith(("http://", "https://")):
        raise InputError(f"{quoted(path)} is an address; save the page, and give the file")
    if " " in path and not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a long name
        raise InputError(f"{quoted(path)} does not exist; {advice}")


def _check(asked: CheckOptions, items: Items[Case], title: str) -> bool:
    """Whether every text passes. Results kept from an earlier run count too."""
    pipeline = cache(lambda: unwrap(explicans.Checker.load(asked.model, device=asked.device)))
    tallies, failed = list[list[int]](), list[bool]()

    def run(cases: Sequence[Case]) -> list[Row]:
        with progress(shown=not (asked.source and asked.counts_rows)) as report:
            report("loading", 0, None)
            model = pipeline()
            report("loading", 1, 1)
            return [asdict(found) for found in model.check(list(cases), report, asked.threshold)]

    def note(_: Item[Case], row: Row) -> None:
        found = check_of_row(row)
        tallies.append(tally(found))
        failed.append(not found.passes)

    job = Job(run, CHUNK, lambda: (pipeline().manifest, asked.threshold), note=note)
    as_page = asked.ending in _PAGES
    fate = "listed in the report" if as_page else ""
    # A lone document has no rows to count, and `run` draws its bars.
    with streamed(asked, items, job, fate) if asked.source else stream(items, job) as results:
        if asked.output and as_page:
            with claimed(asked.output):
                _write_page(asked.output, results, title)
        else:
            deliver(asked, results, lambda row: [row], display, apart=True)
        if tallies and (asked.source or asked.rates):
            _give_rates(asked, rates(tallies))
    return not any(failed)


def _give_rates(asked: CheckOptions, found: dict[str, dict[str, Score]]) -> None:
    if asked.source and found["answers"][SUPPORTED].n > 1:
        table = "\n".join(rate_lines(found))
        if asked.output or asked.as_json:
            tell(table)
        else:
            show("\n", table)
    if asked.rates:
        figures = {
            unit: {"n": scores[SUPPORTED].n}
            | {name: {"rate": score.value, "interval": score.interval} for name, score in scores.items()}
            for unit, scores in found.items()
        }
        write_text(asked.rates, [json.dumps({"threshold": asked.threshold, **figures}, indent=1), "\n"])


def _write_page(output: Path, results: Results[Case, Row], title: str) -> None:
    from explicans.report.checks import Checked, check_page

    checked, faults = [], []
    for outcome in results:
        if isinstance(outcome, BadRow):
            faults.append(str(outcome.error))
        else:
            item, row = outcome
            checked.append(Checked(item.value, check_of_row(row), item.place.removeprefix(f"{title}, ")))
    write_text(output, check_page(checked, title, faults))
    tell(f"wrote {output}")
