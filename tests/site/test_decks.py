"""The offline decks, in a browser at 1280 by 720 with no network."""

import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from classlib.site.publishing import publish
from tests.site.samples import LECTURES, code, lecture, text
from tests.site.walking import move_slider, open_offline, walk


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
    assert trouble == []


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
    move_slider(page, page.locator(".present .slider"))
    page.wait_for_function("document.activeElement == document.body")
    before = page.evaluate("Reveal.getIndices()")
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
    page.evaluate("Reveal.slide(5)")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("Speaker note", timeout=90_000)
    page.wait_for_timeout(1500)  # the pop-up's own copies of the deck report back as they load
    assert page.evaluate("Reveal.getIndices().h") == 5
    go_to(page, ".slide-body:has(.slider) ~ .notes strong")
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
