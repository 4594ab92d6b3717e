"""What a noun's own words say of how it refers."""

from explicans.syntax.anaphora import is_definite
from explicans.syntax.lexicon import lemma, listed, table
from explicans.syntax.parse import Parse, Token


def noun_lemma(noun: Token) -> str:
    """The treebank leaves "Germans" and "people" as they are."""
    word = lemma(noun.text, "NNS") if noun.xpos == "NNPS" else noun.lemma.lower()
    return "person" if word == "people" else word


def quantifier_of(parse: Parse, noun: Token) -> str:
    """ "all", "any", "no", "some", "most", "not all", "only" or "the"; or "" for a bare noun."""
    leads = [own for own in parse.children(noun, "det", "amod", "advmod") if own.index < noun.index]
    cases = [own.index for own in parse.children(noun, "case", "cop") if own.index < noun.index]
    # In "is not all milk" the denial is the clause's.
    leads = [own for own in leads if own.lemma != "not" or not cases]
    words = [own.text.lower() for lead in leads for own in (*parse.children(lead, "advmod"), lead)]
    words = [*(word for word in words if word != "those"), noun.text.lower()]
    kind = next((table("quantifier")[word] for word in words if word in table("quantifier")), "")
    if words[0] == "only" or (words[0] == "not" and kind == "all"):
        return "only" if words[0] == "only" else "not all"
    return "the" if kind in ("", "most") and (is_definite(parse, noun) or "the" in words) else kind


def only_leads(noun: Token) -> bool:
    """As "a kind of", "one of" and "all of" lead to the noun that matters."""
    return noun.lemma.lower() in (*listed("kinds"), *table("quantifier"), "one")


def is_time(noun: Token) -> bool:
    word = noun.lemma.lower().removesuffix("s")
    return noun.deprel.endswith("tmod") or word in table("time_preposition") or word in listed("times")
