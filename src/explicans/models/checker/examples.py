"""Each text is read once. The head then trains on the features, with every file counting the same."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from explicans.corpora.claims import read_claims
from explicans.corpora.pairs import pair_files
from explicans.models.checker.network import Batch, CheckerNetwork
from explicans.models.checker.pipeline import CheckerPipeline, NoClaim
from explicans.models.checker.recipe import CheckerRecipe
from explicans.models.holdout import hold_out, split_files
from explicans.models.model import DataOptions, TrainingData
from explicans.nn.devices import choose_device
from explicans.reasoning.check.claim_examination import examine
from explicans.text.checks import SUPPORTED, Case, visible_case
from explicans.text.errors import InputError, warn
from explicans.training.batches import Examples
from explicans.training.folder import find_folder, read_folder
from explicans.training.weights import restore

_FEW = 200  # rows, below which only the threshold is moved
_SHIFTS = np.linspace(-4, 4, 161)
_GAIN = 0.1  # in balanced accuracy on rows left out, which a shift must bring; less is often chance


class Row(NamedTuple):
    case: Case
    file: Path
    claims: Tensor  # [claims, features]


def training_data(recipe: CheckerRecipe, options: DataOptions) -> TrainingData:
    pipeline, skipped = CheckerPipeline(recipe, choose_device(options.device)), Counter[str]()
    network, reader = pipeline.network, pipeline.reader
    if not isinstance(network, CheckerNetwork):
        raise InputError("the recipe needs heads.detector")
    found = [split_files(path, pair_files) for path in options.paths]
    files = [[file for own in found for file in own[side]] for side in (0, 1)]
    given = {
        file: _sample(read_claims([file], options.encoding), recipe.heads.rows)
        for file in files[0] + files[1]
    }
    if len({case.label == SUPPORTED for file in files[0] for case in given[file]}) < 2:
        raise InputError("the data needs both rows that are supported and rows that are not")

    def read(file: Path) -> list[Row]:
        rows = []
        for case in given[file]:
            findings = []
            with suppress(NoClaim):
                statements = pipeline.statements(case)
                findings = [examine(own, reader.index(case.passages), reader.parser) for own in statements]
            skipped["no claim"] += not findings
            if findings:
                rows.append(
                    Row(case, file, torch.tensor([own.features for own in network.read(findings)]).float())
                )
        return rows

    train, dev = ([row for file in own for row in read(file)] for own in files)
    if len(train) < _FEW:
        _calibrate(network, train, options.start or "checker")
    if not dev:
        train, dev = (train, train) if network.calibrates else hold_out(train, lambda row: row.case.text)
    return TrainingData(network, _examples(train), _examples(dev), files[0] + files[1], dict(skipped))


def _sample(cases: list[Case], size: int | None) -> list[Case]:
    Random(0).shuffle(cases)
    return sorted(map(visible_case, cases[:size]), key=lambda case: case.passages)


@torch.no_grad()
def _calibrate(network: CheckerNetwork, rows: Sequence[Row], start: str) -> None:
    """The head stays that of `start`, and its threshold moves only if that helps on rows left out."""
    restore(network, read_folder(find_folder(start)).weights, start)
    logits = np.array([float(network.logits(row.claims.to(network.shift)).min()) for row in rows])
    shift, before, after = best_shift(logits, np.array([row.case.label == SUPPORTED for row in rows]))
    figures = f"balanced accuracy is {before:.0%} as it stands, and {after:.0%} moved, on rows left out"
    moves = after >= before + _GAIN
    warn(f"{len(rows)} rows can only move the threshold, which {'moves' if moves else 'stays'}: {figures}")
    network.shift.add_(shift * moves)
    network.calibrates = True


def best_shift(logits: NDArray[np.float64], supported: NDArray[np.bool_]) -> tuple[float, float, float]:
    """The likeliest under a normal prior, and balanced accuracy without it and with it, leaving one out."""
    signs = np.where(supported, 1, -1)
    weights = 0.5 / np.where(supported, supported.sum(), (~supported).sum())
    costs = len(logits) * weights * np.logaddexp(0, -signs * (logits + _SHIFTS[:, None]))  # [shifts, rows]
    totals = costs.sum(1) + _SHIFTS**2 / 8
    left_out = _SHIFTS[(totals[:, None] - costs).argmin(0)]
    before, after = (float(weights @ (signs * (logits + own) > 0)) for own in (0, left_out))
    return float(_SHIFTS[totals.argmin()]), before, after


def _examples(rows: Sequence[Row]) -> Examples[int]:
    """Files count the same, and within each its two classes."""
    classes = [(row.file, row.case.label == SUPPORTED) for row in rows]
    counts = Counter(classes)
    weights = torch.tensor([len(rows) / (len(counts) * counts[own]) for own in classes])
    supported = torch.tensor([float(own) for _, own in classes])

    def collate(chosen: list[int], _: Random) -> Batch:
        places = torch.arange(max(len(rows[at].claims) for at in chosen))
        claims = [rows[at].claims[places.clamp(max=len(rows[at].claims) - 1)] for at in chosen]
        return Batch(torch.stack(claims), supported[chosen], weights[chosen])

    return Examples(range(len(rows)), length=lambda _: 0, collate=collate)
