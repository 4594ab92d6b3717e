"""Fit the ranking of `probes.infer`'s guesses, and write it into the source tree.

    python benchmarks/fit_guesses.py entailmentbank

Each guess at a training step is scored against the experts' conclusion, by BLEU made linear in the counts.
"""

import json
import sys
from collections import Counter
from itertools import permutations

import torch

from explicans import SentenceVAE
from explicans.corpora.catalog import locate
from explicans.models.concluder.examples import read_step_data
from explicans.models.model import DataOptions
from explicans.probes.inference.clauses import Clause
from explicans.probes.inference.fallback_splicing import RANKING, guesses
from explicans.text.words import split_words

PRECISIONS = 0.7, 0.48, 0.35, 0.26  # of n-grams, about which BLEU is made linear
WORD_COST = 0.9  # under 1, for the brevity penalty; chosen on dev steps
SEEDS, STEPS = 3, 250


def gain(words, wanted):
    def grams(some, n):
        return Counter(zip(*(some[at:] for at in range(n)), strict=False))

    matches = ((grams(words, n) & grams(wanted, n)).total() / own for n, own in enumerate(PRECISIONS, 1))
    return (sum(matches) / 4 - WORD_COST * len(words)) / 3


def scored(source):
    """For each step, its guesses' features and gains."""
    vae = SentenceVAE.load("semantic")
    steps = [step for step in read_step_data(DataOptions([locate(source)])).train if len(step.premises) == 2]
    texts = sorted({text for step in steps for text in step.premises})
    atoms = dict(zip(texts, map(vae.binder.unbind, vae.encode(texts)), strict=True))
    for step in steps:
        if len(set(step.premises)) == 2 and all(
            len(atoms[own]) == len(split_words(own)) for own in step.premises
        ):
            words = {
                a.word: w for own in step.premises for a, w in zip(atoms[own], split_words(own), strict=True)
            }
            pairs = permutations(Clause(atoms[own], vae.binder) for own in step.premises)
            if found := [guess for pair in pairs for guess in guesses(*pair)]:
                written = ([words.get(atom.word, atom.form) for atom in own.spliced.atoms] for own in found)
                yield (
                    [own.features for own in found],
                    [gain(own, split_words(step.conclusion)) for own in written],
                )


def fitted(x, y, sizes, seed):
    """A hidden layer's weights and biases, and the output's weights."""
    torch.manual_seed(seed)
    hidden, output = torch.nn.Linear(x.shape[1], 32), torch.nn.Linear(32, 1, bias=False)
    optimizer = torch.optim.AdamW([*hidden.parameters(), output.weight], 0.02, weight_decay=0.3)
    schedule, steps = (
        torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, STEPS),
        torch.repeat_interleave(sizes),
    )
    for _ in range(STEPS):
        errors = output(hidden(x).relu())[:, 0] - y
        means = torch.zeros(len(sizes)).index_add(0, steps, errors) / sizes  # only the order in a step counts
        optimizer.zero_grad()
        ((errors - means[steps]).square() / sizes[steps]).sum().backward()
        optimizer.step()
        schedule.step()
    return hidden.weight, hidden.bias, output.weight[0]


def main():
    features, gains = zip(*scored(sys.argv[1]), strict=True)
    names = sorted({name for step in features for own in step for name in own})
    x = torch.tensor([[float(own.get(name, 0)) for name in names] for step in features for own in step])
    y, sizes = torch.tensor([own for step in gains for own in step]), torch.tensor(list(map(len, gains)))
    mean, spread = x.mean(0), x.std(0) + 0.05
    # Side by side, the seeds' layers are one wider layer, which sums their scores.
    runs = (fitted((x - mean) / spread, y, sizes, seed) for seed in range(SEEDS))
    weights, bias, output = map(torch.cat, zip(*runs, strict=True))
    weights = weights / spread
    rows = dict(zip(names, weights.T, strict=True)) | {"bias": bias - weights @ mean, "output": output}
    lines = (f"{json.dumps(name)}: {[round(own, 3) for own in row.tolist()]}" for name, row in rows.items())
    RANKING.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
