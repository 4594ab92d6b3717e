"""Sentences with other words, so that the decoder reads any word from a clear code and makes verbs agree."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from explicans.models.vae.recipe import Noise
from explicans.models.vae.semantic.lexicon import WordLexicon
from explicans.models.vae.semantic.word_forms import LETTER, LETTERS, PAST
from explicans.models.vae.vocabulary import MARKS
from explicans.text.records import Sentence
from explicans.text.roles import runs_of

_SINGULAR = ("he", "she", "it", "this", "someone", "the man", "a woman", "the child", "each one")
_PLURAL = ("they", "we", "you", "these", "people", "the men", "two women", "the children", "some people")
_NEW_SUBJECT, _JOINED, _SPELLED = 0.12, 0.3, 0.25
_SHORT = 24  # words in two sentences that are joined


class Variation:
    def __init__(self, lexicon: WordLexicon, sentences: Sequence[Sentence], noise: Noise) -> None:
        self.lexicon, self.noise, self.classes = lexicon, noise, lexicon.classes.tolist()
        self.sentences, self.closed = sentences, list[str]()
        self.alike, self.used = defaultdict[int, list[str]](list), defaultdict[int, list[str]](list)
        weights, plurals = lexicon.weights.tolist(), lexicon.plurals.tolist()
        self.numbers: dict[str, tuple[str, str]] = {}  # a verb's singular and plural
        for id, word in enumerate(lexicon.vocabulary.spellings[MARKS:], MARKS):
            if weights[id]:
                (self.alike[self.classes[id]] if weights[id] == 1 else self.closed).append(word)
            if plurals[id] != id and word != "am":
                both = word, lexicon.vocabulary.spellings[plurals[id]]
                self.numbers |= dict.fromkeys(both, both)
        self.open = [word for words in self.alike.values() for word in words]
        for word, count in Counter(word for one in sentences for word in one.words).items():
            self.used[self._class(word)] += [word] * round(count**0.5)

    def __call__(self, sentence: Sentence, random: Random) -> Sentence:
        if random.random() < _NEW_SUBJECT:
            sentence = self._with_new_subject(sentence, random)
        if random.random() < _JOINED:
            sentence = self._joined(sentence, random.choice(self.sentences), random)
        rate, rare = 2 * (1 - random.random()), self.noise.rare

        def varied(word: str) -> str:
            draw, own = random.random() / rate, self._class(word)
            if own not in self.alike:
                return random.choice(self.closed) if draw < rare / 10 else word
            if draw < rare:
                return random.choice(self.open if draw < rare / 20 else self.alike[own])
            return random.choice(self.used[own] or [word]) if draw < rare + self.noise.swap else word

        return Sentence(list(map(varied, sentence.words)), sentence.roles)

    def spelled(self, sentence: Sentence, random: Random) -> Sentence:
        """With letters after some content words, as there are after one that stands in for another."""
        pairs = []
        for word, role in zip(sentence.words, sentence.roles, strict=True):
            pairs.append((word, role))
            if (
                word in self.lexicon.vocabulary.known
                and self._class(word) in self.alike
                and random.random() < _SPELLED
            ):
                signs = "".join(random.choices(LETTERS, k=random.randint(2, 6)))
                text = random.choice([signs, str(random.randrange(10_000)), *random.choices(self.open, k=3)])
                pairs += [(LETTER + own, role) for own in text.removesuffix(PAST) if own in LETTERS]
        return Sentence([word for word, _ in pairs], [role for _, role in pairs])

    def _joined(self, sentence: Sentence, other: Sentence, random: Random) -> Sentence:
        """With the other's predicate or all of it, as `probes.infer` joins them: its verb is outside V."""
        own, start = self._subject(sentence), len(self._subject(other))
        if len(sentence.words + other.words) > _SHORT:
            return sentence
        words, roles = ["and", *other.words], ["O", *("O" if role == "V" else role for role in other.roles)]
        if own and start and random.random() < 0.75:
            verb = sentence.words[len(own)]
            link = "that" if verb in ("is", "are") and random.random() < 0.4 else "and"
            agreeing = self.numbers[other.words[start]][verb == self.numbers[verb][1]]
            words, roles = [link, agreeing, *other.words[start + 1 :]], ["O", *roles[start + 1 :]]
        return Sentence(sentence.words + words, sentence.roles + roles)

    def _with_new_subject(self, sentence: Sentence, random: Random) -> Sentence:
        """A pronoun, a person, or two subjects joined: science facts seldom have those."""
        own, other = self._subject(sentence), self._subject(random.choice(self.sentences))
        if not own:
            return sentence
        if plural := random.random() < 0.65:
            joined = other and len(own + other) < 8 and random.random() < 0.6
            new = [*own, "and", *other] if joined else random.choice(_PLURAL).split()
        else:
            new = random.choice(_SINGULAR).split()
        verb, *rest = sentence.words[len(own) :]
        words = [*new, self.numbers[verb][plural], *rest]
        return Sentence(words, [sentence.roles[0]] * len(new) + sentence.roles[len(own) :])

    def _subject(self, sentence: Sentence) -> list[str]:
        """Where it opens the sentence, and a verb that shows its number follows."""
        first, *rest = runs_of(sentence.roles)
        agrees = rest and rest[0].role in ("V", "O") and sentence.words[first.end] in self.numbers
        return sentence.words[: first.end] if agrees and first.role in ("ARG0", "ARG1") else []

    def _class(self, word: str) -> int:
        return int(self.classes[self.lexicon.vocabulary.word(word)[0]])
