"""A check, and the rates of a whole table, for a person to read."""

import re
from collections.abc import Iterator, Mapping

from rich.text import Text

from explicans.batch.items import Item, Row
from explicans.cli.printing import plain, show
from explicans.metrics.score import Score
from explicans.metrics.verdict_rates import percent
from explicans.text.checks import (
    SUPPORTED,
    UNVERIFIED,
    Case,
    Claim,
    check_of_row,
    doubted_runs,
    shown_evidence,
)

_COLOURS = {"supported": "green", "contradicted": "red", "unverified": "yellow", "abstained": "blue"}


def display(item: Item[Case], row: Row) -> None:
    found, case = check_of_row(row), item.value
    if item.place:
        show(plain(item.place, "bold"))
    if case.question:
        _line("question", case.question)
    several = len(found.claims) > 1
    for claim in found.claims:
        show(plain(f"{claim.label:<14}", f"bold {_COLOURS[claim.label]}"), _marked(claim))
        name = "  nearest" if claim.label == UNVERIFIED else "  evidence"
        for number, passage in enumerate(shown_evidence(claim)):
            where = f" ({case.name_of(passage.source)})" if case.numbered else ""
            _line("" if number else name, f'"{passage.text}"{where}')
        if claim.miscited:
            _line("  miscited", claim.reason, "bold red")
        else:
            _line("  because", claim.reason)
        if claim.correction:
            _line("  correction", claim.correction)
        if several and claim.unsure:
            _line("  unsure", f"support {claim.support:.2f}", "yellow")
        if several:
            show()
    for number, skipped in enumerate(found.skipped):
        _line("" if number else "not checked", f'"{skipped.text}"')
    held = sum(claim.label == SUPPORTED for claim in found.claims)
    counts = f"{held} of {len(found.claims)} claims supported; " if several else ""
    caveat = ", but unsure" if found.unsure else ""
    if miscited := sum(claim.miscited for claim in found.claims):
        counts += f"{miscited} miscited; "
        caveat = ", but miscited"
    verdict = plain(found.label + caveat, f"bold {_COLOURS[found.label]}")
    detail = f"{counts}support {found.support:.2f}" if found.claims else "it makes no claim"
    show(plain(f"{'verdict':<14}", "dim"), verdict, plain(f"  ({detail})", "dim"))


def rate_lines(rates: Mapping[str, Mapping[str, Score]]) -> Iterator[str]:
    heads = (f"{scores[SUPPORTED].n:,} {name}" for name, scores in rates.items())
    yield f"{'95% intervals':<16}" + "".join(f"{head:<20}" for head in heads).rstrip()
    for label in rates["answers"]:
        cells = (percent(scores[label]) if label in scores else "" for scores in rates.values())
        yield f"{label:<16}{''.join(f'{cell:<20}' for cell in cells)}".rstrip()


def _line(name: str, text: str, style: str = "dim") -> None:
    show(plain(f"{name:<14}", style), " ".join(text.split()))


def _marked(claim: Claim) -> Text:
    """Doubted words stand in [[double brackets]], since single ones are common in prose."""
    runs = [(re.sub(r"\s+", " ", words), doubted) for words, doubted in doubted_runs(claim)]
    return Text().join(
        plain(f"[[{words}]]", "bold red") if doubted else plain(words) for words, doubted in runs
    )
