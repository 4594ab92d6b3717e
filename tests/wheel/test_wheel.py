"""`make wheel`: the built package works outside the checkout, on an empty model cache and then offline."""

import json
import os
import shlex
import site
import subprocess
import sys
import venv
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from typer.main import get_command

from explicans import Explainer
from explicans.cli.main import app

pytestmark = pytest.mark.wheel

ROOT = Path(__file__).parents[2]
PIP = sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"
ONLINE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
OFFLINE = ONLINE | {"HF_HUB_OFFLINE": "1"}


def printed(*command, cwd, env=OFFLINE):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4_000:]
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    """The bin/ of a new environment, which has the wheel and borrows this one's dependencies."""
    Explainer.load(device="cpu").explain(("A dog runs.", "An animal moves."))  # this fetches every backbone
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    subprocess.run([*PIP, "--python", folder / "bin/python", "install", "--no-deps", wheel], check=True)
    # Python does not read the .pth files of a folder added this way, so the checkout stays out of reach.
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()) + "\n")
    place = printed(folder / "bin/python", "-c", "import explicans; print(explicans.__file__)", cwd=folder)
    assert Path(place.strip()).is_relative_to(packages)
    return folder / "bin"


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel):
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = [path for path in ROOT.glob("src/explicans/**/*") if path.is_file() and path.suffix != ".pyc"]
    assert held == {path.relative_to(ROOT / "src").as_posix() for path in files}
    assert "explicans/py.typed" in held


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("tag 'Bees collect nectar.'", "[ARG0 Bees] [V collect] [ARG1 nectar] ."),
        ("edit 'The sun heats water.' --set ARG1=rocks", "the sun heats [rocks]"),
        ("conclude 'A heron is a kind of bird.' 'A bird has hollow bones.'", "a heron has hollow bones"),
        (f"evaluate judge --data {ROOT / 'tests/quality/pairs.tsv'} --json", '"value": 1.0'),
    ],
    ids=["tagger", "vae", "concluder", "judge"],
)
def test_a_first_run_on_an_empty_cache_is_right(programs, tmp_path, line, expected):
    with TemporaryDirectory() as cache:
        empty = ONLINE | {"HF_HOME": cache, "HF_HUB_CACHE": cache}
        assert expected in printed(programs / "explicans", *shlex.split(line), cwd=tmp_path, env=empty)


def test_the_demo_on_an_empty_cache_is_right_and_as_on_a_warm_one(programs, tmp_path):
    demo = programs / "explicans", "explain", "-i", ROOT / "examples/pairs.csv", "--json"
    with TemporaryDirectory() as cache:
        first = printed(*demo, cwd=tmp_path, env=ONLINE | {"HF_HOME": cache, "HF_HUB_CACHE": cache})
    rows = list(map(json.loads, first.splitlines()))
    assert [row["label"] for row in rows] == ["entailment", "contradiction", "neutral"] * 2
    words = ["person", "asleep", "daughter", "animal", "swimsuit", "famous"]
    assert all(word in row["explanation"] for word, row in zip(words, rows, strict=True)), rows
    assert first == printed(*demo, cwd=tmp_path)


def test_every_command_runs(programs, tmp_path):
    script = Path(__file__).with_name("every_command.py")
    lines = printed(programs / "python", "-I", script, cwd=tmp_path).splitlines()
    commands = {
        f"{name} {word}".strip()
        for name, command in get_command(app).commands.items()
        for word in getattr(command, "commands", [""])
    }
    assert {name for name in commands if not any(line.startswith(name) for line in lines)} == {"serve"}
    assert "<svg" in (tmp_path / "report/report.html").read_text("utf-8")


def test_the_explorer_serves_its_page_and_answers(programs, tmp_path):
    command = [programs / "explicans", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, env=OFFLINE, stdout=subprocess.PIPE, text=True) as server:
        try:
            connection = HTTPConnection(urlsplit(server.stdout.readline().strip()).netloc, timeout=300)
            pair = '{"premise": "A dog runs.", "hypothesis": "An animal moves."}'
            for method, path, body, expected in [
                ("GET", "/", None, b"<html"),
                ("GET", "/static/main.js", None, b"import "),
                ("POST", "/api/explain", pair, b'"label":"entailment"'),
            ]:
                connection.request(method, path, body, {"Content-Type": "application/json"})
                assert expected in connection.getresponse().read()
        finally:
            server.kill()
