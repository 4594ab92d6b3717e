import warnings
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from fastapi import APIRouter

from explicans import probes
from explicans.explorer import questions
from explicans.explorer.api import path_of
from explicans.explorer.queue import Queue
from explicans.explorer.spaces import Space
from explicans.explorer.tsne import plane
from explicans.metrics.latent.screening import Codes
from explicans.probes.cluster_membership import TOPIC, ClusterLike, members, parse_clusters
from explicans.probes.steering import stops_of
from explicans.probes.tagging import tagged
from explicans.realize.decoded_repair import filler
from explicans.syntax.lexicon import lemma
from explicans.text.records import Sentence
from explicans.text.words import join_words, plain_words, split_words

router = APIRouter()


class Steer(questions.Steer, questions.InSpace):
    pass


@router.post("/steer")
async def steer(asked: Steer, queue: Queue) -> dict[str, Any]:
    space = await queue.mapped(asked.model)

    def job(_: object) -> dict[str, Any]:
        queue.work.report("growing the tree")
        found = _separation(space, asked.source, asked.target, asked.seed)
        queue.work.report("steering")
        warnings.filterwarnings("ignore", "sentences that do not have")  # the page has its own words for it
        with questions.blaming("sentence"):  # the clusters have passed
            path = path_of(space, asked)
        (sentence,) = tagged(space.vae.tagger, [asked.sentence])
        stops, codes = _stops(path, space.vae.encode(asked.sentence)[0])
        score, places = found.scores["separability"], space.projection.place(codes)
        return {
            "arrived": path.arrived,
            "misread": None if path.arrived else _misread(space, asked, sentence, path.text),
            "began_there": path.began_there,
            "from_source": _in_source(space, asked, sentence),
            "faults": path.faults,
            "changes": changes_of(sentence, path.text),
            "runs": probes.changed_words(path.sentence, path.text),
            "moves": sum(len(step.moves) for step in path.steps),
            "stops": [stop | {"at": at} for stop, at in zip(stops, places, strict=True)],
            "plane": _plane(space, asked, codes),
            "tree": pruned(found.tree, path.nodes),
            "blocks": {name: inside.stop for name, inside in space.vae.blocks.items()},
            "separability": {"value": score.value, "chance": score.chance},
        }

    return await queue.run(job)


def changes_of(sentence: Sentence, text: str) -> list[dict[str, Any]]:
    """Each stretch of words that changed, with its roles. A word that is only tagged anew has not changed."""
    changes: list[dict[str, Any]] = []
    roles = iter(sentence.roles)
    runs = probes.changed_words(" ".join(sentence.words), " ".join(plain_words(split_words(text))))
    for same, stretch in groupby(runs, lambda run: run[1] == "same"):
        words = {change: joined.split() for joined, change in stretch}
        old = [next(roles) for _ in words.get("same" if same else "removed", [])]
        if not same:
            before, after = (join_words(words.get(change, [])) for change in ("removed", "added"))
            changes.append({"roles": list(dict.fromkeys(old)), "before": before, "after": after})
    return changes


def _misread(space: Space, asked: Steer, sentence: Sentence, text: str) -> str | None:
    """Where the target's word stands in the role's place: the head that the tagger finds instead, if any."""
    _, target = parse_clusters(asked.source, asked.target)
    if str(target.content) not in map(lemma, filler(sentence, target.role, text)):
        return None
    return tagged(space.vae.tagger, [text])[0].heads.get(target.role, "")


def _in_source(space: Space, asked: Steer, sentence: Sentence) -> bool:
    source, _ = parse_clusters(asked.source, asked.target)
    if source.role == TOPIC and space.topics:
        return bool(space.topics.assign(asked.sentence)[0] == source.content)
    return sentence.heads.get(source.role) == source.content


@lru_cache(maxsize=32)
def _separation(space: Space, source: ClusterLike, target: ClusterLike, seed: int) -> probes.Separation:
    topics = space.topics_for(source, target)
    return probes.separability(None, space.corpus, source, target, topics=topics, seed=seed)


def _plane(space: Space, asked: Steer, track: Codes) -> dict[str, Any]:
    """A second map, of the steered roles' blocks. On t-SNE's, a change of one word may not show at all."""
    corpus, blocks, clusters = space.corpus, space.vae.blocks, parse_clusters(asked.source, asked.target)
    inside = np.arange(track.shape[1])
    if all(cluster.role in blocks for cluster in clusters):
        inside = np.unique(np.concatenate([inside[blocks[cluster.role]] for cluster in clusters]))
    codes = corpus.codes[:, inside]
    source, target = (codes[rows].mean(0) for rows in members(corpus, *clusters, space.topics_for(*clusters)))
    points, stops = plane(codes[corpus.distinct], target - source, np.r_[[source, target], track[:, inside]])
    places = stops.round(4).tolist()
    return {"points": points.round(4).tolist(), "centres": places[:2], "track": places[2:]}


def _stops(path: probes.Path, start: Codes) -> tuple[list[dict[str, Any]], Codes]:
    runs = probes.changed_words(path.sentence, path.start)
    stops: list[dict[str, Any]] = [{"runs": runs, "moves": 0}]
    codes = [start]
    for before, text, moves, walking, _, last in stops_of(path):
        runs = probes.changed_words(before, text)
        stops.append({"runs": runs, "first": moves[0], "moves": len(moves), "walking": walking})
        stops[-1]["mends"] = path.steps[last - 1].mends
        codes.append(codes[-1].copy())
        for move in moves:
            codes[-1][move.dimension] = move.value
    return stops, np.array(codes)


def pruned(tree: list[probes.Node], walked: list[int]) -> list[dict[str, Any]]:
    """In reading order, the nodes from the root to both ends of the walk, and those that branch off them."""
    parents = {child: at for at, node in enumerate(tree) for child in (node.below, node.above) if child}
    opened = set(walked)
    for at in walked:
        while at in parents:
            opened.add(at := parents[at])
    rows, waiting = [], [(0, 0)]
    while waiting:
        at, depth = waiting.pop()
        node, rule = tree[at], None
        if at:
            parent = tree[parents[at]]
            rule = {"dimension": parent.dimension, "threshold": parent.threshold, "above": at == parent.above}
        ends = [name for name, end in (("start", walked[0]), ("goal", walked[-1])) if at == end]
        on_path = at in walked
        rows.append({"depth": depth, "rule": rule, "counts": node.counts, "walked": on_path, "ends": ends})
        if at in opened and node.below and node.above:
            waiting += [(node.above, depth + 1), (node.below, depth + 1)]
    return rows
