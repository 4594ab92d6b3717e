"""From EntailmentBank's trees to pools of facts with their leaves marked, and to leaves with their tree."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from explicans.corpora.entailmentbank import ProofStep, Tree, read_trees
from explicans.corpora.facts import corpus_beside, tree_files
from explicans.models.holdout import hold_out, split_files
from explicans.models.model import DataOptions, TrainingData
from explicans.models.prover.network import Batch, Candidates, Merges, Pools, ProverNetwork, Trees
from explicans.models.prover.recipe import ProverRecipe
from explicans.models.prover.synthetic_chains import WORDS_NEEDED, generate
from explicans.models.prover.vectors import Vectors
from explicans.nn.devices import choose_device
from explicans.reasoning.prove.fact_similarities import Pool, embedded_texts
from explicans.reasoning.prove.merge_features import Parts, describe
from explicans.reasoning.prove.retrieval import CANDIDATES, FactIndex
from explicans.reasoning.prove.terms import keys, rarities, read
from explicans.reasoning.prove.trellis import trellis
from explicans.text.words import fingerprint
from explicans.training.batches import Examples

_UNITS = 5  # a larger tree is learned from with some of its lowest merges already made
_RARE = 3  # a term in fewer sentences than this is left out of the vocabulary
_ALL_NEEDED = 0.25  # of small pools hold nothing but leaves


class _Choice(NamedTuple):
    hypothesis: str
    facts: list[str]
    leaves: list[str]
    retrieved: bool = False


class _Selection(NamedTuple):
    candidates: Candidates
    is_leaf: list[bool]


class _Arrangement(NamedTuple):
    parts: Parts
    gold: list[bool]
    units: int


def training_data(recipe: ProverRecipe, options: DataOptions) -> TrainingData:
    found = [split_files(path, tree_files) for path in options.paths]
    train_files = [file for files, _ in found for file in files]
    dev_files = [file for _, files in found for file in files]
    train = [tree for file in train_files for tree in read_trees(file, encoding=options.encoding)]
    dev = [tree for file in dev_files for tree in read_trees(file, encoding=options.encoding)]
    if not dev:
        train, dev = hold_out(train, lambda tree: tree.hypothesis)
    sentences = list(
        dict.fromkeys(text for tree in train for text in (*tree.leaves.values(), tree.hypothesis))
    )
    counts = Counter(key for text in sentences for key in keys(text))
    vocabulary = [key for key, count in counts.most_common() if count >= _RARE]
    vectors = Vectors(recipe.embedder.name, str(choose_device(options.device)), {})
    pool_of = partial(Pool.of, embed=vectors, rarities=rarities(vocabulary))
    corpus_file, corpus = corpus_beside(options.paths[0])
    index = FactIndex(
        corpus or [t for tree in train for t in tree.leaves.values()], partial(vectors, keep=True)
    )
    skipped = Counter[str]()

    def examples(trees: list[Tree], split: str) -> Examples[_Selection | _Arrangement]:
        random = Random(f"{recipe.training.seed} {split}")
        choices = list(_choices(trees, index, random))
        choices += _generated(sentences, round(len(trees) * recipe.chains), random)
        shaped = [own for tree in trees for own in _subtrees(tree) if len(own.leaves) > 2]
        texts = [text for choice in choices for text in (choice.hypothesis, *choice.facts)]
        vectors(embedded_texts([*texts, *(tree.hypothesis for tree in shaped)]), keep=True)
        items: list[_Selection | _Arrangement] = []
        for hypothesis, facts, leaves, retrieved in choices:
            needed = set(map(fingerprint, leaves))
            candidates = Candidates.of(pool_of(hypothesis, facts), retrieved)
            items.append(_Selection(candidates, [False, *(fingerprint(fact) in needed for fact in facts)]))
        for tree in shaped:
            item = _arrangement(tree, pool_of(tree.hypothesis, list(tree.leaves.values())), random)
            items += [item] if item else []
            skipped["a subtree with a step that the search cannot form"] += item is None
        return Examples(items, _length, _collate)

    used = [*train_files, *dev_files, *([corpus_file] if corpus_file else [])]
    sets = examples(train, "train"), examples(dev, "dev")
    return TrainingData(ProverNetwork(recipe.scorers), *sets, used, dict(skipped), vocabulary)


def _choices(trees: Sequence[Tree], index: FactIndex, random: Random) -> Iterator[_Choice]:
    """For each tree its own facts, those retrieved for it, and its leaves among facts about other things.

    Those are other trees' leaves, or a scorer would learn that facts which link to each other are needed.
    """
    proofs, having = [list(tree.pruned.leaves.values()) for tree in trees], defaultdict(list)
    for leaves in proofs:
        for key in dict.fromkeys(key for leaf in leaves for key in keys(leaf)):
            having[key].append(leaves)
    for tree, leaves in zip(trees, proofs, strict=True):
        others = [text for text in tree.leaves.values() if text not in leaves]
        mixed = random.sample(others, min(random.choice((0, 0, 2, 5)), len(others)))
        for _ in range(random.choice((1, 1, 2, 3))):
            shared = keys(random.choice(leaves)) if random.random() < 0.5 else []
            mixed += random.choice(having[random.choice(shared)] if shared else proofs)
        for extra in ([] if random.random() < _ALL_NEEDED else mixed, *([others] if others else [])):
            yield _Choice(tree.hypothesis, list(dict.fromkeys(leaves + extra))[:CANDIDATES], leaves)
        if places := index.candidates(tree.hypothesis, index.stating(tree.hypothesis)):
            yield _Choice(tree.hypothesis, [index.texts[place] for place in places], leaves, retrieved=True)


def _generated(sentences: Sequence[str], count: int, random: Random) -> Iterator[_Choice]:
    """Each is used twice, among different others. Its nouns are the words that end a sentence."""
    nouns = sorted({t.lemma for text in sentences for t in read(text).terms[-1:] if t.lemma.isalpha()})
    made = [generate(nouns, random) for _ in range(count if len(nouns) >= WORDS_NEEDED else 0)]
    for hypothesis, leaves, distractors in made * 2:
        others = [text for one in random.choices(made, k=random.choice((0, 1, 2))) for text in one.leaves]
        others += random.choices(sentences, k=random.choice((0, 0, 2, 6)))
        facts = list(dict.fromkeys(leaves + [text for text in distractors if random.random() < 0.8] + others))
        yield _Choice(hypothesis, facts[:CANDIDATES], leaves, retrieved=random.random() < 0.2)


def _subtrees(tree: Tree) -> Iterator[Tree]:
    """Each conclusion as a hypothesis of its own."""
    for count, step in enumerate(tree.proof, 1):
        proof = [*tree.proof[: count - 1], ProofStep(step.premises, "hypothesis")]
        yield replace(tree, proof=proof, hypothesis=step.text or tree.hypothesis).pruned


def _arrangement(tree: Tree, pool: Pool, random: Random) -> _Arrangement | None:
    """A premise that is used twice counts in its first step only."""
    free, steps = {name: 1 << at for at, name in enumerate(tree.leaves)}, []
    units = list(free.values())
    for step in tree.proof:
        parts = [free.pop(name) for name in step.premises if name in free]
        free |= {step.conclusion: sum(parts)} if parts else {}
        steps += [parts] if len(parts) > 1 else []
    while len(units) > _UNITS:
        steps.remove(made := random.choice([parts for parts in steps if set(parts) <= set(units)]))
        units = [*(unit for unit in units if unit not in made), sum(made)]
    if len(units) < 3:
        return None
    masks = [{sum(1 << at for at, unit in enumerate(units) if unit & part) for part in own} for own in steps]
    choices = trellis(len(units)).merges
    gold = [set(merge) - {0} in masks for merge in choices.tolist()]
    flags = np.array([[unit >> leaf & 1 for leaf in range(len(tree.leaves))] for unit in units], bool)
    return _Arrangement(describe(pool, flags, choices), gold, len(units)) if sum(gold) == len(steps) else None


def _length(item: _Selection | _Arrangement) -> int:
    """Coarse, so that a batch still mixes pools of several sorts."""
    return 1 + (len(item.is_leaf) > 20) if isinstance(item, _Selection) else 0


def _collate(items: list[_Selection | _Arrangement], _: Random) -> Batch:
    selections, alike = [item for item in items if isinstance(item, _Selection)], defaultdict(list)
    for item in items:
        if isinstance(item, _Arrangement):
            alike[item.parts.own.shape].append(item)
    trees = []
    for group in alike.values():
        gold = torch.tensor([item.gold for item in group])
        trees.append(Trees(Merges.of([item.parts for item in group]), gold, group[0].units))
    if not selections:
        return Batch(None, None, trees)
    is_leaf = pad_sequence([torch.tensor(item.is_leaf).float() for item in selections], batch_first=True)
    return Batch(Pools.of([item.candidates for item in selections]), is_leaf, trees)
