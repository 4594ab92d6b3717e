"""Clients that go before their answer. Events fix the order of things; timeouts only end a failing test."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Event
from types import SimpleNamespace

import pytest

from explicans import Explainer
from explicans.explorer.queue import RequestQueue

PAIR = {"premise": "the dog runs", "hypothesis": "an animal runs"}
PATIENCE = 120


@pytest.fixture
def served(serving, trained):
    with serving({"explainer": str(trained("words"))}, ["the dog runs"]) as client:
        yield client


@pytest.fixture
def visit(served, monkeypatch):
    """A client whose request is queued inside the block. After it, the server has seen the client go."""
    queued, ended, result = Event(), Event(), RequestQueue._result

    async def watched(self, lane, job):
        signalling = SimpleNamespace(begin=lambda *given: (lane.begin(*given), queued.set())[0])
        try:
            return await result(self, signalling, job)
        finally:
            ended.set()

    @contextmanager
    def visiting():
        with closing(HTTPConnection("127.0.0.1", served.port)) as connection:
            body = json.dumps(PAIR | {"premise": "the cat sings"})
            connection.request("POST", "/api/explain", body, {"Content-Type": "application/json"})
            assert queued.wait(PATIENCE)
            yield
        assert ended.wait(PATIENCE)

    monkeypatch.setattr(RequestQueue, "_result", watched)
    return visiting


@pytest.fixture
def work(monkeypatch):
    """The premises that the explainer began and finished. Each is held at its start until `release`."""

    class Work:
        started, release, begun, finished = Event(), Event(), [], []

    def held(model, pair, *more, explain=Explainer.explain, **options):
        Work.begun.append(pair[0])
        Work.started.set()
        assert Work.release.wait(PATIENCE)
        found = explain(model, pair, *more, **options)
        Work.finished.append(pair[0])
        return found

    monkeypatch.setattr(Explainer, "explain", held)
    return Work


def test_a_queued_request_is_dropped_when_its_client_goes(served, visit, work):
    served.models.worker.submit(work.release.wait, PATIENCE)
    with visit():
        pass
    assert served.models.waiting == 0
    work.release.set()
    served.ask("/api/explain", **PAIR)
    assert work.begun == ["the dog runs"]


def test_a_running_request_is_stopped_and_the_next_is_answered_as_before(served, visit, work, trained, capfd):
    with visit():
        assert work.started.wait(PATIENCE)
    work.release.set()
    answer = served.ask("/api/explain", **PAIR)
    assert (work.begun, work.finished) == (["the cat sings", "the dog runs"], ["the dog runs"])
    (expected,) = Explainer.load(trained("words")).explain(tuple(PAIR.values()))
    assert (answer["explanation"], answer["probabilities"]) == (expected.text, expected.probabilities)
    assert "Traceback" not in capfd.readouterr().err
