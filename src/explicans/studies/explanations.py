"""The explainer's and the judge's scores on labelled pairs."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from explicans.corpora.pairs import pair_files, read_labelled
from explicans.metrics.latent.screening import Integers
from explicans.metrics.likelihood import active_units, perplexity
from explicans.metrics.score import Score
from explicans.models import unwrap
from explicans.models.explainer import Explainer
from explicans.models.explainer.network import collate
from explicans.models.judge import Judge
from explicans.nn.variational_bounds import bounds
from explicans.reasoning.explain.vacuity import is_vacuous
from explicans.studies import explanation_scores
from explicans.studies.checked_explanations import score_reasons
from explicans.studies.controls import beside_untrained
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.faithfulness import perturbed
from explicans.text.errors import InputError
from explicans.text.labels import LABELS
from explicans.text.records import Pair


def evaluate_judge(judge: Judge, settings: Settings) -> Evaluation:
    pairs, evaluation = labelled_pairs(settings, for_scoring=True)
    explained = [pair for pair in pairs if pair.explanations]
    if not explained:
        raise InputError("a judge is scored on gold explanations, and no row of the data has one")
    if len(explained) < len(pairs):
        evaluation.notes.append(f"{len(pairs) - len(explained):,} rows with no explanation were skipped")
    evaluation.add(
        beside_untrained(judge, explanation_scores.judge_scores, explained, settings, control_rows=1_000)
    )
    return evaluation


def evaluate_explainer(explainer: Explainer, settings: Settings) -> Evaluation:
    pairs, evaluation = labelled_pairs(settings, for_scoring=True)
    pipeline = unwrap(explainer)
    # An explain-then-predict model has no label but its judge's.
    judge = pipeline.judge = Judge.load(settings.judge, device=str(pipeline.device))
    asked = LABELS if pipeline.takes_label else (None,)
    cases = settings.map("explaining", lambda chunk: pipeline.explain(chunk, asked, 1, settings.seed), pairs)
    beliefs = np.array([list(row[0].explanations[0].probabilities.values()) for row in cases])
    predicted = beliefs.argmax(1)
    chosen = [row[at if pipeline.takes_label else 0] for row, at in zip(cases, predicted, strict=True)]
    labels, texts = [LABELS[index] for index in predicted], [case.explanations[0].text for case in chosen]

    own_labels = labels if pipeline.predicts_label else None
    if own_labels:
        evaluation.add(_label_accuracy(explainer, own_labels, pairs, settings))
    evaluation.add(explanation_scores.score_answers(own_labels, texts, pairs, judge, settings))
    evaluation.scores |= explanation_scores.judge_scores(judge, pairs, settings)
    if pipeline.takes_label:
        written = [case.explanations[0].text for row in cases for case in row]
        evaluation.scores |= _asked_labels(judge, written, predicted, settings)
        templates = [explanation_scores.TEMPLATES[label] for label in LABELS] * len(pairs)
        evaluation.add_control(
            explanation_scores.TEMPLATE, _asked_labels(judge, templates, predicted, settings)
        )
    first = [is_vacuous(c.first_draft, p.premise, p.hypothesis) for c, p in zip(chosen, pairs, strict=True)]
    evaluation.scores["vacuous_first_draft"] = settings.mean(first, "lower", "vacuous")
    explained = settings.subset([pair for pair in pairs if pair.explanations], settings.likelihood_rows)
    if explained and all(pair.label in LABELS for pair in pairs):
        evaluation.add(beside_untrained(explainer, likelihood, explained, settings))
    else:
        evaluation.notes.append("perplexity needs gold explanations with three-way labels")
    evaluation.add(score_reasons(explainer, pairs, beliefs, texts, settings))
    if settings.faithfulness_rows:
        evaluation.add(explanation_scores.simulated(pairs, texts, labels, settings.seed))
        evaluation.add(perturbed(explainer, settings.subset(pairs, settings.faithfulness_rows), settings))
    return evaluation


def labelled_pairs(settings: Settings, *, for_scoring: bool = False) -> tuple[list[Pair], Evaluation]:
    """`for_scoring` takes in rows with no explanation, and two-way labels."""
    found = read_labelled(settings.files(pair_files), encoding=settings.encoding, for_scoring=for_scoring)
    notes = [f"{count:,} rows with {reason} were skipped" for reason, count in found.skipped.items()]
    return settings.subset(found.pairs, settings.rows), Evaluation(notes=notes)


def _label_accuracy(
    explainer: Explainer, labels: list[str], pairs: list[Pair], settings: Settings
) -> Evaluation:
    name, gold = "label_accuracy_from_z", [pair.label for pair in pairs]
    evaluation = Evaluation({name: explanation_scores.accuracy(labels, gold, "accuracy|prior", settings)})
    explanation_scores.add_majority_control(evaluation, name, gold, settings)
    if classifier := unwrap(explainer).network.classifier:
        alone = [LABELS[row.argmax()] for row in settings.map("classifying", classifier.probabilities, pairs)]
        control = explanation_scores.accuracy(alone, gold, "accuracy", settings)
        evaluation.add_control("its frozen classifier alone", {name: control})
    return evaluation


def _asked_labels(
    judge: Judge, texts: list[str], predicted: Integers, settings: Settings
) -> dict[str, Score]:
    """`texts` has each pair's case for each label in turn."""
    kept = np.reshape(explanation_scores.read_labels(judge, texts, settings), (-1, len(LABELS))) == LABELS
    contrary = (kept & (predicted[:, None] != np.arange(len(LABELS)))).sum(1) / 2
    judged = explanation_scores.judge_signature(judge)
    return {
        "asked_label_read_back": settings.mean(kept.mean(1), "higher", f"all-labels|{judged}", chance=1 / 3),
        "contrary_label_read_back": settings.mean(contrary, "higher", f"other-labels|{judged}"),
    }


def likelihood(explainer: Explainer, pairs: Sequence[Pair], settings: Settings) -> dict[str, Score]:
    network, generator = unwrap(explainer).network, torch.Generator().manual_seed(settings.seed)

    @torch.inference_mode()
    def measure(chunk: Sequence[Pair]) -> Iterable[tuple[Any, ...]]:
        batch = collate(network.examples(chunk))
        written, classified, explanations = (part.to(unwrap(explainer).device) for part in batch[:3])
        labels = batch.labels.to(unwrap(explainer).device)
        encoded, tokens = network.encode(written, classified), explanations.mask.sum(1).tolist()
        reconstruction = partial(network.reconstruction, encoded, explanations, labels)
        if not encoded.prior:
            return zip(tokens, reconstruction(None).tolist(), strict=True)
        prior = network.component(encoded.prior, labels)
        posterior = network.posterior(encoded, prior, explanations)
        found = bounds(
            posterior, encoded.prior.log_density, reconstruction, settings.importance_samples, generator
        )
        # Of the posterior's mean from the prior's, in the prior's deviations.
        shift = (posterior.mean - prior.mean) * (-0.5 * prior.log_variance).exp()
        columns = found.importance_weighted, found.elbo, posterior.kl(prior).sum(1)
        return zip(tokens, *(column.tolist() for column in columns), shift.cpu().numpy(), strict=True)

    rows = settings.map("likelihood", measure, sorted(pairs, key=lambda pair: len(pair.premise)), size=16)
    unit = f"per:{network.recipe.writer.name if network.recipe.writer else 'word'}|with-end-token"
    if not network.recipe.latent.width:
        tokens, nats = zip(*rows, strict=True)
        return {"perplexity": perplexity(nats, tokens, f"exact|{unit}", seed=settings.seed)}
    tokens, weighted, elbo, kl, shifts = zip(*rows, strict=True)
    sampled = f"K:{settings.importance_samples}|{unit}"
    return {
        "perplexity_importance_weighted": perplexity(weighted, tokens, f"iw|{sampled}", seed=settings.seed),
        "perplexity_elbo": perplexity(elbo, tokens, f"elbo|{sampled}", seed=settings.seed),
        "kl": settings.mean(kl, "neither", "nats|posterior-from-prior-of-gold-label"),
        "active_units": active_units(np.array(shifts), "posterior-shift-from-prior", seed=settings.seed),
    }
