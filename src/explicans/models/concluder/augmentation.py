"""An inference stays valid when a word is renamed throughout it, which makes new steps out of old ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from explicans.models.concluder.base_method import TaggedStep
from explicans.text.records import Sentence, Step

_COMMONEST = 60  # words this common carry the logic: "is", "kind", "causes"


class Renamer:
    def __init__(self, steps: Sequence[Step], rate: float) -> None:
        counts = Counter(word for step in steps for word in _words(step))
        logical = {word for word, _ in counts.most_common(_COMMONEST)}
        self.rate, self.alike = rate, defaultdict(list)
        for word in sorted(counts.keys() - logical):
            if word.isalpha() and len(word) > 3:
                self.alike[_form(word)].append(word)
        self.known = {word for words in self.alike.values() for word in words}

    def __call__(self, step: Step, random: Random) -> Step:
        names = self.names(_words(step), random)

        def renamed(text: str) -> str:
            return " ".join(names.get(word, word) for word in text.split())

        return Step(tuple(map(renamed, step.premises)), renamed(step.conclusion or ""), step.place)

    def tagged(self, step: TaggedStep, random: Random) -> TaggedStep:
        assert step.conclusion
        sentences = [step.conclusion, *step.premises]
        names = self.names(sorted({word for sentence in sentences for word in sentence.words}), random)
        renamed = [Sentence([names.get(word, word) for word in s.words], s.roles) for s in sentences]
        return TaggedStep(renamed[1:], renamed[0])

    def names(self, words: Sequence[str], random: Random) -> dict[str, str]:
        """New names for some of a step's distinct `words`."""
        # "plant" stays if "plants" is there too, since the two would come apart.
        stems = Counter(word[:4] for word in words)
        return {
            word: random.choice(self.alike[_form(word)])
            for word in words
            if word in self.known and stems[word[:4]] == 1 and random.random() < self.rate
        }


def _words(step: Step) -> list[str]:
    return sorted({word for text in (*step.premises, step.conclusion or "") for word in text.split()})


def _form(word: str) -> tuple[str, bool]:
    """Its ending, and whether it takes "an"."""
    return next((end for end in ("ing", "ed", "ly", "s") if word.endswith(end)), ""), word[0] in "aeiou"
