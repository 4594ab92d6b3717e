"""The least change to a failed claim that its source supports: a value or name replaced, or a phrase cut."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from explicans.realize.faults import slips
from explicans.realize.inflection import with_articles
from explicans.reasoning.check.claims import Statement
from explicans.reasoning.check.findings import Finding, Opinion, clashes
from explicans.syntax.lexicon import listed
from explicans.syntax.parse import Parse, Parser, Token
from explicans.syntax.scope import ancestry
from explicans.syntax.terms import content_keys
from explicans.text.function_words import DENIALS

_OPTIONAL = ("obl", "nmod", "advcl", "amod", "advmod", "appos", "acl", "compound", "nummod", "parataxis")
_LEVELS = (0.9, 0.6, 0.35, 0.15)  # of the worst word's doubt, above which a word is to go
_KEPT = 0.4  # of a claim's words, at least
_RIVALS, _MOST = 3, 7


class Edit(NamedTuple):
    """Of a statement's text."""

    start: int
    end: int
    words: str = ""


class Rewriting(NamedTuple):
    said: str  # what takes the claim's place in the text
    statement: Statement  # which is to be checked


def rewritings(finding: Finding, opinion: Opinion, parser: Parser) -> list[Rewriting]:
    """Those that parse without a new fault, the least change first. None has been checked yet."""
    statement = finding.statement
    figures = [
        Edit(own.hypothesis.start, own.hypothesis.end, own.premise.text)
        for own in clashes(finding, opinion)
        if own.premise
    ]
    if statement.bare and not statement.lender:  # the rest is the question's
        return [Rewriting(own.words, statement.reworded(*own)) for own in figures[:1]]
    lines = [finding.index.lines[at].text for at in opinion.lines[:2]]
    claim, *evidence = parser([statement.text, *lines])
    doubts = opinion.doubts()
    chances = [
        max(
            (chance for word, chance in doubts if word.start < token.end and token.start < word.end),
            default=0,
        )
        for token in claim.tokens
    ]
    worst = max(claim.tokens, key=lambda token: chances[token.index])
    cuts = [
        _cuts(claim, [own for own in claim.tokens if chances[own.index] >= level * max(chances)])
        for level in _LEVELS
    ]
    changes = [figures, *([swap] for swap in _swaps(claim, worst, evidence)), *cuts]
    changes += [_with(figures, own) for own in cuts if figures]
    found = {new.said: new for edits in changes if (new := _rewritten(statement, edits))}
    parses = parser([own.statement.text for own in found.values()])
    known = set(slips(claim))
    sound = [own for own, parse in zip(found.values(), parses, strict=True) if known.issuperset(slips(parse))]
    return sound[:_MOST]


def _swaps(claim: Parse, worst: Token, evidence: Sequence[Parse]) -> list[Edit]:
    """The source's names for a name, and otherwise its words of that class in a like place."""

    def phrase(parse: Parse, token: Token) -> range:
        if token.upos != "PROPN":
            return range(token.index, token.index + 1)
        top = next(own for own in ancestry(parse, token) if not _is_part_of_name(parse, own))
        parts = [top, *(own for own in parse.children(top) if _is_part_of_name(parse, own))]
        return range(min(own.index for own in parts), max(own.index for own in parts) + 1)

    def is_like(parse: Parse, token: Token) -> bool:
        if worst.upos in ("PROPN", "NUM") or token.upos in ("PROPN", "NUM"):
            return token.upos == worst.upos
        return token.xpos == worst.xpos and token.deprel == worst.deprel

    def shared(parse: Parse, token: Token) -> int:
        return len(_neighbours(parse, phrase(parse, token)) & _neighbours(claim, place))

    place, own = phrase(claim, worst), set(content_keys(claim.text))
    rivals = [(parse, token) for parse in evidence for token in parse.tokens if is_like(parse, token)]
    # A name that stands by none of the claim's words would make another claim, and not mend this one.
    rivals = sorted((rival for rival in rivals if shared(*rival)), key=lambda rival: -shared(*rival))
    texts = dict.fromkeys(parse.words_of(phrase(parse, token)) for parse, token in rivals)
    start, end = claim.tokens[place[0]].start, claim.tokens[place[-1]].end
    return [Edit(start, end, text) for text in texts if set(content_keys(text)) - own][:_RIVALS]


def _is_part_of_name(parse: Parse, token: Token) -> bool:
    return token.has("flat", "compound") and token.upos == parse.tokens[token.head].upos == "PROPN"


def _neighbours(parse: Parse, place: range) -> set[str]:
    """The words that it hangs from, or that hang from it, to two steps up."""
    top = next(token for token in parse.tokens[place.start : place.stop] if token.head not in place)
    near = [*list(ancestry(parse, top))[1:3], *parse.children(top)]
    return {token.lemma.lower() for token in near if token.index not in place and token.upos != "PUNCT"}


def _cuts(parse: Parse, doubted: Sequence[Token]) -> list[Edit]:
    """The smallest phrases that hold those words and that the sentence can do without, if each has one."""
    gone: set[int] = set()
    for token in (own for own in doubted if content_keys(own.text) or len(doubted) == 1):
        extent = next(filter(None, (_removable(parse, own) for own in ancestry(parse, token))), None)
        if not extent:
            return []
        gone.update(extent)
    if len(gone) > (1 - _KEPT) * len(parse.tokens):
        return []
    return list(_mended_joins(parse, gone))


def _removable(parse: Parse, top: Token) -> range | None:
    extent, head = parse.extent(top), parse.tokens[top.head]
    later = parse.children(top, "conj")
    if later and not top.has("root", "conj") and top.upos != "VERB":  # the first of a list
        led = [own.index for own in parse.children(top, "case", "cop", "nsubj", "aux", "mark")]
        first = next(
            own for own in parse.tokens[parse.extent(later[0]).start :] if not own.has("cc", "punct")
        )
        return (
            None
            if top.has("nsubj") or parse.children(later[0], "case")
            else range(max([extent.start - 1, *led]) + 1, first.index)
        )
    if top.has("conj"):
        return None if head.has("nsubj") or {"between", "both", "either"} & set(parse.words) else extent
    if top.lemma in DENIALS or top.has("nmod:poss") or not top.has(*_OPTIONAL):
        return None
    siblings = [
        own for own in parse.children(head) if not own.has("punct", "case", "det", "nsubj", "aux", "mark")
    ]
    # A verb's last complement is seldom optional, nor is what tells which "member of" or "number of".
    is_needed = (head.upos == "VERB" and top.has("obl", "advcl") and siblings == [top]) or (
        top.has("nmod") and (head.upos in ("NUM", "ADJ", "DET", "PRON") or head.lemma in listed("sorts"))
    )
    is_name = _is_part_of_name(parse, top) or (top.has("nummod") and head.upos in ("SYM", "PROPN", "NUM"))
    return None if is_needed or is_name else extent


def _mended_joins(parse: Parse, gone: set[int]) -> Iterator[Edit]:
    """The cuts, with the commas, hyphens, "and" and "a" or "an" that they disturb."""
    tokens, last = parse.tokens, len(parse.tokens) - 1
    gone = gone - {last} if tokens[last].upos == "PUNCT" and tokens[last].text in ".!" else gone
    for token in tokens[:-1]:
        before, after = token.index - 1, token.index + 1
        following = next((own for own in tokens[after:] if own.index not in gone), None)
        opens = all(at in gone for at in range(token.index))
        dangles = after in gone and (not following or following.upos == "PUNCT")
        closes = any(
            own.has("appos", "acl") and own.index in gone and parse.extent(own)[-1] == before
            for own in tokens
        )
        if (token.text == "," and (opens or dangles or closes)) or (
            token.text == "-" and {before, after} & gone
        ):
            gone.add(token.index)
    for token in tokens:
        members = [own for own in parse.children(token, "conj") if own.index not in gone]
        lost = [
            link
            for own in parse.children(token, "conj")
            for link in parse.children(own, "cc")
            if link.index in gone
        ]
        comma = tokens[parse.extent(members[-1]).start] if members else token
        if lost and comma.text == "," and not parse.children(members[-1], "cc"):
            yield Edit(comma.start, comma.end, f" {lost[-1].text}")
    kept = [token for token in tokens if token.index not in gone]
    for token, word in zip(kept, with_articles([own.text.lower() for own in kept]), strict=True):
        if word != token.text.lower():
            yield Edit(token.start, token.end, word.capitalize() if token.text.istitle() else word)
    for start in sorted(at for at in gone if at - 1 not in gone):
        stop = next(at for at in range(start, last + 2) if at not in gone)
        if start and (
            stop > last or tokens[stop].start > tokens[stop - 1].end or tokens[stop].upos == "PUNCT"
        ):
            yield Edit(tokens[start - 1].end, tokens[stop - 1].end)
        else:
            yield Edit(tokens[start].start, tokens[min(stop, last)].start)


def _with(figures: list[Edit], cuts: list[Edit]) -> list[Edit]:
    """The figures put right, and the cuts that leave them alone."""
    apart = (cut for cut in cuts if all(cut.end <= own.start or own.end <= cut.start for own in figures))
    return [*figures, *apart]


def _rewritten(statement: Statement, edits: Sequence[Edit]) -> Rewriting | None:
    """None if an edit falls on words that the claim has from elsewhere."""
    said, new = statement.said.text, statement
    for edit in sorted(edits, reverse=True):
        place = statement.place(edit.start, edit.end)
        if not place or not all(statement.origins[edit.start : edit.end]):
            return None
        start, end = (at - statement.said.start for at in (place.start, place.end))
        said, new = said[:start] + edit.words + said[end:], new.reworded(*edit)
    if statement.said.text[0].isupper():
        said = said[:1].upper() + said[1:]
    whole = said.count('"') % 2 == said.count("**") % 2 == 0 and not re.search(
        r"^\W*$|[,;] *[,;.]|\(\)", said
    )
    return Rewriting(said, replace(new, alternatives=())) if whole and said != statement.said.text else None
