import subprocess
import sys
from importlib.metadata import version

import pytest

from explicans.cli.printing import plain


def test_help_imports_no_torch():
    command = [sys.executable, "-X", "importtime", "-m", "explicans", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "explain" in done.stdout
    assert not {"torch", "transformers"} & {line.split()[-1] for line in done.stderr.splitlines()}


def test_after_their_first_use_the_bundled_models_import_no_transformers():
    code = """import sys, explicans
explicans.Explainer.load().explain(("A dog runs.", "An animal moves."))
explicans.Checker.load().check(("The mill shut.", "The mill is open."))
explicans.Prover.load().prove(("A heron has feathers.", ["A heron is a bird.", "Birds have feathers."]))
vae = explicans.SentenceVAE.load("semantic")
vae.decode(vae.encode("Wind moves sand."))
sys.exit(bool({"transformers", "torch._dynamo"} & sys.modules.keys()))"""
    runs = (subprocess.run([sys.executable, "-c", code], capture_output=True, text=True) for _ in range(2))
    assert any(not run.returncode for run in runs)


def test_version(cli):
    assert cli("--version") == (0, version("explicans") + "\n", "")


def test_markup_and_escape_codes_stay_text():
    assert plain("[bold]a\x1b[2J").plain == "[bold]a\\x1b[2J"


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("explain", "the columns premise and hypothesis"),
        ("tag", "a sentence a line"),
        ("conclude", "the columns premise_1, premise_2"),
    ],
)
def test_help_says_what_a_file_holds(cli, command, said):
    assert said in " ".join(cli(command, "--help").stdout.split())
