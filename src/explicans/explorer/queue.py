"""How a request gets at the models: it waits in their queue, and their warnings go into a header."""

import asyncio
import json
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from threading import Event, get_ident
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Request, Response

from explicans.explorer.models import ServedModels
from explicans.explorer.projection import Projection
from explicans.text.errors import ExplicansWarning
from explicans.text.limits import MAX_WAITING

T = TypeVar("T")

_MOST_WARNINGS = 5  # clients refuse a long header


class RequestQueue:
    """The queue as one request sees it. If its client goes, its job is dropped, or stopped where it runs."""

    def __init__(self, request: Request, response: Response) -> None:
        self.models: ServedModels = request.app.state.models
        self._request, self._response, self._abandoned = request, response, Event()

    async def run(self, job: Callable[[ServedModels], T]) -> T:
        def watched() -> tuple[T, list[str]]:
            recording = warnings.catch_warnings(record=True, action="always", category=ExplicansWarning)
            with _interruptible(self._abandoned), recording as caught:
                result = job(self.models)
            return result, [str(one.message) for one in caught if issubclass(one.category, ExplicansWarning)]

        result, notes = await self._result(lambda: self.models.worker.submit(watched))
        if notes := list(dict.fromkeys(notes)):
            if len(notes) > _MOST_WARNINGS:
                notes[_MOST_WARNINGS:] = [f"and {len(notes) - _MOST_WARNINGS:,} more"]
            self._response.headers["Explicans-Warnings"] = json.dumps(notes)
        return result

    async def projection(self) -> Projection:
        return await self._result(self.models.projection)

    async def _result(self, submit: Callable[[], Future[T]]) -> T:
        if self.models.waiting >= MAX_WAITING:
            raise HTTPException(429, f"the queue is full; the limit is {MAX_WAITING} waiting requests")
        answer, disconnection = asyncio.wrap_future(submit()), asyncio.create_task(self._disconnection())
        disconnection.add_done_callback(lambda _: answer.cancel())  # which takes a job out of the queue
        self.models.waiting += 1
        try:
            await asyncio.wait([answer])
            if answer.cancelled():
                self._abandoned.set()
                raise HTTPException(499, "the client has gone")
            return answer.result()
        finally:
            disconnection.cancel()
            self.models.waiting -= 1

    async def _disconnection(self) -> None:
        while (await self._request.receive())["type"] != "http.disconnect":
            pass


@contextmanager
def _interruptible(abandoned: Event) -> Iterator[None]:
    """Once `abandoned` is set, this thread's next call of any network's layer raises."""
    from torch.nn.modules.module import register_module_forward_pre_hook

    thread = get_ident()

    def check(*_: object) -> None:
        if abandoned.is_set() and get_ident() == thread:
            raise CancelledError

    with register_module_forward_pre_hook(check):
        yield


Queue = Annotated[RequestQueue, Depends()]
