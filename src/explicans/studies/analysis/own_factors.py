"""The user's own factors, such as topic or tense: columns of the corpus, or lists of labels."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from explicans.metrics.latent.disentanglement import usable
from explicans.metrics.latent.screening import min_count, numbered
from explicans.text.columns import Column
from explicans.text.errors import InputError, quoted
from explicans.text.input_rows import listed
from explicans.text.limits import MAX_FACTORS
from explicans.text.words import plain_quotes

Asked = str | Iterable[str] | Mapping[str, Iterable[Any]]  # columns by name, or a label for each row
Labels = list[Hashable]

OWN = "own"  # the family's name
# What R, pandas, Excel and databases write for a gap. "none" is often a value, as in negation: none.
_MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "<na>", "nat", "null"))
_WHOLE = re.compile(r"\A(-?\d+)\.0\Z")  # as pandas writes whole numbers in a column with a gap
_NOT_SHOWN = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def read_factors(
    asked: Asked, cells: Sequence[Mapping[str, Any]], copies: Sequence[Sequence[int]], source: str
) -> tuple[dict[str, Labels], list[str]]:
    """Each factor's label for each sentence, and notes on how they were read.

    `cells` are the source's rows, and `copies` the rows that each sentence stands in.
    """
    notes: list[str] = []
    if isinstance(asked, Mapping):
        given = {str(name): _listed(name, values, len(cells), source) for name, values in asked.items()}
    else:
        names = [asked] if isinstance(asked, str) else listed(asked, "the factors")
        given = dict(_column(name, cells, source, notes) for name in names)
    if len(given) > MAX_FACTORS:
        raise InputError(f"there are {len(given):,} factors; the limit is {MAX_FACTORS}")
    factors = {}
    for name, values in given.items():
        what = f"the factor {quoted(name)}"
        factors[name], remarks = _labels([[values[row] for row in rows] for rows in copies], what)
        _check(factors[name], what)
        remarks += [line.removeprefix(f"{quoted(name)} = ") for line in numbered(name, factors[name])[1]]
        notes += [f"Of {what}, this is not scored: {remark}." for remark in remarks]
        notes += _spellings(values, what)
    return factors, notes


def families_of(factors: Mapping[str, Labels]) -> dict[str, dict[str, Sequence[Hashable]]]:
    """A factor that follows from another, as a source may from its topics, cannot be disentangled from it.

    The metrics would leave it out, so it starts a further family.
    """
    families: dict[str, dict[str, Sequence[Hashable]]] = {}
    left = dict(factors)
    while left:
        name = f"{OWN} {len(families) + 1}" if families else OWN
        families[name] = {factor: left.pop(factor) for factor in usable(left)[0]}
    return families


def _listed(name: str, values: Any, count: int, source: str) -> list[Any]:
    found = listed(values.tolist() if hasattr(values, "tolist") else values, f"the factor {quoted(name)}")
    if len(found) != count:
        raise InputError(
            f"the factor {quoted(name)} has {len(found):,} values, but {source} has {count:,} rows; "
            "there must be one for each, in order, repeats included"
        )
    return found


def _column(
    name: str, cells: Sequence[Mapping[str, Any]], source: str, notes: list[str]
) -> tuple[str, list[Any]]:
    if not isinstance(name, str) or not name.strip():
        raise InputError(
            f"a factor is named by its column, not by {quoted(name)}; in Python, labels go in a dictionary, "
            "as in factors={'tense': labels}"
        )
    header = list(dict.fromkeys(key for row in cells for key in row))
    if not header:
        raise InputError(
            f"the factor {quoted(name)} is read from a column, and {source} has none; give a table with a "
            "sentence column and one for each factor, or in Python factors={'name': labels}"
        )
    found = [name] if name in header else [header[at] for at in Column(name).positions(header)]
    if not found:
        advice = "; give --factor once for each column" if "," in name else ""
        columns = ", ".join(quoted(one, 30) for one in header[:20]) + " and more" * (len(header) > 20)
        raise InputError(f"{source} has no {quoted(name)} column; its columns are {columns}{advice}")
    if len(found) > 1:
        raise InputError(f"{source} has the columns {' and '.join(map(quoted, found))}; name one exactly")
    if (twin := f"{found[0]} (2)") in header:
        notes.append(f"Two columns are named {quoted(name)}. The first is used; the other is {quoted(twin)}.")
    return name.strip(), [row.get(found[0]) for row in cells]


def _written(cell: object) -> str:
    return " ".join(unicodedata.normalize("NFC", str(cell).translate(_NOT_SHOWN)).split())


def _key(cell: object) -> str | None:
    """What makes two cells one value, whichever program saved them: Past is past, and 2.0 is 2."""
    text = "" if cell is None else plain_quotes(_written(cell)).casefold()
    return None if text in _MISSING else _WHOLE.sub(r"\1", text)


def _labels(cells: list[list[Any]], what: str) -> tuple[Labels, list[str]]:
    """From the cells of each sentence's copies. A value keeps the spelling that it first has."""
    flat = [cell for copies in cells for cell in copies]
    if nested := [cell for cell in flat if isinstance(cell, list | tuple | dict | set)]:
        raise InputError(f"{what} must have one label a row, not {quoted(nested[0])}")
    spelled = {_key(cell): _written(cell) for cell in reversed(flat)}
    keys = [set(filter(None, map(_key, copies))) for copies in cells]
    marks = {_written(cell) for cell in flat if cell is not None and _key(cell) is None} - {""}
    gap = " or ".join(["no value", *map(quoted, sorted(marks))])
    counts = {
        f"with {gap}": sum(not own for own in keys),
        "repeated with different values": sum(len(own) > 1 for own in keys),
    }
    remarks = [f"{n:,} sentence{'s' if n > 1 else ''} {why}" for why, n in counts.items() if n]
    return [spelled[min(own)] if len(own) == 1 else None for own in keys], remarks


def _spellings(cells: list[Any], what: str) -> list[str]:
    forms = defaultdict(set)
    for cell in cells:
        if (key := _key(cell)) is not None:
            forms[key].add(_written(cell))
    merged = [" and ".join(map(quoted, sorted(own))) for own in forms.values() if len(own) > 1]
    return [f"In {what}, spellings such as {merged[0]} count as one value."] if merged else []


def _check(labels: Labels, what: str) -> None:
    counts, least = Counter(label for label in labels if label is not None), min_count(len(labels))
    commonest = counts.most_common(4)
    if not counts:
        raise InputError(f"{what} has no values: each is empty, or differs between copies of its sentence")
    if len(counts) == 1:
        raise InputError(f"{what} is {quoted(commonest[0][0])} wherever it has a value; it needs two or more")
    if commonest[1][1] >= least:
        return
    needed = f"scoring needs two values with {least} sentences each"
    if len(counts) > 0.9 * counts.total():
        raise InputError(
            f"{what} has {len(counts):,} different values for {counts.total():,} sentences, as an identifier "
            f"or a measurement has, and {needed}; group it into a few classes, such as low, middle and high"
        )
    shown = ", ".join(f"{quoted(value, 30)} ({count:,})" for value, count in commonest)
    raise InputError(
        f"the values of {what} are too rare: the commonest are {shown}, and {needed}; merge some, or add "
        "sentences"
    )
