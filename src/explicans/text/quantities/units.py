"""The units and currencies that a figure can be in. Pint converts the units."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from explicans.text.quantities.values import SHARE

TIME, POINTS = "[time]", "percentage points"

# Pint also knows "point", "hand" and "drop", and reads "at" and "has" as symbols, so these are named.
_METRIC = """meter gram liter second metric_ton watt watt_hour joule calorie byte bit hertz volt ampere newton
pascal molar mole ampere_hour"""
_OTHER = """inch foot yard mile nautical_mile ounce pound stone ton acre hectare gallon quart pint fluid_ounce
cup tablespoon teaspoon minute hour day week fortnight month year decade century millennium mile_per_hour
kilometer_per_hour knot horsepower kelvin bar pound_force_per_square_inch"""
_PREFIXES = {"nano", "micro", "milli", "centi", "deci", "kilo", "mega", "giga", "tera"}
_WORDS = {"in", "a", "as", "us", "s", "ms", "d", "c", "b", "A", "N", "M", "K", "B", "St", "st", "Ms", "nd"}
_SPELLINGS = {
    "hrs": "hour",
    "yrs": "year",
    "kilo": "kg",
    "kilos": "kg",
    "kmh": "kph",
    "KB": "kB",
    "mbps": "Mbit/s",
    "gbps": "Gbit/s",
}
_ALSO = {"ton": "metric_ton", "gallon": "imperial_gallon", "pint": "imperial_pint"}
_DECIMAL = {"decade": "10 year"}
CURRENCIES = {
    "USD": r"(?:US)?\$|USD|(?:US |U\.S\. )?dollars?",
    "EUR": r"€|EUR|euros?",
    "GBP": r"£|GBP|pounds?(?: sterling)?",
    "JPY": r"¥|JPY|yen",
    "INR": r"₹|INR|rupees?",
    "CHF": r"CHF|(?:Swiss )?francs?",
}
_NAMED = [
    (r"percentage[- ]points?", POINTS, 1.0),
    (r"basis[- ]points?|bps", POINTS, 0.01),
    (r"%|per ?cent", SHARE, 0.01),
    (r"cents?|¢", "USD", 0.01),
    (r"cents?", "EUR", 0.01),
    (r"pence", "GBP", 0.01),
    *((names, currency, 1.0) for currency, names in CURRENCIES.items()),
]
_BY_NAME = [(re.compile(rf"(?:{names})(?!\w)", re.IGNORECASE), kind, scale) for names, kind, scale in _NAMED]
_DEGREES = re.compile(
    r"(?:(?:° ?|º|degrees? )(?P<scale>C|F|celsius|centigrade|fahrenheit)\b|(?P<named>celsius|fahrenheit)"
    r"|°|degrees?\b)",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"(?:(?P<square>square|sq\.?)[- ]|(?P<cubic>cubic)[- ])?"
    r"(?P<name>(?:(?:metric|nautical|fluid) |(?:kilo|mega|giga)?watt[- ](?=hour))?[^\W\d_²³]+)"
    r"(?P<power>[²³]|(?<=m)[23])?(?![\w'])",
    re.IGNORECASE,
)
_RAISED = str.maketrans("²³", "23")
_PER = re.compile(r" ?/ ?| (?:per|an?|each|every) ")


class Unit(NamedTuple):
    """A figure in it is `figure * scale + offset` of its kind."""

    kind: str
    scale: float = 1.0
    offset: float = 0.0
    implied: bool = False


def read_units(text: str, at: int) -> tuple[list[Unit], int]:
    """What the unit at that place can mean, as "pounds" can two things, and where it ends."""
    if found := _DEGREES.match(text, at):
        scale = (found["scale"] or found["named"] or "")[:1].upper()
        return [*([_measured(f"deg{scale}")] if scale else []), Unit("degrees")], found.end()
    units, end = _physical(text, at)
    for pattern, kind, size in _BY_NAME:
        if found := pattern.match(text, at):
            units, end = [*units, Unit(kind, size)], max(end, found.end())
    return units, end


def read_rate(units: list[Unit], text: str, at: int) -> tuple[list[Unit], int]:
    """The `units` "per hour" or "a month", if the text goes on so."""
    per = _PER.match(text, at)
    under, end = _physical(text, per.end(), after_slash="/" in per[0]) if per else ([], at)
    if not under or not units:
        return units, at
    rates = [Unit(f"{a.kind} / {b.kind}", a.scale / b.scale) for a in units for b in under]
    return [*rates, *(one._replace(implied=True) for one in units)], end  # "$5 a month" implies "$5"


def _physical(text: str, at: int, after_slash: bool = False) -> tuple[list[Unit], int]:
    found = _UNIT.match(text, at)
    if not found or (found["name"] in _WORDS and not after_slash):
        return [], at
    power = 2 if found["square"] else 3 if found["cubic"] else int((found["power"] or "1").translate(_RAISED))
    units = [_measured(f"({name}) ** {power}") for name in _names(found["name"])]
    return units, found.end() if units else at


@lru_cache(maxsize=4096)
def _names(written: str) -> list[str]:
    word = re.sub("[- ]", "_", written if len(written) <= 3 else written.lower().replace("wh", "Wh", 1))
    if word in _SPELLINGS:
        return [_SPELLINGS[word]]
    for prefix, name, _ in _registry().parse_unit_name(word):
        if name in _METRIC.split() and prefix in _PREFIXES:
            return [prefix + name]
        if not prefix and name in (_METRIC + " " + _OTHER).split():
            return [_DECIMAL.get(name, name), *([_ALSO[name]] if name in _ALSO else [])]
    return []


@lru_cache(maxsize=4096)
def _measured(name: str) -> Unit:
    registry = _registry()
    unit = registry.Quantity(1.0, name) if name.startswith("deg") else registry.Quantity(name)
    zero, one = (registry.Quantity(size, unit.units).to_base_units() for size in (0.0, unit.magnitude))
    kind = str(one.dimensionality) if one.dimensionality else str(one.units)
    return Unit(kind, one.magnitude - zero.magnitude, zero.magnitude)


@cache
def _registry() -> Any:
    from pint import UnitRegistry  # with its tables, half a second

    return UnitRegistry()
