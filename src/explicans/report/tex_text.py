"""Any text as LaTeX source that prints it, under any engine and with no package or font encoding."""

import re
import unicodedata

_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L"}
_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    # After a row's end a bracket or a star would be read as its argument.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "''",
    "\u2018": "{`}",
    "\u2019": "{'}",
    "\u201c": "{``}",
    "\u201d": "{''}",
    "\u2013": "{--}",
    "\u2014": "{---}",
    "\u2026": r"\dots{}",
    "\u2212": "$-$",
    "\u2192": r"$\rightarrow$",
    "\u2193": r"$\downarrow$",
    "\u2264": r"$\leq$",
    "\u2265": r"$\geq$",
    "\u00d7": r"$\times$",
    "\u00b1": r"$\pm$",
    "\u00b0": r"$^\circ$",
    "\u00b5": r"$\mu$",
    "\u00a3": r"\pounds{}",
    "\u20ac": r"\texteuro{}",
    "\u03bb": r"$\lambda$",
    **{sign: f"\\{name}{{}}" for sign, name in _LETTERS.items()},
    **{sign: f"$^{at}$" for at, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{sign: f"$_{at}$" for at, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{sign: f"$\\{unicodedata.name(sign).split()[-1].lower()}$" for sign in "αβγδεζηθικμνξπρστυφχψω"},
}
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=,)(?=,)")  # TeX would join these into one sign
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)


def escaped(text: str) -> str:
    """A character that pdfLaTeX lacks is shown there by its number. XeLaTeX and LuaLaTeX get it as it is."""
    parts = _LIGATURE.split(" ".join(unicodedata.normalize("NFC", text).split()))
    return "{}".join("".join(map(_character, part)) for part in parts)


def _character(sign: str) -> str:
    if sign in _SIGNS:
        return _SIGNS[sign]
    if sign.isascii() and sign.isprintable():
        return sign
    letter, *marks = list(unicodedata.normalize("NFD", sign))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    number = f"{{[U+{ord(sign):04X}]}}"
    return f"\\ifdefined\\Umathchar {sign}\\else{number}\\fi{{}}" if sign.isprintable() else number
