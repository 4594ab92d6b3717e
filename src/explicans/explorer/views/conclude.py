from typing import Any

from fastapi import APIRouter

from explicans.explorer import questions
from explicans.explorer.bench import Bench
from explicans.explorer.turns import Turn
from explicans.explorer.views.edit import spans_of
from explicans.probes.tagging import tagged

router = APIRouter()


@router.post("/trace")
async def trace(asked: questions.Conclude, turn: Turn) -> dict[str, Any]:
    """A conclusion with its parts, and the premises' roles, which those parts refer to."""

    def job(bench: Bench) -> dict[str, Any]:
        tracer = bench.concluder("tracer")
        (conclusion,) = tracer.derive(asked.premises, asked.fixed)
        premises = list(map(spans_of, tagged(tracer._vae.tagger, asked.premises)))
        return {"conclusion": conclusion, "premises": premises}

    return await turn.take(job)
