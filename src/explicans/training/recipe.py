"""Recipes: TOML files that are checked into typed, frozen configs."""

import difflib
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import Field, ValidationError

from explicans.nn.config import Config
from explicans.text.errors import InputError, quoted

RECIPES = Path(__file__).parent.parent / "recipes"


class Training(Config):
    steps: int = Field(ge=1)
    batch_size: int = Field(ge=1)
    learning_rate: float = Field(gt=0)
    min_learning_rate: float = Field(0.0, ge=0)
    decay: Literal["linear", "plateau"] = "linear"  # "plateau" halves the rate when dev does not improve
    warmup_steps: int = Field(100, ge=0)
    weight_decay: float = Field(0.01, ge=0)
    clip: float = Field(1.0, gt=0)  # the largest gradient norm
    evaluate_every: int = Field(500, ge=1)
    dev_rows: int = Field(1_000, ge=1)  # at most this many are evaluated each time
    monitor: str = "loss"  # the dev figure that picks the best weights: "loss" or one of its parts
    patience: int = Field(5, ge=1)  # stop after this many evaluations without a new best
    seed: int = Field(0, ge=0, lt=2**32)
    init_share: float = Field(0.0, ge=0, lt=1)  # of --init's weights in those stored, against forgetting
    cpu_bfloat16: bool = False  # mixed precision on a CPU that has it too, as always on such a GPU


class Recipe(Config):
    """Each kind of model adds its own sections."""

    kind: str
    training: Training


R = TypeVar("R", bound=Recipe)


def read_recipe(name: str | Path, settings: Sequence[str] = ()) -> dict[str, Any]:
    """A packaged recipe by name, or a TOML file, with each `section.key=value` of `settings` applied."""
    packaged = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    path, names = packaged.get(str(name), Path(name)), ", ".join(packaged)
    if not path.is_file():
        raise InputError(f"there is no recipe {quoted(name)}; give a TOML file or one of {names}")
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"the recipe {path} is not TOML in UTF-8: {error}") from None
    if "extends" in table:
        base = table.pop("extends")
        if str(base) not in packaged:
            raise InputError(f"{path} extends {quoted(base)}, which is none of {names}")
        table = _overlay(read_recipe(base), table)
    for setting in settings:
        table = _overlay(table, _parse_setting(setting))
    return table


def check_recipe(schema: type[R], table: Mapping[str, Any]) -> R:
    try:
        return schema.model_validate(table)
    except ValidationError as error:
        faults = "; ".join(_describe(fault, schema) for fault in error.errors())
        raise InputError(f"the recipe cannot be used: {faults}") from None


def flatten(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested sections as `section.key`."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {prefix + key: value}
    return flat


def _parse_setting(setting: str) -> dict[str, Any]:
    key, equals, text = setting.partition("=")
    if not equals or not key.strip():
        raise InputError(f"the setting {quoted(setting)} must read key=value, as in training.batch_size=16")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text.strip()  # a bare word, such as a backbone's name
    for part in reversed(key.strip().split(".")):
        value = {part: value}
    return dict(value)


def _overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _overlay(base[key], value) if nested else value
    return merged


def _describe(fault: Mapping[str, Any], schema: type[Recipe]) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        known = _keys(schema)
        close = [name for name in known if name.endswith(f".{key}")] or difflib.get_close_matches(key, known)
        return f"the key {key} is unknown" + (f" (did you mean {close[0]}?)" if close else "")
    if fault["type"] == "missing":
        return f"the key {key} is missing"
    if fault["type"] == "value_error":  # a rule of ours across keys, which names them itself
        return (f"in {key}, " if key else "") + str(fault["ctx"]["error"])
    return f"{key} is {quoted(fault['input'])} ({fault['msg'].replace('Input', 'it', 1)})"


def _keys(section: type[Config]) -> list[str]:
    keys = []
    for name, field in section.model_fields.items():
        options = getattr(field.annotation, "__args__", [field.annotation])
        inner = [option for option in options if isinstance(option, type) and issubclass(option, Config)]
        keys += [f"{name}.{key}" for option in inner for key in _keys(option)] or [name]
    return keys
