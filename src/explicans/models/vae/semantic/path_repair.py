"""A path with no broken sentence on it: a point that decodes badly gives way to one near it that does not."""

from collections import Counter
from functools import lru_cache
from itertools import compress, groupby

import torch
import torch.nn.functional as F
from torch import Tensor

from explicans.corpora.sentences import read_sentences
from explicans.models.tagger import bundled_parser
from explicans.models.vae.pipeline import VAEPipeline
from explicans.models.vae.semantic.network import SemanticNetwork
from explicans.models.vae.semantic.word_forms import CLOSED
from explicans.models.vae.vocabulary import CLOSE
from explicans.realize.faults import faults
from explicans.syntax.lexicon import lemma
from explicans.text.words import plain_words, split_words

# Chosen on paths between dev sentences.
_CONFIDENT = -0.15  # the decoder's mean log-probability of a token
_RELATED, _COPYING = 0.47, 0.8  # cosines of a sentence's topic with the nearer end's
_ALIKE = 0.55  # of the two ends
_ABOUT, _TRIED = 0.4, 12  # the same by the embedder, for one of so many built-in sentences
_LONGEST = 40  # words
_CORPORA = "everyday", "science-facts"


def mended_path(vae: VAEPipeline, network: SemanticNetwork, z: Tensor) -> tuple[Tensor, list[str]]:
    """The codes and sentences of a path, whose ends are the first and last of `z`."""
    found, last = vae.search(z), len(z) - 1
    words = [network.vocabulary.words(own.tokens) for own in found]
    texts = [network.vocabulary.text(own.tokens) for own in found]
    points, said = F.normalize(z[:, network.blocks["topic"]]), _topics(network, words)
    to_ends = said @ points[[0, last]].T
    # Two ends may have the same words, and then the position decides.
    cosines, nearer = to_ends.amax(1), to_ends[:, 1] - to_ends[:, 0] + torch.linspace(-0.01, 0.01, len(z)) > 0
    spans = [_spans(own.tokens) for own in found]
    alike = points[0] @ points[last] > _ALIKE
    # Between like sentences, a point may take each whole role from one end or the other.
    mixed = [
        at
        for at, own in enumerate(spans)
        if alike
        and own not in (spans[0], spans[last])
        and len(own) == len(spans[0]) == len(spans[last])
        and all(span in pair for span, *pair in zip(own, spans[0], spans[last], strict=True))
    ]
    # Near an end the decoder copies it, and is sure even of a slip. So the path stays at that end.
    copying = [(at, int(nearer[at])) for at in range(1, last) if cosines[at] > _COPYING and at not in mixed]
    leaves = max((at for at, side in copying if not side), default=0)
    arrives = min((at for at, side in copying if side and at > leaves), default=last)
    z = z.clone()
    for at in (*range(1, leaves + 1), *range(arrives, last)):
        z[at], texts[at] = (z[0], texts[0]) if at <= leaves else (z[last], texts[last])

    def is_likely(at: int) -> bool:
        lemmas = Counter(lemma(word) for word in words[at] if word not in CLOSED)
        sure = found[at].log_probability > _CONFIDENT * (len(found[at].tokens) + 1)
        return (
            sure
            and bool(cosines[at] > _RELATED)
            and set(lemmas.values()) == {1}
            and len(words[at]) <= _LONGEST
        )

    inner = range(leaves + 1, arrives)
    likely = [at for at in inner if at in mixed or is_likely(at)]
    wrong = faults(
        vae.prepare([words[at] for at in likely], with_roles=True), bundled_parser(str(vae.device))
    )
    good = [at for at, own in zip(likely, wrong, strict=True) if not own]
    if not (broken := [at for at in inner if at not in good]):
        return z, texts

    options = [(z[at].clone(), texts[at]) for at in good] + _landmarks(
        vae, network, points[broken], [texts[0], texts[last]]
    )
    for at in broken:
        end = 0 if 2 * at <= last else last
        z[at], texts[at] = max(
            options,
            key=lambda own: float(F.cosine_similarity(own[0][network.blocks["topic"]], points[at], dim=0)),
            default=(z[end], texts[end]),
        )
    return z, texts


def _spans(tokens: list[int]) -> list[list[int]]:
    return [list(span) for closes, span in groupby(tokens, CLOSE.__eq__) if not closes]


def _landmarks(
    vae: VAEPipeline, network: SemanticNetwork, points: Tensor, ends: list[str]
) -> list[tuple[Tensor, str]]:
    """For each point, the nearest built-in sentence that is about an end, if it comes back as it is."""
    sentences, topics = _built_in(network)
    near = (points @ topics.T).topk(min(_TRIED, len(topics))).indices.tolist()
    rows = sorted({at for own in near for at in own})
    # A topic can be near through another sense of a word, which a vector of the whole sentence tells apart.
    vectors = network.lexicon.embedder.encode([*ends, *(" ".join(sentences[at]) for at in rows)])
    related = set(compress(rows, (vectors[2:] @ vectors[:2].T).max(1) > _ABOUT))
    chosen = {next((at for at in own if at in related), None) for own in near}
    if not (nearest := [sentences[at] for at in rows if at in chosen]):
        return []
    codes = torch.from_numpy(vae.means(vae.prepare(nearest, with_roles=True)))
    written = zip(codes, vae.decode(codes), nearest, strict=True)
    return [(code, text) for code, text, own in written if split_words(text) == own]


@lru_cache(maxsize=1)
def _built_in(network: SemanticNetwork) -> tuple[list[list[str]], Tensor]:
    """Those whose words it knows, with their topics."""
    every = (plain_words(split_words(entry.text)) for name in _CORPORA for entry in read_sentences(name))
    sentences = [words for words in every if all(word in network.vocabulary.known for word in words)]
    return sentences, _topics(network, sentences)


def _topics(network: SemanticNetwork, sentences: list[list[str]]) -> Tensor:
    """Unit vectors. A topic does not depend on roles, so nothing is tagged."""
    lexicon = network.lexicon
    rows = [network.vocabulary.ids(words) for words in sentences]
    ids = torch.tensor([id for row in rows for id in row], dtype=torch.long, device=lexicon.weights.device)
    owners = torch.repeat_interleave(torch.tensor(list(map(len, rows)), dtype=torch.long))
    meanings = (lexicon.meanings(ids) * lexicon.weights[ids, None]).cpu()
    return F.normalize(torch.zeros(len(rows), lexicon.width).index_add(0, owners, meanings))
