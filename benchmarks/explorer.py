"""The explorer's speed and memory: python benchmarks/explorer.py [CORPUS ...] [--model M ...]

It runs `explicans serve` on a free loopback port, with the corpora joined into one, and an empty cache.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice, product
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from explicans.corpora.pairs import read_pairs
from explicans.corpora.sentences import read_sentences

CLIENTS = 20
SENTENCE = "heavy rain causes rivers to overflow"
PREMISES = ["a heron is a kind of bird", "birds have hollow bones"]
# Each frame turns the wheel, so that every point moves and is drawn again.
ZOOMING = """async (canvas) => {
    const box = canvas.getBoundingClientRect();
    const where = {clientX: box.x + box.width / 2, clientY: box.y + box.height / 2};
    const times = [];
    for (let frame = 0; frame <= 120; frame++) {
        canvas.dispatchEvent(new WheelEvent("wheel", {deltaY: frame % 40 < 20 ? -20 : 20, ...where}));
        await new Promise(requestAnimationFrame);
        times.push(performance.now() / 1000);
    }
    return times;
}"""


@contextmanager
def served(*arguments):
    """The server's address and its process."""
    command = [sys.executable, "-m", "explicans", "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip() or sys.exit(1), psutil.Process(server.pid)
        finally:
            server.terminate()


@contextmanager
def opened(**settings):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(**settings)
        page.set_default_timeout(300_000)
        yield page


def ask(address, path, body=None):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=900)
    sent = None if body is None else json.dumps(body)
    connection.request("POST" if sent else "GET", path, sent, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    if response.status != 200:
        sys.exit(f"{path}: {answer.decode()}")
    return answer


def timed(address, path, body=None):
    start = time.perf_counter()
    return ask(address, path, body), time.perf_counter() - start


def report(name, seconds):
    median, slow = 1_000 * np.percentile(seconds, [50, 95])
    print(
        f"{name:34}{median:7.0f} ms (median; 95th percentile {slow:.0f} ms, n = {len(seconds)})", flush=True
    )


def since(name, start):
    print(f"{name:34}{(seconds := time.perf_counter() - start):7.1f} s", flush=True)
    return seconds


def measure_starts(arguments):
    """From launching the server until the browser has drawn the map. The second start finds it on disk."""
    seconds = []
    with opened(viewport={"width": 1440, "height": 900}) as page:
        for start in ("first", "second"):
            page.goto("about:blank")
            launched = time.perf_counter()
            with served(*arguments) as (address, server):
                page.goto(f"{address}#map")
                page.locator("#legend button, #chart .error").first.wait_for(timeout=0)
                page.evaluate("() => new Promise(requestAnimationFrame)")
                seconds.append(since(f"{start} launch to the map", launched))
                print(f"{'  of the processor':34}{sum(server.cpu_times()[:2]):7.1f} s")
                points = len(json.loads(ask(address, "/page/map", {}))["points"])
        print(f"{'  second over first':34}{seconds[1] / seconds[0]:7.3f} for {points:,} points")
        report("a frame of the map, zooming", np.diff(page.locator("#map canvas").evaluate(ZOOMING)))


def measure(address, server, launched):
    examples = [pair for _, pair in read_pairs(Path(__file__).parents[1] / "examples" / "pairs.csv")]
    pairs = [
        {"premise": one.premise, "hypothesis": other.hypothesis, "checked": False}
        for one, other in product(examples, examples)
    ]
    ask(address, "/")
    since("launch to first page", launched)
    ask(address, "/api/explain", pairs[-1])
    since("launch to first explanation", launched)
    rows, seconds = zip(*(timed(address, "/api/explain", pair) for pair in pairs[:CLIENTS]), strict=True)
    report("a warm explanation", seconds)

    # One slider's sentences are decoded beforehand, so two are moved at once.
    first, second, *_ = json.loads(ask(address, "/page/sliders", {"sentence": SENTENCE}))
    notches = [
        [(one["name"], at["notch"]) for at in one["notches"] if at["notch"]] for one in (first, second)
    ]
    moves = [
        {"sentence": SENTENCE, "notches": dict(both)} for both in islice(cycle(product(*notches)), CLIENTS)
    ]
    texts, seconds = zip(*(timed(address, "/page/change", move) for move in moves), strict=True)
    report("a slider's decode", seconds)

    for path in ("/api/conclude", "/page/trace"):  # so that their models are in memory too
        ask(address, path, {"premises": PREMISES})

    def visit(client):
        answers = ask(address, "/api/explain", pairs[client]), ask(address, "/page/change", moves[client])
        return answers == (rows[client], texts[client])

    start, most = time.perf_counter(), 0
    with ThreadPoolExecutor(CLIENTS) as pool:
        visits = [pool.submit(visit, client) for client in range(CLIENTS)]
        while not all(one.done() for one in visits):
            most = max(most, server.memory_info().rss)
            time.sleep(0.05)
    since(f"{CLIENTS} clients at once, both requests", start)
    print(f"{'  answered as when alone':34}{sum(one.result() for one in visits):7} of {CLIENTS}")
    print(f"{'  most resident memory':34}{most / 1e9:7.2f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="*", default=["science-facts"])
    parser.add_argument("--model", action="append", default=[])
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        texts = dict.fromkeys(entry.text for name in options.corpus for entry in read_sentences(name))
        corpus = Path(folder) / "corpus.jsonl"
        corpus.write_text("".join(json.dumps({"sentence": text}) + "\n" for text in texts))
        os.environ["EXPLICANS_CACHE"] = folder
        arguments = ["--device=cpu", f"--corpus={corpus}", *(f"--model={name}" for name in options.model)]
        measure_starts(arguments)
        launched = time.perf_counter()
        with served(*arguments) as (address, server):
            measure(address, server, launched)


if __name__ == "__main__":
    main()
