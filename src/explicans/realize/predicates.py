"""A phrase of one sentence, said of another subject."""

from typing import NamedTuple

from explicans.realize.inflection import article, plural_of, verb_form
from explicans.syntax.anaphora import is_name
from explicans.syntax.lexicon import listed
from explicans.syntax.parse import Parse, Token
from explicans.text.function_words import in_full
from explicans.text.words import join_words


class Phrase(NamedTuple):
    """A verb phrase with its auxiliaries, or what follows "is". It has no subject, and no "not"."""

    parse: Parse
    top: Token
    tokens: tuple[Token, ...]
    is_noun: bool


def noun_phrase(phrase: Phrase, plural: bool, bare: bool = False) -> str:
    """ "a dog that barks", or "dogs that bark". `bare` leaves the article out."""
    parse, top = phrase.parse, phrase.top
    words = {token.index: word_of(token) for token in phrase.tokens}
    counted = (
        top.xpos in ("NNS", "NNPS") or bool(parse.children(top, "det")) or top.lemma in listed("counted")
    )
    counted = counted or (
        parse.tokens[top.head].lemma in listed("kinds") and top.lemma not in listed("uncounted")
    )
    if top.lemma.endswith(("one", "body", "thing")) and top.lemma.startswith(("every", "any", "some", "no")):
        words[top.index], counted = "thing" if top.lemma.endswith("thing") else "person", True
        if not plural:
            words[top.index], counted = "something" if top.lemma.endswith("thing") else "someone", False
    elif counted:
        words[top.index] = (
            "person" if top.lemma == "people" else top.lemma if top.xpos.endswith("S") else words[top.index]
        )
    if counted and plural:
        words[top.index] = "people" if words[top.index] == "person" else plural_of(words[top.index])
    for clause in parse.children(top, "acl:relcl"):
        if any(own.xpos in ("WP", "WDT") for own in parse.children(clause, "nsubj")):
            for verb in (
                own
                for first in (clause, *parse.children(clause, "conj"))
                for own in (first, *parse.children(first, "aux", "cop"))
            ):
                if verb.index in words and verb.is_finite:
                    words[verb.index] = agreeing(verb, plural and counted)
    text = join_words(list(words.values()))
    return f"{article(text)} {text}" if counted and not (plural or bare) else text


def clause(subject: str, plural: bool, phrase: Phrase, denied: bool = False) -> str:
    top, denial = phrase.top, ["not"] * denied
    own = [
        token
        for token in phrase.tokens
        if (token.has("aux", "cop") and token.head <= top.index) or token == top
    ]
    verb = next((token for token in own if token.is_finite), None)
    be = "am" if subject == "I" else verb_form("be", "VBP" if plural else "VBZ")
    if phrase.is_noun:
        return f"{subject} {' '.join([be, *denial])} {noun_phrase(phrase, plural)}"
    words = [word_of(token) for token in phrase.tokens if token != verb]
    if verb is None and top.xpos != "VBG":
        return join_words([subject, be, *denial, *words])
    tag = "VBD" if verb and verb.xpos == "VBD" else "VBP" if plural else "VBZ"
    if (verb and verb != top and verb.lemma != "do") or (top.lemma == "be" and verb):
        first = be if verb.lemma == "be" and tag != "VBD" else agreeing(verb, plural)
        return join_words([subject, *(["cannot"] if denied and first == "can" else [first, *denial]), *words])
    form = top.lemma if denied else verb_form(top.lemma, tag, plural)
    words = [
        form if token == top else word_of(token) for token in phrase.tokens if token != verb or token == top
    ]
    return join_words([subject, *([verb_form("do", tag), "not"] if denied else []), *words])


def word_of(token: Token) -> str:
    return token.text if token.index or is_name(token) or token.text == "I" else token.text.lower()


def agreeing(verb: Token, plural: bool) -> str:
    if verb.xpos == "MD":
        return in_full(verb.text.lower())
    return verb_form(verb.lemma, "VBD" if verb.xpos == "VBD" else "VBP" if plural else "VBZ", plural)
