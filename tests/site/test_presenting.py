"""One lecture, presented in JupyterLab as `classlib lab` starts it."""

import nbformat
import pytest
from playwright.sync_api import expect

from classlib.authoring import projector
from tests.browsing import jupyter_lab
from tests.site.samples import LECTURES
from tests.site.walking import move_slider, present_in_lab, walk_in_lab

ON_SHOW = ".jp-deck-mod-visible:not(.jp-deck-mod-layer)"
PATIENCE = 90_000


@pytest.mark.parametrize("name", LECTURES)
def test_every_lecture_carries_the_projector_style(root, name):
    assert projector.is_prepared(nbformat.read(root / f"lectures/{name}.ipynb", 4))


def test_an_instructor_presents_a_lecture(root, page, tmp_path):
    cells = nbformat.read(root / "lectures/03_fitting.ipynb", 4).cells
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    slides, shown, done = 0, set(), set()
    with jupyter_lab(tmp_path, ("classlib", "lab")) as url:
        present_in_lab(page, url("lab/tree/lectures/03_fitting.ipynb"))
        for indexes, faults in walk_in_lab(page):
            assert faults == [], indexes
            slides += 1
            shown.update(indexes)
            for selector, action in ACTIONS.items():
                found = page.locator(f"{ON_SHOW}{selector}")
                if action not in done and found.count():
                    action(page, found.first)
                    done.add(action)
    assert done == set(ACTIONS.values())
    assert slides == kinds.count("slide")
    assert shown == {index for index, kind in enumerate(kinds) if kind not in ("notes", "skip")}


def edit_and_run(page, cell):
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("print(len(heart) * 1000 + 7)")
    page.keyboard.press("Shift+Enter")
    output = page.locator(f"{ON_SHOW} .jp-OutputArea-output", has_text="303007")
    expect(output).to_be_in_viewport(timeout=PATIENCE)


def open_answer(page, answer):
    expect(answer.locator("p").first).to_be_hidden()
    answer.locator("summary").click()
    expect(answer.locator("p").first).to_be_visible()


def run_on_into_a_note(page, cell):
    """Shift+Enter selects the next cell. When that is a note, the slide must stay."""
    before = page.locator(ON_SHOW).all_text_contents()
    cell.click()
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("Speaker note", timeout=PATIENCE)
    assert page.locator(ON_SHOW).all_text_contents() == before
    expect(page.locator(".jp-Cell.jp-mod-active")).to_have_css("opacity", "0")


ACTIONS = {
    ":has(+ .jp-deck-mod-layer)": run_on_into_a_note,
    ".jp-CodeCell:not([data-jpf-cell-tags])": edit_and_run,
    " .jp-MarkdownOutput details": open_answer,
    " .vega-embed": move_slider,
}
