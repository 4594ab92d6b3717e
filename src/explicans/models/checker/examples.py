"""Each text is read once. The heads then train on the features, with every file counting the same."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from explicans.corpora.claims import read_claims
from explicans.corpora.pairs import pair_files
from explicans.models.checker.network import Batch, CheckerNetwork, Target
from explicans.models.checker.pipeline import CheckerPipeline
from explicans.models.checker.reading import Reader
from explicans.models.checker.recipe import CheckerRecipe
from explicans.models.holdout import hold_out, split_files
from explicans.models.model import DataOptions, TrainingData
from explicans.nn.devices import choose_device
from explicans.reasoning.check.features import WordFeatures, claim_features
from explicans.reasoning.check.findings import Finding
from explicans.text.checks import CONTRADICTED, SUPPORTED, UNVERIFIED, Case
from explicans.text.errors import InputError, warn
from explicans.text.records import Passage
from explicans.text.visible import Visible
from explicans.training.batches import Examples
from explicans.training.folder import find_folder, read_folder


class Row(NamedTuple):
    case: Case
    file: Path
    claims: Tensor  # [claims, features]
    words: Tensor  # [words, features], of the claims that have a wrong one
    wrong: Tensor  # [words]


def training_data(recipe: CheckerRecipe, options: DataOptions) -> TrainingData:
    pipeline, skipped = CheckerPipeline(recipe, choose_device(options.device)), Counter[str]()
    found = [split_files(path, pair_files) for path in options.paths]
    files = [[file for own in found for file in own[side]] for side in (0, 1)]
    given = {
        file: _sample(read_claims([file], options.encoding), recipe.heads.rows)
        for file in files[0] + files[1]
    }
    if len({case.label == SUPPORTED for file in files[0] for case in given[file]}) < 2:
        raise InputError("the data needs both rows that are supported and rows that are not")

    def read(file: Path) -> list[Row]:
        cases = [case for case in given[file] if pipeline.reader.claims(case)]
        skipped["no claim"] += len(given[file]) - len(cases)
        return [
            _row(pipeline.reader, cases[number], file, own)
            for number, own in pipeline.reader.findings(cases, lambda *_: None)
        ]

    train, dev = ([row for file in own for row in read(file)] for own in files)
    if not dev:
        train, dev = hold_out(train, lambda row: row.case.text)
    _keep_untaught(pipeline.network, train)
    return TrainingData(
        pipeline.network, _examples(train), _examples(dev), files[0] + files[1], dict(skipped)
    )


def _keep_untaught(network: CheckerNetwork, rows: Sequence[Row]) -> None:
    """A head that the rows cannot teach stays that of --init, or else the bundled one."""
    wrong, labels = torch.cat([row.wrong for row in rows]), {row.case.label for row in rows}
    lacking = {}
    if not wrong.any() or wrong.all():
        lacking["doubt"] = "mark no wrong words within a claim, so the choice of doubted words"
    if not {CONTRADICTED, UNVERIFIED} <= labels:
        lacking["contradiction"] = "are not labelled both contradicted and unverified, so the choice of those"
    for name, cause in lacking.items():
        warn(f"the rows {cause} is not trained")
        bundled = read_folder(find_folder("checker")).weights
        head = network.get_submodule(name)
        head.load_state_dict({part: bundled[f"{name}.{part}"] for part in head.state_dict()})
        network.taught.remove(name)


def _sample(cases: list[Case], size: int | None) -> list[Case]:
    Random(0).shuffle(cases)
    return list(map(_visible, cases[:size]))


def _visible(case: Case) -> Case:
    text = Visible(case.text)
    wrong = tuple((text.offset(start), text.offset(end)) for start, end in case.wrong)
    return replace(case, source=Visible(case.source).text, text=text.text, evidence=(), wrong=wrong)


def _row(reader: Reader, case: Case, file: Path, findings: Sequence[Finding]) -> Row:
    words, wrong = list[WordFeatures](), list[bool]()

    def is_wrong(part: Passage | None) -> bool:
        return part is not None and any(start < part.end and part.start < end for start, end in case.wrong)

    for finding in findings:
        if case.label != SUPPORTED and is_wrong(finding.statement.said):
            for word, features in reader.words(finding):
                words.append(features)
                wrong.append(is_wrong(finding.statement.place(word.start, word.end)))
    claims = torch.tensor(list(map(claim_features, findings)), dtype=torch.float32)
    table = torch.tensor(words, dtype=torch.float32).reshape(-1, len(WordFeatures._fields))
    return Row(case, file, claims, table, torch.tensor(wrong, dtype=torch.float32))


def _weights(rows: Sequence[Row], classes: Sequence[object], balanced: bool = True) -> Tensor:
    """Files count the same, and within each its classes; a class of None is left out. Their mean is 1.

    A file with one class alone, as of wrong words, would only move the threshold, so it is left out too.
    """
    counts = Counter((row.file, own) for row, own in zip(rows, classes, strict=True) if own is not None)
    kinds = Counter(file for file, _ in counts)
    weights = torch.tensor(
        [
            0.0 if own is None or (balanced and kinds[row.file] < 2) else 1 / counts[row.file, own]
            for row, own in zip(rows, classes, strict=True)
        ]
    )
    if balanced and not weights.any():  # each class has a file of its own
        return _weights(rows, classes, balanced=False)
    return weights / weights.mean().clamp(min=1e-9)


def _examples(rows: Sequence[Row]) -> Examples[int]:
    labels = [row.case.label for row in rows]
    supported, contradicted = (
        torch.tensor([float(one == name) for one in labels]) for name in (SUPPORTED, CONTRADICTED)
    )
    support_weights = _weights(rows, [one == SUPPORTED for one in labels])
    contradiction_weights = _weights(
        rows, [one if one in (CONTRADICTED, UNVERIFIED) else None for one in labels]
    )
    word_weights = _weights(rows, [len(row.wrong) > 0 or None for row in rows], balanced=False)

    def collate(chosen: list[int], _: Random) -> Batch:
        own = [rows[at] for at in chosen]
        places = torch.arange(max(len(row.claims) for row in own))
        shares = [torch.ones_like(rows[at].wrong) * word_weights[at] / len(rows[at].wrong) for at in chosen]
        return Batch(
            torch.stack([row.claims[places.clamp(max=len(row.claims) - 1)] for row in own]),
            pad_sequence([row.words for row in own], batch_first=True),
            Target(supported[chosen], support_weights[chosen]),
            Target(contradicted[chosen], contradiction_weights[chosen]),
            Target(*(pad_sequence(part, batch_first=True) for part in ([row.wrong for row in own], shares))),
        )

    return Examples(range(len(rows)), length=lambda _: 0, collate=collate)
