"""Misuses of a rule that the verifier often overlooks, and that the premises' parses show."""

from collections import Counter
from collections.abc import Sequence

from explicans.reasoning.conclude.links import terms, words_of
from explicans.syntax.clauses import subject_of
from explicans.syntax.conditions import (
    condition_of,
    conjuncts,
    content,
    membership_of,
    necessity_of,
    restriction_of,
)
from explicans.syntax.lexicon import lemma
from explicans.syntax.parse import Parse, Parser
from explicans.text.function_words import DENIALS, word_set
from explicans.text.words import plain_sentence

_HOLDING = "contains made includes consists full filled"  # these meet no condition
_HEDGES = word_set("if when can may might could would by")
_ABSTRACT = word_set("something things")  # such a rule is met in quite other words
_NEEDING = word_set("only if when unless must need require necessary use help")


def fallacy(premises: Sequence[str], text: str, parser: Parser) -> str:
    """In words that a user can check against the premises, or "" if none is found."""
    parses = parser(premises)
    for at, rule in enumerate(parses):
        others = [*parses[:at], *parses[at + 1 :]]
        if condition := _unmet_condition(rule, others, text):
            return f"no premise meets the condition {plain_sentence(condition)!r}"
        if member := _denied_member(rule, others, text):
            return f"{restriction_of(rule)!r} rules nothing out for {plain_sentence(member)!r}"
        if needed := _only_necessary(rule, others, text):
            return f"a premise makes {plain_sentence(needed)!r} necessary, and none makes it enough"
    return ""


def _unmet_condition(rule: Parse, others: Sequence[Parse], text: str) -> str:
    """One that the step passes over while it uses the rule.

    A premise may meet a condition in other words, so this is silent if any has a word to spare.
    """
    if not (clause := condition_of(rule)):
        return ""
    stated, drawn = Counter(terms(rule.text)), set(terms(text))
    given = Counter(term for other in others for term in set(terms(other.text)))
    if {term for term, count in given.items() if count == 1}.difference(stated, drawn, terms(_HOLDING)):
        return ""
    parts = {part: {term for term in terms(part) if stated[term] == 1} for part in conjuncts(rule, clause)}
    unmet = [part for part, own in parts.items() if own and own.isdisjoint({*given, *drawn})]
    outcome = stated.keys() - set(terms(rule.words_of(rule.extent(clause)))) - given.keys()
    hedged = _HEDGES.intersection(words_of(text)) or _ABSTRACT.intersection(words_of(rule.text))
    asserted = outcome and outcome <= drawn and clause.has("advcl") and not hedged
    return unmet[0] if unmet and (asserted or any(own & given.keys() for own in parts.values())) else ""


def _denied_member(rule: Parse, others: Sequence[Parse], text: str) -> str:
    """A denial drawn from "only" or "not all", of something that another premise puts among its subject."""
    word, subject = restriction_of(rule), subject_of(rule, rule.root)
    if not (word and subject and _denies(text)) or (word == "only" and _denies(rule.text)):
        return ""
    among = terms(rule.words_of(content(rule, subject)))
    for member, kind in filter(None, map(membership_of, others)):
        if among and terms(kind) == among and terms(member) and set(terms(member)) <= set(terms(text)):
            return member
    return ""


def _only_necessary(rule: Parse, others: Sequence[Parse], text: str) -> str:
    """A necessary condition that is met, where the step goes on to assert what it is necessary for."""
    facts, words = " ".join(other.text for other in others), necessity_of(rule)
    # To need a thing is not to have it.
    if not words or _denies(text) or _NEEDING.intersection(map(lemma, words_of(f"{text} {facts}"))):
        return ""
    need, given, drawn = (set(terms(own)) for own in (rule.words_of(words), facts, text))
    goal = set(terms(rule.text)) - need - set(terms(" ".join(_NEEDING)))
    is_misused = need and need <= given and goal - given and goal - given <= drawn <= goal | given - need
    return rule.words_of(words) if is_misused else ""


def _denies(text: str) -> bool:
    return not DENIALS.isdisjoint(words_of(text))
