"""What every result can do: become plain data, and show itself in a notebook."""

from collections.abc import Mapping
from dataclasses import fields
from importlib import import_module
from typing import Any, ClassVar, TypeVar

T = TypeVar("T")


class _Shown:
    def _repr_html_(self) -> str:
        return str(import_module("explicans.report.notebook").html_of(self))


class Result(_Shown):
    """The base of the dataclasses that users are given."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _derived: ClassVar[tuple[str, ...]] = ()  # the properties that `to_dict` has too

    def to_dict(self) -> dict[str, Any]:
        """Its attributes in JSON's types, all the way down."""
        names = [field.name for field in fields(self) if not field.name.startswith("_")]
        return {name: _plain(getattr(self, name)) for name in (*names, *self._derived)}


class Results(_Shown, list[T]):
    """A list that shows each of its results in a notebook."""


def _plain(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {key: _plain(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.tolist() if hasattr(value, "tolist") else value
