"""Reasons from a pair's structure: who does what to whom, its quantifiers, its amounts and its orders."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from explicans.quantities import find_quantities
from explicans.quantities.values import Relation, judge, readings
from explicans.realize.splices import clauses_of
from explicans.reasoning.explain.findings import Finding, Parsed, Sentence, quoted
from explicans.syntax.clauses import subject_of
from explicans.syntax.lexicon import listed, table
from explicans.syntax.parse import Parse, Token
from explicans.syntax.phrases import lemmas
from explicans.text.records import Passage, passage

_DOER = "doer"
_MOSTLY = 0.75  # of the hypothesis's words must be the premise's, or its new words are the likelier reason
_AMOUNTS = {
    ("entailment", Relation.HOLDS): "{given} falls within {claimed}.",
    ("contradiction", Relation.CLASHES): "Nothing can be both {given} and {claimed}.",
    ("neutral", Relation.OPEN): "{given} may or may not be {claimed}.",
}
# By the premise's quantifier and the label.
_QUANTIFIERS = {
    ("all", "entailment"): "What is said of {given} holds without exception, and so of {claimed}.",
    ("no", "entailment"): "{given} allows no exception, and so it covers {claimed}.",
    ("all", "contradiction"): "{given} allows no exception, and the hypothesis makes one for {claimed}.",
    ("no", "contradiction"): "{given} allows no exception, and the hypothesis makes one for {claimed}.",
    ("not all", "contradiction"): "{given} means that there is an exception, and {claimed} allows none.",
    ("not all", "entailment"): "{given} means that there is at least one exception, as the hypothesis says.",
    (
        "not all",
        "neutral",
    ): "{given} means only that there is an exception; it does not say how many, or which.",
    ("some", "contradiction"): "{given} means at least one, and {claimed} denies that.",
    (
        "some",
        "neutral",
    ): "{given} does not say which ones, or what is true of the rest, so it need not cover {claimed}.",
    ("most", "entailment"): "{given} means at least some, which is all that {claimed} claims.",
    ("only", "entailment"): "{given} rules out all others, and the hypothesis says no more than that.",
    ("only", "contradiction"): "{given} rules out all others, and the hypothesis lets one in.",
    ("only", "neutral"): "{given} rules out all others; it does not say that it is true of each of them.",
}
# The quantifiers that the hypothesis must then have.
_OTHER_SIDE = {
    ("some", "contradiction"): ("no",),
    ("some", "neutral"): ("all", "most", "no", "not all", ""),
    ("most", "entailment"): ("some",),
    ("not all", "contradiction"): ("all",),
}


def by_roles(case: Parsed, label: str) -> Finding | None:
    claim = case.claim.parse
    for sentence, verb in case.tokens():
        for other in (
            own for own in claim.tokens if own.lemma == verb.lemma and own.xpos[0] == verb.xpos[0] == "V"
        ):
            given, claimed = _arguments(sentence.parse, verb), _arguments(claim, other)
            shared = [role for role in given if role in claimed]
            names = [
                {role: _name(parse, own[role]) for role in shared}
                for parse, own in ((sentence.parse, given), (claim, claimed))
            ]
            for a, b in combinations(shared, 2):
                if (
                    names[0][a] >= names[1][b] != names[1][a]
                    and names[0][b] >= names[1][a]
                    and not names[0][a] >= names[1][a]
                ):
                    if verb.lemma in listed("reciprocal") or (b == "with" and label == "entailment"):
                        return None
                    first, second = _bare(sentence, given[a]), _bare(case.claim, claimed[a])
                    place = (
                        "the one who acts"
                        if a == _DOER
                        else "the one acted on"
                        if a == "object"
                        else f"what follows {quoted(a)}"
                    )
                    text = f"The roles are swapped: with {quoted(verb.text)}, the premise has {quoted(first)} as {place}, and the hypothesis has {quoted(second)}."
                    return Finding(
                        "neutral" if label == "entailment" else label, text, first, second, binding=True
                    )
            kept = (
                _DOER in shared
                and "object" in claimed
                and all(names[0][role] >= names[1][role] for role in shared if role == _DOER)
            )
            if (
                kept
                and label == "entailment"
                and case.covers(sentence.parse.text) >= _MOSTLY
                and _is_passive(sentence.parse, verb) != _is_passive(claim, other)
            ):
                doer, patient = (quoted(_bare(case.claim, claimed[role])) for role in (_DOER, "object"))
                text = (
                    f"One is active and the other passive, but in both {doer} acts and {patient} is acted on."
                )
                return Finding(label, text, sentence.whole, case.claim.whole)
    return None


def _is_passive(parse: Parse, verb: Token) -> bool:
    return any(own.deprel.endswith("pass") for own in parse.children(verb))


def _arguments(parse: Parse, verb: Token) -> dict[str, Token]:
    passive, found = _is_passive(parse, verb), dict[str, Token]()
    for child in parse.children(verb, "nsubj", "obj", "iobj", "obl"):
        case = " ".join(own.text.lower() for own in parse.children(child, "case"))
        acts = case == "by" if passive else child.has("nsubj")
        found.setdefault(_DOER if acts else "to" if child.has("iobj") else case or "object", child)
    return found


def _name(parse: Parse, noun: Token) -> set[str]:
    return {noun.lemma.lower(), *(own.text.lower() for own in parse.children(noun, "amod", "compound"))}


def _bare(sentence: Sentence, noun: Token) -> Passage:
    """The noun with the words before it, but for a preposition."""
    before = [
        own.index for own in sentence.parse.children(noun, "det", "amod", "compound", "nmod:poss", "flat")
    ]
    first = (
        min(sentence.parse.extent(sentence.parse.tokens[at]).start for at in before) if before else noun.index
    )
    return sentence.passage(range(min(first, noun.index), max([noun.index, *before]) + 1))


def by_amounts(case: Parsed, label: str) -> Finding | None:
    """Where a bound or a period is involved. Two plain numbers need no such reason."""
    premise, hypothesis = case.pair.premise, case.pair.hypothesis
    for claimed in find_quantities(hypothesis):
        alike = [given for given in find_quantities(premise) if readings(claimed, given)]
        cores = [own.core for own in readings(claimed, alike[0])[0]] if len(alike) == 1 else []
        if any(low != high for low, high in cores) and cores[0] != cores[1]:
            sides = (
                passage(premise, alike[0].start, alike[0].end),
                passage(hypothesis, claimed.start, claimed.end),
            )
            relation = judge(claimed, alike[0])
            around = [
                lemmas(text[: own.start] + text[own.end :], True)
                for text, own in zip((premise, hypothesis), sides, strict=True)
            ]
            bounds = all(own.form == "bound" for own in readings(claimed, alike[0])[0])
            label = "neutral" if relation is Relation.OPEN and bounds and around[0] >= around[1] else label
            template = _AMOUNTS.get((label, relation))
            if (
                template
                and (bounds or label != "neutral")
                and sides[1].text.lower() not in sides[0].text.lower()
            ):
                return Finding(
                    label,
                    template.format(given=quoted(sides[0]), claimed=quoted(sides[1])),
                    *sides,
                    binding=True,
                )
    return None


def by_quantifiers(case: Parsed, label: str) -> Finding | None:
    claim, own = case.claim, subject_of(case.claim.parse, case.claim.parse.root)
    for sentence in case.given if own else ():
        parse, subject = sentence.parse, subject_of(sentence.parse, sentence.parse.root)
        for word in (word for word in parse.tokens if word.lemma == "except" and label != "neutral"):
            exception = parse.tokens[word.head]
            if lemmas(exception.text) & lemmas(claim.parse.text):
                text = (
                    f"{quoted(sentence.phrase(exception))} takes that one out of what is said of the rest, "
                )
                text += (
                    "as the hypothesis says."
                    if label == "entailment"
                    else "and the hypothesis puts it back in."
                )
                return Finding(label, text, sentence.phrase(exception), claim.whole)
        if not (subject and own) or case.covers(parse.text) < (_MOSTLY if label == "neutral" else 0.5):
            continue
        given, claimed = sentence.phrase(subject), claim.phrase(own)
        kind, other = _quantifier(given.text), _quantifier(claimed.text)
        template = _QUANTIFIERS.get((kind, label)) or _QUANTIFIERS.get((kind.replace("most", "some"), label))
        turned = subject.lemma in lemmas(claim.parse.text) - lemmas(
            claimed.text
        ) and parse.root.lemma in lemmas(claimed.text)
        if kind == other == "all" and turned:
            text = (
                f"The hypothesis turns it round: what is true of {quoted(given)} may be true of others too."
            )
            return Finding("neutral", text, given, claimed, binding=True)
        if not template or (kind == other and lemmas(given.text) >= lemmas(claimed.text)):
            continue
        # The hypothesis must say the same thing, of some of the same ones or of another.
        same_things = bool((lemmas(given.text) & lemmas(claimed.text)) - set(table("quantifier")))
        same_predicate = parse.root.lemma == claim.parse.root.lemma or bool(
            other and same_things and kind != other
        )
        wanted = _OTHER_SIDE.get((kind.replace("most", "some") if label != "entailment" else kind, label))
        counted = parse.children(subject, "nummod") or subject.lemma == "few"
        if (
            same_predicate
            and not counted
            and (same_things or kind in ("only", "all", "no"))
            and (not wanted or other in wanted)
            and (other or lemmas(claimed.text) - lemmas(given.text))
        ):
            return Finding(
                label, template.format(given=quoted(given), claimed=quoted(claimed)), given, claimed
            )
    return None


def _quantifier(phrase: str) -> str:
    first, *rest = phrase.lower().split()
    if first == "not" and table("quantifier").get("".join(rest[:1])) == "all":
        return "not all"
    return (
        first
        if first == "only"
        else ""
        if first in ("a", "an", "another", "those")
        else table("quantifier").get(first, "").replace("any", "all")
    )


def by_orders(case: Parsed, label: str) -> Finding | None:
    given, claimed = [own for sentence in case.given for own in _orders(sentence)], list(_orders(case.claim))
    if not given or len(claimed) != 1:
        return None
    (order,), said, asked = (
        claimed,
        " and ".join(quoted(own.words) for own in given),
        quoted(claimed[0].words),
    )
    new = lemmas(case.pair.hypothesis) - lemmas(case.pair.premise) - lemmas(order.link)
    if len(new) > (label != "neutral"):
        return None
    first, last = given[0], given[-1]
    if len(given) == 2 and first.words.text == last.words.text and not first.standard & order.standard:
        text = f"Each is only said to be {quoted(first.words)}, which does not put the two of them in order."
        return Finding("neutral", text, first.words, order.words, binding=True)
    turned, relinked = not first.standard & order.standard, first.link != order.link
    if label == "neutral" and (given[1:] or turned):
        text = f"The premise gives only {said}, and that does not fix the order that {asked} claims."
    elif label != "neutral" and given[1:]:
        result = "the one" if label == "entailment" else "the reverse of the one"
        text = f"{said} form a chain, and the order that it gives is {result} that {asked} claims."
    elif len(clauses_of(case.given[0].parse)) + len(case.given) > 2:
        return None
    elif label == "entailment" and turned and relinked:
        text = f"{asked} is the same order as {said}, seen from the other side."
    elif label == "contradiction" and turned != relinked:
        text = f"The premise has the order {said}, and {asked} reverses it."
    else:
        return None
    return Finding(label, text, first.words, order.words)


class _Order(NamedTuple):
    words: Passage
    link: str  # "taller than", "before"
    standard: set[str]  # the lemmas of what follows that


def _orders(sentence: Sentence) -> Iterator[_Order]:
    """Such as "taller than Ann" and "before the fair"."""
    parse, amounts = sentence.parse, find_quantities(sentence.parse.text)
    for word in parse.tokens:
        is_link = word.lemma in ("than", "before", "after") and word.has("case", "mark")
        if is_link and not any(own.start <= word.start < own.end for own in amounts):
            earlier = [own.index for own in parse.tokens[: word.index] if own.xpos in ("JJR", "RBR")]
            standard = parse.tokens[word.head]
            asides = [parse.extent(own).start for own in parse.children(standard, "acl:relcl", "conj")]
            start = earlier[-1] if word.lemma == "than" and earlier else word.index
            stop = min([*(at for at in asides if at > word.index), parse.extent(standard).stop])
            link, after = (
                parse.words_of(own).lower()
                for own in (range(start, word.index + 1), range(word.index + 1, stop))
            )
            yield _Order(sentence.passage(range(start, stop)), link, lemmas(after))
