import textwrap

import pytest

from explicans.corpora.documents import read_document
from explicans.text.errors import ExplicansWarning, InputError

LIMIT = 1_000_000
PROSE = (
    "The ferry carried 41,200 passengers in 2024, and its office moved from Wexcombe Quay to North Street in "
    "March. The harbour master, Ines Brandt, expects 45,000 passengers once the Petrel sails daily."
)
PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"


def pdf(*pages, trailer=""):
    """A page is a list of lines. PDFium finds the objects without a table of their places."""
    font = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for at, lines in enumerate(pages):
        drawn = "".join(f"({line}) ' " for line in lines if line != PICTURE)
        content = f"BT /F 10 Tf 12 TL 40 780 Td {drawn}ET {PICTURE * (PICTURE in lines)}"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] {font} /Contents {4 + 2 * at} 0 R >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode()


@pytest.fixture
def read(tmp_path):
    def read(name, content, limit=LIMIT):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_document(tmp_path / name, limit)

    return read


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_text_is_left_as_python_reads_it(read, encoding, newline):
    text = "  *Café* <b>\nprices  rose.\n\n"
    assert read("a.txt", text.replace("\n", newline).encode(encoding)) == text


def test_markdown_and_html_give_the_same_words(read):
    markdown = """\
        # Fares
        The **fer**ry costs [£5](http://example.org/4) ~~£4~~ and sails from
        Wexcombe.

        - daily
        - at 9

        | Year | Cars |
        |---|---|
        | 2024 | 520 |
        """
    page = """<?xml version="1.0" encoding="utf-8"?><title>Tab</title><style>p {color: red}</style>
        <h1>Fares</h1>
        <section>The <b>fer</b>ry costs &pound;<span>5</span> <del>£4</del> and<!-- x --> sails from
        Wex&shy;combe.</section><script>let fare = 4</script><p hidden>No.<p style="display: none">No.</p>
        <ul><li>daily<li>at&nbsp;9</ul><table><tr><th>Year<th>Cars<tr><td><p>2024</p><td>520</table>"""
    blocks = ["Fares", "The ferry costs £5 and sails from Wexcombe.", "* daily", "* at 9", "Year; Cars"]
    expected = "\n\n".join([*blocks, "Year: 2024; Cars: 520"])
    assert read("a.md", textwrap.dedent(markdown)) == read("a.HTM", page) == expected


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (
            "In 2024<sup><a>1</a></sup> it was 10<sup>-3</sup> on the 1<sup>st</sup>.",
            "In 2024¹ it was 10⁻³ on the 1st.",
        ),
        ("<table><tr><th>Fare<td>5<tr><th>Cars<td><td>9</table>", "Fare; 5\n\nCars; 9"),
        ("<table><tr><th colspan=2>Fare<th>Cars<tr><td>4<td>5</table>", "Fare; Cars\n\n4; 5"),
        ("<html><body>One.</body></html><p>Two.", "One.\n\nTwo."),
        ("Cafe\u0301", "Café"),
        ("<font>a " * 400, ("a " * 400).strip()),
    ],
    ids=["raised", "row heads", "spans", "after the end", "accents", "unclosed"],
)
def test_html_changes_no_number_and_loses_no_word(read, page, text):
    assert read("a.html", page) == text


@pytest.mark.parametrize("width", [36, 50, 72, 100])
def test_a_pdfs_lines_become_paragraphs_again(read, width):
    lines = ["Annual report", *textwrap.wrap(PROSE, width), "2. Fares", "2023 4.00 2.00", "2024 5.00 2.50"]
    assert read("a.pdf", pdf(lines)).split("\n\n") == [lines[0], PROSE, *lines[-3:]]


def test_a_sentence_runs_on_past_a_pages_number_and_head(read):
    lines = textwrap.wrap(PROSE, 50)
    pages = [["Tarn ferry", *lines[:2], "Page 1 of 2"], ["Tarn ferry", *lines[2:], "Page 2 of 2"]]
    assert read("a.pdf", pdf(*pages)).split("\n\n") == ["Tarn ferry", PROSE, "Tarn ferry"]


def test_only_a_hyphen_that_broke_a_word_goes(read):
    lines = [
        "The well-known and trusted commit-",
        "tee met a well-",
        "known Anglo-",
        "Irish crew of 10-",
        "20.",
    ]
    expected = "The well-known and trusted committee met a well-known Anglo-Irish crew of 10-20."
    assert read("a.pdf", pdf(lines)) == expected


def test_scanned_pages_among_others_get_a_warning(read):
    with pytest.warns(ExplicansWarning, match=r"a\.pdf, page 2, 4: a picture .* OCR"):
        assert read("a.pdf", pdf(["It sails."], [PICTURE], [], [PICTURE, "Scanned"])).startswith("It sails.")


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >> /ID [<00> <00>]"
FAULTS = {
    "scan.pdf": (pdf([PICTURE]), "has no text layer; if it is a scan, run OCR"),
    "locked.pdf": (pdf(["It sails."], trailer=LOCK), "is encrypted"),
    "cut.pdf": (pdf(["It sails."])[:60], "is damaged or is not a PDF"),
    "empty.pdf": (b"", "is empty"),
    "2303.01432": (pdf(["It sails."]), "is a PDF; give it as a file whose name ends in .pdf"),
    "a.docx": (b"PK\3\4", r"\.docx files are not read; save it as text, Markdown, HTML, or PDF"),
    "a.bin": (b"a\0b", "is not text"),
    "empty.txt": (b"", "is empty"),
    "blank.md": (" \n", "is empty"),
    "dots.txt": ("...", "has no words"),
    "app.html": ("<div id=app></div><script>start()</script>", "shows no text; if a script fills the page"),
    "comment.html": ("<!-- nothing -->", "shows no text"),
    "deep.html": ("<div>a" * 5_000, "is damaged or is not HTML"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_refusal_names_the_file_and_the_cause(read, name):
    content, message = FAULTS[name]
    with pytest.raises(InputError, match=f"^{name}:? {message}"):
        read(name, content)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.pdf"])
def test_the_limit_counts_the_text(read, name):
    def holding(text):
        return {"a.html": f"<p class='long'>{text}</p>", "a.pdf": pdf([text])}.get(name, "\ufeff" + text)

    assert read(name, holding("x" * 50), 50) == "x" * 50
    for size in (51, 500):
        with pytest.raises(InputError, match="the limit is 50"):
            read(name, holding("x" * size), 50)


def test_a_long_pdf_is_refused_at_the_page_that_passes_the_limit(read):
    with pytest.raises(InputError, match="too much text, by page 3; the limit is 20"):
        read("a.pdf", pdf(*[["It sails."]] * 9), 20)
