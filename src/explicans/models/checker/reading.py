"""From sources and texts to findings. Nothing here is trained with the checker."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from explicans.backbones.embedder import Embedder
from explicans.backbones.nli import NLIClassifier
from explicans.backbones.subwords import Subwords
from explicans.models import unwrap
from explicans.models.grounder import Grounder
from explicans.models.tagger import bundled_parser
from explicans.reasoning.check.claims import Statement, find_claims
from explicans.reasoning.check.evidence import Index
from explicans.reasoning.check.features import WordFeatures, word_features
from explicans.reasoning.check.findings import Finding, examine
from explicans.reasoning.queries import Probabilities, Query, answer
from explicans.syntax.terms import Term
from explicans.text.checks import Case
from explicans.text.errors import InputError, quoted
from explicans.text.language import warn_if_unreadable
from explicans.text.layout import Reading, readings
from explicans.text.limits import MAX_CLAIM_TOKENS, check_tokens
from explicans.text.records import Pair
from explicans.text.sentences import in_pieces, split_sentences
from explicans.text.words import as_sentence, split_words

Report = Callable[[str, int, int], None]  # what is being done, how much of it is done, and out of how much

_PIECE_TOKENS, _PIECE_CHARACTERS = 128, 1_000  # a longer sentence of a source is read in pieces
_CLAIMS_AT_ONCE, _SENTENCES_AT_ONCE = 8, 256
_SAMPLE = 2_000  # characters from which a text's language is judged


class Reader:
    def __init__(self, classifier: NLIClassifier, embedder: str, grounder: str | None) -> None:
        self.classifier, self._device = classifier, str(classifier.device)
        self._embedder, self._subwords = Embedder(embedder, self._device), Subwords(embedder)
        self._grounder = grounder
        self._last: tuple[str, Index] | None = None
        self._report: Report = lambda *_: None

    @cached_property
    def grounder(self) -> Grounder | None:
        return Grounder.load(self._grounder, device=self._device) if self._grounder else None

    def words(self, finding: Finding) -> list[tuple[Term, WordFeatures]]:
        pair = Pair(finding.index.premise(finding.read), as_sentence(finding.statement.text))
        return word_features(finding, unwrap(self.grounder).faults(pair) if self.grounder else [])

    def classify(self, questions: Sequence[Query]) -> Probabilities:
        pairs = [
            Pair(as_sentence(given), as_sentence(claimed), place=quoted(claimed))
            for given, claimed in questions
        ]
        return self.classifier.probabilities(pairs)

    def claims(self, case: Case) -> list[Statement]:
        sentences = split_sentences(case.text)
        for one, count in zip(sentences, self._lengths([one.text for one in sentences]), strict=True):
            name = f"{case.place}: the text's sentence {quoted(one.text)}"
            check_tokens(max(count, len(split_words(one.text))), name, MAX_CLAIM_TOKENS)
        if case.question:
            check_tokens(
                self._lengths([case.question])[0], f"{case.place}: the question", MAX_CLAIM_TOKENS // 2
            )
        parser = bundled_parser(self._device)
        return answer([find_claims(case.text, sentences, parser, case.question)], self.classify)[0]

    def findings(self, cases: Sequence[Case], report: Report) -> Iterator[tuple[int, list[Finding]]]:
        """Each case's number and findings, a source at a time. A bad text is refused before any is read."""
        claims, by_source = list(map(self.claims, cases)), defaultdict(list)
        for number, (case, own) in enumerate(zip(cases, claims, strict=True)):
            if not own:
                raise InputError(
                    f"{case.place}: the text makes no claim ({quoted(case.text.strip())}): it has only "
                    "questions, headings, courtesies or lone words. If it answers a question, give that too"
                )
            by_source[case.source].append(number)
        samples = [text[:_SAMPLE] for case in cases for text in (case.text, case.source)]
        warn_if_unreadable(samples, [False] * len(samples))
        done, total, self._report = 0, sum(map(len, claims)), report
        for source, numbers in by_source.items():
            index = self.index(source)
            for number in numbers:
                found: list[Finding] = []
                for start in range(0, len(claims[number]), _CLAIMS_AT_ONCE):
                    report("checking claims", done + start, total)
                    some = claims[number][start : start + _CLAIMS_AT_ONCE]
                    found += answer((examine(one, index) for one in some), self.classify)
                done += len(found)
                yield number, found
        report("checking claims", total, total)

    def index(self, source: str) -> Index:
        """The last one is kept, since a table comes in chunks and often has one source."""
        if not self._last or self._last[0] != source:
            sentences = in_pieces(source, split_sentences(source), self._too_long)
            read = list(readings(source, sentences))
            changed = [at for at, one in enumerate(read) if one.text != sentences[at].text]
            for at in compress(changed, self._too_long([read[at].text for at in changed])):
                read[at] = Reading(sentences[at].text)
            tokens = self._lengths([one.text for one in read])
            self._last = source, Index(sentences, read, tokens, self._embed)
        return self._last[1]

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        order = np.argsort([len(text) for text in texts], kind="stable")  # for less padding
        vectors = []
        for start in range(0, len(texts), _SENTENCES_AT_ONCE):
            if len(texts) > _SENTENCES_AT_ONCE:
                self._report("reading the source", start, len(texts))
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
