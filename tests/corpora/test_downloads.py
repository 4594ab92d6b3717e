import hashlib
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from explicans.corpora import catalog
from explicans.corpora.catalog import Corpus, corpus_named, locate
from explicans.corpora.downloads import Remote, download
from explicans.text.errors import InputError

BODY = b"ice floats\n" * 100
SHA256 = hashlib.sha256(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write({"/cut": BODY[:500], "/other": BODY.upper()}.get(self.path, BODY))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("EXPLICANS_CACHE", str(tmp_path))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def offer(server, monkeypatch):
    """Replaces the whole catalog, so that no test can reach a real address."""

    def offer(*routes, like=None):
        corpus = like or Corpus("ice", "facts", "model-written", "CC0", notice="It is large.")
        names = [remote.name for remote in corpus.remotes] or ["a.txt", "b.txt"]
        remotes = [
            Remote(name, server.url + route, None if like else SHA256)
            for name, route in zip(names, routes, strict=False)
        ]
        corpus = replace(corpus, remotes=tuple(remotes))
        monkeypatch.setattr(catalog, "CORPORA", (corpus,))
        return corpus

    return offer


def test_a_name_is_fetched_once_with_progress_and_licence_on_standard_error(offer, server, tmp_path, capsys):
    offer("/whole")
    assert locate("ice") == locate("ice") == tmp_path / "ice"
    assert (tmp_path / "ice/a.txt").read_bytes() == BODY
    assert server.asked == ["/whole"]
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "Licence: CC0. It is large." in printed.err.splitlines()[0]
    assert "100%" in printed.err


@pytest.mark.parametrize(
    ("route", "sha256", "cause"),
    [
        ("/cut", SHA256, "the connection failed or was cut"),
        ("/cut", None, "the connection failed or was cut"),
        ("/other", SHA256, f"does not have the checksum sha256:{SHA256}"),
        ("/missing", SHA256, "HTTP 404"),
    ],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, route, sha256, cause):
    with pytest.raises(InputError, match=f"cannot download a.txt: .*{cause}"):
        download(Remote("a.txt", server.url + route, sha256), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_second_try_fetches_only_what_is_missing(offer, server):
    corpus = offer("/whole", "/cut")
    with pytest.raises(InputError, match=r"b\.txt"):
        locate("ice")
    assert not corpus.ready
    offer("/whole", "/second")
    assert (locate("ice") / "b.txt").read_bytes() == BODY
    assert server.asked == ["/whole", "/cut", "/second"]


def test_fetch_mends_a_damaged_file(offer):
    corpus = offer("/whole")
    (corpus.fetch() / "a.txt").write_text("edited")
    assert (corpus.fetch() / "a.txt").read_bytes() == BODY


def test_offline_the_message_says_where_to_put_the_file_and_it_is_then_used(offer, server, tmp_path):
    offer("/whole")
    server.shutdown()
    server.server_close()
    path = tmp_path / "ice/a.txt"
    with pytest.raises(InputError) as raised:
        locate("ice")
    assert str(raised.value).endswith(f"fetch {server.url}/whole yourself and save it as {path}")
    path.write_bytes(BODY[:-1])
    with pytest.raises(InputError, match="the file there now has the wrong checksum"):
        locate("ice")
    path.write_bytes(BODY)
    assert locate("ice") == path.parent


def test_a_cache_that_cannot_be_written_is_named(offer, tmp_path):
    offer("/whole")
    (tmp_path / "ice").touch()
    with pytest.raises(InputError, match=r"cannot write to .*EXPLICANS_CACHE"):
        locate("ice")


@pytest.mark.parametrize(
    ("name", "message"), [("entailmentbank", r"delete .*train\.jsonl"), ("propbank-ewt", "not a whole zip")]
)
def test_a_file_with_no_checksum_is_checked_by_its_content(offer, name, message):
    corpus = offer("/whole", "/whole", like=corpus_named(name))
    with pytest.raises(InputError, match=message):
        locate(name)
    assert not corpus.ready


def test_the_training_trees_are_counted(offer, server, tmp_path, data):
    corpus = offer("/missing", like=corpus_named("entailmentbank"))
    corpus.path.mkdir()
    path = shutil.copyfile(data / "entailmentbank/dev.jsonl", corpus.path / "train.jsonl")
    for split in ("train", "dev", "test"):
        shutil.copy(data / f"entailmentbank/task2_{split}.jsonl", corpus.path)
    with pytest.raises(InputError, match="holds 187 trees, not 1,313"):
        locate("entailmentbank")
    shutil.copyfile(data / "entailmentbank/train.jsonl", path)
    assert locate("entailmentbank") == tmp_path / "entailmentbank"
    assert server.asked == []
