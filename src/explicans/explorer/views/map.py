from typing import Any

import numpy as np
from fastapi import APIRouter
from fastapi.responses import JSONResponse

from explicans import probes
from explicans.explorer import questions
from explicans.explorer.bench import Bench
from explicans.explorer.turns import Turn
from explicans.explorer.views.edit import spans_of
from explicans.probes.protocols import encoded
from explicans.probes.tagging import tagged

router = APIRouter()

_NEIGHBOURS = 6


@router.post("/map")
async def chart(turn: Turn) -> JSONResponse:
    return JSONResponse((await turn.atlas()).chart)


@router.post("/place")
async def place(asked: questions.OneSentence, turn: Turn) -> dict[str, Any]:
    """A sentence's roles, its spot on the map, and its neighbours. One of the corpus is not encoded again."""
    atlas = await turn.atlas()
    point = atlas.point_of(asked.sentence)

    def job(bench: Bench) -> dict[str, Any]:
        if point is None:
            (sentence,) = tagged(bench.tagger, [asked.sentence])
            code = encoded(bench.vae, [sentence])[0]
        else:
            row = atlas.corpus.distinct[point]
            sentence, code = atlas.corpus.sentences[row], atlas.corpus.codes[row]
        found = probes.nearest(bench.vae, atlas.corpus, code, _NEIGHBOURS + 1)
        others = [(at, one.similarity) for one in found if (at := atlas.point_of(one.text)) != point]
        return {
            "point": point,
            "at": atlas.place(code[None])[0],
            "spans": spans_of(sentence),
            "neighbours": [{"point": at, "similarity": cosine} for at, cosine in others[:_NEIGHBOURS]],
        }

    return await turn.take(job)


@router.post("/between")
async def between(asked: questions.Interpolate, turn: Turn) -> dict[str, Any]:
    atlas = await turn.atlas()

    def job(bench: Bench) -> dict[str, Any]:
        found = probes.interpolate(bench.vae, **asked.model_dump())
        track = atlas.place(np.array([point.code for point in found.points]))
        stops = [
            {
                "position": point.position,
                "text": point.text,
                "runs": probes.changed_words(found.points[0].text, point.text),
                "moving": point.moving,
                "at": at,
            }
            for point, at in zip(found.points, track, strict=True)
        ]
        return {"route": found.route, "routes": bool(bench.vae.blocks), "stops": stops}

    return await turn.take(job)
