"""A PDF's text layer as HTML: paragraphs that run on across columns and pages, and tables."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import BinaryIO

from pdfminer.converter import PDFPageAggregator
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pypdfium2 import PdfDocument, PdfiumError, PdfPage, raw

from explicans.io.pdf_layout import Block, page_blocks
from explicans.text.block_segmentation import ENDED, UNFINISHED
from explicans.text.errors import InputError, warn
from explicans.text.limits import has_words
from explicans.text.visible import Visible

_STAMP = 30  # words. A page that is a picture with no more than these has no text layer.
_PICTURED = 0.4  # of such a page, at least
# What a browser prints about a page: the time, and the address with the page's number.
_PRINTED = re.compile(r"\d[\d/.-]+, \d\d?:\d\d\b.*|(?:https?|file)://\S+")
_PAGE_NUMBER = re.compile(r"[-\u2013 ]*(?:page )?\d{1,4}(?: ?(?:of|/) ?\d+)?[-\u2013 ]*", re.IGNORECASE)
_UNMAPPED = re.compile(r"\(cid:\d+\)")

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # its notes on fonts and colours are not for users


def pdf_html(stream: BinaryIO, name: str, limit: int) -> str:
    _check_text_layer(stream, name, limit)
    resources = PDFResourceManager()
    device = PDFPageAggregator(resources)
    interpreter, pages = PDFPageInterpreter(resources, device), []
    for page in PDFPage.get_pages(stream):
        interpreter.process_page(page)
        pages.append(page_blocks(device.get_result()))
    text, unmapped = _UNMAPPED.subn("\ufffd", "".join(_paragraphs(_marked_heads(pages))))
    if unmapped > len(text) / 10:
        raise InputError(f"{name} has fonts that do not say which letters they draw; run OCR on it first")
    return Visible(text).text


def _check_text_layer(stream: BinaryIO, name: str, limit: int) -> None:
    """PDFium counts a page's text a hundred times sooner than pdfminer lays it out."""
    try:
        document = PdfDocument(stream)
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name} is encrypted; save a copy that needs no password") from None
        raise
    scans, size, readable = [], 0, False
    with closing(document):
        for number, page in enumerate(document, 1):
            with closing(page):
                words = page.get_textpage().get_text_range().split()
                if len(words) <= _STAMP and _pictured(page) >= _PICTURED:
                    scans.append(number)
                else:
                    readable = readable or any(map(has_words, words))
            size += len(" ".join(words))
            if size > limit:
                raise InputError(
                    f"{name} has too much text, by page {number:,}; the limit is {limit:,} characters"
                )
    if not readable:
        raise InputError(f"{name} has no text layer; if it is a scan, run OCR on it first")
    if scans:
        some = ", ".join(map(str, scans[:10])) + f" and {len(scans) - 10:,} more" * (len(scans) > 10)
        warn(f"{name}, page {some}: a picture with next to no text is not read; if it is a scan, run OCR")


def _pictured(page: PdfPage) -> float:
    """The share of it that pictures cover. A form stands in for one inside it, whose place is relative."""
    area, holder = 0.0, (0.0, 0.0, 0.0, 0.0)
    for part in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM]):
        holder = holder if part.level else part.get_bounds()
        if part.type == raw.FPDF_PAGEOBJ_IMAGE:
            area += (holder[2] - holder[0]) * (holder[3] - holder[1])
    return area / max(float(page.get_width() * page.get_height()), 1)


def _marked_heads(pages: Sequence[list[Block]]) -> Iterator[Block]:
    """Without pages' numbers. A line that recurs at the pages' edges is an aside, as a footnote is."""

    def shape(block: Block) -> str:
        return re.sub(r"\d+", "0", block.html, count=2)

    counts = Counter(one for page in pages for one in {shape(block) for block in page if block.at_edge})
    for block in (block for page in pages for block in page):
        if not block.at_edge:
            yield block
        elif not (_PAGE_NUMBER.fullmatch(block.html) or _PRINTED.fullmatch(block.html)):
            yield block._replace(is_aside=block.is_aside or counts[shape(block)] > 1)


def _paragraphs(blocks: Iterable[Block]) -> Iterator[str]:
    """An aside waits for the end of the paragraph that it would cut in two."""
    lines: list[Block] = []
    asides: list[Block] = []
    for block in [*blocks, None]:
        if block and block.is_aside:
            asides.append(block._replace(is_aside=False))
            continue
        if not (block and lines and _runs_on(lines, block)):
            yield "<div>" + "\n".join(line.html for line in lines) + "</div>"
            yield from _paragraphs(asides) if asides else ()
            lines, asides = [], []
        lines += [block] if block else []


def _runs_on(lines: Sequence[Block], following: Block) -> bool:
    last, ending = lines[-1], re.sub("<sup>.*?</sup>", "", lines[-1].html)[-40:]
    if not last.size or abs(last.size - following.size) > 0.5:
        return False
    if following.is_item and (lines[0].is_item or ENDED.search(ending) or ending.endswith((":", ";"))):
        return False
    if ENDED.search(ending):  # perhaps only by an abbreviation, which is for the sentence splitter to say
        return last.is_full and not following.at_edge
    return last.is_full or following.html[0].islower() or bool(UNFINISHED.search(ending))
