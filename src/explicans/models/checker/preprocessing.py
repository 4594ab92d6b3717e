"""From a source to its index, and from a text to its statements."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from explicans.backbones.embedder import Embedder
from explicans.backbones.nli import NLIClassifier
from explicans.backbones.subwords import Subwords
from explicans.models.tagger import bundled_parser
from explicans.reasoning.check.claims import Statement, find_claims
from explicans.reasoning.check.evidence import Index
from explicans.reasoning.check.source import source_lines
from explicans.reasoning.query_batching import Probabilities, Query, answer
from explicans.syntax.parse import Parse
from explicans.text.checks import Case
from explicans.text.errors import quoted
from explicans.text.limits import MAX_CLAIM_TOKENS, check_tokens
from explicans.text.records import Pair, Passage
from explicans.text.sentences import split_sentences
from explicans.text.words import as_sentence, split_words

Report = Callable[[str, int, int], None]  # what is being done, how much of it is done, and out of how much

_PIECE_TOKENS, _PIECE_CHARACTERS = 128, 1_000  # a longer sentence of a source is read in pieces
_SENTENCES_AT_ONCE = 256


def classify(classifier: NLIClassifier, questions: Sequence[Query]) -> Probabilities:
    pairs = [Pair(as_sentence(given), as_sentence(claim), place=quoted(claim)) for given, claim in questions]
    return classifier.probabilities(pairs)


class Reader:
    def __init__(self, classifier: NLIClassifier, embedder: str) -> None:
        self.classifier, self._device = classifier, str(classifier.device)
        self._embedder, self._subwords = Embedder(embedder, self._device), Subwords(embedder)
        self._last: tuple[tuple[str, ...], Index] | None = None
        self.report: Report = lambda *_: None

    def parser(self, texts: Sequence[str | Sequence[str]]) -> list[Parse]:
        return bundled_parser(self._device)(texts)

    def sentences(self, case: Case) -> list[Passage]:
        """A sentence that is too long is refused."""
        sentences = split_sentences(case.text)
        for one, count in zip(sentences, self._lengths([one.text for one in sentences]), strict=True):
            name = f"{case.place}: the text's sentence {quoted(one.text)}"
            check_tokens(max(count, len(split_words(one.text))), name, MAX_CLAIM_TOKENS)
        return sentences

    def question(self, case: Case) -> str | None:
        """Of a long prompt, the last sentence that asks."""
        question, limit = case.question, MAX_CLAIM_TOKENS // 2
        if question and self._lengths([question])[0] > limit:
            sentences = [own.text for own in split_sentences(question)]
            question = ([own for own in sentences if "?" in own[-2:]] or sentences)[-1]
            check_tokens(self._lengths([question])[0], f"{case.place}: the question", limit)
        return question

    def statements(self, case: Case, sentences: Sequence[Passage] | None = None) -> list[Statement]:
        """Of those `sentences`. Without them it is of all, and a question counts only for a lone one."""
        question = self.question(case)
        if sentences is None:
            sentences = self.sentences(case)
            question = question if len(sentences) == 1 else None
        return answer(
            [find_claims(case.text, sentences, self.parser, question)], partial(classify, self.classifier)
        )[0]

    def index(self, passages: tuple[str, ...]) -> Index:
        """The last one is kept, since a table comes in chunks and often has one source."""
        if not self._last or self._last[0] != passages:
            lines = source_lines(passages, self._too_long)
            self._last = passages, Index(lines, self._lengths([line.text for line in lines]), self._embed)
        return self._last[1]

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        order = np.argsort([len(text) for text in texts], kind="stable")  # for less padding
        vectors = []
        for start in range(0, len(texts), _SENTENCES_AT_ONCE):
            if len(texts) > _SENTENCES_AT_ONCE:
                self.report("reading the source", start, len(texts))
            vectors.append(
                self._embedder.encode([texts[at] for at in order[start : start + _SENTENCES_AT_ONCE]])
            )
        return np.concatenate(vectors)[np.argsort(order)]

    def _lengths(self, texts: Sequence[str]) -> list[int]:
        """In subwords, for whichever of the two models makes more of them."""
        both = zip(self.classifier.subwords(texts), self._subwords(texts), strict=True)
        return [max(map(len, own)) - 2 for own in both]

    def _too_long(self, texts: Sequence[str]) -> list[bool]:
        lengths = self._lengths([text[:_PIECE_CHARACTERS] for text in texts])
        return [
            len(text) > _PIECE_CHARACTERS or count > _PIECE_TOKENS
            for text, count in zip(texts, lengths, strict=True)
        ]
