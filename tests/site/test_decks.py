"""The offline decks, in a browser at 1280 by 720 with no network."""

import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from classlib.site.publishing import publish
from tests.browsing import TOO_SHORT
from tests.site import firefox
from tests.site.samples import ANSWER, LECTURES, code, lecture, text
from tests.site.walking import (
    move_slider,
    open_offline,
    wait_until_drawn,
    walk,
    walk_twice_with_jumps,
)


def cells_of_type(root, name, *kinds):
    cells = nbformat.read(root / f"lectures/{name}.ipynb", 4).cells
    return [cell for cell in cells if cell.metadata.get("slideshow", {}).get("slide_type") in kinds]


def go_to(page, selector):
    page.evaluate(
        "css => Reveal.slide(Reveal.getSlides().findIndex(slide => slide.querySelector(css)))",
        selector,
    )


@pytest.mark.parametrize("name", LECTURES)
def test_every_slide_fits_and_can_be_read(root, site, page, tmp_path, name):
    alone = tmp_path / "deck.html"
    shutil.copy(site / f"lectures/{name}.slides.html", alone)
    assert alone.stat().st_size < 5_000_000
    trouble = open_offline(page, alone)
    slides = list(walk(page))
    assert [slide for slide in slides if slide[2]] == []
    assert len(slides) == len(cells_of_type(root, name, "slide", "subslide"))
    if "application/vnd.vegalite" in (root / f"lectures/{name}.ipynb").read_text():
        go_to(page, ".slider")
        page.evaluate("Reveal.navigateFragment(99)")
        move_slider(page, page.locator(".present .slider"))
        assert page.evaluate(TOO_SHORT) == []
    assert trouble == []


def test_a_rehearsal_leaves_no_answer_open(site, page):
    trouble = open_offline(page, site / "lectures/03_fitting.slides.html")
    walk_twice_with_jumps(page)
    assert trouble == []


@pytest.mark.skipif(not firefox.PATH, reason="Firefox is not installed")
def test_a_deck_in_firefox(site):
    with firefox.firefox_page() as page:
        page.goto((site / "lectures/03_fitting.slides.html").as_uri())
        wait_until_drawn(page)
        walk_twice_with_jumps(page)


def test_a_click_in_the_overview_starts_a_slide_afresh(page, tmp_path):
    lecture(tmp_path, text("## Ask\n\n" + ANSWER, "slide"), text("## End", "slide"))
    publish(tmp_path, tmp_path / "site")
    open_offline(page, tmp_path / "site/lectures/01_first.slides.html")
    for key in ("End", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator(".slides").get_by_text("Because.")).to_be_visible()
    for key in ("ArrowRight", "o"):
        page.keyboard.press(key)
    page.locator("section", has_text="Ask").click()
    page.wait_for_function("Reveal.getIndices().h == 1 && !document.querySelector('[open]')")


def test_next_opens_the_next_deck_and_the_core_version_skips_the_rest(page, tmp_path):
    core = text("## Core\n\n[Next](02_second.ipynb)", "slide", tags=["core"])
    lecture(tmp_path, text("## Extra", "slide"), core)
    lecture(tmp_path, name="02_second")
    lecture(tmp_path, core, name="03_third")
    publish(tmp_path, tmp_path / "site")
    deck = tmp_path / "site/lectures/01_first.slides.html"
    open_offline(page, deck, "#/2")
    page.get_by_role("link", name="Next", exact=True).click()
    page.wait_for_url("**/02_second.slides.html")

    open_offline(page, deck)
    page.keyboard.press("c")
    page.wait_for_url("**?core")
    wait_until_drawn(page)
    assert [heading for _, heading, _ in walk(page)][1:] == ["Core"]
    expect(page.locator(".present .number")).to_have_text("2 / 2")
    page.get_by_role("link", name="Next deck").click()
    page.wait_for_url("**/03_third.slides.html?core")


def test_the_walk_notices_bad_slides(page, tmp_path):
    answer = "<details><summary>Answer</summary>\n\n" + "line\n\n" * 20 + "</details>"
    bad = {
        "overflows the bottom": text(answer),
        "overflows the right": text("$$" + "x + " * 60 + "x$$"),
        "raw TeX": text(r"\beta_0 with no dollars"),
        "too small": text('<span style="font-size: 12px">small print</span>'),
        "too long": code("x = " + "1 + " * 30 + "1", {"text/plain": "31"}),
    }
    lecture(tmp_path, *(cell for each in bad.values() for cell in (text("Title", "slide"), each)))
    publish(tmp_path, tmp_path / "site")
    open_offline(page, tmp_path / "site/lectures/01_first.slides.html")
    title, *others = (" ".join(faults) for _, _, faults in walk(page))
    assert title == ""
    for expected, found in zip(bad, others, strict=True):
        assert expected in found


def test_clicks_on_answers_and_sliders_leave_the_keys_working(site, page):
    open_offline(page, site / "lectures/03_fitting.slides.html")
    go_to(page, "details")
    answer = page.locator(".present details").first
    while not answer.is_visible():
        page.keyboard.press("ArrowRight")
    expect(answer.locator("p").first).to_be_hidden()
    answer.locator("summary").click()
    expect(answer.locator("p").first).to_be_visible()

    go_to(page, ".slider")
    page.evaluate("Reveal.navigateFragment(99)")
    move_slider(page, page.locator(".present .slider"))
    before, control = page.evaluate("Reveal.getIndices()"), page.locator(".present input").first
    value = control.input_value()
    page.keyboard.press("ArrowLeft")
    assert control.input_value() != value and page.evaluate("Reveal.getIndices()") == before
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getIndices()") != before


def test_r_skips_a_section_left_as_reading(page, tmp_path):
    reading = text("## Read", "slide", tags=["reading"])
    lecture(tmp_path, reading, text("More", "slide"), text("## Taught", "slide"))
    publish(tmp_path, tmp_path / "site")
    open_offline(page, tmp_path / "site/lectures/01_first.slides.html")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("r")
    expect(page.locator(".present h2")).to_have_text("Taught")


def test_the_speaker_view_follows_the_deck(site, page):
    trouble = open_offline(page, site / "lectures/03_fitting.slides.html")
    go_to(page, ".notes strong")
    start = page.evaluate("Reveal.getIndices().h")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("Speaker note", timeout=90_000)
    page.wait_for_timeout(1500)  # the pop-up's own copies of the deck report back as they load
    assert page.evaluate("Reveal.getIndices().h") == start
    page.evaluate(
        "Reveal.slide(Reveal.getSlides().findLastIndex(s => s.querySelector('.notes strong')))"
    )
    wanted = page.locator(".present .notes p").last.text_content()
    expect(notes).to_contain_text(wanted, timeout=90_000)
    assert "Speaker note" not in page.locator("body").inner_text()
    assert trouble == []


@pytest.mark.parametrize("query", ["", "?print-pdf"])
def test_printing_gives_one_slide_to_a_page(root, site, page, query):
    open_offline(page, site / "lectures/03_fitting.slides.html", query)
    page.evaluate(
        "addEventListener('beforeprint', () => "
        "window.stillFolded = document.querySelectorAll('details:not([open])').length)"
    )
    pdf = page.pdf(prefer_css_page_size=True)
    pages = re.findall(rb"/MediaBox \[0 0 960 540\]", pdf)
    assert len(pages) == len(cells_of_type(root, "03_fitting", "slide", "subslide"))
    assert page.evaluate("stillFolded") == 0
