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
