"""Labelled texts as the claims that the checker would find, each with the chunks that it would read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from explicans.corpora.claims import read_claims
from explicans.corpora.model_written_claims import written_claims
from explicans.corpora.pairs import pair_files
from explicans.models.checker.detector.network import Asked, Batch, DetectorNetwork, Labelled
from explicans.models.checker.detector.recipe import DetectorRecipe
from explicans.models.checker.preprocessing import Reader
from explicans.models.holdout import hold_out, split_files
from explicans.models.model import DataOptions, TrainingData
from explicans.nn.devices import choose_device
from explicans.reasoning.check.claims import Statement
from explicans.reasoning.check.hard_negatives import faults
from explicans.reasoning.query_batching import CONTRADICTION, ENTAILMENT, NEUTRAL
from explicans.text.checks import CONTRADICTED, SUPPORTED, UNSUPPORTED, UNVERIFIED, Case, visible_case
from explicans.text.records import passage
from explicans.training.batches import Examples

_ALLOWED = {
    SUPPORTED: (ENTAILMENT,),
    UNVERIFIED: (NEUTRAL,),
    CONTRADICTED: (CONTRADICTION,),
    UNSUPPORTED: (NEUTRAL, CONTRADICTION),
}
_LONG = 4  # claims, beyond which a text's supported ones are sampled
_LENDERS = 3  # sentences from which a generated fault takes its words
_NEAR = 30  # rows within which those are taken, so that most are of the same file


class Unit(NamedTuple):
    """Claims with one label between them, and for each of their characters whether it is wrong."""

    asked: list[Asked]
    label: str
    wrong: list[list[bool] | None]
    is_spare: bool = False


def training_data(recipe: DetectorRecipe, options: DataOptions) -> TrainingData:
    network = DetectorNetwork(recipe, choose_device(options.device))
    reader, skipped = Reader(network.classifier, recipe.embedder.name), Counter[str]()
    found = [split_files(path, pair_files) for path in options.paths]
    files = [[file for own in found for file in own[side]] for side in (0, 1)]
    train, dev = (list(map(visible_case, read_claims(own, options.encoding))) for own in files)
    if not dev:
        train, dev = hold_out(train, lambda case: "".join(case.passages))

    def items(cases: Sequence[Case], share: float) -> Iterator[list[Unit]]:
        random = Random(recipe.training.seed)
        for at, case in sorted(enumerate(cases), key=lambda pair: pair[1].passages):
            units = list(_units(reader, case, reader.statements(case)))
            skipped["no claim"] += not units
            if case.corrected:
                faithful = replace(case, text=case.corrected, label=SUPPORTED, wrong=())
                units += _units(reader, faithful, reader.statements(faithful))
            if random.random() < share:
                others = random.choices(cases[max(at - _NEAR, 0) : at + _NEAR], k=_LENDERS)
                units += _generated(reader, case, units, others, random)
            if units:
                yield units

    learnt = list(items(train, recipe.mixture.faults))
    for block in written_claims() if recipe.mixture.written else ():
        learnt.append([unit for case in block for unit in _whole(reader, case)])

    def examples(own: Sequence[list[Unit]], kept: float) -> Examples[list[Unit]]:
        return Examples(own, length=lambda _: 0, collate=lambda chosen, random: _batch(chosen, kept, random))

    sides = examples(learnt, recipe.mixture.kept), examples(list(items(dev, 0)), 1)
    return TrainingData(network, *sides, files[0] + files[1], dict(skipped))


def _units(reader: Reader, case: Case, statements: Sequence[Statement]) -> Iterator[Unit]:
    """Each marked span makes one of the claims that it touches wrong. With no span, the text's label does."""
    index, label = reader.index(case.passages), str(case.label)
    spans = () if label == SUPPORTED else case.wrong

    def unit(own: Sequence[Statement], label: str) -> Unit:
        asked = [Asked(index.chunks_for(statement.text), statement.text) for statement in own]
        known = label == SUPPORTED or bool(spans)
        wrong = [statement.within(spans) if known else None for statement in own]
        return Unit(asked, label, wrong, label == SUPPORTED and len(statements) > _LONG)

    if label != SUPPORTED and not spans:
        yield from [unit(statements, label)] if statements else []
        return
    marked = [[own for own in statements if any(own.within([span]))] for span in spans]
    for own in dict.fromkeys(map(tuple, filter(None, marked))):
        yield unit(own, label)
    yield from (unit([own], SUPPORTED) for own in statements if not any(own in some for some in marked))


def _whole(reader: Reader, case: Case) -> Iterator[Unit]:
    return _units(reader, case, [Statement.of(passage(case.text, 0, len(case.text)))])


def _generated(
    reader: Reader, case: Case, units: Sequence[Unit], others: Sequence[Case], random: Random
) -> Iterator[Unit]:
    """A fault in a supported claim of the text, or in a sentence of its source, which then comes too."""
    index = reader.index(case.passages)
    lines = [line.text for line in index.lines if line.text.endswith(".") and 6 < len(line.text.split()) < 40]
    faithful = [unit.asked[0].claim for unit in units if unit.label == SUPPORTED]
    if not lines:
        return
    text = random.choice([*faithful[:2], random.choice(lines)])
    near = random.sample(lines, min(len(lines), _LENDERS))
    far = [sentence.text for other in others for sentence in reader.sentences(other)[-1:]]
    claim, *rest = reader.parser([text, *near, *far])
    if found := faults(claim, " ".join(case.passages), rest[: len(near)], rest[len(near) :], random):
        wrong, span = random.choice(found)
        yield from _whole(reader, replace(case, text=wrong, label=UNSUPPORTED, wrong=(span,)))
    if found and text not in faithful:
        yield from _whole(reader, replace(case, text=text, label=SUPPORTED))


def _batch(items: Sequence[list[Unit]], kept: float, random: Random) -> Batch:
    batch = Batch()
    for units in items:
        for unit in [own for own in units if not own.is_spare or random.random() < kept] or units:
            numbers = range(len(batch.asked), len(batch.asked) + len(unit.asked))
            batch.labelled.append(Labelled(list(numbers), _ALLOWED[unit.label]))
            batch.asked += unit.asked
            batch.wrong += unit.wrong
    return batch
