"""The real course's index, reading pages and downloads."""

import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from tests.assignments.copies import NAMES
from tests.lectures.running import FOLDER
from tests.site.samples import LECTURES
from tests.site.walking import move_slider, open_offline

PAGES = sorted(path.stem for path in FOLDER.glob("*.ipynb"))
SMALL_LABELS = """[...document.querySelectorAll(".slider text")].filter(text => {
  const { a, b } = text.getScreenCTM();
  return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b) < 12;
}).map(text => text.textContent)"""
WORDS_OUT_OF_SIGHT = """[...document.querySelectorAll(".result:has([data-words])")]
  .filter(box => box.querySelector("tbody tr").cells.length < 4)
  .filter(box => box.scrollWidth > box.clientWidth)
  .map(box => box.innerText.slice(0, 40))"""


def test_the_course_publishes_with_no_warning(published):
    """So no section is longer than a class, no output is an error and no link was dropped."""
    _, report = published
    assert [lecture.name for lecture in report.lectures] == LECTURES
    assert report.warnings == []


@pytest.mark.parametrize("name", ["index", *(f"lectures/{name}" for name in PAGES)])
def test_a_page_fits_a_phone_and_is_accessible(site, page, name):
    page.set_viewport_size({"width": 360, "height": 740})
    trouble = open_offline(page, site / f"{name}.html")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "Speaker note" not in page.locator("body").text_content()
    assert page.locator("img:not(.cards img)[alt='']").count() == 0
    assert page.evaluate(SMALL_LABELS) == []
    assert page.evaluate(WORDS_OUT_OF_SIGHT) == []
    for figure in page.locator(".slider").all()[:1]:
        move_slider(page, figure)
        control = figure.get_by_role("slider").first
        value = float(control.input_value()) + float(control.get_attribute("step"))
        figure.get_by_role("button", name="Raise").first.click()
        assert float(control.input_value()) == pytest.approx(value)
    assert trouble == []
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_every_link_within_the_site_arrives(site):
    pages = {
        path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in site.rglob("*.html")
    }
    links = [(path, urlsplit(a["href"])) for path, soup in pages.items() for a in soup("a")]
    local = [(path, url) for path, url in links if not url.scheme]
    assert len(local) > 100
    for path, url in local:
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        assert target.is_file(), (path.name, url.geturl())
        if url.fragment.startswith("/"):
            assert int(url.fragment[1:]) < len(pages[target]("section"))
        elif url.fragment:
            assert pages[target].find(id=unquote(url.fragment)), (path.name, url.geturl())


def test_every_lecture_and_assignment_is_offered_as_one_file(site):
    index = BeautifulSoup((site / "index.html").read_text(encoding="utf-8"), "html.parser")
    offered = {link["href"] for link in index.select('a[href$=".ipynb"]')}
    exercises = {f"exercises/{name}/{name}.ipynb" for name in NAMES}
    assert offered == exercises | {f"lectures/{name}.ipynb" for name in LECTURES}
    files = {name: (site / name).read_bytes() for name in offered}
    assert all(b"#@title" in file and b"Speaker note" not in file for file in files.values())
    with zipfile.ZipFile(site / "exercises.zip") as bundle:
        assert {name: bundle.read(name) for name in bundle.namelist()} == {
            name: files[name] for name in exercises
        }


def test_nothing_from_solutions_is_published(root, site):
    def lines(pattern):
        cells = (cell for path in root.glob(pattern) for cell in nbformat.read(path, 4).cells)
        return {line.strip() for cell in cells for line in cell.source.splitlines()}

    public = "\n".join(lines("exercises/*/*.ipynb") | lines("lectures/*.ipynb"))
    secret = {
        line for line in lines("solutions/*/*.ipynb") if len(line) > 30 and line not in public
    }
    assert len(secret) > 100
    shown = [
        BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").get_text()
        for path in site.rglob("*.html")
    ]
    shown += [
        cell.source for path in site.rglob("*.ipynb") for cell in nbformat.read(path, 4).cells
    ]
    everything = "\n".join(shown)
    assert [line for line in secret if line in everything] == []


def test_opened_from_disk_a_notebook_is_saved_and_not_shown(site, page):
    open_offline(page, site / "index.html")
    with page.expect_download() as download:
        page.get_by_label("Exercise 3").click()
    assert download.value.suggested_filename == "ex03.ipynb"
    assert download.value.path().read_bytes() == (site / "exercises/ex03/ex03.ipynb").read_bytes()


def test_a_static_host_serves_it_from_any_folder(site, page):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        statuses = []
        page.on("response", lambda response: statuses.append(response.status))
        page.goto(f"http://127.0.0.1:{host.server_port}/{site.name}/")
        page.get_by_label("Read lecture 3").click()
        move_slider(page, page.locator(".slider").first)
        with page.expect_download() as download:
            page.get_by_role("banner").get_by_text("Exercise").click()
        host.shutdown()
    assert download.value.suggested_filename == "ex03.ipynb"
    assert set(statuses) == {200}
