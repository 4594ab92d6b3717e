"""What the pronoun that opens a clause refers to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from explicans.reasoning.query_batching import CONTRADICTION, ENTAILMENT, Querying
from explicans.syntax.parse import Parse, Token
from explicans.text.function_words import PRONOUNS

_THIRD_PERSON = {PRONOUNS[name][form]: name for name in ("he", "she", "it", "they") for form in (0, 2)}
_KINDS = {"he": "a man", "she": "a woman", "it": "a person"}
_CANDIDATES = 4


@dataclass(frozen=True)
class Mention:
    text: str
    clause: str
    is_subject: bool
    is_plural: bool = False
    is_name: bool = False


def mentions(parse: Parse, indices: Sequence[int], clause: str) -> Iterator[Mention]:
    """The noun phrases among those words, less those of place or time, and a pronoun that opens them."""
    if pronoun_of(parse, first := parse.tokens[indices[0]]):
        yield Mention(first.text, clause, True)
    for noun in (parse.tokens[at] for at in indices if parse.tokens[at].upos in ("NOUN", "PROPN")):
        is_subject = (
            noun.has("nsubj")
            and noun.head <= max(indices)
            and not parse.tokens[noun.head].has("acl", "advcl")
        )
        joined = parse.children(noun, "conj") if is_subject else []
        is_plural, case = noun.xpos.endswith("S") or bool(joined), _case_of(parse, noun)
        if noun.has("compound", "flat", "nmod:poss", "obl:tmod") or not (is_plural or case in ("", "by")):
            continue
        attached = [*parse.children(noun, "flat"), *joined]
        attached += [child for child in parse.children(noun, "nmod") if _case_of(parse, child) == "of"]
        before = parse.children(noun, "det", "amod", "compound", "nummod", "nmod:poss")
        start = min(
            parse.extent(token).start if token is not noun else noun.index for token in (noun, *before)
        )
        end = max(own.index for token in (noun, *attached) for own in (token, *parse.children(token, "flat")))
        yield Mention(
            parse.words_of(range(start, end + 1)), clause, is_subject, is_plural, noun.upos == "PROPN"
        )


def _case_of(parse: Parse, noun: Token) -> str:
    return "".join(word.lemma for word in parse.children(noun, "case")[:1])


def pronoun_of(parse: Parse, token: Token) -> str:
    """ "he", "she", "it" or "they", unless it stands for nothing, as in "It is likely that"."""
    is_dummy = token.has("expl") or (
        token.has("nsubj") and parse.tokens[token.head].lemma in ("rain", "snow")
    )
    return "" if is_dummy else _THIRD_PERSON.get(token.text.lower(), "")


def referents(pronoun: str, earlier: Sequence[Sequence[Mention]]) -> Querying[list[Mention]]:
    """The likeliest, and its rival if the same clause offers one.

    Recent clauses and their subjects come first, and a classifier says who is a man, a woman or neither.
    """
    ranked: dict[str, Mention] = {}
    for one in (one for own in earlier[::-1] for one in sorted(own, key=lambda one: not one.is_subject)):
        if _THIRD_PERSON.get(one.text.lower()) == pronoun:  # the text never said who that is
            break
        if one.text.lower() not in _THIRD_PERSON:
            ranked.setdefault(one.text, one)
    if pronoun == "they":  # which a firm is too
        fitting = [one for one in ranked.values() if one.is_plural or (one.is_name and one.is_subject)]
    elif singular := [one for one in ranked.values() if not one.is_plural][:_CANDIDATES]:
        answers = yield [(one.clause, f"{one.text} is {_KINDS[pronoun]}") for one in singular]
        lean = answers[:, ENTAILMENT] - answers[:, CONTRADICTION]
        fits = lean < 0.5 if pronoun == "it" else lean > -0.5
        fitting = [one for one, fit in zip(singular, fits, strict=True) if fit]
    else:
        return []
    return [one for one in fitting[:2] if one.clause == fitting[0].clause]
