"""Every probe on one model. One that cannot run is listed with its reason, and the rest go on."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

import numpy as np

from explicans import probes
from explicans.metrics.latent.screening import Codes, live_dimensions
from explicans.probes import EncodedCorpus
from explicans.studies.analysis import cluster_separation, disentanglement, samples, scatters
from explicans.studies.analysis.arithmetic import arithmetic
from explicans.studies.analysis.budget import Plan
from explicans.studies.analysis.cluster_separation import ClusterPair, ProbeContext
from explicans.studies.analysis.dataset import Dataset
from explicans.studies.analysis.meaning import Examiner
from explicans.studies.analysis.questions import CONTRASTS
from explicans.studies.analysis.records import Measured
from explicans.studies.analysis.spaces import Decoder, LatentSpace
from explicans.studies.evaluation import Progress
from explicans.text.errors import ExplicansWarning, InputError, quoted

NO_DECODER = "this model has no decoder from a vector alone to a sentence"
NO_ENCODER = "this test encodes sentences of its own, and here there are only vectors or a model of pairs"
_MEANING_PROBES = _DECODER_PROBES = 6  # for the progress bar


@dataclass(frozen=True)
class Setup:
    """What is the same for every model. `paired` says that there are several, to compare."""

    dataset: Dataset
    asked: list[ClusterPair]
    context: ProbeContext
    examiner: Examiner
    plan: Plan
    paired: bool
    report: Progress


class Probing:
    def __init__(self, space: LatentSpace, setup: Setup) -> None:
        self._space, self._setup = space, setup
        self._corpus = EncodedCorpus(setup.dataset.sentences, space.codes)
        self._factors = setup.dataset.factors()
        self._found = Measured(space.name, space.codes.shape[1], space.blocks, list(space.caveats))
        self._task, self._done = f"{space.name}: probing", count()
        self._total = len(self._factors) + _MEANING_PROBES

    def whole(self) -> Measured:
        self._total += len(self._setup.asked) + len(scatters.ROLES) + _DECODER_PROBES
        if self._varies():
            self._metrics()
            self._clusters()
            self._meaning(self._setup.plan.cases)
            self._geometry()
        return self._finished()

    def as_control(self, of: Measured, codes: Codes) -> Measured:
        """`of` is the trained model, and `codes` are its codes."""
        if self._varies():
            if np.array_equal(codes, self._space.codes):  # training left its encoder as it was
                self._found.families = of.families
            else:
                self._metrics()
            self._meaning(self._setup.plan.control_cases)
        return self._finished()

    def _varies(self) -> bool:
        try:
            live_dimensions(self._space.codes)
        except InputError as error:
            self._found.skipped["every probe"] = str(error)
        return not self._found.skipped

    def _finished(self) -> Measured:
        self._setup.report(self._task, self._total, self._total)
        self._found.decoded = self._space.codec.count if self._space.codec else 0
        return self._found

    @contextmanager
    def _probe(self, name: str) -> Iterator[None]:
        self._setup.report(self._task, next(self._done), self._total)
        try:
            yield
        except InputError as error:
            self._found.skipped[name] = str(error)

    def _decoder(self, part: str = "") -> Decoder:
        if self._space.codec is None:
            raise InputError(NO_DECODER)
        self._setup.plan.require(part)
        return self._space.codec

    def _metrics(self) -> None:
        space, seed = self._space, self._setup.context.seed
        for name, family in self._factors.items():
            with self._probe(f"metrics of {name}"):
                self._found.families[name] = disentanglement.family(space.codes, family, space.blocks, seed)

    def _clusters(self) -> None:
        found, setup = self._found, self._setup
        for pair in setup.asked:
            with self._probe(f"separability of {' and '.join(pair.names)}"):
                scored, tree = cluster_separation.contrast(self._corpus, pair, setup.context, setup.paired)
                found.contrasts.append(scored)
                found.tree = found.tree or tree
        for kind, what in CONTRASTS.items():
            if all(pair.kind != kind for pair in setup.asked):
                found.skipped[f"separability of {what}"] = (
                    "the corpus has no such clusters that are large enough"
                )
        for role in scatters.ROLES:
            with self._probe(f"t-SNE of {role}"):
                found.clusters[role] = scatters.scatter(self._corpus, role, setup.plan.points, setup.context)

    def _meaning(self, cases: int) -> None:
        found, corpus, examiner = self._found, self._corpus, self._setup.examiner
        with self._probe("nearness in meaning"), _unfamiliar():
            self._setup.plan.require("meaning")
            if self._space.encoder is None:
                raise InputError(NO_ENCODER)
            found.meaning |= examiner.nearness(self._space.encoder)
        with self._probe("analogies"), _unfamiliar():
            found.meaning["analogy_exact"] = examiner.analogies(self._decoder("meaning"), cases)
        with self._probe("midpoints"):
            found.meaning["midpoint_is_between"] = examiner.midpoints(self._decoder("meaning"), corpus, cases)
        with self._probe("traversal of one role"):
            model = self._decoder("meaning")
            found.meaning["traversal_changes_one_role"] = examiner.traversals(model, corpus, cases)
        with self._probe("fluency"):
            found.fluency |= examiner.reading(self._decoder("fluency"), corpus, cases)
        with self._probe("reconstruction"):
            found.fluency["exact_match"] = examiner.reconstruction(self._decoder(), corpus, cases)

    def _geometry(self) -> None:
        found, corpus, plan, context = self._found, self._corpus, self._setup.plan, self._setup.context
        tagger, topics, seed = context
        with self._probe("consistency (Algorithm 1)"):
            model = self._decoder("arithmetic")
            by_role = probes.consistency(model, corpus, contents=plan.contents, tagger=tagger, seed=seed)
            found.consistency = arithmetic(by_role)
        with self._probe("consistency by topic"):
            model = self._decoder("arithmetic")
            by_topic = probes.topic_consistency(
                model, corpus, groups=plan.groups, topics=topics, tagger=tagger, seed=seed
            )
            found.topic_consistency = arithmetic(by_topic)
        with self._probe("t-SNE after traversal"):
            model = self._decoder("arithmetic")
            for role in found.clusters:
                found.traversed_clusters[role] = scatters.scatter(corpus, role, plan.points, context, model)
        with self._probe("steering"):
            model = self._decoder("steering")
            if not self._setup.asked:
                raise InputError("the corpus has no two clusters that are large enough")
            found.tree = cluster_separation.steered(
                model, corpus, self._setup.asked[0], context, plan.steered
            )
        with self._probe("traversal"):
            found.traversals = samples.traversals(self._decoder(), corpus, bool(found.blocks), seed)
        with self._probe("interpolation"):
            paths = samples.interpolations(self._decoder(), corpus, context, plan.paths)
            found.interpolations, found.interpolation_scores = paths


@contextmanager
def _unfamiliar() -> Iterator[None]:
    """For tests with sentences of their own. A user's `encode` may be a table that holds the corpus alone."""
    try:
        with warnings.catch_warnings(action="ignore", category=ExplicansWarning):
            yield
    except (LookupError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        fault = f"{type(error).__name__}: {quoted(error)}"
        raise InputError(f"the model failed on this test's own sentences ({fault})") from None
