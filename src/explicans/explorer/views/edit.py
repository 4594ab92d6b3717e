from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from fastapi import APIRouter
from pydantic import Field

from explicans import probes
from explicans.explorer import questions
from explicans.explorer.queue import Queue
from explicans.explorer.spaces import Space
from explicans.metrics.latent.screening import Codes
from explicans.models import unwrap
from explicans.probes.protocols import own_words
from explicans.probes.tagging import tagged
from explicans.realize.decoded_repair import new_filler
from explicans.text.errors import InputError, quoted
from explicans.text.limits import MAX_BATCH
from explicans.text.records import Sentence
from explicans.text.roles import runs_of
from explicans.text.words import fingerprint, join_words

if TYPE_CHECKING:
    from explicans.models.vae.editing import Edit

router = APIRouter()

_SUGGESTIONS = 4
_SEARCHED = 200  # neighbours, for that many different spans
_FLAT_SLIDERS = 8
_POINTS, _REACH = 13, 3.0  # tried along each line, and how far they go in standard deviations


class InSentence(questions.OneSentence, questions.InSpace):
    pass


class Edited(questions.Edit, questions.InSpace):
    def intent(self) -> "_Intent":
        return _Intent(self.sentence, tuple(self.changes.items()), tuple(self.remove))


class Moved(Edited):
    notches: dict[questions.Name, int] = Field({}, max_length=MAX_BATCH)  # by slider, from its centre


class _Intent(NamedTuple):
    sentence: str
    changes: tuple[tuple[str, str], ...] = ()
    remove: tuple[str, ...] = ()


class _Slider(NamedTuple):
    line: probes.Traversal
    notches: dict[int, probes.Point]  # 0 is the sentence's own


def spans_of(sentence: Sentence) -> list[dict[str, str]]:
    words, runs = sentence.words, runs_of(sentence.roles)
    return [{"role": run.role, "text": join_words(words[run.start : run.end])} for run in runs]


@router.post("/spans")
async def spans(asked: InSentence, queue: Queue) -> list[dict[str, str]]:
    space = queue.spaces.chosen(asked.model)

    def job(_: object) -> list[dict[str, str]]:
        with questions.blaming("sentence"):
            _edit(space, _Intent(asked.sentence))  # so that one too long for the model is refused here
        return spans_of(tagged(space.vae.tagger, [asked.sentence])[0])

    return await queue.run(job)


@router.post("/suggestions")
async def suggestions(asked: InSentence, queue: Queue) -> dict[str, list[str]]:
    """For each role, what the closest corpus sentences have in it."""
    space = await queue.encoded(asked.model)

    def job(_: object) -> dict[str, list[str]]:
        vae, corpus, offered = space.vae, space.corpus, {}
        code = _edit(space, _Intent(asked.sentence)).code
        (sentence,) = tagged(vae.tagger, [asked.sentence])
        for role, filler in _fillers(sentence).items():
            near = probes.nearest(vae, corpus, code, _SEARCHED, block=role if role in vae.blocks else None)
            found = {_alike(sentence, role, filler): filler}
            for other in (cast(Sentence, corpus.sentences[neighbour.index]) for neighbour in near):
                if text := _fillers(other).get(role):
                    found.setdefault(_alike(other, role, text), text)
            offered[role] = list(found.values())[1 : 1 + _SUGGESTIONS]
        return offered

    return await queue.run(job)


@router.post("/sliders")
async def sliders(asked: Edited, queue: Queue) -> list[dict[str, Any]]:
    space, shown = await queue.encoded(asked.model), []
    for name, (line, points) in (await queue.run(lambda _: _sliders(space, asked.intent()))).items():
        notches = [
            {"notch": notch, "position": point.position, "runs": probes.changed_words(line.text, point.text)}
            for notch, point in sorted(points.items())
        ]
        shown.append({"name": name, "block": line.block, "notches": notches})
    return shown


@router.post("/change")
async def change(asked: Moved, queue: Queue) -> dict[str, Any]:
    """Role edits keep every other word, which a decoder may not. So `decoded` stands beside their `runs`."""
    space, intent = queue.spaces.chosen(asked.model), asked.intent()
    if notches := {name: notch for name, notch in asked.notches.items() if notch}:
        await queue.encoded(asked.model)

    def job(_: object) -> dict[str, Any]:
        edit = _edit(space, intent)
        if notches:
            sliders = _sliders(space, intent)
            text = decoded = _slid(space, edit, sliders, notches)
            slid = [(sliders[name], notch) for name, notch in notches.items()]
            if mended := _as_typed(space, intent, edit.intended, slid):
                edit, text = mended, mended.intended
        else:
            text, (decoded,) = edit.intended, space.vae.decode(edit.code)
        differs = fingerprint(decoded) != fingerprint(text)
        return {
            "runs": probes.changed_words(asked.sentence, text),
            "decoded": probes.changed_words(text, decoded) if differs else None,
            "slid": bool(notches),
            "doubts": edit.doubts,
        }

    return await queue.run(job)


def _fillers(sentence: Sentence) -> dict[str, str]:
    """Each role's first span, which is the one that an edit replaces."""
    return {span["role"]: span["text"] for span in reversed(spans_of(sentence)) if span["role"] != "O"}


def _alike(sentence: Sentence, role: str, text: str) -> str:
    """The forms of one verb are one suggestion, since an edit mends the form."""
    return sentence.heads.get(role, text) if role == "V" else text


def _edit(space: Space, intent: _Intent) -> "Edit":
    from explicans.models.vae.editing import edit_of  # imports torch

    return edit_of(unwrap(space.vae), intent.sentence, dict(intent.changes), intent.remove)


@lru_cache(maxsize=64)
def _sliders(space: Space, intent: _Intent) -> dict[str, _Slider]:
    """Lines of `probes.traverse`, with a notch for each sentence that they pass, and none that pass none."""
    along, count = ("fillers", 1) if space.vae.blocks else ("dimensions", _FLAT_SLIDERS)
    code, intended, _ = _edit(space, intent)
    restored, found = own_words(space.vae, intended), {}
    for line in probes.traverse(
        space.vae, space.corpus, code, along=along, count=count, points=_POINTS, reach=_REACH
    ):
        points = [replace(point, text=restored(point.text)) for point in line.points]
        line = replace(line, text=restored(line.text), points=points)
        if len(notches := notches_of(line, code)) > 1:
            found[line.name] = _Slider(line, notches)
    return found


def notches_of(line: probes.Traversal, code: Codes) -> dict[int, probes.Point]:
    notches, seen = {0: probes.Point(0.0, line.text, code)}, {fingerprint(line.text), ""}
    for point in sorted(line.points, key=lambda point: abs(point.position)):
        if point.position and fingerprint(point.text) not in seen:
            seen.add(fingerprint(point.text))
            notches[max(notches) + 1 if point.position > 0 else min(notches) - 1] = point
    return notches


def _slid(space: Space, edit: "Edit", sliders: dict[str, _Slider], notches: dict[str, int]) -> str:
    points = []
    for name, notch in notches.items():
        if name not in sliders or notch not in sliders[name].notches:
            raise InputError(f"there is no notch {notch} on a slider {quoted(name)}; undo the changes")
        points.append(sliders[name].notches[notch])
    if len(points) == 1:
        return points[0].text
    (text,) = space.vae.decode(edit.code + sum(point.code - edit.code for point in points))
    return own_words(space.vae, edit.intended)(text)


def _as_typed(space: Space, intent: _Intent, intended: str, slid: list[tuple[_Slider, int]]) -> "Edit | None":
    """The edit that types each slider's words over its role, if they are all that the slider changed."""
    given, edited = tagged(space.vae.tagger, [intent.sentence, intended])
    changes = dict(intent.changes)
    for (line, points), notch in slid:
        role = line.block or ""
        if role not in given.roles or not (words := new_filler(edited, role, points[notch].text)):
            return None
        changes[role] = join_words(words)
    with suppress(InputError):  # these words cannot stand there
        return _edit(space, intent._replace(changes=tuple(changes.items())))
    return None
