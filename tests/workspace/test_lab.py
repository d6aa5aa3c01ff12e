"""A student's first minutes, in a real browser."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browsing import jupyter_lab

expect.set_options(timeout=90_000)

ANSWER = (
    "def logistic_risks(X_train, y_train, X_new): return LogisticRegression({})"
    ".fit(X_train, y_train).predict_proba(X_new)[:, 1]"
)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    with jupyter_lab(folder, ["classlib", "lab"]) as url:
        yield folder, url


def menu(page, title, item):
    page.locator(".lm-MenuBar-itemLabel", has_text=title).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def test_from_the_start_page_to_a_right_answer(lab, page):
    folder, url = lab
    page.set_viewport_size({"width": 1280, "height": 4200})  # Lab draws only the cells in view
    page.goto(url())
    page.get_by_role("link", name="k-NN and logistic regression in scikit-learn").click()
    notebook = page.get_by_role("tabpanel", name="ex03.ipynb")
    expect(notebook.get_by_role("heading", name="Exercise 3")).to_be_visible()
    # The status bar may still be speaking of the start page's kernel.
    expect(notebook.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")).to_be_visible()
    expect(page.get_by_text("Jupyter news")).to_have_count(0)

    menu(page, "Run", "Run All Cells")
    expect(notebook.get_by_text("This cell runs once these checks have passed")).to_be_visible()
    verdicts = notebook.locator(".jp-OutputArea").get_by_role("status")
    expect(verdicts).to_contain_text(["Not attempted"] * 5)
    expect(notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

    editor = notebook.locator(".jp-CodeCell .cm-content", has_text="def logistic_risks")
    for options, verdict in [
        ("max_iter=5000", "Known mistake. Close, but your risks are those of a penalised fit"),
        ("C=np.inf, max_iter=5000", "Right."),
    ]:
        editor.click()
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(ANSWER.format(options))
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(verdicts.nth(1)).to_contain_text(verdict)

    page.keyboard.press("a")
    page.keyboard.press("Enter")
    page.keyboard.insert_text("1 / 0")
    notebook.get_by_text("Validate", exact=True).click()
    dialog = page.locator(".jp-Dialog")
    expect(dialog).to_contain_text("There is no answer for `split` yet")
    expect(dialog).to_contain_text("ZeroDivisionError")
    expect(dialog).not_to_contain_text("logistic_risks")
    expect(dialog).not_to_contain_text("Traceback")
    saved = nbformat.read(folder / "work/exercises/ex03/ex03.ipynb", 4)
    assert ANSWER.format("C=np.inf, max_iter=5000") in [cell.source for cell in saved.cells]
    assert [path.name for path in folder.iterdir()] == ["work"]
    assert not (folder / "work/gradebook.db").exists()
