from functools import lru_cache
from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from fastapi import APIRouter
from pydantic import Field

from explicans import probes
from explicans.explorer import questions
from explicans.explorer.atlas import Atlas
from explicans.explorer.bench import Bench
from explicans.explorer.turns import Turn
from explicans.metrics.latent.screening import Codes
from explicans.probes.tagging import tagged
from explicans.text.errors import InputError, quoted
from explicans.text.limits import MAX_BATCH
from explicans.text.records import Sentence
from explicans.text.roles import runs_of
from explicans.text.words import join_words, plain_words, split_words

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
    return [
        {"role": run.role, "text": join_words(sentence.words[run.start : run.end])}
        for run in runs_of(sentence.roles)
    ]


@router.post("/spans")
async def spans(asked: questions.OneSentence, turn: Turn) -> list[dict[str, str]]:
    return await turn.take(lambda bench: spans_of(tagged(bench.tagger, [asked.sentence])[0]))


@router.post("/controls")
async def controls(asked: questions.OneSentence, turn: Turn) -> dict[str, Any]:
    """The sliders, and for each role what the closest corpus sentences have in it."""
    atlas = await turn.atlas()

    def job(bench: Bench) -> dict[str, Any]:
        vae, (sentence,) = bench.vae, tagged(bench.tagger, [asked.sentence])
        code, suggestions = _code(bench, asked.sentence, ()), {}
        for role, own in _fillers(sentence).items():
            block = role if role in vae.blocks else None
            near = probes.nearest(vae, atlas.corpus, code, _SEARCHED, block=block)
            others = (cast(Sentence, atlas.corpus.sentences[one.index]) for one in near)
            found = dict.fromkeys(_fillers(other).get(role) for other in others)
            suggestions[role] = [text for text in found if text and text != own][:_SUGGESTIONS]
        sliders = [{"name": name, "block": one.block} for name, one in _sliders(bench, atlas).items()]
        return {"suggestions": suggestions, "sliders": sliders, "width": vae.width}

    return await turn.take(job)


@router.post("/change")
async def change(asked: Change, turn: Turn) -> dict[str, Any]:
    """The sentence decoded after its roles are replaced and its code is moved along the sliders."""
    moves = {name: offset for name, offset in asked.offsets.items() if offset}
    atlas = await turn.atlas() if moves else None

    def job(bench: Bench) -> dict[str, Any]:
        code = _code(bench, asked.sentence, tuple(asked.changes.items()))
        if atlas:
            code = code + sum(offset * _step(bench, atlas, name) for name, offset in moves.items())
        (text,) = bench.vae.decode(code)
        return {"text": text, "runs": probes.changed_words(asked.sentence, text)}

    return await turn.take(job)


def _fillers(sentence: Sentence) -> dict[str, str]:
    """Each role's first span, which is the one that an edit replaces."""
    return {span["role"]: span["text"] for span in reversed(spans_of(sentence)) if span["role"] != "O"}


@lru_cache(maxsize=64)
def _code(bench: Bench, text: str, changes: tuple[tuple[str, str], ...]) -> Codes:
    """Kept, so that a slider's move costs one decoding and no tagging."""
    (sentence,) = bench.vae._prepared([split_words(text)], with_roles=True)
    if missing := [role for role, _ in changes if role not in sentence.roles]:
        raise InputError(f"{quoted(text)} has no {missing[0]}")
    words = {role: plain_words(split_words(new)) for role, new in changes}
    return np.asarray(bench.vae._edited([sentence], [words])[0])


@lru_cache(maxsize=1)
def _sliders(bench: Bench, atlas: Atlas) -> dict[str, _Slider]:
    """The lines of `probes.traverse`, which are the same through every code."""
    centre, count = atlas.corpus.codes[0], 2 if bench.vae.blocks else _FLAT_SLIDERS
    lines = probes.traverse(bench.vae, atlas.corpus, centre, count=count, points=2, reach=1)
    return {line.name: _Slider(line.block, line.points[1].code - centre) for line in lines}


def _step(bench: Bench, atlas: Atlas, name: str) -> Codes:
    if name in (sliders := _sliders(bench, atlas)):
        return sliders[name].step
    step, number = np.zeros(bench.vae.width, np.float32), name.removeprefix("dimension ")
    if not number.isdecimal() or int(number) >= len(step):
        raise InputError(f"there is no {quoted(name)}; the dimensions are 0 to {len(step) - 1:,}")
    step[int(number)] = atlas.corpus.codes[:, int(number)].std()
    return step
