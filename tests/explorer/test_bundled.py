"""The page as a new user meets it: in Chromium, on the bundled models and corpus, all on one server."""

import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from explicans.corpora.facts import DEFAULT_CORPUS, read_facts

PAIR = {"premise": "A dog runs.", "hypothesis": "An animal moves."}
COPPER = {"p1": "copper is a kind of metal", "p2": "metals conduct electricity"}
NEW_CODE = ".blocks tbody:last-child"
REX = {
    "hypothesis": "Rex needs walks.",
    "facts": "Rex is a beagle.\nThe vet is closed.\nA beagle is a kind of dog.\nDogs need walks.",
}
RAIN = "heavy rain causes floods"
# The text that has been written on a canvas since its points were last drawn.
SPY = """const pen = CanvasRenderingContext2D.prototype, {fillText, putImageData} = pen;
pen.putImageData = function (...given) { window.labels = []; putImageData.apply(this, given); };
pen.fillText = function (...given) { window.labels.push(given[0]); fillText.apply(this, given); };"""
# A sentence, less its words that are struck out.
KEPT = """one => [...one.childNodes].filter(node => node.nodeName != "DEL")
    .map(node => node.textContent).join("").trim().replace(/\\s+/g, " ")"""
DRAWN = "async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame); }"


@pytest.fixture(scope="module")
def client(serving):
    with serving({}, list(read_facts(DEFAULT_CORPUS)), DEFAULT_CORPUS) as running:
        yield running


def visit(page, view, /, **state):
    page.goto(f"/#{view}?{urlencode(state)}")
    settle(page)


def settle(page):
    expect(page.locator("main:visible")).to_have_count(1)
    expect(page.locator("main:visible [aria-busy=true]")).to_have_count(0)


def explain(page, unasked="page/cases"):
    """The cards from `unasked` on cost seconds each."""
    page.route(re.compile(f"{unasked}|explain/batch"), lambda route: route.abort())
    visit(page, "explain", **PAIR)


def picture(page):
    page.evaluate(DRAWN)
    return page.locator("#map canvas").evaluate("canvas => canvas.toDataURL()")


def test_nothing_follows_from_unrelated_premises(page):
    visit(page, "conclude", p1="Tea is hot.", p2="Owls hunt mice.")
    expect(page.locator("#conclude .card:visible h2")).to_have_text(["Nothing follows"])
    expect(page.locator("#conclude .results :is(.bar, .text):visible")).to_have_count(0)


def test_every_example_of_conclude_gets_one_right_answer(page):
    answers = [
        "copper conducts electricity",
        "rubbing two sticks together (produces|causes|causes friction that produces) heat",
        "(a fern requires|ferns require) sunlight to grow",
        "(a trout (needs|is a kind of animal that needs)|trouts? need) oxygen",
    ]
    visit(page, "conclude")
    for example, answer in zip(page.locator("#step-examples button").all(), answers, strict=True):
        example.click()
        expect(page.locator("#conclude .large")).to_have_text([re.compile(f"^{answer}$")])
        expect(page.locator("#trace .blocks")).to_be_visible()


def test_a_conclusion_has_its_rule_its_origins_and_the_blocks_that_moved(page):
    visit(page, "conclude", **COPPER, p3="Tea is hot.")
    expect(page.locator("#conclusion .rule")).to_contain_text("By abstraction")
    expect(page.locator("#conclusion")).to_contain_text("Not needed: premise 3")
    expect(page.locator(".parts em")).to_have_text([f"from premise {number}" for number in (1, 2, 2)])
    page.locator(".parts .span").first.focus()
    expect(page.locator("#conclusion .lit > span")).to_have_text("copper")
    visit(page, "conclude", **COPPER)
    expect(page.locator(f"{NEW_CODE} em")).to_have_text(
        ["moved from the thing concerned of premise 1", "from premise 2", "from premise 2"]
    )


def test_every_example_of_explain_check_and_prove_gets_a_right_answer(page, client):
    visit(page, "explain")
    examples = page.evaluate("async () => ({...await import('/static/examples.js')})")
    rows = client.ask("/api/explain/batch", pairs=examples["PAIRS"])
    assert [row["label"] for row in rows] == ["entailment", "contradiction", "neutral"] * 2
    verdicts = [["supported", "supported", "contradicted", "unverified"], ["contradicted"]]
    verdicts.append(["supported", "miscited", "contradicted"])
    for at, labels in zip(range(len(examples["CHECKS"])), verdicts, strict=True):
        visit(page, "check")
        page.locator("#check-examples button").nth(at).click()
        expect(page.locator("#claims .claim:visible")).to_have_class([f"claim {one}" for one in labels])
    visit(page, "prove")
    for example in examples["PROOFS"]:
        page.get_by_role("button", name="Another example").click()
        expect(page.locator("#proof .node").first).to_contain_text(example["hypothesis"])
        expect(page.locator("#proof h2")).to_have_text("Proved")


def test_technical_names_stand_beside_plain_ones(page):
    def expect_plain_words(view):
        outside_code = """main => {
            const copy = main.cloneNode(true);
            for (const one of copy.querySelectorAll("code")) one.replaceWith(" ");
            return copy.textContent;
        }"""
        text = page.locator(f"#{view}").evaluate(outside_code)
        assert not re.findall(r"(?<!\()(?:ARG[\dM]|\bV\b)|\bz\b|topic=|\blatent\b", text)

    visit(page, "conclude", **COPPER)
    expect(page.locator(".parts small")).to_have_text(["doer ARG0", "verb V", "thing concerned ARG1"])
    visit(page, "edit", s=RAIN)
    visit(page, "steer", s=RAIN, **{"from": "topic=1", "to": "topic=0"})
    expect(page.locator("#outcome h2")).to_have_text(re.compile("the topic \u201c\\w+, \\w+\u201d topic=0$"))
    for view in ("explain", "conclude", "edit", "steer"):
        expect_plain_words(view)


def test_a_role_is_fixed_for_the_premises_on_screen_and_can_be_cleared(page):
    visit(page, "conclude", **COPPER)
    page.get_by_label("Premise 1", exact=True).fill("iron is a kind of metal")
    page.get_by_label("Make its").select_option("V")
    page.get_by_label("Its words").fill("carries")
    page.keyboard.press("Enter")
    expect(page.locator(f"{NEW_CODE} .text")).to_have_text(["iron", "carries", "electricity"])
    expect(page.locator("#conclusion .large")).to_have_text("iron conducts electricity")
    page.get_by_role("button", name="Clear the fixed verb").click()
    expect(page.locator(f"{NEW_CODE} .text")).to_have_text(["iron", "conducts", "electricity"])


def test_a_fixed_role_goes_with_its_premises(page):
    visit(page, "conclude", **COPPER, **{"fix.V": "carries"})
    expect(page.locator("#fixes li")).to_have_count(1)
    page.get_by_label("Premise 1", exact=True).fill("a wren is a kind of bird")
    page.get_by_label("Premise 2", exact=True).fill("birds lay eggs")
    page.keyboard.press("Enter")
    expect(page.locator(f"{NEW_CODE} .text")).to_have_text(
        [re.compile("wren"), re.compile("^lays?$"), "eggs"]
    )
    expect(page.locator("#fixes li")).to_have_count(0)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "Write premise 2; a conclusion needs two."), ("?!", "Premise 2 has no words.")],
)
def test_a_bad_premise_gets_a_message_at_its_field(page, text, message):
    visit(page, "conclude", **COPPER)
    (field := page.get_by_label("Premise 2", exact=True)).fill(text)
    page.get_by_role("button", name="Conclude").click()
    expect(field).to_have_accessible_description(message)
    expect(field).to_be_focused()
    field.fill("metals")
    expect(page.locator(".fault")).to_have_count(0)


def test_explain_links_the_grounds_and_keeps_two_changed_words(page):
    explain(page, "page/walk")
    expect(page.locator(".grounds li").first).to_have_text(re.compile("animal.* follows from .*dog"))
    expect(page.locator(".linked path").first).to_be_attached()
    for old, new in (("dog", "rabbit"), ("runs", "jumps")):
        page.locator(".weights").get_by_role("button", name=old).click()
        page.keyboard.type(new)
    expect(page.locator("#pair [name=premise]")).to_have_value("A rabbit jumps.")
    page.locator(".linked").get_by_role("button", name="animal").click()
    page.keyboard.type("owl")
    expect(page.locator("#pair [name=hypothesis]")).to_have_value(re.compile("^An owl"))


def test_another_example_clears_the_pin(page):
    explain(page)
    page.get_by_role("button", name="Pin to compare").click()
    expect(page).to_have_url(re.compile("pinned"))
    page.get_by_role("button", name="Another example").click()
    expect(page.locator(".linked")).to_contain_text("tomatoes")
    expect(page.get_by_role("button", name="Pin to compare")).to_be_visible()
    expect(page.locator("#comparison")).to_be_hidden()
    assert "pinned" not in page.url


def test_back_puts_the_inputs_back_and_unsent_text_is_marked(page):
    explain(page)
    page.locator("#pair [name=hypothesis]").fill("A dog sleeps.")
    page.keyboard.press("Enter")
    expect(page.locator("#verdict h2")).to_have_text("contradiction")
    page.locator("#pair [name=premise]").fill("Typed, and never sent.")
    for view in ("Check", "Explain"):  # a look at another view loses nothing
        page.locator("nav").get_by_role("link", name=view).click()
    expect(page.locator("#pair .unsent-note")).to_be_visible()
    for _ in range(3):
        page.go_back()
    expect(page.locator("#verdict h2")).to_have_text("entailment")
    for part, text in PAIR.items():
        expect(page.locator(f"#pair [name={part}]")).to_have_value(text)
    expect(page.locator("#pair .unsent-note")).to_be_hidden()


def test_the_maps_address_opens_the_same_view(page, new_page):
    visit(page, "map")
    whole, canvas = picture(page), page.locator("#map canvas")
    for key in ("+", "+", "ArrowLeft", "ArrowUp"):
        canvas.press(key)
    canvas.blur()
    moved = picture(page)
    page.locator("nav").get_by_role("link", name="Map").click()  # which writes the address at once
    (other := new_page()).goto(page.url)
    expect(other.locator("#legend button").first).to_be_visible()
    assert picture(other) == moved != whole


def test_a_search_matches_whole_words_reaches_them_all_and_outlasts_enter(page):
    matches = [text for text in read_facts(DEFAULT_CORPUS) if re.search(r"\bwater\b", text)]
    assert len(matches) > 30 and any("freshwater" in text for text in read_facts(DEFAULT_CORPUS))
    page.add_init_script(SPY)
    visit(page, "map")
    page.get_by_role("searchbox").fill("Water")
    page.keyboard.press("Enter")
    expect(page.locator("#matches li button").first).to_be_focused()
    page.get_by_role("button", name=f"Show all {len(matches)}").click()
    expect(page.locator("#matches li")).to_have_text(matches)
    expect(page.get_by_role("searchbox")).to_have_value("Water")
    for _ in range(5):  # until few dots are in sight, matching or not
        page.get_by_role("button", name="Zoom in").first.click()
        page.evaluate(DRAWN)
        labels = [label.removesuffix("\u2026") for label in page.evaluate("labels")]
        assert all(any(text.startswith(label) for text in matches) for label in labels)
    page.get_by_role("button", name="Fit the whole map").first.click()
    page.evaluate(DRAWN)
    assert page.evaluate("labels")


def test_a_tapped_dots_details_come_into_view_on_a_phone(phone, client):
    x, y = client.ask("/page/map")["points"][0]
    visit(phone, "map", view=f"{x},{y},8")
    phone.locator("#map canvas").tap()
    expect(phone.locator("#picked .spans")).to_be_in_viewport(ratio=1)
    expect(phone.locator("#map canvas")).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize("model", ["semantic", "slots", "supervised"])
def test_both_ends_of_every_slider_change_the_sentence(page, model):
    visit(page, "edit", s=RAIN)
    expect(page.locator("#edit-model select")).to_have_value("semantic")
    page.locator("#edit-model select").select_option(model)
    expect(page.get_by_label("Sentence").locator("visible=true")).to_have_value(RAIN)
    settle(page)
    sliders, result = page.locator("#sliders input").all(), page.locator("#decoded .large")
    assert len(sliders) >= 3
    for slider in sliders:
        least, most = (int(slider.get_attribute(end)) for end in ("min", "max"))
        assert least < most
        for notch in [*filter(None, (least, most)), 0]:
            before = result.inner_text()
            slider.fill(str(notch))
            expect(result).not_to_have_text(before)


def test_a_role_edit_keeps_the_words_that_the_model_lacks(page, client):
    sentence = "the quokka eats the zorblat"
    visit(page, "edit", s=sentence, **{"set.ARG0": "two goats"})
    expect(page.locator("#decoded .large")).to_have_text("two goats eat the zorblat")
    expect(page.locator("#decoded .read")).to_contain_text("decodes to exactly these words")
    page.get_by_role("slider", name="Slide the doer").press("Home")
    page.get_by_role("slider", name="Slide the verb").press("End")
    expect(page.locator("#decoded .read")).to_have_text("Decoded from the moved vector.")
    expect(page.locator("#decoded .large")).to_contain_text("zorblat")
    (z,) = client.ask("/api/encode", sentences=[sentence])
    assert client.ask("/api/decode", z=[z]) == [sentence]  # which is `slots`, as released


def test_steer_keeps_a_typed_sentence_when_the_clusters_change(page):
    visit(page, "steer")
    page.locator("#course textarea").fill("plants require light")
    page.get_by_label("Source cluster").select_option("V=require")
    expect(page.locator("#outcome")).to_contain_text("from plants require light")
    page.get_by_label("Target cluster").select_option("V=use")
    expect(page.locator("#outcome h2")).to_contain_text("V=use")
    expect(page.locator("#course textarea")).to_have_value("plants require light")


def test_steer_refuses_a_text_with_no_verb_and_says_what_changed_in_another(page):
    visit(page, "steer", s="the big red ball", to="V=produce")
    expect(page.locator("#course textarea")).to_have_accessible_description(re.compile("has no verb"))
    expect(page.locator("#outcome")).to_be_hidden()
    page.locator("#course textarea").fill(RAIN)
    page.keyboard.press("Enter")
    expect(page.locator("#outcome .changes li")).to_have_text(
        ["\u201ccauses\u201d became \u201cproduces\u201d in the verb", "Every other word is kept."]
    )


def test_check_shows_a_chosen_claims_evidence_and_checks_the_edited_text(page):
    source = "\U0001f415 Fares did not change.\n" + "\n" * 60 + "The new boat cost \u00a32.4 million."
    visit(
        page,
        "check",
        source=source,
        text="\U0001f415 Fares did not change. The new boat cost \u00a34.2 million.",
    )
    page.locator(".claim.supported").click()
    expect(page.locator("#source .chosen")).to_contain_text("Fares did not change.")
    page.locator(".claim.contradicted").press("Enter")
    expect(page.locator("#source .chosen")).to_have_text("The new boat cost \u00a32.4 million.")
    expect(page.locator("#source .chosen")).to_be_in_viewport()
    expect(page.locator("#claim .doubted")).to_have_text("\u00a34.2 million")
    expect(page.locator("#claim .reason")).to_contain_text("2.4 million")
    expect(page.locator("#claim .correction ins")).to_contain_text("2.4")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save the report").click()
    assert "contradicted" in saved.value.path().read_text("utf-8")
    page.get_by_role("button", name="Edit these words").click()
    page.keyboard.type("\u00a32.4 million")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#checked h2")).to_have_text("The source supports the text")


def test_a_fact_is_struck_out_and_put_back(page):
    visit(page, "prove", **REX)
    expect(page.locator("#proof h2")).to_have_text("Proved")
    page.get_by_role("button", name="Strike out: A beagle is").click()
    expect(page.locator("#proof h2")).to_have_text("Unknown")
    expect(page.locator(".needs .text")).to_have_text("A beagle is a kind of dog.")
    expect(page.get_by_role("button", name="Put back: A beagle is")).to_be_focused()
    expect(page.locator(".node.failed").first).to_be_visible()
    expect(page.locator(".node", has_text="Dogs need walks")).to_contain_text("fact 4")
    expect(page.locator("#proof .proof")).not_to_contain_text("A beagle is")
    page.get_by_role("button", name="Put back: A beagle is").click()
    expect(page.locator("#proof h2")).to_have_text("Proved")


@pytest.mark.parametrize(
    ("hypothesis", "verdict"),
    [("Rex needs walks.", "Proved"), ("Rex does not need walks.", "Disproved"), ("Rex is old.", "Unknown")],
)
def test_prove_gives_its_verdict_and_skips_a_ruled_line(page, hypothesis, verdict):
    visit(page, "prove", hypothesis=hypothesis, facts=REX["facts"].replace("\n", "\n---\n", 1))
    expect(page.locator("#proof h2")).to_have_text(verdict)
    if verdict != "Unknown":
        expect(page.locator(".node .label").last).to_have_text("\u2713 abstraction")
    expect(page.locator("li:has(.node.failed) > .node:is(.sound, .verified)")).to_have_count(0)


def test_one_click_adds_a_missing_fact_to_the_users_own_or_to_the_corpus(page):
    visit(page, "prove", hypothesis="Rex needs walks.", facts="Rex is a beagle.\nDogs need walks.")
    page.get_by_role("button", name="Add and prove again").click()
    expect(page.locator("#proof h2")).to_have_text("Proved")
    expect(page.get_by_label("Facts, one")).to_have_value(re.compile(r"A beagle is a kind of dog\.$"))
    visit(page, "prove", hypothesis="A zander requires dissolved oxygen.", **{"from": "corpus"})
    page.get_by_role("button", name="Add and prove again").click()
    expect(page.locator("#proof h2")).to_have_text("Proved")
    expect(page.locator("#struck ins")).to_contain_text("zander")


def test_a_fact_is_struck_out_once_and_only_from_its_own_list(page):
    visit(page, "prove", **REX)
    page.get_by_role("button", name="Strike out: A beagle is").evaluate(
        "one => { one.click(); one.click(); }"
    )
    expect(page.locator("#struck li")).to_have_count(1)
    page.route("**/page/prove", lambda route: route.abort())  # the corpus takes seconds
    page.get_by_label("Prove it from").select_option("corpus")
    page.get_by_role("button", name="Prove", exact=True).click()
    expect(page.locator("#struck")).to_be_hidden()


@pytest.mark.parametrize(("view", "label"), [("check", "Text to check"), ("prove", "Facts, one a line")])
def test_back_returns_to_what_an_example_replaced(page, view, label):
    page.route(f"**/page/{view}", lambda route: route.abort())
    visit(page, view)
    (field := page.get_by_label(label)).fill(typed := "Typed, and never sent. " * 200)
    page.get_by_role("button", name="Another example").click()
    expect(field).not_to_have_value(typed)
    page.go_back()
    expect(field).to_have_value(typed)
    expect(page.locator("main:visible :is(.card, .fault):visible")).to_have_count(0)


def test_a_phone_scrolls_to_the_wrong_claim_or_else_the_unsure_one(phone):
    source = (Path(__file__).parents[2] / "examples" / "ferry.md").read_text("utf-8")
    true = [
        "The ferry carried 41,200 passengers in 2024, up from 38,900 the year before.",
        "July was the busiest month.",
        "Storms closed the crossing on eleven days, all of them in winter.",
        "The old diesel boat was sold in March.",
        "The Petrel runs on batteries and makes the crossing in 25 minutes.",
        "The Petrel was built at Combe Yard.",
        "The council will decide next spring whether to add an evening sailing.",
    ]
    for last, tone in [
        ("The Petrel cost 9 million.", "contradicted"),
        ("The council wants an evening sailing.", "unsure"),
    ]:
        visit(phone, "check", source=source, text="\n".join([*true, last]))
        chosen = phone.locator(".claim[aria-pressed=true]")
        expect(chosen).to_contain_text(last[:12])
        expect(chosen).to_contain_class(tone)
        phone.locator("#claims").scroll_into_view_if_needed()
        assert phone.locator("#claims").evaluate("box => box.scrollTop") > 0
        expect(chosen).to_be_in_viewport(ratio=0.9)


def test_check_takes_several_files_shows_citations_and_accepts_a_correction(page, tmp_path):
    (tmp_path / "trail.md").write_text("The ridge trail is **14 km** long.")
    (tmp_path / "hut.json").write_text('{"hut": "Tarn Hut", "beds": 12}')
    visit(page, "check")
    page.locator("#sources [type=file]").set_input_files([tmp_path / "trail.md", tmp_path / "hut.json"])
    expect(page.locator("#sources textarea").last).to_have_value(re.compile("Tarn Hut"))
    expect(page.locator("#sources textarea").first).to_have_value(re.compile("^The ridge trail is 14 km"))
    page.get_by_label("Text to check").fill("The ridge trail is 14 km long [2]. Tarn Hut has 20 beds [2].")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#source h3")).to_have_text(["1 trail.md", "2 hut.jsoncited"])
    expect(page.locator("#claim .cites")).to_have_text("It cites passage 2.")
    page.get_by_role("button", name="Add a source").click()
    expect(page.get_by_role("button", name="Accept the correction")).to_be_hidden()  # it may no longer hold
    page.get_by_role("button", name="Put back").click()
    page.get_by_role("button", name="Accept the correction").click()
    expect(page.get_by_label("Text to check")).to_have_value(re.compile(r"Tarn Hut has 12 beds \[2\]\.$"))
    expect(page.locator("#checked h2")).to_have_text("The source supports the text, but not as it is cited")
    expect(page.locator("#claim .chip.miscited")).to_be_visible()


def test_an_uploads_warning_goes_with_its_text(page):
    warned = {"Explicans-Warnings": '["page 2 has no text"]'}
    page.route("**/page/read", lambda route: route.fulfill(json='"The mill shut."', headers=warned))
    page.route("**/page/check", lambda route: route.abort())
    visit(page, "check")
    page.locator("#sources [type=file]").set_input_files({"name": "a.pdf", "mimeType": "", "buffer": b"x"})
    expect(page.locator("#case .warning")).to_have_text("Page 2 has no text.")
    page.get_by_role("button", name="Another example").click()
    expect(page.locator("#case .warning")).to_have_count(0)
    expect(page.locator("#sources label")).to_have_attribute("data-file", "")


def test_a_file_does_not_take_a_typed_texts_place_unasked(page):
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"The mill shut."}
    visit(page, "check")
    page.on("dialog", lambda dialog: dialog.dismiss())
    for label, picker in (("Text to check", 1), ("Source", 0)):
        page.get_by_label(label, exact=True).fill("Typed.")
        page.locator("#case [type=file]").nth(picker).set_input_files(file)
    expect(page.get_by_label("Source 2", exact=True)).to_have_value("The mill shut.")
    for label in ("Source 1", "Text to check"):
        expect(page.get_by_label(label, exact=True)).to_have_value("Typed.")


def test_a_slid_reason_is_captioned_by_what_it_argues(page):
    page.route(re.compile("explain/batch"), lambda route: route.abort())
    pair = {"premise": "A brown dog leaps over a fallen tree.", "hypothesis": "An animal is jumping."}
    visit(page, "explain", **pair, end="contradiction")
    for at in range(11):
        page.get_by_label("Tenths").fill(str(at))
        expect(page.locator("#walk")).to_contain_text(f"{10 * at}% of the way")
        denies = re.search(r"\b(not|cannot|can't)\b", page.locator("#walk .text").inner_text())
        assert (page.locator("#walk .body .label").inner_text() != "entailment") == bool(denies)


def test_a_new_pair_clears_the_pin_and_the_old_samples(page):
    visit(page, "explain", **PAIR)
    page.locator(".weights").get_by_role("button", name="dog").click()
    expect(page).to_have_url(re.compile("pinned"))
    expect(page.locator("#samples .body > *")).to_be_visible()
    page.route("**/page/cases", lambda route: None)  # never answered
    page.locator("#pair [name=premise]").fill("Two chefs are cooking.")
    page.locator("#pair [name=hypothesis]").fill("People make food.")
    page.keyboard.press("Enter")
    expect(page.locator(".linked")).to_contain_text("chefs")
    expect(page.locator("#comparison, #samples, #walk").locator("visible=true")).to_have_count(0)
    assert "pinned" not in page.url


def test_a_new_tab_says_where_a_long_text_is(page, new_page):
    visit(page, "explain", **PAIR | {"premise": "A dog runs. " * 400})
    page.locator("nav").get_by_role("link", name="Explain").click()  # which writes the address
    (other := new_page()).goto(page.url)
    expect(other.get_by_role("alert")).to_have_text([re.compile("only in the tab where it was typed")])


@pytest.mark.parametrize("model", ["semantic", "supervised"])
def test_a_path_ends_on_its_sentence_or_says_that_it_cannot(page, model):
    end = "An asteroid hit the Earth and killed the dinosaurs."
    visit(page, "map", a="water freezes in winter", b=end, at=20, model=model)
    shown = page.locator("#between .large").evaluate(KEPT)
    assert (shown == end.lower().rstrip(".")) == (model == "semantic")
    warnings = [re.compile("cannot write B exactly")] * (model != "semantic")
    expect(page.locator("#between .warning", has_text="write B")).to_have_text(warnings)


def test_a_search_within_a_group_says_so(page):
    visit(page, "map", colour="V", only="eat", q="volcano")
    expect(page.locator("#matches h2")).to_contain_text("No sentence in the group \u201ceat\u201d")
    expect(page.locator("#grey")).to_contain_text("Grey dots have another verb")
    page.get_by_role("button", name="Search the whole corpus").click()
    expect(page.locator("#matches li").first).to_contain_text("volcano")


def test_a_slid_role_is_mended_as_a_typed_one_is(page):
    visit(page, "edit", s="A frog catches insects with its long tongue.", **{"set.ARG0": "frogs"})
    slider, texts = page.get_by_role("slider", name="Slide the doer"), []
    for notch in range(int(slider.get_attribute("min")), int(slider.get_attribute("max")) + 1):
        before = page.locator("#decoded .large").inner_text()
        slider.fill(str(notch))
        expect(page.locator("#decoded .large")).not_to_have_text(before)
        texts.append(page.locator("#decoded .large").evaluate(KEPT))
    singular = [text for text in texts if " catches " in text]
    assert singular and not any("their" in text for text in singular)


def test_steer_does_not_deny_a_verb_that_it_wrote(page):
    visit(page, "steer", s="Loud noise causes hearing loss in older workers.", to="V=be")
    expect(page.locator("#outcome .large ins")).to_have_text("is")
    expect(page.locator("#outcome h2")).to_have_text(
        re.compile("^(Wrote|Arrived at) the verb \u201cbe\u201d")
    )
