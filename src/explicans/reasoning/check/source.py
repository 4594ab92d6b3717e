"""A source as lines that can each be read alone, and as the chunks that the detector reads."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, groupby
from math import ceil
from typing import NamedTuple

from explicans.quantities.units import CURRENCIES, TIME, read_units
from explicans.text.checks import Evidence
from explicans.text.document_structure import Reading, readings, with_denials
from explicans.text.json_linearization import record_lines
from explicans.text.sentences import in_pieces, split_sentences

TooLong = Callable[[Sequence[str]], Sequence[bool]]

READ_WHOLE = 1_400  # subwords
_CHUNK, _RETRIEVED_CHUNK = 400, 180  # subwords, in a source that is read whole and in a longer one


class Line(NamedTuple):
    """`text` is how `quoted` is read. `lead` is the number of the line that it takes words from."""

    quoted: Evidence
    text: str
    lead: int | None = None


def source_lines(passages: Sequence[str], too_long: TooLong) -> list[Line]:
    lines: list[Line] = []
    for number, text in enumerate(passages):
        if records := record_lines(text, len(passages) > 1):
            parts, read = (
                [part for part, _ in records],
                [Reading(_with_units(with_denials(own))) for _, own in records],
            )
        else:
            parts = in_pieces(text, split_sentences(text), too_long)
            read = list(readings(text, parts))
        changed = [at for at, reading in enumerate(read) if reading.text != parts[at].text]
        long = set(compress(changed, too_long([read[at].text for at in changed])))
        first = len(lines)
        for at, (part, (words, lead)) in enumerate(zip(parts, read, strict=True)):
            if at in long:
                pieces = in_pieces(text, [part], too_long)
                lines += [Line(Evidence.of(piece, number), piece.text) for piece in pieces]
            else:
                lines.append(Line(Evidence.of(part, number), words, None if lead is None else first + lead))
    return lines


def _with_units(cells: str) -> str:
    """A key may end in its figure's unit: "weight kg: 12" is "weight: 12 kg". "Birth year" does not."""

    def moved(cell: re.Match[str]) -> str:
        unit = cell[1].upper() if cell[1].upper() in CURRENCIES else cell[1]
        units, end = read_units(unit, 0)
        return f": {cell[2]} {unit}" if end == len(unit) and units[0].kind != TIME else cell[0]

    return re.sub(r"(?<=\w) (\w+): (-?[\d.]+)(?=;|$)", moved, cells)


def chunked(lines: Sequence[Line], lengths: Sequence[int]) -> Iterator[range]:
    """Runs of lines of about equal length. None spans two passages."""
    size = _CHUNK if sum(lengths) <= READ_WHOLE else _RETRIEVED_CHUNK
    for _, numbers in groupby(range(len(lines)), lambda at: lines[at].quoted.source):
        own = list(numbers)
        total = sum(lengths[at] for at in own)
        share, start, filled = total / max(ceil(total / size), 1), own[0], 0
        for at in own:
            if filled and filled + lengths[at] / 2 > share + 1:
                yield range(start, at)
                start, filled = at, 0
            filled += lengths[at]
        yield range(start, own[-1] + 1)
