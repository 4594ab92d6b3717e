"""Quantities in their sentences: what each is a quantity of, and which of them belong together."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import sqrt

from explicans.quantities.values import COUNT, Quantity, readings
from explicans.syntax.clauses import finite_verb
from explicans.syntax.factuality import ancestry, is_supposed
from explicans.syntax.lexicon import lemma
from explicans.syntax.parse import Parse, Parser, Token
from explicans.text.function_words import GRAMMAR, MINOR
from explicans.text.records import Passage

_WINDOW = 30  # words on either side of a quantity that can say what it is of
_BREAKS = {",": 3, "and": 3, "or": 3, "while": 6, "but": 6, "whereas": 6, ";": 6, ".": 10, "!": 10, "?": 10}
_RULE = re.compile(
    r"\b(?:must|(?-i:may)|can|cannot|should|shall|if|unless|needs?|requir\w+|allow\w*|permit\w*|eligible"
    r"|qualif\w+|limit\w*|aged|(?:children|people|anyone|those|orders|adults|patients)"
    r" (?:over|under|above|below))\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"(?: not|n[\u2019']t| never|(?<=can)not)"
    r"(?=(?P<between>(?: (?!(?:and|but|because|as|when|if|that|until|only)\b)[\w'-]+){0,6}) $)",
    re.IGNORECASE,
)
_LINK = re.compile(r",? (?:and |or )?")
_NOUN = re.compile(r"(?:[- ][^\W\d]+){1,3}")
_STOP = re.compile(r"[.!?]\s|\n")
_FEW = 12  # a count up to it may be of things that the evidence lists, with no figure
_LONGEST_SENTENCE = 1_000  # characters
_REACH = 80  # characters before a quantity in which a word can govern it


@dataclass(frozen=True, eq=False)
class Mention:
    """The quantity's offsets are into the text of the passage that it is `within`."""

    quantity: Quantity
    within: Passage

    @property
    def passage(self) -> Passage:
        start, end = self.quantity.start, self.quantity.end
        return Passage(self.within.start + start, self.within.start + end, self.within.text[start:end])

    @property
    def before(self) -> str:
        return self.within.text[max(self.quantity.start - _REACH, 0) : self.quantity.start]

    @property
    def after(self) -> str:
        return self.within.text[self.quantity.end : self.quantity.end + _REACH // 2]

    @property
    def is_loose(self) -> bool:
        return self.quantity.values[0].form in ("bound", "range")

    @property
    def is_rule(self) -> bool:
        return bool(_RULE.search(self.before + self.passage.text + self.after))

    @property
    def denial(self) -> re.Match[str] | None:
        """A "not" in its own clause, as in "does not weigh more than 20 kg"."""
        start = self.quantity.start
        return _DENIAL.search(self.within.text, max(start - _REACH, 0), start)

    @cached_property
    def context(self) -> dict[str, float]:
        """The content words about it, weighed by their nearness. A comma or a stop counts as several."""
        starts, words = _words(self.within.text)
        first, last = bisect_left(starts, self.quantity.start), bisect_left(starts, self.quantity.end)
        weights: dict[str, float] = {}
        # A subject carries over into the clauses after it, but little carries back.
        sides = (words[max(first - _WINDOW, 0) : first][::-1], 1), (words[last : last + _WINDOW], 4)
        for side, cost in sides:
            distance = 0
            for word in side:
                distance += cost * _BREAKS.get(word, 0)
                if word[0].isalnum() and word not in GRAMMAR and word not in MINOR:
                    weights[lemma(word)] = max(weights.get(lemma(word), 0), 1 / (1 + distance / 6))
                    distance += 1
        return weights

    @cached_property
    def counted(self) -> set[str]:
        """The words that follow it at once, as the noun of a count does."""
        after = _NOUN.match(self.after)
        words = re.findall(r"\w+", after[0].lower() if after else "")
        stop = next((at for at, word in enumerate(words) if word in GRAMMAR or word in MINOR), None)
        return set(map(lemma, words[:stop]))

    def shares_sentence(self, other: "Mention") -> bool:
        start, end = sorted((self.quantity.start, other.quantity.start))
        near = self.within is other.within and end - start < _LONGEST_SENTENCE
        return near and not _STOP.search(self.within.text, start, end)


def top_of(mention: Mention, parse: Parse) -> Token:
    """The word of it that is nearest to the root."""
    own = [
        token
        for token in parse.tokens
        if token.start < mention.quantity.end and mention.quantity.start < token.end
    ]
    return min(own, key=lambda token: len(list(ancestry(parse, token))))


def is_threshold(bound: Mention, parser: Parser) -> bool:
    """It says which cases a standing rule covers. That of "over 100 people came" is itself reported."""
    (parse,) = parser([bound.within.text])
    top, verb = top_of(bound, parse), finite_verb(parse, parse.root)
    if verb and verb.xpos == "VBD":
        return False
    if is_supposed(parse, top) or parse.tokens[top.head].deprel == "advcl":
        return True
    nouns = [own for own in list(ancestry(parse, top))[1:] if own.upos == "NOUN"]
    before = [own for own in parse.tokens if own.end <= bound.quantity.start and own.upos != "ADP"][-1:]
    for noun in nouns or [own for own in before if own.upos == "NOUN"]:
        determiners = {own.lemma for own in parse.children(noun, "det", "nmod:poss")}
        is_generic = determiners <= {"any", "every", "all", "each"} or (
            determiners == {"a"} and noun.has("nsubj")
        )
        if is_generic and noun.index < top.index and noun.has("nsubj", "obl", "nmod"):
            return True
    return False


def likeness(own: Mention, other: Mention) -> float:
    """How far two of one kind speak of the same thing. Counts of different things seldom do."""
    shared = sum(weight * other.context.get(word, 0) for word, weight in own.context.items())
    shared /= sqrt(max(sum(own.context.values()), 1))
    if readings(own.quantity, other.quantity)[0][0].kind != COUNT:
        return shared + 0.1
    if own.counted & other.counted:
        return shared + 0.3
    if abs(own.quantity.values[0].core.low) <= _FEW:
        return shared / 4
    return shared / 2 if other.counted else shared


def list_of(member: Mention, mentions: Sequence[Mention]) -> list[Mention]:
    """Those that only commas and "and" part from it."""
    ordered = sorted((one for one in mentions if one.within is member.within), key=_start)
    lists = [ordered[:1]]
    for before, one in pairwise(ordered):
        if not _LINK.fullmatch(member.within.text, before.quantity.end, one.quantity.start):
            lists.append([])
        lists[-1].append(one)
    return next((one for one in lists if member in one), [member])


def group_of(rivals: dict[Mention, float]) -> list[Mention]:
    """The values that the likeliest is one of: its list, or else all that are nearly as likely."""
    best = max(rivals, key=lambda one: rivals[one])
    if len(listed := list_of(best, list(rivals))) > 1:
        return listed
    near = [one for one in rivals if rivals[one] >= rivals[best] / 2 or one.shares_sentence(best)]
    if best.quantity.values[0].kind == COUNT:
        near = [one for one in near if one is best or not one.counted or one.counted & best.counted]
    return sorted(near, key=_start)


def together(group: Sequence[Mention]) -> Mention:
    """Worded as a list. It spans as many of them as the first one's passage has."""
    first, (*others, last) = group[0], [one.quantity.wording for one in group]
    end = max(one.quantity.end for one in group if one.within is first.within)
    wording = f"{', '.join(others)} and {last}" if others else last
    placed = first.quantity.placed and f"{first.quantity.placed.split()[0]} {wording}"
    return Mention(replace(first.quantity, end=end, wording=wording, placed=placed), first.within)


def _start(mention: Mention) -> int:
    return mention.within.start + mention.quantity.start


@lru_cache(maxsize=64)
def _words(text: str) -> tuple[list[int], list[str]]:
    found = list(re.finditer(r"\d[\d.,]*\d|\w+|[,;.!?]", text))
    return [one.start() for one in found], [one[0].lower() for one in found]
