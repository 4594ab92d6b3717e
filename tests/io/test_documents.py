import textwrap

import pytest
from saved_as import LOGO, PICTURE, Drawing, docx, pdf, two_columns

from explicans.io.documents import read_document
from explicans.text.errors import ExplicansWarning, InputError

LIMIT = 1_000_000
PROSE = (
    "The ferry carried 41,200 passengers in 2024, and its office moved from Wexcombe Quay to North Street in "
    "March. The harbour master, Ines Brandt, expects 45,000 passengers once the Petrel sails daily."
)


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
    pages = [
        ["Tarn ferry", "", *own, (280, 30, f"Page {n} of 2")] for n, own in ((1, lines[:2]), (2, lines[2:]))
    ]
    assert read("a.pdf", pdf(*pages)).split("\n\n") == ["Tarn ferry", PROSE, "Tarn ferry"]


def test_only_a_hyphen_that_broke_a_word_goes(read):
    lines = [
        "The well-known and trusted commit-",
        "tee met a well-",
        "known Anglo-",
        "Irish crew of 10-",
        "20 in twenty-",
        "five days.",
    ]
    expected = (
        "The well-known and trusted committee met a well-known Anglo-Irish crew of 10-20 in twenty-five days."
    )
    assert read("a.pdf", pdf(lines)) == expected


def test_scanned_pages_among_others_get_a_warning(read):
    with pytest.warns(ExplicansWarning, match=r"a\.pdf, page 2, 4: a picture .* OCR"):
        assert read("a.pdf", pdf(["It sails."], [PICTURE], [], [PICTURE, "Scanned"])).startswith("It sails.")


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >> /ID [<00> <00>]"
FAULTS = {
    "scan.pdf": (pdf([PICTURE]), "has no text layer; if it is a scan, run OCR"),
    "stamped.pdf": (
        pdf([PICTURE, "Scanned with PageGrab on 3 May 2024 at the Wexcombe office, page 1"]),
        "has no text layer",
    ),
    "locked.pdf": (pdf(["It sails."], trailer=LOCK), "is encrypted"),
    "cut.pdf": (pdf(["It sails."])[:60], "is damaged or is not a PDF"),
    "empty.pdf": (b"", "is empty"),
    "2303.01432": (pdf(["It sails."]), "is a PDF; give it as a file whose name ends in .pdf"),
    "a.doc": (b"\xd0\xcf", r"\.doc files are not read; save it as text, Markdown, HTML, \.docx, or PDF"),
    "cut.docx": (b"PK\3\4", "is damaged or is not a Word document"),
    "deep.md": ("> " * 200 + "It sails.", "has lists or quotations nested too deeply"),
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


@pytest.mark.parametrize(
    "tag", ["script", "title", "s", "del", "style", "textarea", "svg", "template", "!--", "?"]
)
@pytest.mark.parametrize("opening", ["Use the ", ""])
def test_a_tag_that_markdown_only_mentions_is_text(read, opening, tag):
    text = f"{opening}<{tag}> tag.\n\nThe mill shut in 1931."
    assert read("a.md", text) == text


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("`<s>` is <s>old</s> <b>new</b>.<!-- a\nnote -->", "<s> is new."),
        ('<p hidden style="display: none">It sails.</p>', "It sails."),
        ("It sails.[^1]\n\n[^1]: Daily.", "It sails.[^1]\n\n[^1]: Daily."),
        ("Use List<String> if x <y and z> 3.", "Use List<String> if x <y and z> 3."),
        ("1986. It sailed.", "1986. It sailed."),
        ("".join(f"{'  ' * at}- a{at}\n" for at in range(30)), "a29"),
    ],
    ids=["closed", "styled", "footnote", "unknown", "year", "deep"],
)
def test_markdown_loses_no_word_that_github_shows(read, markdown, text):
    assert read("a.md", markdown).endswith(text)


def test_struck_words_can_be_listed_last(tmp_path):
    (tmp_path / "a.md").write_text("It costs ~~£4~~ £5.\n\n<s>It sank. It rose.</s>")
    found = read_document(tmp_path / "a.md", LIMIT, list_struck=True)
    assert found == "It costs £5.\n\n~~£4~~\n\n~~It sank. It rose.~~"


def test_word_gives_its_paragraphs_and_tables_with_changes_accepted(read):
    changed = "</w:t></w:r><w:del><w:r><w:delText>£4</w:delText></w:r></w:del><w:r><w:t>"
    content = docx(
        f"It costs {changed}£5.",
        [["Year", "Cars"], ["2024", "520"]],
        [["Master", "Ines"], ["Boat", "Petrel"]],
    )
    rows = ["Year; Cars", "Year: 2024; Cars: 520", "Master; Ines", "Boat; Petrel"]
    assert read("a.docx", content).split("\n\n") == ["It costs £5.", *rows]


@pytest.mark.parametrize("step", [1, 5])
@pytest.mark.parametrize("margin", [10, 24, 560])
def test_line_numbers_in_a_margin_are_not_text(read, margin, step):
    text = f"{PROSE} It was helped by a team of volunteers. {PROSE}"
    lines = textwrap.wrap(text, 42)
    numbers = [(margin, 768 - 12 * at, str(at + 10)) for at in range(0, len(lines), step)]
    drawn = sorted(
        [*numbers, *((40, 768 - 12 * at, line) for at, line in enumerate(lines))],
        key=lambda one: (-one[1], one[0]),
    )
    assert read("a.pdf", pdf(drawn)) == text


@pytest.mark.parametrize("numbered", [False, True])
def test_columns_that_are_drawn_row_by_row_are_read_one_by_one(read, numbered):
    text = " ".join(PROSE.replace("2024", str(year)) for year in range(2020, 2025))
    assert " ".join(read("a.pdf", two_columns(text, numbered=numbered)).split()) == text


def test_a_pdfs_table_is_read_by_rows(read):
    rows = [("Year", "Cars", "Fare"), ("2023", "10", "4.00"), ("2024", "11", "5.00")]
    cells = [(40 + 90 * x, 600 - 12 * y, row[x]) for x in range(3) for y, row in enumerate(rows)]
    found = read("a.pdf", pdf([*textwrap.wrap(PROSE, 90), *cells])).split("\n\n")
    assert found == [
        PROSE,
        "Year; Cars; Fare",
        "Year: 2023; Cars: 10; Fare: 4.00",
        "Year: 2024; Cars: 11; Fare: 5.00",
    ]


def test_a_short_page_with_a_logo_is_no_scan(read):
    assert read("a.pdf", pdf([LOGO, "It sails."])) == "It sails."


def test_a_tight_table_keeps_its_columns_past_a_blank_cell(read):
    cells = [(40, 600, "Year"), (64, 600, "Cars"), (88, 600, "Fare"), (40, 588, "2023"), (66, 588, "10")]
    cells += [(88, 588, "4.00"), (40, 576, "2024"), (88, 576, "5.00")]
    rows = read("a.pdf", pdf([*textwrap.wrap(PROSE, 90), *cells])).split("\n\n")
    assert rows[2:] == ["Year: 2023; Cars: 10; Fare: 4.00", "Year: 2024; Fare: 5.00"]


@pytest.mark.parametrize(("height", "text"), [(603, "The fee is 55."), (598, "The fee is 40 55.")])
def test_a_rule_through_words_strikes_them_out_and_one_under_them_does_not(read, height, text):
    assert (
        read("a.pdf", pdf([(40, 600, "The fee is 40 55."), Drawing(f"86.5 {height} 11.5 0.5 re f ")])) == text
    )


def test_a_bullet_that_is_drawn_opens_an_item(read):
    lines = [(40, 612, "You may not:"), (60, 600, "moor boats"), (60, 588, "fish here")]
    dots = [Drawing(f"50 {y} 3 3 re f ") for y in (601.5, 589.5)]
    assert read("a.pdf", pdf(lines + dots)).split("\n\n") == ["You may not:", "• moor boats", "• fish here"]


def test_letters_in_words_symbol_font_are_read_as_they_are_drawn(read):
    micro = '<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>m</w:t></w:r>'
    assert read("a.docx", docx(f"<w:r><w:t>7</w:t></w:r>{micro}<w:r><w:t>g</w:t></w:r>")) == "7\u03bcg"
