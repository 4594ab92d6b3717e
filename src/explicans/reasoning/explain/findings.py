"""A pair as parses, and a reason that rests on their structure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explicans.realize.sentence_fusion import clauses_of
from explicans.reasoning.explain.assertions import RELATIONS
from explicans.syntax.lexical_overlap import lemmas
from explicans.syntax.parse import Parse, Parser, Token
from explicans.text.records import Ground, Pair, Passage, passage
from explicans.text.sentences import split_sentences

MOSTLY = 0.75  # of the hypothesis's words must be the premise's, or its new words are the likelier reason


class Sentence(NamedTuple):
    parse: Parse
    start: int  # in its text

    def passage(self, words: range) -> Passage:
        tokens = [token for token in self.parse.tokens[words.start : words.stop] if token.xpos not in ".,"]
        shown = tokens or self.parse.tokens
        start, end = shown[0].start, shown[-1].end
        return Passage(self.start + start, self.start + end, self.parse.text[start:end])

    def word(self, token: Token) -> Passage:
        return self.passage(range(token.index, token.index + 1))

    def phrase(self, top: Token) -> Passage:
        return self.passage(self.parse.extent(top))

    @property
    def whole(self) -> Passage:
        return self.passage(range(len(self.parse.tokens)))


class Parsed(NamedTuple):
    pair: Pair
    given: list[Sentence]
    claim: Sentence

    @property
    def is_compound(self) -> bool:
        """Whether the premise has several sentences or clauses."""
        return len(self.given) > 1 or len(clauses_of(self.given[0].parse)) > 1

    def tokens(self) -> Iterator[tuple[Sentence, Token]]:
        """The premise's."""
        return ((sentence, token) for sentence in self.given for token in sentence.parse.tokens)

    def covers(self, text: str) -> float:
        """The share of the hypothesis's content words that `text` has."""
        claimed = lemmas(self.pair.hypothesis)
        return len(claimed & lemmas(text)) / max(len(claimed), 1)


class Finding(NamedTuple):
    """With no `text`, it gives only the label."""

    label: str
    text: str = ""
    given: Passage | None = None
    claimed: Passage | None = None

    def ground(self, pair: Pair) -> Ground:
        claimed = self.claimed or passage(pair.hypothesis, 0, len(pair.hypothesis))
        return Ground(RELATIONS[self.label], None if self.label == "neutral" else self.given, claimed)


def parsed(pairs: Sequence[Pair], parser: Parser) -> list[Parsed | None]:
    """None where the hypothesis is several sentences, which have no one structure."""
    split = [[split_sentences(text) for text in (pair.premise, pair.hypothesis)] for pair in pairs]
    texts = [own.text for given, claims in split if given and len(claims) == 1 for own in (*given, *claims)]
    parses, found = dict(zip(texts, parser(texts), strict=True)), list[Parsed | None]()
    for pair, (given, claims) in zip(pairs, split, strict=True):
        sentences = [Sentence(parses[own.text], own.start) for own in (*given, *claims) if own.text in parses]
        whole = given and len(claims) == 1 and all(own.parse.tokens for own in sentences)
        found.append(Parsed(pair, sentences[:-1], sentences[-1]) if whole else None)
    return found


def quoted(words: Passage | str) -> str:
    return '"' + " ".join((words if isinstance(words, str) else words.text).split()).rstrip(".") + '"'
