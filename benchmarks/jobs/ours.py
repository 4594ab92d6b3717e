"""Explicans' jobs, on the CPU. Rows stream through the commands' own chunking, with their allocator."""

import time
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch
from measuring import measured, serve
from torch.utils.flop_counter import FlopCounterMode

from explicans import Explainer, ExplicansWarning, RoleTagger, SentenceVAE
from explicans.batch.streaming import CHUNK, chunks
from explicans.cli.allocator import collect_less_often, reuse_freed_memory
from explicans.metrics.bleu import bleu
from explicans.models import unwrap
from explicans.models.explainer.drafting import Request
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe
from explicans.models.vae import training_data
from explicans.text.records import Pair
from explicans.text.words import plain_sentence
from explicans.training.batches import training_batches
from explicans.training.loop import Run, Trainer


def matrix_flops() -> float:
    """The best rate of a large float32 product, on all threads."""
    a, best = torch.randn(1_536, 1_536), 0.0
    for _ in range(6):
        began = time.perf_counter()
        a @ a
        best = max(best, 2 * len(a) ** 3 / (time.perf_counter() - began))
    return best


def scaled(run: Callable[[Sequence], Sequence], items: Sequence, sizes: list[int]) -> list[dict]:
    run(items[:2])
    return [
        measured(lambda size=size: deque(map(run, chunks(islice(cycle(items), size), CHUNK)), 0), size)
        for size in sizes
    ]


def share(run: Callable[[Sequence], object], items: Sequence, figures: dict) -> dict:
    """The job's matrix products a second, as a share of the machine's. Fused attention is not counted."""
    with FlopCounterMode(display=False) as counter:
        run(list(islice(cycle(items), figures["rows"])))
    rate = counter.get_total_flops() / figures["seconds"]
    best = matrix_flops()
    return {"share": rate / best, "gflops": best / 1e9}


def explain(model: str, pairs: list[list[str]], sizes: list[int]) -> dict:
    explainer, given = Explainer.load(model, device="cpu"), [Pair(*pair) for pair in pairs]
    network, recipe, usual = unwrap(explainer).network, unwrap(explainer).recipe, given[: sizes[0]]
    fast = partial(explainer.explain, checked=False)
    whole = scaled(fast, given, sizes)

    # The peers write each explanation once, so here no draft is written again.
    drafts, classifying, classify = [], [], network.classifier.forward

    def timed(tokens: object) -> object:
        began = time.perf_counter()
        result = classify(tokens)
        classifying.append(time.perf_counter() - began)
        return result

    with patch.object(Request, "next_drafts", lambda case, ahead=1: range(len(case.drafts), 1)):
        with patch.object(network.classifier, "forward", timed):
            once = measured(lambda: drafts.extend(fast(usual)), len(usual))
        counted = share(fast, usual, once)
    sources = [source.generator_ids for source in network.sources(usual)]
    return counted | {
        "whole": whole,
        "once": [once],
        "generation": [once | {"seconds": once["seconds"] - sum(classifying)}],
        "classifier": recipe.classifier.name,
        "writer": recipe.writer.name,
        "pieces": list(map(network.writer.subwords.tokenizer.convert_ids_to_tokens, sources)),
        "lengths": list(map(len, network.writer.target_ids([one.text for one in drafts]))),
    }


def tag(model: str, sentences: list[str], sizes: list[int]) -> dict:
    tagger = RoleTagger.load(model, device="cpu")
    figures = scaled(tagger.tag, sentences, sizes)
    return {"tag": figures, **share(tagger.tag, sentences, figures[0])}


def encode(model: str, sentences: list[str], sizes: list[int]) -> dict:
    vae = SentenceVAE.load(model, device="cpu")
    figures = scaled(vae.encode, sentences, sizes)
    return {"encode": figures, **share(vae.encode, sentences, figures[0])}


def decode(model: str, sentences: list[str], sizes: list[int]) -> dict:
    vae = SentenceVAE.load(model, device="cpu")
    sentences = sentences[: sizes[0]]
    z = vae.encode(sentences)
    figures = scaled(vae.decode, z, sizes)
    plain = [[plain_sentence(sentence)] for sentence in sentences]
    trained = sum(p.numel() for p in unwrap(vae).network.parameters() if p.requires_grad)
    return share(vae.decode, z, figures[0]) | {
        "decode": figures,
        "single": measured(lambda: [vae.decode(one) for one in z[:8]], len(z[:8])),
        "bleu": bleu(vae.decode(z), plain).value,
        "parameters": [trained, unwrap(vae).network.language.lexicon.pieces.numel()],
    }


def train(model: str, sentences: list[str], sizes: list[int]) -> dict:
    """The trainer's own step on the recipe `slots`, without its evaluations and checkpoints."""
    recipe = load_recipe("slots", [f"tagger='{model}'"])
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "sentences.txt")
        corpus.write_text("\n".join(sentences), encoding="utf-8")
        data = training_data(recipe, DataOptions([corpus], device="cpu"))
        run = Run(data.network, data.train, data.dev, recipe.training, Path(folder), {}, print)
        trainer = Trainer(run, torch.device("cpu"))
    batches, figures = training_batches(data.train, recipe.training.batch_size, 0, 0), []
    trainer.step(next(batches))
    for size in sizes:
        steps = list(islice(batches, -(-size // recipe.training.batch_size)))
        figures.append(measured(lambda steps=steps: list(map(trainer.step, steps)), sum(map(len, steps))))
    return {"train": figures}


if __name__ == "__main__":
    warnings.simplefilter("ignore", ExplicansWarning)
    reuse_freed_memory()
    collect_less_often()
    serve(explain, tag, encode, decode, train)
