"""Results go to standard output; progress and warnings go to standard error."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from explicans.batch.items import Row as Row
from explicans.cli.option_checks import refuse_unused
from explicans.io.writing import cause_of, write_table
from explicans.probes import changed_words

# Those from U+202A on reorder a line.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class _Output(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1 there and then, which under --strict is a verdict."""
        raise BrokenPipeError(errno.EPIPE, "the output's pipe was closed")


def plain(text: object, style: str = "") -> Text:
    """A user's text as text: neither markup nor a terminal's escape codes take effect."""
    return Text(_CONTROL.sub(lambda found: repr(found[0])[1:-1], str(text)), style)


def marked(before: str, after: str) -> Text:
    """`after`, with new words as [words], and words that went with nothing in their place as [-words-]."""
    if not after.strip():
        return written(after)
    runs = changed_words(before, after)
    parts = []
    for (words, change), (_, following) in zip(runs, [*runs[1:], ("", "same")], strict=True):
        if change == "same":
            parts.append(plain(words))
        elif change == "added":
            parts.append(plain(f"[{words}]", "bold green"))
        elif following != "added":
            parts.append(plain(f"[-{words}-]", "dim red"))
    return Text(" ").join(parts)


def written(text: str) -> Text:
    return plain(text) if text.strip() else plain("(empty)", "dim")


def show(*parts: Text | str) -> None:
    line = Text.assemble(*(plain(part) if isinstance(part, str) else part for part in parts))
    _Output(soft_wrap=True).print(line)


def tell(message: object, style: str = "") -> None:
    Console(stderr=True, soft_wrap=True).print(plain(message, style))


def tell_error(error: Exception) -> None:
    if isinstance(error, OSError):
        tell(f"error: {f'{error.filename}: ' if error.filename else ''}{cause_of(error)}", "red")
        try:
            sys.stdout.flush()
        except OSError:  # or Python would try again as it ends, and change the exit status
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    else:
        tell(f"error: {error}", "red")


def emit(
    rows: Iterable[Row],
    display: Callable[[Row], None],
    output: Path | None,
    as_json: bool,
    source: str | None = None,
) -> None:
    """Rows into a file, as JSON Lines, or for a person to read."""
    refuse_two_formats(output)
    if output or as_json:
        write(rows, output, source)
    else:
        for row in rows:
            display(row)


def refuse_two_formats(output: Path | None) -> None:
    if output and str(output) != "-":
        refuse_unused("with -o, whose ending gives the format", "--json")


def write(rows: Iterable[Row], output: Path | None, source: str | None = None) -> None:
    count = write_table(output, rows, source=source)
    if output and str(output) != "-":
        tell(f"wrote {count:,} {'row' if count == 1 else 'rows'} to {output}")


@contextmanager
def progress(shown: bool = True) -> Iterator[Callable[[str, int, int | None], None]]:
    """Gives `report(task, done, total)`, which draws bars on a terminal and nothing elsewhere."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    hidden = not (shown and console.is_terminal)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden) as bars:
        bar_of = cache(bars.add_task)
        yield lambda task, done, total: bars.update(bar_of(task, total=None), completed=done, total=total)
