"""The least change to a failed claim that its source supports: a value or name replaced, or a phrase cut."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from explicans.realize.deletion import Edit, deletions, is_part_of_name
from explicans.realize.faults import slips
from explicans.reasoning.check.claim_examination import Finding, Opinion, clashes
from explicans.reasoning.check.claims import Statement
from explicans.syntax.factuality import ancestry
from explicans.syntax.parse import Parse, Parser, Token
from explicans.syntax.terms import content_keys
from explicans.text.records import Passage

_LEVELS = (0.9, 0.6, 0.35, 0.15)  # of the worst word's doubt, above which a word is to go
_RIVALS, _MOST = 3, 7


class Rewriting(NamedTuple):
    said: str  # what takes the claim's place in the text
    statement: Statement  # which is to be checked
    by_value: bool = False  # it only puts the source's figures in


def rewritings(finding: Finding, opinion: Opinion, parser: Parser) -> list[Rewriting]:
    """Those that parse without a new fault, the least change first. None has been checked yet."""
    statement = finding.statement
    figures = [_figure(own.hypothesis, own.premise.text) for own in clashes(finding, opinion) if own.premise]
    if statement.bare and not statement.lender:  # the rest is the question's
        said, olds = statement.said.text, [statement.text[own.start : own.end] for own in figures]
        return [
            Rewriting(said.replace(old, own.words), statement.reworded(*own), True)
            for old, own in zip(olds, figures, strict=True)
            if said.count(old) == 1
        ]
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
    worst, *rest = sorted(
        claim.tokens, key=lambda token: (-chances[token.index], not content_keys(token.text))
    )
    rest = [token for token in rest if content_keys(token.text)]
    cuts = [
        deletions(claim, [worst, *(own for own in rest if chances[own.index] >= level * max(chances))])
        for level in _LEVELS
    ]
    changes = [figures, *([swap] for swap in _swaps(claim, worst, evidence)), *cuts]
    changes += [_with(figures, own) for own in cuts if figures]
    found: dict[str, Rewriting] = {}
    for edits in changes:
        if new := _rewritten(statement, edits):
            found.setdefault(new.said, new._replace(by_value=edits is figures))
    parses = parser([own.statement.text for own in found.values()])
    known = set(slips(claim))
    sound = [own for own, parse in zip(found.values(), parses, strict=True) if known.issuperset(slips(parse))]
    return sound[:_MOST]


def _figure(wrong: Passage, right: str) -> Edit:
    """A time's preposition is replaced only by another."""
    old, new = (re.match(r"(?:(?:in|on|at) )?", text, re.IGNORECASE)[0] for text in (wrong.text, right))  # type: ignore[index]
    if old and new and old.lower() != new.lower():
        return Edit(wrong.start, wrong.end, right)
    return Edit(wrong.start + len(old), wrong.end, right[len(new) :])


def _swaps(claim: Parse, worst: Token, evidence: Sequence[Parse]) -> list[Edit]:
    """The source's names for a name, and otherwise its words of that class in a like place."""

    def phrase(parse: Parse, token: Token) -> range:
        if token.upos != "PROPN":
            return range(token.index, token.index + 1)
        top = next(own for own in ancestry(parse, token) if not is_part_of_name(parse, own))
        parts = [top, *(own for own in parse.children(top) if is_part_of_name(parse, own))]
        return range(min(own.index for own in parts), max(own.index for own in parts) + 1)

    def is_like(parse: Parse, token: Token) -> bool:
        if worst.upos in ("PROPN", "NUM") or token.upos in ("PROPN", "NUM"):
            return token.upos == worst.upos and not (token.upos == "PROPN" and token.text.islower())
        return (
            token.xpos == worst.xpos
            and token.deprel == worst.deprel
            and worst.text.islower()
            and ":" not in parse.words
        )

    def shared(parse: Parse, token: Token) -> int:
        return len(_neighbours(parse, phrase(parse, token)) & _neighbours(claim, place))

    place, own = phrase(claim, worst), set(content_keys(claim.text))
    if worst.upos == "PROPN" and worst.has("compound") and not is_part_of_name(claim, worst):
        return []  # "a Kent village" needs a name of one kind, which the parse cannot tell
    rivals = [(parse, token) for parse in evidence for token in parse.tokens if is_like(parse, token)]
    # A name that stands by none of the claim's words would make another claim, and not mend this one.
    rivals = sorted((rival for rival in rivals if shared(*rival)), key=lambda rival: -shared(*rival))
    texts = dict.fromkeys(parse.words_of(phrase(parse, token)) for parse, token in rivals)
    start, end = claim.tokens[place[0]].start, claim.tokens[place[-1]].end
    return [Edit(start, end, text) for text in texts if set(content_keys(text)) - own][:_RIVALS]


def _neighbours(parse: Parse, place: range) -> set[str]:
    """The words that it hangs from, or that hang from it, to two steps up."""
    top = next(token for token in parse.tokens[place.start : place.stop] if token.head not in place)
    near = [*list(ancestry(parse, top))[1:3], *parse.children(top)]
    return {token.lemma.lower() for token in near if token.index not in place and token.upos != "PUNCT"}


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
