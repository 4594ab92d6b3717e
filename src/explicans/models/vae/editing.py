"""An edit, from the user's texts to a code and back. `SentenceVAE.edit` and the explorer share it."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from explicans.models.vae.pipeline import VAEPipeline
from explicans.models.vae.pronoun_choice import pronoun_for
from explicans.realize.editing import edited
from explicans.text.errors import quoted, warn
from explicans.text.input_rows import listed
from explicans.text.inputs import SentenceLike, checked_sentence
from explicans.text.records import Sentence
from explicans.text.roles import parse_role
from explicans.text.words import join_like, plain_words, without_accents


class Edit(NamedTuple):
    """`intended` is the mended sentence, and `doubts` say where it may not be grammatical."""

    code: NDArray[np.float32]
    intended: str
    doubts: list[str]

    def written(self, vae: VAEPipeline) -> str:
        """What the code decodes to, with a warning for each doubt. Accents, which it drops, are put back."""
        for doubt in self.doubts:
            warn(f"{quoted(self.intended)} may not be grammatical: {doubt}")
        if vae.recipe.objective == "slots":  # its code is only the words, and a long role overflows it
            return self.intended
        (text,) = vae.decode(torch.from_numpy(self.code[None]))
        if _bare(text) == _bare(self.intended):
            return self.intended
        warn(f"this model does not write the edit exactly; it was meant to be {quoted(self.intended, 200)}")
        return text


def edit_of(
    vae: VAEPipeline, sentence: SentenceLike, changes: Mapping[str, str], remove: str | Iterable[str] = ()
) -> Edit:
    checked, spans = checked_sentence(sentence, "the sentence"), {}
    for name, text in changes.items():
        role = parse_role(name)
        words = checked_sentence(text, f"the text for {role}")
        spans[role] = plain_words(words.words if isinstance(words, Sentence) else words)
    names = [remove] if isinstance(remove, str) else listed(remove, "remove")
    gone = list(dict.fromkeys(map(parse_role, names)))
    (given,) = vae.prepare([checked], with_roles=True)
    new, doubts = given, list[str]()
    if spans or gone:
        parser = partial(vae.tagger.parse, roles=False)
        new, doubts = edited(given, spans, gone, parser, partial(pronoun_for, device=str(vae.device)))
    if vae.network.blocks or gone or not set(spans) <= set(given.roles):
        (code,) = vae.encode([new])
    else:
        (code,) = vae.edited_codes([given], [spans])
    spelled = [text for text in (sentence, *changes.values()) if isinstance(text, str)]
    return Edit(code, join_like(new.words, spelled), doubts)


def _bare(text: str) -> str:
    return without_accents(text).replace(" ", "")
