"""A proof as an SVG file: an outline of boxes, each conclusion above its premises."""

import textwrap
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from explicans.report.figure_style import BLUE, INK, MUTED, ORANGE, PAPER, RULE, label
from explicans.text.proofs import Line, Proof, note, outline, remarks, standings, verdict

_MARGIN, _INDENT, _GAP, _PAD, _LEADING = 20, 30, 10, 10, 19
_COLUMNS, _BOX = 60, 540  # characters in a line, and pixels that hold as many of ordinary text
_FONT = {"font-family": "system-ui, Helvetica, Arial, sans-serif", "font-size": "14"}


def proof_svg(proof: Proof) -> bytes:
    lines, states = list(outline(proof.steps)), standings(proof)
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img", **_FONT})
    SubElement(root, "title").text = _printable(f"{proof.hypothesis}: {verdict(proof)}")
    _add(root, "rect", width="100%", height="100%", fill=PAPER)
    top = _text(root, verdict(proof), _MARGIN, _MARGIN, INK, bold=True)
    for remark in remarks(proof):
        top = _text(root, remark, _MARGIN, top, MUTED)
    top += _GAP
    bottoms: list[int] = []  # of the boxes on the way down to this one
    for line in lines:
        left = _MARGIN + _INDENT * len(line.lasts)
        del bottoms[len(line.lasts) :]
        if bottoms:
            path = f"M{left - _INDENT // 2} {bottoms[-1]}V{top + _LEADING}H{left}"
            _add(root, "path", d=path, fill="none", stroke=MUTED)
        bottoms.append(_box(root, line, left, top, doubted=states.get(line.name) in ("failed", "blocked")))
        top = bottoms[-1] + _GAP
    width = 2 * _MARGIN + _BOX + _INDENT * max(len(line.lasts) for line in lines)
    height = top - _GAP + _MARGIN
    root.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    indent(root)
    return tostring(root, encoding="unicode").encode() + b"\n"


def _box(root: Element, line: Line, left: int, top: int, doubted: bool) -> int:
    """Gives where it ends. A step in doubt has a broken edge as well as another colour."""
    box, heading = _add(root, "rect", x=left, y=top, width=_BOX, rx=6, fill=PAPER, stroke=RULE), line.name
    if line.step:
        heading += f" · {note(line.step)}"
        edge = {"stroke": ORANGE, "stroke-dasharray": "6 4"} if doubted else {"stroke": BLUE}
        box.attrib |= {**edge, "stroke-width": "2"}
    below = _text(root, heading, left + _PAD, top + _PAD // 2, MUTED)
    bottom = _text(root, line.text, left + _PAD, below, INK, bold=bool(line.step)) + _PAD
    box.set("height", str(bottom - top))
    return bottom


def _text(root: Element, text: str, left: int, top: int, colour: str, bold: bool = False) -> int:
    wide = sum(letter.isupper() or letter > "\u2000" for letter in text) / len(text)
    for row in textwrap.wrap(_printable(text), int(_COLUMNS / (1 + 0.7 * wide))):
        top += _LEADING
        written = _add(root, "text", x=left, y=top - 4, fill=colour)
        written.text = row
        if bold:
            written.set("font-weight", "600")
    return top


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})


def _printable(text: str) -> str:
    return label(text, len(text))
