"""A Word document as HTML, with its tables and notes, and with tracked changes accepted."""

from typing import BinaryIO
from zipfile import ZipFile

import mammoth

from explicans.text.errors import InputError, warn
from explicans.text.limits import MAX_HTML


def word_html(stream: BinaryIO, name: str) -> str:
    with ZipFile(stream) as archive:
        if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > MAX_HTML:
            raise InputError(f"{name} is too large; the limit is {MAX_HTML:,} bytes of markup, unpacked")
    found = mammoth.convert_to_html(stream, convert_image=lambda _: [], include_embedded_style_map=False)
    if any("oMath" in note.message for note in found.messages):
        warn(f"{name}: its equations are not read")
    return str(found.value)
