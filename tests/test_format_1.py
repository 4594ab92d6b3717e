"""Model folders saved in format 1 open in every later release, and give the outputs that they gave then.

`EXPLICANS_REWRITE=1 pytest tests/test_format_1.py` adds the folders that are missing, and leaves the rest: a
failure here is mended in the code.
"""

import json
import os
import re
import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from explicans import Checker, Concluder, Explainer, Judge, Prover, RoleTagger, SentenceVAE
from explicans.models import unwrap
from explicans.models.checker.claim_screen import Screen
from explicans.models.checker.detector.model import Detector
from explicans.models.checker.detector.network import Asked
from explicans.models.concluder.verifier.model import Verifier
from explicans.models.grounder import Grounder
from explicans.models.kinds import KINDS
from explicans.text.proofs import Problem
from explicans.text.records import Pair, Step
from explicans.training.folder import read_manifest

# The manifests name their backbones, and one another, relative to this folder.
STORED = Path(__file__).with_name("format_1")

PAIRS = [("the dog runs", "an animal runs"), ("the girl sings", "the girl sleeps")]
SENTENCES = ["the dog runs outside", "a dog is a kind of animal"]
STEP = ["a cat is a kind of animal", "the animal sings outside"]


def explained(folder):
    model = Explainer.load(folder, device="cpu")
    found = [[one.label, one.probabilities, one.text] for one in model.explain(PAIRS, checked=False)]
    return {"explain": found, "encode": model.encode(PAIRS).tolist()}


def judged(folder):
    return Judge.load(folder, device="cpu").read(["a dog is a kind of animal", "the boy may not be tired"])


def tagged(folder):
    found = RoleTagger.load(folder, device="cpu").tag("the cat sings because ice melts")[0]
    return {"roles": found.roles, "frames": [frame.tags for frame in found.frames]}


def coded(folder):
    model = SentenceVAE.load(folder, device="cpu")
    codes = model.encode(SENTENCES)
    return {"encode": codes[:, :: -(-model.width // 16)].tolist(), "decode": model.decode(codes)}


def concluded(folder):
    """The network's own draft, which the solver might otherwise stand in for."""
    concluder = Concluder.load(folder, device="cpu")
    (draft,) = unwrap(concluder).drafts([Step(tuple(STEP))], {})
    parts = concluder.derive([STEP])[0].parts if concluder.shows_parts else ()
    return [draft.text, [[part.text, part.role, part.premise] for part in parts]]


def grounded(folder):
    pairs = [Pair(*pair, label) for pair, label in zip(PAIRS, ("entailment", "contradiction"), strict=True)]
    found = unwrap(Grounder.load(folder, device="cpu")).propose(pairs)
    return [[best.given[0].text, best.claimed.text, best.likelihood] for best, *_ in found]


def checked(folder):
    (found,) = Checker.load(folder, device="cpu").check(("The dog runs. Ice melts.", "The dog sleeps."))
    return [found.label, found.support, [one.text for one in found.claims[0].doubted]]


def detected(folder):
    (found,) = (
        unwrap(Detector.load(folder, device="cpu"))
        .detect([Asked(("the dog runs",), "the dog sleeps")])
        .values()
    )
    return [found.support, found.contradiction]


def screened(folder):
    return unwrap(Screen.load(folder, device="cpu")).probabilities(["the dog runs"]).tolist()


def verified(folder):
    steps = [Step(tuple(STEP), text) for text in ("a cat sings outside", "the animal is a cat")]
    return unwrap(Verifier.load(folder, device="cpu")).probabilities(steps)


def searched(folder):
    facts = "the sun melts ice", "a cat is a kind of animal", "the animal is awake", "an awake animal sings"
    (found,) = unwrap(Prover.load(folder, device="cpu")).searches([Problem("a cat sings", facts)], (), False)
    return found.best


# For each folder: its outputs, and the fixture that trains it.
MODELS = {
    "explainer": (explained, "trained"),
    "words": (explained, "trained"),
    "judge": (judged, "trained"),
    "grounder": (grounded, "trained"),
    "checker": (checked, "trained"),
    "detector": (detected, "trained"),
    "screen": (screened, "trained"),
    "tagger": (tagged, "trained"),
    "slots": (coded, "toy_vae"),
    "semantic": (coded, "toy_vae"),
    "conditional": (coded, "toy_vae"),
    "optimus": (coded, "toy_vae"),
    "text": (concluded, "toy_concluder"),
    "latent": (concluded, "toy_concluder"),
    "latent-mlp": (concluded, "toy_concluder"),
    "prover": (searched, "toy_prover"),
    "verifier": (verified, "toy_verifier"),
}


def rewrite(fixture):
    places = {
        fixture(f"tiny_{name}"): f"backbones/{name}" for name in ("bert", "nli", "deberta", "t5", "gpt2")
    }
    outputs = json.loads((STORED / "outputs.json").read_text())
    new = {name: model for name, model in MODELS.items() if name not in outputs}
    places |= {fixture(trainer)(name): f"models/{name}" for name, (_, trainer) in new.items()}
    for folder, place in places.items():
        if not (STORED / place).exists():
            shutil.copytree(
                folder, STORED / place, ignore=shutil.ignore_patterns("checkpoint.*", "log.*", ".*")
            )
    for path in [*STORED.rglob("*.json"), *STORED.rglob("*.md")]:
        text = path.read_text("utf-8")
        for folder, place in places.items():
            text = text.replace(str(folder), place)
        path.write_text(text, "utf-8")
    with chdir(STORED):
        outputs |= {name: output(Path("models", name)) for name, (output, _) in new.items()}
    (STORED / "outputs.json").write_text(json.dumps(outputs, indent=1) + "\n")


@pytest.fixture(scope="module")
def outputs(request):
    if os.environ.get("EXPLICANS_REWRITE"):
        rewrite(request.getfixturevalue)
    return json.loads((STORED / "outputs.json").read_text())


def near(stored):
    if isinstance(stored, dict):
        return {key: near(value) for key, value in stored.items()}
    if isinstance(stored, list):
        return list(map(near, stored))
    return pytest.approx(stored, abs=1e-3) if isinstance(stored, float) else stored


@pytest.mark.parametrize("name", MODELS)
def test_a_stored_folder_gives_its_stored_outputs(name, outputs):
    with chdir(STORED):
        found = MODELS[name][0](Path("models", name))
    assert json.loads(json.dumps(found)) == near(outputs[name])


def test_the_store_has_every_kind_and_depends_on_nothing_outside_it(outputs):
    manifests = [read_manifest(STORED / "models" / name) for name in outputs]
    assert {manifest.format for manifest in manifests} == {1}
    assert {manifest.kind for manifest in manifests} == set(KINDS)
    assert not [path for path in STORED.rglob("*.json") if re.search(r'"/\w+/', path.read_text("utf-8"))]
