"""What a request is having done, how far it has come, and the threads that do it."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Stage(NamedTuple):
    doing: str = ""
    done: int = 0
    total: int | None = None  # None where it cannot be known beforehand


class Work:
    def __init__(self) -> None:
        self.stage, self.abandoned = Stage(), Event()
        self.lane: Lane | None = None

    def report(self, doing: str, done: int = 0, total: int | None = None) -> None:
        """Each report is also a place to stop."""
        self.stop_if_abandoned()
        self.stage = Stage(doing, done, total)

    def stop_if_abandoned(self) -> None:
        if self.abandoned.is_set():
            raise CancelledError

    def progress(self) -> dict[str, Any]:
        """Its own stage or, while it is `waiting`, that of the work in its way."""
        running = (self.lane and self.lane.current) or self
        return {"waiting": running is not self, **running.stage._asdict()}


class Lane(ThreadPoolExecutor):
    """One thread, which takes jobs in the order of asking."""

    def __init__(self, name: str) -> None:
        super().__init__(1, name)
        self.current: Work | None = None

    def begin(self, work: Work, job: Callable[[], T]) -> Future[T]:
        def run() -> T:
            self.current = work
            try:
                return job()
            finally:
                self.current = None

        work.lane = self
        return self.submit(run)

    @contextmanager
    def doing(self, what: str) -> Iterator[None]:
        """An interlude in the current job, whoever's it is."""
        work = self.current or Work()
        before = work.stage
        work.report(what)
        try:
            yield
        finally:
            work.stage = before
