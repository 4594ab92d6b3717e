"""Every probe on every model. One that cannot run is listed with its reason, and the rest go on."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import count
from typing import Any, Literal

import numpy as np

from explicans import probes
from explicans.metrics.latent.screening import live_dimensions
from explicans.models.explainer import Explainer
from explicans.models.tagger import RoleTagger
from explicans.probes import Codec, Consistency, EncodedCorpus, Tagger, Topics
from explicans.probes.clusters import ClusterLike, members, parse_clusters
from explicans.studies.analysis import contrasts, disentanglement, findings, samples, scatters
from explicans.studies.analysis.contrasts import ClusterPair, ProbeContext
from explicans.studies.analysis.dataset import Dataset, Source, read_dataset
from explicans.studies.analysis.findings import judged
from explicans.studies.analysis.records import FORMAT, Analysis, Arithmetic, Measured, Topic
from explicans.studies.analysis.spaces import LatentSpace, from_model, from_vectors, load_encoder
from explicans.studies.evaluation import Progress
from explicans.text.errors import ExplicansWarning, InputError
from explicans.text.inputs import checked_seed

NO_DECODER = "this model has no decoder from a vector alone to a sentence"
_DECODER_PROBES = 6  # for the progress bar
_TOPICS, _TOPIC_SIZE = 20, 20  # the paper's number, or fewer if they would average under this many sentences


@dataclass(frozen=True)
class Outcome:
    analysis: Analysis
    dataset: Dataset
    spaces: list[LatentSpace]
    topics: Topics | None


def run_analysis(
    models: Mapping[str, Any],
    corpus: Source,
    clusters: tuple[ClusterLike, ClusterLike] | None,
    tagger: Tagger | str | None,
    encoding: str | None,
    device: str | None,
    seed: int,
    report: Progress,
) -> Outcome:
    """Whatever can be refused is, before the slow work starts."""
    seed, chosen = checked_seed(seed), parse_clusters(*clusters) if clusters else None
    loaded = {name: load_encoder(given, device) for name, given in models.items()}
    need_pairs = any(isinstance(model, Explainer) for model in loaded.values())
    dataset = read_dataset(corpus, encoding, need_pairs=need_pairs)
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
        others = [pair for pair in asked if pair not in same]
        asked = [ClusterPair(same[0].kind if same else "chosen", *chosen), *others]

    spaces = [vectors.get(name) or from_model(name, model, dataset, report) for name, model in loaded.items()]
    context = ProbeContext(tagger, topics, seed)
    label_alone = disentanglement.label_alone(dataset.pairs, dataset.factors(), seed) if dataset.pairs else {}
    with warnings.catch_warnings():
        # Arithmetic leaves the sentences that a decoder knows; what it then writes is the measurement.
        warnings.filterwarnings("ignore", ".* sentences reached search.max_tokens", ExplicansWarning)
        measured = [_probed(space, dataset, asked, context, report) for space in spaces]
    for model in measured:
        model.findings, model.hypotheses = findings.findings(model, label_alone), findings.hypotheses(model)
        model.caveats += findings.decoder_caveats(model)
    items: Literal["pairs", "sentences"] = "pairs" if dataset.pairs else "sentences"
    about = FORMAT, version("explicans"), seed, dataset.name, items, len(dataset.texts)
    analysis = Analysis(*about, notes, list(_described(topics)) if topics else [], label_alone, measured)
    return Outcome(analysis, dataset, spaces, topics)


def arithmetic(found: Consistency) -> Arithmetic:
    scores = {operator: judged(some) for operator, some in found.scores.items()}
    return Arithmetic(scores, found.groups, found.coverage, found.omissions)


def _described(topics: Topics) -> Iterator[Topic]:
    for number, (theme, example) in enumerate(zip(topics.themes, topics.examples, strict=True)):
        yield Topic(int((topics.labels == number).sum()), theme, example)


def _probed(
    space: LatentSpace, dataset: Dataset, asked: list[ClusterPair], context: ProbeContext, report: Progress
) -> Measured:
    found = Measured(space.name, space.codes.shape[1], space.blocks, list(space.caveats))
    corpus, factors = EncodedCorpus(dataset.sentences, space.codes), dataset.factors()
    task, done = f"{space.name}: probing", count()
    total = len(factors) + len(asked) + len(scatters.ROLES) + _DECODER_PROBES

    @contextmanager
    def probe(name: str) -> Iterator[None]:
        report(task, next(done), total)
        try:
            yield
        except InputError as error:
            found.skipped[name] = str(error)

    try:
        live_dimensions(space.codes)
    except InputError as error:
        return replace(found, skipped={"every probe": str(error)})
    for name, family in factors.items():
        with probe(f"metrics of {name}"):
            found.families[name] = disentanglement.family(space.codes, family, space.blocks, context.seed)
    for pair in asked:
        with probe(f"separability of {' and '.join(pair.names)}"):
            scored, tree = contrasts.contrast(corpus, pair, context)
            found.contrasts.append(scored)
            found.tree = found.tree or tree
    for kind, what in findings.CONTRASTS.items():
        if all(pair.kind != kind for pair in asked):
            found.skipped[f"separability of {what}"] = "the corpus has no such clusters that are large enough"
    for role in scatters.ROLES:
        with probe(f"t-SNE of {role}"):
            found.clusters[role] = scatters.scatter(corpus, role, context)

    def decoder() -> Codec:
        if space.codec is None:
            raise InputError(NO_DECODER)
        return space.codec

    tagger, topics, seed = context
    with probe("consistency (Algorithm 1)"):
        found.consistency = arithmetic(probes.consistency(decoder(), corpus, tagger=tagger, seed=seed))
    with probe("consistency by topic"):
        by_topic = probes.topic_consistency(decoder(), corpus, topics=topics, tagger=tagger, seed=seed)
        found.topic_consistency = arithmetic(by_topic)
    with probe("t-SNE after traversal"):
        model = decoder()
        for role in found.clusters:
            found.traversed_clusters[role] = scatters.scatter(corpus, role, context, model)
    with probe("steering"):
        model = decoder()
        if not asked:
            raise InputError("the corpus has no two clusters that are large enough")
        found.tree = contrasts.steered(model, corpus, asked[0], context)
    with probe("traversal"):
        found.traversals = samples.traversals(decoder(), corpus, bool(space.blocks), seed)
    with probe("interpolation"):
        found.interpolations, found.interpolation_scores = samples.interpolations(decoder(), corpus, context)
    report(task, total, total)
    return found
