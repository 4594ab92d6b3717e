"""What is public must keep working, so every change to it shows as a change to public.txt.

`EXPLICANS_REWRITE=1 pytest tests/test_public.py` writes that file again. Add to it; never take from it.
"""

import inspect
import os
import re
from dataclasses import MISSING, fields, is_dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

from typer.main import get_command

import explicans
from explicans.cli.main import app
from explicans.explorer.models import ServedModels
from explicans.explorer.server import _app
from explicans.studies.analysis import records
from explicans.training.recipe import RECIPES

PINNED = Path(__file__).with_name("public.txt")


def signature(function):
    """Without its types, whose spelling changes with Python and NumPy."""
    given = inspect.signature(function)
    bare = [one.replace(annotation=one.empty) for one in given.parameters.values() if one.name != "self"]
    return re.sub(r"<function .*? at 0x\w+>", "...", str(inspect.Signature(bare)))


def positional(cls):
    return [one for one in fields(cls) if not one.kw_only]


def keyword_lines(name, cls):
    """A field that is added to a released record is keyword-only, and has a line of its own."""
    return [f"{name}.{one.name}?" for one in fields(cls) if one.kw_only] if is_dataclass(cls) else []


def class_lines(name, cls):
    if issubclass(cls, BaseException):
        yield f"{name} is {', '.join(base.__name__ for base in cls.__bases__)}"
        return
    if is_dataclass(cls):
        needed = (MISSING, MISSING)
        columns = [one.name + "?" * ((one.default, one.default_factory) != needed) for one in positional(cls)]
    else:
        columns = [one + "?" * (one in cls._field_defaults) for one in getattr(cls, "_fields", ())]
    yield f"{name}({', '.join(columns)})" if columns else name
    yield from keyword_lines(name, cls)
    for member, value in inspect.getmembers(cls):
        if member.startswith("_"):
            continue
        if isinstance(value, property | cached_property):
            yield f"{name}.{member}"
        elif inspect.isfunction(value) or inspect.ismethod(value):
            yield f"{name}.{member}{signature(value)}"


def python_lines(module):
    for name in module.__all__:
        value, full = getattr(module, name), f"{module.__name__}.{name}"
        if inspect.ismodule(value):
            yield from python_lines(value)
        elif inspect.isclass(value):
            yield from class_lines(full, value)
        else:
            yield full + signature(value)


def command_lines(name, command):
    yield name
    types = get_type_hints(command.callback) if command.params else {}
    for one in command.params:
        spelled = one.metavar or one.name.upper()
        if one.param_type_name == "option":
            spelled = " ".join([*one.opts, *one.secondary_opts])
        facts = [
            "|".join(get_args(types[one.name])) if get_origin(types[one.name]) is Literal else "",
            "(repeated)" * (one.multiple or one.nargs == -1),
            "(required)" * one.required,
            f"= {one.default}" * (one.default is not None and not one.required),
        ]
        yield " ".join(filter(None, [name, spelled, *facts]))
    for word, child in sorted(getattr(command, "commands", {}).items()):
        yield from command_lines(f"{name} {word}", child)


def http_lines():
    described = _app(ServedModels({}, [], "", "cpu")).openapi()

    def shape(schema):
        if "$ref" in schema:
            return shape(described["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
        if "anyOf" in schema:
            return "|".join(map(shape, schema["anyOf"]))
        if "properties" in schema:
            needed, own = schema.get("required", ()), schema["properties"].items()
            return (
                "{" + ", ".join(f"{key}{'?' * (key not in needed)}: {shape(one)}" for key, one in own) + "}"
            )
        return f"[{shape(schema['items'])}]" if "items" in schema else schema.get("type", "any")

    for path, methods in sorted(described["paths"].items()):
        for method, route in methods.items():
            for verb, body in (("takes", route.get("requestBody")), ("gives", route["responses"]["200"])):
                if body:
                    schema = body["content"]["application/json"]["schema"]
                    yield f"{method.upper()} {path} {verb} {shape(schema)}"


def results_lines():
    yield f"results.json format {records.FORMAT}"
    for name, cls in inspect.getmembers(records, is_dataclass):
        yield f"results.json {name}: {', '.join(one.name for one in positional(cls))}"
        yield from keyword_lines(f"results.json {name}", cls)


def test_the_public_surface_is_the_pinned_one():
    lines = [
        *python_lines(explicans),
        *command_lines("explicans", get_command(app)),
        *http_lines(),
        *results_lines(),
        *(f"recipe {name}" for name in sorted(path.stem for path in RECIPES.glob("*.toml"))),
    ]
    if os.environ.get("EXPLICANS_REWRITE"):
        PINNED.write_text("\n".join(lines) + "\n")
    assert lines == PINNED.read_text().splitlines()
