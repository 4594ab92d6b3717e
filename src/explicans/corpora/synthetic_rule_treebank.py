"""Rules and plain facts with their dependency trees, from the grammar in synthetic_rule_treebank.txt.

Web text has few sentences such as "parcels over 5 kg ship free" or "no one who smokes may dive".
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random

from explicans.realize.inflection import article, plural_of, verb_form
from explicans.syntax.parse import Parse, Token

_LONGEST = 30
_BORROWED = 0.35  # of open-class words come from the treebank, so that none is learned by heart
_OPEN = {"[noun]": "NN", "[adjective]": "JJ", "[name]": "NNP"}


def rule_trees(treebank: Sequence[Parse], seed: int = 0) -> Iterator[Parse]:
    """Without end."""
    random, seen = Random(seed), {(token.text, token.xpos) for tree in treebank for token in tree.tokens}
    plain = sorted((word, tag) for word, tag in seen if word.isalpha() and word.islower() != (tag == "NNP"))
    borrowed = {name: [word for word, tag in plain if tag == xpos] for name, xpos in _OPEN.items()}

    def word(name: str, tag: str) -> str:
        if not name.startswith("["):
            return name
        is_borrowed = random.random() < _BORROWED and borrowed.get(name.lower())
        base = random.choice(borrowed[name.lower()] if is_borrowed else _grammar()[name.lower()])
        base = base if name.islower() else base.capitalize()
        return plural_of(base) if tag == "NNS" else verb_form(base, tag) if tag[0] == "V" else base

    def expand(symbol: str, tokens: list[Token]) -> int:
        """Adds its words, and gives the index of their head."""
        if "/" in symbol:
            name, tag = symbol.split("/")
            tokens.append(Token(len(tokens), word(name, tag), xpos=tag, deprel="root"))
            return len(tokens) - 1
        name, _, tag = symbol.partition(".")
        items = random.choice(_grammar().get(symbol) or _grammar()[f"{name}.*"]).replace("*", tag).split()
        kept = [item.lstrip("?").partition(":") for item in items if item[0] != "?" or random.random() < 0.4]
        parts = [(expand(child, tokens), deprel) for child, _, deprel in kept]
        (head,) = (at for at, deprel in parts if not deprel)
        passive = any(token.head == head and token.deprel == "aux:pass" for token in tokens)
        for at, deprel in (part for part in parts if part[1]):
            relation = "nsubj:pass" if passive and deprel == "nsubj" else deprel
            tokens[at] = replace(tokens[at], head=head, deprel=relation)
        return head

    while True:
        expand("SENTENCE", tokens := list[Token]())
        if len(tokens) <= _LONGEST:
            yield _written(tokens)


def _written(tokens: list[Token]) -> Parse:
    pairs = pairwise([*(token.text for token in tokens), ""])
    words = [article(after) if word == "a" else word for word, after in pairs]
    words[0] = words[0][0].upper() + words[0][1:]
    return Parse(" ".join(words), tuple(replace(token, text=words[token.index]) for token in tokens))


@cache
def _grammar() -> dict[str, list[str]]:
    """Each list's words, and each symbol's alternatives as often as their weights say."""
    found: dict[str, list[str]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        name, _, rest = line.partition(" ")
        if name.startswith("["):
            found[name] = rest.split()
        elif rest.startswith("= "):
            options = rest[2:].split(" | ")
            weighted = (option.split(" ", 1) if option[0].isdigit() else ("1", option) for option in options)
            found[name] = [items for weight, items in weighted for _ in range(int(weight))]
    return found
