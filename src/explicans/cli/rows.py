"""What the commands that take rows share: their options, and the way from the input to the output."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any

from typer import Option

from explicans.batch.items import Item, Items, Results, Row, T, U, output_rows
from explicans.batch.streaming import Job, stream
from explicans.cli import options
from explicans.cli.option_checks import is_given, refuse_unused
from explicans.cli.printing import progress, refuse_two_formats, show, tell, write
from explicans.io.tables import BadRow
from explicans.text.errors import InputError

ToRows = Callable[[U], Iterable[Row]]
Display = Callable[[Item[T], U], None]
_KEEP_GOING = "Write a bad row with its fault in the column error, go on, and exit with status 1."


@dataclass(frozen=True, kw_only=True)
class RowOptions:
    source: options.Input = None
    output: options.Output = None
    as_json: options.Json = False
    keep_going: Annotated[bool, Option("--keep-going", help=_KEEP_GOING)] = False
    encoding: options.Encoding = None
    model: options.Model = None
    device: options.Device = "auto"

    @property
    def counts_rows(self) -> bool:
        """Whether a bar counts the rows. Results printed to the terminal would break it up."""
        return bool(self.output) or not sys.stdout.isatty()

    def require_one(self, arguments: object, what: str, reads_files: bool = False) -> None:
        """Arguments or a file, and no option that only the other would use."""
        if bool(arguments) == bool(self.source):
            raise InputError(f"give {what}, or a file with -i" + (", but not both" if self.source else ""))
        if not self.source:
            refuse_unused("without -i", "--keep-going")
            if not (reads_files or is_given("--corpus") or is_given("--facts")):
                refuse_unused("where no file is read", "--encoding")


def row_command(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of the command's first parameter, a `RowOptions`, as options of the command."""
    first, *others = inspect.signature(command).parameters.values()
    fields = inspect.signature(first.annotation).parameters

    @wraps(command)
    def spread(**given: Any) -> None:
        command(first.annotation(**{name: given.pop(name) for name in fields}), **given)

    parameters = sorted([*fields.values(), *others], key=lambda param: param.kind)  # keyword-only ones last
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {param.name: param.annotation for param in parameters}
    return spread


@contextmanager
def streamed(asked: RowOptions, items: Items[T], job: Job[T, U], fate: str = "") -> Iterator[Results[T, U]]:
    """`stream`, with progress shown and bad rows counted. `fate` is theirs where no column can tell of it."""
    fate = fate or ("" if asked.output or asked.as_json else "left out")
    done = bad = 0

    def counted(results: Results[T, U]) -> Results[T, U]:
        nonlocal done, bad
        with progress(shown=asked.counts_rows) as report:
            report("rows", 0, None)
            for done, outcome in enumerate(results, 1):
                if isinstance(outcome, BadRow):
                    bad += 1
                    if fate or bad == 1:
                        tell(f"{'bad' if fate else 'first bad'} row: {outcome.error}", "yellow")
                report("rows", done, None)
                yield outcome

    def resuming(folder: object) -> None:
        tell(f"resuming with the results kept in {folder}")

    refuse_two_formats(asked.output)
    with stream(items, job, asked.output, asked.keep_going, resuming) as results:
        yield counted(results)
    if bad:
        raise InputError(f"bad rows: {bad:,} of {done:,}, {fate or 'with the faults in the column error'}")


def deliver(
    asked: RowOptions, results: Results[T, U], rows: ToRows[U], display: Display[T, U], apart: bool = False
) -> None:
    """A file gets each result's `rows`. A person is shown it whole, and if `apart`, after an empty line."""
    if asked.output or asked.as_json:
        write(output_rows(results, rows, asked.keep_going), asked.output, asked.source)
        return
    for number, (item, result) in enumerate(row for row in results if not isinstance(row, BadRow)):
        if number and apart:
            show()
        display(item, result)
