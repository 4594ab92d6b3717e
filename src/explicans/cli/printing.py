"""Results go to standard output; progress and warnings go to standard error."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn
from rich.text import Text

from explicans.batch.items import Row as Row
from explicans.corpora.writing import write_table
from explicans.probes import changed_words

_CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
)  # the last ones reorder a line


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
    Console(soft_wrap=True).print(line)


def tell(message: object, style: str = "") -> None:
    Console(stderr=True, soft_wrap=True).print(plain(message, style))


def emit(
    rows: Iterable[Row],
    display: Callable[[Row], None],
    output: Path | None,
    as_json: bool,
    source: str | None = None,
) -> None:
    """Rows into a file, as JSON Lines, or for a person to read."""
    if output or as_json:
        write(rows, output, source)
    else:
        for row in rows:
            display(row)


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
        tasks: dict[str, TaskID] = {}

        def report(task: str, done: int, total: int | None) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task, total=total)
            bars.update(tasks[task], completed=done, total=total)

        yield report
