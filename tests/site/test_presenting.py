"""Lectures in JupyterLab, as `classlib lab` starts it."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from classlib.authoring import projector
from tests.browsing import jupyter_lab
from tests.site.samples import ANSWER, LECTURES, note, text
from tests.site.walking import move_slider, present_in_lab, walk_in_lab

expect.set_options(timeout=90_000)

ON_SHOW = ".jp-deck-mod-visible:not(.jp-deck-mod-layer)"
HEADING = "Bayes' theorem: why, and is k = 1 (or L1) enough?"
ANCHOR = "Bayes'-theorem:-why,-and-is-k-=-1-(or-L1)-enough?"
TALK = [
    text("# Talk", "slide"),
    *(text("## Code", "slide"), text("An aside", "skip"), new_code_cell("6 * 7")),
    text("An aside", "skip"),
    *(text("## Long\n\n" + "line\n\n" * 40, "slide"), note(1)),
    *(text("## Ask\n\n" + ANSWER, "slide"), text("An aside", "skip")),
    text("Later", "fragment"),
    text("## Move", "slide"),
    new_code_cell("from classlib import explore\nexplore.screening()"),
    text("## End", "slide"),
    *(text("paragraph\n\n" * 10, "skip") for _ in range(30)),
    text(f"## {HEADING}", "skip"),
]


@pytest.fixture(scope="module")
def lab(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("staff")
    shutil.copy(root / "lectures/03_fitting.ipynb", folder)
    made = {
        "talk": TALK,
        "links": [text(f"[There](talk.ipynb#{ANCHOR})")],
    }
    for name, cells in made.items():
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        projector.prepare(notebook)
        nbformat.write(notebook, folder / f"{name}.ipynb")
    with jupyter_lab(folder, ("classlib", "lab", "--staff")) as url:
        yield lambda name: url(f"lab/workspaces/{name}/tree/{name}.ipynb")


@pytest.mark.parametrize("name", LECTURES)
def test_every_lecture_carries_the_projector_style(root, name):
    assert projector.is_prepared(nbformat.read(root / f"lectures/{name}.ipynb", 4))


def test_a_link_to_a_heading_in_another_notebook_arrives(lab, page):
    page.goto(lab("links"))
    page.get_by_text("| Idle").wait_for()
    page.get_by_role("link", name="There").click()
    expect(page.locator(".jp-Notebook h2", has_text=HEADING)).to_be_in_viewport()


def test_a_presenters_keys(lab, page):
    def shown(words):
        return page.locator(f"{ON_SHOW} :is(h1, h2, p, pre)", has_text=words)

    def press(key, shows):
        page.keyboard.press(key)
        expect(shown(shows)).to_be_in_viewport()

    present_in_lab(page, lab("talk"), len(TALK))
    press("ArrowRight", "Code")
    expect(page.locator(ON_SHOW)).to_have_count(2)
    page.locator(f"{ON_SHOW} .cm-content:visible").click()
    page.keyboard.type(" + 1000")
    press("Shift+Enter", "1042")

    for key in "badd":
        page.keyboard.press(key)
    press("PageDown", "Long")
    assert page.locator(".jp-Cell").count() == len(TALK)
    page.mouse.move(600, 400)
    page.mouse.wheel(0, 5000)
    expect(shown("Long")).not_to_be_in_viewport()
    press("Space", "Ask")
    expect(shown("Because.")).to_be_hidden()
    press("Space", "Because.")
    press("Space", "Later")

    press("Space", "Move")
    move_slider(page, page.locator(f"{ON_SHOW} .vega-embed"))
    specificity = page.get_by_role("slider", name="specificity")
    specificity.press("ArrowRight")
    expect(specificity).to_have_value("0.971")
    press("PageDown", "End")
    press("ArrowLeft", "Move")
    press("ArrowLeft", "Later")
    expect(shown("Because.")).to_be_hidden()
    press("Home", "Talk")
    page.get_by_title("Exit Deck").click()


def test_every_slide_of_a_lecture_fits_in_lab(root, lab, page):
    cells = nbformat.read(root / "lectures/03_fitting.ipynb", 4).cells
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    present_in_lab(page, lab("03_fitting"), len(cells))
    slides = list(walk_in_lab(page))
    assert [slide for slide in slides if slide[1]] == []
    assert len(slides) == kinds.count("slide")
    shown = {index for indexes, _ in slides for index in indexes}
    assert shown == {index for index, kind in enumerate(kinds) if kind not in ("notes", "skip")}
