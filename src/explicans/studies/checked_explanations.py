"""Checked explanations beside fast ones, and both beside a template that only lists the words that differ."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from explicans.corpora.highlights import read_marks
from explicans.corpora.pairs import pair_files
from explicans.metrics.bleu import esnli_bleu
from explicans.metrics.calibration import calibration_error
from explicans.metrics.keyword_overlap import marked_f1, names_both, one_word_apart
from explicans.metrics.score import Floats, Score
from explicans.models.explainer import Explainer
from explicans.models.explainer.calibration import UNSURE_BELOW
from explicans.models.explainer.model import checking_of
from explicans.studies.counterfactuals import counterfactual_test
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.explanation_scores import same_label
from explicans.syntax.lexical_overlap import lemmas
from explicans.text.labels import LABELS
from explicans.text.records import Explanation, Pair
from explicans.text.words import split_words

_TEMPLATE = "a word-difference template"
_LINKS = {"entailment": "is", "neutral": "does not imply", "contradiction": "is not"}


def score_reasons(
    explainer: Explainer, pairs: Sequence[Pair], beliefs: Floats, texts: Sequence[str], settings: Settings
) -> Evaluation:
    """`beliefs` and `texts` are the fast path's. Labels are scored on every pair, and reasons on a sample."""
    fast = label_scores(beliefs, pairs, settings)
    evaluation = Evaluation({"calibration_error": fast["calibration_error"]})
    rows = settings.subset(range(len(pairs)), settings.checked_rows)
    some = [pairs[row] for row in rows]
    text_scores = partial(_text_scores, pairs=some, marked=_marked(settings), settings=settings)
    templates = [_template(pairs[row], LABELS[beliefs[row].argmax()]) for row in rows]
    evaluation.scores |= text_scores(beliefs[rows], [texts[row] for row in rows])
    evaluation.scores.pop("bleu", None)  # the fast path's is scored on every pair, elsewhere
    evaluation.add_control(_TEMPLATE, text_scores(beliefs[rows], templates))
    if "marked_words_f1" in evaluation.scores:
        every = text_scores(beliefs[rows], [pair.hypothesis for pair in some])
        evaluation.scores["every_word_marked_words_f1"] = every["marked_words_f1"]
    if not settings.checked_rows:
        return evaluation

    def classify(some: Sequence[Pair]) -> Floats:
        run = partial(checking_of(explainer).probabilities, seed=settings.seed)
        return np.array(settings.map("checked labels", run, some, 128))

    def explain(some: Sequence[Pair]) -> list[Explanation]:
        return settings.map("checked reasons", partial(explainer.explain, seed=settings.seed), some, 32)

    beliefs, found = classify(pairs), explain(some)
    checked = Evaluation(label_scores(beliefs, pairs, settings))
    if checking_of(explainer).calibration:
        checked.add_control("the fast path", fast)
    checked.scores |= text_scores(beliefs[rows], [reason.text for reason in found])
    checked.add_control(_TEMPLATE, text_scores(beliefs[rows], templates))
    plain = [reason.basis == "grounds" for reason in found]
    checked.scores["plain_fallback"] = settings.mean(plain, "lower", "basis")
    if settings.faithfulness_rows:
        counterfactuals = counterfactual_test(
            settings.subset(some, settings.faithfulness_rows),
            lambda edited: list(classify(edited).argmax(1)),
            lambda edited: [reason.text for reason in explain(edited)],
            settings.seed,
        )
        checked.add(counterfactuals)
    evaluation.scores |= {f"checked_{name}": score for name, score in checked.scores.items()}
    evaluation.notes += [f"checked: {note}" for note in checked.notes]
    return evaluation


def _right(beliefs: Floats, pairs: Sequence[Pair]) -> list[bool]:
    return [same_label(LABELS[row.argmax()], pair.label) for row, pair in zip(beliefs, pairs, strict=True)]


def label_scores(beliefs: Floats, pairs: Sequence[Pair], settings: Settings) -> dict[str, Score]:
    right, sure = np.array(_right(beliefs, pairs)), beliefs.max(1) >= UNSURE_BELOW
    scores = {
        "label_accuracy": settings.mean(right, "higher", "accuracy"),
        "calibration_error": calibration_error(beliefs.max(1), right, settings.seed),
        "unsure": settings.mean(~sure, "neither", f"below:{UNSURE_BELOW}"),
    }
    if sure.any():
        scores["label_accuracy_where_sure"] = settings.mean(right[sure], "higher", "accuracy|not-unsure")
    return scores


def _text_scores(
    beliefs: Floats,
    texts: Sequence[str],
    pairs: Sequence[Pair],
    marked: Mapping[tuple[str, str], set[str]],
    settings: Settings,
) -> dict[str, Score]:
    scores, rows = {}, list(zip(texts, pairs, _right(beliefs, pairs), strict=True))
    if explained := [(text, pair.explanations[:2]) for text, pair, _ in rows if pair.explanations]:
        scores["bleu"] = esnli_bleu(*map(list, zip(*explained, strict=True)), seed=settings.seed)
    stems = [(text, pair.hypothesis, marked.get((pair.premise, pair.hypothesis))) for text, pair, _ in rows]
    if f1 := [marked_f1(text, hypothesis, wanted) for text, hypothesis, wanted in stems if wanted]:
        scores["marked_words_f1"] = settings.mean(f1, "higher", "hypothesis-stems|marked-by-most")
    named = [
        right and names_both(text, pair.premise, pair.hypothesis, words)
        for text, pair, right in rows
        if (words := one_word_apart(pair.premise, pair.hypothesis))
    ]
    if 2 * len(named) > len(rows):
        scores["one_word"] = settings.mean(named, "higher", "right-label|names-both|no-copy")
    return scores


def _marked(settings: Settings) -> dict[tuple[str, str], set[str]]:
    """The stems of each hypothesis that more than half of the people marked."""
    found = {}
    for texts, people in read_marks(settings.files(pair_files), encoding=settings.encoding).items():
        most = np.mean([hypothesis for _, hypothesis in people], axis=0) > 0.5
        found[texts] = lemmas(" ".join(np.array(texts[1].split())[most]))
    return found


def _template(pair: Pair, label: str) -> str:
    given, claimed = (
        " ".join(word for word in split_words(text) if lemmas(word, True) - lemmas(other, True))
        for text, other in ((pair.premise, pair.hypothesis), (pair.hypothesis, pair.premise))
    )
    return f"{given} {_LINKS[label]} {claimed}."
