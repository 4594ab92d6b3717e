"""Superlatives and comparatives over a source's figures.

Arithmetic finds the least or the greatest, and a classifier can tell whose it is. So the source is read with
the claim's own words beside each figure: "Aster costs $499 (the cheapest)".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from explicans.quantities import find_quantities
from explicans.quantities.values import COUNT
from explicans.reasoning.check.evidence import Index
from explicans.reasoning.check.quantities.mentions import Mention
from explicans.syntax.lexicon import lemma, table
from explicans.syntax.parse import Parse, Parser
from explicans.syntax.terms import content_keys, terms
from explicans.text.records import Passage

_GRADED = re.compile(r"\b(?:\w{2,}est|most|least|than)\b|\bthe \w+er\b", re.IGNORECASE)
_CELL = re.compile(r"([^:;]+): *$")
_MOST_LINES, _MOST_SHOWN = 400, 6


class _Degree(NamedTuple):
    words: str  # "the cheapest", "more seats"
    sign: int  # 1 where it means a greater figure
    dimension: str  # a kind of quantity, "money" for any currency, or "" for any at all
    is_superlative: bool


def ranked(claim: str, index: Index, parser: Parser, passages: Collection[int] | None) -> dict[int, str]:
    """The lines that settle the claim's comparison, each with its rank written in; none if in doubt."""
    if (
        not _GRADED.search(claim)
        or len(index.lines) > _MOST_LINES
        or not (degree := _degree(parser([claim])[0]))
    ):
        return {}
    lines = [at for at in range(len(index.lines)) if passages is None or index.passage(at) in passages]
    if any(
        degree.words.lower() in index.lines[at].text.lower() for at in lines
    ):  # the source has its own view
        return {}
    keys = set(content_keys(claim))
    group = _measured(keys, degree, [index.as_read(at) for at in lines])
    named = _named(group, keys)
    if not degree.is_superlative:
        group = named
    if len(group) < 2 or not named or (len(group) > 2 and not degree.is_superlative):
        return {}
    first, second, *_ = order = sorted(group, key=lambda own: -degree.sign * own.quantity.values[0].core.low)
    if first.quantity.values[0].core == second.quantity.values[0].core:
        return {}
    shown, texts = list(dict.fromkeys([first, *named, *order]))[:_MOST_SHOWN], dict[int, str]()
    for own in sorted(shown, key=lambda own: -own.quantity.end):
        at, end = index.number(own.within), own.quantity.end
        text = texts.get(at, own.within.text)
        texts[at] = f"{text[:end]} ({'' if own is first else 'not '}{degree.words}){text[end:]}"
    return {at: texts[at] for at in dict.fromkeys(index.number(own.within) for own in shown)}


def _degree(parse: Parse) -> _Degree | None:
    """Of the claim's one graded word. "At least" and "more than 5" are bounds, and no comparison."""
    bounds = find_quantities(parse.text)
    graded = [
        token
        for token in parse.tokens[:-1]
        if token.xpos in ("JJS", "RBS", "JJR", "RBR")
        and not any(own.start <= token.start < own.end for own in bounds)
    ]
    if len(graded) != 1:
        return None
    word, after = graded[0], parse.tokens[graded[0].index + 1]
    scale = table("scale").get(lemma(word.text, "JJS" if word.xpos[-1] == "S" else "JJR"), "")
    scale = table("scale").get(word.text.lower(), scale)
    sign, words = -1 if scale.startswith("-") else 1, word.text
    if after.upos == "ADJ" and word.head == after.index:  # "the least expensive"
        scale, words = table("scale").get(after.text.lower(), ""), f"{words} {after.text}"
        sign *= -1 if scale.startswith("-") else 1
    elif after.upos == "NOUN" and len(scale) == 1:
        words += f" {after.text}"
    is_superlative = word.xpos[-1] == "S"
    return _Degree("the " * is_superlative + words, sign, scale[1:], is_superlative) if scale else None


def _measured(keys: set[str], degree: _Degree, lines: list[Passage]) -> list[Mention]:
    """The one series of like figures that the claim is about: a column, or figures of one kind."""
    series = defaultdict[tuple[str, str], list[Mention]](list)
    for own in (Mention(quantity, line) for line in lines for quantity in find_quantities(line.text)):
        value, cell = own.quantity.values[0], _CELL.search(own.before)
        kind = "money" if value.kind.isupper() else value.kind
        fits = kind in degree.dimension.split("|") or (kind == COUNT and cell) or not degree.dimension
        if fits and not own.is_loose and not value.is_time:
            series[value.kind, cell[1].strip().lower() if cell else ""].append(own)

    def fit(name: tuple[str, str]) -> tuple[int, int]:
        words = set(content_keys(name[1])) or {key for own in series[name] for key in own.counted}
        return len(words & keys), bool(degree.dimension) and name[0] != COUNT

    best, *rest = sorted((name for name in series if series[name][1:]), key=fit, reverse=True) or [("", "")]
    return [] if rest and fit(rest[0]) == fit(best) else series[best]


def _named(group: list[Mention], keys: set[str]) -> list[Mention]:
    """Those whose own words, which no other member has, are in the claim."""
    own_words = []
    for own, before, after in zip(group, [None, *group], [*group[1:], None], strict=False):
        text, end = own.within.text, own.quantity.end
        start = before.quantity.end if before and before.within is own.within else 0
        if start and (cut := re.compile(r"[,;]| (?:and|but|while) ").search(text, start, own.quantity.start)):
            start = cut.end()
        cut = re.compile(r"[,;]| (?:and|but|while) ").search(text, end)
        stop = cut.start() if cut and after and after.within is own.within else len(text)
        own_words.append({term.key for term in terms(text[start:stop]) if term.is_content})
    counts = Counter(key for words in own_words for key in words)
    return [
        own
        for own, words in zip(group, own_words, strict=True)
        if any(counts[key] == 1 for key in words & keys)
    ]
