"""Reasons from amounts, comparatives, and order in time."""

from collections.abc import Iterator
from typing import NamedTuple

from explicans.quantities import find_quantities
from explicans.quantities.values import Relation, judge, readings
from explicans.reasoning.explain.findings import Finding, Parsed, Sentence, quoted
from explicans.syntax.lexical_overlap import lemmas
from explicans.text.records import Passage, passage

_AMOUNTS = {
    ("entailment", Relation.HOLDS): "{} falls within {}.",
    ("contradiction", Relation.CLASHES): "Nothing can be both {} and {}.",
    ("neutral", Relation.OPEN): "{} may or may not be {}.",
}


class _Order(NamedTuple):
    words: Passage
    link: str  # "taller than", "before"
    standard: set[str]  # the lemmas of what follows that


def by_amounts(case: Parsed, label: str) -> Finding | None:
    """Where a bound or a period is involved. Two plain numbers need no such reason."""
    premise, hypothesis = case.pair.premise, case.pair.hypothesis
    for claimed in find_quantities(hypothesis):
        alike = [given for given in find_quantities(premise) if readings(claimed, given)]
        if len(alike) != 1:
            continue
        values, relation = readings(claimed, alike[0])[0], judge(claimed, alike[0])
        first = passage(premise, alike[0].start, alike[0].end)
        second = passage(hypothesis, claimed.start, claimed.end)
        plain = all(value.core.low == value.core.high for value in values)
        if plain or values[0].core == values[1].core or second.text.lower() in first.text.lower():
            continue
        bounds = all(own.form == "bound" for own in values)
        nothing_else = lemmas(hypothesis.replace(second.text, ""), True) <= lemmas(premise, True)
        shown = "neutral" if relation is Relation.OPEN and bounds and nothing_else else label
        if (template := _AMOUNTS.get((shown, relation))) and (bounds or shown != "neutral"):
            return Finding(shown, template.format(quoted(first), quoted(second)), first, second)
    return None


def by_threshold(case: Parsed, label: str) -> Finding | None:
    """The premise has a rule with a bound, and then an amount to hold against it."""
    premise, amounts = case.pair.premise, find_quantities(case.pair.premise)
    if label == "neutral" or not case.is_compound or find_quantities(case.pair.hypothesis):
        return None
    if len(amounts) != 2 or not readings(*amounts):
        return None
    bound, amount = sorted(amounts, key=lambda own: own.values[0].form != "bound")
    relation = judge(bound, amount)
    if bound.values[0].form != "bound" or amount.values[0].form == "bound" or relation is Relation.OPEN:
        return None
    first, second = passage(premise, amount.start, amount.end), passage(premise, bound.start, bound.end)
    text = f"{quoted(first)} is {'' if relation is Relation.HOLDS else 'not '}{quoted(second)}, so the rule "
    text += "gives the hypothesis." if label == "entailment" else "tells against the hypothesis."
    return Finding(label, text, first, case.claim.whole)


def by_orders(case: Parsed, label: str) -> Finding | None:
    given = [order for sentence in case.given for order in _orders(sentence)]
    claimed = list(_orders(case.claim))
    if given[1:] and not claimed:
        extremes = [word for word in case.claim.parse.tokens if word.xpos in ("JJS", "RBS")]
        claimed = [_Order(case.claim.word(word), word.text, set()) for word in extremes]
    if not given or len(claimed) != 1:
        return None
    first, order = given[0], claimed[0]
    said, asked = " and ".join(quoted(own.words) for own in given), quoted(order.words)
    new = lemmas(case.pair.hypothesis) - lemmas(case.pair.premise) - lemmas(order.link)
    if len(new) > (0 if label == "neutral" else 1):
        return None
    turned, relinked = not first.standard & order.standard, first.link != order.link
    if len(given) == 2 and first.words.text == given[1].words.text and turned:
        label = "neutral"
        text = f"Each is only said to be {quoted(first.words)}, which does not put the two in order."
    elif label == "neutral" and (given[1:] or turned):
        text = f"The premise gives only {said}, and that does not fix the order that {asked} claims."
    elif label != "neutral" and given[1:]:
        result = "the one" if label == "entailment" else "the reverse of the one"
        text = f"{said} form a chain, and the order that it gives is {result} that {asked} claims."
    elif case.is_compound:
        return None
    elif label == "entailment" and turned and relinked:
        text = f"{asked} is the same order as {said}, seen from the other side."
    elif label == "contradiction" and turned != relinked:
        text = f"The premise has the order {said}, and {asked} reverses it."
    else:
        return None
    return Finding(label, text, first.words, order.words)


def _orders(sentence: Sentence) -> Iterator[_Order]:
    """Such as "taller than Ann" and "before the fair"."""
    parse, amounts = sentence.parse, find_quantities(sentence.parse.text)
    for word in parse.tokens:
        is_link = word.lemma in ("than", "before", "after") and word.has("case", "mark")
        if is_link and not any(own.start <= word.start < own.end for own in amounts):
            standard = parse.tokens[word.head]
            earlier = [own.index for own in parse.tokens[: word.index] if own.xpos in ("JJR", "RBR")]
            asides = [parse.extent(own).start for own in parse.children(standard, "acl:relcl", "conj")]
            start = earlier[-1] if word.lemma == "than" and earlier else word.index
            stop = min([*(at for at in asides if at > word.index), parse.extent(standard).stop])
            link = parse.words_of(range(start, word.index + 1)).lower()
            compared = lemmas(parse.words_of(range(word.index + 1, stop)))
            yield _Order(sentence.passage(range(start, stop)), link, compared)
