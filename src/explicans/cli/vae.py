"""Into the latent space and out of it: encode, decode, sample and edit."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Option

import explicans
from explicans.batch.items import Item, Row, items_of
from explicans.batch.streaming import CHUNK, Job
from explicans.cli import options
from explicans.cli.latent_inputs import FOR_TEXT, FOR_VECTORS, SOUND, OneSentence, Space, sentences_of
from explicans.cli.options import role_texts
from explicans.cli.printing import emit, marked, show, tell, written
from explicans.cli.rows import RowOptions, deliver, row_command, streamed
from explicans.io import tables
from explicans.io.tables import BadRow
from explicans.io.vectors import Vector, is_npy, read_vectors, write_npy
from explicans.models import unwrap
from explicans.text.errors import InputError
from explicans.text.inputs import Given
from explicans.text.limits import MAX_DRAWS
from explicans.text.roles import parse_role

_VECTORS = "Write a .npy array, or a table with a column z."
_CODES = "A .npy array or a table with a column z; - is standard input."


@dataclass(frozen=True, kw_only=True)
class _ToVectors(RowOptions):
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help=_VECTORS)] = None


@dataclass(frozen=True, kw_only=True)
class _FromVectors(RowOptions):
    source: Annotated[str, Option("--input", "-i", metavar="FILE", help=_CODES)] = field()


@row_command
def encode(asked: _ToVectors, sentence: OneSentence = None) -> None:
    """Turn sentences into vectors: the mean of each one's posterior.

    A .npy array has no column for an error, so there --keep-going writes a bad row as a vector of NaN.
    """
    space, items = Space(asked, default=FOR_VECTORS), sentences_of(sentence, asked)

    def run(sentences: Sequence[Given]) -> list[str]:
        return [b64encode(z.astype("<f4").tobytes()).decode() for z in space.vae.encode(sentences)]

    def vector(row: tuple[object, str] | BadRow) -> Vector:
        return np.full(space.vae.width, np.nan, "<f4") if isinstance(row, BadRow) else _unpacked(row[1])

    job = Job(run, CHUNK, lambda: unwrap(space.vae).manifest)
    if asked.output and is_npy(asked.output):
        with streamed(asked, items, job, "written as vectors of NaN, to keep the rest in place") as results:
            count = write_npy(asked.output, map(vector, results), source=asked.source)
            tell(f"wrote {count:,} {'vector' if count == 1 else 'vectors'} to {asked.output}")
    else:
        with streamed(asked, items, job) as results:
            deliver(asked, results, lambda z: [{"z": _numbers(z)}], lambda _, z: print(*_numbers(z)))


def _unpacked(z: str) -> Vector:
    return np.frombuffer(b64decode(z), "<f4")


def _numbers(z: str) -> list[float]:
    """Through text, so that a float32 takes its own few digits and not a double's seventeen."""
    return list(map(float, _unpacked(z).astype(str)))


@row_command
def decode(asked: _FromVectors) -> None:
    """Turn vectors into sentences."""
    space = Space(asked, default=FOR_VECTORS)
    rows = read_vectors(asked.source, encoding=asked.encoding, keep_going=True)

    def run(chunk: Sequence[tuple[tables.Row, Vector]]) -> list[str]:
        for row, z in chunk:
            if len(z) != space.vae.width:
                raise InputError(
                    f"{row.place} has {len(z):,} dimensions, but the model has {space.vae.width:,}; "
                    "--model must name the one that encoded it"
                )
        return space.vae.decode([z for _, z in chunk])

    items = items_of(rows, lambda read: Item(read, {}, read[0].cells, read[0].place))
    with streamed(asked, items, Job(run, CHUNK)) as results:
        deliver(asked, results, lambda text: [{"text": text}], lambda _, text: show(written(text)))


def sample(
    count: Annotated[int, Option("--count", "-n", min=0, max=MAX_DRAWS, help="How many sentences.")] = 10,
    output: options.Output = None,
    as_json: options.Json = False,
    model: options.Model = None,
    device: options.Device = "auto",
    seed: options.Seed = 0,
) -> None:
    """Write new sentences, from vectors drawn from the model's prior."""

    def rows() -> Iterator[Row]:
        vae = explicans.SentenceVAE.load(model or FOR_TEXT, device=device)
        yield from ({"text": text} for text in vae.sample(count, seed=seed))

    emit(rows(), lambda row: show(written(row["text"])), output, as_json)


@row_command
def edit(
    asked: RowOptions,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="ROLE=TEXT", help="Replace or add a role's words; may be repeated."),
    ] = None,
    sentence: OneSentence = None,
    remove: Annotated[
        list[str] | None, Option("--remove", metavar="ROLE", help="Leave a role out; may be repeated.")
    ] = None,
) -> None:
    """Replace, add or remove a sentence's roles, with agreement and tense mended.

    `explicans tag` shows its roles. ARGM-NEG=not negates it, ARGM-MOD=can adds a modal, and ARGM-LOC,
    ARGM-TMP, ARGM-MNR and ARGM-CAU add a place, a time, a manner and a cause.
    """
    changes, space = role_texts(settings or []), Space(asked, default=FOR_VECTORS)
    removal = {"remove": list(map(parse_role, remove))} if remove else {}
    if not changes and not removal:
        raise InputError("give --set ROLE=TEXT, or --remove ROLE")
    if both := [role for role in changes if role in removal.get("remove", ())]:
        raise InputError(f"{both[0]} cannot be both set and removed")

    def run(sentences: Sequence[Given]) -> list[str]:
        return [space.vae.edit(given, changes, **removal) for given in sentences]

    def display(item: Item[Given], text: str) -> None:
        show(marked(item.texts["sentence"], text))

    with streamed(asked, sentences_of(sentence, asked), Job[Given, str](run, 1, sound=[SOUND])) as results:
        deliver(asked, results, lambda text: [{"text": text}], display)
