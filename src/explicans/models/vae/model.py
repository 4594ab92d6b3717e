from collections.abc import Iterable, Mapping

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from explicans.batch.progress import tracked
from explicans.models.model import Model
from explicans.models.tagger import RoleTagger
from explicans.models.vae.editing import edit_of
from explicans.models.vae.pipeline import VAEPipeline
from explicans.models.vae.recipe import VAERecipe
from explicans.models.vae.semantic.network import SemanticNetwork
from explicans.models.vae.semantic.path_repair import mended_path
from explicans.probes.inference.atom_types import Binder
from explicans.text.errors import InputError, quoted
from explicans.text.finite_check import check_finite
from explicans.text.input_rows import listed
from explicans.text.inputs import SentenceLike, as_sentences, checked_seed
from explicans.text.limits import MAX_DRAWS
from explicans.text.words import split_words


class SentenceVAE(Model[VAEPipeline]):
    """From sentences to vectors and back. It reads and writes in lower case, with no full stop at the end."""

    _kind, _default = "vae", "slots"
    _schema, _new_pipeline = VAERecipe, VAEPipeline

    @property
    def width(self) -> int:
        return self._pipeline.network.width

    @property
    def blocks(self) -> dict[str, slice]:
        """The dimensions of V, ARG0, ARG1, ARG2, the other words, their order and any topic; or none."""
        return dict(self._pipeline.network.blocks)

    @property
    def sees_roles(self) -> bool:
        """Whether the encoder is given the roles as well as the words."""
        return self._pipeline.network.sees_roles

    @property
    def binder(self) -> Binder | None:
        """What takes a code apart for `probes.infer`. Only `semantic` has one."""
        network = self._pipeline.network
        return network.binder if isinstance(network, SemanticNetwork) else None

    @property
    def tagger(self) -> RoleTagger:
        return self._pipeline.tagger

    @tagger.setter
    def tagger(self, tagger: RoleTagger) -> None:
        self._pipeline.tagger = tagger

    def encode(self, sentences: SentenceLike | Iterable[SentenceLike]) -> NDArray[np.float32]:
        """The posterior's means [N, width].

        Args:
            sentences: each a text or a list of words, which is tagged, or a `Sentence` with its roles.

        >>> SentenceVAE.load().encode(["Ice melts.", "Owls hunt mice."]).shape
        (2, 1152)
        """
        rows = tracked(
            "encoding", lambda some: list(self._pipeline.encode(some)), as_sentences(sentences), 256
        )
        return np.array(rows, np.float32).reshape(-1, self.width)

    def decode(self, z: ArrayLike) -> list[str]:
        """The likeliest sentence for each vector.

        Args:
            z: [N, width], or one vector.

        >>> vae = SentenceVAE.load()
        >>> vae.decode(vae.encode("Ice melts."))
        ['ice melts']
        """
        return self._decoded(torch.from_numpy(self._checked(z)))

    def decode_path(self, z: ArrayLike) -> tuple[NDArray[np.float32], list[str]]:
        """The codes and sentences of a path from the first of `z` to the last.

        With `semantic`, a point whose sentence is broken, unlikely or unrelated to both ends takes the
        nearest code that decodes well: another point's, a built-in sentence's or an end's.
        """
        codes, network = torch.from_numpy(self._checked(z)), self._pipeline.network
        if not isinstance(network, SemanticNetwork) or len(codes) < 3:
            return codes.numpy(), self._pipeline.decode(codes)
        codes, texts = mended_path(self._pipeline, network, codes)
        return codes.numpy(), texts

    def difference(self, first: ArrayLike, second: ArrayLike) -> NDArray[np.float32]:
        """`first` less `second`, row by row. `semantic` subtracts meanings, and keeps the form of `first`."""
        one, other = (torch.from_numpy(self._checked(z)).to(self._pipeline.device) for z in (first, second))
        if len(one) != len(other):
            raise InputError(f"the two must have as many rows, not {len(one):,} and {len(other):,}")
        return self._pipeline.network.difference(one, other).cpu().numpy()

    def stand_ins(self, words: str | Iterable[str]) -> dict[str, str]:
        """For each of the words that the model lacks, the one that it reads and writes in its place."""
        given = [words] if isinstance(words, str) else listed(words, "the words")
        parts = (part for word in given for part in split_words(str(word).lower()))
        return self._pipeline.network.vocabulary.stand_ins(parts)

    def sample(self, n: int, seed: int = 0) -> list[str]:
        """Sentences from the prior.

        Args:
            n: how many.
            seed: of the draws of z, which hold all the randomness.

        >>> len(SentenceVAE.load("semantic").sample(3))
        3
        """
        if not isinstance(n, int | np.integer) or not 0 <= n <= MAX_DRAWS:
            raise InputError(f"the number of samples must be a whole number from 0 to {MAX_DRAWS:,}, not {n}")
        return self._decoded(self._pipeline.draw(n, checked_seed(seed)))

    def edit(
        self,
        sentence: SentenceLike,
        changes: Mapping[str, str] | None = None,
        *,
        remove: str | Iterable[str] = (),
    ) -> str:
        """The sentence with its roles changed. A doubtful result draws a warning.

        Agreement and tense are mended, and the result is encoded and decoded. A flat code, where roles are
        only replaced, moves instead by the new text's code less the old's.

        Args:
            sentence: a text, a list of words or a `Sentence`.
            changes: the new text of each role that is replaced or added.
            remove: the roles to leave out.

        >>> SentenceVAE.load().edit("The waiter washes himself.", {"ARG0": "the waitress"})
        'the waitress washes herself'
        """
        if not isinstance(changes, Mapping | None) or not (changes or remove):
            raise InputError(
                "an edit needs a role and its new text, as in {'ARG1': 'fresh water'}, or a role to remove"
            )
        return edit_of(self._pipeline, sentence, changes or {}, remove).written(self._pipeline)

    def _decoded(self, z: torch.Tensor) -> list[str]:
        return list(
            tracked("decoding", lambda rows: self._pipeline.decode(z[rows]), list(range(len(z))), 128)
        )

    def _checked(self, z: ArrayLike) -> NDArray[np.float32]:
        try:
            with np.errstate(over="ignore"):
                rows = np.array(z, dtype=np.float32)
        except (TypeError, ValueError):
            raise InputError(f"z must be numbers in rows of {self.width:,}, not {quoted(z)}") from None
        if rows.shape == (0,):
            return rows.reshape(0, self.width)
        if rows.ndim not in (1, 2) or rows.shape[-1] != self.width:
            own = f"this model's vectors have width {self.width:,}"
            raise InputError(f"z has the shape {rows.shape}, but {own}")
        rows = rows.reshape(-1, self.width)
        check_finite(rows)
        return rows
