"""What all figures share: colours, type, and the way into a file or a page."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

import matplotlib.style
from matplotlib.figure import Figure

# A page swaps each for the CSS variable of its name, which is how figures follow a dark theme.
COLOURS = {
    "ink": "#1d2430",
    "muted": "#5c6675",
    "rule": "#dde1e7",
    "paper": "#ffffff",
    # From Okabe and Ito's palette for colour-blind readers. Series differ in shape too.
    "blue": "#0072b2",
    "orange": "#e08a00",
    "green": "#009e73",
    "pink": "#cc79a7",
}
INK, MUTED, RULE, PAPER, BLUE, ORANGE, GREEN, PINK = COLOURS.values()
SERIES = ((BLUE, "o"), (ORANGE, "s"), (GREEN, "^"), (PINK, "D"), (INK, "p"))
WIDTH = 8.5  # inches at most, so that its type can still be read at the width of a paper's text

_STYLE: dict[str, Any] = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # a dollar sign in a user's text is a dollar sign
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.facecolor": "none",
    "xtick.color": RULE,
    "ytick.color": RULE,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 8,
    "legend.frameon": False,
    "legend.handletextpad": 0.45,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.08,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "explicans",  # ids, and so the files, are the same on every run
}
_STAMPS = {"svg": ("Date", "Creator", "Format", "Type"), "pdf": ("CreationDate",)}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@contextmanager
def styled() -> Iterator[None]:
    """Neither the user's matplotlibrc nor their open figures are touched or have a say."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # only a PDF or PNG then shows a box
        yield


def label(text: str, width: int = 26) -> str:
    """A user's text as XML can hold it. The middle gives way, since names often differ at the end."""
    text = _UNPRINTABLE.sub("\ufffd", text)
    return text if len(text) <= width else f"{text[: width // 3]}\u2026{text[width // 3 + 1 - width :]}"


def saved(figure: Figure, ending: str) -> bytes:
    """With no date in it, so that a second run gives the same file."""
    stream = io.BytesIO()
    figure.savefig(stream, format=ending, metadata=dict.fromkeys(_STAMPS.get(ending, ())))
    figure.set_layout_engine("none")  # the layout is most of the work, and serves every format
    return stream.getvalue()


def inline(drawn: bytes, name: str, description: str) -> str:
    """An SVG file as an element of a page: in the page's colours, and with ids that are its own."""
    root = ElementTree.fromstring(drawn)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        given, element.attrib = element.attrib, {}
        for key, value in given.items():
            key = key.rpartition("}")[2]
            if key == "style":
                for variable, colour in COLOURS.items():
                    value = value.replace(colour, f"var(--{variable})")
            if key in ("href", "clip-path"):
                value = value.replace("#", f"#{name}-")
            element.set(key, f"{name}-{value}" if key == "id" else value)
    width = float(root.attrib.pop("width").removesuffix("pt"))
    del root.attrib["height"]
    size = f"max-width: {width * 1.6:.0f}px; min-width: {width * 0.9:.0f}px"
    root.attrib |= {"role": "img", "aria-label": description, "style": size}
    return ElementTree.tostring(root, encoding="unicode")
