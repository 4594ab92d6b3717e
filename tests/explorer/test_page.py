"""Each view in headless Chromium, against the real server with tiny models."""

import re
from concurrent.futures import CancelledError
from threading import Event
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from explicans import probes
from explicans.models.checker.pipeline import CheckerPipeline

pytestmark = pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")  # tiny models run on

PAIR = {"premise": "the dog runs", "hypothesis": "an animal runs"}
DEFINITION = "a cat is a kind of animal"
PREMISES = ["a dog is a kind of animal", "an animal runs"]
CASE = {"source": "The sun melts ice. The dog runs outside.", "text": "The dog runs."}
VIEWS = {
    "explain": (PAIR, "#samples .body > *"),
    "check": (CASE, "#claim .reason"),
    "prove": ({"hypothesis": "ice is cold", "facts": "ice is cold"}, "#proof .fact"),
    "map": ({"s": DEFINITION, "a": DEFINITION, "b": "the dog runs"}, "#between .large"),
    "edit": ({"s": DEFINITION}, "#sliders [type=range]"),
    "steer": ({"from": "V=run", "to": "V=be"}, "#tree li"),
    "conclude": ({"p1": PREMISES[0], "p2": PREMISES[1]}, "#conclusion h2"),
}
# Gives the number of the view's controls. Each stays in `unseen` until it has had the focus, with an outline.
WATCH_FOCUS = """() => {
    const all = document.querySelectorAll("main :is(a,button,input,select,textarea,summary,[tabindex])");
    const controls = [...all].filter(one => one.checkVisibility() && !one.disabled && one.tabIndex >= 0);
    window.unseen = new Set(controls);
    onkeyup = ({target}) => getComputedStyle(target).outlineStyle != "none" && unseen.delete(target);
    return controls.length;
}"""
# The text under 12 px, and the menus that reach past what holds them.
TOO_SMALL_OR_WIDE = """() => [...document.querySelectorAll("body *")].filter(one => {
    if (!one.checkVisibility()) return false;
    const holder = one.closest(".card, .model, form")?.getBoundingClientRect();
    if (one.matches("select")) return one.getBoundingClientRect().right > holder.right + 0.5;
    const hasText = [...one.childNodes].some(node => node.nodeName == "#text" && node.data.trim());
    return hasText && parseFloat(getComputedStyle(one).fontSize) < 12;
}).map(one => one.outerHTML)"""


def visit(page, view, state=None):
    page.goto(f"/#{view}?{urlencode(VIEWS[view][0] if state is None else state)}")


def shown_in(place):
    """What is shown there, less the words that are struck out."""
    expect(place.page.locator("main:visible [aria-busy=true]")).to_have_count(0)
    shown = place.evaluate(
        "e => [...e.childNodes].filter(n => n.nodeName != 'DEL').map(n => n.textContent).join('')"
    )
    return " ".join(shown.split())


def expect_sentence(place, text):
    assert shown_in(place) == (text or "(empty)")


def reload_with(page, part):
    expect(page).to_have_url(re.compile(re.escape(part)))
    page.reload()


def test_explain_from_the_first_screen_to_the_slider(page, python):
    page.goto("/")
    page.get_by_role("button", name="A brown dog leaps").click()
    expect(page.get_by_role("textbox", name="Hypothesis")).to_have_value("An animal is jumping.")
    expect(page.locator("#verdict .large")).to_be_visible()

    page.keyboard.press("/")
    page.get_by_label("Premise", exact=True).first.fill(PAIR["premise"])
    page.get_by_role("textbox", name="Hypothesis").fill(PAIR["hypothesis"])
    page.keyboard.press("Enter")
    pair = tuple(PAIR.values())
    (expected,) = python.explainer.explain(pair)
    expect(page.locator("#cases dd mark")).to_have_text(" ".join(pair).split())
    expect(page.locator("#verdict .large")).to_have_text(expected.text)
    expect(page.locator("#verdict h2")).to_have_text(expected.label)
    shares = page.locator("#verdict .bar i").evaluate_all(
        "all => all.map(e => +e.style.getPropertyValue('--share'))"
    )
    assert shares == pytest.approx(list(expected.probabilities.values()))
    cases = {
        label: python.explainer.explain(pair, label, highlights=True)[0] for label in expected.probabilities
    }
    expect(page.locator(".case :is(.text, i)")).to_have_text([one.text for one in cases.values()])

    page.locator(".case.neutral").click()
    drawn = list(dict.fromkeys(one.text for one in python.explainer.sample(pair, 4, "neutral")[0]))
    expect(page.locator("#samples .text, #samples .body p")).to_have_text(
        drawn[1:] or [re.compile("Every sample")]
    )
    titles = page.locator("#cases dd mark").evaluate_all("all => all.map(e => e.title)")
    weights = [float(title.split()[0].replace("\u2212", "-")) for title in titles]
    assert weights == pytest.approx([word.weight for word in cases["neutral"].highlights], abs=0.006)

    page.get_by_label("From label").select_option("neutral")
    page.get_by_label("To label").select_option("contradiction")
    page.get_by_label("Tenths").press("End")
    reload_with(page, "at=10")
    expect(page.locator("#walk")).to_contain_text("100% of the way")
    (drafted,) = python.explainer.explain(pair, "contradiction", checked=False)
    expect_sentence(page.locator("#walk .text"), drafted.text)
    expect(page.locator(".case.neutral")).to_have_attribute("aria-pressed", "true")


def test_a_click_on_a_word_pins_the_result_for_comparing_and_back_undoes_it(page, python):
    visit(page, "explain", {**PAIR, "premise": "\U0001f415 the dog runs"})
    expect(page.locator("#verdict .warning").first).to_contain_text("vocabulary lacks")
    page.locator("#cases mark", has_text="dog").click()
    page.keyboard.type("bird\n")
    expect(page.locator("#comparison dd").nth(1)).to_have_text("\U0001f415 the dog bird runs")
    expect(page.locator("#comparison dd").nth(1).locator("del, ins")).to_have_text(["dog", "bird"])
    (expected,) = python.explainer.explain(("\U0001f415 the bird runs", PAIR["hypothesis"]))
    expect_sentence(page.locator("#comparison dd").last, expected.text)
    page.go_back()
    expect(page.locator("#comparison")).to_be_hidden()
    expect(page.locator("#pair [name=premise]")).to_have_value("\U0001f415 the dog runs")


def test_failures_are_shown_and_can_be_retried(page):
    visit(page, "explain", {**PAIR, "premise": "x" * 2_001})
    expect(page.locator("#pair .fault")).to_have_text(
        "The premise has 2,001 characters; the limit is 2,000; to test a claim against a document, "
        "use the Check view."
    )
    page.route("**/api/explain", lambda route: route.abort(), times=1)
    visit(page, "explain")
    expect(page.locator("#verdict .error")).to_contain_text("The server does not answer")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#verdict .large")).to_be_visible()
    expect(page.locator("#verdict .error")).to_have_count(0)


def test_the_map_is_searched_hovered_picked_and_slid_along(page, python):
    visit(page, "map", {})
    search, canvas = page.get_by_role("searchbox"), page.locator("#map canvas")
    search.fill("Outside cat")
    expect(page.locator("#matches li")).to_have_text(
        [f"the cat {does} outside" for does in ("runs", "sings", "swims")]
    )
    search.fill("")
    page.locator("#legend").get_by_role("button", name="sing").click()
    expect(page.locator("#matches h2")).to_have_text("12 sentences")
    page.locator("#colour").select_option("topic")
    expect(page.locator("#legend button")).to_have_count(20)

    canvas.press("+")
    expect(page.locator("#map .tip")).to_be_visible()
    central = page.locator("#map .tip").inner_text()
    canvas.press("Enter")
    expect(page.locator("#picked h2").first).to_have_text("From the corpus")
    code = python.corpus.codes[python.corpus.texts.index(central)]
    near = [one.text for one in probes.nearest(python.vae, python.corpus, code, 7) if one.text != central]
    expect(page.locator("#picked li .text")).to_have_text(near)

    page.get_by_role("button", name="Slide from here").click()
    search.fill("the boy is a kind of bird")  # which no sentence matches
    search.press("Enter")
    expect(page.locator("#picked h2").first).to_have_text("Your sentence")
    page.get_by_label("Twentieths").fill("15")
    reload_with(page, "at=15")
    expect(page.locator("#between .ends")).to_contain_text("75%")
    path = probes.interpolate(python.vae, central, "the boy is a kind of bird", points=19)
    expect_sentence(page.locator("#between .large"), path.points[15].text)


def test_the_mouse_finds_the_point_that_is_drawn_under_it(page):
    visit(page, "map", {"q": "the girl swims outside"})
    expect(page.locator("#matches li")).to_have_count(1)
    canvas = page.locator("#map canvas")
    canvas.hover(position={"x": 5, "y": 5})
    page.mouse.down()
    canvas.hover(position={"x": 17, "y": 14})
    page.mouse.up()
    x, y = canvas.evaluate(  # the one match is the only point with a colour
        """async (canvas) => {
            await new Promise(requestAnimationFrame);
            const {data, width} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            const lit = [];
            for (let at = 0; at < data.length; at += 4) {
                const channels = data.subarray(at, at + 3);
                if (Math.max(...channels) - Math.min(...channels) > 60) lit.push(at / 4);
            }
            return [at => at % width, at => Math.floor(at / width)].map(
                (axis) => lit.reduce((sum, at) => sum + axis(at), 0) / lit.length);
        }"""
    )
    canvas.click(position={"x": x, "y": y})
    expect(page.locator("#map .tip")).to_have_text("the girl swims outside")
    expect(page.locator("#picked .span > span")).to_have_text(["the girl", "swims", "outside"])


def test_no_point_is_drawn_as_low_as_the_zoom_buttons(page):
    visit(page, "map", {})
    expect(page.locator("#legend button").first).to_be_visible()
    canvas = page.locator("#map canvas")
    lowest = canvas.evaluate(
        """async (canvas) => {
            for (;;) {
                await new Promise(requestAnimationFrame);
                const {width, height} = canvas;
                const {data} = canvas.getContext("2d").getImageData(0, 0, width, height);
                for (let at = data.length - 4; at >= 0; at -= 4) {
                    const channels = data.subarray(at, at + 3);
                    if (Math.max(...channels) - Math.min(...channels) > 10) return at / 4 / width;
                }
            }
        }"""
    )
    assert canvas.bounding_box()["y"] + lowest < page.locator("#map .tools").bounding_box()["y"]


def test_edit_replaces_a_role_and_moves_a_slider(page, python):
    visit(page, "edit")
    expect(page.locator("#spans small")).to_have_text(["thing concerned ARG1", "verb V", "attribute ARG2"])
    decoded = page.locator("#decoded .large")
    page.locator("#spans [name=ARG1]").fill("")
    page.keyboard.type("a bird")
    expect(page.locator("#decoded ins")).to_have_text("bird")
    expect_sentence(decoded, python.vae.edit(DEFINITION, {"ARG1": "a bird"}))
    suggestion = page.locator("#spans [data-role=ARG1] button").last
    suggestion.click()
    expect(page.locator("#spans [name=ARG1]")).to_have_value(suggestion.inner_text())
    page.get_by_role("button", name="Undo all").click()
    expect(page.locator("#spans [name=ARG1]")).to_have_value("a cat")

    page.locator("#roles [name=ARGM-NEG]").fill("not")
    expect_sentence(decoded, python.vae.edit(DEFINITION, {"ARGM-NEG": "not"}))
    page.get_by_label("Remove the attribute").check()
    expect(page.locator("#decoded .error")).to_contain_text("attribute (ARG2) cannot be removed")
    page.get_by_role("button", name="Undo all").click()

    slider = page.get_by_role("slider", name="Slide the verb")
    slider.press("Home" if slider.get_attribute("max") == "0" else "End")
    reload_with(page, "z.V+direction+1=")
    (line,) = probes.traverse(
        python.vae, python.corpus, DEFINITION, along="fillers", block="V", count=1, points=13
    )
    expect(page.locator("#decoded .read")).to_have_text("Decoded from the moved vector.")
    assert shown_in(decoded) in {point.text for point in line.points}


def test_steer_shows_the_path_its_steps_and_the_tree(page, python):
    visit(page, "steer", {"from": "V=run", "to": "V=sing"})
    page.get_by_label("Target cluster").select_option("V=be")
    expect(page.locator("#outcome h2")).to_contain_text("V=be")
    page.get_by_role("button", name="Another sentence").click()
    expect(page.locator("#outcome")).to_contain_text("from the cat runs")
    (path,) = probes.steer(python.vae, python.corpus, "the cat runs", ("V", "run"), ("V", "be"))
    expect(page.locator("#outcome h2")).to_contain_text("Arrived" if path.arrived else "Did not reach")
    expect_sentence(page.locator("#steps .text").first, path.start)
    expect_sentence(page.locator("#steps .text").last, path.text)
    expect(page.locator("#tree li.walked")).to_have_count(len(path.nodes))
    expect(page.locator("#tree li").first).to_contain_text("12 : 6")
    page.get_by_label("Map to draw").select_option("map")
    page.locator("#steps button").first.click()
    expect(page.locator("#steps button").first).to_be_focused()
    reload_with(page, "step=0")
    expect(page.locator("#steps button").first).to_have_attribute("aria-pressed", "true")


def test_conclude_traces_each_part_and_fixes_a_role(page, python):
    visit(page, "conclude")
    page.get_by_role("button", name="Add a premise").click()
    page.keyboard.type("the bird sings\n")
    premises = [*PREMISES, "the bird sings"]
    expect(page.locator("#conclusion dt")).to_have_count(4)
    (written,) = python.concluder.derive(premises)
    expect_sentence(page.locator("#conclusion p.text"), written.text)
    failure = "Cannot tell" if written.unsure else "Nothing follows"
    expect(page.locator("#conclusion .label")).to_contain_text("follow" if written.follows else failure)
    reasons = [re.compile(re.escape(written.reason), re.IGNORECASE)] * (not written.follows)
    expect(page.locator("#conclusion .reason")).to_have_text(reasons)
    expect(page.locator(".parts .span > span")).to_have_text([part.text for part in written.parts])
    page.get_by_role("button", name="Remove premise 3").click()
    expect(page.locator("#step .unsent-note")).to_be_visible()
    visit(page, "conclude", VIEWS["conclude"][0] | {"fix.ARG0": "the man"})
    expect(page.locator(".blocks .span", has_text="fixed by you")).to_contain_text("the man")


def test_markup_stays_text_in_every_view(page, python):
    markup = python.markup
    for view, state, place in [
        ("explain", {**PAIR, "premise": markup}, "#cases dd"),
        ("map", {"q": "onerror", "a": markup, "b": DEFINITION}, "#matches li, #between .ends"),
        ("steer", {"s": f"the dog runs {markup}", "from": markup}, "#clusters .error, #outcome"),
        ("check", {"source": markup, "text": f"The dog runs {markup}."}, "#claims, #source"),
        (
            "prove",
            {"hypothesis": markup, "facts": f"{markup}\n{markup} too", "without": f"{markup} too"},
            "#proof .fact, #struck",
        ),
        ("edit", {"model": markup}, "#edit option:checked, #spans .error"),
    ]:
        visit(page, view, state)
        for one in place.split(", "):
            expect(page.locator(one).first).to_contain_text(markup)
    visit(page, "conclude", {"p1": markup, "p2": DEFINITION})
    expect(page.get_by_label("Premise 1", exact=True)).to_have_value(markup)
    expect(page.locator("main img")).to_have_count(0)


def test_every_view_fits_a_phone_and_the_keyboard_reaches_it(page):
    page.set_viewport_size({"width": 320, "height": 700})
    page.emulate_media(color_scheme="dark")
    for view, (_, last) in VIEWS.items():
        visit(page, view)
        expect(page.locator(last).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, view
        expect(page.locator("main:visible [aria-busy=true]")).to_have_count(0)
        assert page.locator("nav").evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")
        assert page.evaluate(TOO_SMALL_OR_WIDE) == [], view
        page.locator("#theme").focus()
        for _ in range(page.evaluate(WATCH_FOCUS)):
            page.keyboard.press("Tab")
        assert page.evaluate("[...unseen].map(one => one.outerHTML)") == [], view
    page.keyboard.press("1")
    expect(page.get_by_role("textbox", name="Hypothesis")).to_have_value(PAIR["hypothesis"])
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 26)")
    page.get_by_role("button", name="Light").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 245, 242)")


def test_an_unsure_answer_says_so_and_names_the_rival(page):
    row = PAIR | {"label": "neutral", "explanation": "it may not", "unsure": True, "grounds": []}
    row["probabilities"] = {"entailment": 0.1, "neutral": 0.5, "contradiction": 0.4}
    page.route("**/api/explain", lambda route: route.fulfill(json=row))
    visit(page, "explain")
    expect(page.locator("#verdict .unsure")).to_be_visible()
    expect(page.locator("#verdict")).to_contain_text("it may be contradiction instead")


def test_long_work_shows_its_progress_and_cancel_stops_the_server(page, client, monkeypatch):
    stopped, check = Event(), CheckerPipeline.check

    def endless(pipeline, cases, report):
        report("checking claims", 3, 8)
        assert client.models.worker.current.abandoned.wait(180)
        try:
            return check(pipeline, cases, report)
        except CancelledError:
            stopped.set()
            raise

    with monkeypatch.context() as patch:
        patch.setattr(CheckerPipeline, "check", endless)
        visit(page, "check")
        expect(page.locator("#checked .progress")).to_contain_text("Checking claims: 3 of 8.")
        expect(page.locator("#checked progress")).to_have_js_property("position", 3 / 8)
        page.get_by_role("link", name="Edit").click()
        expect(page.locator("#spans .progress")).to_contain_text(
            "Waiting while the server is checking claims"
        )
        page.get_by_role("link", name="Check").click()
        page.get_by_role("button", name="Cancel").press("Enter")
        expect(page.get_by_role("button", name="Start again")).to_be_focused()
        assert stopped.wait(180)
    page.keyboard.press("Enter")
    expect(page.locator("#claim .reason")).to_be_visible()


def test_a_file_fills_its_field_and_a_long_one_stays_out_of_the_address(page, new_page):
    def upload(name, content):
        file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
        page.locator("#case [type=file]").first.set_input_files(file)

    visit(page, "check", {})
    upload("notes.docx", "x")
    expect(page.locator("#case .fault")).to_contain_text("notes.docx is damaged or is not a Word document")
    upload("notes.md", "The **dog** runs outside. " + "The sun melts ice. " * 250)
    expect(page.get_by_label("Source", exact=True)).to_have_value(re.compile("^The dog runs outside"))
    expect(page.locator("#case .fault")).to_have_count(0)
    page.get_by_label("Text to check").fill("The dog runs.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#claim .reason")).to_be_visible()
    assert len(page.url) < 200
    page.reload()
    expect(page.locator("#source")).to_contain_text("The dog runs outside.")
    (other := new_page()).goto(page.url)
    expect(other.locator("#lost")).to_be_visible()
