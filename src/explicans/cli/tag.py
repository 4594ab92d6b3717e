import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from conllu import TokenList
from rich.text import Text
from typer import Option

import explicans
from explicans.batch.items import Item, Items, Results, Row
from explicans.batch.streaming import CHUNK, Job
from explicans.cli.latent_inputs import OneSentence, sentences_of
from explicans.cli.option_checks import refuse_unused
from explicans.cli.printing import plain, show, tell
from explicans.cli.rows import RowOptions, deliver, row_command, streamed
from explicans.corpora.treebanks import CONLLU, conllu_of, parse_of, read_blocks
from explicans.io.table_writers import Writer
from explicans.io.tables import BadRow
from explicans.io.writing import write_file
from explicans.models import unwrap
from explicans.syntax.parse import Parse
from explicans.text.errors import InputError
from explicans.text.records import Span
from explicans.text.roles import runs_of

_COLOURS = {"V": "bold red", "ARG0": "blue", "ARG1": "yellow", "ARG2": "cyan"}
_Conllu = Annotated[bool, Option("--conllu", help="Print each sentence's parse, with its roles, as CoNLL-U.")]


@row_command
def tag(asked: RowOptions, sentence: OneSentence = None, conllu: _Conllu = False) -> None:
    """Label each verb's arguments with semantic roles. The main clause's frame comes first.

    A file holds a sentence a line, or is a table with the column sentence or text. A .conllu file keeps its
    tokens, and -o NAME.conllu writes the dependency trees, lemmas and features too.
    """
    items: Items[Any] = sentences_of(sentence, asked)
    # Path.is_file raises on a sentence that is longer than a file's name can be.
    if sentence and Path(sentence).suffix and os.path.isfile(sentence):  # noqa: PTH113
        raise InputError(f"{sentence} is a file; read it with -i")
    if is_treebank := (asked.source or "").lower().endswith(CONLLU):
        items = (_tokenized(place, block) for place, block in read_blocks(str(asked.source), asked.encoding))
    tagger = cache(lambda: explicans.RoleTagger.load(asked.model, device=asked.device))

    # A treebank's words are taken as they are, even a sentence of punctuation alone.
    def run(sentences: Sequence[Any]) -> list[Row]:
        return list(map(asdict, (unwrap(tagger()) if is_treebank else tagger()).tag(sentences)))

    def parse(sentences: Sequence[Any]) -> list[Parse]:
        from explicans.models.tagger.model import parsed  # imports torch

        return parsed(unwrap(tagger()), sentences) if is_treebank else tagger().parse(sentences)

    if conllu or (asked.output and asked.output.suffix.lower() == CONLLU):
        refuse_unused("with CoNLL-U", "--json")
        with streamed(asked, items, Job(parse, CHUNK), "left out") as parses:
            _write_trees(asked, parses, is_treebank)
        return
    with streamed(asked, items, Job(run, CHUNK, lambda: unwrap(tagger()).manifest)) as results:
        deliver(asked, results, lambda row: [row], _display)


def _tokenized(place: str, block: TokenList) -> Item[Any]:
    given = parse_of(block)
    return Item(given.words, {"sentence": given.text}, {"conllu": block.serialize()}, place)


def _write_trees(asked: RowOptions, parses: Results[Any, Parse], is_treebank: bool) -> None:
    good = (outcome for outcome in parses if not isinstance(outcome, BadRow))
    blocks = (conllu_of(parse, item.cells["conllu"] if is_treebank else "") for item, parse in good)
    if asked.output and str(asked.output) != "-":
        writers: dict[str, Writer] = {
            CONLLU: lambda file: nullcontext(lambda text: file.write(text.encode()))
        }
        tell(f"wrote {write_file(asked.output, blocks, writers, asked.source):,} parses to {asked.output}")
    else:
        sys.stdout.writelines(blocks)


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
