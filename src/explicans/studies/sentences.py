"""A sentence VAE's scores: what it keeps, at what rate, and how its samples, edits and paths read."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from random import Random

import numpy as np
import torch

from explicans import probes
from explicans.backbones.fluency import Fluency
from explicans.corpora.sentences import Entry, is_entailmentbank, read_sentences
from explicans.corpora.splits import held_out_conclusions, split_corpus
from explicans.metrics.bleu import bleu_scores
from explicans.metrics.likelihood import active_units, perplexity
from explicans.metrics.score import Score, mean, median_ratio
from explicans.models import unwrap
from explicans.models.vae import SentenceVAE
from explicans.models.vae.examples import HELD_OUT
from explicans.nn.gaussian import Gaussian
from explicans.nn.variational_bounds import bounds, information
from explicans.probes.protocols import holds_meaning
from explicans.probes.tagging import HeadTagger
from explicans.realize.editing import with_spans
from explicans.studies.controls import beside_untrained
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.latent_meaning import evaluate_meaning, midpoints, with_noise
from explicans.studies.steering import evaluate_steering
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
    entries, seed = settings.subset(entries, settings.rows), settings.seed
    sentences = settings.map("tagging", partial(unwrap(vae).prepare_entries, with_roles=True), entries)
    evaluation.add(beside_untrained(vae, _reconstruction, sentences, settings))
    middles = midpoints(vae, sentences, seed)
    evaluation.add(evaluate_meaning(vae, sentences, middles, settings))
    scores = evaluation.scores
    if unwrap(vae).network.has_likelihood:
        scores |= _likelihood(vae, settings.subset(sentences, settings.likelihood_rows), settings)
    else:
        evaluation.notes.append("its posterior's variance is fixed, not fitted, so no likelihood is given")
    if vae.blocks:
        evaluation.add(evaluate_steering(vae, sentences, settings))

    # A model of meaning searches for each sentence that is no code's own, so it is given fewer.
    samples, paths = (_SAMPLES // 2, _PATHS // 4) if holds_meaning(vae) else (_SAMPLES, _PATHS)
    count = min(settings.rows or samples, samples)
    generated = {"sample": settings.map("sampling", lambda n: vae.sample(len(n), seed), range(count))}
    scores |= _sample_scores(vae, generated["sample"], known, seed)
    order = Random(seed).sample(sentences, len(sentences))
    pairs = list(zip(order[::2], order[1::2], strict=False))[:paths]
    routes = ["roles", "straight"] if vae.blocks and not holds_meaning(vae) else ["straight"]
    for route in routes if pairs else ():
        ends = settings.each(f"interpolating ({route})", pairs)
        found = [probes.interpolate(vae, start, end, route=route) for start, end in ends]
        scores |= {f"{route}_path_{n}": s for n, s in probes.interpolation_scores(found, seed=seed).items()}
        generated[f"{route}_path"] = [text for path in found for text in _inner(path)]

    if not settings.fluency:
        evaluation.notes.append("--fluency distilbert/distilgpt2 adds how well samples and paths read")
        return evaluation
    fluency = Fluency(settings.fluency, unwrap(vae).device)
    signature = f"median-over-real|lm:{settings.fluency}"
    rate = partial(settings.map, "scoring fluency", fluency.perplexities, size=128)
    real = rate([join_words(sentence.words) for sentence in settings.subset(sentences, _SAMPLES)])
    generated["midpoint"] = [middle for *_, middle in middles]
    generated["noisy"] = with_noise(vae, sentences, seed)
    for name, texts in generated.items():
        if texts:
            scores[f"{name}_perplexity_ratio"] = median_ratio(rate(texts), real, signature, seed=seed)
    evaluation.notes.append(f"the real sentences' median perplexity is {np.median(real):.0f}")
    return evaluation


def _held_out(vae: SentenceVAE, settings: Settings) -> tuple[list[Entry], set[str], Evaluation]:
    """The sentences to score, and the fingerprints of all of them. A folder or a training file is split."""
    checksums = {file.sha256 for file in unwrap(vae).manifest.data}
    trained_on = [path for path in settings.data if DataFile.of(path).sha256 in checksums]
    to_split = [path for path in settings.data if path.is_dir() or path in trained_on]
    splits = split_corpus(to_split, encoding=settings.encoding)
    if trained_on and settings.split != "train" and HELD_OUT not in unwrap(vae).manifest.rows:
        advice = "use other data, or --split train"
        raise InputError(f"this model's corpus was too small to hold any out; {advice}")
    others = [path for path in settings.data if path not in to_split]
    whole = [entry for path in others for entry in read_sentences(path, encoding=settings.encoding)]
    entries = splits[settings.split] + whole
    if not entries:
        raise InputError(f"no sentence of the data falls in the {settings.split} split")
    size = sum(value.numel() for value in own_state(unwrap(vae).network).values())
    notes = [f"z has {vae.width:,} dimensions, and the model {size:,} trained weights"]
    notes += [f"the {settings.split} split of {path.name} is scored" for path in to_split]
    known = {fingerprint(entry.text) for entry in chain(whole, *splits.values())}
    # A bank's held-out conclusions can be in no split.
    banks = [path for path in to_split if path.is_dir() and is_entailmentbank(path)]
    return entries, known.union(*map(held_out_conclusions, banks)), Evaluation(notes=notes)


def _reconstruction(vae: SentenceVAE, sentences: Sequence[Sentence], settings: Settings) -> dict[str, Score]:
    z, texts = vae.encode(sentences), [join_words(sentence.words) for sentence in sentences]
    written = settings.map("decoding", lambda rows: vae.decode(z[rows]), range(len(z)), size=256)
    return {
        "exact_match": settings.mean(list(map(_same, written, texts)), "higher", "exact|words|lower"),
        **bleu_scores(written, texts, settings.seed),
        "active_units": active_units(z, "posterior-mean", seed=settings.seed),
        **_edits(vae, sentences, settings),
    }


def _likelihood(vae: SentenceVAE, sentences: Sequence[Sentence], settings: Settings) -> dict[str, Score]:
    network, generator = unwrap(vae).network, torch.Generator().manual_seed(settings.seed)
    sentences, posteriors = sorted(sentences, key=lambda sentence: len(sentence.words)), []

    @torch.inference_mode()
    def measure(chunk: Sequence[Sentence]) -> list[list[float]]:
        batch = unwrap(vae).batch(chunk)
        posteriors.append(network.posterior(batch))
        cost = partial(network.reconstruction, batch)
        found = bounds(posteriors[-1], network.log_prior(batch), cost, settings.importance_samples, generator)
        return torch.stack(found, dim=1).tolist()

    weighted, _, kl = zip(*settings.map("likelihood", measure, sentences, size=16), strict=True)
    every = Gaussian(torch.cat([q.mean for q in posteriors]), torch.cat([q.log_variance for q in posteriors]))
    words = [len(sentence.words) + 1 for sentence in sentences]
    signature = f"iw|K:{settings.importance_samples}|{network.models}|per:word|with-end-token"
    shared = information(every, generator).tolist()
    return {
        "perplexity_importance_weighted": perplexity(weighted, words, signature, seed=settings.seed),
        "kl": settings.mean(kl, "neither", f"nats|sampled|K:{settings.importance_samples}"),
        "mutual_information": settings.mean(shared, "higher", f"nats|ceiling:{np.log(len(words)):.2f}"),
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
        z = unwrap(vae).edited_codes(*zip(*cases, strict=True))
        intended = [join_words(with_spans(*case).words) for case in cases]
        exact = list(map(_same, vae.decode(z), intended))
        scores[f"edit_exact_{role}"] = settings.mean(exact, "higher", f"exact|{role}-from-another")
    return scores


def _sample_scores(vae: SentenceVAE, samples: list[str], known: set[str], seed: int) -> dict[str, Score]:
    # A sample that runs on past what the model itself would read is not valid.
    ended = [len(unwrap(vae).network.vocabulary.ids(split_words(s))) <= MAX_SENTENCE_TOKENS for s in samples]
    valid = np.logical_and(ended, [len(heads) > 1 for heads in HeadTagger(vae.tagger).heads(samples)])
    keys, share = [fingerprint(text) for text in samples], partial(mean, seed=seed)
    first = np.array([bool(key) and keys.index(key) == index for index, key in enumerate(keys)])
    novel = np.array([bool(key) and key not in known for key in keys])
    return {
        "sample_validity": share(valid, "higher", "has-verb-and-argument"),
        "sample_novelty": share(novel, "higher", "not-in-the-data"),
        "sample_diversity": share(first, "higher", "distinct"),
        "sample_distinct_and_novel": share(first & novel, "higher", "distinct|not-in-the-data"),
    }


def _inner(path: probes.Interpolation) -> list[str]:
    """Its sentences other than the two ends, which would flatter it."""
    texts = [point.text for point in path.points]
    return [text for text in dict.fromkeys(texts) if text not in (texts[0], texts[-1])]


def _span(sentence: Sentence, role: str) -> list[str]:
    spans = (sentence.words[run.start : run.end] for run in runs_of(sentence.roles) if run.role == role)
    return next(spans, [])


def _same(written: str, text: str) -> bool:
    return split_words(written) == split_words(text)
