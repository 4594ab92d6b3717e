"""A question, taken apart so that it can be said as a statement with an answer in its place."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from explicans.syntax.clauses import finite_verb
from explicans.syntax.factuality import ancestry
from explicans.syntax.parse import Parse, Token

Tokens = Sequence[Token]


@dataclass(frozen=True)
class Question:
    """ "In 1921, for whom did Marie build it?" is an `opening`, a `preposition`, the phrase that `asks`, an
    `auxiliary`, a `subject` and a `predicate`. The answer belongs before the predicate's word `gap`.

    Nothing asks in a question of yes or no. Where the words are in a statement's order, all that follows the
    phrase is the predicate.
    """

    parse: Parse
    opening: Tokens
    preposition: Tokens
    asks: Tokens
    auxiliary: Token | None
    subject: Tokens
    predicate: Tokens
    gap: int = 0
    is_adverbial: bool = False  # it asks for no subject or object, and has no preposition for its answer


def read_question(parse: Parse) -> Question | None:
    """None for two questions in one, or for what is no question of a known form."""
    tokens, top = list(parse.tokens), parse.root
    while tokens and tokens[-1].upos == "PUNCT" and tokens[-1].text in "?.!":
        tokens.pop()
    asking = [token for token in tokens if token.xpos.startswith("W") and _is_in_main_clause(parse, token)]
    finite = finite_verb(parse, top)
    if not finite or len(asking) > 1:
        return None
    subject = next((own for own in parse.children(top, "nsubj", "expl") if own.index > finite.index), None)
    own = [tokens[at] for at in parse.extent(subject) if finite.index < at < len(tokens)] if subject else []
    own = own[:-1] if own[1:] and own[-1].upos == "ADP" else own
    inverted = bool(own) and (finite.upos == "AUX" or finite.lemma == "be")
    rest = tokens[own[-1].index + 1 :] if inverted else []
    if not asking:
        return Question(parse, tokens[: finite.index], [], [], finite, own, rest) if inverted else None
    start = asking[0].index
    if start > finite.index:  # "The mill opened in which year?"
        if inverted:
            return None
        end = max(start, asking[0].head if asking[0].has("det") else 0) + 1
        return Question(parse, tokens[:start], [], tokens[start:end], None, [], tokens[end:])
    lead = start - (start > 0 and tokens[start - 1].upos == "ADP")
    asks = tokens[start : finite.index]
    if not inverted:
        if finite.lemma == "do" and "not" not in [own.lemma for own in tokens[finite.index :][:2]]:
            return None  # the parser has missed the subject that "do" stands before
        return Question(parse, tokens[:start], [], asks, None, [], tokens[finite.index :])
    rest = [*tokens[finite.index + 1 : own[0].index], *rest]  # with any "not"
    gap, is_adverbial = _gap(parse, asks, rest, lead < start)
    return Question(parse, tokens[:lead], tokens[lead:start], asks, finite, own, rest, gap, is_adverbial)


def alternatives(question: Question) -> tuple[Tokens, Tokens, Tokens] | None:
    """For a predicate that ends in "the mill or the tower": what comes before them, and the two."""
    predicate = list(question.predicate)
    words = [token.text for token in predicate]
    if words.count("or") != 1 or not (last := predicate[words.index("or") + 1 :]):
        return None
    end = words.index("or")
    if question.asks and "," not in words[:end]:
        return None
    start = words.index(",") + 1 if question.asks else max(end - len(last), 0)
    return predicate[: start - bool(question.asks)], predicate[start:end], last


def _is_in_main_clause(parse: Parse, token: Token) -> bool:
    later = [above for above in ancestry(parse, token) if above.index > parse.root.index]
    return not any(above.has("acl", "advcl", "ccomp", "parataxis") for above in later)


def _gap(parse: Parse, asks: Tokens, predicate: Tokens, is_led: bool) -> tuple[int, bool]:
    """After a preposition that has no object; else an object after its verb, and any other last."""
    later = [parse.extent(child).start for child in parse.children(parse.root, "advcl")]
    main = list(takewhile(lambda token: token.index not in later or token.xpos == "TO", predicate))
    for at, token in enumerate(main):
        is_preposition = token.xpos in ("IN", "TO") and token.upos == "ADP"
        if is_preposition and (token.head < token.index or token is main[-1]):
            return at + 1, False
    head = next(token for token in asks if token.head not in [own.index for own in asks])
    is_adverb = asks[0].xpos == "WRB" and not head.has("obj", "nsubj") and head.upos != "ADJ"
    if is_led or is_adverb or head.has("obl"):
        return len(main), not is_led
    verb = parse.tokens[head.head] if head is not parse.root else head
    objects = parse.children(verb, "iobj", "obj", "compound:prt")
    end = max([verb.index, *(parse.extent(child)[-1] for child in objects)])
    return sum(token.index <= end for token in predicate), False
