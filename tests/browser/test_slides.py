"""The decks: each is linked, whole and fits its screen, and a lecturer can drive it."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from contents import CELLS, CHAPTERS, EXPLORERS
from reader import ExplorerBox, expect, words

from markovlib import explore
from web.boxes import box_in
from web.cells import deck_of

PROJECTOR = {"width": 1280, "height": 720}
DECKS = [page for page, cells in CELLS.items() if deck_of(page, cells)]
MAX_SLIDES = 75
# reveal.js lays out only the slides near the present one.
SHOW_ALL = "section.ml-slide { display: flex !important }"
FAULTS = """slides => slides.flatMap(slide => {
    const spills = box => box.scrollHeight > box.clientHeight + 1
        || box.scrollWidth > box.clientWidth + 1;
    const rooms = [slide, ...slide.querySelectorAll(".ml-body, .is-exhibit, .ml-screen")];
    const faults = {
        "overflows": rooms.some(spills),
        "has no title": !slide.querySelector("h1, h2").textContent.trim(),
        "has raw TeX": slide.querySelector("mjx-merror, .math:not(:has(mjx-container))"),
        "divides a question": slide.matches(".ml-slide-question[id*=-part-]")
            && slide.querySelector(".ml-body > :not(.is-answer)"),
        "is too small to read": Number(slide.style.getPropertyValue("--zoom") || 1) < 0.8,
    };
    return Object.keys(faults).filter(fault => faults[fault]).map(fault => `${slide.id} ${fault}`);
})"""


@pytest.fixture
def present(visit):
    def present(chapter, viewport=PROJECTOR, **options):
        page = visit(f"slides/{Path(chapter).name}", viewport=viewport, **options)
        expect(page.locator(".ml-position")).to_be_visible()
        return page

    return present


def turn_to(page, selector):
    id = page.locator(f"section{selector}").first.get_attribute("id")
    page.evaluate("id => location.hash = `#/${id}`", id)
    expect(page.locator("section.present")).to_have_id(id)
    return page.locator(f'section[id="{id}"]')


def test_every_chapter_links_its_deck_and_no_link_in_a_deck_is_dead(built):
    assert set(CHAPTERS) <= set(DECKS)
    index = (built / "slides/index.html").read_text("utf-8")
    for chapter in DECKS:
        address = f"slides/{Path(chapter).name}.html"
        link = f'href="{"../" * chapter.count("/")}{address}">Slides<'
        assert link in (built / f"{chapter}.html").read_text("utf-8")
        assert address in index
        deck = BeautifulSoup((built / address).read_text("utf-8"), "html.parser")
        files = {link["href"].partition("#")[0] for link in deck.select("a[href]")}
        assert f"../{chapter}.html" in files
        assert [f for f in files if "://" not in f and not (built / "slides" / f).exists()] == []


@pytest.mark.parametrize("chapter", DECKS)
def test_deck_has_every_box_and_explorer_and_each_slide_fits(present, chapter):
    page = present(chapter)
    page.add_style_tag(content=SHOW_ALL)
    slides = page.locator("section.ml-slide")
    assert slides.evaluate_all(FAULTS) == []

    ids = slides.evaluate_all("slides => slides.map(slide => slide.id)")
    assert len(set(ids)) == len(ids) <= MAX_SLIDES
    boxes = [box for cell in CELLS[chapter] if (box := box_in("".join(cell["source"])))]
    figures = [box for box in boxes if box.kind == "Figure"]
    assert {box.anchor for box in boxes if box not in figures} <= set(ids)
    assert page.locator("section.ml-slide-figure").count() == len(figures)
    assert page.locator(".ml-live[data-explorer]").count() == len(EXPLORERS[chapter])


def test_an_answer_waits_for_a_key_or_the_button(present):
    page = present(CHAPTERS[0], typeset=False)
    slide = turn_to(page, ":has(.is-answer.fragment)")
    answer = slide.locator(".is-answer").first
    expect(slide.locator(".is-line").first).to_be_visible()
    expect(answer).to_be_hidden()
    page.keyboard.press("Space")
    expect(answer).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(answer).to_be_hidden()
    slide.get_by_role("button", name="Show the answer").click()
    expect(answer).to_be_visible()

    id = slide.get_attribute("id")
    page.get_by_role("link", name="Back to the chapter").click()
    expect(page.locator(".ml-exercise:target")).to_have_id(id)


def test_an_explorer_is_live_and_its_controls_keep_their_keys(present):
    chapter = "chapters/markov-assumption"
    explorer = explore.find(EXPLORERS[chapter][0])
    names = {type(control): name for name, control in explorer.controls.items()}
    text, slider = names[explore.Text], names[explore.Slider]
    page = present(chapter, typeset=False)
    slide = turn_to(page, ".ml-slide-explorer")
    box = ExplorerBox(page, explorer.id)

    box.set(text, "")
    box.control(text).press_sequentially("snow on fog")  # most of these are reveal.js's keys
    box.control(slider).press("ArrowRight")
    control = explorer.controls[slider]
    values = {text: "snow on fog", slider: control.value + control.step}
    assert words(box.frame()) == words(explorer.render(**values))
    expect(slide).to_contain_class("present")
    assert slide.evaluate_all(FAULTS) == []

    page.keyboard.press("PageDown")  # as a clicker does
    expect(slide).to_contain_class("past")


def test_a_deck_fits_a_phone_and_follows_its_dark_mode(present):
    phone = {"width": 390, "height": 844}
    page = present(CHAPTERS[0], viewport=phone, color_scheme="dark", typeset=False)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator("body")).not_to_have_css("background-color", "rgb(255, 255, 255)")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("section#opening")).to_be_in_viewport(ratio=0.99)
