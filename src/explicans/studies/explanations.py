"""The explainer's and the judge's scores on labelled pairs."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from explicans.corpora.pairs import pair_files, read_labelled
from explicans.metrics.bleu import esnli_bleu
from explicans.metrics.likelihood import active_units, perplexity
from explicans.metrics.score import Floats, Score, bootstrap, mean
from explicans.models.explainer import Explainer
from explicans.models.explainer.network import collate
from explicans.models.judge import Judge
from explicans.nn.likelihood import bounds
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.faithfulness import perturbed, simulated
from explicans.text.errors import InputError
from explicans.text.labels import LABELS
from explicans.text.records import Pair
from explicans.text.vacuity import is_vacuous, quotes_both


def evaluate_judge(judge: Judge, settings: Settings) -> Evaluation:
    pairs, evaluation = labelled_pairs(settings)
    evaluation.scores["judge_accuracy_on_gold"] = _on_gold(judge, pairs, settings)
    return evaluation


def evaluate_explainer(explainer: Explainer, settings: Settings) -> Evaluation:
    pairs, evaluation = labelled_pairs(settings)
    judge = Judge.load(settings.judge, device=str(explainer._device))
    explainer._judge = judge  # an explain-then-predict model has no label but a judge's
    scores, share = evaluation.scores, partial(mean, seed=settings.seed)
    asked = LABELS if explainer._takes_label else (None,)
    cases = settings.map("explaining", lambda chunk: explainer._argue(chunk, asked, 1, settings.seed), pairs)
    beliefs = np.array([list(row[0].explanations[0].probabilities.values()) for row in cases])
    predicted, gold = beliefs.argmax(1), np.array([LABELS.index(pair.label or "") for pair in pairs])
    own = np.arange(len(pairs)), predicted * explainer._takes_label  # the case for the model's own label
    chosen = [cases[row][column] for row, column in zip(*own, strict=True)]
    written = [case.explanations[0].text for row in cases for case in row]
    read = np.array(settings.map("judging", judge._probabilities, written)).argmax(1).reshape(len(pairs), -1)
    judged = f"judge:{judge._manifest.weights_sha256[:8]}"

    majority = np.bincount(gold).max() / len(gold)
    if explainer._predicts_label:
        scores["label_accuracy_from_z"] = share(
            predicted == gold, "higher", "accuracy|prior", chance=majority
        )
        scores["agreement"] = share(read[own] == predicted, "higher", f"agreement|{judged}")
    scores["label_accuracy_from_explanation"] = share(
        read[own] == gold, "higher", f"accuracy|{judged}", chance=majority
    )
    scores["judge_accuracy_on_gold"] = _on_gold(judge, pairs, settings)
    if explainer._takes_label:
        kept, contrary = read == np.arange(len(LABELS)), predicted[:, None] != np.arange(len(LABELS))
        scores["asked_label_read_back"] = share(kept.mean(1), "higher", f"all-labels|{judged}", chance=1 / 3)
        scores["contrary_label_read_back"] = share(
            (kept & contrary).sum(1) / 2, "higher", f"other-labels|{judged}"
        )
    texts = [case.explanations[0].text for case in chosen]
    scores |= text_scores(texts, pairs, settings.seed)
    first = [
        is_vacuous(case.first_draft, p.premise, p.hypothesis) for case, p in zip(chosen, pairs, strict=True)
    ]
    scores["vacuous_first_draft"] = share(first, "lower", "vacuous")
    scores |= _likelihood(explainer, settings.subset(pairs, settings.likelihood_rows), settings)
    if settings.faithfulness_rows:
        evaluation.add(simulated(pairs, texts, [LABELS[index] for index in predicted], settings.seed))
        some = settings.subset(pairs, settings.faithfulness_rows)
        evaluation.add(perturbed(explainer, some, _files(settings), settings))
    return evaluation


def _files(settings: Settings) -> list[Path]:
    files = [
        file
        for path in settings.data
        for file in (pair_files(path, settings.split) if path.is_dir() else [path])
    ]
    if not files:
        raise InputError(
            f"{settings.data[0]} has no table with '{settings.split}' in its name; name the file itself"
        )
    return files


def labelled_pairs(settings: Settings) -> tuple[list[Pair], Evaluation]:
    found = read_labelled(_files(settings), encoding=settings.encoding)
    notes = [f"{count:,} rows with {reason} were skipped" for reason, count in found.skipped.items()]
    return settings.subset(found.pairs, settings.rows), Evaluation(notes=notes)


def text_scores(texts: Sequence[str], pairs: Sequence[Pair], seed: int) -> dict[str, Score]:
    scores = {"bleu": esnli_bleu(texts, [pair.explanations[:2] for pair in pairs], seed=seed)}
    if any(len(pair.explanations) > 2 for pair in pairs):
        scores["bleu_three_references"] = esnli_bleu(texts, [pair.explanations for pair in pairs], seed=seed)
    for name, test in {"vacuous": is_vacuous, "quotes_both_inputs": quotes_both}.items():
        found = [test(text, pair.premise, pair.hypothesis) for text, pair in zip(texts, pairs, strict=True)]
        scores[name] = mean(found, "lower", name, seed=seed)
    return scores


def _on_gold(judge: Judge, pairs: Sequence[Pair], settings: Settings) -> Score:
    """Over every gold explanation. A pair's explanations are not independent, so pairs are resampled."""
    read = iter(
        settings.map("judging gold", judge.read, [text for pair in pairs for text in pair.explanations])
    )
    rows = [
        (sum(next(read) == pair.label for _ in pair.explanations), len(pair.explanations)) for pair in pairs
    ]
    signature = f"accuracy|all-explanations|judge:{judge._manifest.weights_sha256[:8]}"
    return bootstrap(rows, lambda sums: sums[0] / sums[1], "higher", signature, seed=settings.seed)


class _Measured(NamedTuple):
    tokens: int
    importance_weighted: float
    elbo: float
    kl: float = 0.0
    shift: Floats | None = (
        None  # of the posterior's mean from the prior's, in the prior's standard deviations
    )


def _likelihood(explainer: Explainer, pairs: Sequence[Pair], settings: Settings) -> dict[str, Score]:
    network, generator = explainer._network, torch.Generator().manual_seed(settings.seed)

    @torch.inference_mode()
    def measure(chunk: Sequence[Pair]) -> list[_Measured]:
        batch = collate(network.examples(chunk))
        written, classified, explanations = (part.to(explainer._device) for part in batch[:3])
        labels = batch.labels.to(explainer._device)
        reading, tokens = network.read(written, classified), explanations.mask.sum(1).tolist()
        reconstruction = partial(network.reconstruction, reading, explanations, labels)
        if not reading.prior:
            return [
                _Measured(count, nats, nats)
                for count, nats in zip(tokens, reconstruction(None).tolist(), strict=True)
            ]
        prior = network.component(reading.prior, labels)
        posterior = network.posterior(reading, prior, explanations)
        found = bounds(
            posterior, reading.prior.log_density, reconstruction, settings.importance_samples, generator
        )
        shift = (posterior.mean - prior.mean) * (-0.5 * prior.log_variance).exp()
        columns = found.importance_weighted, found.elbo, posterior.kl(prior).sum(1)
        return list(map(_Measured, tokens, *(column.tolist() for column in columns), shift.cpu().numpy()))

    rows = settings.map("likelihood", measure, sorted(pairs, key=lambda pair: len(pair.premise)), size=16)
    tokens, weighted, elbo, kl, shifts = zip(*rows, strict=True)
    unit = f"per:{explainer._recipe.writer.name if explainer._recipe.writer else 'word'}|with-end-token"
    if not explainer._recipe.latent.width:
        return {"perplexity": perplexity(elbo, tokens, f"exact|{unit}", seed=settings.seed)}
    sampled = f"K:{settings.importance_samples}|{unit}"
    return {
        "perplexity_importance_weighted": perplexity(weighted, tokens, f"iw|{sampled}", seed=settings.seed),
        "perplexity_elbo": perplexity(elbo, tokens, f"elbo|{sampled}", seed=settings.seed),
        "kl": mean(kl, "neither", "nats|posterior-from-prior-of-gold-label", seed=settings.seed),
        "active_units": active_units(np.array(shifts), "posterior-shift-from-prior", seed=settings.seed),
    }
