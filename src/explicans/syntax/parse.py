"""The one analysis of a sentence: a Universal Dependencies tree over its words."""

from dataclasses import dataclass

ROOT = -1  # the head of the root
UNKNOWN = "_"  # as CoNLL-U writes an empty field


@dataclass(frozen=True)
class Token:
    """A word, under CoNLL-U's names for its fields. `index` and `head` count from 0."""

    index: int
    text: str
    lemma: str = UNKNOWN
    upos: str = UNKNOWN
    xpos: str = UNKNOWN  # the Penn Treebank tag
    feats: str = UNKNOWN  # as in "Number=Sing|Person=3"
    head: int = ROOT
    deprel: str = UNKNOWN
    start: int = 0  # characters of the parse's text
    end: int = 0


@dataclass(frozen=True)
class Parse:
    text: str
    tokens: tuple[Token, ...]

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]
