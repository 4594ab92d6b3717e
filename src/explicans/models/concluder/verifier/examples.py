"""From steps that hold to pairs of a step that holds and one like it that does not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice
from random import Random

from explicans.corpora.model_written_steps import written_steps
from explicans.corpora.synthetic_steps import Lexicon, twins
from explicans.corpora.wordings import Split
from explicans.models import unwrap
from explicans.models.concluder.examples import read_step_data
from explicans.models.concluder.model import Concluder
from explicans.models.concluder.verifier.network import Batch, Case, VerifierNetwork
from explicans.models.concluder.verifier.recipe import VerifierRecipe
from explicans.models.model import DataOptions, TrainingData
from explicans.reasoning.conclude.hard_negatives import Corrupter
from explicans.reasoning.conclude.links import terms
from explicans.text.records import Step
from explicans.training.batches import Examples

_SHARING = 0.92  # of mismatched premises share a word; the rest are easy
_WORDY = 0.12  # of pairs have a premise that goes on to say something else, as sentences in the wild do
_CORRUPTED_FORMS = 0.2  # of logical forms are paired with a corrupted step, and not with their fallacy


def training_data(recipe: VerifierRecipe, options: DataOptions) -> TrainingData:
    data, cases = read_step_data(options), recipe.cases
    lexicon = data.lexicon() if cases.logical else None
    writer = unwrap(Concluder.load(cases.concluder, device=options.device)) if cases.mismatched else None
    network = VerifierNetwork(recipe)

    def examples(steps: list[Step], split: Split, size: int) -> Examples[tuple[Case, Case]]:
        random = Random(f"{recipe.training.seed} {split}")
        corrupt, source = Corrupter(steps, random), _endless(steps, random)
        pairs = []
        if writer:
            chosen = islice(source, round(size * cases.mismatched))
            found = [
                (s, other) for s in chosen if (other := corrupt.mismatched(s, random.random() < _SHARING))
            ]
            drafts = writer.method.drafts([other for _, other in found], {}) if found else []
            pairs += [(s, replace(o, conclusion=d.text)) for (s, o), d in zip(found, drafts, strict=True)]
        pairs += [_wordy(s, corrupt(s), corrupt) for s in islice(source, max(1, round(size * cases.spoiled)))]
        if lexicon:
            words = lexicon if split == "train" else Lexicon.written(split)
            for _, valid, fallacy, *_ in islice(twins(words, split, random), round(size * cases.logical)):
                pairs.append((valid, corrupt(valid) if random.random() < _CORRUPTED_FORMS else fallacy))
        if split == "train":
            pairs += [pair for _ in range(cases.written) for pair in _written(source, random)]
        return Examples(
            [(network.case(holding), network.case(failing)) for holding, failing in pairs],
            length=lambda pair: max(len(case.ids) for case in pair),
            collate=lambda chosen, _: Batch.of([case for pair in chosen for case in pair]),
        )

    train = examples(data.train, "train", len(data.train))
    dev = examples(data.dev, "dev", min(len(data.dev), recipe.training.dev_rows))
    return TrainingData(network, train, dev, data.files, data.skipped)


def _endless(steps: Sequence[Step], random: Random) -> Iterator[Step]:
    while True:
        yield from random.sample(steps, len(steps))


def _written(spare: Iterator[Step], random: Random) -> Iterator[tuple[Step, Step]]:
    """Invalid ones are the more, so once a valid one has served twice, `spare` steps take its place."""
    for own in written_steps():
        holding, failing = (random.sample(steps, len(steps)) for steps in own)
        pairs = zip(chain(2 * holding, spare), cycle(failing))
        yield from islice(pairs, max(len(holding), len(failing)))


def _wordy(holding: Step, failing: Step, corrupt: Corrupter) -> tuple[Step, Step]:
    random = corrupt.random
    premise, aside = random.choice(holding.premises), random.choice(corrupt.facts)
    if random.random() >= _WORDY or len(terms(aside)) > 5:
        return holding, failing
    longer = random.choice([f"{premise}, and {aside}", f"{aside}, and {premise}", f"{premise} ({aside})"])

    def lengthened(step: Step) -> Step:
        return replace(step, premises=tuple(longer if own == premise else own for own in step.premises))

    return lengthened(holding), lengthened(failing)
