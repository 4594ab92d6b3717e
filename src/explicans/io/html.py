"""What a reader sees of HTML, with an empty line after a paragraph, list item or table row."""

import re
from unicodedata import normalize

from inscriptis.css_profiles import STRICT_CSS_PROFILE
from inscriptis.html_engine import Inscriptis
from inscriptis.html_properties import Display
from inscriptis.model.config import ParserConfig
from inscriptis.model.html_element import HtmlElement
from lxml import etree, html

from explicans.text.document_structure import STRUCK, named_cell
from explicans.text.errors import InputError
from explicans.text.visible import visible

_BLOCKS = """address article aside blockquote caption center dd details div dt fieldset figcaption footer form
    header hr legend li main nav option section summary"""
_PARAGRAPH = HtmlElement(display=Display.block, margin_before=1, margin_after=1)
_STYLES = STRICT_CSS_PROFILE | dict.fromkeys(_BLOCKS.split(), _PARAGRAPH)
_UNSEEN = ("script", "style", "noscript", "template", "svg")
STRUCK_TAGS = ("del", "s", "strike")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_END = re.compile(r"</(body|html)\s*>", re.IGNORECASE)
_RAISED = str.maketrans("0123456789-\u2212", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_FIGURE = re.compile(r"\W{0,3}\d")


def html_text(markup: str, name: str, limit: int, list_struck: bool) -> str:
    """Words that are struck out are left out, or with `list_struck` come last, each run between marks."""
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # A browser reads on after </html>, where the parser would stop. With no element there would be no tree.
    page = etree.fromstring(f"{_END.sub('', markup)}<p>".encode(), parser)
    for fault in parser.error_log.filter_from_fatals():  # the parser has dropped the rest of the page
        raise ValueError(fault.message.strip())
    for element in page.xpath(".//*[@hidden or @style]"):
        if "hidden" in element.attrib or _HIDDEN.search(element.attrib.pop("style")):
            element.tag = "template"
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    if sum(len(part.strip()) for part in page.itertext()) > 2 * limit:  # laying it out is what takes time
        raise InputError(f"{name} has too much text; the limit is {limit:,} characters")
    outermost = (
        tag for tag in page.iter(*STRUCK_TAGS) if next(tag.iterancestors(*STRUCK_TAGS), None) is None
    )
    struck = [" ".join(" ".join(tag.itertext()).split()) for tag in outermost] if list_struck else []
    etree.strip_elements(page, *STRUCK_TAGS, with_tail=False)
    for raised in page.iter("sup"):  # or 10³ and a year with a footnote would become other numbers
        for part in raised.iter():
            if part.text and part.text.translate(dict.fromkeys(_RAISED)).strip(", ") == "":
                part.text = part.text.translate(_RAISED)
    for table in reversed(list(page.iter("table"))):  # inner ones first
        _as_sentences(table)
    for numbered in page.xpath(".//ol[@start][li]"):  # the library reads only an item's own number
        numbered.find("li").set("value", numbered.get("start"))
    laid_out = Inscriptis(page, ParserConfig(css=_STYLES)).get_text()
    lines = visible(laid_out + "".join(f"\n\n{STRUCK}{run}{STRUCK}" for run in struck)).split("\n")
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in lines)).strip()
    if not text:
        raise InputError(f"{name} shows no text; if a script fills the page, print it to PDF from a browser")
    return normalize("NFC", text)


def _as_sentences(table: html.HtmlElement) -> None:
    """A row reads "Year: 2024; Cars: 520", since it is quoted as evidence without the header above it."""
    rows = [row.xpath("td|th") for row in table.iter("tr")]
    even = not table.xpath(".//*[@colspan > 1 or @rowspan > 1]")
    names = list(map(_words, rows[0])) if rows and even and _has_header(rows) else []
    for number, cells in enumerate(rows):
        filled = [(at, cell) for at, cell in enumerate(cells) if _words(cell)]
        for at, cell in filled:
            if len(cell) == 1 and cell[0].tag in ("p", "div"):  # as word processors write every cell
                cell[0].drop_tag()
            if number and len(names) == len(cells) and not len(cell):
                cell.text = named_cell(names[at], _words(cell))
            elif number and len(names) == len(cells) and names[at]:
                cell.text = f"{names[at]}: {cell.text or ''}"
            if cell is not filled[-1][1]:
                cell.tail = "; "
    for part in list(table.iter("table", "tr", "td", "th")):
        part.tag = "span" if part.tag in ("td", "th") else "div"


def _has_header(rows: list[list[html.HtmlElement]]) -> bool:
    """Word and PDF seldom mark one, so a first row also counts if it is bold, or is words over figures."""
    top, *below = rows
    filled = [cell for cell in top if _words(cell)]
    if all(
        cell.tag == "th" or list(map(_words, cell.iter("b", "strong"))) == [_words(cell)] for cell in filled
    ):
        return True
    if any(_FIGURE.match(_words(cell)) or cell.tag == "th" for cell in top):
        return False
    return any(all(_FIGURE.match(_words(cell)) for cell in column) for column in zip(*below, strict=False))


def _words(element: html.HtmlElement) -> str:
    return " ".join(element.text_content().split())
