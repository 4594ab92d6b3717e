"""A table of any system's labels and explanations, such as `explicans explain -o` writes."""

from collections.abc import Sequence
from pathlib import Path

from explicans.corpora.pairs import is_worded, pair_texts
from explicans.io.tables import Column, read_table
from explicans.text.columns import is_empty
from explicans.text.errors import InputError
from explicans.text.inputs import PAIR_COLUMNS
from explicans.text.labels import parse_label
from explicans.text.limits import checked_text
from explicans.text.records import Pair
from explicans.text.words import fingerprint

# In order of precedence: the system's own columns often stand beside the gold ones of its input.
_LABELS = ("predicted_label", "prediction", "label", "gold_label")
_EXPLANATIONS = ("predicted_explanation", "generated_explanation", "explanation", "explanation_1")


def read_outputs(path: Path, *, encoding: str | None = None) -> tuple[list[Pair], list[str]]:
    """The pairs, each with the system's label and its one explanation, and notes on how they were read."""
    columns = [*PAIR_COLUMNS, *(Column(name, required=False) for name in (*_LABELS, *_EXPLANATIONS))]
    pairs, skipped, chosen = [], 0, None
    for row, values in read_table(path, columns, encoding=encoding):
        chosen = chosen or [_first(names, list(row.cells), path) for names in (_LABELS, _EXPLANATIONS)]
        label, text = (values[name] for name in chosen)
        if is_empty(label) or not is_worded(text):
            skipped += 1
            continue
        said = (checked_text(text, f"{row.place}: the explanation"),)
        named = parse_label(label, f"{row.place}: the label")
        pairs.append(Pair(*pair_texts(row, values), named, said, row.place))
    if not pairs or not chosen:
        raise InputError(f"no row of {path} has both a label and an explanation")
    notes = [f"the system's answers were read from the columns {chosen[0]} and {chosen[1]}"]
    return pairs, notes + [f"{skipped:,} rows with no label or explanation were skipped"] * bool(skipped)


def matching(pairs: Sequence[Pair], among: Sequence[Pair]) -> list[Pair | None]:
    """For each pair, the first of `among` with the same texts, case and punctuation aside."""

    def key(pair: Pair) -> tuple[str, str]:
        return fingerprint(pair.premise), fingerprint(pair.hypothesis)

    known = {key(pair): pair for pair in reversed(among)}
    return [known.get(key(pair)) for pair in pairs]


def _first(names: tuple[str, ...], header: list[str], path: Path) -> str:
    for name in names:
        if Column(name).positions(header):
            return name
    raise InputError(f"{path} needs one of the columns {', '.join(names)}")
