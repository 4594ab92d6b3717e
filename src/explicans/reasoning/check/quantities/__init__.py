"""A claim's quantities against those of its evidence, by value.

A classifier cannot do arithmetic, but it can tell what a figure belongs to. So each quantity that holds by
value is put in the evidence's own words, and the classifier judges the claim that results. A clash is tested
likewise: it is real if the evidence entails the claim with the evidence's figure in its place.
A quantity that no value in the evidence could bear out is "unsupported".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from explicans.quantities import find_quantities
from explicans.quantities.arithmetic import derived, total
from explicans.quantities.units import TIME
from explicans.quantities.values import COUNT, Quantity, Relation, figure, judge, readings
from explicans.reasoning.check.quantities.mentions import (
    Mention,
    group_of,
    is_threshold,
    likeness,
    list_of,
    together,
    top_of,
)
from explicans.syntax.parse import Parser
from explicans.text.records import Ground, Passage, passage

_RELATED = 0.25  # the least likeness at which two values clash
_EVERY = re.compile(
    r"(?:(?<!not )\b(?:every|each|all|both)|^(?P<none>no(?! \w+ than)|none|neither))(?: of)?(?= \w)",
    re.IGNORECASE,
)
_SOME = re.compile(r"(?:an?|one|some|at least one)\b", re.IGNORECASE)
_EXTREME = re.compile(
    r"\bthe (?:(?P<most>highest|largest|biggest|longest|tallest|heaviest|hottest|warmest|latest"
    r"|most expensive)|lowest|smallest|shortest|lightest|coldest|cheapest|earliest)\b",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"\b(?:total\w*|altogether|together|in all|combined|overall)\b", re.IGNORECASE)
_BY = re.compile(r"\b(?:by|up|down|rose|fell|grew|dropped|[a-z]{2}creased?|rise|fall|drop)(?: of)? $")
_CHANGE = re.compile(r" (?:more|less|fewer|higher|lower|[a-z]{2}crease|rise|fall|drop|cut)\b")
_FLIPPED = {Relation.HOLDS: Relation.CLASHES, Relation.CLASHES: Relation.HOLDS, Relation.OPEN: Relation.OPEN}

Edit = tuple[int, int, str]


class Reckoning(NamedTuple):
    """`claim` has the evidence's wording for each quantity that holds, and `mended` for each clash as well.

    A ground's `hypothesis` lies in the claim as it was given, and its `premise` in the evidence's source.
    """

    claim: str
    mended: str
    grounds: list[Ground]


class _Finding(NamedTuple):
    ground: Ground
    edits: list[Edit]


def reckon(claim: str, evidence: Sequence[Passage], parser: Parser) -> Reckoning:
    whole = passage(claim, 0, len(claim))
    own = [Mention(one, whole) for one in find_quantities(claim)]
    if not own:
        return Reckoning(claim, claim, [])
    stated = [Mention(one, part) for part in evidence for one in find_quantities(part.text)]
    worked = [Mention(one, part) for part in evidence for one in derived(part.text)]
    quoted = [one for one in own if _is_quoted(one, stated, evidence)]
    # A figure that the claim quotes is spoken for, and so clashes with none of its others.
    taken = {one.quantity.wording.lower() for one in quoted}
    findings = list[_Finding]()
    for one in reversed(own):  # "two of the bids" is settled with the bound that follows it
        settled = any(
            start <= one.quantity.start < end for found in findings for start, end, _ in found.edits
        )
        rivals = _rivals(one, stated)
        if settled:
            continue
        if (found := _quantified(one, own[0], rivals, one in quoted)) is not None:
            findings[:0] = found
        elif one not in quoted:
            findings[:0] = _under_threshold(one, rivals, parser) or _single(one, rivals, worked, taken)

    def edits(relation: str) -> list[Edit]:
        return [edit for one in findings if one.ground.relation == relation for edit in one.edits]

    reworded, mended = _edited(claim, edits("follows")), _edited(claim, edits("clashes") + edits("follows"))
    return Reckoning(reworded, mended, [one.ground for one in findings])


def _is_quoted(own: Mention, stated: list[Mention], evidence: Sequence[Passage]) -> bool:
    """The evidence has its very words, and not as a part of another number, as "5 million" has "5"."""
    words = own.quantity.wording if own.quantity.placed else own.passage.text
    spaced = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", words)))  # "$ 10, 000" will do
    pattern = re.compile(rf"(?<![\w.,]){spaced}(?!\w|[.,]\d| (?:hundred|thousand|\w+illion))", re.IGNORECASE)
    if words in own.quantity.wording[:-1]:  # the "12" of "12 and 14 kg"
        return any(one.quantity.wording == own.quantity.wording for one in stated)
    # Nor as a part of another quantity: "5 mg/kg" has "5 mg", and "-20 °C" has "20 °C".
    others = [one for one in stated if one.quantity.values[0].form == "exact" and not one.quantity.placed]
    others = [one for one in others if judge(own.quantity, one.quantity) is not Relation.HOLDS]
    for part in evidence:
        around = [one.quantity for one in others if one.within is part and one.passage.text != words]
        for start, end in (found.span() for found in pattern.finditer(part.text)):
            if not any(one.start <= start and end <= one.end for one in around):
                return True
    # A range whose ends are both stated, as in "it grew between 2010 and 2020", is not a guess at either.
    ends = {
        end for one in stated for value in one.quantity.values[:1] for end in value.core if not one.is_loose
    }
    return own.quantity.values[0].form == "range" and set(own.quantity.values[0].core) <= ends


def _rivals(own: Mention, others: Sequence[Mention]) -> dict[Mention, float]:
    return {one: likeness(own, one) for one in others if readings(own.quantity, one.quantity)}


def _quantified(
    own: Mention, first: Mention, rivals: dict[Mention, float], quoted: bool
) -> list[_Finding] | None:
    """For what is said of "every", "no", "two of" or "the highest" of several values; else None.

    Arithmetic covers them all, so the classifier is asked about one: "at least one parcel weighs 12 kg".
    """
    claim, group = own.within.text, group_of(rivals) if rivals else []
    if len(group) < 2 or any(one.is_loose for one in group) or own.denial or _TOTAL.search(claim):
        return None
    verdicts = [judge(own.quantity, one.quantity) for one in group]
    # "Each tablet has 500 mg" is one figure for all, as is any that the evidence states of them.
    spread = (own.quantity.values[0].form != "exact" or own.quantity.placed) and (own.is_loose or not quoted)
    counts = not first.quantity.start and first.quantity.values[0].kind == COUNT
    if (found := _EXTREME.search(claim)) and _is_unranked(group):
        sizes = [one.quantity.values[0].core.low for one in group]
        at = sizes.index((max if found["most"] else min)(sizes))
        span, singled, holds, shown = (
            found.span(),
            "at least one",
            verdicts[at] is Relation.HOLDS,
            [group[at]],
        )
    elif spread and counts and first is not own and first.after.startswith(" of "):
        count = Quantity(0, 0, (figure(verdicts.count(Relation.HOLDS), 1),), "")
        span, singled, shown = (0, first.quantity.end), "at least one", group
        holds = judge(first.quantity, count) is Relation.HOLDS
    elif spread and (found := _EVERY.search(claim)):
        fault = Relation.HOLDS if found["none"] else Relation.CLASHES
        span, singled, holds = found.span(), _one_of(found), fault not in verdicts
        shown = group if holds else [group[verdicts.index(fault)]]
    else:
        return None
    if Relation.OPEN in verdicts:
        return []
    ground = Ground("follows" if holds else "clashes", together(shown).passage, own.passage)
    return [_Finding(ground, [(*span, singled if span[0] else singled.capitalize()), _put(own, shown[0])])]


def _is_unranked(group: list[Mention]) -> bool:
    """They are listed in one sentence, which does not itself say which is the most."""
    ranks = re.search(r"\b(?:the|its|their) (?:\w+est|most|least|top|peak)\b", group[0].within.text.lower())
    return not ranks and all(one.shares_sentence(group[0]) for one in group)


def _one_of(every: re.Match[str]) -> str:
    rest = every.string[every.end() :]
    if re.match(r" (?:the|these|those|its|their|his|her|them)\b", rest):
        return "at least one of"
    return "at least one of the" if any(one.start == 1 for one in find_quantities(rest)) else "at least one"


def _under_threshold(own: Mention, rivals: dict[Mention, float], parser: Parser) -> list[_Finding]:
    """A case that meets a rule's bound is put as the rule puts it: "a $150 order" is "an order over $100"."""
    best = max(rivals, key=lambda one: rivals[one], default=None)
    if own.is_loose or not best or not best.is_loose:
        return []
    met = (one for one in rivals if one.is_loose and judge(one.quantity, own.quantity) is Relation.HOLDS)
    for rule in sorted(met, key=lambda one: -rivals[one]):
        if is_threshold(rule, parser):
            return [_Finding(Ground("follows", rule.passage, own.passage), _restricted(own, rule, parser))]
    return []


def _restricted(own: Mention, rule: Mention, parser: Parser) -> list[Edit]:
    """A bound cannot stand before a noun, so it goes after it."""
    (parse,) = parser([own.within.text])
    top = top_of(own, parse)
    noun = parse.tokens[top.head] if top.has("compound", "amod", "nummod") else None
    if not noun or noun.start < own.quantity.end or noun.upos != "NOUN":
        return [_put(own, rule)]
    end = next(
        (
            word.end
            for word in parse.tokens
            if word.start >= own.quantity.end and word.head == noun.index and word.text == "old"
        ),
        own.quantity.end,
    )
    return [(own.quantity.start, end + 1, ""), (noun.end, noun.end, f" of {rule.quantity.wording}")]


def _single(
    own: Mention, stated: dict[Mention, float], worked: list[Mention], taken: set[str]
) -> Iterator[_Finding]:
    """At most one value that it follows from, and one that it clashes with."""
    rivals = _with_arithmetic(own, stated, worked)
    ranked = sorted(rivals, key=lambda one: -rivals[one])
    verdicts = {one: _verdict(own, one) for one in ranked}
    holder = next((one for one in ranked if verdicts[one] is Relation.HOLDS), None)
    if holder:
        some = _SOME.match(own.within.text)
        listed = list_of(holder, ranked) if own.is_loose and not some else [holder]
        if any(verdicts[one] is not Relation.HOLDS for one in listed):
            return  # which of the list is meant cannot be told
        given = together(listed) if len(listed) > 1 else holder
        yield _found("follows", own, given)
        if some and len(list_of(holder, ranked)) > 1:
            return
    best = next((one for one in ranked if one is holder or one.quantity.wording.lower() not in taken), None)
    least = max(_RELATED, rivals[holder] + 0.01) if holder else _RELATED
    if best and verdicts[best] is Relation.CLASHES and rivals[best] >= least:
        yield _found("clashes", own, best)
    elif set(verdicts.values()) <= {Relation.CLASHES} and not own.denial:
        yield _Finding(Ground("unsupported", None, own.passage), [])


def _found(relation: str, own: Mention, other: Mention) -> _Finding:
    undenied = [(*denial.span(), "")] if (denial := _turned(own, other)) else []
    return _Finding(Ground(relation, other.passage, own.passage), [*undenied, _put(own, other)])


def _verdict(own: Mention, other: Mention) -> Relation:
    # "Ranged from 4 to 9" states its ends, so it is not borne out by what lies between them.
    ends = own.passage.text.startswith("from ") and not other.is_loose
    if ends or (other.is_loose and (own.denial or other.denial)):
        return Relation.OPEN
    verdict = judge(own.quantity, other.quantity, own.is_rule or other.is_rule)
    if _turned(own, other):
        return _FLIPPED[verdict]
    return Relation.OPEN if own.denial and not other.denial and verdict is Relation.CLASHES else verdict


def _turned(own: Mention, other: Mention) -> re.Match[str] | None:
    """The claim's denial, if it is of the value: "weighs 12 kg" bears out "does not weigh over 20 kg".

    That someone won in 1994 does not bear out that they did not in 1990.
    """
    denial = None if other.denial else own.denial
    direct = denial and not own.quantity.placed and len(denial["between"].split()) <= 1
    return denial if own.is_loose or direct else None


def _with_arithmetic(
    own: Mention, stated: dict[Mention, float], worked: list[Mention]
) -> dict[Mention, float]:
    """The stated rivals, and any sum, share or change of them that the claim may be about."""
    claim, top = own.within.text, max(stated.values(), default=0)
    changes = bool(
        _BY.search(own.before) or _CHANGE.match(own.after) or own.quantity.lead in ("rose", "fell")
    )
    lasts = own.quantity.values[0].kind == TIME
    usable = [one for one in worked if changes or lasts or not one.quantity.wording.startswith("from ")]
    rivals = stated | {one: alike + 0.3 * changes for one, alike in _rivals(own, usable).items()}
    if not stated:
        return rivals
    group = group_of(stated)
    source = group[0].within.text.lower()
    adds = bool(_TOTAL.search(claim)) and not _TOTAL.search(source)
    parts = group if len(group) > 1 else [one for one in stated if one.shares_sentence(group[0])]
    if len(parts) > 1 and (values := total([one.quantity for one in parts])):
        whole = together(parts)
        summed = Mention(replace(whole.quantity, values=values), whole.within)
        exact = (
            own.quantity.values[0].form == "exact" and judge(own.quantity, summed.quantity) is Relation.HOLDS
        )
        if adds or exact:
            added = set(parts)
            return {summed: top} | {one: alike for one, alike in rivals.items() if one not in added}
    return rivals


def _put(own: Mention, other: Mention) -> Edit:
    """The edit that puts the other's wording in the place of its own, and mends the joins."""
    old, new, claim = own.quantity, other.quantity, own.within.text
    start, end = old.start, old.end
    wording = new.placed if old.placed and old.lead else f"{old.lead} {new.wording}".lstrip()
    if wording.startswith("from "):
        if new.placed and own.after.startswith((" after", " later")):  # "12 years later" is "in 1999"
            wording, end = new.placed, end + len(" later") * own.after.startswith(" later")
        elif own.before.endswith((" by ", " for ")):
            start = claim.rindex(" ", 0, start - 1) + 1
    elif " of " in wording and (whole := re.match(r"(?: of)?(?: (?:the|its|their)\b)?", own.after)):
        end += whole.end() * bool(re.search(r" of (?:the|its|their) \S+$", wording))  # "30 of the 120 of the"
    if wording.isdigit() and own.after.startswith((" old", " of age")):
        wording += " years"
    end += wording.endswith(".") and claim[end:] == "."
    if not start:
        wording = wording[0].upper() + wording[1:]
    elif wording.split()[0].istitle() and wording[0].isalpha() and (new.lead or not new.placed):
        wording = wording[0].lower() + wording[1:]
    return start, end, wording


def _edited(text: str, edits: list[Edit]) -> str:
    """Of two edits in one place, the first is made."""
    done = len(text)
    for start, end, wording in sorted(edits, key=lambda edit: -edit[0]):
        if end <= done:
            text, done = text[:start] + wording + text[end:], start
    return text
