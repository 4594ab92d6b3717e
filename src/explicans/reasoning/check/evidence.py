"""The sentences of a source that bear on a claim, found by meaning and by rare words."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explicans.reasoning.check.source import READ_WHOLE, Line, chunked
from explicans.syntax.terms import content_keys
from explicans.text.document_structure import row_key
from explicans.text.records import Passage
from explicans.text.words import as_sentence

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

EMBEDDED_WHOLE = 1_000  # sentences; of a longer source only those that BM25 finds are embedded
PREMISE_TOKENS = 240
_BY_WORDS = 60
_CANDIDATES = 16
_PASSAGES = 4
_CHUNKS = 5  # of a long source, for each claim
_SHORT_SOURCE = 130  # tokens; so short a source is read whole
_NEAR = 1.5  # in relevance, which is roughly log odds
_LOOKS_BACK = 4  # sentences, for the one that names what a pronoun stands for
_BY_MATCH = 3.0  # the weight in it of the cosine, and of BM25
_ASKS = re.compile(
    r"\?|\b(?:whether|unknown|unclear)\b"
    r"|\bto (?:determine|assess|investigate|evaluate|examine|compare|test)\b",
    re.I,
)
_COMPARES = re.compile(r"\b(?:the (?:\w+est|most|least|only|first|last)|others?|total\w*|all)\b", re.I)
_POSSESSIVE = re.compile(r"\W*(?:his|her|its|their)\b", re.I)
_ENDED = re.compile(r"[.!][\"'\u2019\u201d)]*$")
_POINTS_BACK = re.compile(
    r"(?:[^,]{,30}, |\W*(?:But |And )?)(?:he|she|it|they|his|her|its|their)\b"
    r"|(?:this|these|that|both|such)\b",
    re.I,
)


class Candidate(NamedTuple):
    at: int  # its place among the source's sentences
    relevance: float
    cosine: float


class Index:
    """A source, indexed once for all its claims. `tokens` are the lines' lengths for the classifier."""

    def __init__(self, lines: Sequence[Line], tokens: Sequence[int], embed: Embed) -> None:
        from bm25s import BM25

        self.lines, self.tokens, self._embed = lines, tokens, embed
        self.sentences, self.chunks = [line.quoted for line in lines], list(chunked(lines, tokens))
        self._starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
        self.keys = [content_keys(one.text) for one in lines]
        self._tables = defaultdict[str, dict[int, set[str]]](dict)  # each row's first cell, by its name
        for at, one in enumerate(lines):
            if key := row_key(one.text):
                self._tables[key[0]][at] = set(content_keys(key[1]))
        self.counts = Counter(key for own in self.keys for key in set(own))
        self._vectors: dict[int, NDArray[np.float32]] = {}
        self._expected: dict[str, NDArray[np.float32]] = {}
        self._bm25 = BM25()
        self._bm25.index([own or ["."] for own in self.keys], show_progress=False)

    def passage(self, at: int) -> int:
        return self.sentences[at].source

    def as_read(self, at: int) -> Passage:
        """A line's text, with offsets that tell it from the other lines'."""
        return Passage(self._starts[at], self._starts[at + 1] - 1, self.lines[at].text)

    def number(self, within: Passage) -> int:
        """Of the line that holds a part of what `as_read` gave."""
        return bisect_right(self._starts, within.start) - 1

    def chunks_for(
        self, claim: str, passages: Collection[int] | None = None, found: Sequence[Candidate] = ()
    ) -> tuple[str, ...]:
        """What the detector reads: all of a short source, and of a long one the chunks with the best lines.

        With `passages`, nothing outside those. `found` is what `search` gave, if it has been asked.
        """
        chosen = [own for own in self.chunks if passages is None or self.passage(own[0]) in passages]
        if sum(self.tokens[at] for own in chosen for at in own) > READ_WHOLE:
            found = found or self.search(claim, passages)
            best = [
                *self.with_referents(own.at for own in self.gather(claim, found)),
                *(own.at for own in found),
            ]
            holding = (bisect_right(self.chunks, at, key=lambda own: own.start) - 1 for at in best)
            chosen = [self.chunks[at] for at in sorted(list(dict.fromkeys(holding))[:_CHUNKS])]
        others = self._other_rows(claim)
        kept = [[at for at in own if at not in others] for own in chosen]
        return tuple(map(self.premise, list(filter(None, kept)) or chosen))

    def rarity(self, key: str) -> float:
        return math.log(1 + len(self.keys) / max(self.counts[key], 1))

    def share(self, wanted: Collection[str], given: Collection[str]) -> float:
        """Of the `wanted` words, weighed by rarity."""
        wanted = sorted(set(wanted))
        return sum(self.rarity(key) for key in wanted if key in given) / (sum(map(self.rarity, wanted)) or 1)

    def search(self, claim: str, passages: Collection[int] | None = None) -> list[Candidate]:
        """The likeliest sentences, best first; with `passages`, of those alone."""
        keys, count = content_keys(claim), len(self.keys)
        by_words = self._bm25.get_scores(list(dict.fromkeys(keys)) or ["."])
        by_words = by_words / (by_words.max() or 1)
        pool = [at for at in range(count) if passages is None or self.passage(at) in passages]
        if len(pool) > EMBEDDED_WHOLE:
            best = [pool[row] for row in np.argsort(-by_words[pool], kind="stable")[:_BY_WORDS]]
            pool = sorted({min(at + step, count - 1) for at in best for step in (0, 1)})
        others = self._other_rows(claim)
        pool = [at for at in pool if at not in others] or pool
        cosines = self.cosines(claim, pool)
        chosen = np.argsort(-(cosines + by_words[pool] / 2), kind="stable")[:_CANDIDATES]
        found = [
            Candidate(at, self._relevance(at, keys) + _BY_MATCH * float(cosine + by_words[at]), float(cosine))
            for at, cosine in ((pool[row], cosines[row]) for row in chosen)
        ]
        return sorted(found, key=lambda one: -one.relevance)

    def _other_rows(self, claim: str) -> set[int]:
        """Where a claim names some rows of a table, the rest. Their figures would pass for its own."""
        keys, others = set(content_keys(claim)), set[int]()
        if not _COMPARES.search(claim):
            for rows in self._tables.values():
                named = {at for at, own in rows.items() if own and own <= keys}
                others |= rows.keys() - named if named else set()
        return others

    def expect(self, claims: Sequence[str]) -> None:
        """Embeds together the claims that will be searched for next."""
        self._expected = dict(zip(claims, self._units(claims), strict=True))

    def cosines(self, claim: str, pool: Sequence[int]) -> NDArray[np.float32]:
        new = [at for at in pool if at not in self._vectors]
        self._vectors.update(zip(new, self._units([self.lines[at].text for at in new]), strict=True))
        if claim not in self._expected:
            self._expected[claim] = self._units([claim])[0]
        cosines: NDArray[np.float32] = np.array([self._vectors[at] for at in pool]) @ self._expected[claim]
        return cosines

    def _units(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        vectors = self._embed([" ".join(text.split()) for text in texts]) if texts else ()
        return [own / max(np.linalg.norm(own), 1e-9) for own in vectors]

    def _relevance(self, at: int, keys: Sequence[str]) -> float:
        """A title or a question has the claim's words without saying that it is so."""
        sentence = self.sentences[at]
        return (
            2.4 * self.share(keys, self.keys[at])
            + 0.9 * math.log(2 + 1.7 * len(self.keys[at]))
            + 0.5 * bool(_ENDED.search(sentence.text[-9:]))
            - 2.0 * bool(_ASKS.search(sentence.text))
            + 0.7 * (math.exp((at + 1 - len(self.keys)) / 3) - math.exp(-sentence.start / 400))
        )

    def gather(self, claim: str, candidates: Sequence[Candidate]) -> list[Candidate]:
        """The best, and then those that add most of the claim's words or are nearly as good."""
        chosen, left = [candidates[0]], list(candidates[1:])
        keys = content_keys(claim)
        while left and len(chosen) < _PASSAGES:
            read = self.with_referents(one.at for one in chosen)
            known = {key for at in read for key in self.keys[at]}
            covered = self.share(keys, known)
            gains = [self.share(keys, known.union(self.keys[one.at])) - covered for one in left]
            beside = [any(abs(one.at - other.at) == 1 for other in chosen) for one in left]
            merits = [
                one.relevance + 15 * gain + near for one, gain, near in zip(left, gains, beside, strict=True)
            ]
            best = left.pop(int(np.argmax(merits)))
            if max(merits) < candidates[0].relevance - _NEAR - 2 * (len(chosen) < 2) - 4 * (1 - covered):
                break
            if self._fits(self.with_referents(one.at for one in (*chosen, best))):
                chosen.append(best)
        return chosen

    def context(self, claim: str, chosen: Iterable[int]) -> list[int]:
        """All that is read with the `chosen` sentences, in the source's order."""
        whole = len(self.tokens) < _SHORT_SOURCE and sum(self.tokens) <= _SHORT_SOURCE
        if whole:
            return sorted(set(range(len(self.tokens))) - self._other_rows(claim))
        return self.with_referents(chosen)

    def with_referents(self, chosen: Iterable[int]) -> list[int]:
        """And for each that opens with a pronoun, the last before it that does not.

        One between them that opens like "Her deputy" may be what names it, so that is read too.
        """
        read = set(chosen := list(chosen))
        for at in chosen:
            back = [
                own
                for own in range(at, max(at - _LOOKS_BACK, 0) - 1, -1)
                if self.passage(own) == self.passage(at)
            ]
            named = next((one for one in back if not _POINTS_BACK.match(self.sentences[one].text)), at)
            between = (one for one in range(at - 1, named, -1) if _POSSESSIVE.match(self.sentences[one].text))
            for one in (*between, named):
                if self._fits(read | {one}):
                    read.add(one)
        return sorted(read)

    def premise(self, read: Iterable[int]) -> str:
        """A list's lead-in or a table's header is not read twice, where its items have it."""
        own = {at: self.lines[at] for at in read}
        leads = {one.lead for one in own.values()}
        return " ".join(as_sentence(one.text) for at, one in own.items() if at not in leads)

    def _fits(self, read: Iterable[int]) -> bool:
        return sum(self.tokens[at] for at in read) <= PREMISE_TOKENS
