"""Steering between clusters, and the topics that can be steered between."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Annotated

from typer import Option

from explicans import probes
from explicans.batch.items import Item, Row
from explicans.batch.streaming import Job
from explicans.cli import options
from explicans.cli.latent_inputs import BUILT_IN, SOUND, Corpus, OneSentence, Space, sentences_of
from explicans.cli.option_checks import refuse_unused
from explicans.cli.options import cluster_of
from explicans.cli.printing import emit, marked, plain, show, tell
from explicans.cli.rows import RowOptions, deliver, row_command, streamed
from explicans.probes.cluster_membership import TOPIC, parse_clusters
from explicans.probes.steering import stops_of
from explicans.text.inputs import Given


@row_command
def steer(
    asked: RowOptions,
    origin: Annotated[str, Option("--from", metavar="ROLE=LEMMA", help="Such as V=cause, or topic=3.")],
    goal: Annotated[str, Option("--to", metavar="ROLE=LEMMA", help="Such as V=mean, or topic=5.")],
    sentence: OneSentence = None,
    single_walk: Annotated[
        bool, Option("--single-walk", help="Stop after one tree's path, whether or not it has arrived.")
    ] = False,
    corpus: Corpus = BUILT_IN,
    *,
    seed: options.Seed = 0,
) -> None:
    """Walk a decision tree's path from one predicate, argument or topic to another."""
    clusters = parse_clusters(cluster_of(origin, "--from"), cluster_of(goal, "--to"))
    items, space = sentences_of(sentence, asked), Space(asked, corpus, tagged=True)

    @cache
    def found_topics() -> probes.Topics | None:
        by_topic = TOPIC in (cluster.role for cluster in clusters)
        return probes.topics(space.sentences, seed=seed) if by_topic else None

    def run(sentences: Sequence[Given]) -> list[probes.Path]:
        known, steered = space.corpus, partial(probes.steer, single_walk=single_walk, seed=seed)
        return steered(space.vae, known, sentences, *clusters, topics=found_topics())

    tally: Counter[str] = Counter()

    def note(_: Item[Given], path: probes.Path) -> None:
        tally["began" if path.began_there else "arrived" if path.arrived else "missed"] += 1

    with streamed(asked, items, Job[Given, probes.Path](run, 128, sound=[SOUND], note=note)) as results:
        deliver(asked, results, _rows, partial(_show_path, goal=str(clusters[1])), apart=True)
        if asked.source:
            aside = f"; {tally['began']:,} more began in {clusters[1]}" if tally["began"] else ""
            tell(f"{tally['arrived']:,} of {tally['arrived'] + tally['missed']:,} arrived{aside}")


def topics(
    corpus: Corpus = BUILT_IN,
    output: options.Output = None,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
) -> None:
    """List a corpus's 20 topics, as `steer --from topic=N` numbers them with the same seed."""
    if corpus == BUILT_IN:
        refuse_unused("where no file is read", "--encoding")
    space = Space(RowOptions(output=output, encoding=encoding), corpus)

    def rows() -> Iterator[Row]:
        found = probes.topics(space.sentences, seed=seed)
        for topic, (theme, example) in enumerate(zip(found.themes, found.examples, strict=True)):
            size = int((found.labels == topic).sum())
            yield {"topic": topic, "sentences": size, "theme": ", ".join(theme), "example": example}

    def display(row: Row) -> None:
        show(plain(f"{row['topic']:>2}  ", "bold"), row["theme"], plain(f"  ({row['sentences']:,})", "dim"))
        show(plain(f"    {row['example']}", "dim"))

    emit(rows(), display, output, as_json)


def _rows(path: probes.Path) -> list[Row]:
    steps = [
        {"dimension": step.dimension, "threshold": step.threshold, "value": step.moves[0].value}
        | {"moves": len(step.moves), "text": step.text}
        | ({"mends": True} if step.mends else {})
        for step in path.steps
    ]
    ending = {"start": path.start, "text": path.text, "arrived": path.arrived, "kept": path.kept}
    ending |= {"words_kept": path.words_kept, "faults": path.faults}
    return [{**ending, "walked": path.walked, "steps": steps}]


def _fates(path: probes.Path) -> list[str]:
    """A new verb may number the same arguments differently, and those are not lost."""
    vanished = set(path.before.values()) - set(path.after.values())
    if path.words_kept and vanished and not all(path.kept.values()):
        return ["kept the other words"]  # which the tagger now divides differently
    homes = {head: role for role, head in path.after.items()}
    kept, lost = [], []
    for role, head in path.before.items():
        if path.kept[role]:
            kept.append(role)
        elif head in homes:
            kept.append(f"{role} as {homes[head]}")
        else:
            lost.append(role)
    return [f"{word} {', '.join(roles)}" for word, roles in (("kept", kept), ("lost", lost)) if roles]


def _show_path(item: Item[Given], path: probes.Path, goal: str) -> None:
    lines = [("start", marked(item.texts["sentence"], path.start))]
    for stop in stops_of(path):
        label = "mended" if path.steps[stop.last - 1].mends else _label(stop.moves)
        lines.append((label, marked(stop.before, stop.text)))
    width = max(len(label) for label, _ in lines)
    for label, text in lines:
        show(plain(f"{label:<{width}}  ", "dim"), text)
    moves = sum(len(step.moves) for step in path.steps)
    notes = [f" after {moves:,} {'move' if moves == 1 else 'moves'}", *_fates(path)]
    verdict = plain(f"arrived at {goal}", "green") if path.arrived else plain(f"did not reach {goal}", "red")
    show(verdict, "; ".join(notes))
    for fault in path.faults:
        show(plain(f"may not be grammatical: {fault}", "yellow"))


def _label(moves: Sequence[probes.Move]) -> str:
    threshold, value, more = moves[0].threshold, moves[0].value, len(moves) - 1
    rule = f"= {value:.3f}" if threshold is None else f"{'>' if value > threshold else '<='} {threshold:.3f}"
    return f"dim {moves[0].dimension} {rule}" + (f" and {more:,} more" if more else "")
