"""The parser's scores on a treebank, with the treebank's own tokens."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from explicans.metrics.score import Score, ratio
from explicans.models import unwrap
from explicans.models.tagger import RoleTagger
from explicans.studies.controls import beside_untrained
from explicans.studies.evaluation import Evaluation, Settings
from explicans.syntax.parse import ROOT, UNKNOWN, Parse, Token
from explicans.text.errors import InputError

# As in the CoNLL 2018 shared task, punctuation counts and a relation's subtype does not.
_COMPARED: dict[str, Callable[[Token], object]] = {
    "uas": lambda token: token.head,
    "las": lambda token: (token.head, token.deprel.partition(":")[0]),
    "upos": lambda token: token.upos,
    "xpos": lambda token: token.xpos,
    "feats": lambda token: token.feats,
    "lemma": lambda token: token.lemma,
}


def evaluate_parser(tagger: RoleTagger, gold: Sequence[Parse], settings: Settings) -> Evaluation:
    if not any(token.deprel != UNKNOWN for tree in gold for token in tree.tokens):
        raise InputError("the data has no dependency tree to score against")
    if not unwrap(tagger).network.parser:
        raise InputError("this tagger has no parser of its own to score; `explicans train parser` adds one")

    def measure(model: RoleTagger, trees: Sequence[Parse], settings: Settings) -> dict[str, Score]:
        parsed = settings.map("parsing", unwrap(model).parse, [tree.words for tree in trees])
        return tree_scores(parsed, trees, settings.seed)

    evaluation = beside_untrained(tagger, measure, gold, settings)
    trivial = tree_scores(_trivial(gold), gold, settings.seed)
    evaluation.add_control(
        "the next word as head, and the word's commonest labels in the other half of the data", trivial
    )
    return evaluation


def tree_scores(parsed: Sequence[Parse], gold: Sequence[Parse], seed: int = 0) -> dict[str, Score]:
    def hits(read: Callable[[Token], object], own: Parse, right: Parse) -> tuple[int, int]:
        return sum(read(a) == read(b) for a, b in zip(own.tokens, right.tokens, strict=True)), len(own.tokens)

    pairs = list(zip(parsed, gold, strict=True))
    return {
        name: ratio([hits(read, *pair) for pair in pairs], "words|gold-tokens", seed)
        for name, read in _COMPARED.items()
    }


def _trivial(gold: Sequence[Parse]) -> list[Parse]:
    """Each half of the data is labelled from the other, and an unseen word as most words are."""
    found = list(gold)
    for half in (0, 1):
        seen: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for token in (token for tree in gold[1 - half :: 2] for token in tree.tokens):
            seen[token.text][token.lemma, token.upos, token.xpos, token.feats, token.deprel] += 1
        for at in range(half, len(gold), 2):
            tokens = []
            for token in gold[at].tokens:
                usual = seen[token.text] or Counter([(token.text, "NOUN", "NN", "Number=Sing", "compound")])
                lemma, upos, xpos, feats, deprel = usual.most_common(1)[0][0]
                head = ROOT if token is gold[at].tokens[-1] else token.index + 1
                tokens.append(Token(token.index, token.text, lemma, upos, xpos, feats, head, deprel))
            found[at] = replace(gold[at], tokens=tuple(tokens))
    return found
