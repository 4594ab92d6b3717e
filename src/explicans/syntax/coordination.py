"""What "and", "or" and "nor" join. The tree gives the conjuncts, and the links their grouping."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from explicans.syntax.parse import Parse, Token

_OPENERS = ("either", "neither", "both")

Grouping: TypeAlias = "Token | Group"


class Group(NamedTuple):
    """`link` is "and", "or", "nor" (none of them), or "" where the sentence leaves the grouping open."""

    link: str
    parts: tuple[Grouping, ...]


def conjuncts(parse: Parse, first: Token) -> list[Token]:
    later = [own for child in parse.children(first, "conj") for own in conjuncts(parse, child)]
    return sorted([first, *later], key=lambda token: token.index)


def link_before(parse: Parse, conjunct: Token) -> str:
    """ "and", "or", "nor" or "but"; or "" after a bare comma."""
    words = [own.lemma.lower() for own in parse.children(conjunct, "cc") if own.text.lower() not in _OPENERS]
    return {"&": "and", "as": "and", "yet": "but", "plus": "and"}.get(words[0], words[0]) if words else ""


def opener(parse: Parse, conjunct: Token) -> str:
    """ "either", "neither" or "both", or ""."""
    words = (own.text.lower() for own in parse.children(conjunct, "cc"))
    return next((word for word in words if word in _OPENERS), "")


def grouping(parse: Parse, members: Sequence[Token]) -> Grouping:
    if len(members) == 1:
        return members[0]
    links = [link_before(parse, member).replace("but", "and") for member in members[1:]]
    for at in reversed(range(len(links))):  # in "a, b or c" the comma is an "or"
        links[at] = links[at] or "".join(links[at + 1 : at + 2]) or "and"
    link = links[0] if len(set(links)) == 1 else _widest(parse, members, links)
    if link not in links or link not in ("and", "or", "nor"):
        return Group("", ())
    cuts = [0, *(at for at, own in enumerate(links, 1) if own == link), len(members)]
    first, *others = (grouping(parse, members[start:stop]) for start, stop in pairwise(cuts))
    if link == "nor" and opener(parse, members[0]) != "neither":  # "it is not red, nor is it round"
        return Group("and", (first, Group("nor", tuple(others))))
    return Group(link, (first, *others))


def _widest(parse: Parse, members: Sequence[Token], links: Sequence[str]) -> str:
    """Of several kinds of link, the one after a comma, before an opener, or that "either" announces."""
    pairs = list(zip(members[1:], links, strict=True))
    commas = {
        link for own, link in pairs for cc in parse.children(own, "cc") if parse.words[cc.index - 1] == ","
    }
    opened = {link for own, link in pairs if opener(parse, own)}
    announced = {"or"} if opener(parse, members[0]) == "either" else set()
    contrasted = {"and" for own, _ in pairs if link_before(parse, own) == "but"}
    return next((min(own) for own in (commas, opened, announced, contrasted) if len(own) == 1), "")


def with_whole_pairs(parse: Parse) -> Parse:
    """ "Between the sun" is no phrase, so an "and" straight after it is its own."""
    tokens = list(parse.tokens)
    for word in (own for own in parse.tokens if own.lemma == "between" and own.has("case")):
        noun = tokens[word.head]
        link = next(iter(tokens[parse.extent(noun).stop :]), word)
        is_alone = not (noun.xpos.endswith("S") or noun.xpos == "PRP" or parse.children(noun, "conj"))
        if (
            is_alone
            and link.lemma == "and"
            and link.head > link.index
            and tokens[link.head].has("conj")
            and tokens[link.head].xpos[0] == "N"
            and noun.index not in parse.extent(tokens[link.head])  # or the tree would have a cycle
        ):
            tokens[link.head] = replace(tokens[link.head], head=noun.index)
            parse = replace(parse, tokens=tuple(tokens))
    return parse
