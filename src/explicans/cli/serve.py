import os
import sys
import webbrowser
from itertools import islice
from typing import Annotated
from urllib.parse import urlencode

from typer import Option

from explicans.cli import options
from explicans.cli.latent_inputs import BUILT_IN, Corpus, read_corpus
from explicans.cli.option_checks import refuse_unused
from explicans.cli.printing import show, tell
from explicans.text.errors import InputError
from explicans.text.limits import MAX_MAPPED

_ALLOWED = "Answer to this host name too; may be repeated."
_MODELS = "A name, folder or Hugging Face id, in place of the bundled one of its kind."


def serve(
    port: Annotated[int, Option(min=0, max=65_535, help="0 takes any free port.")] = 8765,
    host: Annotated[
        str, Option(help="The address to listen on. Beyond loopback, requests need a token.")
    ] = "127.0.0.1",
    allowed: Annotated[options.Repeated, Option("--allow-host", metavar="NAME", help=_ALLOWED)] = None,
    models: Annotated[options.Repeated, Option("--model", help=_MODELS)] = None,
    corpus: Corpus = BUILT_IN,
    encoding: options.Encoding = None,
    device: options.Device = "auto",
    browser: Annotated[bool, Option(help="Open the page, when run in a terminal on a desktop.")] = True,
) -> None:
    """Open the explorer in a browser, and serve its HTTP API."""
    from explicans.explorer.guard import Hosts
    from explicans.explorer.models import ServedModels, names_by_kind
    from explicans.explorer.server import address_of, build_server, listen

    if corpus == BUILT_IN:
        refuse_unused("where no file is read", "--encoding")
    sentences = list(islice(read_corpus(corpus, encoding), MAX_MAPPED + 1))
    if len(sentences) > MAX_MAPPED:
        raise InputError(f"{corpus} has more than {MAX_MAPPED:,} sentences, which is the explorer's limit")
    served = ServedModels(names_by_kind(models or []), sentences, corpus, device)
    with listen(host, port) as listener:
        token = os.environ.get("EXPLICANS_TOKEN", "")
        hosts = Hosts.of(listener.getsockname()[0], [host, *(allowed or [])], token)
        address = address_of(listener) + (f"?{urlencode({'token': hosts.token})}" if hosts.token else "")
        show(address)
        tell("The explorer is at that address. Ctrl-C stops it.", "dim")
        if browser and sys.stdout.isatty() and _has_desktop():
            webbrowser.open(address)
        build_server(served, hosts).run([listener])


def _has_desktop() -> bool:
    """Without one, Python would start a text browser and wait for it to close."""
    return sys.platform in ("darwin", "win32") or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
