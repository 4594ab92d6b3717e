from typing import Any

import numpy as np
from fastapi import APIRouter, Response

from explicans import probes
from explicans.explorer import questions
from explicans.explorer.queue import Queue
from explicans.explorer.views.edit import InSentence, spans_of
from explicans.probes.protocols import encoded
from explicans.probes.tagging import tagged
from explicans.text.words import fingerprint

router = APIRouter()

_NEIGHBOURS = 6


class Between(questions.Interpolate, questions.InSpace):
    pass


@router.post("/map")
async def chart(asked: questions.InSpace, queue: Queue) -> Response:
    return Response(await queue.chart(asked.model), media_type="application/json")


@router.post("/place")
async def place(asked: InSentence, queue: Queue) -> dict[str, Any]:
    """A sentence's roles, its spot on the map, and its neighbours. One of the corpus is not encoded again."""
    space = await queue.mapped(asked.model)

    def job(_: object) -> dict[str, Any]:
        vae, corpus, projection = space.vae, space.corpus, space.projection
        if (point := projection.point_of(asked.sentence)) is None:
            with questions.blaming("sentence"):
                (sentence,) = tagged(vae.tagger, [asked.sentence])
                code = encoded(vae, [sentence])[0]
        else:
            row = corpus.distinct[point]
            sentence, code = corpus.sentences[row], corpus.codes[row]
        found = probes.nearest(vae, corpus, code, _NEIGHBOURS + 1)
        others = [(at, one.similarity) for one in found if (at := projection.point_of(one.text)) != point]
        return {
            "point": point,
            "at": projection.place(code[None])[0],
            "spans": spans_of(sentence),
            "neighbours": [{"point": at, "similarity": cosine} for at, cosine in others[:_NEIGHBOURS]],
        }

    return await queue.run(job)


@router.post("/between")
async def between(asked: Between, queue: Queue) -> dict[str, Any]:
    space = await queue.mapped(asked.model)

    def job(_: object) -> dict[str, Any]:
        found = probes.interpolate(space.vae, **asked.model_dump(exclude={"model"}))
        track = space.projection.place(np.array([point.code for point in found.points]))
        stops = [
            {"runs": probes.changed_words(found.points[0].text, point.text), "at": at}
            | {"moving": point.moving, "replaced": point.replaced}
            for point, at in zip(found.points, track, strict=True)
        ]
        ends = ((found.start, found.points[0]), (found.end, found.points[-1]))
        written = [None if fingerprint(text) == fingerprint(end.text) else end.text for text, end in ends]
        return {"route": found.route, "routes": bool(space.vae.blocks), "stops": stops, "inexact": written}

    return await queue.run(job)
