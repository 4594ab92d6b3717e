"""The one analysis of a sentence: a Universal Dependencies tree over its words, with their roles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from explicans.text.records import Frame
from explicans.text.result_base import Result

ROOT = -1  # the head of the root
UNKNOWN = "_"  # as CoNLL-U writes an empty field
FINITE = ("VBZ", "VBP", "VBD", "MD")
SUBJECTS = ("nsubj", "csubj", "expl")


@dataclass(frozen=True)
class Token(Result):
    """A word, under CoNLL-U's names for its fields. `index` and `head` count from 0; the root's is -1.

    `start` and `end` are characters of the parse's text, and `role` is the word's in the main clause.
    """

    index: int
    text: str
    lemma: str = UNKNOWN
    upos: str = UNKNOWN
    xpos: str = UNKNOWN  # the Penn Treebank tag
    feats: str = UNKNOWN  # as in "Number=Sing|Person=3"
    head: int = ROOT
    deprel: str = UNKNOWN
    start: int = 0
    end: int = 0
    role: str = "O"

    @property
    def is_finite(self) -> bool:
        return self.xpos in FINITE

    def has(self, *relations: str) -> bool:
        """Whether it hangs by one of these. "nsubj" covers its subtypes, such as "nsubj:pass"."""
        return self.deprel in relations or self.deprel.partition(":")[0] in relations


@dataclass(frozen=True)
class Parse(Result):
    """A sentence's tokens, and the PropBank frame of each of its verbs.

    >>> (parse,) = RoleTagger.load().parse("Bees collect nectar.")
    >>> parse.root.lemma, [token.text for token in parse.children(parse.root, "nsubj", "obj")]
    ('collect', ['Bees', 'nectar'])
    """

    text: str
    tokens: tuple[Token, ...]
    frames: tuple[Frame, ...] = field(default=(), repr=False)

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]

    @property
    def root(self) -> Token:
        return self._children[ROOT][0]

    def children(self, token: Token, *relations: str) -> list[Token]:
        """In order; all of them, or those that hang by one of `relations`."""
        return [child for child in self._children[token.index] if not relations or child.has(*relations)]

    def extent(self, token: Token) -> range:
        """From the first word under it to the last."""
        below = [token]
        for own in below:
            below += self._children[own.index]
        return range(min(own.index for own in below), max(own.index for own in below) + 1)

    def words_of(self, extent: range) -> str:
        """As the text writes them."""
        return self.text[self.tokens[extent[0]].start : self.tokens[extent[-1]].end] if extent else ""

    @cached_property
    def _children(self) -> list[list[Token]]:
        found: list[list[Token]] = [[] for _ in range(len(self.tokens) + 1)]  # the last is the root's place
        for token in self.tokens:
            found[token.head].append(token)
        return found


Parser = Callable[[Sequence[str | Sequence[str]]], list[Parse]]  # of texts, or of lists of words
