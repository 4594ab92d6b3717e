"""A result as a fragment of HTML, for a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import cache
from typing import Any

from jinja2 import Template

from explicans.report.templating import template
from explicans.text.checks import doubted_runs, shown_evidence
from explicans.text.proofs import note, outline, remarks, standings, verdict
from explicans.text.result_base import Result
from explicans.text.roles import runs_of
from explicans.text.words import join_words

_MOST = 30  # items of one list


def html_of(result: object) -> str:
    return _template().render(result=result)


@cache
def _template() -> Template:
    helpers = (doubted_runs, shown_evidence, note, outline, remarks, standings, verdict, runs_of, join_words)
    named = {helper.__name__: helper for helper in helpers}
    return template("notebook.html", most=_MOST, kind_of=_kind_of, shown_fields=_shown_fields, **named)


def _kind_of(value: object) -> str:
    if isinstance(value, Result):
        return type(value).__name__
    if isinstance(value, Mapping):
        return "dict"
    return "list" if isinstance(value, Sequence) and not isinstance(value, str) else type(value).__name__


def _shown_fields(result: Result) -> dict[str, Any]:
    """Those of its repr, so no code."""
    return {field.name: getattr(result, field.name) for field in fields(result) if field.repr}
