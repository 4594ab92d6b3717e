"""Moving through the latent space: interpolate, traverse, combine, analogy and nearest."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Annotated

import numpy as np
from typer import Argument, Option

from explicans import probes
from explicans.batch.items import Item, Items, Row, T, U
from explicans.batch.streaming import Job
from explicans.cli.latent_inputs import BUILT_IN, SOUND, Corpus, OneSentence, Space, operands_of, sentences_of
from explicans.cli.option_checks import refuse_unused
from explicans.cli.printing import marked, plain, show, tell
from explicans.cli.rows import Display, RowOptions, ToRows, deliver, row_command, streamed
from explicans.probes.arithmetic import parse_operator
from explicans.text.inputs import Given
from explicans.text.limits import MAX_POINTS
from explicans.text.words import fingerprint

_ALONG = "fillers (the default for semantic), principal (for slots), dimensions or neighbours."
_ROUTE = "straight, or roles: the default for slots."

_First = Annotated[str | None, Argument(metavar="FIRST")]
_Second = Annotated[str | None, Argument(metavar="SECOND")]
_Block = Annotated[str | None, Option(metavar="NAME", help="Only this block, such as ARG1.")]
_Around = Annotated[bool, Option("--traverse/--no-traverse", help="Also traverse around the result.")]


@row_command
def interpolate(
    asked: RowOptions,
    first: _First = None,
    second: _Second = None,
    route: Annotated[str | None, Option(metavar="NAME", help=_ROUTE)] = None,
    points: Annotated[int, Option(min=1, max=MAX_POINTS, help="Points between the two ends.")] = 9,
) -> None:
    """Go from one sentence to another. A file has the columns first and second."""
    space = Space(asked)

    def probe(ends: Sequence[str]) -> probes.Interpolation:
        return probes.interpolate(space.vae, *ends, route=route, points=points)

    def rows(path: probes.Interpolation) -> Iterator[Row]:
        for point in path.points:
            yield {
                "position": point.position,
                "moving": " ".join(point.moving),
                "text": point.text,
                "replaced": point.replaced,
            }

    def display(_: object, path: probes.Interpolation) -> None:
        width, before = max(len(" ".join(point.moving)) for point in path.points), path.start
        for point in path.points:
            label = f"{point.position:.2f}  " + (f"{' '.join(point.moving):<{width}}  " if width else "")
            between = point.replaced and point.text not in (path.points[0].text, path.points[-1].text)
            show(
                plain(label, "dim"), marked(before, point.text), plain("  (a code near by)" * between, "dim")
            )
            before = point.text
        if fingerprint(before) != fingerprint(path.end):
            show(plain("given ", "dim"), marked(before, path.end))

    _run(asked, operands_of([first, second], asked), probe, [SOUND] * 2, rows, display)


@row_command
def traverse(
    asked: RowOptions,
    sentence: OneSentence = None,
    along: Annotated[str | None, Option(metavar="KIND", help=_ALONG)] = None,
    dimensions: Annotated[
        list[int] | None, Option("--dimension", metavar="N", help="Counted from 0; may be repeated.")
    ] = None,
    block: _Block = None,
    count: Annotated[
        int, Option("--count", "-n", min=1, max=MAX_POINTS, help="Dimensions, or directions a block.")
    ] = 3,
    points: Annotated[int, Option(min=2, max=MAX_POINTS, help="Points on each line.")] = 7,
    reach: Annotated[float, Option(help="Corpus standard deviations either way.")] = 3.0,
    corpus: Corpus = BUILT_IN,
) -> None:
    """Move a sentence along one direction at a time, and see what each one changes."""
    if dimensions:
        refuse_unused("with --dimension", "--count")
    if along == "neighbours":
        refuse_unused("along neighbours", "--count", "--reach")
    space = Space(asked, corpus)
    lines_through = partial(probes.traverse, along=along, dimensions=dimensions, block=block, count=count)

    def probe(start: Given) -> list[probes.Traversal]:
        known = space.corpus
        return lines_through(space.vae, known, start, points=points, reach=reach)

    def display(item: Item[Given], lines: list[probes.Traversal]) -> None:
        show(marked(item.texts["sentence"], lines[0].text) if lines else item.texts["sentence"])
        _show_traversals(lines)
        if along != "neighbours" and all(point.text == line.text for line in lines for point in line.points):
            tell("nothing changed; try a larger --reach, or --along neighbours", "dim")

    _run(asked, sentences_of(sentence, asked), probe, SOUND, _point_rows, display)


@row_command
def combine(
    asked: RowOptions,
    operator: Annotated[str, Argument(metavar="OPERATOR", help="add, subtract, product or mean.")],
    first: _First = None,
    second: _Second = None,
    around: _Around = True,
    corpus: Corpus = BUILT_IN,
) -> None:
    """Add, subtract, multiply or average two sentences' vectors. A file has the columns first and second."""
    if not around:
        refuse_unused("with --no-traverse", "--corpus")
    operator, space = parse_operator(operator), Space(asked, corpus)

    def probe(operands: Sequence[str]) -> probes.Combination:
        known = space.corpus if around else None
        return probes.combine(space.vae, operator, *operands, corpus=known)

    _run(asked, operands_of([first, second], asked), probe, [SOUND] * 2, _combination_rows, _show_combination)


@row_command
def analogy(
    asked: RowOptions,
    first: _First = None,
    second: _Second = None,
    third: Annotated[str | None, Argument(metavar="THIRD")] = None,
    around: _Around = False,
    corpus: Corpus = BUILT_IN,
) -> None:
    """Do to THIRD what turns FIRST into SECOND. A file has the columns first, second and third."""
    if not around:
        refuse_unused("without --traverse", "--corpus")
    space = Space(asked, corpus)

    def probe(operands: Sequence[str]) -> probes.Combination:
        known = space.corpus if around else None
        return probes.analogy(space.vae, *operands, corpus=known)

    items = operands_of([first, second, third], asked)
    _run(asked, items, probe, [SOUND] * 3, _combination_rows, _show_combination)


@row_command
def nearest(
    asked: RowOptions,
    sentence: OneSentence = None,
    count: Annotated[int, Option("--count", "-n", min=1, max=MAX_POINTS, help="How many sentences.")] = 5,
    block: _Block = None,
    corpus: Corpus = BUILT_IN,
) -> None:
    """Find the corpus sentences whose vectors are closest, by cosine."""
    space = Space(asked, corpus)

    def probe(start: Given) -> list[probes.Neighbour]:
        """The sound value, "", stands for a vector with no empty block, which no sentence is sure to have."""
        known = space.corpus
        return probes.nearest(space.vae, known, start or np.ones(space.vae.width), count, block=block)

    def rows(found: list[probes.Neighbour]) -> Iterator[Row]:
        for rank, neighbour in enumerate(found, 1):
            yield {"rank": rank, "similarity": neighbour.similarity, "text": neighbour.text}

    def display(item: Item[Given], found: list[probes.Neighbour]) -> None:
        if asked.source:
            show(plain(item.texts["sentence"], "bold"))
        for near in found:
            show(plain(f"{near.similarity:5.2f}  ", "dim"), marked(item.texts["sentence"], near.text))

    _run(asked, sentences_of(sentence, asked), probe, "", rows, display)


def _run(
    asked: RowOptions,
    items: Items[T],
    probe: Callable[[T], U],
    sound: T,
    rows: ToRows[U],
    display: Display[T, U],
) -> None:
    with streamed(asked, items, Job(lambda chunk: list(map(probe, chunk)), 1, sound=[sound])) as results:
        deliver(asked, results, rows, display, apart=True)


def _point_rows(lines: Sequence[probes.Traversal]) -> Iterator[Row]:
    for line in lines:
        yield from ({"along": line.name, "position": one.position, "text": one.text} for one in line.points)


def _show_traversals(lines: Sequence[probes.Traversal]) -> None:
    """Points that decode alike share a line of output, and those that change nothing get none."""
    still = []
    for line in lines:
        runs = [(text, list(run)) for text, run in groupby(line.points, lambda point: point.text)]
        if not (runs := [(text, run) for text, run in runs if text != line.text]):
            still.append(line.name)
            continue
        show(plain(line.name, "bold"))
        for text, run in runs:
            span = " to ".join(dict.fromkeys(f"{end.position:+.3g}" for end in (run[0], run[-1])))
            show(plain(f"{span:>10}  ", "dim"), marked(line.text, text))
    if still:
        show(plain(f"no change along {', '.join(still)}", "dim"))


def _combination_rows(result: probes.Combination) -> list[Row]:
    return [{"along": "", "position": 0.0, "text": result.text}, *_point_rows(result.traversals)]


def _show_combination(item: Item[Sequence[str]], result: probes.Combination) -> None:
    show(marked(item.texts.get("third", item.texts["first"]), result.text))
    _show_traversals(result.traversals)
