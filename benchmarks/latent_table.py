"""Our VAEs, MiniLM and noise by the experiments of Zhang et al. (2022), with our estimators, as Markdown.

python benchmarks/latent_table.py entailmentbank > tables.md
"""

import argparse
import re
import sys
import time
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from explicans import ExplicansWarning, RoleTagger, probes
from explicans.corpora.catalog import locate
from explicans.corpora.entailmentbank import SENTENCE_FILE
from explicans.corpora.splits import split_of
from explicans.metrics.latent.disentanglement import BLOCK_METRICS, METRICS
from explicans.probes import EncodedCorpus
from explicans.probes.cluster_membership import Cluster, members
from explicans.studies.analysis import cluster_separation, disentanglement, findings
from explicans.studies.analysis.arithmetic import arithmetic
from explicans.studies.analysis.cluster_separation import ClusterPair, ProbeContext
from explicans.studies.analysis.comparisons import compare, rankings
from explicans.studies.analysis.dataset import Dataset, read_dataset
from explicans.studies.analysis.questions import HYPOTHESES
from explicans.studies.analysis.questions import METRICS as TITLES
from explicans.studies.analysis.records import Family, Judged, Measured
from explicans.studies.analysis.spaces import LatentSpace, from_model, load_encoder
from explicans.studies.controls import untrained

OPTIMUS = ("optimus-small", "optimus-small-supervised", "optimus-small-conditional")
MODELS = ("slots", *OPTIMUS, "sentence-transformers/all-MiniLM-L6-v2")
STEMS = re.compile("caus|mean|water|something", re.IGNORECASE)
CAUSE_TO_MEAN = ClusterPair("lemmas", Cluster("V", "cause"), Cluster("V", "mean"))


def table(title: str, note: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"### {title}\n\n{note}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def against_chance(scores: Sequence[Judged]) -> str:
    """The mean over seeds, in bold if every seed's is distinguishable from chance."""
    if not scores:
        return ""
    values = [score.value for score in scores]
    shown = f"{np.mean(values):.2f}"
    shown = f"**{shown}**" if all(score.distinguishable for score in scores) else shown
    shown += f" ±{np.std(values, ddof=1):.2f}" if len(scores) > 1 else ""
    rotated = "" if scores[0].rotated is None else f"; {np.mean([score.rotated for score in scores]):.2f}"
    return f"{shown} ({np.mean([score.chance for score in scores]):.2f}{rotated})"


def part(dataset: Dataset, rows: Sequence[int]) -> Dataset:
    texts, sentences = [dataset.texts[at] for at in rows], [dataset.sentences[at] for at in rows]
    return Dataset(dataset.name, len(rows), list(range(len(rows))), texts, sentences, [], [])


def print_metrics(spaces: list[LatentSpace], sample: Dataset, seeds: int) -> dict[str, dict[str, Family]]:
    """The sample is the first rows of every space's codes. Gives each space's families at the first seed."""
    count, names = len(sample.texts), (*METRICS, *BLOCK_METRICS)
    families: dict[str, dict[str, Family]] = {one.name: {} for one in spaces}
    for kind, factors in sample.factors().items():
        runs: dict[str, list[Family]] = {
            one.name: [
                disentanglement.family(one.codes[:count], factors, one.blocks, n) for n in range(seeds)
            ]
            for one in spaces
        }
        for name, (first, *_) in runs.items():
            families[name][kind] = first
        columns = [
            [against_chance([run.scores[name] for run in some if name in run.scores]) for name in names]
            for some in runs.values()
        ]
        table(
            f"Disentanglement: {kind}",
            f"{count:,} sentences; factors {', '.join(runs['noise'][0].factors)}. Mean ± standard deviation "
            f"over {seeds} seeds of the metrics, then (chance; the score on random axes). Bold is "
            "distinguishable from chance with every seed.",
            ["", *runs],
            zip(map(TITLES.get, names), *columns, strict=True),
        )
    return families


def measured(
    space: LatentSpace, corpus: EncodedCorpus, asked: list[ClusterPair], context: ProbeContext, contents: int
) -> Measured:
    found = Measured(space.name, space.codes.shape[1], space.blocks, space.caveats)
    found.contrasts = [cluster_separation.contrast(corpus, pair, context, paired=True)[0] for pair in asked]
    if model := space.codec:
        tagger, topics, _ = context
        found.consistency = arithmetic(
            probes.consistency(model, corpus, contents=contents, pairs=5, tagger=tagger)
        )
        found.topic_consistency = arithmetic(
            probes.topic_consistency(model, corpus, groups=8, pairs=5, topics=topics, tagger=tagger)
        )
    return found


def print_separability(models: list[Measured]) -> None:
    def cell(scores: dict[str, Judged]) -> str:
        return f"{against_chance([scores['separability']])} / {scores['density'].value:.2f}"

    table(
        "Separability",
        "A decision tree's held-out macro-F1 (chance) / macro-recall, whose chance is 0.5.",
        ["", "sentences", *(model.name for model in models)],
        (
            [one.name, "{:,} and {:,}".format(*one.counts)]
            + [cell(model.contrasts[at].scores) for model in models]
            for at, one in enumerate(models[0].contrasts)
        ),
    )


def print_hypotheses(models: list[Measured]) -> None:
    found, rows = [findings.hypotheses(model) for model in models], []
    for number, name in enumerate(HYPOTHESES, 1):
        own = [one[name] for one in found]
        rows.append([f"**{number}. {name}**", *(findings.VERDICTS[one.grade] for one in own)])
        for test in dict.fromkeys(test for one in own for test in one.evidence):
            rows.append(
                [test, *(against_chance([h.evidence[test]] if test in h.evidence else []) for h in own)]
            )
    note = (
        "Each test with (chance); bold is distinguishable from it. A hypothesis holds if every test is at "
        "least half of the way from chance to 1 and none is skipped, and in part if some are. "
        "Arithmetic needs a decoder."
    )
    table("The four hypotheses", note, ["", *(model.name for model in models)], rows)


def print_comparisons(models: list[Measured]) -> None:
    found = compare(models, 0)
    table(
        "Paired tests",
        f"With Holm's correction for all {len(found):,}. They are of these weights, and not of other seeds.",
        ["question", "verdict"],
        (
            [one.question, one.text or "No difference shown."]
            for one in rankings(found, [model.name for model in models])
        ),
    )
    table(
        "The leads that count",
        "The first model's score, then the second's.",
        ["question", "test", "models", "scores", "Holm p"],
        (
            [
                one.question,
                one.test,
                " / ".join(one.models),
                "{:.2f} / {:.2f}".format(*one.values),
                f"{one.corrected:.2g}",
            ]
            for one in found
            if one.better
        ),
    )


def print_steering(
    spaces: list[LatentSpace], corpora: list[EncodedCorpus], tagger: RoleTagger, most: int
) -> None:
    """Sentences from outside the VAEs' training split are taken first."""
    source = np.random.default_rng(0).permutation(members(corpora[0], *CAUSE_TO_MEAN[1:], None)[0]).tolist()
    unseen = {row for row in source if split_of(corpora[0].texts[row]) != "train"}
    held = sorted(source, key=lambda row: row not in unseen)[: min(most, len(source) // 2)]
    rows = []
    for space, corpus in zip(spaces, corpora, strict=True):
        if space.codec is None:
            continue
        others = np.setdiff1d(corpus.distinct, held)
        rest = EncodedCorpus([corpus.sentences[at] for at in others], corpus.codes[others])
        given = [corpus.sentences[at] for at in held]
        for mode, single in {"single walk": True, "carried on": False}.items():
            paths = probes.steer(
                space.codec, rest, given, *CAUSE_TO_MEAN[1:], single_walk=single, tagger=tagger
            )
            scores, new = cluster_separation.steering_scores(paths, 0), paths[: len(unseen)]
            names = "arrival", "arrival_grammatical", "argument_kept", "survival", "survival_in_any_role"
            shares = map(scores.get, names)
            rows.append(
                [space.name, mode]
                + [f"{score.value:.0%} of {score.n}" if score else "" for score in shares]
                + [f"{scores['dimensions'].value:.1f}" if "dimensions" in scores else ""]
                + [f"{sum(path.arrived for path in new)} of {len(new)}"]
            )
    header = [
        "",
        "",
        "arrives",
        "arrives, grammatical",
        "keeps ARG0 or ARG1",
        "other roles kept",
        "their head words, in any role",
        "dimensions moved",
        "arrives, unseen",
    ]
    note = (
        f"{len(held)} sentences, held out of the tree. Grammar is judged by rules. "
        "The four columns after it are of those that arrive. "
        "The last is of the sentences that are also outside the VAEs' training split."
    )
    table(
        "Steering from cause to mean",
        note,
        header,
        rows,
    )


def sampled(corpus: str, count: int) -> tuple[Dataset, Dataset, ProbeContext]:
    """The corpus, and what is tagged of it: a sample, and then all that can be in the paper's clusters."""
    path, tagger = locate(corpus), RoleTagger.load(device="cpu")
    whole = read_dataset(path / SENTENCE_FILE if (path / SENTENCE_FILE).exists() else path)
    topics = probes.topics(whole.texts)
    sample = np.random.default_rng(0).permutation(len(whole.texts))[:count].tolist()
    rows = sample + sorted({at for at, text in enumerate(whole.texts) if STEMS.search(text)} - set(sample))
    dataset = part(whole, rows).with_roles(tagger, lambda *_: None)
    return whole, dataset, ProbeContext(tagger, replace(topics, labels=topics.labels[rows]), 0)


def main(given: argparse.Namespace) -> None:
    def stage(name: str) -> None:
        print(f"{time.process_time():4.0f} CPU s  {name}", file=sys.stderr)

    models = {Path(name).name: load_encoder(name, "cpu") for name in given.model or MODELS}
    if given.untrained:
        models = {f"{name}, untrained": untrained(model) for name, model in models.items()}
    whole, dataset, context = sampled(given.corpus, given.rows)
    tagger, topics, rows = context.tagger, context.topics, dataset.texts
    asked = cluster_separation.cluster_pairs(
        EncodedCorpus(dataset.sentences, np.zeros((len(rows), 1))), topics
    )
    stage("encoding")
    spaces = [from_model(name, model, dataset, lambda *_: None) for name, model in models.items()]
    spaces.append(LatentSpace("noise", np.random.default_rng(0).standard_normal((len(rows), 64), np.float32)))
    corpora = [EncodedCorpus(dataset.sentences, space.codes) for space in spaces]

    print(
        f"From {len(rows):,} of the {len(whole.texts):,} distinct sentences of {whole.name},",
        "with model-labelled roles.",
        end=" ",
    )
    print(*(f"{one.name}: {text[0].lower()}{text[1:]}" for one in spaces for text in one.caveats), end="\n\n")
    stage("metrics")
    families = print_metrics(spaces, part(dataset, range(min(given.rows, len(rows)))), given.seeds)
    found = []
    for space, corpus in zip(spaces, corpora, strict=True):
        stage(f"separability and arithmetic of {space.name}")
        found.append(measured(space, corpus, asked, context, given.contents))
        found[-1].families = families[space.name]
    print_separability(found)
    print_hypotheses(found)
    print_comparisons(found[:-1])  # noise is there to show chance, and would only add to the correction
    if given.steered:
        stage("steering")
        print_steering(spaces, corpora, tagger, given.steered)
    stage(f"done; sentences decoded: {[space.codec.count for space in spaces if space.codec]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="entailmentbank, its folder, or a file of sentences")
    parser.add_argument("--model", action="append", help="in place of the five; may be repeated")
    parser.add_argument("--rows", type=int, default=2_000, help="the sentences that the metrics score")
    parser.add_argument("--steered", type=int, default=100, help="the sentences steered, or 0")
    parser.add_argument("--seeds", type=int, default=3, help="of the metrics")
    parser.add_argument("--contents", type=int, default=5, help="heads of each role in Algorithm 1")
    parser.add_argument("--untrained", action="store_true", help="each --model as it is before training")
    warnings.filterwarnings("ignore", ".* sentences reached search.max_tokens", ExplicansWarning)
    main(parser.parse_args())
