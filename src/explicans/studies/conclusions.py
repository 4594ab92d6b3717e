"""A concluder's scores, beside two baselines that learn nothing about inference."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from explicans.corpora.steps import holds_trees, read_solved, step_files
from explicans.metrics.bleu import bleu, sentence_bleu1
from explicans.metrics.likelihood import perplexity
from explicans.metrics.score import Score, mean
from explicans.models.concluder import Concluder
from explicans.models.concluder.course import check_lengths, plain
from explicans.models.concluder.forms import content, linked
from explicans.models.concluder.methods.latent import premise_codes
from explicans.models.concluder.model import canonical
from explicans.studies.evaluation import Evaluation, Settings
from explicans.text.conclusions import copies
from explicans.text.errors import InputError
from explicans.text.records import Step
from explicans.text.words import plain_quotes, split_words

_CHUNK = 256
_UNRELATED = 200


def evaluate_concluder(concluder: Concluder, settings: Settings) -> Evaluation:
    """EntailmentBank is scored on its two-premise steps, and a table on all its steps."""
    files = [file for path in settings.data for file in _files(path, settings)]
    steps = [step for file in files for step in read_solved(file, encoding=settings.encoding)]
    evaluation = Evaluation()
    if single := sum(len(step.premises) == 1 for step in steps):
        evaluation.notes.append(f"steps with one premise are left out: {single:,}")
    two, more = [s for s in steps if len(s.premises) == 2], [s for s in steps if len(s.premises) > 2]
    if not (two and all(holds_trees(file, settings.encoding) for file in files)):
        two, more = [step for step in steps if len(step.premises) > 1], []
    if not two:
        raise InputError("the data has no step of two or more premises to score")
    main, more = settings.subset(two, settings.rows), settings.subset(more, settings.rows)
    check_lengths(list(map(plain, main)), concluder._vae._network.spelling)

    averaged = settings.map("decoding mean codes", lambda own: _mean_decoded(concluder, own), main, _CHUNK)
    drawn = settings.map("concluding", concluder.conclude, main, _CHUNK)
    evaluation.scores |= _scores(concluder, main, drawn, settings, "")
    evaluation.scores["perplexity"] = _perplexity(
        concluder, settings.subset(main, settings.likelihood_rows), settings
    )
    evaluation.scores |= _scores(
        concluder, main, list(map(longest_premise, main)), settings, "copy_baseline_"
    )
    evaluation.scores |= _scores(concluder, main, averaged, settings, "mean_baseline_")
    gold = [canonical(step).conclusion or "" for step in main]
    evaluation.scores |= _soundness(concluder, main, gold, settings, "reference_")
    links = [linked(step.premises) for step in main]
    evaluation.scores["linked"] = mean(links, "higher", "content-stems", seed=settings.seed)
    if len(main) > 1:
        evaluation.scores |= _unrelated(concluder, main, settings)
    if more:
        evaluation.notes.append("the names that start more_premises_ are for steps of 3 to 5; the rest, of 2")
        outputs = {
            "": settings.map("concluding from more", concluder.conclude, more, _CHUNK),
            "copy_baseline_": list(map(longest_premise, more)),
        }
        for name, texts in outputs.items():
            evaluation.scores[f"more_premises_{name}bleu4"] = bleu(
                texts, _references(more), seed=settings.seed
            )
    return evaluation


def longest_premise(step: Step) -> str:
    """By characters; of two as long, the first."""
    return plain_quotes(max(step.premises, key=len))


def within_one_premise(text: str, premises: Sequence[str]) -> bool:
    """Whether one premise has all its content words, in some form: a copy, a cut, or a rewording."""
    return any(content(text) <= content(premise) for premise in premises)


def _files(path: Path, settings: Settings) -> list[Path]:
    files = step_files(path, settings.split) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} has no table with '{settings.split}' in its name; name the file itself")
    return files


def _references(steps: Sequence[Step]) -> list[list[str]]:
    return [[plain_quotes(step.conclusion or "")] for step in steps]


def _mean_decoded(concluder: Concluder, steps: Sequence[Step]) -> list[str]:
    """In the concluder's own VAE, or in the default one if it has none."""
    codes = premise_codes(concluder._vae, list(map(canonical, steps)))
    rows = codes.split([len(step.premises) for step in steps])
    return concluder._vae.decode(np.stack([own.mean(0).numpy() for own in rows]))


def _scores(
    concluder: Concluder, steps: Sequence[Step], texts: Sequence[str], settings: Settings, prefix: str
) -> dict[str, Score]:
    return {
        f"{prefix}bleu4": bleu(texts, _references(steps), seed=settings.seed),
        f"{prefix}bleu1": sentence_bleu1(texts, _references(steps), seed=settings.seed),
        **_soundness(concluder, steps, texts, settings, prefix),
    }


def _soundness(
    concluder: Concluder, steps: Sequence[Step], texts: Sequence[str], settings: Settings, prefix: str
) -> dict[str, Score]:
    pairs = list(zip(steps, texts, strict=True))

    def check(chunk: Sequence[tuple[Step, str]]) -> list[float]:
        return concluder._entailment([step for step, _ in chunk], [text for _, text in chunk])

    entailed = (
        np.array(settings.map(f"checking {prefix.replace('_', ' ')}".strip(), check, pairs, _CHUNK)) > 0.5
    )
    copied = [copies(text, step.premises) for step, text in pairs]
    within = [within_one_premise(text, step.premises) for step, text in pairs]
    return {
        f"{prefix}copies": mean(copied, "lower", "letters-and-digits", seed=settings.seed),
        f"{prefix}within_one_premise": mean(within, "lower", "content-stems", seed=settings.seed),
        f"{prefix}entailed": mean(entailed, "higher", _check(concluder), seed=settings.seed),
    }


def _unrelated(concluder: Concluder, steps: Sequence[Step], settings: Settings) -> dict[str, Score]:
    """How often the checks pass what is drawn from the premises of two different steps."""
    random = Random(settings.seed)
    pairs = [random.sample(steps, 2) for _ in range(min(_UNRELATED, len(steps)))]
    mixed = [Step(tuple(random.choice(one.premises) for one in pair), place=pair[0].place) for pair in pairs]
    drawn = settings.map("mixing premises", concluder.derive, mixed, _CHUNK)
    passed = {
        "unrelated_entailed": [one.entailment > 0.5 for one in drawn],
        "unrelated_unflagged": [one.entailment > 0.5 and one.linked for one in drawn],
    }
    return {name: mean(own, "lower", _check(concluder), seed=settings.seed) for name, own in passed.items()}


def _check(concluder: Concluder) -> str:
    return f"p>0.5|explainer:{concluder._explainer._manifest.weights_sha256[:12]}"


def _perplexity(concluder: Concluder, steps: Sequence[Step], settings: Settings) -> Score:
    steps = list(map(canonical, steps))
    nats = settings.map("perplexity", concluder._method.nats, steps, _CHUNK)
    words = [len(split_words(step.conclusion or "")) + 1 for step in steps]
    return perplexity(nats, words, f"per-word-and-end|{concluder._method.measure}", seed=settings.seed)
