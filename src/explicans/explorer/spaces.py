"""Each VAE with the corpus as it encodes it. Nothing is worked out until it is asked for, or twice."""

import json
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import TypeAdapter

from explicans import probes
from explicans.corpora.facts import DEFAULT_CORPUS
from explicans.explorer.corpus_map import Projection, chart_of
from explicans.explorer.map_cache import Store, as_json
from explicans.explorer.models import ServedModels
from explicans.explorer.work import Lane, Work
from explicans.metrics.latent.screening import Codes
from explicans.models import unwrap
from explicans.probes.cluster_membership import TOPIC, ClusterLike, parse_clusters
from explicans.text.errors import ExplicansWarning, InputError, quoted
from explicans.text.inputs import Given, text_of
from explicans.text.records import Sentence
from explicans.training.folder import Manifest, bundled_names, find_folder, read_manifest

if TYPE_CHECKING:
    from explicans.models.vae import SentenceVAE

_CHUNK = 256  # of the corpus in one job, so that other requests are served in between


class Space:
    """`vae`, and all that uses it, is for jobs of the models' thread. What is stored needs no model."""

    corpus: probes.EncodedCorpus  # once `is_encoded`, so a route awaits queue.encoded first

    def __init__(self, models: ServedModels, name: str, tagged: dict[str, list[Given]]) -> None:
        self._models, self._name = models, name
        self._tagged = tagged  # the corpus by each tagger, which all spaces share
        self._parts: list[probes.EncodedCorpus] = []
        self.is_encoded = False
        self._as_stored = True
        self.chart: bytes | None = None  # the map as JSON

    @property
    def vae(self) -> "SentenceVAE":
        return self._models.vae_named(self._name)

    @cached_property
    def topics(self) -> probes.Topics | None:
        with suppress(InputError):  # too few sentences for topics; the map does without
            return probes.topics(self.corpus)
        return None

    def topics_for(self, source: ClusterLike, target: ClusterLike) -> probes.Topics | None:
        """They take seconds to find, and clusters by role need none."""
        return self.topics if any(end.role == TOPIC for end in parse_clusters(source, target)) else None

    @cached_property
    def projection(self) -> Projection:
        assert self.chart, "a route awaits queue.chart first"
        return Projection(self.corpus, self.vae.blocks, np.array(json.loads(self.chart)["points"]))

    def read_corpus(self) -> None:
        if not (self.is_encoded or self._parts) and (stored := self._store.read("corpus", "tagged", "codes")):
            sentences = TypeAdapter(list[Sentence]).validate_python(json.loads(stored[0]))
            self._finish(sentences, np.frombuffer(stored[1], "<f4").reshape(len(sentences), -1))

    def encode_more(self, work: Work) -> None:
        """One chunk, which is kept: whoever asks next carries on from there."""
        if self.is_encoded:
            return
        given = self._tagged.get(self._tagger, self._models.sentences)
        vae, start = self.vae, _CHUNK * len(self._parts)
        work.report("encoding the corpus", start, len(given))
        with warnings.catch_warnings():
            if self._models.corpus == DEFAULT_CORPUS:  # the user can mend nothing there
                warnings.simplefilter("ignore", ExplicansWarning)
            self._parts.append(probes.encode_corpus(vae, given[start : start + _CHUNK]))
        if start + _CHUNK < len(given):
            return
        sentences = [sentence for part in self._parts for sentence in part.sentences]
        self._finish(sentences, np.concatenate([part.codes for part in self._parts]))
        # A folder that is still being trained may have changed between naming the files and loading it.
        self._as_stored = [unwrap(vae).manifest, unwrap(vae.tagger).manifest] == self._manifests
        self._write("corpus", tagged=as_json(sentences), codes=self.corpus.codes.astype("<f4").tobytes())

    def read_chart(self) -> None:
        if not self.chart and (stored := self._store.read("map", "chart")):
            (self.chart,) = stored

    def lay_out(self, blocks: Mapping[str, slice], work: Work) -> None:
        if not self.chart:
            work.report("finding topics and neighbours")
            chart = chart_of(
                self.corpus, blocks, self.topics, lambda *at: work.report("laying out the map", *at)
            )
            self.chart = json.dumps(chart).encode()
            self._write("map", chart=self.chart)

    def _finish(self, sentences: Sequence[Given], codes: Codes) -> None:
        corpus = probes.EncodedCorpus(sentences, codes)
        corpus.texts = [" ".join(text_of(one).split()) for one in self._models.sentences]  # not as tagged
        self.corpus, self._parts, self._tagged[self._tagger] = corpus, [], corpus.sentences
        self.is_encoded = True

    def _write(self, part: str, **contents: bytes) -> None:
        if self._as_stored:
            self._store.write(part, contents)

    @cached_property
    def _tagger(self) -> str:
        return str(self._models.names.get("tagger") or _manifest(self._name).recipe.get("tagger", "tagger"))

    @cached_property
    def _manifests(self) -> list[Manifest]:
        return [_manifest(self._name), _manifest(self._tagger)]

    @cached_property
    def _store(self) -> Store:
        return Store(self._manifests, self._models.sentences)


class Spaces:
    """The page chooses among the bundled VAEs and the one that --model names. A request names no folder."""

    def __init__(self, models: ServedModels) -> None:
        self.mapper = Lane("maps")  # a layout takes long, and needs no model
        self._models = models
        self._spaces: dict[str, Space] = {}
        self._tagged: dict[str, list[Given]] = {}

    def chosen(self, shown: str | None) -> Space:
        if shown is not None and shown not in self._names:
            raise InputError(f"this server has no model {quoted(shown)}; choose another")
        name = self._models.viewed if shown is None else self._names[shown]
        return self._spaces.setdefault(name, Space(self._models, name, self._tagged))

    @cached_property
    def choices(self) -> list[dict[str, Any]]:
        """The default first."""
        recipes = {shown: _manifest(name).recipe for shown, name in self._names.items()}
        return [
            {"name": shown, "objective": recipe["objective"], "pretrained": bool(recipe.get("decoder"))}
            for shown, recipe in recipes.items()
        ]

    @cached_property
    def _names(self) -> dict[str, str]:
        viewed = self._models.viewed
        bundled = [name for name in bundled_names() if _manifest(name).kind == "vae"]
        shown = Path(viewed).name or viewed
        if shown in bundled and viewed not in bundled:
            shown = f"your {shown}"
        return {shown: viewed} | {name: name for name in bundled}


def _manifest(name: str) -> Manifest:
    return read_manifest(find_folder(name))
