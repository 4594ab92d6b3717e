"""A concluder's scores, beside two baselines that learn nothing about inference."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray

from explicans.backbones.nli import NLIClassifier
from explicans.corpora.steps import holds_trees, step_files
from explicans.corpora.synthetic_steps import FORMS
from explicans.metrics.bleu import bleu_scores
from explicans.metrics.likelihood import perplexity
from explicans.metrics.score import Direction, Score
from explicans.models import unwrap
from explicans.models.concluder import Concluder
from explicans.models.concluder.base_method import check_lengths
from explicans.models.concluder.pipeline import canonical, plain
from explicans.models.concluder.selection import Selection
from explicans.models.concluder.word_forms import content
from explicans.reasoning.conclude.links import terms
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.verification import entailed, held_out_twins, judged_steps, verification
from explicans.text.conclusions import Conclusion, copies
from explicans.text.errors import InputError
from explicans.text.records import Step
from explicans.text.words import plain_quotes, split_words

_CHUNK = 256
_NLI = "cross-encoder/nli-deberta-v3-xsmall"
_NLI_CHECK = f"p>0.5|{_NLI}"
_UNRELATED = 200
_TRIES = 200  # for each mismatched pair
_FORMS = 3 * sum(map(len, FORMS.values()))
_COPYING = "copying the longest premise"


def evaluate_concluder(concluder: Concluder, settings: Settings) -> Evaluation:
    """EntailmentBank is scored on its two-premise steps, and a table on all its steps."""
    files, judged = settings.files(step_files), judged_steps(settings)
    steps, evaluation = [step for step, valid in judged if valid], Evaluation()
    if len(steps) < len(judged):
        evaluation.notes.append("the data marks some steps as not valid, so only the verifier is scored")
        evaluation.add(verification(unwrap(concluder).verifier, judged, settings))
        return evaluation
    if single := sum(len(step.premises) == 1 for step in steps):
        evaluation.notes.append(f"steps with one premise are left out: {single:,}")
    two, more = [s for s in steps if len(s.premises) == 2], [s for s in steps if len(s.premises) > 2]
    if not (two and all(holds_trees(file, settings.encoding) for file in files)):
        two, more = [step for step in steps if len(step.premises) > 1], []
    if not two:
        raise InputError("the data has no step of two or more premises to score")
    main, more = settings.subset(two, settings.rows), settings.subset(more, settings.rows)
    check_lengths(list(map(plain, main)), unwrap(concluder).method.vae.network.vocabulary)

    evaluation.add(_beside_baselines(concluder, main, settings))
    scores, gold = evaluation.scores, [canonical(step).conclusion or "" for step in main]
    scores["perplexity"] = _perplexity(concluder, settings.subset(main, settings.likelihood_rows), settings)
    scores |= _prefixed("reference_", _soundness(concluder, main, gold, settings))
    if len(main) > 1:
        evaluation.add(_mismatched(concluder, main, settings))
    scores |= _logical(concluder, len(main), settings)
    evaluation.add(verification(unwrap(concluder).verifier, [(step, True) for step in main], settings))
    if more:
        evaluation.notes.append("the names that start more_premises_ are for steps of 3 to 5; the rest, of 2")
        drawn = settings.map("concluding from more", concluder.conclude, more, _CHUNK)
        scores["more_premises_bleu4"] = bleu_of(more, drawn, settings)["bleu4"]
        copied = bleu_of(more, list(map(longest_premise, more)), settings)["bleu4"]
        scores["more_premises_copy_baseline_bleu4"] = copied
        evaluation.add_control(_COPYING, {"more_premises_bleu4": copied})
    return evaluation


def _beside_baselines(concluder: Concluder, steps: Sequence[Step], settings: Settings) -> Evaluation:
    def scored(texts: Sequence[str]) -> dict[str, Score]:
        return bleu_of(steps, texts, settings) | _soundness(concluder, steps, texts, settings)

    verdicts = settings.map("concluding", partial(unwrap(concluder).verdicts, fixed={}), steps, _CHUNK)
    drawn = [verdict.draft.text for verdict in verdicts]
    averaged = settings.map("decoding mean codes", partial(mean_decoded, concluder), steps, _CHUNK)
    evaluation = Evaluation(scored(drawn))
    evaluation.scores |= _refusals(concluder, verdicts, "lower", settings)
    for prefix, method, texts in (
        ("copy_baseline_", _COPYING, list(map(longest_premise, steps))),
        ("mean_baseline_", "decoding the mean of the premises' codes", averaged),
    ):
        scores = scored(texts)
        evaluation.add_control(method, {name: scores[name] for name in ("bleu4", "bleu1", "entailed")})
        evaluation.scores |= _prefixed(prefix, scores)
    return evaluation


def _refusals(
    concluder: Concluder, found: Sequence[Selection | Conclusion], better: Direction, settings: Settings
) -> dict[str, Score]:
    """A step is refused if no draft passed. That nothing follows is said of only some of those."""
    refused = np.array([bool(one.reason) for one in found])
    shares = {"refused": refused, "nothing_follows": refused & ~np.array([one.unsure for one in found])}
    return {name: settings.mean(own, better, _verified(concluder)) for name, own in shares.items()}


def longest_premise(step: Step) -> str:
    """By characters; of two as long, the first."""
    return plain_quotes(max(step.premises, key=len))


def within_one_premise(text: str, premises: Sequence[str]) -> bool:
    """Whether one premise has all its content words, in some form: a copy, a cut, or a rewording."""
    return any(content(text) <= content(premise) for premise in premises)


def _prefixed(prefix: str, scores: dict[str, Score]) -> dict[str, Score]:
    return {prefix + name: score for name, score in scores.items()}


def mean_decoded(concluder: Concluder, steps: Sequence[Step]) -> list[str]:
    """In the concluder's own VAE, or in the default one if it has none."""
    method = unwrap(concluder).method
    codes = method.premise_codes(list(map(canonical, steps)))
    rows = codes.split([len(step.premises) for step in steps])
    return method.vae.decode(torch.stack([own.mean(0) for own in rows]))


def bleu_of(steps: Sequence[Step], texts: Sequence[str], settings: Settings) -> dict[str, Score]:
    return bleu_scores(texts, [plain_quotes(step.conclusion or "") for step in steps], settings.seed)


def _soundness(
    concluder: Concluder, steps: Sequence[Step], texts: Sequence[str], settings: Settings
) -> dict[str, Score]:
    pairs = list(zip(steps, texts, strict=True))
    copied = [copies(text, step.premises) for step, text in pairs]
    within = [within_one_premise(text, step.premises) for step, text in pairs]
    return {
        "copies": settings.mean(copied, "lower", "letters-and-digits"),
        "within_one_premise": settings.mean(within, "lower", "content-stems"),
        "entailed": settings.mean(_entailed(concluder, steps, texts, settings), "higher", _NLI_CHECK),
    }


def mismatched(steps: Sequence[Step], count: int, sharing: bool, seed: int) -> list[Step]:
    """Up to `count` pairs of premises from different steps; on request, those that share a content word."""
    random, found = Random(seed), list[Step]()
    together = {frozenset(pair) for step in steps for pair in product(step.premises, repeat=2)}
    for _ in range(_TRIES * count):
        pair = random.sample(steps, 2)
        first, second = (random.choice(one.premises) for one in pair)
        if {first, second} not in together and (not sharing or set(terms(first)) & set(terms(second))):
            found.append(Step((first, second), place=pair[0].place))
        if len(found) == count:
            break
    return found


def _mismatched(concluder: Concluder, steps: Sequence[Step], settings: Settings) -> Evaluation:
    """How often nothing follows from premises that were not written for each other."""
    evaluation = Evaluation()
    for prefix, sharing in (("unrelated_", False), ("sharing_a_word_", True)):
        mixed = mismatched(steps, min(_UNRELATED, len(steps)), sharing, settings.seed)
        if not (drawn := settings.map("mixing premises", concluder.derive, mixed, _CHUNK)):
            continue
        passed = _entailed(concluder, mixed, [one.text for one in drawn], settings)
        evaluation.scores |= _prefixed(prefix, _refusals(concluder, drawn, "higher", settings))
        evaluation.scores[f"{prefix}entailed"] = settings.mean(passed, "lower", _NLI_CHECK)
        linked = [bool(set.intersection(*map(content, step.premises))) for step in mixed]
        refused = settings.mean(~(passed & linked), "higher", _NLI_CHECK)
        evaluation.add_control("refusing what is not entailed, or not linked", {f"{prefix}refused": refused})
    return evaluation


def _logical(concluder: Concluder, most: int, settings: Settings) -> dict[str, Score]:
    """How often it draws a held-out form's conclusion, in any known wording, and says that it follows."""
    forms = held_out_twins(min(most, _FORMS), settings)

    def drawn(steps: Sequence[Step], sought: Sequence[Sequence[str]], better: Direction) -> Score:
        found = settings.map("logical forms", partial(unwrap(concluder).verdicts, fixed={}), steps, _CHUNK)
        pairs = zip(found, sought, strict=True)
        hits = [not verdict.reason and copies(verdict.draft.text, wordings) for verdict, wordings in pairs]
        return settings.mean(hits, better, f"exact|{_verified(concluder)}")

    right = drawn([form.valid for form in forms], [form.right for form in forms], "higher")
    wrong = drawn([form.fallacy for form in forms], [form.wrong for form in forms], "lower")
    return {"valid_forms_concluded": right, "fallacies_concluded": wrong}


def _verified(concluder: Concluder) -> str:
    return f"verifier:{unwrap(concluder).verifier.manifest.weights_sha256[:12]}"


def _entailed(
    concluder: Concluder, steps: Sequence[Step], texts: Sequence[str], settings: Settings
) -> NDArray[np.bool_]:
    """An empty conclusion is not."""
    classifier = NLIClassifier.shared(_NLI, unwrap(concluder).device)
    written = np.array(list(map(bool, texts)))
    solved = [replace(step, conclusion=text) for step, text in zip(steps, texts, strict=True) if text]
    written[written] = entailed(classifier, solved, settings) > 0.5 if solved else False
    return written


def _perplexity(concluder: Concluder, steps: Sequence[Step], settings: Settings) -> Score:
    steps = list(map(canonical, steps))
    nats = settings.map("perplexity", unwrap(concluder).method.nats, steps, _CHUNK)
    words = [len(split_words(step.conclusion or "")) + 1 for step in steps]
    return perplexity(nats, words, f"per-word-and-end|{unwrap(concluder).method.measure}", seed=settings.seed)
