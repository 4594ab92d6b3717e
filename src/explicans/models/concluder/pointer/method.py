"""From the premises' codes to the pointer network's parts, and from its choices back to a code."""

from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

import torch
from accelerate.utils import send_to_device

from explicans.backbones.generators.generator import Candidate
from explicans.models.concluder.base_method import Draft, Fixed, Method, TaggedStep
from explicans.models.concluder.beam_choice import BATCH_TOKENS, searched
from explicans.models.concluder.pointer.collation import Batch, Collator
from explicans.models.concluder.pointer.network import PointerNetwork, PointerStepper
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.concluder.word_forms import FORMS
from explicans.models.vae.vocabulary import END, FIRST_ROLE, MARKS, ROLE_MARKS
from explicans.nn.decoding import Decoded, Search, decode
from explicans.nn.tokens import in_batches
from explicans.text.conclusions import Part
from explicans.text.errors import ModelError, quoted
from explicans.text.records import Sentence, Step
from explicans.text.roles import ROLES
from explicans.text.words import join_words, split_words


class _Word(NamedTuple):
    text: str
    role: str
    source: tuple[int, int] | None = None  # a premise, and a position in it
    fixed: bool = False


class PointerMethod(Method):
    """Codes are unbound into parts, the network chooses among them, and its choices are bound into a code."""

    network: PointerNetwork
    measure = "words|out-of-reach:one-unknown"

    def __init__(self, recipe: ConcluderRecipe, device: torch.device) -> None:
        super().__init__(recipe, device)
        assert recipe.pointer
        self.network = PointerNetwork(recipe.pointer)

    def drafts(self, steps: Sequence[Step], fixed: Fixed) -> list[Draft]:
        examples = [TaggedStep(premises, fixed=fixed) for premises in self._unbound(steps)]
        chosen = self.choose(steps, examples)
        sentences = [Sentence([w.text for w in words], [w.role for w in words]) for words, _ in chosen]
        texts = self.vae.decode(torch.from_numpy(self.vae.means(sentences)))
        return [
            Draft(text, finished, _parts(words, example))
            for text, (words, finished), example in zip(texts, chosen, examples, strict=True)
        ]

    def nats(self, steps: Sequence[Step]) -> list[float]:
        gold = [split_words(step.conclusion or "") for step in steps]
        examples = [
            TaggedStep(premises, Sentence(words, ["O"] * len(words)))
            for premises, words in zip(self._unbound(steps), gold, strict=True)
        ]

        def run(rows: list[int]) -> list[float]:
            batch, _ = self._batch([examples[row] for row in rows])
            return (-self.network.follow(batch)[0].logsumexp(-1) * batch.target.mask).sum(1).tolist()

        return in_batches(list(map(len, examples)), BATCH_TOKENS, run)

    def _unbound(self, steps: Sequence[Step]) -> list[list[Sentence]]:
        """What the VAE's decoder finds in each premise's code. The premises' text goes no further."""
        if not self.vae.network.blocks:
            name = quoted(self.recipe.vae, 200)
            raise ModelError(f"the VAE {name} is flat; a pointer needs one with slots")
        vocabulary = self.vae.network.vocabulary
        distinct, rows = self.premise_codes(steps).unique(dim=0, return_inverse=True)
        sentences = []
        for found in self.vae.search(distinct):
            sentence, role = Sentence([], []), "O"
            for marked, ids in groupby(found.tokens, lambda id: id < MARKS):
                if marked:
                    role = next((ROLES[id - FIRST_ROLE] for id in [*ids][::-1] if id >= FIRST_ROLE), "O")
                else:
                    words = vocabulary.words(ids)
                    sentence = Sentence(sentence.words + words, sentence.roles + [role] * len(words))
            sentences.append(sentence)
        own = (sentences[row] for row in rows.tolist())
        return [list(islice(own, len(step.premises))) for step in steps]

    def choose(self, steps: Sequence[Step], examples: Sequence[TaggedStep]) -> list[tuple[list[_Word], bool]]:
        spelled: dict[tuple[int, str], list[str | int]] = {}  # a mark stays an id

        def beams(rows: list[int], search: Search) -> list[list[Candidate]]:
            batch, names = self._batch([examples[row] for row in rows])

            def candidate(row: int, beam: Decoded) -> Candidate:
                tokens: list[str | int] = [id if id < MARKS else names[id - MARKS] for id in beam.tokens]
                text = join_words([token for token in tokens if isinstance(token, str)])
                spelled.setdefault((row, text), tokens)
                return Candidate(text, beam.log_probability, beam.finished)

            found = decode(PointerStepper(self.network, batch), END, search, scored=True)
            return [[candidate(row, beam) for beam in own] for row, own in zip(rows, found, strict=True)]

        best = searched(steps, list(map(len, examples)), self.recipe.search, beams)
        solved = [
            TaggedStep(example.premises, _sentence(spelled[row, beam.text], example.fixed), example.fixed)
            for row, (example, beam) in enumerate(zip(examples, best, strict=True))
        ]
        lengths = list(map(len, solved))
        traced = in_batches(lengths, BATCH_TOKENS, lambda rows: self._traced([solved[row] for row in rows]))
        return [(words, beam.finished) for words, beam in zip(traced, best, strict=True)]

    def _traced(self, examples: Sequence[TaggedStep]) -> list[list[_Word]]:
        """Each word of the conclusions with its role, and the part that was the likeliest way to write it."""
        batch, names = self._batch(examples)
        chances, roles = self.network.follow(batch)
        traced = []
        for row, example in enumerate(examples):
            assert example.conclusion
            parts = batch.parts.select(torch.tensor(row))
            places = list(zip(parts.premises.tolist(), parts.positions.tolist(), strict=True))
            roles[row, :, [ROLES.index(role) for role in example.fixed]] = -torch.inf
            pointed = chances[row, :, : FORMS * len(places)].argmax(-1) // FORMS
            own = chances[row].argmax(-1) >= FORMS * len(places)
            columns = batch.target.ids[row], batch.forced[row], roles[row].argmax(-1), pointed, own
            tokens = [one for one in zip(*(c.tolist() for c in columns), strict=True) if one[0] >= MARKS]
            words = [
                _Word(names[id - MARKS], given, fixed=True)
                if forced
                else _Word(names[id - MARKS], ROLES[role], None if added else places[at])
                for (id, forced, role, at, added), given in zip(tokens, example.conclusion.roles, strict=True)
            ]
            traced.append(_joined(words, example.premises))
        return traced

    def _batch(self, examples: Sequence[TaggedStep]) -> tuple[Batch, list[str]]:
        collator = Collator(self.network.lexicon.vocabulary)
        return send_to_device(collator.batch(examples), self.device), list(collator.ids)


def _sentence(tokens: Sequence[str | int], fixed: Fixed) -> Sentence:
    """Only the fixed roles are known yet. One that a search cut short never reached goes at the end."""
    words: list[str] = []
    roles: list[str] = []
    rest = list(tokens)
    while missing := rest or [ROLE_MARKS[role] for role in fixed if role not in roles]:
        token = missing[0]
        role = "O" if isinstance(token, str) else ROLES[token - FIRST_ROLE]
        span = [token] if isinstance(token, str) else fixed[role]
        words += span
        roles += [role] * len(span)
        del rest[: 1 + len(fixed.get(role, ()))]
    return Sentence(words, roles)


def _joined(words: list[_Word], premises: Sequence[Sentence]) -> list[_Word]:
    """A word such as "the" has many sources. One just before the next word's source is preferred."""
    for at in reversed(range(len(words) - 1)):
        word, source = words[at], words[at + 1].source
        if source and source[1] and not word.fixed and premises[source[0]].words[source[1] - 1] == word.text:
            words[at] = word._replace(source=(source[0], source[1] - 1))
    return words


def _parts(words: Sequence[_Word], example: TaggedStep) -> tuple[Part, ...]:
    def origin(word: _Word) -> tuple[str, int | None, str | None, bool]:
        if not word.source:
            return word.role, None, None, word.fixed
        premise, position = word.source
        return word.role, premise, example.premises[premise].roles[position], False

    return tuple(Part(join_words([word.text for word in run]), *key) for key, run in groupby(words, origin))
