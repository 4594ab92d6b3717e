"""Whether a latent space holds meaning: what lies near what, and what is written between sentences."""

from collections.abc import Sequence
from itertools import chain
from random import Random

import numpy as np

from explicans import probes
from explicans.backbones.embedder import Embedder
from explicans.corpora.meaning import analogies, passives, read_rated
from explicans.metrics.latent.screening import Codes
from explicans.metrics.ranking import spearman
from explicans.metrics.score import Floats, Score
from explicans.models import unwrap
from explicans.models.vae import SentenceVAE
from explicans.probes.protocols import Encoder
from explicans.studies.controls import beside_untrained
from explicans.studies.evaluation import Evaluation, Settings
from explicans.text.inflection import classes_of
from explicans.text.phrases import stem_list
from explicans.text.records import Sentence
from explicans.text.words import fingerprint, join_words, split_words

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_MIDPOINTS, _TRAVERSED = 200, 40  # at most
_LONGEST = 250  # characters; a midpoint that runs on past this counts as none
_NOISE = 0.5  # standard deviations of each dimension
_ROLES = ("V", "ARG0", "ARG1", "ARG2")


def evaluate_meaning(vae: SentenceVAE, sentences: Sequence[Sentence], settings: Settings) -> Evaluation:
    minilm = Embedder(MINILM, str(unwrap(vae).device))

    def measure(model: SentenceVAE, some: Sequence[Sentence], settings: Settings) -> dict[str, Score]:
        return _written(model, some, minilm, settings) | _analogies(model, len(some), settings)

    evaluation = beside_untrained(vae, measure, sentences, settings)
    near = beside_untrained(vae, lambda model, *_: _nearness(model, settings), sentences, settings)
    near.add_control("MiniLM's sentence vector", _nearness(minilm, settings))
    evaluation.add(near)
    if not settings.relatedness:
        evaluation.notes.append("--relatedness FILE adds how well cosines agree with people's ratings")
    return evaluation


def midpoints(vae: SentenceVAE, sentences: Sequence[Sentence], seed: int) -> list[tuple[str, str, str]]:
    """The ends of random pairs, each with what is written half way."""
    order = Random(seed).sample(sentences, min(len(sentences), 2 * _MIDPOINTS) // 2 * 2)
    z, texts = vae.encode(order), [join_words(one.words) for one in order]
    return list(zip(texts[::2], texts[1::2], vae.decode((z[::2] + z[1::2]) / 2), strict=True))


def with_noise(vae: SentenceVAE, sentences: Sequence[Sentence], seed: int) -> list[str]:
    z = vae.encode(sentences)
    some = z[Random(seed).sample(range(len(z)), min(len(z), _MIDPOINTS))]
    return vae.decode(some + _NOISE * z.std(0) * np.random.default_rng(seed).standard_normal(some.shape))


def _nearness(model: Encoder, settings: Settings) -> dict[str, Score]:
    own, passive, swapped = _centred(model, settings.subset(passives(), settings.rows))
    nearer = _cosines(own, passive) > _cosines(own, swapped)
    scores = {"passive_is_nearer": settings.mean(nearer, "higher", "than-swapped|centred-cosine", 0.5)}
    if settings.relatedness:
        rated = settings.subset(read_rated(settings.relatedness, settings.encoding), settings.rows)
        cosines = _cosines(*_centred(model, [row[:2] for row in rated]))
        ratings = np.array([rating for *_, rating in rated])
        scores["relatedness"] = spearman(cosines, ratings, "spearman|centred-cosine", settings.seed)
    return scores


def _centred(model: Encoder, rows: Sequence[Sequence[str]]) -> list[Codes]:
    """Each column's vectors, less the mean of all."""
    texts = list(dict.fromkeys(chain(*rows)))
    z = np.asarray(model.encode(texts))
    vectors = dict(zip(texts, z - z.mean(0), strict=True))
    return [np.array([vectors[text] for text in column]) for column in zip(*rows, strict=True)]


def _cosines(first: Codes, second: Codes) -> Floats:
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return np.asarray((first * second).sum(1) / np.maximum(lengths, 1e-12), np.float64)


def _analogies(vae: SentenceVAE, most: int, settings: Settings) -> dict[str, Score]:
    *given, answers = zip(*settings.subset(analogies(), most), strict=True)
    a, b, c = map(vae.encode, given)
    right = [split_words(x) == split_words(y) for x, y in zip(vae.decode(b - a + c), answers, strict=True)]
    return {"analogy_exact": settings.mean(right, "higher", "exact|built-in")}


def _written(
    vae: SentenceVAE, sentences: Sequence[Sentence], minilm: Embedder, settings: Settings
) -> dict[str, Score]:
    scores = {}
    if found := midpoints(vae, sentences, settings.seed):
        found = [(first, last, middle if len(middle) <= _LONGEST else "") for first, last, middle in found]
        first, last, middle = (minilm.encode(column) for column in zip(*found, strict=True))
        new = [fingerprint(row[2]) not in ("", *map(fingerprint, row[:2])) for row in found]
        between = np.minimum(_cosines(first, middle), _cosines(last, middle)) > _cosines(first, last)
        scores["midpoint_is_between"] = settings.mean(between & new, "higher", "not-an-end|minilm-cosine")
    if lines := _traversals(vae, sentences, settings):
        scores["traversal_changes_one_role"] = settings.mean(lines, "higher", "lines|lemmas|held-out-corpus")
    return scores


def _traversals(vae: SentenceVAE, sentences: Sequence[Sentence], settings: Settings) -> list[bool]:
    """For each line along a role: it changes at some point, to real words, and no other role ever does."""
    corpus = probes.EncodedCorpus(sentences, vae.encode(sentences))
    if not vae.blocks or not np.ptp(corpus.codes, axis=0).any():
        return []
    known = {word for one in sentences for word in one.words}

    def holds(sentence: Sentence, line: probes.Traversal) -> bool:
        words = list(zip(sentence.words, sentence.roles, strict=True))
        whole = stem_list(join_words(sentence.words))
        rest = stem_list(join_words([word for word, role in words if role != line.block]))
        texts = [point.text for point in line.points]
        real = all(word in known or classes_of(word) for text in texts for word in split_words(text))
        kept = all(_within(rest, stem_list(text)) for text in texts)
        return real and kept and any(set(stem_list(text)) - set(whole) for text in texts)

    def lines_of(chosen: Sequence[Sentence]) -> list[bool]:
        return [
            holds(one, line)
            for one in chosen
            for line in probes.traverse(vae, corpus, one)
            if line.block in _ROLES and line.block in one.roles
        ]

    return settings.map(
        "traversing", lines_of, settings.subset(sentences, min(_TRAVERSED, len(sentences) // 4 + 1)), 1
    )


def _within(some: Sequence[str], among: Sequence[str]) -> bool:
    """Whether they all stand there, in order."""
    left = iter(among)
    return all(one in left for one in some)
