"""A row's values by column, whether it is from a file, a dict or a data frame."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from explicans.text.columns import Column, missing_column
from explicans.text.errors import InputError, quoted

Matches = dict[str, list[str]]  # for each column asked for, the row's columns that spell it


@dataclass(frozen=True)
class Row:
    """A row under its table's own column names. `place` is for messages: "pairs.csv, row 3"."""

    cells: dict[str, Any]
    place: str

    def others(self, columns: Sequence[Column]) -> dict[str, Any]:
        return {key: cell for key, cell in self.cells.items() if not any(c.positions([key]) for c in columns)}

    def values(self, columns: Sequence[Column], matches: Matches | None = None) -> dict[str, Any]:
        """Under the names of `columns`, and None for an absent one. A header gives all rows' `matches`."""
        if matches is None:
            matches = matching(list(self.cells), list(self.cells), columns, self.place)
        values = {}
        for name, keys in matches.items():
            values[name] = self.cells[keys[0]] if keys else None
            # Twins that agree are no fault: our own output has both `Sentence1` and `premise`.
            for twin in keys[1:]:
                if str(self.cells[twin]).split() != str(values[name]).split():
                    raise InputError(
                        f"{self.place}: the columns {quoted(keys[0])} and {quoted(twin)} both give the "
                        f"{name}, and they differ; rename or remove one"
                    )
        return values


def matching(header: Sequence[Any], names: Sequence[str], columns: Sequence[Column], place: str) -> Matches:
    matches = {column.name: [names[index] for index in column.positions(header)] for column in columns}
    if any(column.required and not matches[column.name] for column in columns):
        raise missing_column(header, columns, place)
    return matches


def listed(items: Any, name: str) -> list[Any]:
    """A data frame gives a dict for each row."""
    if to_rows := getattr(items, "to_dicts", None) or getattr(items, "to_pylist", None):  # Polars, or Arrow
        return [_cells(own.items()) if isinstance(own, dict) else own for own in to_rows()]
    if hasattr(items, "iterrows"):  # pandas, whose index is a column if it has a name
        named = [name for name in items.index.names if name is not None and name not in items.columns]
        return [
            _cells(row.items()) for row in (items.reset_index(named) if named else items).to_dict("records")
        ]
    if (
        isinstance(items, str | bytes | Mapping | Set)
        or not isinstance(items, Iterable)
        or hasattr(items, "columns")
    ):
        raise InputError(f"{name} must be a list, not {type(items).__name__} ({quoted(items)})")
    return list(items)


def row_of(item: Any, columns: Sequence[Column], place: str) -> Row | None:
    """A dict is a row. So is a series or a named tuple that has one of the columns; any other is a list."""
    if hasattr(item, "_asdict"):
        names, cells = list(item._fields), item._asdict()
    elif hasattr(item, "keys") and not hasattr(item, "columns"):
        names, cells = list(item.keys()), item
    else:
        return None
    if isinstance(item, Mapping) or any(column.positions(names) for column in columns):
        return Row(_cells((name, cells[name]) for name in names), place)
    return None


def record_of(item: Any) -> Any:
    """A data frame's row as a dict, and anything else as it is. A column has a name, and may be passages."""
    if (
        not hasattr(item, "iloc")
        or hasattr(item, "columns")
        or not all(isinstance(key, str) for key in item.index)
    ):
        return item
    is_column = isinstance(item.name, str) and all(isinstance(cell, str) for cell in item)
    return item if is_column else _cells(item.items())


def by_name(items: Any, columns: Sequence[Column], convert: Callable[[Row], object]) -> Any:
    """The items, with `convert(row)` in the place of each row. What is no row is left to its own check."""
    if row := row_of(items, columns, "the row"):
        return [convert(row)]
    if isinstance(items, str | bytes | Set) or not (isinstance(items, Iterable) or hasattr(items, "columns")):
        return items
    given = listed(items, "the rows")
    if any(isinstance(item, str) for item in given[:2]):  # the parts of a lone item, one perhaps a record
        return items if isinstance(items, Sequence) else given
    rows = (row_of(item, columns, f"row {number}") for number, item in enumerate(given, 1))
    return [convert(row) if row else item for row, item in zip(rows, given, strict=True)]


def _cells(named: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """As a file gives them: a gap is None, and an array a list."""
    cells = {name: cell.tolist() if hasattr(cell, "tolist") else cell for name, cell in named}
    return {name: None if _is_gap(cell) else cell for name, cell in cells.items()}


def _is_gap(cell: object) -> bool:
    return (isinstance(cell, float) and cell != cell) or type(cell).__name__ in ("NAType", "NaTType")
