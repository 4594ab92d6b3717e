from functools import lru_cache
from typing import Any

import numpy as np
from fastapi import APIRouter

from explicans import probes
from explicans.explorer import questions
from explicans.explorer.api import path_of
from explicans.explorer.layout import plane
from explicans.explorer.models import ServedModels
from explicans.explorer.projection import Projection
from explicans.explorer.queue import Queue
from explicans.metrics.latent.screening import Codes
from explicans.probes.clusters import ClusterLike, members, parse_clusters
from explicans.probes.steering import stops_of

router = APIRouter()


@router.post("/steer")
async def steer(asked: questions.Steer, queue: Queue) -> dict[str, Any]:
    projection = await queue.projection()

    def job(models: ServedModels) -> dict[str, Any]:
        path = path_of(models, projection, asked)
        found = _separation(projection, asked.source, asked.target, asked.seed)
        stops, codes = _stops(path, models.vae.encode(asked.sentence)[0])
        score = found.scores["separability"]
        return {
            "arrived": path.arrived,
            "kept": path.kept,
            "moves": sum(len(step.moves) for step in path.steps),
            "stops": [stop | {"at": at} for stop, at in zip(stops, projection.place(codes), strict=True)],
            "plane": _plane(projection, models.vae.blocks, asked, codes),
            "tree": pruned(found.tree, path.nodes),
            "separability": {"value": score.value, "chance": score.chance},
        }

    return await queue.run(job)


@lru_cache(maxsize=32)
def _separation(known: Projection, source: ClusterLike, target: ClusterLike, seed: int) -> probes.Separation:
    return probes.separability(None, known.corpus, source, target, topics=known.topics, seed=seed)


def _plane(
    projection: Projection, blocks: dict[str, slice], asked: questions.Steer, track: Codes
) -> dict[str, Any]:
    """A second map, of the steered roles' blocks. On t-SNE's, a change of one word may not show at all."""
    corpus, clusters = projection.corpus, parse_clusters(asked.source, asked.target)
    inside = np.arange(track.shape[1])
    if all(cluster.role in blocks for cluster in clusters):
        inside = np.unique(np.concatenate([inside[blocks[cluster.role]] for cluster in clusters]))
    codes = corpus.codes[:, inside]
    source, target = (codes[rows].mean(0) for rows in members(corpus, *clusters, projection.topics))
    points, stops = plane(codes[corpus.distinct], target - source, np.r_[[source, target], track[:, inside]])
    places = stops.round(4).tolist()
    return {"points": points.round(4).tolist(), "centres": places[:2], "track": places[2:]}


def _stops(path: probes.Path, start: Codes) -> tuple[list[dict[str, Any]], Codes]:
    runs = probes.changed_words(path.sentence, path.start)
    stops: list[dict[str, Any]] = [{"text": path.start, "runs": runs, "moves": 0}]
    codes = [start]
    for before, text, moves, walking, _, last in stops_of(path):
        runs = probes.changed_words(before, text)
        stops.append({"text": text, "runs": runs, "first": moves[0], "moves": len(moves), "walking": walking})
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
