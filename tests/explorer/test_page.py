"""Each view in headless Chromium, against the real server. `make browser` installs Chromium."""

import re
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from explicans import probes

pytestmark = pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")  # tiny models run on

PAIR = {"premise": "the dog runs", "hypothesis": "an animal runs"}
DEFINITION = "a cat is a kind of animal"
PREMISES = ["a dog is a kind of animal", "an animal runs"]
VIEWS = {
    "explain": (PAIR, "#samples .body > *"),
    "map": ({"s": DEFINITION, "a": DEFINITION, "b": "the dog runs"}, "#between .large"),
    "edit": ({"s": DEFINITION}, "#sliders [type=range]"),
    "steer": ({"from": "V=run", "to": "V=be"}, "#tree li"),
    "conclude": ({"p1": PREMISES[0], "p2": PREMISES[1]}, "#trace .parts .span"),
}


@pytest.fixture(scope="module")
def context(client):
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        yield browser.new_context(base_url=client.address, reduced_motion="reduce")


@pytest.fixture
def page(context, client):
    """Fails on a script's error, a breach of the content policy, or a request to anywhere else."""
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "console",
        lambda said: "Failed to load resource" in said.text or said.type != "error" or faults.append(said),
    )
    page.on("request", lambda request: request.url.startswith(client.address) or faults.append(request))
    yield page
    page.close()
    assert not faults


def visit(page, view, state=None):
    page.goto(f"/#{view}?{urlencode(VIEWS[view][0] if state is None else state)}")


def expect_sentence(place, text):
    """What is shown there, less the words that are struck out."""
    expect(place.page.locator("main:visible [aria-busy=true]")).to_have_count(0)
    shown = place.evaluate(
        "e => [...e.childNodes].filter(n => n.nodeName != 'DEL').map(n => n.textContent).join('')"
    )
    assert shown.split() == (text or "(empty)").split()


def reload_with(page, part):
    expect(page).to_have_url(re.compile(re.escape(part)))
    page.reload()


def test_explain_from_the_first_screen_to_the_slider(page, python):
    page.goto("/")
    page.get_by_role("button", name="A brown dog leaps").click()
    expect(page.get_by_label("Hypothesis")).to_have_value("An animal is jumping.")
    expect(page.locator("#verdict .large")).to_be_visible()

    page.keyboard.press("/")
    page.get_by_label("Premise", exact=True).first.fill(PAIR["premise"])
    page.get_by_label("Hypothesis").fill(PAIR["hypothesis"])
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
    expect(page.locator(".case .text")).to_have_text([one.text for one in cases.values()])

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
    expect(page.locator("#verdict .error")).to_contain_text("the limit is 2,000")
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
    search.fill("the boy is a kind of bird")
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
    expect(page.locator("#spans small")).to_have_text(["ARG1", "V", "ARG2"])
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
    page.get_by_label("Remove ARG2").check()
    expect(page.locator("#decoded .error")).to_contain_text("ARG2 cannot be removed")
    page.get_by_role("button", name="Undo all").click()

    page.get_by_role("spinbutton").fill("7")
    page.keyboard.press("Enter")
    expect(page.get_by_role("slider", name="dimension 7")).to_be_visible()
    page.get_by_role("slider", name="V direction 1").press("End")
    reload_with(page, "z.V+direction+1=")
    reach = float(page.get_by_role("slider", name="V direction 1").input_value())
    line, *_ = probes.traverse(python.vae, python.corpus, DEFINITION, block="V", points=2, reach=reach)
    expect_sentence(decoded, line.points[1].text)


def test_steer_shows_the_path_its_steps_and_the_tree(page, python):
    visit(page, "steer", {"from": "V=run", "to": "V=sing"})
    page.get_by_label("Target cluster").select_option("V=be")
    expect(page.locator("#outcome h2")).to_contain_text("V=be")
    page.get_by_role("button", name="Another sentence").click()
    expect(page.locator("#outcome")).to_contain_text("from the cat runs")
    (path,) = probes.steer(python.vae, python.corpus, "the cat runs", ("V", "run"), ("V", "be"))
    expect(page.locator("#outcome h2")).to_contain_text("arrived" if path.arrived else "did not reach")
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
    expect(page.locator("#trace dt")).to_have_count(4)
    (written,), (traced,) = python.concluder.derive(premises), python.tracer.derive(premises)
    expect_sentence(page.locator("#conclusion .large"), written.text)
    expect(page.locator("#conclusion .label")).to_have_text(
        "follows" if written.follows else "nothing follows"
    )
    reasons = [f"This is only the best draft: {written.reason}."] * (not written.follows)
    expect(page.locator("#conclusion .reason")).to_have_text(reasons)
    expect(page.locator(".parts .span > span")).to_have_text([part.text for part in traced.parts])
    at, part = next((at, part) for at, part in enumerate(traced.parts) if part.premise is not None)
    expect(page.locator(".parts em").nth(at)).to_contain_text(f"from {part.premise + 1}")
    page.locator(".parts .span").nth(at).focus()
    expect(page.locator("#trace dd").nth(part.premise).locator(".lit small").first).to_have_text(
        part.source_role
    )

    page.get_by_label("Its words").fill("the man")
    page.keyboard.press("Enter")
    expect(page.locator(".parts .span", has_text="fixed by you")).to_contain_text("the man")


def test_markup_stays_text_in_every_view(page, python):
    markup = python.markup
    for view, state, place in [
        ("explain", {**PAIR, "premise": markup}, "#cases dd"),
        ("map", {"q": "onerror", "a": markup, "b": DEFINITION}, "#matches li, #between .ends"),
        ("steer", {"s": markup, "from": markup}, "#clusters .error, #outcome"),
    ]:
        visit(page, view, state)
        for one in place.split(", "):
            expect(page.locator(one).first).to_contain_text(markup)
    visit(page, "conclude", {"p1": markup, "p2": DEFINITION})
    expect(page.get_by_label("Premise 1")).to_have_value(markup)
    expect(page.locator("main img")).to_have_count(0)


def test_every_view_fits_a_phone_and_the_keyboard_reaches_it(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    for view, (_, last) in VIEWS.items():
        visit(page, view)
        expect(page.locator(last).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
    page.keyboard.press("1")
    expect(page.get_by_label("Hypothesis")).to_have_value(PAIR["hypothesis"])
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 26)")
    page.get_by_role("button", name="Light").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 245, 242)")
