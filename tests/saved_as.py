"""Small PDF and Word files, written out by hand."""

import io
import textwrap
from zipfile import ZipFile

_IMAGE = "q {0} 0 0 {0} 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
PICTURE, LOGO = _IMAGE.format(600), _IMAGE.format(40)


class Drawing(str):
    """Operators of a page, as they are written in it."""


def pdf(*pages, trailer=""):
    """A page is a list of pictures and lines. A line is the next from the top, or (x, y, text)."""
    font = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for at, parts in enumerate(pages):
        drawn = [part for part in parts if isinstance(part, Drawing)]
        lines = [part for part in parts if part not in (PICTURE, LOGO, *drawn)]
        placed = (
            line if isinstance(line, tuple) else (40, 768 - 12 * n, line) for n, line in enumerate(lines)
        )
        content = "".join(f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET " for x, y, text in placed)
        content += "".join(part for part in parts if part in (PICTURE, LOGO, *drawn))
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] {font} /Contents {4 + 2 * at} 0 R >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode()


def two_columns(text, numbered=False):
    """Drawn row by row, so that the order of drawing is not that of reading."""
    lines = [line for paragraph in text.split("\n\n") for line in [*textwrap.wrap(paragraph, 48), ""]]
    rows, drawn = (len(lines) + 1) // 2, []
    for at, line in sorted(enumerate(lines), key=lambda pair: pair[0] % rows):
        column, row = divmod(at, rows)
        drawn += [(50 + 260 * column, 700 - 12 * row, line)]
        drawn += [(20 + 540 * column, 700 - 12 * row, at + 1)] * numbered
    return pdf(drawn)


def docx(*parts):
    """Each part is a paragraph, or a table as a list of rows."""

    def written(part):
        if isinstance(part, str):
            return (
                f"<w:p>{part}</w:p>" if part.startswith("<w:r>") else written(f"<w:r><w:t>{part}</w:t></w:r>")
            )
        rows = ("".join(f"<w:tc>{written(cell)}</w:tc>" for cell in row) for row in part)
        return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"

    names = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with ZipFile(file := io.BytesIO(), "w") as archive:
        body = "".join(map(written, parts))
        archive.writestr("word/document.xml", f"<w:document {names}><w:body>{body}</w:body></w:document>")
    return file.getvalue()
