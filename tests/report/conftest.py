"""A toy language, a tagger that knows it, and a perfect codec, so that every finding is known beforehand."""

import json
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

import explicans
from explicans import Sentence

# The last two are what a page, a figure or a spreadsheet might take for its own.
NOUNS = ("heat", "wind", "rain", "rust", "<script>x</script>", "=$\\frac{$\x01&amp;")
VERBS = ("cause", "mean", "need")
ROLES = ("ARG0", "V", "ARG1", "ARGM-TMP", "ARGM-MNR")
WORDS = (*NOUNS, *VERBS, "today", "slowly")


def read(text):
    """The tagger is given the words joined again, which leaves spaces inside the odd nouns."""
    rest, found = text.replace(" ", ""), []
    while word := next((word for word in WORDS if rest.startswith(word)), None):
        rest, found = rest.removeprefix(word), [*found, word]
    fixed = dict.fromkeys(VERBS, "V") | {"today": "ARGM-TMP", "slowly": "ARGM-MNR"}
    roles = [
        fixed.get(word, "ARG1" if set(found[:at]) & set(VERBS) else "ARG0") for at, word in enumerate(found)
    ]
    return Sentence(found, roles, heads=dict(zip(roles, found, strict=True)))


class Grammar:
    def tag(self, texts):
        return list(map(read, texts))


class Perfect:
    """A one-hot block for each role, and a last dimension that tells all sentences apart."""

    def __init__(self):
        self.blocks = {role: slice(at * len(WORDS), (at + 1) * len(WORDS)) for at, role in enumerate(ROLES)}

    def encode(self, texts):
        codes = np.zeros((len(texts), len(ROLES), len(WORDS)))
        for code, text in zip(codes, texts, strict=True):
            for role, word in read(text).heads.items():
                code[ROLES.index(role), WORDS.index(word)] = 1
        flat = codes.reshape(len(texts), -1)
        return np.c_[flat, flat @ np.random.default_rng(0).normal(size=flat.shape[1]) % 0.01 * 100]

    def decode(self, codes):
        blocks = codes[:, :-1].reshape(len(codes), len(ROLES), -1)
        return [" ".join(WORDS[block.argmax()] for block in code if block.max() > 0.5) for code in blocks]


@pytest.fixture(scope="session")
def toy():
    """432 sentences such as "heat cause rust today slowly"."""
    parts = product(NOUNS, VERBS, NOUNS, ("", "today"), ("", "slowly"))
    sentences = [" ".join(filter(None, words)) for words in parts]
    noise = np.random.default_rng(0).normal(size=(len(sentences), 8))
    return SimpleNamespace(sentences=sentences, tagger=Grammar(), codec=Perfect(), noise=noise, nouns=NOUNS)


@pytest.fixture(scope="session")
def compared(toy, tmp_path_factory):
    """One whole analysis: the perfect codec, noise, and constant vectors under a name with markup."""
    folder, stages = tmp_path_factory.mktemp("analysis") / "new" / "out", []
    models = {"perfect": toy.codec, "noise": toy.noise, '<img src=x> "$_{$': np.ones_like(toy.noise)}
    options = {"factors": {"=wet": [text.startswith("rain") for text in toy.sentences]}, "tagger": toy.tagger}
    # The toy language has no meaning, and no language model knows it.
    options |= {"skip": ("meaning", "fluency"), "progress": lambda *stage: stages.append(stage)}
    results = explicans.analyze(models, toy.sentences, folder, **options)
    assert json.loads((folder / "results.json").read_text()) == results
    perfect, noise, constant = results["models"]
    return SimpleNamespace(
        folder=folder, results=results, perfect=perfect, noise=noise, constant=constant, stages=stages
    )
