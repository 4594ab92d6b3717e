import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.main import get_command

from explicans.cli.main import app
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


def commands(group, words=()):
    for name, command in group.commands.items():
        yield from (
            commands(command, (*words, name)) if hasattr(command, "commands") else [((*words, name), command)]
        )


def test_no_command_drops_a_repeated_option(cli):
    for words, command in commands(get_command(app)):
        for option in command.params:
            if option.param_type_name == "option" and not (option.multiple or option.is_flag):
                outcome = cli(*words, option.opts[0], "1", option.opts[-1], "2")
                assert outcome.status == 2 and "is given twice" in outcome.stderr, (words, option.opts)


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("tag ice -o x.csv --json", "--json"),
        ("sample -o x.csv --json", "--json"),
        ("check a.txt b.txt -o x.html --json", "--json"),
        ("explain ice water --keep-going", "--keep-going"),
        ("conclude ice water --encoding cp1252", "--encoding"),
        ("traverse ice --dimension 3 --count 2", "--count"),
        ("traverse ice --along neighbours --reach 2", "--reach"),
        ("analogy ice water steam --corpus a.txt", "--corpus"),
        ("combine add ice water --no-traverse --corpus a.txt", "--corpus"),
        ("analyze -o out --redraw results.json --seed 3", "--seed"),
        ("analyze -o out --skip fluency --fluency gpt2", "--fluency"),
        ("evaluate judge --data science-facts --control-rows 5", "--control-rows"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(cli, tmp_path, monkeypatch, line, option):
    monkeypatch.chdir(tmp_path)
    outcome = cli(*line.split())
    assert outcome.status == 1 and f"{option} has no effect" in outcome.stderr
    assert not list(tmp_path.iterdir())


def test_a_setting_is_given_once(cli):
    outcome = cli("train", "judge", "--data", "a.csv", "-o", "out", "--seed", 1, "--set", "training.seed=2")
    assert "training.seed is set twice" in outcome.stderr
