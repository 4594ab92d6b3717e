"""An option that a user gives is used or refused, never passed over."""

from contextvars import ContextVar
from typing import Any

from typer.core import TyperCommand

from explicans.text.errors import InputError

_given: ContextVar[frozenset[str]] = ContextVar("given", default=frozenset())


class Command(TyperCommand):
    """Of an option that takes one value, Typer would keep the last and drop the rest."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        order = self.make_parser(ctx).parse_args(args=list(args))[2]
        options: list[Any] = [param for param in order if param.param_type_name == "option"]
        for option in options:
            harmless = option.multiple or (option.is_flag and not option.secondary_opts)
            if options.count(option) > 1 and not harmless:
                ctx.fail(f"{' or '.join(option.opts + option.secondary_opts)} is given twice; give it once")
        _given.set(frozenset(name for option in options for name in option.opts))
        return super().parse_args(ctx, args)


def refuse_unused(where: str, *names: str) -> None:
    """Those of the options `names` that were given would do nothing `where`, as in "without -i"."""
    if unused := [name for name in names if name in _given.get()]:
        raise InputError(f"{unused[0]} has no effect {where}; leave it out")


def is_given(name: str) -> bool:
    return name in _given.get()
