"""A sentence VAE's scores: what it keeps, at what rate, and how its samples, edits and paths read."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from random import Random

import numpy as np
import torch

from explicans import probes
from explicans.corpora.sentences import Entry, read_sentences
from explicans.corpora.splits import split_corpus
from explicans.metrics.bleu import bleu, sentence_bleu1
from explicans.metrics.likelihood import active_units, perplexity
from explicans.metrics.score import Score, mean, median_ratio
from explicans.models.vae.course import HELD_OUT
from explicans.models.vae.model import SentenceVAE, with_spans
from explicans.nn.fluency import Fluency
from explicans.nn.gaussian import Gaussian
from explicans.nn.likelihood import bounds, information
from explicans.studies.evaluation import Evaluation, Settings
from explicans.text.errors import InputError
from explicans.text.limits import MAX_SENTENCE_TOKENS
from explicans.text.records import Sentence
from explicans.text.roles import runs_of
from explicans.text.words import fingerprint, join_words, split_words
from explicans.training.folder import DataFile
from explicans.training.weights import own_state

_SAMPLES, _EDITS, _PATHS = 500, 300, 100  # at most; --rows lowers each
_EDITED_ROLES = ("ARG0", "ARG1", "V")


def evaluate_vae(vae: SentenceVAE, settings: Settings) -> Evaluation:
    entries, known, evaluation = _held_out(vae, settings)
    sentences = settings.map(
        "tagging", partial(vae._entries, with_roles=True), settings.subset(entries, settings.rows)
    )
    texts, scores, seed = (
        [join_words(sentence.words) for sentence in sentences],
        evaluation.scores,
        settings.seed,
    )
    z = vae.encode(sentences)
    written = settings.map("decoding", lambda rows: vae.decode(z[rows]), range(len(z)), size=256)
    scores["exact_match"] = mean(list(map(_same, written, texts)), "higher", "exact|words|lower", seed=seed)
    scores["bleu4"] = bleu(written, [[text] for text in texts], seed=seed)
    scores["bleu1"] = sentence_bleu1(written, [[text] for text in texts], seed=seed)
    scores |= _likelihood(vae, settings.subset(sentences, settings.likelihood_rows), settings)
    scores["active_units"] = active_units(z, "posterior-mean", seed=seed)
    scores |= _edits(vae, sentences, settings)

    samples = settings.map(
        "sampling", lambda n: vae.sample(len(n), seed), range(min(settings.rows or _SAMPLES, _SAMPLES))
    )
    scores |= _sample_scores(vae, samples, known, seed)
    generated = {"sample": samples}
    order = Random(seed).sample(sentences, len(sentences))
    pairs = list(zip(order[::2], order[1::2], strict=False))[:_PATHS]
    for route in ("roles", "straight")[not vae.blocks :] if pairs else ():
        walk = partial(probes.interpolate, vae, route=route)
        paths = [walk(*pair) for (pair,) in settings.chunks(f"interpolating ({route})", pairs, 1)]
        scores |= {
            f"{route}_path_{name}": s for name, s in probes.interpolation_scores(paths, seed=seed).items()
        }
        generated[f"{route}_path"] = [text for path in paths for text in _inner(path)]

    if not settings.fluency:
        evaluation.notes.append("--fluency distilbert/distilgpt2 adds how well samples and paths read")
        return evaluation
    rate = partial(
        settings.map, "scoring fluency", Fluency(settings.fluency, vae._device).perplexities, size=128
    )
    real, signature = rate(settings.subset(texts, _SAMPLES)), f"median-over-real|lm:{settings.fluency}"
    for name, found in generated.items():
        if found:
            scores[f"{name}_perplexity_ratio"] = median_ratio(rate(found), real, signature, seed=seed)
    evaluation.notes.append(f"the real sentences' median perplexity is {np.median(real):.0f}")
    return evaluation


def _held_out(vae: SentenceVAE, settings: Settings) -> tuple[list[Entry], set[str], Evaluation]:
    """The sentences to score, and the fingerprints of all of them. A folder or a training file is split."""
    checksums = {file.sha256 for file in vae._manifest.data}
    trained_on = [path for path in settings.data if DataFile.of(path).sha256 in checksums]
    to_split = [path for path in settings.data if path.is_dir() or path in trained_on]
    every = {path: list(read_sentences(path, encoding=settings.encoding)) for path in settings.data}
    entries = split_corpus(to_split, encoding=settings.encoding)[settings.split]
    if trained_on and settings.split != "train" and HELD_OUT not in vae._manifest.rows:
        raise InputError(
            "this model's corpus was too small to hold any out; use other data, or --split train"
        )
    entries += [entry for path in settings.data if path not in to_split for entry in every[path]]
    if not entries:
        raise InputError(f"no sentence of the data falls in the {settings.split} split")
    size = sum(value.numel() for value in own_state(vae._network).values())
    notes = [f"z has {vae.width:,} dimensions, and the model {size:,} trained weights"]
    notes += [f"the {settings.split} split of {path.name} is scored" for path in to_split]
    return entries, {fingerprint(e.text) for found in every.values() for e in found}, Evaluation(notes=notes)


def _likelihood(vae: SentenceVAE, sentences: Sequence[Sentence], settings: Settings) -> dict[str, Score]:
    network, generator = vae._network, torch.Generator().manual_seed(settings.seed)
    sentences, posteriors = sorted(sentences, key=lambda sentence: len(sentence.words)), []

    @torch.inference_mode()
    def measure(chunk: Sequence[Sentence]) -> list[list[float]]:
        batch = vae._batch(chunk)
        posteriors.append(network.posterior(batch))
        cost = partial(network.reconstruction, batch)
        found = bounds(posteriors[-1], network.log_prior(batch), cost, settings.importance_samples, generator)
        return torch.stack(found, dim=1).tolist()

    weighted, _, kl = zip(*settings.map("likelihood", measure, sentences, size=16), strict=True)
    every = Gaussian(torch.cat([q.mean for q in posteriors]), torch.cat([q.log_variance for q in posteriors]))
    words = [len(sentence.words) + 1 for sentence in sentences]
    modelled = {"slots": "words-and-roles", "conditional": "words-given-roles"}.get(
        vae._recipe.objective, "words"
    )
    signature = f"iw|K:{settings.importance_samples}|{modelled}|per:word|with-end-token"
    return {
        "perplexity_importance_weighted": perplexity(weighted, words, signature, seed=settings.seed),
        "kl": mean(kl, "neither", f"nats|sampled|K:{settings.importance_samples}", seed=settings.seed),
        "mutual_information": mean(
            information(every, generator).tolist(),
            "higher",
            f"nats|ceiling:{np.log(len(words)):.2f}",
            seed=settings.seed,
        ),
    }


def _edits(vae: SentenceVAE, sentences: Sequence[Sentence], settings: Settings) -> dict[str, Score]:
    """Is the result exactly the intended sentence, when one role's words are another sentence's?"""
    random, scores = Random(settings.seed), {}
    for role in _EDITED_ROLES:
        having = [(s, words) for s in sentences if (words := _span(s, role))]
        spans = [words for _, words in having]
        if len({*map(tuple, spans)}) < 2:
            continue
        cases = [
            (sentence, {role: random.choice([other for other in spans if other != own])})
            for sentence, own in settings.subset(having, _EDITS)
        ]
        z = vae._edited(*zip(*cases, strict=True))
        intended = [join_words(with_spans(*case).words) for case in cases]
        exact = list(map(_same, vae.decode(z), intended))
        scores[f"edit_exact_{role}"] = mean(exact, "higher", f"exact|{role}-from-another", seed=settings.seed)
    return scores


def _sample_scores(vae: SentenceVAE, samples: Sequence[str], known: set[str], seed: int) -> dict[str, Score]:
    words = [split_words(text) for text in samples]
    # A sample that runs on past what the model itself would read is not valid.
    readable = [0 < len(vae._network.spelling.ids(row)) <= MAX_SENTENCE_TOKENS for row in words]
    tagged = iter(vae.tagger._tag(list(compress(words, readable))))
    heads = [next(tagged).heads if kept else {} for kept in readable]
    keys = [fingerprint(text) for text in samples]
    first = [bool(key) and keys.index(key) == index for index, key in enumerate(keys)]
    novel = [bool(key) and key not in known for key in keys]
    figures = {
        "sample_validity": ([len(found) > 1 for found in heads], "has-verb-and-argument"),
        "sample_novelty": (novel, "not-in-the-data"),
        "sample_diversity": (first, "distinct"),
        "sample_distinct_and_novel": (list(np.logical_and(first, novel)), "distinct|not-in-the-data"),
    }
    return {
        name: mean(values, "higher", signature, seed=seed) for name, (values, signature) in figures.items()
    }


def _inner(path: probes.Interpolation) -> list[str]:
    """Its sentences other than the two ends, which would flatter it."""
    texts = [point.text for point in path.points]
    return [text for text in dict.fromkeys(texts) if text not in (texts[0], texts[-1])]


def _span(sentence: Sentence, role: str) -> list[str]:
    return next(
        (sentence.words[run.start : run.end] for run in runs_of(sentence.roles) if run.role == role), []
    )


def _same(written: str, text: str) -> bool:
    return split_words(written) == split_words(text)
