from lxml import html

from explicans.report.checks import Checked, check_page
from explicans.text.checks import Case, Check, Claim, Evidence
from explicans.text.records import Passage


def part(text, words):
    return Passage(text.rindex(words), text.rindex(words) + len(words), words)


def checked(source, text, *claims, question=None):
    """A claim is its words, its label, its evidence and its doubted words."""
    made = [
        Claim(
            *vars(part(text, words)).values(),
            label,
            0.5,
            [Evidence.of(part(source, one), 0) for one in quotes],
            [part(text, one) for one in doubted],
            words,
        )
        for words, label, quotes, doubted in claims
    ]
    return Checked(Case((source,), text, question), Check(made[-1].label, 0.5, False, made), text)


def page_of(*results, title="a", faults=()):
    return html.fromstring("".join(check_page(results, title, faults)))


def texts(page, path):
    return [one.text_content() for one in page.xpath(path)]


def test_claims_and_passages_link_to_each_other_and_the_source_is_whole():
    source = "Nothing here.\n" * 1_000 + "It shut. It reopened. It burned.\n" + "Nor here. " * 2_000
    first = "It shut", "supported", ["It shut. It reopened."], []
    second = "it sank", "contradicted", ["It burned.", "It reopened."], ["sank"]
    page = page_of(checked(source, "It shut, and it sank.", first, second))
    targets = [page.get_element_by_id(link[1:]).text for link in page.xpath("//blockquote/a/@href")]
    assert targets == ["It shut. It reopened.", "It burned.", "It shut. It reopened."]
    assert page.xpath("//aside//a/@href") == ["#c1", "#c2", "#c2"]
    assert texts(page, "//*[@id='c2']//mark") == ["sank"]
    assert texts(page, "//p[@class='text']") == ["It shut✓1 unsure, and it sank✗2 unsure."]
    assert len(page.xpath("//div[@class='source']/div")) > 6
    assert "".join(page.xpath("//div[@class='source']/div//text()[not(ancestor::sup)]")) == source


def test_neighbouring_rows_share_their_source():
    rows = [checked(source, "It shut.", ("It shut.", "unverified", [source], [])) for source in "AAB"]
    page = page_of(*rows)
    assert texts(page, "//aside//mark") == ["A", "B"]
    assert page.xpath("//blockquote/a/@href") == ["#s1-0-0", "#s1-0-0", "#s2-0-0"]
    assert texts(page, "//p[@class='key']/span") == ["?\xa03 unverified"]


def test_a_quote_links_to_its_own_passage_and_a_table_has_its_rates():
    claim = Claim(0, 8, "It shut.", "supported", 0.9, [Evidence(0, 1, "B", 1)], [], "", [1], True, "It sank.")
    cited = Checked(Case(("A", "B"), "It shut.", numbered=True), Check("supported", 0.9, False, [claim]), "a")
    page = page_of(cited, Checked(Case(("C",), "No idea."), Check("abstained", 1.0, False, []), "b"))
    (link,) = page.xpath("//blockquote/a")
    assert (link.text, page.get_element_by_id(link.get("href")[1:]).text) == ("in\xa0passage 2", "B")
    assert texts(page, "//table//tr[th='miscited']/td") == ["50% (0 to 100)", "100% (16 to 100)"]
    assert "It sank." in texts(page, "//*[@id='c1']")[0]


def test_users_text_stays_text():
    odd = '</title></style>"><img src=x onerror=alert(1)>{{ 7 }}&amp;'
    result = checked(f"{odd} {odd}", f"{odd} {odd}", (odd, "unverified", [odd], [odd]), question=odd)
    page = page_of(result, title=odd, faults=[odd])
    assert not page.xpath("//img | //script | //link | //*[@src] | //a[not(starts-with(@href, '#'))]")
    assert texts(page, "//aside//mark | //li | //bdi | //p[@class='said']") == [odd] * 5
