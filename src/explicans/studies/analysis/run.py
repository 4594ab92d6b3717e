"""An analysis from start to end: the corpus, each model's probes, and the comparisons."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Literal

import numpy as np

from explicans import probes
from explicans.models.explainer import Explainer
from explicans.models.tagger import RoleTagger
from explicans.probes import Codec, EncodedCorpus, Tagger, Topics
from explicans.probes.cluster_membership import ClusterLike, members, parse_clusters
from explicans.studies.analysis import cluster_separation, disentanglement, findings
from explicans.studies.analysis.budget import Plan
from explicans.studies.analysis.cluster_separation import ClusterPair, ProbeContext
from explicans.studies.analysis.comparisons import compare, rankings
from explicans.studies.analysis.dataset import Dataset, Source, read_dataset
from explicans.studies.analysis.meaning import Examiner
from explicans.studies.analysis.own_factors import Asked
from explicans.studies.analysis.probe_runner import Probing, Setup
from explicans.studies.analysis.records import FORMAT, Analysis, Measured, Topic
from explicans.studies.analysis.spaces import LatentSpace, control_of, from_model, from_vectors, load_encoder
from explicans.studies.evaluation import Progress
from explicans.text.errors import ExplicansWarning, InputError
from explicans.text.inputs import checked_seed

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
    factors: Asked,
    plan: Plan,
    clusters: tuple[ClusterLike, ClusterLike] | None,
    tagger: Tagger | str | None,
    encoding: str | None,
    device: str | None,
    seed: int,
    report: Progress,
) -> Outcome:
    """Whatever can be refused is, before the slow work starts."""
    seed, chosen = checked_seed(seed), parse_clusters(*clusters) if clusters else None
    examiner = Examiner(plan, encoding, seed)
    loaded = {name: load_encoder(given, device) for name, given in models.items()}
    need_pairs = any(isinstance(model, Explainer) for model in loaded.values())
    dataset = read_dataset(corpus, encoding, need_pairs=need_pairs, factors=factors)
    vectors = {name: from_vectors(name, m, dataset) for name, m in loaded.items() if not hasattr(m, "encode")}
    tagger = tagger if isinstance(tagger, Tagger) else RoleTagger.load(tagger, device=device)
    if any(isinstance(model, Codec) for model in loaded.values()):
        examiner.load_judges(device)
    dataset = dataset.with_roles(tagger, report)

    notes, blank = list(dataset.notes), EncodedCorpus(dataset.sentences, np.zeros((len(dataset.texts), 1)))
    try:
        topics = probes.topics(blank, min(max(len(blank) // _TOPIC_SIZE, 3), _TOPICS), seed=seed)
    except InputError as error:
        topics = None
        notes.append(f"There are no topics: {error}.")
    asked = cluster_separation.cluster_pairs(blank, topics)
    if chosen:
        members(blank, *chosen, topics)
        same = [pair for pair in asked if set(pair[1:]) == set(chosen)]
        others = [pair for pair in asked if pair not in same]
        asked = [ClusterPair(same[0].kind if same else "chosen", *chosen), *others]

    spaces = [vectors.get(name) or from_model(name, model, dataset, report) for name, model in loaded.items()]
    setup = Setup(dataset, asked, ProbeContext(tagger, topics, seed), examiner, plan, len(spaces) > 1, report)
    label_alone = disentanglement.label_alone(dataset.pairs, dataset.factors(), seed) if dataset.pairs else {}
    with warnings.catch_warnings():
        # Arithmetic leaves the sentences that a decoder knows; what it then writes is the measurement.
        warnings.filterwarnings("ignore", ".* sentences reached search.max_tokens", ExplicansWarning)
        measured = [_measured(space, loaded[space.name], setup) for space in spaces]
    compared = compare(measured, seed)
    for model in measured:
        model.findings = findings.findings(model, label_alone, compared)
        model.hypotheses = findings.hypotheses(model)
        model.caveats += findings.decoder_caveats(model)
    items: Literal["pairs", "sentences"] = "pairs" if dataset.pairs else "sentences"
    about = FORMAT, version("explicans"), seed, dataset.name, items, len(dataset.texts)
    described, ranked = list(_described(topics)) if topics else [], rankings(compared, list(loaded))
    analysis = Analysis(
        *about, notes, described, label_alone, measured, comparisons=compared, rankings=ranked
    )
    return Outcome(analysis, dataset, spaces, topics)


def _described(topics: Topics) -> Iterator[Topic]:
    for number, (theme, example) in enumerate(zip(topics.themes, topics.examples, strict=True)):
        yield Topic(int((topics.labels == number).sum()), theme, example)


def _measured(space: LatentSpace, model: Any, setup: Setup) -> Measured:
    """The control is built here and dropped again, so that only one is in memory."""
    found = Probing(space, setup).whole()
    try:
        setup.plan.require("control")
        with warnings.catch_warnings(action="ignore", category=ExplicansWarning):  # its faults are expected
            control = control_of(f"{space.name}, untrained", model, setup.dataset, setup.report)
            found.untrained = Probing(control, setup).as_control(found, space.codes)
        if np.array_equal(control.codes, space.codes):
            found.caveats.append("Untrained, it gives the same codes.")
    except InputError as error:
        found.skipped["untrained control"] = str(error)
    return found
