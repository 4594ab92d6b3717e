"""WiCE (Kamoi et al., 2023) as a table of labelled claims.

Upstream, a row's `evidence` is its source as a list of lines, and `supporting_sentences` holds alternative
sets of line numbers.
"""

from itertools import accumulate
from pathlib import Path
from typing import Any

from explicans.io.tables import Column, read_table
from explicans.io.writing import write_table
from explicans.text.checks import SUPPORTED, UNSUPPORTED

_COLUMNS = [Column(name) for name in ("meta", "evidence", "claim", "label", "supporting_sentences")]


def convert_wice(upstream: Path, output: Path) -> None:
    write_table(output, (_row(values) for _, values in read_table(upstream, _COLUMNS)))


def _row(values: dict[str, Any]) -> dict[str, Any]:
    lines = values["evidence"]
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    sets = filter(None, values["supporting_sentences"])
    return {
        "id": values["meta"]["id"],
        "source": "\n".join(lines),
        "claim": values["claim"],
        "label": SUPPORTED if values["label"] == SUPPORTED else UNSUPPORTED,
        "evidence": [[[starts[at], starts[at + 1] - 1] for at in numbers] for numbers in sets],
    }
