import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from explicans.batch.streaming import chunks
from explicans.models import unwrap
from explicans.models.checker.claim_screen import Screen
from explicans.models.checker.legacy_network import ReleasedNetwork
from explicans.models.checker.network import CheckerNetwork
from explicans.models.checker.preprocessing import Reader, Report
from explicans.models.checker.recipe import CheckerRecipe
from explicans.models.model import Pipeline
from explicans.reasoning.check.claims import Statement, unchecked, with_citations
from explicans.reasoning.check.verdicts import Verdicts, without_source
from explicans.reasoning.query_batching import Probabilities
from explicans.syntax.terms import terms
from explicans.text.checks import CLAIM, REFUSAL, SENTENCE_KINDS, Case, Check, Claim, check_of, visible_case
from explicans.text.errors import InputError, quoted
from explicans.text.function_words import DENIALS
from explicans.text.language import warn_if_unreadable
from explicans.text.records import Passage
from explicans.text.sentences import split_sentences
from explicans.text.visible import Visible

_CASES_AT_ONCE, _CLAIMS_AT_ONCE = 16, 12
_SAMPLE = 2_000  # characters from which a text's language is judged
_MAY_CLAIM = 0.1  # a sentence with more chance than this of being a claim is checked
_LONE_WORDS = 3


class NoClaim(InputError):
    """A text neither claims nor declines to."""


class CheckerPipeline(Pipeline[CheckerRecipe, CheckerNetwork | ReleasedNetwork]):
    def build(self) -> CheckerNetwork | ReleasedNetwork:
        network = (CheckerNetwork if self.recipe.heads.detector else ReleasedNetwork)(
            self.recipe, self.device
        )
        self.reader = Reader(network.resolver, self.recipe.embedder.name)
        self._screen = unwrap(Screen.load(device=str(self.device)))
        return network

    def check(
        self,
        cases: Sequence[Case],
        report: Report = lambda *_: None,
        threshold: float = 0.5,
        corrects: bool = True,
        statements: Sequence[list[Statement]] = (),
    ) -> list[Check]:
        """A bad text is refused before any source is read. `statements` are the texts', if known."""
        shown = cache(Visible)
        read = [visible_case(case, shown) for case in cases]
        statements = statements or [own for some in chunks(read, _CASES_AT_ONCE) for own in self._read(some)]
        samples = [text[:_SAMPLE] for case in read for text in (case.text, " ".join(case.passages)) if text]
        warn_if_unreadable(samples, [False] * len(samples))
        claims: list[list[Claim]] = [[] for _ in cases]
        done, total, self.reader.report = 0, sum(map(len, statements)), report
        for number, some in _by_source(read, statements):
            report("checking claims", done, total)
            if not (case := read[number]).passages:
                claims[number] += map(without_source, some)
                continue
            index = self.reader.index(case.passages)
            verdicts = Verdicts(index, self.network.opinions, self.reader.parser, threshold, case.numbered)
            claims[number] += verdicts.claims(some, corrects)
            done += len(some)
        report("checking claims", total, total)
        return [
            check_of(
                found,
                unchecked(own.text, split_sentences(own.text), said),
                list(map(shown, case.passages)),
                shown(case.text),
            )
            for case, own, said, found in zip(cases, read, statements, claims, strict=True)
        ]

    def statements(self, case: Case) -> list[Statement]:
        """None where the text abstains. One that has only questions, headings or lone words is refused."""
        return self._read([case])[0]

    def _read(self, cases: Sequence[Case]) -> list[list[Statement]]:
        """Their sentences are screened and parsed together."""
        sentences = list(map(self.reader.sentences, cases))
        texts = [own.text for row in sentences for own in row]
        chances = self._screen.probabilities(texts)
        self.reader.parser(list(compress(texts, _may_claim(chances))))  # which keeps its trees
        parts = np.split(chances, np.cumsum(list(map(len, sentences)))[:-1])
        return list(map(self._statements, cases, sentences, parts))

    def _statements(self, case: Case, sentences: list[Passage], chances: Probabilities) -> list[Statement]:
        if not sentences:
            return []
        may_claim = _may_claim(chances)
        if case.question:  # "Yes!" and "None" answer it
            may_claim |= [
                all(word in DENIALS | {"yes"} for word in re.findall(r"\w+", own.text.lower()))
                for own in sentences
            ]
        refuses = REFUSAL in (SENTENCE_KINDS[row.argmax()] for row in chances[~may_claim])
        found = self.reader.statements(case, list(compress(sentences, may_claim)))
        clauses = [own for own in found if not own.bare and own.said not in sentences]
        rows = zip(clauses, self._screen.probabilities([own.text for own in clauses]), strict=True)
        declining = [own for own, row in rows if row[SENTENCE_KINDS.index(REFUSAL)] > 1 - _MAY_CLAIM]
        found, refuses = [own for own in found if own not in declining], refuses or bool(declining)
        if not found and not refuses and case.question:  # a bare answer looks like a heading
            bare = [
                own for own in sentences if len(terms(own.text)) <= _LONE_WORDS or own.text[-1] not in ".!:?"
            ]
            found = self.reader.statements(case, bare)
        courteous = any(own.text[-1] in ".!:" for own in compress(sentences, ~may_claim))
        if not (found or refuses or courteous or case.question):
            raise NoClaim(
                f"{case.place}: the text makes no claim ({quoted(case.text.strip())}): it has only "
                "questions, headings or lone words. If it answers a question, give that too"
            )
        return with_citations(case.text, sentences, found)


def _may_claim(chances: Probabilities) -> NDArray[np.bool_]:
    return chances[:, SENTENCE_KINDS.index(CLAIM)] > _MAY_CLAIM


def _by_source(
    cases: Sequence[Case], statements: Sequence[list[Statement]]
) -> Iterator[tuple[int, list[Statement]]]:
    """Each case's number with some of its statements, so ordered that a source is read once."""
    numbers = defaultdict(list)
    for number, case in enumerate(cases):
        numbers[case.passages].append(number)
    for number in (number for alike in numbers.values() for number in alike):
        for start in range(0, len(statements[number]), _CLAIMS_AT_ONCE):
            yield number, statements[number][start : start + _CLAIMS_AT_ONCE]
