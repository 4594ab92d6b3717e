from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, cast

import numpy as np
from fastapi import APIRouter
from pydantic import Field

from explicans import probes
from explicans.explorer import questions
from explicans.explorer.models import ServedModels
from explicans.explorer.projection import Projection
from explicans.explorer.queue import Queue
from explicans.metrics.latent.screening import Codes
from explicans.models import unwrap
from explicans.probes.tagging import tagged
from explicans.text.errors import InputError, quoted
from explicans.text.limits import MAX_BATCH
from explicans.text.records import Sentence
from explicans.text.roles import runs_of
from explicans.text.words import join_words

if TYPE_CHECKING:
    from explicans.models.vae.editing import Edit

router = APIRouter()

_SUGGESTIONS = 4
_SEARCHED = 200  # neighbours, for that many different spans
_FLAT_SLIDERS = 8

Offset = Annotated[float, Field(ge=-questions.MAX_REACH, le=questions.MAX_REACH)]


class Change(questions.Edit):
    offsets: dict[questions.Name, Offset] = Field(max_length=MAX_BATCH)  # by slider, in standard deviations


class _Slider(NamedTuple):
    block: str | None
    step: Codes  # one standard deviation


def spans_of(sentence: Sentence) -> list[dict[str, str]]:
    words, runs = sentence.words, runs_of(sentence.roles)
    return [{"role": run.role, "text": join_words(words[run.start : run.end])} for run in runs]


@router.post("/spans")
async def spans(asked: questions.OneSentence, queue: Queue) -> list[dict[str, str]]:
    return await queue.run(lambda models: spans_of(tagged(models.tagger, [asked.sentence])[0]))


@router.post("/controls")
async def controls(asked: questions.OneSentence, queue: Queue) -> dict[str, Any]:
    """The sliders, and for each role what the closest corpus sentences have in it."""
    projection = await queue.projection()

    def job(models: ServedModels) -> dict[str, Any]:
        vae, (sentence,) = models.vae, tagged(models.tagger, [asked.sentence])
        code, suggestions = _edit(models, asked.sentence, (), ()).code, {}
        for role, own in _fillers(sentence).items():
            block = role if role in vae.blocks else None
            near = probes.nearest(vae, projection.corpus, code, _SEARCHED, block=block)
            others = (cast(Sentence, projection.corpus.sentences[one.index]) for one in near)
            found = dict.fromkeys(_fillers(other).get(role) for other in others)
            suggestions[role] = [text for text in found if text and text != own][:_SUGGESTIONS]
        sliders = [{"name": name, "block": one.block} for name, one in _sliders(models, projection).items()]
        return {"suggestions": suggestions, "sliders": sliders, "width": vae.width}

    return await queue.run(job)


@router.post("/change")
async def change(asked: Change, queue: Queue) -> dict[str, Any]:
    """The sentence decoded after its roles are edited and its code is moved along the sliders."""
    moves = {name: offset for name, offset in asked.offsets.items() if offset}
    projection = await queue.projection() if moves else None

    def job(models: ServedModels) -> dict[str, Any]:
        edit = _edit(models, asked.sentence, tuple(asked.changes.items()), tuple(asked.remove))
        if projection or not (asked.changes or asked.remove):
            steps = [offset * _step(models, projection, name) for name, offset in moves.items() if projection]
            (text,) = models.vae.decode(edit.code + sum(steps))
        else:
            text = edit.written(unwrap(models.vae))
        return {"text": text, "runs": probes.changed_words(asked.sentence, text)}

    return await queue.run(job)


def _fillers(sentence: Sentence) -> dict[str, str]:
    """Each role's first span, which is the one that an edit replaces."""
    return {span["role"]: span["text"] for span in reversed(spans_of(sentence)) if span["role"] != "O"}


@lru_cache(maxsize=64)
def _edit(
    models: ServedModels, text: str, changes: tuple[tuple[str, str], ...], remove: tuple[str, ...]
) -> "Edit":
    """Kept, so that a slider's move costs one decoding and no tagging."""
    from explicans.models.vae.editing import edit_of  # imports torch

    return edit_of(unwrap(models.vae), text, dict(changes), remove)


@lru_cache(maxsize=1)
def _sliders(models: ServedModels, projection: Projection) -> dict[str, _Slider]:
    """The lines of `probes.traverse`, which are the same through every code."""
    centre, count = projection.corpus.codes[0], 2 if models.vae.blocks else _FLAT_SLIDERS
    lines = probes.traverse(models.vae, projection.corpus, centre, count=count, points=2, reach=1)
    return {line.name: _Slider(line.block, line.points[1].code - centre) for line in lines}


def _step(models: ServedModels, projection: Projection, name: str) -> Codes:
    if name in (sliders := _sliders(models, projection)):
        return sliders[name].step
    step, number = np.zeros(models.vae.width, np.float32), name.removeprefix("dimension ")
    if not number.isdecimal() or int(number) >= len(step):
        raise InputError(f"there is no {quoted(name)}; the dimensions are 0 to {len(step) - 1:,}")
    step[int(number)] = projection.corpus.codes[:, int(number)].std()
    return step
