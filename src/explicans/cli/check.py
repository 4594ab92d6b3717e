import os
import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Argument, Exit, Option

import explicans
from explicans.batch.items import Item, Items, Results, Row, items_of
from explicans.batch.streaming import Job, stream
from explicans.cli.options import Repeated
from explicans.cli.printing import plain, progress, refuse_two_formats, show, tell, tell_error
from explicans.cli.rows import RowOptions, deliver, row_command, streamed
from explicans.corpora.claims import read_cases
from explicans.io.documents import read_document
from explicans.io.formats import EXCEL_CHARACTERS, WRITERS
from explicans.io.opening import name_of
from explicans.io.tables import BadRow
from explicans.io.writing import check_output, claimed, refuse_overwrite, write_text
from explicans.models import unwrap
from explicans.text.checks import (
    SUPPORTED,
    UNVERIFIED,
    Case,
    Claim,
    check_of_row,
    checked_document,
    doubted_runs,
    shown_evidence,
)
from explicans.text.errors import ExplicansError, InputError, quoted
from explicans.text.limits import MAX_CHECKED, MAX_SOURCE, checked_text

_COLOURS = {"supported": "green", "contradicted": "red", "unverified": "yellow"}
_PAGES = (".html", ".htm")
CHUNK = 16  # rows, between which progress is kept
_WRITES = "Write an .html report, or a .csv, .tsv, .jsonl, .parquet or .xlsx file."
_CLAIM = "Check this, in place of a TEXT_FILE; may be repeated."
_STRICT = "Exit with status 1 unless all is supported, and with 2 after an error."


@dataclass(frozen=True, kw_only=True)
class CheckOptions(RowOptions):
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help=_WRITES)] = None

    @property
    def ending(self) -> str:
        return self.output.suffix.lower() if self.output else ""


@row_command
def check(
    asked: CheckOptions,
    source_file: Annotated[
        str | None,
        Argument(metavar="SOURCE_FILE", help="Text, Markdown, HTML, Word or PDF; - is standard input."),
    ] = None,
    text_file: Annotated[
        str | None, Argument(metavar="TEXT_FILE", help="What to check against it, of the same kinds.")
    ] = None,
    claims: Annotated[Repeated, Option("--claim", metavar="TEXT", help=_CLAIM)] = None,
    question: Annotated[
        str | None, Option(metavar="TEXT", help="The question that the text answers.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help=_STRICT)] = False,
) -> None:
    """Say which claims of a text its source supports, and why.

    A file given with -i is a table with the columns source and claim, and perhaps question. Its other columns
    are kept in the output.
    """
    with _errors_apart(strict):
        asked.require_one(source_file is not None, "a source and a text", reads_files=True)
        refuse_two_formats(asked.output)
        if asked.output and str(asked.output) != "-":
            check_output(asked.output, [*_PAGES, *WRITERS], asked.source)
            refuse_overwrite(asked.output, source_file, text_file)
        if source_file is not None:
            items = _given(asked, source_file, text_file, claims or [], question)
            title = f"{name_of(text_file) if text_file else 'a claim'} against {name_of(source_file)}"
            supported = _check(asked, items, title)
        elif claims or question is not None:
            raise InputError("--claim and --question go with a SOURCE_FILE; a table has columns for them")
        else:
            rows = read_cases(str(asked.source), encoding=asked.encoding, keep_going=True)
            table = items_of(rows, lambda read: Item(read[1], {}, read[0].cells, read[0].place))
            supported = _check(asked, table, name_of(str(asked.source)))
    if strict and not supported:
        raise Exit(1)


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
    asked: CheckOptions, source_file: str, text_file: str | None, claims: list[str], question: str | None
) -> list[Item[Case]]:
    if (text_file is None) != bool(claims):
        both = ", but not both" if claims else "; a table of sources and claims goes after -i"
        raise InputError(f"give a TEXT_FILE or --claim TEXT{both}")
    if source_file == text_file == "-":
        raise InputError("standard input can be the source or the text, but not both")
    if text_file is None:
        places = [
            f"--claim {number}" if len(claims) > 1 else "--claim" for number in range(1, len(claims) + 1)
        ]
        texts = [checked_document(claim, "the claim", MAX_CHECKED) for claim in claims]
    else:
        places = [name_of(text_file)]
        texts = [_read(text_file, MAX_CHECKED, asked.encoding, "a claim itself goes after --claim", True)]
    question = None if question is None else checked_text(question, "the question")
    source = _read(source_file, MAX_SOURCE, asked.encoding, "the source must be in a file, or piped in as -")
    if asked.ending == ".xlsx" and max(map(len, [source, *texts])) > EXCEL_CHARACTERS:
        raise InputError(
            f"an Excel cell holds {EXCEL_CHARACTERS:,} characters; write .html or .jsonl instead"
        )
    # The row repeats both texts, since its offsets count in them and not in a PDF's or a page's bytes.
    asking = {"question": question} if question else {}
    return [
        Item(Case(source, text, question, place=place), {"source": source, "claim": text, **asking}, {})
        for text, place in zip(texts, places, strict=True)
    ]


def _read(path: str, limit: int, encoding: str | None, advice: str, list_struck: bool = False) -> str:
    if path.startswith(("http://", "https://")):
        raise InputError(f"{quoted(path)} is an address; save the page, and give the file")
    if " " in path and not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a long name
        raise InputError(f"{quoted(path)} does not exist; {advice}")
    return read_document(path, limit, encoding, list_struck)


def _check(asked: CheckOptions, items: Items[Case], title: str) -> bool:
    """Whether all is supported. Results kept from an earlier run count too."""
    pipeline = cache(lambda: unwrap(explicans.Checker.load(asked.model, device=asked.device)))
    labels: set[str] = set()

    def run(cases: Sequence[Case]) -> list[Row]:
        with progress(shown=not (asked.source and asked.counts_rows)) as report:
            report("loading", 0, None)
            model = pipeline()
            report("loading", 1, 1)
            return [asdict(found) for found in model.check(list(cases), report)]

    def noted(results: Results[Case, Row]) -> Results[Case, Row]:
        for one in results:
            if not isinstance(one, BadRow):
                labels.add(one[1]["label"])
            yield one

    job = Job(run, CHUNK, lambda: pipeline().manifest)
    as_page = asked.ending in _PAGES
    fate = "listed in the report" if as_page else ""
    # A lone document has no rows to count, and `run` draws its bars.
    with streamed(asked, items, job, fate) if asked.source else stream(items, job) as results:
        if asked.output and as_page:
            with claimed(asked.output):
                _write_page(asked.output, noted(results), title)
        else:
            deliver(asked, noted(results), lambda row: [row], _display, apart=True)
    return labels == {SUPPORTED}


def _write_page(output: Path, results: Results[Case, Row], title: str) -> None:
    from explicans.report.checks import Checked, check_page

    checked, faults = [], []
    for one in results:
        if isinstance(one, BadRow):
            faults.append(str(one.error))
        else:
            item, row = one
            checked.append(Checked(item.value, check_of_row(row), item.place.removeprefix(f"{title}, ")))
    write_text(output, check_page(checked, title, faults))
    tell(f"wrote {output}")


def _display(item: Item[Case], row: Row) -> None:
    found = check_of_row(row)
    if item.place:
        show(plain(item.place, "bold"))
    if item.value.question:
        _line("question", item.value.question)
    several = len(found.claims) > 1
    for claim in found.claims:
        show(plain(f"{claim.label:<14}", f"bold {_COLOURS[claim.label]}"), _marked(claim))
        name = "  nearest" if claim.label == UNVERIFIED else "  evidence"
        for number, passage in enumerate(shown_evidence(claim)):
            _line("" if number else name, f'"{passage.text}"')
        _line("  because", claim.reason)
        if several and claim.unsure:
            show(plain(f"{'  unsure':<14}", "yellow"), plain(f"support {claim.support:.2f}", "dim"))
        if several:
            show()
    for number, passage in enumerate(found.skipped):
        _line("" if number else "not checked", f'"{passage.text}"')
    held = sum(claim.label == SUPPORTED for claim in found.claims)
    count = f"{held} of {len(found.claims)} claims supported; " * several
    verdict = plain(found.label + ", but unsure" * found.unsure, f"bold {_COLOURS[found.label]}")
    show(plain(f"{'verdict':<14}", "dim"), verdict, plain(f"  ({count}support {found.support:.2f})", "dim"))


def _line(name: str, text: str) -> None:
    show(plain(f"{name:<14}", "dim"), " ".join(text.split()))


def _marked(claim: Claim) -> Text:
    """Doubted words stand in [[double brackets]], since single ones are common in prose."""
    runs = [(re.sub(r"\s+", " ", words), doubted) for words, doubted in doubted_runs(claim)]
    return Text().join(
        plain(f"[[{words}]]", "bold red") if doubted else plain(words) for words, doubted in runs
    )
