"""The checker's scores against people's labels, evidence and marks, each beside a plain method's."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explicans.corpora.claims import read_claims
from explicans.corpora.pairs import pair_files
from explicans.metrics.calibration import calibration_error
from explicans.metrics.score import Score
from explicans.metrics.verdicts import balanced_accuracy, letter_f1
from explicans.models import unwrap
from explicans.models.checker import Checker
from explicans.models.checker.reading import Reader
from explicans.reasoning.queries import ENTAILMENT
from explicans.studies.evaluation import Evaluation, Settings
from explicans.text.checks import SUPPORTED, UNSUPPORTED, Case, Check, Range
from explicans.text.limits import MAX_TOKENS
from explicans.text.records import Passage
from explicans.text.visible import Visible

_NEAREST = 4
_LONGEST = 250  # subwords in a text that the plain method can embed whole


def evaluate_checker(checker: Checker, settings: Settings) -> Evaluation:
    """Several files are scored one by one, since their labels mean different things."""
    files, evaluation = settings.files(pair_files), Evaluation()
    for file in files:
        own = _evaluate(
            checker, settings.subset(read_claims([file], settings.encoding), settings.rows), settings
        )
        prefix = f"{file.stem}_" if len(files) > 1 else ""
        scores = {prefix + name: score for name, score in own.scores.items()}
        evaluation.add(Evaluation(scores, [f"{file.name}: {note}" for note in own.notes]))
    return evaluation


def _evaluate(checker: Checker, cases: Sequence[Case], settings: Settings) -> Evaluation:
    pipeline = unwrap(checker)
    usable = [case for case in cases if pipeline.reader.claims(replace(case, text=Visible(case.text).text))]
    checks = pipeline.check(usable, settings.report, words=any(case.wrong for case in cases))
    found = dict(zip(usable, checks, strict=True))
    # A text with no claim is not found supported, and stays in the count.
    rows = [(case, found.get(case, Check(UNSUPPORTED, 0.0, False, []))) for case in cases]
    evaluation = Evaluation(_label_scores(rows, settings))
    if len(usable) < len(cases):
        evaluation.notes.append(
            f"{len(cases) - len(usable):,} texts make no claim, and count as not supported"
        )
    firsts = [(case, check.claims[0].evidence[0] if check.claims else None) for case, check in rows]
    doubted = [
        (case, [(one.start, one.end) for claim in check.claims for one in claim.doubted])
        for case, check in rows
    ]
    evaluation.scores |= _evidence_score(firsts, settings) | _word_score(doubted, settings)
    absent = [(case, _absent(case)) for case in cases if case.wrong]
    evaluation.add_control("words absent from the source", _word_score(absent, settings))
    if {"balanced_accuracy", "first_passage_is_gold"} & evaluation.scores.keys():
        evaluation.add_control("plain", _plain_scores(pipeline.reader, cases, settings))
    return evaluation


def _label_scores(rows: Sequence[tuple[Case, Check]], settings: Settings) -> dict[str, Score]:
    gold = np.array([case.label == SUPPORTED for case, _ in rows])
    support, unsure = (
        np.array([check.support for _, check in rows]),
        np.array([check.unsure for _, check in rows]),
    )
    found = np.array([check.label == SUPPORTED for _, check in rows])
    right, scores = found == gold, {}
    if 0 < gold.sum() < len(gold):
        scores["balanced_accuracy"] = balanced_accuracy(found, gold, settings.seed)
        scores["calibration_error"] = calibration_error(support, gold, settings.seed)
    scores["accuracy"] = settings.mean(right, "higher", "supported-or-not")
    scores["share_unsure"] = settings.mean(unsure, "neither", "texts")
    for name, own in (("sure", ~unsure), ("unsure", unsure)):
        if own.any():
            scores[f"accuracy_when_{name}"] = settings.mean(right[own], "higher", "supported-or-not")
    if all(case.label != UNSUPPORTED for case, _ in rows):
        same = [case.label == check.label for case, check in rows]
        scores["three_way_accuracy"] = settings.mean(same, "higher", "three-labels")
    return scores


def _evidence_score(rows: Sequence[tuple[Case, Passage | None]], settings: Settings) -> dict[str, Score]:
    """A passage is gold if most of it is marked, or it holds a marked sentence, in any one set."""

    def is_gold(case: Case, first: Passage) -> bool:
        marked = (span for spans in case.evidence for span in spans)
        return any(
            2 * (min(b, first.end) - max(a, first.start)) > min(b - a, len(first.text)) for a, b in marked
        )

    hits = [first is not None and is_gold(case, first) for case, first in rows if case.evidence]
    return {"first_passage_is_gold": settings.mean(hits, "higher", "first-claim")} if hits else {}


def _word_score(rows: Sequence[tuple[Case, list[Range]]], settings: Settings) -> dict[str, Score]:
    scores = [letter_f1(case.text, spans, case.wrong) for case, spans in rows if case.wrong]
    return {"doubted_words_f1": settings.mean(scores, "higher", "letters|row-by-row")} if scores else {}


def _absent(case: Case) -> list[Range]:
    known = set(re.findall(r"\w+", case.source.lower()))
    return [word.span() for word in re.finditer(r"\w+", case.text) if word[0].lower() not in known]


def _plain_scores(reader: Reader, cases: Sequence[Case], settings: Settings) -> dict[str, Score]:
    """The four sentences nearest to the whole text, given to the classifier, with a threshold of one half."""

    def plain(case: Case) -> tuple[Passage, bool]:
        text, index = " ".join([case.question or "", *case.text.split()]).strip(), reader.index(case.source)
        nearest = np.argsort(-index.cosines(text, range(len(index.sentences))))[:_NEAREST].tolist()
        while (
            len(nearest) > 1 and len(reader.classifier.ids([index.premise(nearest)], [text])[0]) >= MAX_TOKENS
        ):
            nearest.pop()
        (answer,) = reader.classify([(index.premise(sorted(nearest)), text)])
        return index.sentences[nearest[0]], bool(answer[ENTAILMENT] > 0.5)

    short = [case for case in cases if len(reader.classifier.subwords([case.text])[0]) < _LONGEST]
    sample = sorted(settings.subset(short, settings.control_rows), key=lambda case: case.source)
    found = settings.map("the plain method", lambda some: map(plain, some), sample, 1)
    scores = _evidence_score(
        [(case, first) for case, (first, _) in zip(sample, found, strict=True)], settings
    )
    gold = np.array([case.label == SUPPORTED for case in sample])
    if 0 < gold.sum() < len(gold):
        scores["balanced_accuracy"] = balanced_accuracy([said for _, said in found], gold, settings.seed)
    return scores
