"""Retrieval: from any number of facts to the few that a proof may draw on."""

from collections.abc import Collection, Sequence
from functools import cached_property
from heapq import heappop, heappush

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from explicans.reasoning.prove.fact_similarities import Embed, Floats
from explicans.reasoning.prove.terms import bare, keys
from explicans.text.words import fingerprint, plain_sentence

CANDIDATES = 32
_DIRECT = 16  # of them are the facts most like the hypothesis
_BRIDGES = 6  # of those are each followed to the facts that lead on from it


class FactIndex:
    """Facts go by their place in `texts`. Of those that differ only in case or spacing, the first counts."""

    def __init__(self, texts: Sequence[str], embed: Embed) -> None:
        self.texts, self._embed = texts, embed
        self.places: dict[str, int] = {}
        for place, text in enumerate(texts):
            self.places.setdefault(plain_sentence(text), place)
        self._distinct = np.fromiter(self.places.values(), np.int64)

    def stating(self, hypothesis: str) -> list[int]:
        """The facts that have the same letters and digits, which a benchmark leaves out."""
        return self._by_letters.get(fingerprint(hypothesis), [])

    def overlapping(self, hypothesis: str, count: int, barred: Collection[int] = ()) -> list[int]:
        """The facts that share the most words with it, by tf-idf."""
        order = self._distinct[np.argsort(-self._overlap(keys(hypothesis)), kind="stable")]
        return [int(place) for place in order[~np.isin(order, list(barred))][:count]]

    def linked(self, hypothesis: str, count: int) -> list[int]:
        """The facts on the ways between its words; then those that its words lead to, and so on.

        A word costs the number of facts that have it, so a long chain of rare words beats a common one.
        """
        if len(self.places) <= count:
            return list(self.places.values())
        columns, _, table = self._terms
        sizes, found = np.diff(table.indptr), dict.fromkeys(self.overlapping(hypothesis, count // 8))
        found |= dict.fromkeys(self._between(hypothesis, count // 2))
        waiting, seen = list[tuple[int, int]](), set[str]()

        def reach(text: str, cost: int) -> None:
            for key in sorted((columns.keys() & keys(text)) - seen):
                seen.add(key)
                heappush(waiting, (cost + int(sizes[columns[key]]), columns[key]))

        reach(hypothesis, 0)
        for place in found:
            reach(self.texts[place], count // 8)
        while waiting and len(found) < count:
            cost, column = heappop(waiting)
            rows = table.indices[table.indptr[column] : table.indptr[column + 1]]
            for place in self._distinct[rows].tolist() if len(rows) <= count - len(found) else ():
                found[place] = None
                reach(self.texts[place], cost)
        return list(found)

    def candidates(self, hypothesis: str, barred: Collection[int] = ()) -> list[int]:
        """Facts like the hypothesis; then, for each of the best, facts with the words it leaves over."""
        if len(self.places) <= CANDIDATES:
            return [place for place in self.places.values() if place not in barred]
        asked = set(keys(hypothesis))
        cosine = self._vectors @ self._embed([bare(hypothesis)])[0]
        free = ~np.isin(self._distinct, list(barred))
        found: list[int] = []

        def take(scores: Floats, count: int) -> None:
            scores = np.where(free, scores, -np.inf)
            for _ in range(min(count, free.sum())):
                found.append(best := int(scores.argmax()))
                scores[best], free[best] = -np.inf, False

        take(self._overlap(asked) + cosine, _DIRECT)
        leads = []
        for row in found[:_BRIDGES]:
            own = set(keys(self.texts[self._distinct[row]]))
            unmet, spare = self._overlap(asked - own), self._overlap(own - asked)
            leads.append(self._overlap(asked ^ own) + np.sqrt(unmet * spare) + cosine / 2)
        for turn in range(CANDIDATES - _DIRECT):
            take(leads[turn % len(leads)], 1)
        return [int(self._distinct[row]) for row in found]

    def _between(self, hypothesis: str, count: int) -> list[int]:
        """The facts on the shortest ways between the two of its words that lie farthest apart."""
        columns, _, table = self._terms
        words = [columns[key] for key in keys(hypothesis) if key in columns]
        if len(words) < 2:
            return []
        distances = dijkstra(self._graph, directed=False, indices=words)
        apart = np.nan_to_num(distances[:, words], posinf=-1)
        ends = list(np.unravel_index(apart.argmax(), apart.shape))
        detours = distances[ends, table.shape[0] :].sum(0)
        rows = np.argsort(detours, kind="stable")[:count]
        return [int(place) for place in self._distinct[rows[np.isfinite(detours[rows])]]]

    @cached_property
    def _graph(self) -> csr_array:
        """Over the keys and then the facts. The way through a common word is long."""
        table = self._terms[2].tocoo()
        lengths, size = np.log1p(np.bincount(table.row))[table.row], sum(table.shape)
        ends = table.row.astype(np.int32), (table.col + table.shape[0]).astype(np.int32)
        return csr_array((lengths, ends), (size, size))

    def _overlap(self, query: Collection[str]) -> Floats:
        """The cosine of tf-idf vectors."""
        columns, idf, table = self._terms
        known = sorted(columns[key] for key in query if key in columns)
        return np.asarray(idf[known] @ table[known] / max(np.linalg.norm(idf[known]), 1e-6), np.float32)

    @cached_property
    def _by_letters(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for place, text in enumerate(self.texts):
            found.setdefault(fingerprint(text), []).append(place)
        return found

    @cached_property
    def _vectors(self) -> Floats:
        return self._embed([bare(self.texts[place]) for place in self._distinct])

    @cached_property
    def _terms(self) -> tuple[dict[str, int], Floats, csr_array]:
        """Each key's number, its idf, and the weight [keys, facts] that it has in each fact."""
        columns: dict[str, int] = {}
        uses = [
            (columns.setdefault(key, len(columns)), row)
            for row, place in enumerate(self._distinct)
            for key in keys(self.texts[place])
        ]
        terms, rows = np.array(uses, np.int64).reshape(-1, 2).T
        idf = np.log1p(len(self._distinct) / np.bincount(terms)).astype(np.float32)
        weights = idf[terms] / np.sqrt(np.bincount(rows, idf[terms] ** 2))[rows]
        return columns, idf, csr_array((weights, (terms, rows)), (len(columns), len(self._distinct)))
