import json
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest


def test_the_command_prints_its_address_answers_and_stops_quietly(trained, tmp_path):
    command = [sys.executable, "-m", "explicans", "serve", "--port", "0", "--model", trained("words")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as server:
        try:
            address = urlsplit(server.stdout.readline().strip())
            assert address.hostname == "127.0.0.1"
            connection = HTTPConnection(address.hostname, address.port, timeout=120)
            pair = json.dumps({"premise": "the dog runs", "hypothesis": "an animal runs"})
            connection.request("POST", "/api/explain", pair, {"Content-Type": "application/json"})
            assert json.load(connection.getresponse())["label"] in ("entailment", "neutral", "contradiction")
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1]
        finally:
            server.kill()


def test_the_server_starts_without_torch():
    code = "import sys, explicans.explorer.server; assert not {'torch', 'sklearn'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_each_default_is_a_bundled_model_of_the_right_kind():
    from explicans.explorer.models import ServedModels, names_by_kind

    defaults = ServedModels({}, [], "", "cpu").names
    assert names_by_kind(defaults.values()) == defaults


def test_a_taken_port_is_one_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("serve", "--port", taken.getsockname()[1])
    assert outcome.status == 1 and "--port" in outcome.stderr and not outcome.stdout


@pytest.mark.parametrize(
    ("names", "message"), [(["judge"], "does not use"), (["tagger", "tagger"], "names two of kind tagger")]
)
def test_models_that_do_not_fit_are_refused_at_the_start(cli, trained, names, message):
    outcome = cli("serve", *(f"--model={trained(name)}" for name in names))
    assert outcome.status == 1 and message in outcome.stderr


def test_a_missing_model_and_a_large_corpus_are_refused_at_the_start(cli, monkeypatch):
    assert "there is no model" in cli("serve", "--model", "./nowhere").stderr
    monkeypatch.setattr("explicans.cli.serve.MAX_MAPPED", 10)
    assert "more than 10 sentences" in cli("serve").stderr
