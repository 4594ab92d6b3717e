"""From the user's data to steps to learn from."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

from explicans.corpora.entailmentbank import SENTENCE_FILE, read_sentences_by_id
from explicans.corpora.logic import Lexicon, twins
from explicans.corpora.sentences import is_entailmentbank
from explicans.corpora.steps import read_solved, step_files
from explicans.models.concluder.pipeline import ConcluderPipeline, plain
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.holdout import hold_out, split_files
from explicans.models.model import DataOptions, TrainingData
from explicans.nn.devices import choose_device
from explicans.text.errors import InputError, warn
from explicans.text.records import Step
from explicans.text.words import fingerprint

_WORLDTREE_ID = re.compile(
    r"\w{4}(?:-\w{4}){3}"
)  # the other sentences were written for its trees, test included


@dataclass(frozen=True)
class StepData:
    train: list[Step]
    dev: list[Step]
    files: list[Path]
    skipped: dict[str, int]
    folders: list[Path]  # of EntailmentBank

    def lexicon(self) -> Lexicon | None:
        """Words for logical forms: those of the training premises, and of EntailmentBank's WorldTree rows."""
        sentences = [premise for step in self.train for premise in step.premises]
        for file in (folder / SENTENCE_FILE for folder in self.folders):
            rows = read_sentences_by_id(file) if file.is_file() else {}
            sentences += [text for key, text in rows.items() if _WORLDTREE_ID.fullmatch(key)]
        if (lexicon := Lexicon.of(sentences)).suffices:
            return lexicon
        warn("the data has too few plain statements to take words from, so no logical forms are added to it")
        return None


def training_data(recipe: ConcluderRecipe, options: DataOptions) -> TrainingData:
    data = read_step_data(options)
    train, dev = data.train, data.dev
    if recipe.logical and (lexicon := data.lexicon()):
        train = train + _valid(lexicon, round(recipe.logical * len(train)), recipe.training.seed)
        dev = dev + _valid(lexicon, round(recipe.logical * len(dev)), recipe.training.seed + 1)
    method = ConcluderPipeline(recipe, choose_device(options.device)).method
    return TrainingData(method.network, *method.examples(train, dev), data.files, data.skipped)


def _valid(lexicon: Lexicon, count: int, seed: int) -> list[Step]:
    made = islice(twins(lexicon, "train", Random(seed)), count)
    return [plain(Step(one.valid.premises, one.right[0])) for one in made]


def read_step_data(options: DataOptions) -> StepData:
    """A file is training data. A folder is EntailmentBank, or has tables named `train` and perhaps `dev`."""

    def read(files: list[Path]) -> list[Step]:
        return [step for file in files for step in read_solved(file, encoding=options.encoding)]

    train: list[Step] = []
    dev: list[Step] = []
    files: list[Path] = []
    folders: list[Path] = []
    skipped: Counter[str] = Counter()
    for path in options.paths:
        own, held = split_files(path, step_files)
        steps, dev_steps, held_out = read(own), read(held), set()
        if path.is_dir() and is_entailmentbank(path):
            folders.append(path)
            held_out = {fingerprint(s.conclusion or "") for s in dev_steps + read(step_files(path, "test"))}
        kept = [step for step in steps if fingerprint(step.conclusion or "") not in held_out]
        skipped["reaches a dev or test conclusion"] += len(steps) - len(kept)
        train += kept
        dev += dev_steps
        files += own + held
    skipped["one premise"] = sum(len(step.premises) == 1 for step in train + dev)
    train, dev = ([plain(step) for step in steps if len(step.premises) > 1] for steps in (train, dev))
    if not train:
        raise InputError("the data has no step of two or more premises to train on")
    if not dev:
        train, dev = hold_out(train, lambda step: step.conclusion or "")
    return StepData(train, dev, files, dict(skipped), folders)
