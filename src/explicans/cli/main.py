"""The `explicans` command."""

import io
import sys
import warnings
from importlib.metadata import version
from typing import Annotated

import typer

from explicans.cli import data, probes, ratings, vae
from explicans.cli.allocator import collect_less_often, keep_few_kernels, reuse_freed_memory
from explicans.cli.analyze import analyze
from explicans.cli.check import check
from explicans.cli.conclude import conclude
from explicans.cli.evaluate import evaluate
from explicans.cli.explain import explain
from explicans.cli.option_checks import Command
from explicans.cli.printing import tell, tell_error
from explicans.cli.prove import prove
from explicans.cli.serve import serve
from explicans.cli.steer import steer, topics
from explicans.cli.sweep import sweep
from explicans.cli.tag import tag
from explicans.cli.train import train
from explicans.text.errors import ExplicansError
from explicans.text.language import UnreadableWarning

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for command in (
    *(explain, check, tag, conclude, prove, train, sweep, evaluate),
    *(vae.encode, vae.decode, vae.sample, vae.edit, steer, topics),
    *(probes.interpolate, probes.traverse, probes.combine, probes.analogy, probes.nearest, analyze, serve),
):
    app.command(cls=Command)(command)
app.add_typer(data.app, name="data")
app.add_typer(ratings.app, name="ratings")


def _print_version(asked: bool) -> None:
    if asked:
        print(version("explicans"))
        raise typer.Exit


@app.callback()
def _explicans(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Explain natural language inferences, and measure and steer the latent space of explanations."""


def _show_warning(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
    tell(f"warning: {message}", "yellow")
    if category is UnreadableWarning:
        warnings.simplefilter("ignore", category)


def main() -> None:
    reuse_freed_memory()
    keep_few_kernels()
    collect_less_often()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            app(prog_name="explicans")
    except (ExplicansError, OSError) as error:
        tell_error(error)
        sys.exit(1)
