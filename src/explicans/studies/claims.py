"""The checker's scores against people's labels, evidence and marks, each beside a plain method's."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from explicans.corpora.claims import read_claims
from explicans.corpora.pairs import pair_files
from explicans.metrics.calibration import calibration_error
from explicans.metrics.score import Score
from explicans.metrics.verdicts import balanced_accuracy, letter_f1, overlap, pooled_f1
from explicans.models import unwrap
from explicans.models.checker import Checker
from explicans.models.checker.pipeline import NoClaim
from explicans.models.checker.preprocessing import Reader, classify
from explicans.reasoning.query_batching import ENTAILMENT
from explicans.studies.evaluation import Evaluation, Settings
from explicans.text.checks import ABSTAINED, SUPPORTED, UNSUPPORTED, Case, Check, Range, visible_case
from explicans.text.limits import MAX_TOKENS
from explicans.text.records import Passage
from explicans.text.sentences import split_sentences

_NEAREST, _WHOLE = 4, 3  # sentences
_FAULTLESS = (SUPPORTED, ABSTAINED)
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
    usable, corrects = {}, any(case.corrected for case in cases)
    for case in cases:
        with suppress(NoClaim):
            usable[case] = pipeline.statements(visible_case(case))
    checks = pipeline.check(list(usable), settings.report, corrects=corrects, statements=[*usable.values()])
    found = dict(zip(usable, checks, strict=True))
    # A text that is refused is not found supported, and stays in the count.
    rows = [(case, found.get(case, Check(UNSUPPORTED, 0.0, False, []))) for case in cases]
    evaluation = Evaluation(_label_scores(rows, settings))
    if refused := sum(case not in usable for case in cases):
        evaluation.notes.append(f"{refused:,} texts make no claim, and count as not supported")
    failed = [(case, [claim for claim in check.claims if claim.label != SUPPORTED]) for case, check in rows]
    spans = [
        (case, [(own.start, own.end) for claim in claims for own in claim.doubted]) for case, claims in failed
    ]
    evaluation.scores |= _flag_scores(
        [(case, check.label not in _FAULTLESS) for case, check in rows], settings
    )
    evaluation.scores |= _span_score(spans, settings)
    if corrects:
        offered = [any(claim.correction for claim in claims) for case, claims in failed if case.corrected]
        evaluation.scores["wrong_texts_corrected"] = settings.mean(offered, "higher", "offered")
    everything = _span_score([(case, [(0, len(case.text))]) for case in cases], settings)
    everything |= _flag_scores([(case, True) for case in cases], settings)
    evaluation.add_control(
        "flagging all", {name: own for name, own in everything.items() if name.endswith("f1")}
    )
    firsts = [
        (case, next((own for claim in check.claims[:1] for own in claim.evidence), None))
        for case, check in rows
    ]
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


def _flag_scores(rows: Sequence[tuple[Case, bool]], settings: Settings) -> dict[str, Score]:
    """Of whether each text was flagged. The F1 is for the texts that have a fault."""
    counts = [
        (flagged and case.label != SUPPORTED, flagged, case.label != SUPPORTED) for case, flagged in rows
    ]
    faithful = [flagged for case, flagged in rows if case.label == SUPPORTED]
    if not 0 < len(faithful) < len(rows):
        return {}
    return {
        "answer_f1": pooled_f1(counts, "has-a-fault", settings.seed),
        "faithful_flagged": settings.mean(faithful, "lower", "texts"),
    }


def _span_score(rows: Sequence[tuple[Case, list[Range]]], settings: Settings) -> dict[str, Score]:
    if not any(case.wrong for case, _ in rows):
        return {}
    counts = [overlap(spans, case.wrong) for case, spans in rows if case.wrong or case.label == SUPPORTED]
    return {"span_f1": pooled_f1(counts, "characters|pooled", settings.seed)}


def _label_scores(rows: Sequence[tuple[Case, Check]], settings: Settings) -> dict[str, Score]:
    gold = np.array([case.label == SUPPORTED for case, _ in rows])
    support, unsure = (
        np.array([check.support for _, check in rows]),
        np.array([check.unsure for _, check in rows]),
    )
    found = np.array([check.label in _FAULTLESS for _, check in rows])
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
    known = set(re.findall(r"\w+", " ".join(case.passages).lower()))
    return [word.span() for word in re.finditer(r"\w+", case.text) if word[0].lower() not in known]


def _plain_scores(reader: Reader, cases: Sequence[Case], settings: Settings) -> dict[str, Score]:
    """The classifier on the four sentences nearest to a text, with a threshold of one half.

    A text of over three sentences is taken one at a time, and is supported if all are.
    """

    def plain(case: Case, text: str) -> tuple[Passage, bool]:
        text, index = " ".join(text.split()), reader.index(case.passages)
        nearest = np.argsort(-index.cosines(text, range(len(index.sentences))))[:_NEAREST].tolist()
        while (
            len(nearest) > 1 and len(reader.classifier.ids([index.premise(nearest)], [text])[0]) >= MAX_TOKENS
        ):
            nearest.pop()
        (answer,) = classify(reader.classifier, [(index.premise(sorted(nearest)), text)])
        return index.sentences[nearest[0]], bool(answer[ENTAILMENT] > 0.5)

    def verdict(case: Case) -> tuple[Passage, bool]:
        texts, whole = [own.text for own in split_sentences(case.text)], f"{case.question or ''} {case.text}"
        if len(texts) <= _WHOLE and len(reader.classifier.subwords([whole])[0]) < _LONGEST:
            texts = [whole]
        first, holds = plain(case, texts[0])
        return first, holds and all(plain(case, text)[1] for text in texts[1:])

    sample = sorted(settings.subset(cases, settings.control_rows), key=lambda case: case.passages)
    found = dict(
        zip(sample, settings.map("the plain method", lambda some: map(verdict, some), sample, 1), strict=True)
    )
    scores = _evidence_score([(case, found[case][0]) for case in sample], settings)
    scores |= _flag_scores([(case, not found[case][1]) for case in sample], settings)
    gold = np.array([case.label == SUPPORTED for case in sample])
    if 0 < gold.sum() < len(gold):
        scores["balanced_accuracy"] = balanced_accuracy(
            [found[case][1] for case in sample], gold, settings.seed
        )
    return scores
