"""From the user's data to steps to learn from."""

from collections import Counter
from pathlib import Path

from explicans.corpora.sentences import is_entailmentbank
from explicans.corpora.steps import read_solved, step_files
from explicans.models.concluder.pipeline import ConcluderPipeline, plain
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.holdout import hold_out, split_files
from explicans.models.model import DataOptions, TrainingData
from explicans.nn.devices import choose_device
from explicans.text.errors import InputError
from explicans.text.records import Step
from explicans.text.words import fingerprint


def training_data(recipe: ConcluderRecipe, options: DataOptions) -> TrainingData:
    """A file is training data. A folder is EntailmentBank, or has tables named `train` and perhaps `dev`."""

    def read(files: list[Path]) -> list[Step]:
        return [step for file in files for step in read_solved(file, encoding=options.encoding)]

    train: list[Step] = []
    dev: list[Step] = []
    files: list[Path] = []
    skipped: Counter[str] = Counter()
    for path in options.paths:
        own, held = split_files(path, step_files)
        steps, dev_steps, held_out = read(own), read(held), set()
        if path.is_dir() and is_entailmentbank(path):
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
    method = ConcluderPipeline(recipe, choose_device(options.device)).method
    return TrainingData(method.network, *method.examples(train, dev), files, dict(skipped))
