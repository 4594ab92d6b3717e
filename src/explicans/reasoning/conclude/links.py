"""Which words tie a step's premises to each other and to its conclusion. It holds for any wording."""

from collections import Counter
from collections.abc import Sequence, Set
from functools import lru_cache
from itertools import pairwise
from math import log1p

from explicans.syntax.lexicon import lemma, stem
from explicans.text.function_words import DENIALS, GRAMMAR, MINOR, in_full
from explicans.text.words import plain_words, split_words

# Stored verifiers depend on this list, and on the order and meaning of the marks and measures.
_EMPTY = GRAMMAR | MINOR | DENIALS | {"kind", "kinds", "something", "every", "only", "must", "usually"}
MARKS, MEASURES = 26, 20

Mark = tuple[int, int, int, int]


@lru_cache(maxsize=16_384)
def words_of(text: str) -> tuple[str, ...]:
    words = plain_words(split_words(text))
    return tuple(in_full(word) if "n't" in (word, after) else word for word, after in pairwise([*words, ""]))


@lru_cache(maxsize=65_536)
def term(word: str) -> str:
    """What a content word is matched by, and "" for any other word."""
    if word in _EMPTY or not any(map(str.isalnum, word)):
        return ""
    base = lemma(word, "NNS") if word.endswith("ves") else lemma(word)  # "leaves" as a rule are leaves
    return stem(base)


def terms(text: str) -> list[str]:
    return [one for word in words_of(text) if (one := term(word))]


def stray(premises: Sequence[str]) -> list[int]:
    """The premises that no run of shared content words joins to the first."""
    own = [set(terms(premise)) for premise in premises]
    reached = set(own[0])
    for _ in own:
        reached = reached.union(*(one for one in own if one & reached))
    return [at for at, one in enumerate(own) if at and not one & reached]


def stutters(text: str, premises: Sequence[str]) -> bool:
    """Whether it has a word twice running, or three words more often than all the premises do."""

    def runs(sentence: str) -> Counter[tuple[str, ...]]:
        words = words_of(sentence)
        doubled = [(word,) for word, after in pairwise(words) if word == after]
        return Counter([*zip(words, words[1:], words[2:], strict=False), *doubled, *doubled])

    given = sum(map(runs, premises), Counter[tuple[str, ...]]())
    return any(count > max(1, given[run]) for run, count in runs(text).items())


def marks(premises: Sequence[str], conclusion: str) -> list[list[Mark]]:
    """For each word of each premise, and then of the conclusion, four numbers below MARKS.

    They say which kinds of sentence share it, which premise it is in or from, and where it stands in another
    premise and in the conclusion.
    """
    *given, drawn = (_places(text) for text in (*premises, conclusion))

    def in_premise(one: str, at: int) -> Mark:
        other = next((own[one] for own in given[:at] + given[at + 1 :] if one in own), 0)
        shared = 1 + bool(other) + 2 * (one in drawn) if one else 0
        return shared, 9 + at, 15 + other, 19 + drawn.get(one, 0)

    def in_conclusion(one: str) -> Mark:
        sources = [at for at, own in enumerate(given) if one in own]
        if len(sources) != 1:
            return 5 + bool(one) + bool(sources), 14, 15, 19
        return 8, 9 + sources[0], 15, 22 + given[sources[0]][one]

    rows = [[in_premise(term(word), at) for word in words_of(text)] for at, text in enumerate(premises)]
    return [*rows, [in_conclusion(term(word)) for word in words_of(conclusion)]]


def measures(premises: Sequence[str], conclusion: str) -> list[float]:
    """MEASURES numbers, each near the range 0 to 1."""
    own, drawn = [set(terms(premise)) for premise in premises], set(terms(conclusion))
    others = [set[str]().union(*own[:at], *own[at + 1 :]) for at in range(len(own))]
    gives = [len(one & drawn - rest) for one, rest in zip(own, others, strict=True)]
    links = [one & rest for one, rest in zip(own, others, strict=True)]
    used = [_share(one, drawn | rest) for one, rest in zip(own, others, strict=True)]
    new, linking = drawn.difference(*own), set[str]().union(*links)
    denials = [sum(word in DENIALS for word in words_of(text)) for text in (*premises, conclusion)]
    pairs = {pair for premise in premises for pair in pairwise(words_of(premise))}
    return [
        len(premises) == 1,
        log1p(len(premises) - 1),
        log1p(len(new)),
        len(new) / max(len(drawn), 1),
        min(gives) == 0,
        log1p(min(gives)),
        log1p(min(map(len, links))),
        bool(stray(premises)),
        _share(linking, drawn),
        bool(linking - drawn),
        max(_share(drawn, one) for one in own),
        min(used),
        max(used),
        min(_share(one, link) for one, link in zip(own, links, strict=True)),
        max(_share(one, link) for one, link in zip(own, links, strict=True)),
        sum(denials) % 2,
        bool(denials[-1]) and not any(denials[:-1]),
        any(terms(premise) == terms(conclusion) for premise in premises),
        _share(set(pairwise(words_of(conclusion))), pairs),
        stutters(conclusion, premises),
    ]


def _places(text: str) -> dict[str, int]:
    """Whether each term is in the first, second or last third of them: 1, 2 or 3."""
    own = list(dict.fromkeys(terms(text)))
    return {one: 1 + round(2 * at / max(len(own) - 1, 1)) for at, one in enumerate(own)}


def _share(some: Set[object], among: Set[object]) -> float:
    return len(some & among) / max(len(some), 1)
