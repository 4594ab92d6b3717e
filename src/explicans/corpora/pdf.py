"""A PDF's text layer, with its lines joined again into paragraphs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import BinaryIO

from pypdfium2 import PdfDocument, PdfiumError, raw

from explicans.text.errors import InputError, warn
from explicans.text.limits import has_words

_STAMP = 8  # words. A page with a picture and no more than a scanner's stamp has no text layer.
_NARROWEST = 25  # characters in a line of a column of prose
_BULLET = re.compile(r"[\u2022\u25aa\u25cf\u25e6\uf0b7]|([-*]|\(?[a-z]\))\s")
_NUMBERED = re.compile(r"\(?\d{1,2}([.)]|(\.\d+)+\.?) [A-Z]")
_DASHED = re.compile(r"\w[-\u2010\u2013\u2014]$")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# What a browser prints about a page: the time, and the address with the page's number.
_PRINTED = re.compile(r"^\d[\d/.-]+, \d\d?:\d\d\b|(?:https?|file)://\S+ \d+/\d+$")
_BROKEN = "\ufffe"  # PDFium's mark for a hyphen that ended a line


def pdf_text(stream: BinaryIO, name: str, limit: int) -> str:
    try:
        document = PdfDocument(stream)
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name} is encrypted; save a copy that needs no password") from None
        raise
    pages, scans, size = [], [], 0
    with closing(document):
        for number, page in enumerate(document, 1):
            with closing(page):
                text = page.get_textpage().get_text_range()
                if len(text.split()) <= _STAMP and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                    scans.append(number)
            pages.append([line.rstrip() for line in text.splitlines() if line.strip()])
            size += sum(map(len, pages[-1]))
            if size > limit:
                raise InputError(
                    f"{name} has too much text, by page {number:,}; the limit is {limit:,} characters"
                )
    if not any(has_words(line) for page in pages for line in page):
        raise InputError(f"{name} has no text layer; if it is a scan, run OCR on it first")
    if scans:
        some = ", ".join(map(str, scans[:10])) + f" and {len(scans) - 10:,} more" * (len(scans) > 10)
        warn(f"{name}, page {some}: a picture with next to no text is not read; if it is a scan, run OCR")
    text = "\n\n".join(map("".join, _paragraphs(_lines(pages))))
    return _with_whole_words(_LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text))


def _lines(pages: Sequence[list[str]]) -> Iterator[tuple[str, bool]]:
    """Each line but a page's own number, with whether it is a running head: one that recurs at the edges."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip(), count=2)

    counts = Counter(one for page in pages for one in set(map(shape, page[:2] + page[-2:])))
    for number, page in enumerate(pages, 1):
        for at, line in enumerate(page):
            if 2 <= at < len(page) - 2:
                yield line, False
            elif _PRINTED.search(line):
                continue
            elif not re.fullmatch(rf"(page )?{number}( ?(of|/) ?\d+)?", line.strip(" -"), re.IGNORECASE):
                yield line, counts[shape(line)] > 1


def _paragraphs(lines: Iterable[tuple[str, bool]]) -> Iterator[list[str]]:
    """Each in pieces. A running head waits for the end of the paragraph that it would cut in two."""
    pieces: list[str] = []
    heads: list[list[str]] = []
    before = last = ""
    for line, is_head in lines:
        if is_head:
            heads.append([line.strip()])
            continue
        if not (pieces and _runs_on(last, line, _width(before, last, line))):
            yield from filter(None, [pieces, *heads])
            pieces, heads = [], []
        elif re.search(r"[^\W\d][\u2010\xad]$", last):
            pieces[-1] = pieces[-1][:-1] + _BROKEN
        elif not (_DASHED.search(last) or re.match(r"[.,;:)](\s|$)", line)):
            pieces.append(" ")
        pieces.append(line.strip())
        before, last = last, line
    yield from filter(None, [pieces, *heads])


def _width(*lines: str) -> int:
    return max(len(part) for line in lines for part in line.split(_BROKEN))


def _runs_on(line: str, following: str, width: int) -> bool:
    """A line was wrapped if the next word would not have fitted. `width` is that of the lines nearby."""
    if _BULLET.match(following) or (line[-1] in ".!?:;" and _NUMBERED.match(following)):
        return False
    # PDFium also breaks a line after a superscript, which leaves a space or a mark to open the next.
    if following[0].islower() or following[0] in " .,;:)" or _DASHED.search(line):
        return True
    words = line.split()
    figures = sum(not any(map(str.isalpha, word)) for word in words) * 2 >= len(words)  # a table's row
    return (
        not figures
        and len(line) >= _NARROWEST
        and len(line.rpartition(_BROKEN)[2]) + len(following.split()[0]) >= 0.75 * width
    )


def _with_whole_words(text: str) -> str:
    """A hyphen at a line's end stays before a capital or a digit, or if the word has it elsewhere."""
    hyphenated = {word.lower() for word in re.findall(r"\b\w++-\w+", text)}

    def mended(found: re.Match[str]) -> str:
        kept = f"{found[1]}-{found[2]}"
        return kept if kept.lower() in hyphenated or not found[2][0].islower() else found[1] + found[2]

    return re.sub(rf"\b(\w++){_BROKEN}(\w+)", mended, text).replace(_BROKEN, "-").replace("\xad", "")
