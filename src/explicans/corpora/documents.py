"""A file of text, Markdown, HTML or PDF as the string that a check reads and counts its offsets in."""

from pathlib import Path
from unicodedata import normalize

from explicans.corpora.opening import decoding, name_of, open_bytes, parsing
from explicans.text.checks import checked_document
from explicans.text.errors import InputError
from explicans.text.limits import MAX_HTML

_MARKDOWN, _HTML = (".md", ".markdown"), (".html", ".htm", ".xhtml")
_KINDS = "save it as text, Markdown, HTML, or PDF with a text layer"
_UNREAD = """.doc .docx .odt .rtf .pages .epub .mht .mhtml .ppt .pptx .xls .xlsx .ods .parquet .zip .gz
    .bz2 .xz .png .jpg .jpeg .gif .tif .tiff .webp .heic"""


def read_document(path: str | Path, limit: int, encoding: str | None = None) -> str:
    """Reading stops as soon as the text is known to be over `limit` characters."""
    name, ending = name_of(path), Path(path).suffix.lower()
    with open_bytes(path) as stream:
        if ending in _UNREAD.split():
            raise InputError(f"{name}: {ending} files are not read; {_KINDS}")
        if not (start := stream.peek(5)):  # type: ignore[attr-defined]
            raise InputError(f"{name} is empty")
        if ending == ".pdf":
            from explicans.corpora.pdf import pdf_text

            with parsing(path, "a PDF"):
                return checked_document(normalize("NFC", pdf_text(stream, name, limit)), name, limit)
        most = MAX_HTML if ending in _HTML else limit
        # A download often loses its ending. Decoded, it would be refused for its encoding.
        if start.startswith(b"%PDF-"):
            raise InputError(f"{name} is a PDF; give it as a file whose name ends in .pdf")
        with decoding(stream, path, encoding, newline=None) as decoded:
            text = decoded.read(most + 2).removeprefix("\ufeff")
    if "\0" in text:
        raise InputError(f"{name} is not text; {_KINDS}. If it is UTF-16, pass --encoding utf-16-le")
    if len(text) > most:
        raise InputError(f"{name} is too long; the limit is {most:,} characters")
    if ending in (*_MARKDOWN, *_HTML) and text.strip():
        from explicans.corpora.markup import html_text, markdown_html

        with parsing(path, "HTML" if ending in _HTML else "Markdown"):
            text = normalize("NFC", html_text(text if ending in _HTML else markdown_html(text), name, limit))
    return checked_document(text, name, limit)
