"""Faults of grammar that rules can find in a tagged sentence in lower case. Finding none proves nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import takewhile
from operator import eq

from explicans.text import valency
from explicans.text.adjuncts import leads_phrase
from explicans.text.complements import fit_complements
from explicans.text.countability import article_slips
from explicans.text.errors import quoted
from explicans.text.inflection import base_of, classes_of, is_plural
from explicans.text.nominals import SUBORDINATORS, Person, is_quality, person_of, with_articles
from explicans.text.phrases import GRAMMAR, MINOR
from explicans.text.records import Sentence
from explicans.text.verb_group import MODALS, MainClause, Token, pos_of, texts
from explicans.text.words import join_words, word_set

_END = ""
_ARTICLES = word_set("a an the every its their")
_LINKS = word_set("of for to from at with by into in")
_FINITE = word_set("is are was were has does")
_JOINS = word_set("and or but")
_STOPS = frozenset({_END, ",", ";", ")"})
# Each word of the first set cannot be followed by one of the second.
_NEVER = (
    (
        _ARTICLES,
        _ARTICLES | _LINKS | _FINITE | _JOINS | _STOPS | {"that", "this", "which", "be", "if", "when"},
    ),
    (_LINKS - {"in"}, _LINKS - {"at", "in", "by"}),
    (word_set("of at into"), word_set("in by")),
    (_JOINS | {"if", "when", "because", "than"}, _JOINS | _STOPS - {","}),
    (_FINITE | MODALS - {"can", "will", "may"}, _FINITE | {"will", "must"}),
    (frozenset({",", ";"}), _STOPS),
)
_STRANDS = word_set("that which what who whom where how to")  # as in "what it is made of"
_EITHER_NUMBER = word_set("where when bacteria algae plankton offspring species deer fish data")
_CONDITIONS = word_set("if when because although unless")


def faults(sentence: Sentence, like: Sentence | None = None) -> list[str]:
    """`like` is a sentence that it was made from. What the rules find there too is not held against it."""
    found = [*_of_words(sentence), *_of_clause(sentence, like)]
    if like is None or not found:
        return list(dict.fromkeys(found))
    inherited = faults(like)
    return [fault for fault in dict.fromkeys(found) if fault not in inherited]


def _of_words(sentence: Sentence) -> Iterator[str]:
    words = sentence.words
    for at, (word, after) in enumerate(zip(words, [*words[1:], _END], strict=True)):
        letter = word == "a" and at > 0 and words[at - 1] in ("vitamin", "type", "point", "object")
        stranded = word in _LINKS and not _STRANDS.isdisjoint(words[:at]) and after != "to"
        stranded &= _ARTICLES.isdisjoint(words[:at][-2:])
        barred = any(word in first and after in second for first, second in _NEVER)
        dangling = word in _LINKS - {"in", "by"} and after == _END
        if (barred or dangling) and not letter and not stranded:
            yield f"{quoted(after)} cannot follow {quoted(word)}" if after else f"it ends at {quoted(word)}"
        elif word == after and word.isalpha() and word not in ("that", "had", "very"):
            yield f"{quoted(word)} is doubled"
        elif word in ("a", "an", "every", "each") and not letter and (noun := _plural_head(sentence, at)):
            yield f"{quoted(word)} does not go with {quoted(noun)}"
    for word, right in zip(words, with_articles(words), strict=True):
        yield from [f"{quoted(word)} should be {quoted(right)}"] * (word != right)
    for slip in article_slips(words, sentence.roles):
        yield f"{quoted(slip.noun)} {'needs an' if slip.article else 'takes no such'} article"
    if words.count("(") != words.count(")") or any("\ufffd" in word for word in words):
        yield "it has a stray character"
    if max(Counter(zip(words, words[1:], words[2:], words[3:], strict=False)).values(), default=0) > 2:
        yield "it repeats itself"


def _plural_head(sentence: Sentence, article: int) -> str:
    """The word after an article, where that is all of the phrase and can only be plural."""
    noun, after, *_ = [*sentence.words[article + 1 :], _END, _END]
    whole = after in _STOPS | _LINKS | _FINITE or sentence.roles[article + 2] != sentence.roles[article]
    regular = noun.endswith("s") and "NOUN" in classes_of(noun) and is_plural(noun)
    return noun if whole and regular and classes_of(noun[:-1]) | classes_of(noun[:-2]) else ""


def _of_clause(sentence: Sentence, like: Sentence | None) -> Iterator[str]:
    words = sentence.words
    if "V" not in sentence.roles:
        yield from ["it has no verb"] * (not _defines(words))
        return
    clause = MainClause(sentence, pos_of(sentence))
    model = MainClause(like, pos_of(like)) if like and "V" in like.roles else None
    if words[0] in _CONDITIONS and sentence.roles[0] == "O" and not {",", "then"} & set(words):
        yield f"{quoted(words[0])} opens a clause, and no other follows"
    if _defines(words) and clause.verb.base != "mean":  # the tagger has taken a mentioned word for the verb
        return
    yield from filter(None, [(model and _carried_over(sentence, model)) or _misfit(clause)])
    first = clause.chain[0]
    opens = clause.at(first) == 0 and not clause.inverted
    if (not clause.finite and first.text != "to") or (first.text == "be" and not opens):
        yield f"{quoted(first.text)} has no tense"
    elif opens and first.text != first.base and not _defines(words):
        yield f"{quoted(first.text)} has no subject"
    elif clause.subject or opens:
        if model and texts(model.subject) == texts(clause.subject):
            # The given sentence shows the person, unless that is its own slip.
            pos = [token.pos for token in clause.subject]
            if not clause.subject or clause.person != person_of(texts(clause.subject), pos):
                clause.person = model.person
        else:
            clause.person = _sure_person(clause) or clause.person
        written = texts(chain := clause.chain)
        clause.conjugate()
        if texts(chain) != written:
            yield f"{quoted(join_words(written))} should be {quoted(join_words(texts(chain)))}"


def _defines(words: Sequence[str]) -> bool:
    return "means" in words[1:-1]


def _sure_person(clause: MainClause) -> Person | None:
    """None for a name, a word that is only mentioned, a list, or what may be an act: "cows eating hay"."""
    words = texts(clause.subject)
    named = any(not classes_of(word) and word not in GRAMMAR | MINOR for word in words)
    doubtful = any(word.endswith("ing") or word in _EITHER_NUMBER for word in words)
    if not words or named or doubtful or clause.verb.text == "means":
        return None
    return person_of(words, [token.pos for token in clause.subject])


def _misfit(clause: MainClause) -> str:
    """Between the verb and what follows it."""
    verb, rest, phrase = clause.verb.base, clause.tokens[clause.after_verb() :], clause.complement()
    if len(clause.span("V")) > 1 or clause.inverted or clause.sharing:
        return ""
    if clause.passive:
        return (
            f"{quoted(verb)} has no passive"
            if verb in valency.INTRANSITIVE - {"go"} or verb == "have"
            else ""
        )
    if not rest:
        return f"{quoted(verb)} needs something after it" if verb in valency.NEEDS_COMPLEMENT else ""
    first = rest[0].text
    if verb in valency.NEEDS_COMPLEMENT - {"be", "seem", "consist", "mean"} and first in _LINKS - {
        "to",
        "at",
    }:
        return f"{quoted(verb)} needs an object"
    if verb == "be" and first == "into":
        return "'into' cannot follow 'be'"
    if second := _second_verb(phrase) if verb == "be" or verb not in valency.TAKES_CLAUSE else "":
        return f"{quoted(second)} is a second verb, with nothing to join it"
    direct = bool(phrase) and phrase[0] is rest[0] and not leads_phrase(first) and rest[0].pos in ("DT", "NN")
    objectless = verb in valency.INTRANSITIVE - valency.LINKING or verb in valency.NEEDS_PREPOSITION
    objectless |= (
        verb in ("stay", "appear", "seem") and first not in ("a", "an") and "same" not in texts(rest)
    )
    if direct and objectless and not is_quality(texts(phrase), [token.pos for token in phrase]):
        return f"{quoted(verb)} takes no object"
    return ""


def _second_verb(phrase: Sequence[Token]) -> str:
    """As in "is a pond freezes", but not after a joining word, nor in "the hay a cow eats"."""
    for at, token in enumerate(phrase):
        joins = token.text in _STRANDS | _JOINS | SUBORDINATORS | _STOPS | {"as", "than", "(", "/"}
        if joins or (at and token.pos in ("DT", "PRP", "PRP$") and phrase[at - 1].pos == "NN"):
            break
        if token.pos == "VBZ" and at:
            return token.text
    return ""


def _carried_over(sentence: Sentence, like: MainClause) -> str:
    """Where a new verb has what followed the old one. `like` shows what that is, whatever the new roles."""
    clause, at = deepcopy(like), sentence.roles.index("V")
    old_verb, rest = clause.verb.base, texts(clause.tokens[clause.after_verb() :])
    clause.verb.base = base_of(sentence.words[at])
    if clause.verb.base == old_verb:
        return ""
    doubts = fit_complements(clause, old_verb)
    fitted = texts(clause.tokens[clause.after_verb() :])
    shared = len(list(takewhile(bool, map(eq, rest, fitted))))
    opening = rest[:2] if doubts else rest[: shared + 2] if fitted != rest else []
    if not opening or sentence.words[at + 1 :][: len(opening)] != opening:
        return ""
    return doubts[0] if doubts else f"{quoted(clause.verb.base)} does not take {quoted(join_words(opening))}"
