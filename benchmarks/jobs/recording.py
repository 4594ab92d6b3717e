"""Every pass that a job asks of a backbone, so that stock transformers can be asked the same."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from unittest.mock import patch

from explicans.backbones import embedder, nli
from explicans.backbones.deberta import FrozenDeberta
from explicans.backbones.generators import generator
from explicans.backbones.generators.t5 import T5Generator
from explicans.models.tagger import network as tagger


def passes(work: Callable[[], object]) -> dict:
    """By backbone: `read` has each text's ids, and `written` each draft's source length, tokens and beams.

    The classifier remembers no answer meanwhile.
    """
    read, written, asked = defaultdict(list), defaultdict(list), []

    def note(model, tokens) -> None:
        (name,) = model.borrowed_weights
        read[name] += [ids[mask].tolist() for ids, mask in zip(*tokens, strict=True)]

    def generating(own, source, *_, **__) -> None:
        asked[:] = *own.t5.borrowed_weights, source.mask.sum(1).tolist()

    def decode(stepper, end, search, *more, original=generator.decode, **options):
        found = original(stepper, end, search, *more, **options)
        for length, beams in zip(asked[1], found, strict=True):
            written[asked[0]].append([length, 1 + max(len(one.tokens) for one in beams), search.beams])
        return found

    def watched(owner, name, watch):
        original = getattr(owner, name)
        return patch.object(
            owner, name, lambda *given, **more: watch(*given, **more) or original(*given, **more)
        )

    with ExitStack() as stack:
        for one in (
            watched(FrozenDeberta, "walk", lambda own, tokens, *_, **__: note(own.model, tokens)),
            watched(T5Generator, "encode", lambda own, tokens: note(own.t5, tokens)),
            watched(T5Generator, "generate", generating),
            watched(tagger, "layer_states", lambda model, tokens, *_: note(model, tokens)),
            watched(embedder, "last_states", note),
            patch.object(generator, "decode", decode),
            patch.object(nli, "_REMEMBERED", 0),
        ):
            stack.enter_context(one)
        work()
    return {"read": read, "written": written}
