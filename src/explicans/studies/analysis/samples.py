"""Traversals and interpolations to read. The sentences are a seeded sample, the same for every model."""

import numpy as np

from explicans import probes
from explicans.probes import Codec, EncodedCorpus, Point
from explicans.probes.protocols import holds_meaning
from explicans.studies.analysis.cluster_separation import ProbeContext
from explicans.studies.analysis.findings import judged
from explicans.studies.analysis.records import Judged, Line

_DRAWN, _SHOWN = 40, 2
_WORDS = 7  # of a sentence that is long enough to have parts and short enough to read in a column


def traversals(model: Codec, corpus: EncodedCorpus, has_blocks: bool, seed: int) -> list[Line]:
    row = min(_drawn(corpus, _DRAWN, seed), key=lambda at: abs(len(corpus.texts[at].split()) - _WORDS))
    along, count = ("principal", 1) if has_blocks else (None, 3)
    along = "fillers" if holds_meaning(model) else along  # a straight line would leave its words as they are
    found = probes.traverse(model, corpus, corpus.codes[row], along=along, count=count)
    return [_line(one.name, [corpus.texts[row]], one.points) for one in found]


def interpolations(
    model: Codec, corpus: EncodedCorpus, context: ProbeContext, count: int
) -> tuple[list[Line], dict[str, Judged]]:
    """All the paths are scored, and the shortest are shown."""
    ends = [corpus.sentences[row] for row in _drawn(corpus, 2 * count, context.seed)]
    paths = [
        probes.interpolate(model, start, end, tagger=context.tagger)
        for start, end in zip(ends[::2], ends[1::2], strict=False)
    ]
    shown = sorted(paths, key=lambda path: len(path.start + path.end))[:_SHOWN]
    lines = [_line(path.route, [path.start, path.end], path.points) for path in shown]
    return lines, judged(probes.interpolation_scores(paths, seed=context.seed))


def _drawn(corpus: EncodedCorpus, count: int, seed: int) -> list[int]:
    return [int(row) for row in np.random.default_rng(seed).permutation(corpus.distinct)[:count]]


def _line(name: str, given: list[str], points: list[Point]) -> Line:
    return Line(name, given, [point.position for point in points], [point.text for point in points])
