"""Refusals come from a server whose models' thread is held, so none of them can have waited for a model."""

import json
import re
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from explicans.explorer import guard, queue
from explicans.explorer.guard import Hosts

PAIR = {"premise": "the dog runs", "hypothesis": "an animal runs"}
MISSING = {"explainer": "./no-such-explainer", "vae": "./no-such-vae"}


@pytest.fixture(scope="module")
def held(serving):
    release = Event()
    with serving(MISSING, ["the dog runs"]) as client:
        client.models.worker.submit(release.wait)
        yield client
        release.set()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:9000"}, 200),
        ({"Host": "lab.example", "Origin": "https://lab.example"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "other.example@localhost"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9001"}, 403),
    ],
)
def test_only_its_own_host_and_origin_are_answered(held, headers, status):
    for path in ("/", "/page/status"):
        reply = held.send("GET", path, headers=headers)
        assert reply.status == status
        assert "default-src 'none'; script-src 'self';" in reply.headers["Content-Security-Policy"]
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_a_public_server_answers_to_any_address_but_not_to_any_name():
    public, private = Hosts.of("0.0.0.0", []), Hosts.of("127.0.0.1", [])
    assert public.admit("192.0.2.7:8765") and not private.admit("192.0.2.7:8765")
    assert not public.admit("other.example")


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("explain", {"premise": "a"}, "'hypothesis' is missing"),
        ("explain", {**PAIR, "premise": " "}, "'premise' is empty"),
        ("explain", {**PAIR, "premise": 3}, "'premise': input should be a valid string"),
        ("explain", {**PAIR, "premise": "x" * 2_001}, "the limit is 2,000"),
        ("check", {"source": "é" * 600_000 + "x" * 300_000, "text": " "}, "'text' is empty"),
        ("check", {"source": "x" * 1_000_001, "text": "a"}, "'source' has 1,000,001 characters"),
        ("explain", {**PAIR, "premise": "\ud800"}, "'premise'"),
        ("explain", {**PAIR, "label": "maybe"}, "the label 'maybe' is unknown"),
        ("explain", {**PAIR, "model": "/some/folder"}, "'model' is not a field"),
        ("explain/batch", {"pairs": [PAIR] * 101}, "the limit is 100"),
        ("explain/batch", {"pairs": [PAIR] * 11, "samples": 10}, "110 rows; the limit is 100"),
        ("encode", {"sentences": ["a"] * 101}, "the limit is 100"),
        ("tag", {"sentences": ["a " * 251]}, "the limit is 250"),
        ("decode", {"z": [[float("nan")]]}, "finite number"),
        ("sample", {"n": 101}, "the limit is 100"),
        ("edit", {"sentence": "a", "changes": {"WHO": "b"}}, "the role 'WHO' is unknown"),
        ("steer", {"sentence": "a", "source": ["V", "be"], "target": ["v", "be"]}, "two different ones"),
        ("conclude", {"premises": ["a"]}, "needs 2 to 5"),
        ("conclude", {"premises": ["a"] * 6}, "the limit is 5"),
    ],
)
def test_bad_input_is_refused_with_its_cause(held, path, fields, message):
    reply = held.post(f"/api/{path}", **fields)
    assert reply.status == 422 and message in reply.data["error"]


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"\xff\xfe{", b"[" * 100_000, b'{"seed": ' + b"9" * 9_000 + b"}"], ids=len
)
def test_a_body_that_is_no_json_object_is_refused(held, body):
    reply = held.send("POST", "/api/explain", body)
    assert reply.status in (400, 422) and "body" in reply.data["error"]


def test_a_large_body_is_refused_before_it_is_sent_or_as_it_comes(held, monkeypatch):
    reply = held.send("POST", "/api/explain", headers={"Content-Length": "4000001"})
    assert reply.status == 413 and "the limit is 4,000,000 bytes" in reply.data["error"]
    monkeypatch.setattr(guard, "MAX_BODY", 1_000)
    assert held.send("POST", "/api/explain", iter([b" " * 600] * 2)).status == 413


def test_a_refusal_names_its_field_in_a_header(held):
    reply = held.post("/api/conclude", premises=["a dog runs", " "])
    assert (reply.data, reply.headers["Explicans-Field"]) == (
        {"error": "'premises.1' is empty"},
        '"premises.1"',
    )
    assert held.post("/api/explain", **PAIR, **{"\u72ac\r\n" * 9_000: 1}).status == 422


def test_a_form_cannot_be_posted(held):
    reply = held.send("POST", "/api/explain", json.dumps(PAIR), {"Content-Type": "text/plain"})
    assert reply.status == 415 and "application/json" in reply.data["error"]


def test_only_the_pages_own_files_are_served(held):
    assert held.send("GET", "/static/main.js").headers.get_content_type() == "text/javascript"
    for path in ("/static/../server.py", "/static/%2e%2e/server.py", "/static/%00", "/docs"):
        assert held.send("GET", path).status == 404


def test_the_schema_has_the_public_routes_alone(held):
    paths = held.send("GET", "/api/openapi.json").data["paths"]
    names = "explain explain/batch check tag encode decode sample edit interpolate traverse nearest steer"
    names += " conclude prove"
    assert list(paths) == [f"/api/{name}" for name in names.split()]


def test_the_page_names_no_other_host():
    for path in Path(guard.__file__).with_name("static").rglob("*.*"):
        assert re.findall(r"https?://[^\s\"']+", path.read_text("utf-8")) in (
            [],
            ["http://www.w3.org/2000/svg"],
        )


def test_a_full_queue_refuses_and_a_missing_model_is_one_message(serving, monkeypatch):
    monkeypatch.setattr(queue, "MAX_WAITING", 2)
    release = Event()
    with serving(MISSING, ["the dog runs"]) as client, ThreadPoolExecutor(3) as pool:
        client.models.worker.submit(release.wait)
        replies = as_completed([pool.submit(client.post, "/api/explain", **PAIR) for _ in range(3)])
        first = next(replies).result()
        release.set()
        assert first.status == 429 and "the limit is 2" in first.data["error"]
        for reply in [*(one.result() for one in replies), client.post("/page/map")]:
            assert reply.status == 503 and "there is no model './no-such-" in reply.data["error"]


def test_a_client_that_sends_all_before_it_reads_still_gets_the_refusal(held):
    request = Request(f"{held.address}api/check", b" " * 30_000_000, {"Content-Type": "application/json"})
    with pytest.raises(HTTPError) as refused:
        urlopen(request)
    assert refused.value.code == 413 and "too large" in json.load(refused.value)["error"]


def test_beyond_loopback_there_is_a_new_token():
    first, second = (Hosts.of("0.0.0.0", []).token for _ in range(2))
    assert len(first) >= 32 and first != second and not Hosts.of("127.0.0.1", []).token


def test_a_token_is_needed_everywhere_and_a_browser_keeps_it_as_a_cookie(serving):
    with serving(MISSING, ["the dog runs"], token="sesame") as client:
        for path in (
            "/",
            "/static/main.js",
            "/page/status",
            "/api/openapi.json",
            "/?token=wrong",
            "/?token=%C3%A9",
        ):
            assert client.send("GET", path).status == 403
        assert client.post("/api/explain", **PAIR).status == 403
        opened = client.send("GET", "/?token=sesame")
        assert (opened.status, opened.headers["Location"]) == (303, "./")
        cookie, *flags = opened.headers["Set-Cookie"].split("; ")
        assert "HttpOnly" in flags
        for headers in ({"Cookie": cookie}, {"Authorization": "Bearer sesame"}):
            assert client.send("GET", "/page/status", headers=headers).status == 200
