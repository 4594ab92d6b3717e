"""Training and explaining speed, as in Table V of Cheng et al. (2021).

    python benchmarks/table_v.py DATA [--device cuda] [--seconds 2] [--systems NAME ...]

An epoch's time is e-SNLI's size over the measured rate. The published recipes are untrained here and would
never end a sentence, so they write a fixed number of tokens: the mean of the gold explanations.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

import torch

from explicans import Explainer, ExplicansWarning
from explicans.corpora.catalog import locate
from explicans.corpora.pairs import pair_files, read_labelled
from explicans.models.explainer.network import ExplainerNetwork, collate
from explicans.models.explainer.pipeline import ExplainerPipeline
from explicans.models.train import load_recipe
from explicans.nn.decoding import Search, decode
from explicans.nn.devices import choose_device, describe
from explicans.nn.vocabulary import build_vocabulary
from explicans.text.records import Pair
from explicans.training.batches import Examples, training_batches
from explicans.training.folder import Manifest
from explicans.training.loop import Run, Trainer

SYSTEMS = ("attention", "transformer-eg", "variational-eg", "explainer")
TRAINING_ROWS, TEST_ROWS = 549_367, 9_824
SAMPLE = 4_096


def rate(work: Callable[[], int], seconds: float, warm_up: int) -> float:
    """Pairs a second. Each piece of work reads its results back, so none is left queued on a GPU."""
    for _ in range(warm_up):
        work()
    done, began = 0, time.perf_counter()
    while time.perf_counter() - began < seconds:
        done += work()
    return done / (time.perf_counter() - began)


def training(network: ExplainerNetwork, pairs: list[Pair], device: torch.device, seconds: float) -> float:
    """The trainer's own step, without its evaluations and checkpoints."""
    settings = network.recipe.training
    examples = Examples(
        network.examples(pairs),
        length=lambda example: len(example.source.generator_ids) + 2 * len(example.explanation),
        collate=lambda batch, _: collate(batch),
    )
    batches = training_batches(examples, settings.batch_size, 0, 0)
    with TemporaryDirectory() as folder:
        trainer = Trainer(Run(network, examples, examples, settings, Path(folder), {}, print), device)

    def step() -> int:
        batch = next(batches)
        trainer.step(batch)
        return len(batch)

    return rate(step, seconds, warm_up=8 if device.type == "cuda" else 1)


def explaining(untrained: ExplainerPipeline, pairs: list[Pair], seconds: float) -> float:
    network, device = untrained.network, untrained.device
    recipe, size = network.recipe, 1_024 if device.type == "cuda" else 64
    chunks = cycle(pairs[start : start + size] for start in range(0, len(pairs), size))
    if recipe.writer:
        bundled = Explainer.load(device=str(device))
        return rate(lambda: len(bundled.explain(next(chunks), checked=False)), seconds, warm_up=1)
    network.eval()
    search = Search(max_tokens=round(fmean(len(one.explanation) for one in network.examples(pairs))))

    def write(batch, encoded):
        z = encoded.prior and encoded.prior.components[:, 0].sample()
        written = decode(network.writer.stepper(encoded.source, z), -1, search)
        return [network.writer.text(best.tokens) for (best,) in written]

    return rate(lambda: len(untrained.map_encoded(next(chunks), write)), seconds, warm_up=1)


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 7_200 else f"{seconds / 3_600:.1f} h"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", help="a folder with e-SNLI's training rows, or esnli")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--seconds", type=float, help="for each rate; by default 2 on a GPU and 20 on a CPU")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    given = parser.parse_args()
    warnings.simplefilter("ignore", ExplicansWarning)
    device = choose_device(given.device)
    seconds = given.seconds or (2 if device.type == "cuda" else 20)
    rows = read_labelled(pair_files(locate(given.data), "train")).pairs
    pairs = Random(0).sample(rows, min(SAMPLE, len(rows)))
    # The cut shrinks with the data, so that the output layer is about as large as on all of e-SNLI.
    texts = (text for pair in rows for text in (pair.premise, pair.hypothesis, *pair.explanations))
    vocabulary = build_vocabulary(texts, max(round(15 * len(rows) / TRAINING_ROWS), 1))

    print(f"{describe(device)}, torch {torch.__version__}, {len(vocabulary):,} words\n")
    print("| system | trained parameters | training, pairs/s | an epoch | explaining, pairs/s | test set |")
    print("|---|---|---|---|---|---|")
    for name in given.systems:
        torch.manual_seed(0)
        recipe = load_recipe(name)
        manifest = Manifest.of(recipe)
        manifest.vocabulary = [] if recipe.writer else vocabulary
        untrained = ExplainerPipeline(recipe, device, manifest)
        network = untrained.network.to(device)
        size = sum(parameter.numel() for parameter in network.parameters() if parameter.requires_grad)
        explained = explaining(untrained, pairs, seconds)
        trained = training(network, pairs, device, seconds)
        print(
            f"| {name} | {size / 1e6:.1f} M | {trained:,.1f} | {duration(TRAINING_ROWS / trained)} "
            f"| {explained:,.1f} | {duration(TEST_ROWS / explained)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
