"""Every probe on every model. One that cannot run is listed with its reason, and the rest go on."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np

from explicans import probes
from explicans.metrics.latent.screening import Factors, live_dimensions
from explicans.models.explainer import Explainer
from explicans.models.tagger import RoleTagger
from explicans.probes import Codec, Consistency, EncodedCorpus, Tagger, Topics
from explicans.probes.clusters import ClusterLike, members, parse_clusters
from explicans.studies.analysis import contrasts, disentanglement, findings, samples, scatters
from explicans.studies.analysis.contrasts import ClusterPair, ProbeContext
from explicans.studies.analysis.dataset import Dataset, Source, read_dataset
from explicans.studies.analysis.records import FORMAT, Analysis, Arithmetic, Measured, Topic, judged
from explicans.studies.analysis.spaces import LatentSpace, from_model, from_vectors, load_encoder
from explicans.studies.evaluation import Progress
from explicans.text.errors import ExplicansWarning, InputError
from explicans.text.inputs import checked_seed

NO_DECODER = "this model has no decoder from a vector alone to a sentence"
_TOPICS, _TOPIC_SIZE = 20, 20  # the paper's number, or fewer if they would average under this many sentences

Job = tuple[str, Callable[[], None]]


@dataclass(frozen=True)
class Outcome:
    analysis: Analysis
    dataset: Dataset
    spaces: list[LatentSpace]
    topics: Topics | None


def run_analysis(
    models: Mapping[str, Any],
    corpus: Source,
    *,
    clusters: tuple[ClusterLike, ClusterLike] | None = None,
    tagger: Tagger | str | None = None,
    encoding: str | None = None,
    device: str | None = None,
    seed: int = 0,
    report: Progress = lambda *_: None,
) -> Outcome:
    """Whatever can be refused is, before the slow work starts."""
    seed, chosen = checked_seed(seed), parse_clusters(*clusters) if clusters else None
    loaded = {name: load_encoder(given, device) for name, given in models.items()}
    dataset = read_dataset(
        corpus, encoding, need_pairs=any(isinstance(m, Explainer) for m in loaded.values())
    )
    vectors = {name: from_vectors(name, m, dataset) for name, m in loaded.items() if not hasattr(m, "encode")}
    tagger = tagger if isinstance(tagger, Tagger) else RoleTagger.load(tagger, device=device)
    dataset = dataset.with_roles(tagger, report)

    notes, blank = list(dataset.notes), EncodedCorpus(dataset.sentences, np.zeros((len(dataset.texts), 1)))
    try:
        topics = probes.topics(blank, min(max(len(blank) // _TOPIC_SIZE, 3), _TOPICS), seed=seed)
    except InputError as error:
        topics = None
        notes.append(f"There are no topics: {error}.")
    asked = contrasts.cluster_pairs(blank, topics)
    if chosen:
        members(blank, *chosen, topics)
        same = [pair for pair in asked if set(pair[1:]) == set(chosen)]
        asked = [
            ClusterPair(same[0].kind if same else "chosen", *chosen),
            *(q for q in asked if q not in same),
        ]

    spaces = [vectors.get(name) or from_model(name, model, dataset, report) for name, model in loaded.items()]
    factors, context = dataset.factors(), ProbeContext(tagger, topics, seed)
    label_alone = disentanglement.label_alone(dataset.pairs, factors, seed) if dataset.pairs else {}
    measured = [_Probing(one, dataset, context).run(factors, asked, report) for one in spaces]
    for model in measured:
        model.findings, model.hypotheses = findings.findings(model, label_alone), findings.hypotheses(model)
        model.caveats += findings.decoder_caveats(model)
    analysis = Analysis(
        format=FORMAT,
        version=version("explicans"),
        seed=seed,
        corpus=dataset.name,
        items="pairs" if dataset.pairs else "sentences",
        count=len(dataset.texts),
        notes=notes,
        topics=list(_described(topics)) if topics else [],
        label_alone=label_alone,
        models=measured,
    )
    return Outcome(analysis, dataset, spaces, topics)


def arithmetic(found: Consistency) -> Arithmetic:
    scores = {operator: judged(some) for operator, some in found.scores.items()}
    return Arithmetic(scores, found.groups, found.coverage, found.omissions)


def _described(topics: Topics) -> Iterator[Topic]:
    for number, (theme, example) in enumerate(zip(topics.themes, topics.examples, strict=True)):
        yield Topic(int((topics.labels == number).sum()), theme, example)


class _Probing:
    """Fills in one model's record."""

    def __init__(self, space: LatentSpace, dataset: Dataset, context: ProbeContext) -> None:
        self.space, self.context = space, context
        self.corpus = EncodedCorpus(dataset.sentences, space.codes)
        self.found = Measured(space.name, space.codes.shape[1], space.blocks, list(space.caveats))

    def run(self, factors: Mapping[str, Factors], asked: list[ClusterPair], report: Progress) -> Measured:
        try:
            live_dimensions(self.space.codes)
        except InputError as error:
            self.found.skipped["every probe"] = str(error)
            return self.found
        jobs = [*self._encoder_probes(factors, asked), *self._decoder_probes(asked)]
        with warnings.catch_warnings():
            # Arithmetic leaves the sentences that a decoder knows; what it then writes is the measurement.
            warnings.filterwarnings("ignore", ".* sentences reached search.max_tokens", ExplicansWarning)
            for done, (name, job) in enumerate(jobs):
                report(f"{self.space.name}: probing", done, len(jobs))
                try:
                    job()
                except InputError as error:
                    self.found.skipped[name] = str(error)
        report(f"{self.space.name}: probing", len(jobs), len(jobs))
        return self.found

    def _encoder_probes(self, factors: Mapping[str, Factors], asked: list[ClusterPair]) -> Iterator[Job]:
        found, corpus, seed = self.found, self.corpus, self.context.seed

        def family(name: str) -> None:
            found.families[name] = disentanglement.family(corpus.codes, factors[name], found.blocks, seed)

        def contrast(pair: ClusterPair) -> None:
            scored, tree = contrasts.contrast(corpus, pair, self.context)
            found.contrasts.append(scored)
            found.tree = found.tree or tree

        def scatter(role: str) -> None:
            found.clusters[role] = scatters.scatter(corpus, role, seed)

        yield from ((f"metrics of {name}", partial(family, name)) for name in factors)
        yield from ((f"separability of {' and '.join(q.names)}", partial(contrast, q)) for q in asked)
        yield from ((f"t-SNE of {role}", partial(scatter, role)) for role in scatters.ROLES)
        for kind, what in {"lemmas": "two lemmas in one role", "roles": "one lemma in two roles"}.items():
            if all(pair.kind != kind for pair in asked):
                found.skipped[f"separability of {what}"] = (
                    "the corpus has no such clusters that are large enough"
                )

    def _decoder_probes(self, asked: list[ClusterPair]) -> Iterator[Job]:
        found, corpus, context = self.found, self.corpus, self.context
        tagger, topics, seed = context

        def consistency(model: Codec) -> None:
            found.consistency = arithmetic(probes.consistency(model, corpus, tagger=tagger, seed=seed))

        def topic_consistency(model: Codec) -> None:
            found.topic_consistency = arithmetic(
                probes.topic_consistency(model, corpus, topics=topics, tagger=tagger, seed=seed)
            )

        def scatter(model: Codec) -> None:
            for role in found.clusters:
                found.traversed_clusters[role] = scatters.traversed_scatter(model, corpus, role, context)

        def steering(model: Codec) -> None:
            if not asked:
                raise InputError("the corpus has no two clusters that are large enough")
            found.tree = contrasts.steered(model, corpus, asked[0], context)

        def traversal(model: Codec) -> None:
            found.traversals = samples.traversals(model, corpus, bool(found.blocks), seed)

        def interpolation(model: Codec) -> None:
            found.interpolations, found.interpolation_scores = samples.interpolations(model, corpus, context)

        jobs = {
            "consistency (Algorithm 1)": consistency,
            "consistency by topic": topic_consistency,
            "t-SNE after traversal": scatter,
            "steering": steering,
            "traversal": traversal,
            "interpolation": interpolation,
        }
        if self.space.codec is None:
            found.skipped |= dict.fromkeys(jobs, NO_DECODER)
        else:
            yield from ((name, partial(job, self.space.codec)) for name, job in jobs.items())
