import json
import shutil
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import product
from threading import Thread
from types import SimpleNamespace
from typing import Any, NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

from explicans import probes
from explicans.corpora.sentences import read_sentences

WHO, DOES = ("dog", "cat", "girl", "boy", "bird", "man"), ("runs", "sings", "swims")
MARKUP = "<img src=x onerror=alert(1)> <b>runs</b>"


class Reply(NamedTuple):
    status: int
    data: Any
    headers: Any


class Client(NamedTuple):
    port: int
    models: Any

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}/"

    def send(self, method, path, body=None, headers=()):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, {"Content-Type": "application/json", **dict(headers)})
            response = connection.getresponse()
            raw, is_json = response.read(), response.headers.get_content_type() == "application/json"
            return Reply(response.status, json.loads(raw) if is_json else raw, response.headers)
        finally:
            connection.close()

    def post(self, path, **fields):
        return self.send("POST", path, json.dumps(fields))

    def ask(self, path, **fields):
        reply = self.post(path, **fields)
        assert reply.status == 200, reply.data
        return reply.data


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """`with serving(names, sentences) as client` runs the real server on a free port, on a thread."""
    from explicans.explorer.guard import Hosts
    from explicans.explorer.models import ServedModels
    from explicans.explorer.server import build_server, listen

    @contextmanager
    def run(names, sentences, corpus="toy", token=""):
        models = ServedModels(names, sentences, corpus, "cpu")
        server = build_server(models, Hosts.of("127.0.0.1", ["Lab.example"], token))
        with listen("127.0.0.1", 0) as listener:
            thread = Thread(target=server.run, args=[[listener]])
            thread.start()
            try:
                yield Client(listener.getsockname()[1], models)
            finally:
                server.should_exit = True
                thread.join()
                models._models.clear()  # gigabytes, if they are the bundled ones

    with pytest.MonkeyPatch.context() as patch:
        maps = tmp_path_factory.mktemp("cache")
        patch.setattr("explicans.explorer.map_cache.cache_folder", lambda: maps)
        yield run


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, which `make browser` installs."""
    expect.set_options(timeout=120_000)  # which only ends a failing test
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])


@pytest.fixture
def new_page(browser, client):
    """Fails on a script's error, a breach of the content policy, or a request to anywhere else."""
    contexts, faults = [], []

    def logged(said):
        if said.type == "error" and "Failed to load resource" not in said.text:
            faults.append(said)

    def opened(**settings):
        contexts.append(browser.new_context(base_url=client.address, reduced_motion="reduce", **settings))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", logged)
        page.on("request", lambda request: client.address in request.url or faults.append(request))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def phone(new_page):
    return new_page(viewport={"width": 375, "height": 667}, has_touch=True, is_mobile=True)


@pytest.fixture(scope="session")
def mapped(tmp_path_factory):
    """A corpus file: three verbs with twelve sentences each, six definitions, a repeat and some markup."""
    lines = [f"a {who} is a kind of animal" for who in WHO]
    for who, does in product(WHO, DOES):
        lines += [f"the {who} {does} & ARG0 ARG0 V", f"the {who} {does} outside & ARG0 ARG0 V ARGM-LOC"]
    path = tmp_path_factory.mktemp("mapped") / "toy.txt"
    path.write_text("\n".join(["A dog is a kind of animal.", *lines, MARKUP]) + "\n")
    return path


@pytest.fixture(scope="session")
def folders(tmp_path_factory, trained, toy_vae, toy_verifier, toy_concluder, tiny_t5, tiny_bert):
    """A tiny model for each kind that the explorer serves."""
    from explicans.models.model import DataOptions
    from explicans.models.train import load_recipe, train

    explainer, steps = trained("words", "training.steps=120"), tmp_path_factory.mktemp("steps")
    rows = [
        f"a {who} is a kind of animal,an animal {does},the {who} {does}" for who, does in product(WHO, DOES)
    ]
    for split in ("train", "dev"):
        (steps / f"{split}.csv").write_text("\n".join(["premise_1,premise_2,conclusion", *rows]) + "\n")

    def concluder(recipe, *settings):
        shared = ["noise.rename=0", "search.max_tokens=12", f"verifier='{toy_verifier()}'"]
        shared += ["training={steps=40, batch_size=9, learning_rate=1e-2, warmup_steps=4}"]
        output = tmp_path_factory.mktemp(recipe)
        train(load_recipe(recipe, [*shared, *settings]), DataOptions([steps], device="cpu"), output)
        return str(output)

    return {
        "explainer": str(explainer),
        "checker": str(trained("checker")),
        "vae": str(toy_vae("slots")),
        "concluder": concluder("text", f"writer={{name='{tiny_t5}', rank=8, dropout=0}}"),
        "tracer": str(toy_concluder("latent")),
    }


@pytest.fixture(scope="session")
def python(folders, mapped):
    """The same models and corpus through the Python interface, to check the server's answers against."""
    from explicans import Concluder, Explainer, SentenceVAE

    vae, sentences = SentenceVAE.load(folders["vae"]), [entry.given for entry in read_sentences(mapped)]
    return SimpleNamespace(
        explainer=Explainer.load(folders["explainer"]),
        vae=vae,
        concluder=Concluder.load(folders["concluder"]),
        tracer=Concluder.load(folders["tracer"]),
        sentences=sentences,
        corpus=probes.encode_corpus(vae, sentences),
        markup=MARKUP,
    )


@pytest.fixture(scope="session")
def client(serving, folders, python):
    from explicans.explorer.models import names_by_kind

    with serving(names_by_kind(folders.values()), python.sentences) as running:
        yield running
