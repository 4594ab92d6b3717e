"""The units and currencies that a figure can be in. Pint converts the units."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from explicans.quantities.values import SHARE, TEMPERATURE, TEMPERATURE_CHANGE

TIME, POINTS = "second", "percentage points"

# Pint also knows "point", "hand" and "drop", and puts any prefix on any symbol: "3 camps" would be centiamps,
# and "dB" a tenth of a byte. So it is asked only about these names, spelled out, and these symbols.
_METRIC = """meter gram liter second metric_ton watt watt_hour joule calorie byte bit hertz volt ampere newton
pascal molar mole ampere_hour bar"""
_OTHER = """inch foot yard mile nautical_mile ounce pound stone ton acre hectare gallon quart pint fluid_ounce
cup tablespoon teaspoon minute hour day week fortnight month year decade century millennium knot horsepower
kelvin"""
_PREFIXES = {"", "nano", "micro", "milli", "centi", "deci", "hecto", "kilo", "mega", "giga", "tera"}
_SYMBOLS = """nm um m ng ug g t Mt Gt l L ul uL cl dl dL hl ns us ms h J MJ GJ TJ W mW MW GW TW Wh mWh MWh GWh
TWh V mV mA Ah kN Pa MPa GPa mM nM uM mol nmol umol mmol"""
_IN_ANY_CASE = """mm cm km mi ft yd mg mcg kg lb lbs oz mL cc gal tbsp tsp ha sec secs min mins hr hrs yr yrs
mph kph kJ kcal cal kW kWh kV mAh hp hPa kPa mbar psi Hz kHz MHz GHz"""
_IF_EXPECTED = ("s", "d", "in")  # units only where one is expected: under a slash, or inches after feet
_FEET = re.compile(r"(?:ft|feet|foot) \d\d? ?$")
# Each meaning of a word, under the name of its sense.
_SENSES = {
    "ton": {"US": "ton", "metric": "metric_ton", "imperial": "long_ton"},
    "calorie": {"food": "kilocalorie", "heat": "calorie"},
    "kt": {"speed": "knot", "mass": "kilometric_ton"},
    "decade": {"": "10 year"},
    "kmh": {"": "kph"},
    **{name: {"": "kg"} for name in ("kilo", "kilos")},
    **{
        name: {"US": name, "imperial": f"imperial_{name}"}
        for name in ("gallon", "quart", "pint", "fluid_ounce")
    },
}
# In sizes and speeds of data a capital B is a byte, and the prefix is never milli.
_DATA = re.compile(r"(?P<prefix>[kmgt])(?P<binary>i)?(?P<unit>b(?:its?|ytes?)?)(?P<rate>ps)?", re.IGNORECASE)
_DAY = 86_400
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
    (r"bps", "bit / second", 1.0),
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
    sense: str = ""


def read_units(text: str, at: int) -> tuple[list[Unit], int]:
    """What the unit at that place can mean, as "pounds" can two things, and where it ends."""
    if found := _DEGREES.match(text, at):
        scale = (found["scale"] or found["named"] or "")[:1].upper()
        return [*(_temperature(_measured(f"deg{scale}")) if scale else []), Unit("degrees")], found.end()
    units, end = _physical(text, at, expected=bool(_FEET.search(text, max(at - 12, 0), at)))
    if units and units[0].kind == TEMPERATURE:
        return _temperature(units[0]), end
    for pattern, kind, size in _BY_NAME:
        if found := pattern.match(text, at):
            units, end = [*units, Unit(kind, size)], max(end, found.end())
    return units, end


def read_rate(units: list[Unit], text: str, at: int) -> tuple[list[Unit], int]:
    """The `units` "per hour" or "a month", if the text goes on so."""
    per = _PER.match(text, at)
    under, end = _physical(text, per.end(), expected="/" in per[0]) if per else ([], at)
    if not under or not units:
        return units, at
    # An hour's pay or distance says nothing of a day's, nor a day's pay of a week's: work and travel stop.
    span = under[0].scale if under[0].kind == TIME else 0
    period = "" if span < _DAY else " of the calendar"
    if span == _DAY and units[0].kind in CURRENCIES:
        period = " of a day"
    units = [one for one in units if one.kind != TEMPERATURE]  # what changes with time is a difference
    rates = [
        Unit(f"{a.kind} / {b.kind}{period}", a.scale / b.scale, sense=a.sense or b.sense)
        for a in units
        for b in under
    ]
    # "$5 a month" implies "$5", but "5 mg/kg" is no dose of 5 mg, and "5 km/h" no distance.
    return [*rates, *(one._replace(implied=True) for one in units if period or one.kind in CURRENCIES)], end


def _temperature(reading: Unit) -> list[Unit]:
    return [reading, Unit(TEMPERATURE_CHANGE, reading.scale)]


def _physical(text: str, at: int, expected: bool = False) -> tuple[list[Unit], int]:
    found = _UNIT.match(text, at)
    if not found or (found["name"] in _IF_EXPECTED and not expected):
        return [], at
    power = 2 if found["square"] else 3 if found["cubic"] else int((found["power"] or "1").translate(_RAISED))
    units = [_measured(f"({name}) ** {power}")._replace(sense=sense) for sense, name in _names(found["name"])]
    return units, found.end() if units else at


@lru_cache(maxsize=4096)
def _names(written: str) -> list[tuple[str, str]]:
    """Each sense that it has, with pint's name for that."""
    if data := _DATA.fullmatch(written):
        return _data_names(data)
    word = re.sub("[- ]", "_", written.lower())
    symbols = {symbol.lower(): symbol for symbol in _IN_ANY_CASE.split()}
    plain = re.sub("[\u00b5\u03bc]", "u", written)  # micro
    symbol = plain if written != "us" and plain in (*_SYMBOLS.split(), *_IF_EXPECTED) else symbols.get(word)
    if word in _SENSES:
        return list(_SENSES[word].items())
    for prefix, name, _ in _registry().parse_unit_name(symbol or word):
        named = (name in _METRIC.split() and prefix in _PREFIXES) or (name in _OTHER.split() and not prefix)
        spelled = word.startswith((prefix + name[:3], prefix + "tonne", "feet")) and len(word) > 2
        if symbol or (named and spelled):
            return list(_SENSES.get(prefix + name, {"": prefix + name}).items())
    return []


def _data_names(data: re.Match[str]) -> list[tuple[str, str]]:
    """Typed all in lower case, "mb" is a size in bytes and "mbps" a speed in bits."""
    power, unit = "kmgt".index(data["prefix"].lower()) + 1, data["unit"]
    is_byte = "y" in unit.lower() or unit == "B" or (unit == "b" and data[0].islower() and not data["rate"])
    name = f"{'byte' if is_byte else 'bit'}{' / second' if data['rate'] else ''}"
    senses = (
        {"": 1024} if data["binary"] else {"decimal": 1000, "binary": 1024} if name == "byte" else {"": 1000}
    )
    return [(sense, f"{base**power} {name}") for sense, base in senses.items()]


@lru_cache(maxsize=4096)
def _measured(name: str) -> Unit:
    registry = _registry()
    unit = registry.Quantity(1.0, name) if name.startswith("deg") else registry.Quantity(name)
    zero, one = (registry.Quantity(size, unit.units).to_base_units() for size in (0.0, unit.magnitude))
    # Not its dimension: to pint a bit has none, so bits a second would be hertz.
    return Unit(str(one.units), one.magnitude - zero.magnitude, zero.magnitude)


@cache
def _registry() -> Any:
    from pint import UnitRegistry  # with its tables, half a second

    return UnitRegistry()
