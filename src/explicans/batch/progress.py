"""Progress bars for a person who waits at a notebook or a prompt. A program's calls draw nothing."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from tqdm import tqdm

from explicans.batch.streaming import chunks
from explicans.text.errors import InputError
from explicans.text.result_base import Results

T = TypeVar("T")
U = TypeVar("U")

_DELAY = 1.0  # seconds before a bar appears


@contextmanager
def progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """Gives `report(task, done, total)`, which shows the latest task."""
    with ExitStack() as shown:
        bar = None

        def report(task: str, done: int, total: int | None) -> None:
            nonlocal bar
            if bar is None or (bar.desc, bar.total) != (task, total):
                shown.close()
                bar = shown.enter_context(tqdm(desc=task, total=total, delay=_DELAY, leave=False, unit=""))
            bar.update(done - bar.n)

        yield report if _is_watched() else lambda *_: None


def tracked(task: str, run: Callable[[list[T]], Sequence[U]], items: list[T], size: int) -> Results[U]:
    """`run(items)`, which is done `size` at a time where a bar can show it."""
    if len(items) <= size or not _is_watched():
        return Results(run(items))
    found = Results[U]()
    with progress() as report:
        report(task, 0, len(items))
        for chunk in chunks(items, size):
            try:
                found += run(chunk)
            except InputError:  # numbered within its chunk. Models check all their input before any work
                break
            report(task, len(found), len(items))
    return found if len(found) == len(items) else Results(run(items))


def _is_watched() -> bool:
    return hasattr(sys, "ps1")  # which Python's prompt, IPython and Jupyter's kernel all set
