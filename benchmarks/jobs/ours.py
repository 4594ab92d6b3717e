"""Explicans' jobs, on the CPU. Rows stream through the commands' own chunking, with their allocator."""

import gc
import os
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
from recording import passes

from explicans import Checker, Explainer, ExplicansWarning, Prover, RoleTagger, SentenceVAE
from explicans.backbones.hub import backbone_folder
from explicans.backbones.nli import NLIClassifier
from explicans.batch.streaming import CHUNK, chunks
from explicans.cli import check as checking
from explicans.cli import explain as explaining
from explicans.cli import prove as proving
from explicans.cli.allocator import collect_less_often, keep_few_kernels, reuse_freed_memory
from explicans.metrics.bleu import bleu
from explicans.models import unwrap
from explicans.models.checker.detector.network import DetectorNetwork
from explicans.models.explainer.drafting import Request
from explicans.models.model import DataOptions
from explicans.models.prover.pipeline import ProverPipeline
from explicans.models.prover.vectors import Vectors
from explicans.models.tagger.pipeline import TaggerPipeline
from explicans.models.train import load_recipe
from explicans.models.vae import training_data
from explicans.text.records import Pair
from explicans.text.words import plain_sentence
from explicans.training.batches import training_batches
from explicans.training.loop import Run, Trainer


def scaled(
    run: Callable[[Sequence], Sequence], items: Sequence, sizes: list[int], chunk: int = CHUNK
) -> list[dict]:
    run(items[-2:])
    figures = []
    for size in sizes:
        forget()
        rows = chunks(islice(cycle(items), size), chunk)
        figures.append(measured(lambda rows=rows: deque(map(run, rows), 0), size))
    return figures


def forget() -> None:
    """No run may gain by an earlier one's answers."""
    for one in gc.get_objects():
        if type(one) is NLIClassifier:
            one._answers.clear()  # noqa: SLF001
        elif type(one) is DetectorNetwork:
            one._cache.cache_clear()  # noqa: SLF001
        elif type(one) is TaggerPipeline:
            one._parsed.clear()  # noqa: SLF001
        elif type(one) is Vectors:
            one._recent.clear()  # noqa: SLF001
        elif type(one) is ProverPipeline:
            one.index.cache_clear()


def recorded(run: Callable[[Sequence], Sequence], items: Sequence, sizes: list[int], chunk: int) -> dict:
    figures = scaled(run, items, sizes, chunk)
    forget()
    found = passes(lambda: deque(map(run, chunks(islice(cycle(items), sizes[0]), chunk)), 0))
    folders = {name: str(backbone_folder(name)) for name in found["read"]}
    return {"figures": figures, "passes": found | {"folders": folders, "rows": sizes[0]}}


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

    one_draft = patch.object(Request, "next_drafts", lambda case, ahead=1: range(len(case.drafts), 1))
    with one_draft, patch.object(network.classifier, "forward", timed):
        once = measured(lambda: drafts.extend(fast(usual)), len(usual))
    sources = [source.generator_ids for source in network.sources(usual)]
    return {
        "whole": whole,
        "once": [once],
        "generation": [once | {"seconds": once["seconds"] - sum(classifying)}],
        "classifier": recipe.classifier.name,
        "writer": recipe.writer.name,
        "pieces": [list(map(network.writer.subwords.backend.id_to_token, ids)) for ids in sources],
        "lengths": list(map(len, network.writer.target_ids([one.text for one in drafts]))),
    }


def classify(model: str, texts: list[str], tokens: int, sizes: list[int]) -> dict:
    """Pairs of about that many tokens, cut from running text."""
    classifier = NLIClassifier(model)
    ids = classifier.subwords.bare(" ".join(texts))
    runs = [ids[start : start + tokens - 3] for start in range(0, len(ids) - tokens, tokens)]
    pairs = [Pair(classifier.subwords.text(run[:-12]), classifier.subwords.text(run[-12:])) for run in runs]
    return recorded(classifier.probabilities, pairs, sizes[:1], CHUNK)


def checked(model: str, pairs: list[list[str]], sizes: list[int]) -> dict:
    return recorded(Explainer.load(model, device="cpu").explain, pairs, sizes, explaining.CHECKED_CHUNK)


def check(cases: list[list], size: int) -> dict:
    return {
        "check": scaled(Checker.load(device="cpu").check, list(map(tuple, cases)), [size], checking.CHUNK)
    }


def prove(model: str, problems: list[list], sizes: list[int]) -> dict:
    with TemporaryDirectory() as cache, patch.dict(os.environ, EXPLICANS_CACHE=cache):
        return recorded(Prover.load(model, device="cpu").prove, problems, sizes, proving.CHUNK)


def tag(model: str, sentences: list[str], sizes: list[int]) -> dict:
    tagger = RoleTagger.load(model, device="cpu")
    figures = scaled(tagger.tag, sentences, sizes)
    return {"tag": figures}


def encode(model: str, sentences: list[str], sizes: list[int]) -> dict:
    vae = SentenceVAE.load(model, device="cpu")
    figures = scaled(vae.encode, sentences, sizes)
    return {"encode": figures}


def decode(model: str, sentences: list[str], sizes: list[int]) -> dict:
    vae = SentenceVAE.load(model, device="cpu")
    sentences = sentences[: sizes[0]]
    z = vae.encode(sentences)
    figures = scaled(vae.decode, z, sizes)
    plain = [[plain_sentence(sentence)] for sentence in sentences]
    trained = sum(p.numel() for p in unwrap(vae).network.parameters() if p.requires_grad)
    return {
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
    keep_few_kernels()
    collect_less_often()
    serve(explain, classify, checked, check, prove, tag, encode, decode, train)
