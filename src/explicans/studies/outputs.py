"""The scores of a file of explanations, from any system, with no model to run."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from explicans.corpora.outputs import matching, read_outputs
from explicans.metrics.score import mean
from explicans.models.judge import Judge
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.explanations import labelled_pairs, text_scores
from explicans.studies.faithfulness import simulated
from explicans.text.errors import InputError


def evaluate_outputs(path: Path, settings: Settings, device: str | None = None) -> Evaluation:
    """With `settings.data`, also against the gold labels and explanations of the same pairs."""
    outputs = read_outputs(path, encoding=settings.encoding)
    pairs, evaluation = settings.subset(outputs.pairs, settings.rows), Evaluation(notes=outputs.notes)
    gold = matching(pairs, labelled_pairs(replace(settings, rows=None))[0]) if settings.data else []
    matched = [(row, pair) for row, pair in enumerate(gold) if pair]
    if settings.data and not matched:
        raise InputError(f"no pair of {path} is in {settings.data[0]}; check --data and --split")
    texts, labels = [pair.explanations[0] for pair in pairs], [pair.label or "" for pair in pairs]
    judge, share = (
        Judge.load(settings.judge, device=device),
        partial(mean, direction="higher", seed=settings.seed),
    )
    read, judged = settings.map("judging", judge.read, texts), f"judge:{judge._manifest.weights_sha256[:8]}"

    scores = evaluation.scores
    agrees = [one == label for one, label in zip(read, labels, strict=True)]
    scores["agreement"] = share(agrees, signature=f"agreement|{judged}")
    if matched:
        majority = max(Counter(pair.label for _, pair in matched).values()) / len(matched)
        for name, given, signature in (
            ("label_accuracy", labels, "accuracy"),
            ("label_accuracy_from_explanation", read, f"accuracy|{judged}"),
        ):
            right = [given[row] == pair.label for row, pair in matched]
            scores[name] = share(right, signature=signature, chance=majority)
        scores |= text_scores(
            [texts[row] for row, _ in matched], [pair for _, pair in matched], settings.seed
        )
    if unmatched := len(gold) - len(matched):
        evaluation.notes.append(
            f"{unmatched:,} rows are not in the data, and are left out of accuracy and BLEU"
        )
    if settings.faithfulness_rows:
        evaluation.add(simulated(pairs, texts, labels, settings.seed))
        evaluation.notes.append("the counterfactual test and highlights need a model to run, not a file")
    return evaluation
