"""Steps that do not hold, each made by one change to a step that does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from explicans.reasoning.conclude.links import term, terms, words_of
from explicans.syntax.lexicon import lemma
from explicans.text.function_words import DENIALS
from explicans.text.records import Step
from explicans.text.words import join_words

_AUXILIARIES = frozenset({"is", "are", "was", "were", "can", "will", "may", "must", "would", "does", "do"})
_OPPOSED = """increase,decrease increases,decreases increasing,decreasing increased,decreased more,less
most,least positive,negative high,low higher,lower hot,cold large,small larger,smaller same,different
heating,cooling absorbs,reflects solid,liquid gas,solid before,after toward,away renewable,nonrenewable
summer,winter faster,slower good,bad living,nonliving physical,chemical closer,farther long,short"""
_OPPOSITE = {a: b for pair in _OPPOSED.split() for a, b in (pair.split(","), pair.split(",")[::-1])}


class Corrupter:
    """Draws its wrong premises and words from the premises of `steps`."""

    def __init__(self, steps: Sequence[Step], random: Random) -> None:
        self.random, self.facts = random, sorted({premise for step in steps for premise in step.premises})
        self.having: dict[str, list[str]] = defaultdict(list)
        for fact in self.facts:
            for one in dict.fromkeys(terms(fact)):
                self.having[one].append(fact)

    def __call__(self, step: Step) -> Step:
        """Not every change fits every step, but a premise can always be copied."""
        changes = {
            self.replaced: 6,
            self.dropped: 2 * (len(step.premises) - 1),
            self.padded: 1.5,
            self.copied: 1,
            self.swapped: 3,
            self.denied: 2.5,
            self.opposed: 4,
            self.misnamed: 3,
            self.spliced: 3,
            self.garbled: 2,
        }
        while True:
            (change,) = self.random.choices(list(changes), list(changes.values()))
            if (negative := change(step)) and (negative != step or change == self.copied):
                return negative

    def mismatched(self, step: Step, sharing: bool) -> Step | None:
        """One of its premises and a stranger, which shares a word or two with it, or none.

        No premise says that the shared words are a kind of thing, or have kinds: something would follow.
        """
        kept = self.random.choice(step.premises)
        own, rest = set(terms(kept)), {one for text in step.premises for one in terms(text)}
        for _ in range(20):
            fact = self._near(kept) if sharing else self.random.choice(self.facts)
            shared = own & set(terms(fact))
            sides = [side for text in (kept, fact) if " kind of " in text for side in text.split(" kind of ")]
            fits = sharing <= len(shared) <= 2 * sharing and shared == rest & set(terms(fact))
            if fits and not any(set(terms(side)) <= shared for side in sides):
                return Step((kept, fact), place=step.place)
        return None

    def replaced(self, step: Step) -> Step | None:
        """A premise gives way to a fact like it that lacks some of what the step took from it."""
        at = self.random.randrange(len(step.premises))
        rest = step.premises[:at] + step.premises[at + 1 :]
        needed = set(terms(step.premises[at])) & set(terms(" ".join([*rest, _drawn(step)])))
        facts = [self._near(self.random.choice([step.premises[at], _drawn(step)])) for _ in range(4)]
        facts = [fact for fact in facts if needed - set(terms(fact)) and fact not in (*rest, _drawn(step))]
        best = max(facts, key=lambda fact: len(needed & set(terms(fact))), default=None)
        return replace(step, premises=(*rest, best)) if best else None

    def dropped(self, step: Step) -> Step | None:
        rest = self.random.sample(step.premises, len(step.premises) - 1)
        lost = set(terms(" ".join(step.premises))) - set(terms(" ".join(rest)))
        return replace(step, premises=tuple(rest)) if lost & set(terms(_drawn(step))) else None

    def padded(self, step: Step) -> Step | None:
        """With a premise that it does not need."""
        fact = self._near(self.random.choice(step.premises))
        fits = len(step.premises) < 4 and fact not in step.premises
        return replace(step, premises=(*step.premises, fact)) if fits else None

    def copied(self, step: Step) -> Step:
        """The conclusion is one premise, or most of it."""
        words = words_of(self.random.choice(step.premises))
        cuts = [at for at, word in enumerate(words) if at > 3 and word in ("in", "for", "by", "and", "to")]
        return _concluding(step, words[: self.random.choice([*cuts, len(words)])])

    def swapped(self, step: Step) -> Step | None:
        """Two runs of content words change places, if more than "and" or "or" lies between them."""
        words = words_of(_drawn(step))
        if len(runs := _runs(words)) < 2:
            return None
        (a, b), (c, d) = runs[0], self.random.choice(runs[1:])
        if {"and", "or", "/", "same", "means"} & set(words[a:d]) or words[b:c] in (("is",), ("is", "a")):
            return None
        return _concluding(step, words[:a] + words[c:d] + words[b:c] + words[a:b] + words[d:])

    def denied(self, step: Step) -> Step | None:
        """The conclusion is negated, or now and then a premise."""
        if self.random.random() < 0.75:
            text = negated(_drawn(step))
            return replace(step, conclusion=text) if text else None
        first, *rest = self.random.sample(step.premises, len(step.premises))
        text = negated(first)
        return replace(step, premises=(text, *rest)) if text else None

    def opposed(self, step: Step) -> Step | None:
        words = words_of(_drawn(step))
        if not (places := [at for at, word in enumerate(words) if word in _OPPOSITE]):
            return None
        at = self.random.choice(places)
        return _concluding(step, [*words[:at], _OPPOSITE[words[at]], *words[at + 1 :]])

    def misnamed(self, step: Step) -> Step | None:
        """A word that the conclusion took from the premises gives way to one from a related fact."""
        words, given = words_of(_drawn(step)), set(terms(" ".join(step.premises)))
        taken = [word for word in words if term(word) in given]
        strange = [word for word in words_of(self._near(_drawn(step))) if term(word) not in {"", *given}]
        if not taken or not strange:
            return None
        old = self.random.choice(taken)
        new = min(strange, key=lambda word: (_ending(word) != _ending(old), self.random.random()))
        return _concluding(step, [new if word == old else word for word in words])

    def spliced(self, step: Step) -> Step | None:
        """The start of one premise with the end of another, unless that is much like the conclusion."""
        if len(step.premises) < 2:
            return None
        first, second = map(words_of, self.random.sample(step.premises, 2))
        words = first[: self.random.randint(1, len(first))] + second[self.random.randrange(len(second)) :]
        differing = set(map(term, words)) ^ set(map(term, words_of(_drawn(step))))
        return _concluding(step, words) if len(differing) > 2 else None

    def garbled(self, step: Step) -> Step | None:
        """The conclusion breaks off, loses its verb, or says a few words again."""
        words = words_of(_drawn(step))
        at = self.random.randrange(len(words))
        ends = [words[: end + 1] for end, word in enumerate(words[:-1]) if not term(word)]
        verbless = [words[:end] + words[end + 1 :] for end, word in enumerate(words) if word in ("is", "are")]
        again = [words[: at + 3] + joint + words[at:] for joint in ((), ("and",), ("of",))]
        return _concluding(
            step, self.random.choice(self.random.choice([ends or again, verbless or again, again]))
        )

    def _near(self, text: str) -> str:
        """A fact that shares a word with the text, if any does."""
        shared = [self.having[one] for one in terms(text) if len(self.having.get(one, ())) > 1]
        return self.random.choice(self.random.choice(shared or [self.facts]))


def negated(text: str) -> str | None:
    """With its first denial taken out, or one put in. None where its verb is not found."""
    from lemminflect import getAllLemmas

    words = list(words_of(text))
    start = words.index("then") if "then" in words else 0
    for at, word in enumerate(words[start:], start):
        if word in DENIALS:
            return join_words(words[:at] + words[at + 1 :])
        if word in _AUXILIARIES and not DENIALS & set(words):
            return join_words([*words[: at + 1], "not", *words[at + 1 :]])
    for at, word in enumerate(words[start + 1 :], start + 1):
        if word.endswith("s") and "VERB" in getAllLemmas(word) and term(words[at - 1]):
            return join_words([*words[:at], "does not", lemma(word), *words[at + 1 :]])
    return None


def _drawn(step: Step) -> str:
    return step.conclusion or ""


def _concluding(step: Step, words: Sequence[str]) -> Step:
    return replace(step, conclusion=join_words(words))


def _ending(word: str) -> str:
    return next((end for end in ("ing", "ed", "ly", "s") if word.endswith(end)), "")


def _runs(words: Sequence[str]) -> list[tuple[int, int]]:
    """Where runs of content words start and end. An -s within one is taken for a verb's, and parts it."""
    runs: list[tuple[int, int]] = []
    for at, word in enumerate(words):
        joins = bool(runs) and runs[-1][1] == at
        if term(word) and not (joins and word.endswith("s") and at + 1 < len(words)):
            runs.append((runs.pop()[0] if joins else at, at + 1))
    return runs
