import os
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

from rich.text import Text

import explicans
from explicans.batch.items import Row
from explicans.batch.streaming import CHUNK, Job
from explicans.cli.latent import OneSentence, sentences_of
from explicans.cli.printing import plain, show
from explicans.cli.rows import RowOptions, deliver, row_command, streamed
from explicans.models import unwrap
from explicans.text.errors import InputError
from explicans.text.inputs import Given
from explicans.text.records import Span
from explicans.text.roles import runs_of

_COLOURS = {"V": "bold red", "ARG0": "blue", "ARG1": "yellow", "ARG2": "cyan"}


@row_command
def tag(asked: RowOptions, sentence: OneSentence = None) -> None:
    """Label each verb's arguments with semantic roles. The main clause's frame comes first.

    A file holds a sentence a line, or is a table with the column sentence or text.
    """
    items = sentences_of(sentence, asked)
    # Path.is_file raises on a sentence that is longer than a file's name can be.
    if sentence and Path(sentence).suffix and os.path.isfile(sentence):  # noqa: PTH113
        raise InputError(f"{sentence} is a file; read it with -i")
    tagger = cache(lambda: explicans.RoleTagger.load(asked.model, device=asked.device))

    def run(sentences: Sequence[Given]) -> list[Row]:
        return list(map(asdict, tagger().tag(sentences)))

    with streamed(asked, items, Job(run, CHUNK, lambda: unwrap(tagger()).manifest)) as results:
        deliver(asked, results, lambda row: [row], _display)


def _display(_: object, row: Row) -> None:
    words, roles = row["words"], row["roles"]
    show(_bracketed(words, runs_of(roles)), plain("" if row["frames"] else "  (no verb)", "dim"))
    for frame in row["frames"]:
        spans = [Span(**span) for span in frame["spans"]]
        if roles[frame["predicate"]] != "V" and len(spans) > 1:  # an auxiliary's frame is its V alone
            show("    ", _bracketed(words, spans))


def _bracketed(words: list[str], spans: list[Span]) -> Text:
    def shown(span: Span) -> Text:
        text, colour = " ".join(words[span.start : span.end]), _COLOURS.get(span.role, "green")
        return plain(text) if span.role == "O" else plain(f"[{span.role} {text}]", colour)

    return Text(" ").join(map(shown, spans))
