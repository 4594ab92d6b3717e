"""The scores of a file of explanations, from any system, with no model to run."""

from dataclasses import replace
from pathlib import Path

from explicans.corpora.outputs import matching, read_outputs
from explicans.models.judge import Judge
from explicans.studies import explanation_scores
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.explanations import labelled_pairs
from explicans.text.errors import InputError

_JUDGED = 500  # gold pairs, which are enough to tell a judge from chance


def evaluate_outputs(path: Path, settings: Settings, device: str | None = None) -> Evaluation:
    """With `settings.data`, also against the gold labels and explanations of the same pairs."""
    answered, notes = read_outputs(path, encoding=settings.encoding)
    pairs, evaluation = settings.subset(answered, settings.rows), Evaluation(notes=notes)
    known = labelled_pairs(replace(settings, rows=None), for_scoring=True)[0] if settings.data else []
    gold = matching(pairs, known)
    matched = {row: pair for row, pair in enumerate(gold) if pair}
    if known and not matched:
        raise InputError(f"no pair of {path} is in {settings.data[0]}; check --data and --split")
    texts, labels = [pair.explanations[0] for pair in pairs], [pair.label or "" for pair in pairs]
    judge, truth = Judge.load(settings.judge, device=device), [pair.label for pair in matched.values()]
    if matched:
        given = [labels[row] for row in matched]
        evaluation.scores["label_accuracy"] = explanation_scores.accuracy(given, truth, "accuracy", settings)
        explanation_scores.add_majority_control(evaluation, "label_accuracy", truth, settings)
    evaluation.add(explanation_scores.score_answers(labels, texts, gold, judge, settings))
    evaluation.scores |= explanation_scores.judge_scores(
        judge, settings.subset([*matched.values()], _JUDGED), settings
    )
    if known and (unmatched := len(pairs) - len(matched)):
        note = f"{unmatched:,} rows are not in the data, and are left out of accuracy and BLEU"
        evaluation.notes.append(note)
    if settings.faithfulness_rows:
        evaluation.add(explanation_scores.simulated(pairs, texts, labels, settings.seed))
        evaluation.notes.append("the counterfactual test and highlights need a model to run, not a file")
    return evaluation
