"""Trains and scores the systems of Cheng et al. (2021), and prints their Tables I to IV and Figure 3.

    python benchmarks/explainer_tables.py published DATA -o FOLDER    Table I at the published size, for a GPU
    python benchmarks/explainer_tables.py small DATA -o FOLDER        Table I at a size for a CPU
    python benchmarks/explainer_tables.py ablation DATA -o FOLDER     Tables III and IV, on T5
    python benchmarks/explainer_tables.py alpha DATA -o FOLDER        Figure 3, on T5
    python benchmarks/explainer_tables.py label-first DATA -o FOLDER  predict-and-explain, on T5

The same command resumes, and commands share the runs in one folder. Every system is scored on the same pairs.
A figure is the mean over seeds, and so is the half-width of its 95% interval over pairs.
"""

import argparse
import hashlib
import json
import multiprocessing
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from explicans import Explainer, ExplicansError, ExplicansWarning, Judge
from explicans.corpora.catalog import locate
from explicans.io.writing import replacing
from explicans.metrics import paired
from explicans.metrics.bleu import esnli_bleu
from explicans.metrics.score import Score
from explicans.models import unwrap
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe, train
from explicans.report.sweep_plot import plot_sweep
from explicans.studies.evaluation import Settings, Split
from explicans.studies.explanation_scores import judge_scores, read_labels
from explicans.studies.explanations import labelled_pairs, likelihood
from explicans.studies.sweep.grid import Trial
from explicans.studies.sweep.running import Outcome
from explicans.studies.sweep.summary import summary_rows
from explicans.text.labels import LABELS
from explicans.text.records import Pair

System = tuple[str, ...]  # a recipe, and changes to it

PLAIN, SUPERVISED, ELBO, FULL = (
    "TransformerEG",
    "TransformerEG + logic",
    "VariationalEG, ELBO",
    "VariationalEG",
)
STUDIES: dict[str, dict[str, System]] = {
    "published": {
        "e-InferSent": ("e-infersent",),
        "Seq2Seq": ("seq2seq",),
        "Attention": ("attention",),
        PLAIN: ("transformer-eg",),
        FULL: ("variational-eg",),
    },
    "small": {
        "e-InferSent": (
            "attention-small",
            "recurrent.attention=0",
            "logic={alpha=1.5,hidden=128,first_word=true}",
        ),
        "Seq2Seq": ("attention-small", "recurrent.attention=0"),
        "Attention": ("attention-small",),
        PLAIN: ("variational-eg-small", "latent.width=0", "logic.alpha=0"),
        FULL: ("variational-eg-small",),
    },
    "ablation": {
        PLAIN: ("transformer-eg-t5",),
        SUPERVISED: ("transformer-eg-t5", "logic.alpha=1"),
        ELBO: ("variational-eg-t5", "logic.alpha=0"),
        FULL: ("variational-eg-t5",),
    },
    "label-first": {"TransformerEG, label first": ("transformer-eg-t5", "logic.first_word=true")},
    "alpha": {alpha: ("variational-eg-t5", f"logic.alpha={alpha}") for alpha in ("0", "1", "10")},
}
CONTRASTS = {
    "both": (FULL, PLAIN),
    "z, without logic supervision": (ELBO, PLAIN),
    "z, with it": (FULL, SUPERVISED),
    "logic supervision, without z": (SUPERVISED, PLAIN),
    "logic supervision, with z": (FULL, ELBO),
}
EXAMPLES = (65, 72, 87, 66)  # rows of e-SNLI's test set, from 0: the three of Table II, and Table IV's
# With their decimals. Without z, Acc_z is the encoder's classifier's. With z, perplexity is an upper bound.
ACCURACIES = ("Acc_expl", "Acc_expl, bundled judge", "Acc_z", "Acc_expl, from the prior's mean")
COLUMNS = dict.fromkeys(ACCURACIES, 1) | {"KL": 2, "perplexity": 2, "BLEU": 1}


class Scored(NamedTuple):
    scores: dict[str, Score]
    right: list[bool]  # for each pair, by the BiLSTM
    examples: list[str]


@dataclass
class Study:
    given: argparse.Namespace

    def settings(self, split: Split) -> Settings:
        return Settings([locate(self.given.data)], split, rows=self.given.rows, importance_samples=5)

    @cached_property
    def pairs(self) -> dict[Split, list[Pair]]:
        return {split: labelled_pairs(self.settings(split))[0] for split in self.given.splits}

    @cached_property
    def examples(self) -> list[Pair]:
        pairs, _ = labelled_pairs(replace(self.settings("test"), rows=None))
        return [pairs[row] for row in EXAMPLES if row < len(pairs)]

    @cached_property
    def bilstm(self) -> Path:
        recipe = "judge-bilstm" if self.given.study == "published" else "judge-bilstm-small"
        return self.trained(self.trial((recipe,), 0))

    @cached_property
    def judges(self) -> list[Judge]:
        return [Judge.load(name, device=self.given.device) for name in (self.bilstm, "judge")]

    def trial(self, system: System, seed: int) -> Trial:
        steps = [f"training.steps={self.given.steps}", "training.dev_rows=16"] if self.given.steps else []
        setting = {"recipe": " ".join(system)}
        return Trial(setting, load_recipe(system[0], [*system[1:], *steps, f"training.seed={seed}"]))

    def trained(self, trial: Trial) -> Path:
        folder = self.given.output / "runs" / trial.name
        print(f"{trial}, in {folder}", file=sys.stderr, flush=True)
        train(trial.recipe, DataOptions([locate(self.given.data)], device=self.given.device), folder)
        return folder

    def scored(self, trial: Trial) -> dict[Split, Scored]:
        """Kept on file, under a name that follows from the recipe, the judges and the pairs."""
        found, explainer = {}, None
        for split, pairs in self.pairs.items():
            judges = [unwrap(judge).manifest.weights_sha256 for judge in self.judges]
            terms = [judges, self.given.likelihood_rows, [(p.premise, p.hypothesis, p.label) for p in pairs]]
            digest = hashlib.sha256(json.dumps(terms).encode()).hexdigest()[:8]
            path = self.given.output / f"{trial.name}-{split}-{digest}.json"
            if not path.exists():
                explainer = explainer or Explainer.load(self.trained(trial), device=self.given.device)
                with replacing(path) as partial:
                    partial.write_text(json.dumps(self.measure(explainer, split), default=asdict), "utf-8")
            scores, right, examples = json.loads(path.read_bytes())
            found[split] = Scored({name: Score(**one) for name, one in scores.items()}, right, examples)
        return found

    def measure(self, explainer: Explainer, split: Split) -> Scored:
        pairs, settings, pipeline = self.pairs[split], self.settings(split), unwrap(explainer)
        pipeline.judge, gold = self.judges[0], np.array([pair.label for pair in pairs])
        texts, examples = written(explainer, pairs), written(explainer, self.examples)
        right = [gold == read_labels(judge, texts, settings) for judge in self.judges]
        if pipeline.predicts_label:
            right.append(gold == np.array(LABELS)[pipeline.probabilities(pairs, 0).argmax(1)])
        scores = {name: settings.mean(own, "higher", "") for name, own in zip(COLUMNS, right, strict=False)}
        if (recipe := pipeline.recipe).latent.width:
            latent = recipe.latent.model_copy(update={"sample": False})
            with patch.object(pipeline.network, "recipe", recipe.model_copy(update={"latent": latent})):
                read = read_labels(self.judges[0], written(explainer, pairs), settings)
            scores[ACCURACIES[-1]] = settings.mean(gold == read, "higher", "")
        scores["BLEU"] = esnli_bleu(texts, [pair.explanations[:2] for pair in pairs])
        bounds = likelihood(explainer, settings.subset(pairs, self.given.likelihood_rows), settings)
        scores["perplexity"] = bounds.get("perplexity") or bounds["perplexity_importance_weighted"]
        if "kl" in bounds:
            scores["KL"] = bounds["kl"]
        read = read_labels(self.judges[0], examples, settings)
        shown = [f"{text} ({label})" for text, label in zip(examples, read, strict=True)]
        return Scored(scores, right[0].tolist(), shown)

    def controls(self, split: Split) -> dict[str, dict[str, Score]]:
        pairs, settings = self.pairs[split], self.settings(split)
        labels, references = [pair.label for pair in pairs], [pair.explanations[:2] for pair in pairs]
        commonest = settings.mean(
            np.array(labels) == max(sorted(set(labels)), key=labels.count), "higher", ""
        )
        copying = esnli_bleu([pair.hypothesis for pair in pairs], references)
        gold = (judge_scores(judge, pairs, settings)["judge_accuracy_on_gold"] for judge in self.judges)
        return {
            "one label; copying the hypothesis": {"Acc_expl": commonest, "BLEU": copying},
            "gold explanations": dict(zip(COLUMNS, gold, strict=False)),
        }


def written(explainer: Explainer, pairs: list[Pair]) -> list[str]:
    with warnings.catch_warnings(action="ignore", category=ExplicansWarning):  # of unfinished texts
        return [one.text for one in explainer.explain(pairs, checked=False)]


def cell(seeds: list[dict[str, Score]], column: str) -> str:
    if column not in seeds[0]:
        return ""
    scale, digits = 100 if column.startswith("Acc") else 1, COLUMNS[column]
    value = scale * fmean(scores[column].value for scores in seeds)
    margin = scale * fmean(np.ptp(scores[column].interval) / 2 for scores in seeds)
    return f"{value:.{digits}f} ±{margin:.{digits}f}"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def print_contrasts(runs: dict[str, list[Scored]]) -> None:
    """A pair's result is its mean over seeds. The test is of these runs, so each seed's gain is shown too."""
    right = {name: 100 * np.array([run.right for run in seeds]) for name, seeds in runs.items()}
    asked = {name: [right[one] for one in two] for name, two in CONTRASTS.items() if set(two) <= set(right)}
    found = [paired.of_cases(first.mean(0), second.mean(0)) for first, second in asked.values()]
    corrected, rows = paired.holm([one.p for one in found]), []
    for (name, (first, second)), one, p in zip(asked.items(), found, corrected, strict=True):
        low, high = one.interval
        seeds = "; ".join(f"{gain:+.1f}" for gain in (first - second).mean(1))
        rows.append([name, f"{one.value:+.1f}, {low:+.1f} to {high:+.1f}", f"{p:.2g}", seeds])
    if rows:
        print_table(["adding", "points of Acc_expl", "p, by sign flips and Holm", "each seed"], rows)


def main(given: argparse.Namespace) -> None:
    study, systems = Study(given), STUDIES[given.study]
    runs: dict[str, list[dict[Split, Scored]]] = {name: [] for name in systems}
    outcomes = []
    if given.jobs > 1:
        print(f"the judge is in {study.bilstm}", file=sys.stderr)  # before any process needs it
        trials = [study.trial(system, seed) for seed in given.seeds for system in systems.values()]
        with ProcessPoolExecutor(given.jobs, multiprocessing.get_context("spawn")) as pool:
            list(pool.map(study.scored, trials))
    for seed in given.seeds:
        for name, system in systems.items():
            runs[name].append(study.scored(trial := study.trial(system, seed)))
            scores = {str(split): own.scores for split, own in runs[name][-1].items()}
            outcomes.append(Outcome(replace(trial, setting={"alpha": name}), scores))
    for split, pairs in study.pairs.items():
        own = {name: [run[split] for run in seeds] for name, seeds in runs.items()}
        rows = {name: [run.scores for run in seeds] for name, seeds in own.items()}
        rows |= {name: [scores] for name, scores in study.controls(split).items()}
        cells = [[name, *(cell(seeds, column) for column in COLUMNS)] for name, seeds in rows.items()]
        print_table([f"{split}, n={len(pairs):,}", *COLUMNS], cells)
        print_contrasts(own)
    for row, pair in enumerate(study.examples):
        shown = [[name, seeds[0][given.splits[0]].examples[row]] for name, seeds in runs.items()]
        print_table([f"{pair.premise} / {pair.hypothesis}", str(pair.label)], shown)
    if given.study == "alpha":
        table = list(summary_rows(outcomes, given.splits[-1:]))
        plot_sweep(table, ["alpha"], [["Acc_z", "Acc_expl"], ["KL"]], given.output / "figure-3.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("data", help="esnli, or a folder with train, dev and test tables")
    parser.add_argument("--output", "-o", type=Path, required=True, help="for the runs and their scores")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="each system has a run for each")
    parser.add_argument("--splits", nargs="+", choices=["dev", "test"], default=["dev", "test"])
    parser.add_argument("--rows", type=int, help="score a seeded sample of so many pairs, in place of all")
    parser.add_argument("--likelihood-rows", type=int, help="and perplexity and KL on so many of those")
    parser.add_argument("--steps", type=int, help="train each system for only so many, as a trial")
    parser.add_argument("--jobs", type=int, default=1, help="runs at once; a GPU has room for many")
    parser.add_argument("--device", default="auto")
    try:
        main(parser.parse_args())
    except ExplicansError as error:
        sys.exit(f"error: {error}")
