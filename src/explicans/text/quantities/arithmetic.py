"""Quantities that a text does not state, but that two or more of its own come to."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from explicans.text.quantities import find_quantities
from explicans.text.quantities.dates import YEARLY
from explicans.text.quantities.units import POINTS, TIME
from explicans.text.quantities.values import CLOCK, COUNT, DATE, SHARE, Interval, Quantity, Value, period

_DAY, _YEAR = 86_400, 365.25  # in seconds, and in days
_UNTIL = re.compile(r" ?[-\u2013] ?| (?:[a-z]+ ){0,2}(?:to|until|till|through) ")
_OF = re.compile(r" (?:[a-z]+ )?(?:out )?of (?:the |its |their |all )?")


@lru_cache(maxsize=1024)
def derived(text: str) -> tuple[Quantity, ...]:
    """The share that is "30 of the 120", and the change or the time "from" one value "to" another."""
    found = []
    for first, last in pairwise(find_quantities(text)):
        a, b, link = first.values[0], last.values[0], text[first.end : last.start]
        if a.kind != b.kind or {a.form, b.form} != {"exact"}:
            continue
        start, values = first.start, list[Value]()
        if _OF.fullmatch(link) and a.kind == COUNT and 0 <= a.core.low <= b.core.low and b.core.low:
            values = [_exactly(SHARE, a.core.low / b.core.low)]
        elif _UNTIL.fullmatch(link) and text[max(start - 5, 0) : start].lower() == "from ":
            start, values = start - 5, list(_changes(a, b))
        if values:
            found.append(Quantity(start, last.end, tuple(values), text[start : last.end]))
    return tuple(found)


def total(quantities: Sequence[Quantity]) -> tuple[Value, ...]:
    values = [one.values[0] for one in quantities]
    if len({one.kind for one in values}) > 1 or any(one.form != "exact" for one in values):
        return ()
    return (_exactly(values[0].kind, sum(one.core.low for one in values)),)


def _changes(first: Value, last: Value) -> Iterator[Value]:
    change = last.core.low - first.core.low
    if first.kind == CLOCK:
        yield _exactly(TIME, 60 * (change % 1440))
    elif first.kind in (DATE, YEARLY):
        # From 1990 to 1995 is five years, but may be nearly six or little over four.
        days = first.core.high - first.core.low + 1
        said = Interval(*[_DAY * (_YEAR * round(change / _YEAR) if days > 360 else change)] * 2)
        vague = Interval(said.low - _DAY * (days + 1), said.low + _DAY * (days + 1))
        yield Value(TIME, said, vague, vague)
    else:
        yield (
            _exactly(POINTS, 100 * abs(change)) if first.kind == SHARE else _exactly(first.kind, abs(change))
        )
        if first.core.low > 0:
            yield _exactly(SHARE, abs(change) / first.core.low)


def _exactly(kind: str, number: float) -> Value:
    return period(kind, number, number)
