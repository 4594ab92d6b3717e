"""From the user's data to steps to learn from."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

from explicans.corpora.entailmentbank import SENTENCE_FILE, read_sentences_by_id
from explicans.corpora.model_written_steps import drawn_steps
from explicans.corpora.sentences import is_entailmentbank
from explicans.corpora.steps import read_solved, step_files
from explicans.corpora.synthetic_steps import Lexicon, twins
from explicans.models.concluder.pipeline import ConcluderPipeline, plain
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.holdout import hold_out, split_files
from explicans.models.model import DataOptions, TrainingData
from explicans.nn.devices import choose_device
from explicans.reasoning.conclude.hard_negatives import Corrupter
from explicans.reasoning.conclude.links import terms
from explicans.text.errors import InputError, warn
from explicans.text.records import Step
from explicans.text.words import fingerprint

# The other sentences were written for EntailmentBank's trees, test included.
_WORLDTREE_ID = re.compile(r"\w{4}(?:-\w{4}){3}")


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
    data, random = read_step_data(options, recipe.leaps), Random(recipe.training.seed)
    train, dev = (steps + _mismatched(steps, recipe.mismatched, random) for steps in (data.train, data.dev))
    if recipe.logical and (lexicon := data.lexicon()):
        train = train + _logical(lexicon, round(recipe.logical * len(data.train)), recipe, random)
        dev = dev + _logical(lexicon, round(recipe.logical * len(data.dev)), recipe, random)
    train += recipe.written * [plain(step) for step in drawn_steps()]
    method = ConcluderPipeline(recipe, choose_device(options.device)).method
    return TrainingData(method.network, *method.examples(train, dev), data.files, data.skipped)


def _mismatched(steps: list[Step], share: float, random: Random) -> list[Step]:
    """Premises that share a word and little else. Their conclusion is empty."""
    corrupt = Corrupter(steps, random)
    found = (corrupt.mismatched(step, True) for step in random.choices(steps, k=round(share * len(steps))))
    return [plain(step) for step in found if step]


def _leaps(step: Step) -> bool:
    return not set(terms(step.conclusion or "")) <= set(terms(" ".join(step.premises)))


def _logical(lexicon: Lexicon, count: int, recipe: ConcluderRecipe, random: Random) -> list[Step]:
    """Valid forms, and with `mismatched` the premises of some fallacies, whose conclusion is empty."""
    made = list(islice(twins(lexicon, "train", random), count))
    # Something else follows from the premises of a relation's fallacies.
    barren = [
        Step(twin.fallacy.premises)
        for twin in made[: round(recipe.mismatched * count)]
        if twin.family != "relation" and set(twin.fallacy.premises) != set(twin.valid.premises)
    ]
    return [plain(step) for step in (*(Step(twin.valid.premises, twin.right[0]) for twin in made), *barren)]


def read_step_data(options: DataOptions, leaps: bool = True) -> StepData:
    """A file is training data. A folder is EntailmentBank, or has tables named `train` and perhaps `dev`."""

    def read(files: list[Path]) -> list[Step]:
        return [step for file in files for step in read_solved(file, encoding=options.encoding)]

    train: list[Step] = []
    dev: list[Step] = []
    files: list[Path] = []
    folders: list[Path] = []
    skipped: Counter[str] = Counter()
    for path in options.paths:
        train_files, dev_files = split_files(path, step_files)
        steps, dev_steps, held_out = read(train_files), read(dev_files), set()
        if path.is_dir() and is_entailmentbank(path):
            folders.append(path)
            held_out = {fingerprint(s.conclusion or "") for s in dev_steps + read(step_files(path, "test"))}
        kept = [step for step in steps if fingerprint(step.conclusion or "") not in held_out]
        skipped["reaches a dev or test conclusion"] += len(steps) - len(kept)
        if held_out and not leaps:
            skipped["concludes a word that no premise has"] += sum(map(_leaps, kept))
            kept = [step for step in kept if not _leaps(step)]
        train += kept
        dev += dev_steps
        files += train_files + dev_files
    skipped["one premise"] = sum(len(step.premises) == 1 for step in train + dev)
    train, dev = ([plain(step) for step in steps if len(step.premises) > 1] for steps in (train, dev))
    if not train:
        raise InputError("the data has no step of two or more premises to train on")
    if not dev:
        train, dev = hold_out(train, lambda step: step.conclusion or "")
    return StepData(train, dev, files, dict(skipped), folders)
