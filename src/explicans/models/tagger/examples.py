"""PropBank sentences as the tagger's training examples."""

from itertools import islice
from pathlib import Path
from random import Random

import torch

from explicans.corpora.propbank import Annotated, read_propbank
from explicans.corpora.sentences import is_entailmentbank
from explicans.corpora.splits import held_out_conclusions
from explicans.corpora.synthetic_propbank import UNKNOWN_POS, read_events, statements
from explicans.corpora.worldtree import tables_in
from explicans.models.holdout import hold_out
from explicans.models.model import DataOptions, TrainingData
from explicans.models.tagger import network as tagger
from explicans.models.tagger.parser import IGNORED
from explicans.models.tagger.parser_examples import parser_data
from explicans.models.tagger.recipe import Noise, TaggerRecipe
from explicans.nn.tokens import pad
from explicans.text.errors import InputError
from explicans.text.limits import check_tokens
from explicans.text.records import Frame
from explicans.text.roles import parse_role, spans_of
from explicans.text.words import fingerprint
from explicans.training.batches import Examples

AUXILIARIES = ("be.03", "have.01", "do.01", "get.03")
_TAG_IDS = {tag: index for index, tag in enumerate(tagger.TAGS)}
_POS_IDS = {pos: index for index, pos in enumerate(tagger.POS)} | {UNKNOWN_POS: IGNORED}


def training_data(recipe: TaggerRecipe, options: DataOptions) -> TrainingData:
    if recipe.parser:
        return parser_data(recipe, options)
    science = [path for path in options.paths if recipe.statements and _is_science(path)]
    paths = [path for path in options.paths if path not in science]
    if not paths:
        raise InputError("--data must name sentences with PropBank frames too, such as propbank-ewt")
    train_files = [path / "train.jsonl" if path.is_dir() else path for path in paths]
    dev_files = [path / "dev.jsonl" for path in paths if (path / "dev.jsonl").exists()]

    def read(files: list[Path]) -> list[Annotated]:
        return [sentence for file in files for sentence in read_propbank(file, encoding=options.encoding)]

    train, dev = read(train_files), read(dev_files)
    if not any(sentence.frames for sentence in train):
        raise InputError(f"{', '.join(map(str, train_files))} holds no verb's frame to learn from")
    if not dev:
        train, dev = hold_out(train, lambda sentence: " ".join(sentence.words))
    network = tagger.TaggerNetwork(recipe)
    for sentence in train + dev:
        check_tokens(len(network.subwords.align(sentence.words)[0]), f"'{' '.join(sentence.words[:8])} ...'")
    for tag in {tag for sentence in train + dev for frame in sentence.frames for tag in frame.tags} - {"O"}:
        parse_role(tag[2:])

    made, tables = _statements(recipe, science, options.encoding)

    def examples(sentences: list[Annotated], noise: Noise) -> Examples[Annotated]:
        return Examples(
            sentences,
            length=lambda sentence: len(sentence.words),
            collate=lambda batch, random: _collate(network, [augmented(one, noise, random) for one in batch]),
        )

    files = train_files + dev_files + tables
    return TrainingData(network, examples(train + made, recipe.noise), examples(dev, Noise()), files)


def _is_science(path: Path) -> bool:
    return path.is_dir() and (is_entailmentbank(path) or any([*path.glob("*.tsv"), *path.glob("tables")]))


def _statements(
    recipe: TaggerRecipe, folders: list[Path], encoding: str | None
) -> tuple[list[Annotated], list[Path]]:
    """WorldTree lends its events. EntailmentBank only names conclusions to keep out, for the other models."""
    banks = list(filter(is_entailmentbank, folders))
    stores = [folder for folder in folders if folder not in banks]
    held_out = {key for bank in banks for key in held_out_conclusions(bank)}
    events = [event for store in stores for event in read_events(store, encoding=encoding)]
    made = statements(events, recipe.training.seed)
    allowed = (one for one in made if fingerprint("".join(one.words)) not in held_out)
    return list(islice(allowed, recipe.statements)), [table for store in stores for table in tables_in(store)]


def augmented(sentence: Annotated, noise: Noise, random: Random) -> Annotated:
    kept = list(range(len(sentence.words)))
    if random.random() < noise.clause and (clauses := _clauses(sentence)):
        kept = list(random.choice(clauses))
    if random.random() < noise.bare:
        kept = [
            index
            for index in kept
            if not (index == kept[-1] and sentence.pos[index] == ".")
            and not (sentence.words[index].lower() in ("a", "an", "the") and random.random() < 0.3)
        ] or kept
    frames = [
        (Frame(kept.index(frame.predicate), _kept_tags(frame.tags, kept)), roleset)
        for frame, roleset in zip(sentence.frames, sentence.rolesets, strict=True)
        if frame.predicate in kept
    ]
    words, pos = [sentence.words[index] for index in kept], [sentence.pos[index] for index in kept]
    return Annotated(words, pos, [frame for frame, _ in frames], [roleset for _, roleset in frames])


def _clauses(sentence: Annotated) -> list[range]:
    """The stretches that could stand alone: a frame with a subject and a finite verb, and no other gaps."""
    clauses = []
    for frame in sentence.frames:
        spans = spans_of(frame.tags)
        if not spans or any(span.role.startswith("R-") for span in spans):
            continue
        extent = range(spans[0].start, spans[-1].end)
        gaps = [sentence.pos[index] for index in extent if frame.tags[index] == "O"]
        own = [sentence.pos[index] for index in extent if frame.tags[index] in ("O", "B-V", "B-ARGM-MOD")]
        subject = any(span.role in ("ARG0", "ARG1") and span.end <= frame.predicate for span in spans)
        finite = {"VBZ", "VBP", "VBD", "MD"}.intersection(own)
        if subject and finite and all(pos[:2] in ("VB", ",") for pos in gaps):
            clauses.append(extent)
    return clauses


def _kept_tags(tags: list[str], kept: list[int]) -> list[str]:
    """A span whose first word went begins at its next one."""
    owner = {index: span for span in spans_of(tags) for index in range(span.start, span.end)}
    spans = [owner.get(index) for index in kept]
    return [
        "O" if span is None else f"{'I' if span is before else 'B'}-{span.role}"
        for before, span in zip([None, *spans], spans, strict=False)
    ]


def _collate(network: tagger.TaggerNetwork, sentences: list[Annotated]) -> tagger.Batch:
    pos = pad([[_POS_IDS.get(tag, 0) for tag in sentence.pos] for sentence in sentences], IGNORED)
    kinds = torch.where(pos.mask, tagger.NO_PREDICATE, IGNORED)
    predicates, tags = [], []
    for row, sentence in enumerate(sentences):
        for frame, roleset in zip(sentence.frames, sentence.rolesets, strict=True):
            predicates.append((row, frame.predicate))
            kinds[row, frame.predicate] = tagger.AUXILIARY if roleset in AUXILIARIES else tagger.VERB
            padding = [IGNORED] * (kinds.shape[1] - len(frame.tags))
            tags.append([_TAG_IDS[tag] for tag in frame.tags] + padding)
    at = torch.tensor(predicates, dtype=torch.long).view(-1, 2)
    words = tagger.pad_words([network.subwords.align(sentence.words) for sentence in sentences])
    return tagger.Batch(words, pos.ids, kinds, at, torch.tensor(tags, dtype=torch.long))
