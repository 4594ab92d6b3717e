"""What can be scored: checked codes, their live dimensions and distinct rows, and values common enough."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from explicans.text.errors import InputError, quoted
from explicans.text.finite_check import check_finite
from explicans.text.input_rows import listed

Codes = NDArray[np.float32]
Integers = NDArray[np.intp]
Factors = Mapping[str, Iterable[Hashable]]
Blocks = Mapping[str, slice | Iterable[int]]

MIN_ROWS = 50
MAX_VALUES = 20  # no more than the bins, so that one dimension can hold a whole factor
UNSCORED = -1


def omission(factor: str | None, values: Sequence[Hashable], reason: str) -> str:
    """Says that some `values` of `factor` were not scored, or all of it if none is given.

    With no `factor`, `values` are the rows, dimensions, blocks or metrics that `reason` speaks of.
    """
    shown = ", ".join(quoted(v, 30) if isinstance(v, str) else str(v) for v in values[:4])
    shown += f" and {len(values) - 4:,} more" if len(values) > 4 else ""
    if factor is None:
        return f"{reason}: {shown}"
    return f"{quoted(factor)}{f' = {shown}' if shown else ''}: {reason}"


def checked_table(vectors: ArrayLike, name: str, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """Finite numbers [N, D], as `dtype` if one is given. `name` is a plural, such as "the codes"."""
    try:
        table = np.asarray(vectors)
        table = table.astype(np.float64) if table.dtype == object else table
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} must be an array of numbers [N, D] ({quoted(error, 200)})") from None
    if table.ndim != 2 or table.dtype.kind not in "biuf" or not table.shape[1]:
        raise InputError(f"{name} must be numbers of shape [N, D], not {table.dtype} {list(table.shape)}")
    with np.errstate(over="ignore"):
        table = table.astype(dtype or table.dtype, copy=False)
    check_finite(table, f"among {name}, vector")
    return table


def live_dimensions(table: NDArray[Any]) -> Integers:
    """A collapsed dimension is narrow both beside the N(0, 1) prior and beside the widest dimension."""
    span = table.max(0).astype(np.float64) - table.min(0)
    live = np.flatnonzero((span > 0) & (span >= min(0.3, 0.05 * span.max(initial=0))))
    if len(live) < 2:
        raise InputError(
            f"only {len(live)} of the codes' {len(span):,} dimensions vary; scoring needs two that are "
            "neither constant nor collapsed"
        )
    return live


def standardised(table: NDArray[Any], dimensions: Integers) -> Codes:
    codes = np.empty((len(table), len(dimensions)), np.float32)
    for start in range(0, len(dimensions), 64):  # in double precision, without a double copy of it all
        part = table[:, dimensions[start : start + 64]].astype(np.float64)
        part /= np.abs(part).max(0)
        codes[:, start : start + 64] = (part - part.mean(0)) / part.std(0)
    return codes


def repeated_rows(codes: Codes, random: np.random.Generator) -> Integers:
    """Later copies of a sentence. In a discrete code different sentences coincide, and none is a copy."""
    repeats = _repeats(codes, random)
    if len(repeats) and len(_repeats(random.permuted(codes, axis=0), random)) >= 0.05 * len(repeats):
        return repeats[:0]
    return repeats


def _repeats(codes: Codes, random: np.random.Generator) -> Integers:
    """Equal up to the rounding that batching causes, found as neighbours along a random direction."""
    order = np.argsort(np.einsum("nd,d->n", codes, random.normal(size=codes.shape[1])))
    starts = np.flatnonzero(np.r_[True, np.abs(np.diff(codes[order], axis=0)).max(1) > 1e-4])
    return np.setdiff1d(order, np.minimum.reduceat(order, starts))


def checked_factors(factors: Factors, count: int) -> dict[str, list[Hashable]]:
    if not isinstance(factors, Mapping) or not factors:
        raise InputError("the factors must be a dictionary from each name to one value for each code")
    columns = {}
    for name, given in factors.items():
        values = listed(given.tolist() if hasattr(given, "tolist") else given, f"the factor {quoted(name)}")
        if len(values) != count:
            raise InputError(f"the factor {quoted(name)} has {len(values):,} values for {count:,} codes")
        try:
            set(values)
            columns[name] = [value if value == value else None for value in values]  # NaN is missing
        except TypeError:
            raise InputError(f"the factor {quoted(name)} must hold labels, such as strings") from None
    return columns


def min_count(rows: int) -> int:
    return min(max(rows // 100, 10), 30)


def numbered(name: str, values: list[Hashable]) -> tuple[Integers | None, list[str]]:
    """Each value as its rank by frequency, or `UNSCORED`; None if fewer than two can be scored."""
    counts = Counter(value for value in values if value is not None).most_common()
    least = min_count(len(values))
    common = [value for value, count in counts if count >= least]
    if len(common) < 2:
        reasons = "it has no values", "it has one value", f"fewer than two of its values occur {least} times"
        return None, [omission(name, (), reasons[min(len(counts), 2)])]
    left_out = {
        f"not among its {MAX_VALUES} commonest values": common[MAX_VALUES:],
        f"seen fewer than {least} times": [value for value, _ in counts[len(common) :]],
    }
    rank = {value: number for number, value in enumerate(common[:MAX_VALUES])}
    labels = np.array([rank.get(value, UNSCORED) for value in values], np.intp)
    return labels, [omission(name, some, reason) for reason, some in left_out.items() if some]


def block_members(blocks: Blocks | None, width: int) -> dict[str, Integers]:
    """Dimensions in no block make one more, so that leaving some out cannot raise a score."""
    if not isinstance(blocks, Mapping | None):
        raise InputError("the blocks must be a dictionary from each name to a slice or a list of dimensions")
    if not blocks:  # as a flat model's are
        return {}
    members, taken = {}, np.zeros(width, bool)
    for name, given in blocks.items():
        try:
            inside = np.unique(np.arange(width)[given if isinstance(given, slice) else list(given)])
        except (IndexError, TypeError, ValueError):
            inside = np.arange(0)
        if not len(inside) or (isinstance(given, slice) and (given.stop or 0) > width):
            raise InputError(f"the block {quoted(name)} must pick dimensions from 0 to {width - 1:,}")
        if taken[inside].any():
            raise InputError(f"the block {quoted(name)} shares dimensions with another")
        members[name], taken[inside] = inside, True
    return members if taken.all() else members | {"(rest)": np.flatnonzero(~taken)}
