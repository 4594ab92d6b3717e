"""Whether explanations reflect the labels that came with them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from explicans.corpora.marks import read_marks
from explicans.metrics.simulatability import FEWEST_PREMISES, simulatability, simulate
from explicans.models.explainer import Explainer
from explicans.studies.counterfactuals import counterfactual_test
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.highlights import score_highlights
from explicans.text.labels import LABELS
from explicans.text.records import Pair
from explicans.text.words import fingerprint


def simulated(pairs: Sequence[Pair], texts: Sequence[str], labels: Sequence[str], seed: int) -> Evaluation:
    """`labels` are the system's own."""
    if len({fingerprint(pair.premise) for pair in pairs}) < FEWEST_PREMISES:
        return Evaluation(
            notes=[f"simulatability needs rows with {FEWEST_PREMISES} different premises or more"]
        )
    majority = max(Counter(labels).values()) / len(labels)
    scores = simulatability(simulate(pairs, texts, labels, seed), seed=seed, chance=majority)
    lopsided = "LAS needs ten leaking and ten non-leaking explanations, and one group has fewer"
    return Evaluation(scores, [] if "las" in scores else [lopsided])


def perturbed(
    explainer: Explainer, pairs: Sequence[Pair], files: Sequence[Path], settings: Settings
) -> Evaluation:
    """The tests that run the model on changed inputs: words put in, and words left out."""

    def label(some: Sequence[Pair]) -> list[int]:
        return settings.map(
            "labelling", lambda chunk: explainer._beliefs(chunk, settings.seed).argmax(1), some, 256
        )

    def explain(some: Sequence[Pair]) -> list[str]:
        found = settings.map(
            "explaining edits", lambda chunk: explainer.explain(chunk, seed=settings.seed), some, 256
        )
        return [one.text for one in found]

    evaluation = counterfactual_test(pairs, label, explain, settings.seed)
    if marks := read_marks(files, encoding=settings.encoding):
        found = settings.map(
            "highlighting", lambda chunk: explainer._highlights(chunk, settings.seed), pairs, 16
        )
        own = [by_label[LABELS[index]] for by_label, index in zip(found, label(pairs), strict=True)]
        evaluation.add(score_highlights(pairs, own, marks, settings.seed))
    else:
        evaluation.notes.append("highlights were not scored: the data has no columns like Sentence1_marked_1")
    return evaluation
