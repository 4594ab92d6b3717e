from typing import Any

from fastapi import APIRouter

from explicans import probes
from explicans.explorer import questions
from explicans.explorer.models import ServedModels
from explicans.explorer.queue import Queue
from explicans.models import unwrap
from explicans.text.inputs import as_pairs
from explicans.text.labels import LABELS

router = APIRouter()

_STOPS = [tenth / 10 for tenth in range(11)]


class Walk(questions.Pair):
    start: questions.Label
    end: questions.Label


class Compare(questions.RequestBody):
    before: questions.Pair
    after: questions.Pair


@router.post("/cases")
async def cases(asked: questions.Pair, queue: Queue) -> dict[str, Any]:
    """The case for each label that the explainer can argue, and each word's weight under all three."""

    def job(models: ServedModels) -> dict[str, Any]:
        explainer, pairs = unwrap(models.explainer), as_pairs(asked.texts())
        from explicans.models.explainer.model import checking_of  # imports torch

        checking = checking_of(models.explainer)
        labels = LABELS if explainer.takes_label else [None]
        found = []
        for done, label in enumerate(labels):
            queue.work.report("making each label's case", done, len(labels))
            found.append(checking.explain(pairs, label, 1, 0)[0][0])
        queue.work.report("weighing each word")
        return {
            "cases": {case.label: {"explanation": case.text, "basis": case.basis} for case in found},
            "highlights": checking.highlights(pairs, 0)[0],
            "argues": explainer.takes_label,
            "walks": explainer.recipe.latent.mixture,
        }

    return await queue.run(job)


@router.post("/walk")
async def walk(asked: Walk, queue: Queue) -> list[dict[str, Any]]:
    """Every stop of the slider in one batch, which costs far less than one by one.

    A draft need not argue for the label that its z stands for, so the judge reads each one.
    """

    def job(models: ServedModels) -> list[dict[str, Any]]:
        explainer = unwrap(models.explainer)
        texts = [stop.text for stop in explainer.walk(asked.texts(), asked.start, asked.end, _STOPS)]
        read = unwrap(explainer.judge).probabilities(texts).argmax(1)
        return [
            {"label": LABELS[label], "runs": probes.changed_words(texts[0], text)}
            for label, text in zip(read, texts, strict=True)
        ]

    return await queue.run(job)


@router.post("/compare")
async def compare(asked: Compare, queue: Queue) -> dict[str, Any]:
    """Two pairs' rows, and what changed from the first to the second."""
    pairs = [asked.before.texts(), asked.after.texts()]
    old, new = await queue.run(lambda models: models.explainer.explain(pairs))
    return {
        "label": new.label,
        "shift": new.probabilities[old.label] - old.probabilities[old.label],
        "from": old.label,
        "premise": probes.changed_words(asked.before.premise, asked.after.premise),
        "hypothesis": probes.changed_words(asked.before.hypothesis, asked.after.hypothesis),
        "explanation": probes.changed_words(old.text, new.text),
    }
