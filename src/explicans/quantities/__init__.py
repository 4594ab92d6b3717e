"""The numbers, measures, sums of money, shares, dates and times in a text, as values."""

from functools import lru_cache

from explicans.quantities.amounts import find_amounts
from explicans.quantities.dates import find_dates
from explicans.quantities.numerals import in_digits
from explicans.quantities.values import Quantity


@lru_cache(maxsize=1024)
def find_quantities(text: str) -> tuple[Quantity, ...]:
    """In the text's order."""
    digits = in_digits(text)
    dates, rest = find_dates(digits)
    return tuple(sorted([*dates, *find_amounts(digits, rest)], key=lambda one: one.start))
