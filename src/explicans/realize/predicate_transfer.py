"""A phrase of one sentence, said of another subject."""

from typing import NamedTuple

from explicans.realize.inflection import article, plural_of, verb_form
from explicans.syntax.anaphora import is_name
from explicans.syntax.clauses import verb_group
from explicans.syntax.coordination import conjuncts
from explicans.syntax.lexicon import listed, table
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
    parse, top, lemma = phrase.parse, phrase.top, phrase.top.lemma.lower()
    words = {token.index: word_of(token) for token in phrase.tokens}
    of_a_kind = parse.tokens[top.head].lemma in listed("kinds") and lemma not in listed("uncounted")
    counted = bool(
        top.xpos.endswith("S") or parse.children(top, "det") or lemma in listed("counted") or of_a_kind
    )
    if lemma in table("quantifier") and lemma.endswith(("one", "body", "thing")):
        forms = ("something", "things") if lemma.endswith("thing") else ("someone", "people")
        words[top.index], counted = forms[plural], plural
    elif counted:
        singular = (
            "person" if lemma == "people" else top.lemma if top.xpos.endswith("S") else words[top.index]
        )
        words[top.index] = (
            singular if not plural else "people" if singular == "person" else plural_of(singular)
        )
    for relative in parse.children(top, "acl:relcl"):
        if any(own.xpos in ("WP", "WDT") for own in parse.children(relative, "nsubj")):
            verbs = (
                verb
                for own in conjuncts(parse, relative)
                for verb in verb_group(parse, own)
                if verb.is_finite
            )
            words |= {verb.index: agreeing(verb, plural and counted) for verb in verbs if verb.index in words}
    text = join_words(list(words.values()))
    return f"{article(text)} {text}" if counted and not (plural or bare) else text


def clause(subject: str, plural: bool, phrase: Phrase, denied: bool = False) -> str:
    top, denial = phrase.top, ["not"] * denied
    be = "am" if subject == "I" else verb_form("be", "VBP" if plural else "VBZ")
    if phrase.is_noun:
        return " ".join([subject, be, *denial, noun_phrase(phrase, plural)])
    verbs = [own for own in phrase.tokens if own == top or (own.has("aux", "cop") and own.head <= top.index)]
    # What stood before its subject, as "in winter" may, goes last.
    start = min((own.index for own in phrase.parse.children(top, "nsubj")), default=0)
    tokens = sorted(phrase.tokens, key=lambda token: token.index < start)
    verb = next((own for own in verbs if own.is_finite), None)
    words = [
        word_of(token) for token in tokens if token != verb and (token.xpos != "," or token.index > start)
    ]
    if words[:1] == ["with"] and not denied:
        return join_words([subject, "have" if plural else "has", *words[1:]])
    if verb is None and top.xpos != "VBG":
        return join_words([subject, be, *denial, *words])
    tag = "VBD" if verb and verb.xpos == "VBD" else "VBP" if plural else "VBZ"
    if verb and (verb.lemma == "be" or (verb != top and verb.lemma != "do")):
        first = be if verb.lemma == "be" and tag != "VBD" else agreeing(verb, plural)
        return join_words([subject, *(["cannot"] if denied and first == "can" else [first, *denial]), *words])
    form = top.lemma if denied else verb_form(top.lemma, tag, plural)
    words = [form if token == top else word_of(token) for token in tokens if token != verb or token == top]
    return join_words([subject, *([verb_form("do", tag), "not"] if denied else []), *words])


def word_of(token: Token) -> str:
    """As it reads inside a sentence. A bare singular noun that opens one may be a name."""
    may_be_name = (
        token.xpos == "NN"
        and token.has("nsubj")
        and token.lemma.lower() not in (*listed("uncounted"), *table("quantifier"))
    )
    return (
        token.text
        if token.index or is_name(token) or may_be_name or token.text == "I"
        else token.text.lower()
    )


def agreeing(verb: Token, plural: bool) -> str:
    if verb.xpos == "MD":
        return in_full(verb.text.lower())
    return verb_form(verb.lemma, "VBD" if verb.xpos == "VBD" else "VBP" if plural else "VBZ", plural)
