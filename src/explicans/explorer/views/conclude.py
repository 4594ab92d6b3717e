from typing import Any

from fastapi import APIRouter

from explicans.explorer import questions
from explicans.explorer.models import ServedModels
from explicans.explorer.queue import Queue
from explicans.explorer.views.edit import spans_of
from explicans.models import unwrap
from explicans.probes.tagging import tagged

router = APIRouter()


@router.post("/trace")
async def trace(asked: questions.Conclude, queue: Queue) -> dict[str, Any]:
    """A conclusion with its parts, and the premises' roles, which those parts refer to."""

    def job(models: ServedModels) -> dict[str, Any]:
        tracer = models.concluder("tracer")
        (conclusion,) = tracer.derive(asked.premises, asked.fixed)
        premises = list(map(spans_of, tagged(unwrap(tracer).method.vae.tagger, asked.premises)))
        return {"conclusion": conclusion, "premises": premises}

    return await queue.run(job)
