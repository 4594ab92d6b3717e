"""A claim's quantities against those of its evidence, by value.

A classifier cannot do arithmetic, but it can tell what a figure belongs to. So each quantity that holds by
value is put in the evidence's own words, and the classifier judges the claim that results. A clash is tested
likewise: it is real if the evidence entails the claim with the evidence's figure in its place.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from explicans.text.phrases import GRAMMAR, MINOR, passage, stem
from explicans.text.quantities import find_quantities
from explicans.text.quantities.arithmetic import derived, total
from explicans.text.quantities.values import COUNT, Quantity, Verdict, judge, readings
from explicans.text.records import Ground, Passage

_WINDOW = 30  # words on either side of a quantity that can say what it is of
_BREAKS = {",": 3, "and": 3, "or": 3, "while": 6, "but": 6, "whereas": 6, ";": 6, ".": 10, "!": 10, "?": 10}
_RELATED = 0.3  # the least likeness of context at which two values clash
_RULE = re.compile(
    r"\b(?:must|(?-i:may)|can|cannot|should|shall|if|unless|needs?|requir\w+|allow\w*|permit\w*|eligible|qualif\w+"
    r"|limit\w*|aged|(?:children|people|anyone|those|orders|adults|patients) (?:over|under|above|below))\b",
    re.IGNORECASE,
)
_EVERY = re.compile(r"\b(?:every|each|all|both|(?P<none>no(?! \w+ than)|none|neither))\b(?: of\b)?", re.I)
_SOME = re.compile(r"(?:an?|one|some|at least one)\b|.*\b\w{3,}est\b", re.IGNORECASE)
_TOTAL = re.compile(r"\b(?:total\w*|altogether|together|in all|combined|overall)\b", re.IGNORECASE)
_DENIAL = re.compile(r"(?: not|n[\u2019']t| never)\b(?=[^,;]*$)", re.IGNORECASE)
_LINK = re.compile(r",? (?:and |or )?")

Edit = tuple[int, int, str]


class Reckoning(NamedTuple):
    """`claim` has the evidence's wording for each quantity that holds, and `mended` for each clash as well.

    A ground's `hypothesis` lies in the claim as it was given, and its `premise` in the evidence's source.
    """

    claim: str
    mended: str
    grounds: list[Ground]


@dataclass(frozen=True)
class _Mention:
    quantity: Quantity
    within: Passage

    @property
    def passage(self) -> Passage:
        start, end = self.quantity.start, self.quantity.end
        return Passage(self.within.start + start, self.within.start + end, self.within.text[start:end])

    @cached_property
    def context(self) -> dict[str, float]:
        """The content words about it, each weighed by its nearness. A comma or a stop counts as several."""
        starts, words = _words(self.within.text)
        first, last = bisect_left(starts, self.quantity.start), bisect_right(starts, self.quantity.end - 1)
        weights: dict[str, float] = {}
        # A subject carries over into the clauses after it, but nothing carries back.
        for side, cost in (
            (words[max(first - _WINDOW, 0) : first][::-1], 1),
            (words[last : last + _WINDOW], 4),
        ):
            distance = 0
            for word in side:
                distance += cost * _BREAKS.get(word, 0)
                if word[0].isalpha() and word not in GRAMMAR and word not in MINOR:
                    weights[stem(word)] = max(weights.get(stem(word), 0), 1 / (1 + distance / 6))
                    distance += 1
        return weights

    @property
    def counted(self) -> set[str]:
        """The words that follow it at once, as the noun of a count does."""
        after = re.match(r"(?:[- ][^\W\d]+){1,3}", self.within.text[self.quantity.end :][:60])
        words = re.findall(r"\w+", after[0].lower() if after else "")
        stop = next((at for at, word in enumerate(words) if word in GRAMMAR or word in MINOR), None)
        return set(map(stem, words[:stop]))

    @property
    def is_rule(self) -> bool:
        before = self.within.text[max(self.quantity.start - 80, 0) : self.quantity.end + 40]
        return bool(_RULE.search(before))


class _Finding(NamedTuple):
    relation: str
    given: Passage | None
    edits: list[Edit]


def reckon(claim: str, evidence: Sequence[Passage]) -> Reckoning:
    own = [_Mention(one, passage(claim, 0, len(claim))) for one in find_quantities(claim)]
    if not own:
        return Reckoning(claim, claim, [])
    given = [_Mention(one, part) for part in evidence for one in find_quantities(part.text)]
    worked = [_Mention(one, part) for part in evidence for one in derived(part.text)]
    quoted = [one for one in own if _is_quoted(one, given, evidence)]
    # A figure that the claim quotes is spoken for, and so is no rival to its others.
    taken = {one.quantity.wording.lower() for one in quoted}
    grounds, edits = list[Ground](), {"follows": list[Edit](), "clashes": list[Edit]()}
    for one in own:
        if one in quoted and not _quantifier(one):
            continue
        for found in _findings(one, given, worked, taken):
            grounds.append(Ground(found.relation, found.given, one.passage))
            edits.get(found.relation, []).extend(found.edits)
    reworded = _edited(claim, edits["follows"])
    return Reckoning(reworded, _edited(claim, edits["clashes"] + edits["follows"]), grounds)


def _is_quoted(own: _Mention, given: list[_Mention], evidence: Sequence[Passage]) -> bool:
    """The evidence has its very words, and not merely as a part of another value: "5" of "5 million"."""
    spaced = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", own.quantity.wording)))  # "$ 10, 000" will do
    pattern = re.compile(rf"(?<![\w.,]){spaced}(?!\w|[.,]\d)", re.IGNORECASE)
    for part in evidence:
        for found in pattern.finditer(part.text):
            around = [
                one.quantity
                for one in given
                if one.within is part
                and one.quantity.start < found.end()
                and found.start() < one.quantity.end
            ]
            if not any(one.end > found.end() and one.values[0].kind == COUNT for one in around):
                return True
    return False


def _findings(
    own: _Mention, given: list[_Mention], worked: list[_Mention], taken: set[str]
) -> Iterator[_Finding]:
    """At most one that it follows from, and one that it clashes with."""
    claim, quantity = own.within.text, own.quantity
    likeness = {one: _likeness(own, one) for one in given + worked if readings(quantity, one.quantity)}
    rivals = sorted(likeness, key=lambda one: -likeness[one])
    if not rivals:
        yield _Finding("unsupported", None, [])
        return
    stated = [one for one in rivals if one not in set(worked)] if worked else rivals
    group = _group(stated, likeness) if stated else []
    if len(group) > 1 and (quantifier := _quantifier(own)):
        yield from _for_all(own, group, quantifier)
        return
    adds = len(group) > 1 and _TOTAL.search(claim) and not _TOTAL.search(group[0].within.text)
    if adds and (summed := _total(group)):
        likeness[summed], rivals = likeness[rivals[0]], [summed, *(one for one in rivals if one not in group)]
    verdicts = {one: judge(quantity, one.quantity, own.is_rule or one.is_rule) for one in rivals}
    loose = quantity.values[0].form in ("bound", "range")
    denial = _DENIAL.search(claim, 0, quantity.start) if loose else None
    if denial:  # "does not weigh more than 20 kg" is borne out by "weighs 12 kg"
        flipped = {Verdict.HOLDS: Verdict.CLASHES, Verdict.CLASHES: Verdict.HOLDS}
        verdicts = {
            one: Verdict.OPEN if one.quantity.values[0].edge else flipped.get(verdict, verdict)
            for one, verdict in verdicts.items()
        }
    holder = next((one for one in rivals if verdicts[one] is Verdict.HOLDS), None)
    listed = _list(holder, stated) if holder and loose and not _SOME.match(claim) else []
    if any(verdicts.get(one) is Verdict.CLASHES for one in listed):
        return  # which of the list is meant cannot be told
    undenied = [(*denial.span(), "")] if denial else []
    if holder:
        yield _Finding("follows", holder.passage, [*undenied, _put(own, holder)])
    best = next((one for one in rivals if one is holder or one.quantity.wording.lower() not in taken), None)
    least = max(_RELATED, likeness[holder] + 0.01) if holder else _RELATED
    if best and verdicts[best] is Verdict.CLASHES and likeness[best] >= least:
        yield _Finding("clashes", best.passage, [*undenied, _put(own, best)])


def _likeness(own: _Mention, other: _Mention) -> float:
    """How far they speak of the same thing. Counts of different things are seldom rivals."""
    shared = sum(weight * other.context.get(word, 0) for word, weight in own.context.items())
    shared /= sqrt(max(sum(own.context.values()), 1))
    if readings(own.quantity, other.quantity)[0][0].kind != COUNT:
        return shared + 0.1
    return shared + 0.3 if own.counted & other.counted else shared / 2


def _quantifier(own: _Mention) -> re.Match[str] | None:
    """The "every" or "no" that a bound or a range is said of."""
    if own.quantity.values[0].form == "exact" and not own.quantity.placed:
        return None
    found = _EVERY.search(own.within.text, 0, own.quantity.start)
    return found if found and len(own.within.text[: found.start()].split()) <= 4 else None


def _group(rivals: list[_Mention], likeness: dict[_Mention, float]) -> list[_Mention]:
    """The values that the likeliest is one of: its list, or else all that are nearly as likely."""
    best = rivals[0]
    if len(listed := _list(best, rivals)) > 1:
        return listed

    def alongside(one: _Mention) -> bool:
        start, end = sorted((one.quantity.start, best.quantity.start))
        return one.within is best.within and not re.search(r"[.!?]\s", best.within.text[start:end])

    near = [one for one in rivals if likeness[one] >= likeness[best] / 2 or alongside(one)]
    if best.quantity.values[0].kind == COUNT:
        near = [one for one in near if one is best or not one.counted or one.counted & best.counted]
    return sorted(near, key=lambda one: one.passage.start)


def _list(member: _Mention, mentions: list[_Mention]) -> list[_Mention]:
    """Those that only commas and "and" part from it."""
    ordered = sorted((one for one in mentions if one.within is member.within), key=lambda x: x.quantity.start)
    lists = [ordered[:1]]
    for before, one in pairwise(ordered):
        if not _LINK.fullmatch(member.within.text, before.quantity.end, one.quantity.start):
            lists.append([])
        lists[-1].append(one)
    return next((one for one in lists if member in one), [member])


def _for_all(own: _Mention, group: list[_Mention], quantifier: re.Match[str]) -> Iterator[_Finding]:
    """Arithmetic covers the rest, so the classifier is asked about one of them: "a parcel weighs 12 kg"."""
    wanted, fault = (
        (Verdict.CLASHES, Verdict.HOLDS) if quantifier["none"] else (Verdict.HOLDS, Verdict.CLASHES)
    )
    verdicts = [judge(own.quantity, one.quantity, own.is_rule) for one in group]
    if _DENIAL.search(own.within.text, 0, own.quantity.start) or "not " in own.within.text.lower()[:4]:
        return
    word = quantifier[0].lower()
    some = "one of" if word.endswith(" of") else "one" if word in ("every", "each", "no", "neither") else ""
    rest = own.within.text[quantifier.end() :]
    some = some or ("one of" if re.match(r" (?:the|its|their|his|her)\b", rest) else "one of the")
    singled = (*quantifier.span(), some.capitalize() if quantifier[0][0].isupper() else some)
    if fault in verdicts:
        odd = group[verdicts.index(fault)]
        yield _Finding("clashes", odd.passage, [singled, _put(own, odd)])
    elif set(verdicts) == {wanted}:
        yield _Finding("follows", _whole(group).passage, [singled, _put(own, group[0])])


def _whole(group: list[_Mention]) -> _Mention:
    """From the first of them to the last that its passage has."""
    first = group[0]
    end = max(one.quantity.end for one in group if one.within is first.within)
    return _Mention(replace(first.quantity, end=end), first.within)


def _total(group: list[_Mention]) -> _Mention | None:
    if not (values := total([one.quantity for one in group])):
        return None
    whole, (*others, last) = _whole(group), [one.quantity.wording for one in group]
    wording = f"{', '.join(others)} and {last}"
    return _Mention(replace(whole.quantity, values=values, wording=wording), whole.within)


def _put(own: _Mention, other: _Mention) -> Edit:
    """The edit that puts the other's wording in the place of its own."""
    old, new, claim = own.quantity, other.quantity, own.within.text
    start, end = old.start, old.end
    wording = new.placed if old.placed and old.lead else f"{old.lead} {new.wording}".lstrip()
    if wording.lower().startswith("from ") and claim.endswith((" by ", " for "), 0, start):
        start = claim.rindex(" ", 0, start - 1) + 1
    if wording.isdigit() and claim.startswith((" old", " of age"), end):
        wording += " years"
    end += wording.endswith(".") and claim[end:] == "."
    if not start:
        wording = wording[0].upper() + wording[1:]
    elif wording.split()[0].istitle() and wording[0].isalpha() and (new.lead or not new.placed):
        wording = wording[0].lower() + wording[1:]
    return start, end, wording


def _edited(text: str, edits: list[Edit]) -> str:
    """Of two edits in one place, the first is made."""
    done = len(text) + 1
    for start, end, wording in sorted(edits, key=lambda edit: -edit[0]):
        if end <= done:
            text, done = text[:start] + wording + text[end:], start
    return text


@lru_cache(maxsize=64)
def _words(text: str) -> tuple[list[int], list[str]]:
    found = list(re.finditer(r"\d[\d.,]*\d|\w+|[,;.!?]", text))
    return [one.start() for one in found], [one[0].lower() for one in found]
