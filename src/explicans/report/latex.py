"""A table as LaTeX, with booktabs' rules. One that would not fit a page is continued in a further float."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from explicans.report.table import Cell, Change, Row, Shown, Table, bracketed, lower_is_better, rounded
from explicans.report.tex_text import escaped
from explicans.studies.analysis.records import Judged

HEADER = "% Written by explicans analyze. It needs \\usepackage{booktabs,graphicx}.\n"

_MODELS, _LINES = 3, 38  # side by side, and on a page
_WRAPPED, _LINE = 48, 100  # characters: in a column that is worth wrapping, and across the page
_BESIDE = {"chance": "chance", "rotated": "rotated", "control": "untrained"}  # a score's fields
_LEGEND = {
    "chance": "Bold is shown to be better than chance.",
    "rotated": "Rotated is the score on random axes.",
    "control": "Untrained is the same model before training.",
}


class _Line(NamedTuple):
    source: str
    height: int = 1


def latex(table: Table) -> str:
    count = len(table.columns)
    parts = -(-count // _MODELS) if table.across else 1
    blocks = [range(count * at // parts, count * (at + 1) // parts) for at in range(parts)]
    floats = []
    for number, tabular in enumerate(tabular for block in blocks for tabular in _tabulars(table, block)):
        caption = "Continued." if number else escaped(f"{table.caption} {_legend(table)}")
        label = f"tab:{table.name}{f'-part-{number + 1}' * bool(number)}"
        floats.append(
            f"\\begin{{table}}[htbp]\n\\centering\\small\n\\caption{{{caption}}}\\label{{{label}}}\n\\smallskip\n"
            "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
            f"{tabular}}}\n\\end{{table}}\n"
        )
    return HEADER + "\n".join(floats)


def document(names: Iterable[str]) -> str:
    """All the tables at once. LaTeX holds only so many floats, so it is told to set them now and then."""
    inputs = (f"\\input{{{name}}}\n" + "\\clearpage\n" * (at % 4 == 0) for at, name in enumerate(names, 1))
    packages = "\\usepackage[margin=2cm]{geometry}\n\\usepackage{booktabs,graphicx}\n"
    body = f"\\begin{{document}}\n{''.join(inputs)}\\end{{document}}\n"
    return f"{HEADER}\\documentclass{{article}}\n{packages}{body}"


def _scores(rows: Iterable[Row], block: Iterable[int]) -> list[Judged]:
    return [cell for at in block for row in rows if isinstance(cell := row.cells[at], Judged)]


def _beside(scores: Sequence[Judged]) -> list[str]:
    return [name for name in _BESIDE if any(getattr(score, name) is not None for score in scores)]


def _legend(table: Table) -> str:
    if not (scores := _scores(table.rows, range(len(table.columns)))):
        return "New words are in bold." * any(isinstance(c, Change) for row in table.rows for c in row.cells)
    lines = ["Brackets hold 95% intervals.", *(_LEGEND[name] for name in _beside(scores))]
    fewer = any(one.control_name not in (None, f"untrained, n={one.n:,}") for one in scores)
    lines += ["Where it decodes, it is scored on the first of the same cases."] * fewer
    return " ".join(
        lines + ["\u2193 Lower is better."] * any(lower_is_better(row.cells) for row in table.rows)
    )


def _tabulars(table: Table, block: range) -> Iterator[str]:
    layout = (_ScoreLayout if _scores(table.rows, block) else _TextLayout)(table, block)
    pages: list[list[_Line]] = [[]]
    for title, rows in table.groups():
        heading, lines = layout.heading(title), list(map(layout.line, rows))
        # A group starts a new page sooner than be cut, unless it fills one alone.
        if _height(pages[-1]) > _LINES // 2 and _height([*pages[-1], *heading, *lines]) > _LINES:
            pages.append([])
        for at, line in enumerate(lines):
            if pages[-1] and _height([*pages[-1], line]) > _LINES:
                pages.append([])
            if heading and (not at or not pages[-1]):
                pages[-1] += [_Line("\\addlinespace", 0)] * bool(pages[-1]) + heading
            pages[-1].append(line)
    for page in pages:
        body = [*layout.head, "\\midrule", *(line.source for line in page), "\\bottomrule"]
        yield "\n".join(
            [f"\\begin{{tabular}}{{@{{}}{layout.spec}@{{}}}}", "\\toprule", *body, "\\end{tabular}"]
        )


def _height(lines: Iterable[_Line]) -> int:
    return sum(line.height for line in lines)


def _joined(cells: Iterable[str]) -> str:
    return " & ".join(cells) + " \\\\"


def _wrapped(source: str, characters: int) -> str:
    return f"\\parbox[t]{{{characters / _LINE:.2f}\\linewidth}}{{\\raggedright\\strut {source}\\strut}}"


def _bold(source: str, strong: bool | None) -> str:
    return f"\\textbf{{{source}}}" if strong else source


def _small(text: str) -> str:
    return f" {{\\scriptsize {escaped(text)}}}" if text else ""


class _Layout:
    spec: str
    head: list[str]

    def heading(self, title: str) -> list[_Line]:
        source = f"\\itshape {escaped(title)}"
        source = _wrapped(source, _LINE - 5) if len(title) > _LINE - 20 else source
        line = _joined([f"\\multicolumn{{{len(self.spec)}}}{{@{{}}l@{{}}}}{{{source}}}"])
        return [_Line(line, 1 + len(title) // _LINE)] * bool(title)


class _ScoreLayout(_Layout):
    """Under each model: its score, and whichever of chance and the controls it has."""

    def __init__(self, table: Table, block: range) -> None:
        self._beside = {at: _beside(_scores(table.rows, [at])) for at in block}
        names, rules, under, start = [], [], [], len(table.stub) + 2
        for at, beside in self._beside.items():
            width, name = 1 + len(beside), table.columns[at]
            source = _wrapped(escaped(name), 30) if len(name) > 32 else escaped(name)
            names.append(f"\\multicolumn{{{width}}}{{c}}{{{source}}}")
            rules.append(f"\\cmidrule(lr){{{start}-{start + width - 1}}}")
            under += ["score", *(_BESIDE[one] for one in beside)]
            start += width
        self.spec = (
            "l" * len(table.stub) + "r" + "".join("l" + "r" * len(one) for one in self._beside.values())
        )
        top = _joined([""] * (len(table.stub) + 1) + names)
        self.head = [top, "".join(rules), _joined([*map(escaped, table.stub), "$n$", *under])]

    def line(self, row: Row) -> _Line:
        counts = sorted({score.n for score in _scores([row], self._beside)})
        cells = [escaped(key + " \u2193" * lower_is_better(row.cells)) for key in row.keys]
        cells.append("--".join(f"{count:,}" for count in counts[:1] + counts[1:][-1:]))
        for at, beside in self._beside.items():
            if not isinstance(score := row.cells[at], Judged):
                cells += ["--", *[""] * len(beside)]
                continue
            cells.append(
                _bold(escaped(rounded(score.value)), score.distinguishable)
                + _small(bracketed(score.interval))
            )
            cells += ["" if (v := getattr(score, name)) is None else escaped(rounded(v)) for name in beside]
        return _Line(_joined(cells))


class _TextLayout(_Layout):
    """Long columns are wrapped, and share the width that the others leave."""

    def __init__(self, table: Table, block: range) -> None:
        self._block, names = block, [*table.stub, *(table.columns[at] for at in block)]
        grid = [self._cells(row) for _, rows in table.groups() for row in rows]
        lengths = [max(map(_length, column)) for column in zip(names, *grid, strict=True)]
        long = [length > _WRAPPED for length in lengths]
        left = _LINE - sum(3 + length * (length <= _WRAPPED) for length in lengths)
        self._widths = [max(left // sum(long), 28) if one else 0 for one in long]
        numeric = (all(map(_is_number, column)) for column in zip(*grid, strict=True))
        self.spec = "".join("r" if one else "l" for one in numeric)
        self.head = [self._line(names).source]

    def line(self, row: Row) -> _Line:
        return self._line(self._cells(row))

    def _cells(self, row: Row) -> list[Cell]:
        return [*row.keys, *(row.cells[at] for at in self._block)]

    def _line(self, cells: Sequence[Cell]) -> _Line:
        pairs = list(zip(cells, self._widths, strict=True))
        sources = (_wrapped(_source(cell), width) if width else _source(cell) for cell, width in pairs)
        return _Line(
            _joined(sources), 1 + max(_length(cell) // width if width else 0 for cell, width in pairs)
        )


def _is_number(cell: Cell) -> bool:
    return isinstance(cell, Shown) and isinstance(cell.fields.get(""), int | float)


def _length(cell: Cell) -> int:
    if isinstance(cell, Shown):
        return len(cell.text) + len(cell.aside) * 3 // 4
    return len(cell.text if isinstance(cell, Change) else str(cell))


def _source(cell: Cell) -> str:
    if isinstance(cell, Shown):
        return _bold(escaped(cell.text), cell.strong) + _small(cell.aside)
    if isinstance(cell, Change):
        return " ".join(_bold(escaped(words), new) for words, new in cell.pieces()) or "\\emph{(nothing)}"
    return "--" if cell is None else escaped(str(cell))
