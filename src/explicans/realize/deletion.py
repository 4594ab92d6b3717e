"""A sentence without some of its words: the smallest phrases that hold them and that it can do without."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explicans.realize.inflection import with_articles
from explicans.syntax.factuality import ancestry
from explicans.syntax.lexicon import listed
from explicans.syntax.parse import Parse, Token
from explicans.text.function_words import DENIALS

_OPTIONAL = ("obl", "nmod", "advcl", "amod", "advmod", "appos", "acl", "compound", "nummod", "parataxis")
_KEPT = 0.4  # of a sentence's words, at least


class Edit(NamedTuple):
    """Characters of a text, and what takes their place."""

    start: int
    end: int
    words: str = ""


def deletions(parse: Parse, unwanted: Sequence[Token]) -> list[Edit]:
    """None unless the first of them can go. Any other that cannot stays."""
    extents = []
    for token in unwanted:
        ways = (
            _before_surname(parse, own, unwanted) or _removable(parse, own) for own in ancestry(parse, token)
        )
        extents.append(next(filter(None, ways), range(0)))
    gone = {at for extent in extents for at in extent}
    if not extents[0] or len(gone) > (1 - _KEPT) * len(parse.tokens):
        return []
    return list(_mended_joins(parse, gone))


def is_part_of_name(parse: Parse, token: Token) -> bool:
    return token.has("flat", "compound") and token.upos == parse.tokens[token.head].upos == "PROPN"


def _before_surname(parse: Parse, token: Token, unwanted: Sequence[Token]) -> range | None:
    """A person may go by the last name alone."""
    surname = parse.children(token, "flat")[-1:]
    if token.upos != "PROPN" or not surname or surname[0] in unwanted:
        return None
    titles = [own for own in parse.children(token, "compound", "nmod", "amod") if own.index < token.index]
    is_titled = any(own.index in parse.extent(title) for title in titles for own in unwanted)
    return range(parse.extent(titles[0]).start if is_titled else token.index, surname[0].index)


def _removable(parse: Parse, top: Token) -> range | None:
    extent, head, later = parse.extent(top), parse.tokens[top.head], parse.children(top, "conj")
    if later and not top.has("root", "conj", "compound") and top.upos != "VERB":  # the first of a list
        led = [own.index for own in parse.children(top, "case", "cop", "nsubj", "aux", "mark")]
        second = next(
            own for own in parse.tokens[parse.extent(later[0]).start :] if not own.has("cc", "punct")
        )
        if top.has("nsubj") or parse.children(later[0], "case"):
            return None
        return range(max([extent.start - 1, *led]) + 1, second.index)
    if top.has("conj"):
        is_pair = {"between", "both", "either"} & set(parse.words)
        return None if is_pair or head.has("nsubj", "compound") or head.upos != top.upos else extent
    return extent if top.has(*_OPTIONAL) and not _is_needed(parse, top, head) else None


def _is_needed(parse: Parse, top: Token, head: Token) -> bool:
    if top.lemma in DENIALS or is_part_of_name(parse, top):
        return True
    if head.upos == "VERB":  # its only complement, or the first of several where it has no object
        after = [own for own in parse.children(head) if own.index > head.index and not own.has("punct")]
        is_passive = parse.children(head, "aux:pass") and after[1:]
        return top.has("obl", "advcl") and after[:1] == [top] and not is_passive
    if top.has("nummod"):  # "by seven wickets"
        return not (head.xpos == "NNS" and head.has("nsubj", "obj"))
    if top.has("nmod:poss"):
        return not parse.children(head, "flat")
    # What tells which one is meant: "the fourth round", "a result of the flood", "many of them".
    is_definite = "the" in (own.lemma for own in parse.children(head, "det"))
    completes = "of" in (own.lemma for own in parse.children(top, "case"))
    is_empty = head.upos in ("NUM", "ADJ", "DET", "PRON") or head.lemma in listed("sorts")
    singles_out = "Ord" in top.feats or (is_definite and top.xpos == "JJS")
    return singles_out or completes or (is_empty and top.has("nmod", "acl"))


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
