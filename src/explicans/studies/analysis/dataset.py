"""What is analysed: distinct sentences with their roles, or labelled pairs, and the factors of each."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from explicans.corpora.catalog import locate
from explicans.corpora.pairs import is_worded, optional_label, pair_files, pair_texts, read_pairs
from explicans.corpora.sentences import read_sentences
from explicans.io.opening import name_of
from explicans.metrics.latent.factors import CONTENT_ROLES, GROUPS, content_factors, structure_factors
from explicans.metrics.latent.screening import MIN_ROWS
from explicans.probes.protocols import Tagger
from explicans.probes.tagging import is_tagged, tagged
from explicans.studies.analysis.own_factors import Asked, Labels, families_of, read_factors
from explicans.studies.evaluation import Progress, in_chunks
from explicans.text.columns import Column
from explicans.text.errors import InputError, quoted
from explicans.text.input_rows import Row, listed, row_of
from explicans.text.inputs import PAIR_COLUMNS, SENTENCE, Given, SentenceLike, checked_sentence, sentence_in
from explicans.text.limits import checked_text
from explicans.text.records import Pair, Sentence
from explicans.text.words import fingerprint, join_words, plain_words, split_words

Source = str | Path | Iterable[SentenceLike]
_Cells = Mapping[str, Any]  # a row of the source, under its own column names

_LABEL, _EXPLANATION = Column("label", ("gold_label",)), Column("explanation", ("explanation_1",))
_NEGATIONS = frozenset(("no", "not", "n't", "never", "nobody", "nothing", "none", "nowhere", "neither"))


@dataclass(frozen=True)
class Dataset:
    """Of the source's `rows`, those at `kept`. With `pairs`, each text is the explanation or hypothesis."""

    name: str
    rows: int
    kept: list[int]
    texts: list[str]
    sentences: list[Sentence]
    pairs: list[Pair]
    notes: list[str]
    own: dict[str, Labels] = field(default_factory=dict)  # the user's factors

    def factors(self) -> dict[str, dict[str, Sequence[Hashable]]]:
        """By family. The sentences must have been tagged."""
        families = families_of(self.own) | ({"pair": pair_factors(self.pairs)} if self.pairs else {})
        return families | {
            "structure": dict(structure_factors(self.sentences)),
            "content": dict(content_factors(self.sentences)),
        }

    def with_roles(self, tagger: Tagger, report: Progress) -> "Dataset":
        """Roles that came with a sentence stay, and gain the tagger's head words."""
        given: list[Given] = [one if one.roles else join_words(one.words) for one in self.sentences]
        sentences = in_chunks(report, "tagging", lambda some: tagged(tagger, some), given)
        count = sum(bool(one.roles) and not is_tagged(one) for one in self.sentences)
        note = f"{count:,} sentences came with roles, which are used; their head words are the tagger's."
        return replace(self, sentences=sentences, notes=[*self.notes, note] if count else self.notes)


def read_dataset(
    source: Source, encoding: str | None = None, *, need_pairs: bool = False, factors: Asked = ()
) -> Dataset:
    """Not yet tagged: a sentence that came without roles has an empty list of them."""
    cells: list[_Cells]
    if not isinstance(source, str | Path):
        name, items = "the given list", listed(source, "the corpus")
        given = [row_of(item, [SENTENCE], f"row {number}") for number, item in enumerate(items, 1)]
        if given and all(row and _names_pairs(row) for row in given):
            return _pair_dataset(name, [_labelled(row) for row in given if row], factors)
        own = (sentence_in(row) if row else item for item, row in zip(items, given, strict=True))
        rows = [_row(item, f"sentence {number}") for number, item in enumerate(own, 1)]
        cells = [row.cells if row else {} for row in given]
    elif pairs := _pairs(source, encoding, need_pairs):
        return _pair_dataset(name_of(source), pairs, factors)
    else:
        entries = list(read_sentences(source, encoding=encoding))
        cells = [entry.cells for entry in entries]
        name, rows = name_of(source), [_row(e.given, e.place, e.text) for e in entries]
    if need_pairs:
        table = "a table with premise, hypothesis and label columns"
        raise InputError(f"an explainer encodes pairs: name {table}")
    copies = _copies(name, "sentences", {at: fingerprint(text) for at, (text, _) in enumerate(rows)})
    kept = [first for first, *_ in copies]
    repeats = len(rows) - len(kept)
    notes = [f"Repeats of an earlier sentence are left out: {repeats:,}."] if repeats else []
    texts, sentences = [rows[at][0] for at in kept], [rows[at][1] for at in kept]
    return _with_own(Dataset(name, len(rows), kept, texts, sentences, [], notes), factors, cells, copies)


def _with_own(dataset: Dataset, asked: Asked, cells: list[_Cells], copies: list[list[int]]) -> Dataset:
    factors, notes = read_factors(asked, cells, copies, dataset.name)
    # Figures and tables tell factors apart by their names alone.
    taken = {*GROUPS, *CONTENT_ROLES, *(pair_factors(dataset.pairs) if dataset.pairs else ())}
    own = {f"{name} (own)" if name in taken else name: labels for name, labels in factors.items()}
    notes += [
        f"{quoted(factor)} follows from another of your factors, so no code could hold the "
        f"two apart. It is scored in the family {quoted(name)}."
        for name, family in list(families_of(own).items())[1:]
        for factor in family
    ]
    return replace(dataset, own=own, notes=dataset.notes + notes)


def pair_factors(pairs: Sequence[Pair]) -> dict[str, Sequence[Hashable]]:
    """The label, and the surface cues that are known to give it away (Gururangan et al., 2018)."""

    def words(text: str) -> list[str]:
        return [word for word in split_words(text.lower()) if fingerprint(word)]

    premises, hypotheses = [words(p.premise) for p in pairs], [words(p.hypothesis) for p in pairs]
    shared = [len(set(h) & set(p)) / max(len(set(h)), 1) for p, h in zip(premises, hypotheses, strict=True)]
    return {
        "label": [pair.label for pair in pairs],
        "word overlap": _thirds(shared),
        "negated hypothesis": [not _NEGATIONS.isdisjoint(hypothesis) for hypothesis in hypotheses],
        "hypothesis length": _thirds(list(map(len, hypotheses))),
        "premise length": _thirds(list(map(len, premises))),
    }


def _thirds(values: Sequence[float]) -> list[str]:
    return [("low", "middle", "high")[at] for at in np.quantile(values, [1 / 3, 2 / 3]).searchsorted(values)]


def _row(item: SentenceLike, place: str, text: str | None = None) -> tuple[str, Sentence]:
    """Its text as written, and its words in the plain form in which models write theirs."""
    checked = checked_sentence(item, place)
    own = checked if isinstance(checked, Sentence) else Sentence(checked, [])
    plain = plain_words(own.words)
    text = text or (" ".join(item.split()) if isinstance(item, str) else join_words(own.words))
    return text, Sentence(plain, own.roles[: len(plain)], heads=own.heads)


def _pairs(source: str | Path, encoding: str | None, needed: bool) -> list[tuple[Pair, _Cells]]:
    """The source's labelled pairs. Unless they are `needed`, any other source has none."""
    if needed:
        path = Path(source) if str(source) == "-" else locate(source)
        files = pair_files(path, "test") if path.is_dir() else [path]
        try:
            return [pair for file in files for pair in _read(file, encoding)]
        except InputError as error:
            raise InputError(f"an explainer is analysed on labelled pairs: {error}") from None
    pairs, first = _read(source, encoding), None
    with suppress(InputError, OSError):  # the reader of sentences reports what is wrong with such a file
        first = next(pairs) if Path(source).is_file() else None
    return [first, *pairs] if first else []


def _read(path: str | Path, encoding: str | None) -> Iterator[tuple[Pair, _Cells]]:
    """Every row, since vectors are matched by position."""
    yield from (_labelled(row) for row, _ in read_pairs(path, encoding=encoding))


def _names_pairs(row: Row) -> bool:
    return all(column.positions(list(row.cells)) for column in (*PAIR_COLUMNS, _LABEL))


def _labelled(row: Row) -> tuple[Pair, _Cells]:
    """Unlike training, this needs no explanation."""
    names, cells = list(row.cells), list(row.cells.values())
    labels, texts = ([cells[at] for at in column.positions(names)] for column in (_LABEL, _EXPLANATION))
    if not labels:
        raise InputError(f"{row.place} has no label column (label or gold_label)")
    said = tuple(checked_text(str(t), f"{row.place}: the explanation") for t in texts if is_worded(t))
    label = optional_label(labels[0], row.place, two_way=True)
    return Pair(*pair_texts(row, row.values(PAIR_COLUMNS)), label, said, row.place), row.cells


def _pair_dataset(name: str, read: list[tuple[Pair, _Cells]], factors: Asked) -> Dataset:
    pairs = [pair for pair, _ in read]
    explained = any(pair.explanations for pair in pairs)
    usable = {
        at: f"{fingerprint(pair.premise)} {fingerprint(pair.hypothesis)}"
        for at, pair in enumerate(pairs)
        if pair.label and (pair.explanations or not explained)
    }
    copies = _copies(name, "labelled pairs", usable)
    kept = [first for first, *_ in copies]
    chosen = [pairs[at] for at in kept]
    rows = [_row(pair.explanations[0] if explained else pair.hypothesis, pair.place) for pair in chosen]
    left_out = {
        f"Rows with no label{' or no explanation' if explained else ''}": len(pairs) - len(usable),
        "Repeats of an earlier pair": len(usable) - len(kept),
    }
    text = "first explanation" if explained else "hypothesis"
    note = f"Roles and topics are those of each pair's {text}, which is also what a sentence model encodes."
    notes = [note, *(f"{what} are left out: {count:,}." for what, count in left_out.items() if count)]
    dataset = Dataset(name, len(pairs), kept, [t for t, _ in rows], [s for _, s in rows], chosen, notes)
    return _with_own(dataset, factors, [cells for _, cells in read], copies)


def _copies(name: str, what: str, keys: dict[int, str]) -> list[list[int]]:
    """The rows of each key, in the order in which the keys first occur."""
    rows: dict[str, list[int]] = {}
    for at, key in keys.items():
        rows.setdefault(key, []).append(at)
    if len(rows) < MIN_ROWS:
        raise InputError(f"an analysis needs {MIN_ROWS} different {what} or more; {name} has {len(rows)}")
    return list(rows.values())
