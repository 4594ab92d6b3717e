"""Faults of grammar that show in a sentence's parse. Finding none proves nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from explicans.realize.complements import fit_complements, kind_of
from explicans.realize.conjugation import MainClause
from explicans.realize.inflection import is_plural, with_articles
from explicans.realize.nominals import head_of, person_of, texts
from explicans.syntax.lexicon import listed, table
from explicans.syntax.parse import Parse, Parser, Token
from explicans.text.errors import quoted
from explicans.text.records import Sentence
from explicans.text.words import join_words

_QUOTED = re.compile("'.*?'")


def faults(sentences: Sequence[Sentence], parser: Parser, likes: Sequence[Sentence] = ()) -> list[list[str]]:
    """For each sentence. What is also found in the one that it was made from is not held against it."""
    every = [*sentences, *likes]
    parses = parser([sentence.words for sentence in every])
    found = [[*slips(parse), *_of_clause(own, parse)] for own, parse in zip(every, parses, strict=True)]
    inherited = found[len(sentences) :] or [[]] * len(sentences)
    for own, parse, like, old, wrong in zip(
        sentences, parses, likes, parses[len(sentences) :], found, strict=False
    ):
        wrong += [] if wrong else filter(None, [_misfit_of_new_verb(own, parse, like, old)])
    return list(map(_new, found[: len(sentences)], inherited))


def _misfit_of_new_verb(sentence: Sentence, parse: Parse, like: Sentence, old: Parse) -> str:
    """The parser expects sound text, so what follows the verb is told from the sentence that it came from."""
    if not all("V" in own.roles for own in (sentence, like)):
        return ""
    clause, new = MainClause(like, old), MainClause(sentence, parse)
    if texts(clause.nodes[clause.after_verb() :]) != texts(new.nodes[new.after_verb() :]):
        return ""
    was, clause.verb.lemma = clause.verb.lemma, new.verb.lemma
    return doubt if "may need" not in (doubt := fit_complements(clause, was)) else ""


def _new(own: list[str], old: list[str]) -> list[str]:
    """A slip that is gone may have passed to the word that took its word's place."""
    passed_on = {_QUOTED.sub("", fault) for fault in old if fault not in own}
    return [
        fault for fault in dict.fromkeys(own) if fault not in old and _QUOTED.sub("", fault) not in passed_on
    ]


def article_slips(parse: Parse) -> Iterator[tuple[Token, int, str]]:
    """A noun, where its phrase starts, and the article that it lacks; or "" for one that it must lose."""
    if {"means", "synonymous", "called"}.intersection(parse.words):  # words may be only mentioned
        return
    for noun in (
        token
        for token in parse.tokens
        if token.xpos == "NN" and token.has("nsubj", "obj", "obl", "nmod", "root")
    ):
        determiners = parse.children(noun, "det", "nummod", "nmod:poss", "conj")
        if noun.text in listed("uncounted") and not parse.children(noun, "nmod", "amod", "acl"):
            yield from ((noun, word.index, "") for word in determiners if word.text in ("a", "an"))
        elif noun.text in listed("counted", "unique") and not determiners:
            # "A kind of animal", "per plant", "from cell to cell".
            idiom = parse.words.count(noun.text) > 1 or {"per", "as", "in", "by"} & {
                word.text for word in parse.children(noun)
            }
            if not idiom and not (noun.has("nmod") and parse.tokens[noun.head].text in listed("sorts")):
                start = (
                    min(parse.extent(word).start for word in parse.children(noun, "amod", "compound"))
                    if parse.children(noun, "amod", "compound")
                    else noun.index
                )
                yield noun, start, "the" if noun.text in listed("unique") else "a"


def slips(parse: Parse) -> Iterator[str]:
    """The faults that show between neighbouring words."""
    words = parse.words
    asks = any(token.xpos.startswith("W") for token in parse.tokens)  # "what it is made of"
    for token, after in zip(parse.tokens, [*parse.tokens[1:], None], strict=True):
        is_article = token.text in ("a", "an", "the", "every", "its", "their") and token.upos in (
            "DET",
            "PRON",
        )
        is_link = token.upos in ("CCONJ", "SCONJ") or (
            token.text in ("of", "for", "from", "at", "with", "into") and not asks
        )
        barred = ("CCONJ", "AUX", "ADP", "SCONJ", "DET") if is_article else ("CCONJ",)
        if not after or after.text in (",", ";", ")"):
            yield from [f"it ends at {quoted(token.text)}"] * (
                is_article or (is_link and not (after and token.upos == "CCONJ"))
            )
        elif token.text == after.text and token.text.isalpha() and token.text not in ("that", "had", "very"):
            yield f"{quoted(token.text)} is doubled"
        elif ((is_article or is_link) and after.upos in barred) or (
            is_link and token.xpos == "IN" and after.text in ("to", "of", "for")
        ):
            yield f"{quoted(after.text)} cannot follow {quoted(token.text)}"
        elif token.text in ("a", "an", "every", "each") and token.has("det"):
            noun = parse.tokens[token.head]
            if noun.xpos == "NNS" and is_plural(noun.text) and not parse.children(noun, "amod", "nummod"):
                yield f"{quoted(token.text)} does not go with {quoted(noun.text)}"
    for word, right in zip(words, with_articles(words), strict=True):
        yield from [f"{quoted(word)} should be {quoted(right)}"] * (word != right)
    for noun, _, article in article_slips(parse):
        yield f"{quoted(noun.text)} {'needs an' if article else 'takes no such'} article"
    if words.count("(") != words.count(")") or any("\ufffd" in word for word in words):
        yield "it has a stray character"
    if max(Counter(zip(words, words[1:], words[2:], words[3:], strict=False)).values(), default=0) > 2:
        yield "it repeats itself"


def _of_clause(sentence: Sentence, parse: Parse) -> Iterator[str]:
    if "V" not in sentence.roles or (
        "means" in sentence.words[1:-1] and sentence.words[sentence.roles.index("V")] != "means"
    ):
        yield from ["it has no verb"] * (
            "means" not in sentence.words[1:-1]
        )  # or its words are only mentioned
        return
    clause = MainClause(sentence, parse)
    first = clause.chain[0]
    if marks := [mark for mark in parse.children(parse.root, "mark") if mark.upos == "SCONJ"]:
        yield f"{quoted(marks[0].text)} opens a clause, and no other follows"
    root = parse.root
    if (
        root.is_finite
        and root.upos == "VERB"
        and parse.children(root, "cop")
        and not parse.children(root, "mark")
    ):
        yield f"{quoted(root.text)} is a second verb, with nothing to join it"
    yield from filter(None, [_misfit(clause)])
    if (not clause.finite and first.text != "to") or (first.text == "be" and clause.subject):
        yield f"{quoted(first.text)} has no tense"
    elif not clause.subject:
        yield from [f"{quoted(first.text)} has no subject"] * (
            first is clause.nodes[0] and first.text != first.lemma
        )
    else:
        # A name may be either, and so may what could be an act: "cows eating hay".
        is_sure = head_of(clause.subject).upos != "PROPN" and "VBG" not in [
            node.xpos for node in clause.subject
        ]
        clause.person = (is_sure and first.text != "means" and person_of(clause.subject)) or clause.person
        written = texts(chain := list(clause.chain))
        clause.conjugate()
        if texts(chain) != written:
            yield f"{quoted(join_words(written))} should be {quoted(join_words(texts(chain)))}"


def _misfit(clause: MainClause) -> str:
    """Between the verb and what follows it."""
    verb, rest, phrase = clause.verb.lemma, clause.nodes[clause.after_verb() :], clause.complement()
    if len(clause.span("V")) > 1 or clause.inverted or clause.sharing:
        return ""
    if clause.passive:
        return f"{quoted(verb)} has no passive" * (verb in listed("intransitive") - {"go"} or verb == "have")
    kind = kind_of(phrase) if phrase and phrase[0] is rest[0] else ""
    if verb in listed("needs_complement") and (
        not rest
        or (verb not in listed("linking", "takes_clause") and verb != "consist" and rest[0].upos == "ADP")
    ):
        return f"{quoted(verb)} needs something after it"
    if kind == "noun" and verb in (listed("intransitive") - listed("linking")).union(
        table("needs_preposition")
    ):
        return f"{quoted(verb)} takes no object"
    unfit = {
        "infinitive": ("takes_infinitive", "intransitive"),
        "quality": ("linking", "describing", "takes_clause"),
    }
    if kind in unfit and verb in listed("needs_complement") - listed(*unfit[kind]):
        return f"{quoted(verb)} does not take {quoted(join_words(texts(phrase)))}"
    if (
        any(node.relation == "xcomp" and node.xpos == "VB" and node.head is clause.verb for node in rest)
        and kind == "noun"
    ):
        return f"{quoted(verb)} takes no infinitive" * (
            verb not in listed("object_to", "object_bare", "takes_infinitive")
        )
    return ""
