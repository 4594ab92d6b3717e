from typing import Any

import numpy as np
from fastapi import APIRouter
from fastapi.responses import JSONResponse

from explicans import probes
from explicans.explorer import questions
from explicans.explorer.models import ServedModels
from explicans.explorer.queue import Queue
from explicans.explorer.views.edit import spans_of
from explicans.probes.protocols import encoded
from explicans.probes.tagging import tagged

router = APIRouter()

_NEIGHBOURS = 6


@router.post("/map")
async def chart(queue: Queue) -> JSONResponse:
    return JSONResponse((await queue.projection()).chart)


@router.post("/place")
async def place(asked: questions.OneSentence, queue: Queue) -> dict[str, Any]:
    """A sentence's roles, its spot on the map, and its neighbours. One of the corpus is not encoded again."""
    projection = await queue.projection()
    point = projection.point_of(asked.sentence)

    def job(models: ServedModels) -> dict[str, Any]:
        if point is None:
            (sentence,) = tagged(models.tagger, [asked.sentence])
            code = encoded(models.vae, [sentence])[0]
        else:
            row = projection.corpus.distinct[point]
            sentence, code = projection.corpus.sentences[row], projection.corpus.codes[row]
        found = probes.nearest(models.vae, projection.corpus, code, _NEIGHBOURS + 1)
        others = [(at, one.similarity) for one in found if (at := projection.point_of(one.text)) != point]
        return {
            "point": point,
            "at": projection.place(code[None])[0],
            "spans": spans_of(sentence),
            "neighbours": [{"point": at, "similarity": cosine} for at, cosine in others[:_NEIGHBOURS]],
        }

    return await queue.run(job)


@router.post("/between")
async def between(asked: questions.Interpolate, queue: Queue) -> dict[str, Any]:
    projection = await queue.projection()

    def job(models: ServedModels) -> dict[str, Any]:
        found = probes.interpolate(models.vae, **asked.model_dump())
        track = projection.place(np.array([point.code for point in found.points]))
        stops = []
        for point, at in zip(found.points, track, strict=True):
            shown = {"text": point.text, "runs": probes.changed_words(found.points[0].text, point.text)}
            stops.append({"position": point.position, **shown, "moving": point.moving, "at": at})
        return {"route": found.route, "routes": bool(models.vae.blocks), "stops": stops}

    return await queue.run(job)
