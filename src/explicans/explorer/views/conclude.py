from typing import TYPE_CHECKING, Any

from fastapi import APIRouter

from explicans.explorer import questions
from explicans.explorer.models import ServedModels
from explicans.explorer.queue import Queue
from explicans.explorer.views.edit import spans_of
from explicans.models import unwrap
from explicans.probes.tagging import tagged
from explicans.text.records import Sentence

if TYPE_CHECKING:
    from explicans import Concluder

router = APIRouter()


@router.post("/conclude")
async def conclude(asked: questions.Conclude, queue: Queue) -> dict[str, Any]:
    """The answer, and the premises' roles, which its parts refer to."""

    def job(models: ServedModels) -> dict[str, Any]:
        from explicans.models.tagger import bundled_parser  # imports torch

        concluder = models.concluder("concluder")
        (conclusion,) = concluder.derive(asked.premises)
        if concluder.shows_parts:
            return {"conclusion": conclusion, "premises": _spans(concluder, asked.premises)}
        parses = bundled_parser(str(unwrap(concluder).device), roles=True)(asked.premises)
        sentences = (Sentence(own.words, [token.role for token in own.tokens]) for own in parses)
        return {"conclusion": conclusion, "premises": list(map(spans_of, sentences))}

    return await queue.run(job)


@router.post("/trace")
async def trace(asked: questions.Conclude, queue: Queue) -> dict[str, Any]:
    """The same step on codes, with the blocks that each role's words are kept in."""

    def job(models: ServedModels) -> dict[str, Any]:
        tracer = models.concluder("tracer")
        (conclusion,) = tracer.derive(asked.premises, asked.fixed)
        blocks = list(unwrap(tracer).method.vae.network.blocks)
        return {"conclusion": conclusion, "premises": _spans(tracer, asked.premises), "blocks": blocks}

    return await queue.run(job)


def _spans(tracer: "Concluder", premises: list[str]) -> list[list[dict[str, str]]]:
    return list(map(spans_of, tagged(unwrap(tracer).method.vae.tagger, premises)))
