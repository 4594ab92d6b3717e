"""Whether a latent space holds meaning: what lies near what, and what is written between sentences."""

from collections.abc import Sequence, Set
from itertools import chain
from operator import eq
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explicans import probes
from explicans.backbones.embedder import MINILM, Embedder
from explicans.corpora.meaning import analogies, passives, read_rated
from explicans.metrics.latent.factors import CONTENT_ROLES
from explicans.metrics.latent.screening import Codes
from explicans.metrics.ranking import spearman, spearman_terms
from explicans.metrics.score import Floats, Score, mean
from explicans.models import unwrap
from explicans.models.vae import SentenceVAE
from explicans.probes.protocols import Codec, Encoder, blocks_of, decoded, encoded
from explicans.studies.controls import beside_untrained
from explicans.studies.evaluation import Evaluation, Settings
from explicans.syntax.lexical_overlap import lemma_list
from explicans.syntax.lexicon import classes_of
from explicans.text.records import Sentence
from explicans.text.words import fingerprint, join_words, plain_words, split_words

_MIDPOINTS, _TRAVERSED = 200, 24  # at most
LONGEST = 250  # characters; a midpoint that runs on past this counts as none
_NOISE = 0.5  # standard deviations of each dimension
_SHIFTS = 20

Midpoint = tuple[str, str, str]  # two sentences, and what is written half way


class Tested(NamedTuple):
    """A score with the value of each of its cases, which a paired test needs."""

    score: Score
    cases: list[float]


def evaluate_meaning(
    vae: SentenceVAE, sentences: Sequence[Sentence], middles: Sequence[Midpoint], settings: Settings
) -> Evaluation:
    """`middles` are the model's `midpoints`, which fluency needs too."""
    minilm = Embedder(MINILM, str(unwrap(vae).device))

    def measure(model: SentenceVAE, some: Sequence[Sentence], settings: Settings) -> dict[str, Score]:
        scores, seed = {}, settings.seed
        found = middles if model is vae else midpoints(model, some, seed)
        if found:
            scores["midpoint_is_between"] = midpoint_is_between(found, minilm, seed).score
        if lines := _traversals(model, some, settings):
            scores["traversal_changes_one_role"] = share(lines, "lines|lemmas|held-out-corpus", seed).score
        scores["analogy_exact"] = analogy_exact(model, settings.subset(analogies(), len(some)), seed).score
        return scores

    evaluation = beside_untrained(vae, measure, sentences, settings)
    near = beside_untrained(vae, lambda model, *_: _nearness(model, settings), sentences, settings)
    near.add_control("MiniLM's sentence vector", _nearness(minilm, settings))
    evaluation.add(near)
    if not settings.relatedness:
        evaluation.notes.append("--relatedness FILE adds how well cosines agree with people's ratings")
    return evaluation


def midpoints(vae: SentenceVAE, sentences: Sequence[Sentence], seed: int) -> list[Midpoint]:
    """Of random pairs."""
    order = Random(seed).sample(sentences, min(len(sentences), 2 * _MIDPOINTS) // 2 * 2)
    return halfway(vae, [join_words(one.words) for one in order], vae.encode(order))


def halfway(model: Codec, texts: Sequence[str], z: Codes) -> list[Midpoint]:
    """Of the first sentence and the second, the third and the fourth, and so on."""
    return list(zip(texts[::2], texts[1::2], decoded(model, (z[::2] + z[1::2]) / 2), strict=True))


def with_noise(vae: SentenceVAE, sentences: Sequence[Sentence], seed: int) -> list[str]:
    z = vae.encode(sentences)
    return noised(vae, z, Random(seed).sample(range(len(z)), min(len(z), _MIDPOINTS)), seed)


def noised(model: Codec, z: Codes, rows: Sequence[int], seed: int) -> list[str]:
    noise = np.random.default_rng(seed).standard_normal((len(rows), z.shape[1]))
    return decoded(model, z[list(rows)] + _NOISE * z.std(0) * noise)


def passive_is_nearer(model: Encoder, rows: Sequence[Sequence[str]], seed: int) -> Tested:
    own, passive, swapped = _centred(model, rows)
    nearer = _cosines(own, passive) > _cosines(own, swapped)
    return share(nearer, "than-swapped|centred-cosine", seed, 0.5)


def relatedness(model: Encoder, rated: Sequence[tuple[str, str, float]], seed: int) -> Tested:
    cosines = _cosines(*_centred(model, [row[:2] for row in rated]))
    ratings = np.array([rating for *_, rating in rated])
    score = spearman(cosines, ratings, "spearman|centred-cosine", seed)
    return Tested(score, spearman_terms(cosines, ratings).tolist())


def analogy_exact(model: Codec, rows: Sequence[Sequence[str]], seed: int) -> Tested:
    *given, answers = zip(*rows, strict=True)
    a, b, c = (encoded(model, column) for column in given)
    return exactly(decoded(model, b - a + c), answers, "exact|built-in", seed)


def exactly(written: Sequence[str], wanted: Sequence[str], signature: str, seed: int) -> Tested:
    """Chance holds each sentence against the one that was wanted of the case before."""
    ours, theirs = ([plain_words(split_words(text)) for text in texts] for texts in (written, wanted))
    chance = float(np.mean([one == theirs[at - 1] for at, one in enumerate(ours)]))
    return share(list(map(eq, ours, theirs)), signature, seed, chance if len(ours) > 1 else None)


def midpoint_is_between(found: Sequence[Midpoint], minilm: Encoder, seed: int) -> Tested:
    """Chance gives each pair another's midpoint: any sentence is the central one of three now and then."""
    found = [(first, last, middle if len(middle) <= LONGEST else "") for first, last, middle in found]
    first, last, middle = (np.asarray(minilm.encode(list(column))) for column in zip(*found, strict=True))
    new = np.array([fingerprint(row[2]) not in ("", *map(fingerprint, row[:2])) for row in found])

    def between(shift: int) -> NDArray[np.bool_]:
        moved = np.roll(middle, shift, axis=0)
        nearer = np.minimum(_cosines(first, moved), _cosines(last, moved)) > _cosines(first, last)
        return np.asarray(nearer & np.roll(new, shift))

    blind = [between(shift) for shift in range(1, min(len(found), _SHIFTS))]
    return share(between(0), "not-an-end|minilm-cosine", seed, float(np.mean(blind)) if blind else None)


def traversal_lines(model: Codec, corpus: probes.EncodedCorpus, row: int, known: Set[str]) -> list[bool]:
    """For each line along a role: it changes at some point, to real words, and no other role ever does.

    `known` are the corpus's words, which count as real.
    """
    sentence = corpus.sentences[row]
    assert isinstance(sentence, Sentence)
    words = list(zip(sentence.words, sentence.roles, strict=True))
    whole = lemma_list(join_words(sentence.words))

    def holds(line: probes.Traversal) -> bool:
        rest = lemma_list(join_words([word for word, role in words if role != line.block]))
        texts = [point.text for point in line.points]
        real = all(word in known or classes_of(word) for text in texts for word in split_words(text))
        kept = all(_within(rest, lemma_list(text)) for text in texts)
        return real and kept and any(set(lemma_list(text)) - set(whole) for text in texts)

    blocks = blocks_of(model, corpus.codes.shape[1])
    roles = [role for role in blocks if role in CONTENT_ROLES and role in sentence.roles]
    lines = (line for role in roles for line in probes.traverse(model, corpus, corpus.codes[row], block=role))
    return list(map(holds, lines))


def share(cases: ArrayLike, signature: str, seed: int, chance: float | None = None) -> Tested:
    score = mean(cases, "higher", signature, seed=seed, chance=chance)
    return Tested(score, np.asarray(cases, np.float64).tolist())


def _nearness(model: Encoder, settings: Settings) -> dict[str, Score]:
    rows, seed = settings.subset(passives(), settings.rows), settings.seed
    scores = {"passive_is_nearer": passive_is_nearer(model, rows, seed).score}
    if settings.relatedness:
        rated = settings.subset(read_rated(settings.relatedness, settings.encoding), settings.rows)
        scores["relatedness"] = relatedness(model, rated, seed).score
    return scores


def _centred(model: Encoder, rows: Sequence[Sequence[str]]) -> list[Codes]:
    """Each column's vectors, less the mean of all."""
    texts = list(dict.fromkeys(chain(*rows)))
    z = encoded(model, texts)
    vectors = dict(zip(texts, z - z.mean(0), strict=True))
    return [np.array([vectors[text] for text in column]) for column in zip(*rows, strict=True)]


def _cosines(first: Codes, second: Codes) -> Floats:
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return np.asarray((first * second).sum(1) / np.maximum(lengths, 1e-12), np.float64)


def _traversals(vae: SentenceVAE, sentences: Sequence[Sentence], settings: Settings) -> list[bool]:
    corpus = probes.EncodedCorpus(sentences, vae.encode(sentences))
    if not vae.blocks or not np.ptp(corpus.codes, axis=0).any():
        return []
    known = {word for one in sentences for word in one.words}
    rows = settings.subset(range(len(sentences)), min(_TRAVERSED, len(sentences) // 4 + 1))
    return settings.map("traversing", lambda row: traversal_lines(vae, corpus, row[0], known), rows, 1)


def _within(some: Sequence[str], among: Sequence[str]) -> bool:
    """Whether they all stand there, in order."""
    left = iter(among)
    return all(one in left for one in some)
