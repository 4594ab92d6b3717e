"""`explicans data`: the corpora that go by a name."""

import json
from typing import Annotated

import typer

from explicans.cli import options
from explicans.cli.option_checks import Command
from explicans.corpora.catalog import CORPORA, corpus_named

app = typer.Typer(help="Download and list the public corpora.", no_args_is_help=True)

_NAMES = ", ".join(corpus.name for corpus in CORPORA)


@app.command("get", cls=Command)
def get(name: Annotated[str, typer.Argument(help=f"One of {_NAMES}.")]) -> None:
    """Download a corpus, or check the copy in the cache, and print where it is."""
    print(corpus_named(name).fetch())


@app.command("list", cls=Command)
def list_corpora(as_json: options.Json = False) -> None:
    """Show each corpus with its makers, its licence and whether it is on this machine."""
    for corpus in CORPORA:
        state = "built in" if corpus.built_in else "downloaded" if corpus.ready else "not downloaded"
        facts = {key: str(getattr(corpus, key)) for key in ("holds", "credit", "licence", "path")}
        if as_json:
            print(json.dumps({"name": corpus.name, "state": state, **facts}))
        else:
            print(f"{corpus.name} ({state})", *(f"  {key:8} {fact}" for key, fact in facts.items()), sep="\n")
