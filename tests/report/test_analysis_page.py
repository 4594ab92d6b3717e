"""The files of an analysis."""

import csv
import re
from collections import Counter
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

from explicans.probes import Move, Node, Step
from explicans.probes.steering import stops_of
from explicans.report.decision_trees import outline, tree_figure
from explicans.report.figure_style import inline, saved, styled
from explicans.studies.analysis.records import Tree, Walk


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def page(compared):
    return Page((compared.folder / "report.html").read_text("utf-8"))


def test_the_page_loads_nothing_and_links_to_every_table_and_figure(page, compared):
    ids = Counter(value for name, value in page.attributes if name == "id")
    assert max(ids.values()) == 1
    links = [value for name, value in page.attributes if name.endswith(("href", "src"))]
    links += re.findall(r"url\((.*?)\)", f"{page.attributes} {page.text}")
    assert len(links) > 100
    outside = {link for link in links if not link.startswith("data:image/png") and link[1:] not in ids}
    files = [path for name in ("tables", "figures") for path in (compared.folder / name).iterdir()]
    assert outside == {"results.json", *(path.relative_to(compared.folder).as_posix() for path in files)}
    assert page.tags["table"] == sum(path.suffix == ".csv" for path in files)


def test_users_text_stays_text(page, compared):
    assert not page.tags.keys() & {"script", "img", "link", "iframe"}
    assert "<script>x</script>" in page.text
    assert compared.constant["name"] in page.text


def test_the_page_leads_with_findings_and_has_every_figure(page, compared):
    assert page.text.index("Not distinguishable from chance on all 8") < page.text.index("explicitness")
    assert "this model has no decoder" in page.text
    assert not re.search(r"\b(nan|inf|None)\b", page.text)
    names = (
        "blocks clusters consistency dimensions metrics recall separability topic-consistency tree-1 tree-2"
    )
    files = sorted(compared.folder.glob("figures/*.svg"))
    assert [file.stem for file in files] == names.split()
    assert page.tags["svg"] == len(files)
    assert all(ElementTree.parse(file).getroot().tag.endswith("svg") for file in files)
    pdfs = [file.with_suffix(".pdf").read_bytes() for file in files]
    assert all(pdf.startswith(b"%PDF") and b"/Type3" not in pdf for pdf in pdfs)


def test_the_projector_gets_a_label_for_each_vector(compared, toy):
    folder = compared.folder / "projector"
    with (folder / "metadata.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, dialect="excel-tab"))
    assert np.loadtxt(folder / "vectors-2.tsv") == pytest.approx(toy.noise, abs=1e-4)
    assert [row["sentence"].removeprefix("'") for row in rows] == toy.sentences
    assert (rows[1]["V"], rows[1]["manner"], rows[1]["row"]) == ("cause", "ARGM-MNR", "2")
    assert (
        'tensor_name: "noise"\n  tensor_path: "vectors-2.tsv"'
        in (folder / "projector_config.pbtxt").read_text()
    )


def chain(depth):
    """Node 2n splits into the leaf 2n + 1 and the node 2n + 2."""
    splits = [[Node((2, 2), n, 0.5, 2 * n + 1, 2 * n + 2), Node((1, 0))] for n in range(depth)]
    return [node for two in splits for node in two] + [Node((0, 1))]


def test_a_tree_is_opened_along_its_path_and_no_further():
    walk = Walk("", "", [], 0, [7, 6, 8, 9], True)
    assert [row.node for row in outline(Tree(("a", "b"), chain(9), walk))] == list(range(11))
    assert outline(Tree(("a", "b"), chain(9)))[-1].text == "dim 2 > 0.5 \u2026"


def test_odd_names_are_drawn_as_text_in_the_pages_colours():
    with styled():
        figure = tree_figure(Tree(("$\\frac{$ <b>", "_\x01\u6c34 #1d2430"), chain(1)))
        element = inline(saved(figure, "svg"), "t", "")
    texts = [node.text for node in ElementTree.fromstring(element).iter("text")]
    assert texts[-2:] == ["$\\frac{$ <b>", "_\ufffd\u6c34 #1d2430"]
    assert "var(--ink)" in element


def test_later_steps_share_a_row_until_the_sentence_changes():
    steps = [Step([Move(0, None, 0)], text) for text in "aaaabbb"]
    rows = stops_of(Walk("a", "a", steps, 2, [0], False))
    assert [(row.first, row.last) for row in rows] == [(1, 1), (2, 2), (3, 5), (6, 7)]
