"""A treebank's sentences as the parser's training examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from explicans.corpora.synthetic_propbank import statements
from explicans.corpora.synthetic_rule_treebank import rule_trees
from explicans.corpora.synthetic_treebank import partial_tree
from explicans.corpora.treebanks import read_treebank
from explicans.models.holdout import hold_out
from explicans.models.model import DataOptions, TrainingData
from explicans.models.tagger.lemmas import ending_rule
from explicans.models.tagger.network import TaggerNetwork, TreeBatch
from explicans.models.tagger.parser import FIELDS, IGNORED, Targets, spellings
from explicans.models.tagger.recipe import Noise, TaggerRecipe
from explicans.nn.tokens import pad
from explicans.syntax.parse import ROOT, UNKNOWN, Parse, Token
from explicans.text.errors import InputError, quoted
from explicans.text.limits import check_tokens
from explicans.training.batches import Examples

_RARE = 3  # a bundle of features or a lemma rule seen fewer times is no class


def parser_data(recipe: TaggerRecipe, options: DataOptions) -> TrainingData:
    train_files = [path / "train.conllu" if path.is_dir() else path for path in options.paths]
    dev_files = [path / "dev.conllu" for path in options.paths if (path / "dev.conllu").exists()]

    if missing := [file for file in train_files if not file.exists()]:
        raise InputError(
            f"there is no {missing[0]}; `explicans data get propbank-ewt` writes that corpus's trees"
        )

    def read(files: list[Path]) -> list[Parse]:
        return [tree for file in files for tree in read_treebank(file, encoding=options.encoding)]

    train, dev = read(train_files), read(dev_files)
    if not any(token.deprel != UNKNOWN for tree in train for token in tree.tokens):
        raise InputError(f"{', '.join(map(str, train_files))} holds no dependency tree to learn from")
    if not dev:
        train, dev = hold_out(train, lambda tree: tree.text)
    vocabulary = list(options.vocabulary) or _vocabulary(train)
    network = TaggerNetwork(recipe, vocabulary)
    for tree in train + dev:
        check_tokens(len(network.subwords.align(tree.words)[0]), f"the sentence {quoted(tree.text)}")
    made = list(map(partial_tree, islice(statements(seed=recipe.training.seed), recipe.statements)))
    made += islice(rule_trees(train, recipe.training.seed), recipe.rules)

    def examples(trees: list[Parse], noise: Noise) -> Examples[Parse]:
        return Examples(
            trees,
            length=lambda tree: len(tree.tokens),
            collate=lambda batch, random: _collate(network, [varied(tree, noise, random) for tree in batch]),
        )

    examples_of = examples(train + made, recipe.noise), examples(dev, Noise())
    return TrainingData(network, *examples_of, train_files + dev_files, vocabulary=vocabulary)


def _labels(token: Token) -> list[str | None]:
    """By field. A token with no part of speech says nothing of its lemma or features either."""
    tagged = token.upos != UNKNOWN
    return [
        token.upos if tagged else None,
        token.xpos if token.xpos != UNKNOWN else None,
        token.feats if tagged else None,
        ending_rule(token.text, token.lemma) if tagged and token.lemma != UNKNOWN else None,
        token.deprel if token.deprel != UNKNOWN else None,
    ]


def _vocabulary(trees: Sequence[Parse]) -> list[str]:
    tokens = (token for tree in trees for token in tree.tokens)
    counts = Counter(pair for token in tokens for pair in zip(FIELDS, _labels(token), strict=True))
    seen = {
        f"{field} {label}"
        for (field, label), count in counts.items()
        if label is not None and (count >= _RARE or field not in ("feats", "lemma"))
    }
    return sorted(seen | {"upos X", "xpos XX", f"feats {UNKNOWN}", "lemma  ", "deprel root", "deprel dep"})


def varied(tree: Parse, noise: Noise, random: Random) -> list[Token]:
    """The tokens as other text has them: hyphenated words whole, or bare and in lower case."""
    tokens, fixed = list(tree.tokens), Random(tree.text)  # so a sentence has two forms at most to encode
    if fixed.random() < noise.joined:
        tokens = _with_whole_compounds(tokens)
    if random.random() < noise.bare:
        heads = {token.head for token in tokens}
        stop = [token for token in tokens[-1:] if token.xpos == "."]
        articles = [token for token in tokens if "PronType=Art" in token.feats and fixed.random() < 0.2]
        gone = {token.index for token in stop + articles if token.head != ROOT} - heads
        tokens = [replace(token, text=token.text.lower()) for token in tokens if token.index not in gone]
    number = {token.index: at for at, token in enumerate(tokens)} | {ROOT: ROOT}
    return [replace(token, index=number[token.index], head=number[token.head]) for token in tokens]


def _with_whole_compounds(tokens: list[Token]) -> list[Token]:
    """The treebank cuts "15-year" in three, and `split_words` does not."""
    groups: list[list[Token]] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if before and before.end == token.start and "HYPH" in (before.xpos, token.xpos):
            groups[-1].append(token)
        else:
            groups.append([token])
    joined, owner = [], dict[int, int]()
    for group in groups:
        inside = {token.index for token in group}
        top, *others = [token for token in group if token.head not in inside] or group
        if others or len(group) == 1:  # its parts hang from several places
            joined += group
        else:
            joined.append(replace(top, text="".join(token.text for token in group), lemma=UNKNOWN))
            owner |= dict.fromkeys(inside, top.index)
    return [replace(token, head=owner.get(token.head, token.head)) for token in joined]


def _collate(network: TaggerNetwork, trees: list[list[Token]]) -> TreeBatch:
    assert network.parser
    ids = [{label: at for at, label in enumerate(network.parser.labels[field])} for field in FIELDS]

    def head(token: Token) -> int:
        if token.head == ROOT:
            return IGNORED if token.deprel == UNKNOWN else token.index
        return token.head

    def labels(token: Token) -> list[int]:
        return [known.get(label or "", IGNORED) for known, label in zip(ids, _labels(token), strict=True)]

    gold = pad([[label for token in tree for label in labels(token)] for tree in trees], IGNORED).ids
    heads = pad([list(map(head, tree)) for tree in trees], IGNORED).ids
    words = [[token.text for token in tree] for tree in trees]
    return TreeBatch(words, spellings(words), Targets(heads, gold.unflatten(1, (-1, len(FIELDS)))))
