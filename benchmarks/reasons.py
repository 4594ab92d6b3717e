"""Checked explanations: their labels on whole files, their cost, and a blind sheet for rating their reasons.

python benchmarks/reasons.py labels FILE...
python benchmarks/reasons.py logic FILE ROWS
python benchmarks/reasons.py speed FILE
python benchmarks/reasons.py sheet FILE SEED ROWS SHEET.jsonl KEY.jsonl
python benchmarks/reasons.py every FILE SHEET.jsonl

A reason passes if it is true and says why. One that only restates the pair fails.
"""

import sys
import time
from pathlib import Path
from random import Random
from statistics import median

from explicans import Explainer
from explicans.corpora.pairs import read_labelled
from explicans.io.writing import write_table
from explicans.models import unwrap
from explicans.models.explainer.model import checking_of
from explicans.studies.checked_explanations import label_scores
from explicans.studies.evaluation import Settings
from explicans.text.records import Pair


def shuffled(path: str, seed: int = 1) -> list[Pair]:
    pairs = read_labelled([Path(path)], for_scoring=True).pairs
    return Random(seed).sample(pairs, len(pairs))


def labels(explainer: Explainer, *paths: str) -> None:
    """The classifiers' own, before the logic."""
    pipeline = unwrap(explainer)
    for path, pairs in zip(paths, map(shuffled, paths), strict=True):
        small, checked = (
            pipeline.network.classifier.probabilities(pairs),
            checking_of(explainer).classified(pairs, 0),
        )
        for system, beliefs in (("small classifier", small), ("checked", checked)):
            for name, score in label_scores(beliefs, pairs, Settings([])).items():
                low, high = score.interval
                print(
                    Path(path).name,
                    system,
                    name,
                    f"{score.value:.4f} [{low:.4f}, {high:.4f}] n={score.n}",
                    flush=True,
                )


def logic(explainer: Explainer, path: str, rows: str) -> None:
    """What the logic does to the classifiers' accuracy, on a seeded sample."""
    pairs, checking = shuffled(path)[: int(rows)], checking_of(explainer)
    before = checking.classified(pairs, 0)
    after, _ = checking.with_logic(pairs, before, 0)
    for name, beliefs in (("the classifiers", before), ("with the logic", after)):
        print(name, f"{label_scores(beliefs, pairs, Settings([]))['label_accuracy'].value:.4f}")


def speed(explainer: Explainer, path: str) -> None:
    """One warm pair at a time, the two paths in turn."""
    first, *pairs = shuffled(path)[:41]
    explainer.explain(first)
    seconds: dict[bool, list[float]] = {False: [], True: []}
    for pair in pairs:
        for checked, own in seconds.items():
            began = time.perf_counter()
            explainer.explain(pair, checked=checked)
            own.append(time.perf_counter() - began)
    for name, of in (("median", median), ("total", sum)):
        fast, slow = of(seconds[False]), of(seconds[True])
        print(f"{name}: fast {fast:.3f} s, checked {slow:.3f} s, {slow / fast:.1f} times")


def sheet(explainer: Explainer, path: str, seed: str, rows: str, to: str, key: str) -> None:
    """Both paths' reasons for pairs that both label rightly, shuffled. Only the key says which is which."""
    count, items = int(rows), []
    pairs = shuffled(path, int(seed))[: count * 4 // 3]
    fast, beliefs = explainer.explain(pairs, checked=False), checking_of(explainer).probabilities(pairs, 0)
    right = [
        (pair, one)
        for pair, one, row in zip(pairs, fast, beliefs, strict=True)
        if pair.label == one.label == list(one.probabilities)[row.argmax()]
    ][:count]
    for (pair, quick), checked in zip(right, explainer.explain([pair for pair, _ in right]), strict=True):
        items += [(pair, quick), (pair, checked)]
    Random(0).shuffle(items)
    write_table(
        Path(to),
        (
            {
                "id": at,
                "premise": pair.premise,
                "hypothesis": pair.hypothesis,
                "label": one.label,
                "reason": one.text,
            }
            for at, (pair, one) in enumerate(items)
        ),
    )
    write_table(
        Path(key), ({"id": at, "label": one.label, "basis": one.basis} for at, (_, one) in enumerate(items))
    )


def every(explainer: Explainer, path: str, to: str) -> None:
    """A sheet of every pair's checked label and reason, right or wrong."""
    pairs = shuffled(path)
    found = list(zip(pairs, explainer.explain(pairs), strict=True))
    print(f"{sum(pair.label == one.label for pair, one in found)} of {len(pairs)} labels are right")
    texts = ({"premise": pair.premise, "hypothesis": pair.hypothesis} for pair in pairs)
    write_table(
        Path(to),
        (own | {"label": one.label, "reason": one.text} for own, (_, one) in zip(texts, found, strict=True)),
    )


if __name__ == "__main__":
    {"labels": labels, "logic": logic, "speed": speed, "sheet": sheet, "every": every}[sys.argv[1]](
        Explainer.load(), *sys.argv[2:]
    )
