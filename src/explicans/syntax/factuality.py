"""What a sentence asserts: nothing under a condition, a report, a hedge or a plan."""

from collections.abc import Iterator
from typing import NamedTuple

from explicans.syntax.clauses import finite_verb, subject_of
from explicans.syntax.coordination import conjuncts, link_before
from explicans.syntax.lexicon import listed, table
from explicans.syntax.parse import ROOT, Parse, Token

IF, UNLESS, ONLY_IF, IFF = "if", "unless", "only if", "if and only if"
CONDITIONS = (IF, UNLESS, ONLY_IF, IFF)
_PHRASES = {"according to": "report", "subject to": "hedge", "pending": "hedge", "in the event of": "hedge"}


class Scope(NamedTuple):
    """`kind` is "outcome" (of a condition), "condition", "report", "hedge" or "plan"; or else "fact" or
    "failure", where the words `under` it are asserted or denied all the same.
    """

    kind: str
    deciding: range
    under: range
    top: Token  # of the clause that it is in


def lead_of(parse: Parse, clause: Token) -> range:
    """The words that introduce a subordinate clause, such as "only if" or "as long as"."""
    start = stop = parse.extent(clause).start
    words = [word.lower() for word in parse.words]
    while stop < clause.index and (
        words[stop] in listed("leading") or parse.tokens[stop].has("mark", "punct")
    ):
        stop += 1
    while start < stop and not words[start].isalpha():
        start += 1
    return range(start - (words[start - 1 : start] in (["only"], ["even"])), stop)


def connective(parse: Parse, clause: Token) -> str:
    """How a clause bears on the one above it: as one of CONDITIONS, or by its first word."""
    lead = " ".join(parse.words[at].lower() for at in lead_of(parse, clause)).removesuffix(" that")
    link = table("connective").get(lead.replace(" ", "_"), lead)
    first = parse.tokens[parse.extent(clause).start]
    inverted = first.has("aux", "cop") and first.text.lower() in ("should", "had", "were")
    if inverted and subject_of(parse, clause):
        return IF  # "should it rain"
    if link == "when":  # of the past it tells what happened, and otherwise what always does
        verb = finite_verb(parse, clause)
        return link if verb and verb.xpos == "VBD" else IF
    return link


def conditions_of(parse: Parse, top: Token) -> list[Token]:
    """With those that hang from its infinitive, as in "is allowed to park if ..."."""
    own = [clause for clause in parse.children(top, "advcl") if connective(parse, clause) in CONDITIONS]
    return own + [clause for inner in parse.children(top, "xcomp") for clause in conditions_of(parse, inner)]


def purpose_of(parse: Parse, top: Token) -> Token | None:
    """What a "must" or a "need" is for, as in "needs a key to enter", wherever the parse hangs it."""
    obliged = top.lemma == "need" or any(own.lemma == "must" for own in parse.children(top, "aux"))
    later = [
        *parse.children(top, "advcl"),
        *(own for noun in (top, *parse.children(top, "obj")) for own in parse.children(noun, "acl")),
    ]
    later += parse.children(top, "xcomp") if parse.children(top, "obj") or top.xpos[0] != "V" else []
    infinitives = (own for own in later if "TO" in (mark.xpos for mark in parse.children(own, "mark")))
    return next((own for own in infinitives if obliged and not subject_of(parse, own)), None)


def ancestry(parse: Parse, token: Token) -> Iterator[Token]:
    """From the word up to the root."""
    yield token
    while token.head != ROOT:
        yield (token := parse.tokens[token.head])


def is_supposed(parse: Parse, token: Token) -> bool:
    """It stands in a condition, or in a clause that narrows a noun."""
    return any(
        own.has("acl") or (own.has("advcl") and connective(parse, own) in CONDITIONS)
        for own in ancestry(parse, token)
    )


def scopes(parse: Parse) -> list[Scope]:
    """Of the main clause and those joined to it, the outermost first."""
    return [scope for top in conjuncts(parse, parse.root) for scope in _scopes(parse, top)]


def own_extent(parse: Parse, top: Token) -> range:
    """A clause, without what is joined on after it: another clause, or a predicate after "but"."""
    extent = parse.extent(top)
    later = [own for own in parse.tokens[top.index + 1 : extent.stop] if own.has("conj")]

    def stands_apart(own: Token) -> bool:
        set_off = "," in parse.words[parse.extent(own).start - 1 :][:2]
        is_clause = bool(subject_of(parse, own)) and (set_off or own.head == top.index)
        return is_clause or (link_before(parse, own) == "but" and own.is_finite)

    starts = [parse.extent(conjunct).start for conjunct in later if stands_apart(conjunct)]
    return range(extent.start, min(starts, default=extent.stop))


def _scopes(parse: Parse, top: Token) -> Iterator[Scope]:
    whole, subject, word = own_extent(parse, top), subject_of(parse, top), range(top.index, top.index + 1)
    for clause in conditions_of(parse, top):
        lead = lead_of(parse, clause) or parse.extent(clause)[:1]
        yield Scope("outcome", lead, whole, top)
        yield Scope("condition", lead, own_extent(parse, clause), clause)
    for child in parse.children(top):
        said = parse.words_of(parse.extent(child)).lower()
        if child.has("advcl") and connective(parse, child) == "even if":
            yield Scope("fact", lead_of(parse, child), whole, top)
        elif child.has("aux", "advmod") and (kind := table("scope").get(child.text.lower())):
            yield Scope(kind, range(child.index, child.index + 1), whole, top)
        elif phrase := next(filter(said.startswith, _PHRASES), None):
            yield Scope(_PHRASES[phrase], parse.extent(child), whole, top)
    kind = "fact" if top.lemma in listed("factive") else table("scope").get(top.lemma)
    if top.text == "going" and any(own.xpos == "VBD" for own in parse.children(top, "aux")):
        kind = "plan"
    denied = any(own.lemma in ("not", "never") for own in parse.children(top, "advmod"))
    for inner in parse.children(top, "ccomp", "xcomp")[:1]:
        leads = {own.lemma for own in parse.children(inner, "mark")}
        if top.lemma == "agree" or leads == {"to"}:  # "agreed that" reports, and "forgot to" is a failure
            kind = table("before_infinitive").get(top.lemma, kind) if leads == {"to"} else "report"
        own_view = kind in ("report", "fact") and subject and subject.lemma.lower() in ("i", "we", "you")
        asks = leads & {"if", "whether"} or parse.tokens[parse.extent(inner).start].xpos.startswith("W")
        is_complement = leads or inner.has("ccomp") or kind == "hedge"
        if kind and is_complement and not (own_view or denied or asks):
            yield Scope(kind, word, whole if inner.has("xcomp") else own_extent(parse, inner), top)
