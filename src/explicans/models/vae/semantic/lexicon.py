"""A `semantic` model's words, each with what it means and its class."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.backbones.embedder import Embedder
from explicans.backbones.pretrained import read_config
from explicans.models.vae.semantic.word_forms import LETTER, LETTERS, PAST, WordForm, class_of
from explicans.models.vae.vocabulary import MARKS, Vocabulary
from explicans.realize.inflection import article, is_plural
from explicans.syntax.lexicon import classes_of
from explicans.text.errors import InputError
from explicans.text.words import without_accents

CLASSES = 512  # room for the marks, the closed words and the open classes
_UNSEEN = 0.05  # the count of a word that the corpus lacks
_NEAREST = 40  # words looked at, for one to stand in for an unknown word
_WHITENING = 0.75  # at 1, every direction of meaning would vary alike
_SPELLED = 24  # letters at most, since each takes a place in its block
_NAMING = 15  # words

Lexemes = Mapping[str, Sequence[WordForm]]  # by dictionary form


class WholeWords(Vocabulary):
    """Each word is one id. `lexemes` are lines of words that share a meaning.

    Any other word is the known one that is nearest in meaning, followed by its own letters.
    """

    def __init__(self, name: str, lexemes: Sequence[str], stand_in: Callable[[str], int]) -> None:
        super().__init__(name)
        self.lexemes = lexemes
        self.spellings = [*[""] * MARKS, *(word for line in lexemes for word in line.split())]
        self.known = {word: id for id, word in enumerate(self.spellings) if word}
        self.known |= {"an": self.known["a"]} if lexemes else {}
        self.letters = {self.known[LETTER + own] for own in LETTERS if LETTER + own in self.known}
        self.size, self._stand_in = len(self.spellings), stand_in
        self.reserved = torch.zeros(0, dtype=torch.long)

    def grouped(self, ids: Iterable[int]) -> list[list[int]]:
        """Each mark or word, with any letters after it."""
        groups: list[list[int]] = []
        for id in ids:
            if id not in self.letters:
                groups.append([id])
            elif groups:
                groups[-1].append(id)
        return groups

    def words(self, ids: Iterable[int]) -> list[str]:
        spelled = (group[1:] or group for group in self.grouped(ids) if group[0] >= MARKS)
        words = [
            "".join(self.spellings[id].removeprefix(LETTER).removesuffix(PAST) for id in own)
            for own in spelled
        ]
        return [article(after) if word == "a" else word for word, after in pairwise([*words, ""])]

    def stand_ins(self, words: Iterable[str]) -> dict[str, str]:
        return {word: self.text(self.word(word)[:1]) for word in words if word not in self.known}

    def _word(self, word: str) -> tuple[int, ...]:
        bare = word if word in self.known else without_accents(word)
        if bare in self.known:
            return (self.known[bare],)
        letters = [self.known.get(LETTER + letter, 0) for letter in bare]
        return self._stand_in(bare), *(letters if all(letters) and len(letters) <= _SPELLED else ())


class WordLexicon(nn.Module):
    from_backbone = True  # so an untrained control keeps what it holds
    stored: Tensor  # [lexemes, width], in a byte each
    projection: Tensor  # from the embedder's vector, with a 1 after it
    classes: Tensor  # this and the rest have one entry an id
    plurals: Tensor
    weights: Tensor
    frequencies: Tensor  # logs, near 0 for a common word and -1 for one that the corpus lacks
    lexeme: Tensor
    plain: Tensor  # false for a word beyond ASCII, which a corpus may have mis-encoded

    def __init__(self, lexemes: Sequence[str], embedder: str, width: int) -> None:
        super().__init__()
        self.vocabulary = WholeWords(embedder, lexemes, self._nearest)
        self.size, self.width, self.name = self.vocabulary.size, width, embedder
        lexeme = torch.tensor([0] * MARKS + [at for at, line in enumerate(lexemes, 1) for _ in line.split()])
        self.register_buffer("lexeme", lexeme, persistent=False)
        plain = torch.tensor([word.isascii() for word in self.vocabulary.spellings])
        self.register_buffer("plain", plain, persistent=False)
        self.register_buffer("stored", torch.zeros(len(lexemes) + 1, width, dtype=torch.int8))
        self.register_buffer("projection", torch.zeros(read_config(embedder).hidden_size + 1, width))
        self.register_buffer("classes", torch.zeros(self.size, dtype=torch.int16))
        self.register_buffer("plurals", torch.arange(self.size, dtype=torch.int32))
        self.register_buffer("weights", torch.zeros(self.size))
        self.register_buffer("frequencies", torch.zeros(self.size))
        self._units: Tensor | None = None

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self.name, "cpu")

    def fill(self, lexemes: Lexemes, counts: Mapping[str, int], start: "WordLexicon | None") -> None:
        """What `start` knows keeps its meaning and class, so that its codes still hold."""
        fresh = [word for lexeme in lexemes.values() for word in lexeme]
        known, old = self.vocabulary.known, len(start.stored) if start else 1
        vectors = torch.from_numpy(self.embedder.encode(list(lexemes)[old - 1 :] or [""]))
        self.projection.copy_(start.projection if start else _whitening(vectors, self.width))
        meanings = self._projected(vectors)[: len(self.stored) - old]
        self.stored[old:] = (127 * meanings / meanings.abs().amax(1, keepdim=True)).round()

        names = [*(start.class_names if start else map(str, range(MARKS)))]
        names += dict.fromkeys(word.word_class for word in fresh if word.word_class not in names)
        if len(names) > CLASSES:
            raise InputError(f"the corpus has more than {CLASSES} classes of word")
        numbers, at = {name: at for at, name in enumerate(names)}, [known[word.text] for word in fresh]
        self.classes[:MARKS] = torch.arange(MARKS)
        self.classes[at] = torch.tensor([numbers[word.word_class] for word in fresh], dtype=torch.int16)
        self.plurals[at] = torch.tensor(
            [known.get(w.plural, known[w.text]) for w in fresh], dtype=torch.int32
        )
        self.weights[at] = torch.tensor([word.weight for word in fresh])
        logs = torch.tensor([counts.get(word, 0) + _UNSEEN for word in self.vocabulary.spellings]).log()
        self.frequencies[MARKS:] = ((logs - logs.max()) / (logs.max() - logs.min()))[MARKS:].half()
        if start:
            ids = torch.tensor([*range(MARKS), *(known[word] for word in start.vocabulary.spellings[MARKS:])])
            self.stored[:old], self.plurals[ids] = start.stored, ids[start.plurals].int()
            self.classes[ids], self.weights[ids] = start.classes, start.weights
            sound = torch.tensor([bool(classes_of(word)) for word in start.vocabulary.spellings])
            self.frequencies[ids] = self.frequencies[ids].maximum(start.frequencies.where(sound, -1))

    def grown(self, found: Lexemes) -> tuple[list[str], Lexemes]:
        """Its own lines and then the new ones; and what is new in each of them."""
        known, lines = self.vocabulary.known, list(self.vocabulary.lexemes)
        added: dict[str, list[WordForm]] = {f" {line}": [] for line in lines}  # no lemma has a space
        for lemma, forms in found.items():
            new = [form for form in forms if form.text not in known]
            if len(new) == len(forms):
                lines.append(" ".join(form.text for form in forms))
                added[lemma] = new
            elif new:
                at = int(self.lexeme[next(known[form.text] for form in forms if form.text in known)]) - 1
                added[f" {self.vocabulary.lexemes[at]}"] += new
                lines[at] += "".join(f" {form.text}" for form in new)
        return lines, added

    @cached_property
    def class_names(self) -> list[str]:
        """By number. They are not stored, so an open class is named after most of its first members."""
        members = defaultdict[int, list[int]](list)
        for id, own in enumerate(self.classes.tolist()):
            members[own].append(id)

        def name(ids: list[int]) -> str:
            words = [self.vocabulary.spellings[id].removesuffix(PAST) for id in ids[:_NAMING]]
            if self.weights[ids[0]] != 1:
                return words[0] or str(ids[0])
            return Counter(class_of(word)[0] for word in words).most_common(1)[0][0]

        return [name(members[own]) for own in range(len(members))]

    def units(self) -> Tensor:
        """Every lexeme's meaning [lexemes, width]."""
        if self._units is None or self._units.device != self.stored.device:
            self._units = F.normalize(self.stored.float(), dim=-1)
        return self._units

    def meanings(self, ids: Tensor) -> Tensor:
        """Unit vectors, and zeros for marks."""
        return F.normalize(self.stored[self.lexeme[ids]].float(), dim=-1)

    def _nearest(self, word: str) -> int:
        """The content word most like it in meaning, and if there is one near, in its class and ending.

        Its verb then agrees with it, and a fragment that is spelled alike, "ge" for "germ", is passed over.
        """
        vector = F.normalize(self._projected(torch.from_numpy(self.embedder.encode([word])))[0], dim=0)
        likeness = (self.units() @ vector.to(self.stored.device))[self.lexeme].cpu()
        unfit = ((self.weights != 1) | ~self.plain).cpu()  # small words stand in for none either
        merits = (likeness + 0.001 * self.frequencies.cpu()).masked_fill(unfit, -2)
        classes, spellings = classes_of(word) or {"NOUN"}, self.vocabulary.spellings
        best: list[int] = merits.topk(min(_NEAREST, self.size)).indices.tolist()

        ending = _ending(word)
        if (
            len(self.vocabulary.subwords.bare(word)) == 1
            and not classes_of(word)
            and not classes_of(word[:-1])
        ):
            ending = False, ""  # a name, such as "socrates"

        def fit(id: int) -> tuple[bool, bool]:
            own = classes_of(spellings[id]) or ({"NOUN"} if self.frequencies[id] > -1 else set())
            alike = _ending(spellings[id]) == ending and spellings[id].isdigit() == word[0].isdigit()
            return alike, bool(own & classes or (own and ending[1]))

        return max((id for id in best if merits[id] > -2 and not spellings[id].endswith(PAST)), key=fit)

    def _projected(self, vectors: Tensor) -> Tensor:
        return F.pad(vectors, (0, 1), value=1.0) @ self.projection.cpu()


def _whitening(vectors: Tensor, width: int) -> Tensor:
    if min(vectors.shape) < width:
        raise InputError(f"latent.width can be {min(vectors.shape)} at most with this embedder and data")
    _, spread, directions = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    turn = (directions.T * (spread / spread[0]) ** -_WHITENING)[:, :width]
    return torch.cat([turn, -vectors.mean(0, keepdim=True) @ turn]).half()


def _ending(word: str) -> tuple[bool, str]:
    return is_plural(word), next((end for end in ("ed", "ing", "ly") if word.endswith(end)), "")
