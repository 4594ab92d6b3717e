"""A parse's words as nodes that can be changed, and a noun phrase's number and pronouns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from explicans.realize.inflection import article, is_plural, plural_of, verb_form
from explicans.syntax.lexicon import classes_of, listed
from explicans.syntax.parse import ROOT, Parse
from explicans.text.function_words import PRONOUNS

Person = Literal["first", "singular", "plural"]  # as a verb tells them apart: am, is, are


@dataclass(eq=False)
class Node:
    """`relation` has no subtype. An auxiliary `governs` the form of the verb after it."""

    text: str
    role: str
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    relation: str = ""
    head: "Node | None" = None
    governs: str = "VB"


def nodes_of(parse: Parse, roles: Sequence[str]) -> list[Node]:
    """For its first words, as many as there are `roles`."""
    nodes = [
        Node(own.text, role, own.lemma.lower(), own.upos, own.xpos, own.deprel.partition(":")[0])
        for own, role in zip(parse.tokens, roles, strict=False)
    ]
    for node, token in zip(nodes, parse.tokens, strict=False):
        node.head = nodes[token.head] if ROOT < token.head < len(nodes) else None
    return nodes


def texts(nodes: Iterable[Node]) -> list[str]:
    return [node.text for node in nodes]


def under(head: Node, nodes: Iterable[Node], *relations: str) -> list[Node]:
    return [node for node in nodes if node.head is head and node.relation in relations]


def head_of(phrase: Sequence[Node]) -> Node:
    """Where the parser has left several words hanging from outside, the first that has a meaning."""
    tops = [node for node in phrase if node.head not in phrase] or phrase
    return next(
        (node for node in tops if node.relation not in ("case", "det", "mark", "punct", "amod", "compound")),
        tops[-1],
    )


def person_of(phrase: Sequence[Node], head: Node | None = None) -> Person | None:
    """None where the words do not show it, as in "the sheep"."""
    head = head or head_of(phrase)
    determiners = set(texts(under(head, phrase, "det", "nummod", "amod")))
    if head.upos == "VERB" or determiners & {"each", "every"}:  # "heating the rocks" is one act
        return "singular"
    if any("and" in texts(under(other, phrase, "cc")) for other in under(head, phrase, "conj")):
        return "plural"
    wholes = [node for node in under(head, phrase, "nmod") if texts(under(node, phrase, "case")) == ["of"]]
    if wholes and head.text in listed("partitive") and not (head.text == "number" and "the" in determiners):
        return person_of(phrase, wholes[0])
    if head.text in PRONOUNS:
        return "first" if head.text == "i" else "plural" if head.text in ("you", "we", "they") else "singular"
    if head.text in listed("invariant"):
        return (
            "singular"
            if determiners & {"a", "an", "this", "that", "one"}
            else None
            if "the" in determiners
            else "plural"
        )
    is_name = head.xpos == "NNP" and "NOUN" not in classes_of(head.text)
    return "plural" if is_plural(head.text) and not is_name else "singular"


def in_case(words: Sequence[str], subject: bool) -> list[str]:
    """With a pronoun that stands alone, or at either end of "x and y", as a subject or as an object."""
    cased = list(words)
    for at, word in enumerate(words):
        joined = (at == 0 and "and" in words[1:2]) or (at == len(words) - 1 and "and" in words[-2:-1])
        if len(words) == 1 or joined:
            cased[at] = next((own[0 if subject else 1] for own in PRONOUNS.values() if word in own[:2]), word)
    return cased


def in_number(phrase: Sequence[Node], plural: bool) -> list[Node]:
    """ "An animal that flies" as "animals that fly", or the reverse. Any other kind of phrase stays."""
    head = head_of(phrase)
    determiners = texts(under(head, phrase, "det", "nummod", "case", "conj"))
    counted = determiners in (["a"], ["an"]) and head.text not in listed("collective")
    bare = not determiners and phrase[0].xpos != "PRP$" and "POS" not in [node.xpos for node in phrase]
    if head.upos != "NOUN" or is_plural(head.text) == plural or not (counted if plural else bare):
        return list(phrase)
    head.text = plural_of(head.text) if plural else "person" if head.text == "people" else head.lemma
    for clause in under(head, phrase, "acl"):
        if texts(under(clause, phrase, "nsubj")) in (["that"], ["which"], ["who"]):
            verb = (*under(clause, phrase, "aux", "cop"), clause)[0]
            if verb.xpos in ("VBZ", "VBP"):
                verb.text = verb_form(verb.lemma, "VBP" if plural else "VBZ")
    rest = [node for node in phrase if node not in under(head, phrase, "det")]
    return rest if plural else [Node(article(phrase[0].text), head.role), *rest]
