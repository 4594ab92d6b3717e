"""A cluster is the sentences with one head in one role, ("V", "cause"), or one topic's, ("topic", 4)."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from explicans.metrics.latent.screening import Integers
from explicans.probes.corpus import EncodedCorpus, heads_of
from explicans.probes.topic_model import Topics
from explicans.text.errors import InputError, quoted
from explicans.text.roles import parse_role

TOPIC = "topic"
MIN_MEMBERS = 5


class Cluster(NamedTuple):
    role: str
    content: str | int

    def __str__(self) -> str:
        return f"{self.role}={self.content}"


ClusterLike = tuple[str, str | int]


def parse_clusters(first: ClusterLike, second: ClusterLike) -> tuple[Cluster, Cluster]:
    one, other = _parsed(first), _parsed(second)
    if one == other:
        raise InputError(f"both clusters are {quoted(one)}; give two different ones")
    return one, other


def _parsed(cluster: ClusterLike) -> Cluster:
    if not isinstance(cluster, tuple | list) or len(cluster) != 2:
        raise InputError(f"a cluster is a pair such as ('V', 'cause') or ('topic', 4), not {quoted(cluster)}")
    role, content = (str(part).strip().lower() for part in cluster)
    if role != TOPIC:
        return Cluster(parse_role(cluster[0]), content)
    if not content.isdecimal() or len(content) > 9:
        raise InputError(f"a topic is a number, counted from 0, not {quoted(content)}")
    return Cluster(TOPIC, int(content))


def members(
    corpus: EncodedCorpus, first: Cluster, second: Cluster, topics: Topics | None
) -> tuple[Integers, Integers]:
    """The distinct rows of each. A sentence in both can tell them apart no better, and is in neither."""
    one, other = _rows(corpus, first, topics), _rows(corpus, second, topics)
    apart = np.setdiff1d(one, other), np.setdiff1d(other, one)
    for cluster, rows in zip((first, second), apart, strict=True):
        if len(rows) < MIN_MEMBERS:
            raise InputError(
                f"the corpus has {len(rows)} sentences with {quoted(cluster)} that are not in the other "
                f"cluster too; a tree needs {MIN_MEMBERS}"
            )
    return apart


def _rows(corpus: EncodedCorpus, cluster: Cluster, topics: Topics | None) -> Integers:
    if topics and cluster.role == TOPIC:
        if int(cluster.content) >= len(topics.themes):
            raise InputError(f"there is no topic {cluster.content}; they are 0 to {len(topics.themes) - 1}")
        return np.intersect1d(corpus.distinct, np.flatnonzero(topics.labels == cluster.content))
    heads = heads_of(corpus, cluster.role)
    rows = [row for row, head in heads.items() if head == cluster.content]
    if len(rows) < MIN_MEMBERS:
        counts = Counter(heads.values()).most_common(8)
        common = ", ".join(f"{head} ({count:,})" for head, count in counts if count >= MIN_MEMBERS)
        raise InputError(
            f"the corpus has {len(rows)} sentences with {quoted(cluster)}, and a tree needs {MIN_MEMBERS}; "
            + (f"its commonest lemmas there are {common}" if common else "use a larger corpus")
        )
    return np.array(rows)
