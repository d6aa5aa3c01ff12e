"""`classlib publish` on small courses: what it writes, what it leaves alone, what it refuses."""

import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from classlib.authoring import projector
from classlib.cli import main
from tests.handout.hosts import carried
from tests.site.samples import code, lecture, note, save, text, words

HERE = Path()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def published(name):
    return BeautifulSoup(Path("site", name).read_text(encoding="utf-8"), "html.parser")


def refusal(capsys, *options):
    assert main(["publish", *options]) == 1
    return capsys.readouterr().err


def test_each_kind_of_cell_goes_where_it_belongs():
    lecture(
        HERE,
        text("## Section", "slide"),
        text("same step", "-"),
        text("next step", "fragment"),
        note(1, "private"),
        text("**Speaker note (1 min).** type forgotten"),
        text("long aside", "skip"),
        text("### Below", "subslide"),
        code("boilerplate", {"text/plain": "42"}, tags=["hide-input"]),
    )
    assert main(["publish"]) == 0
    deck, reading = published("lectures/01_first.slides.html"), published("lectures/01_first.html")
    assert [words(slide.select(".step")) for slide in deck.select("section")] == [
        ["A lecture"],
        ["Section same step", "next step"],
        ["Below 42"],
    ]
    assert words(deck.select("aside.notes"))[1].count("Speaker note") == 2
    assert words(reading.select("main")) == [
        "Lecture 1 A lecture Section same step next step long aside Below 42 "
        "Show the code boilerplate"
    ]


def test_the_glossary_is_a_reading_page_that_every_page_links_to(capsys):
    lecture(HERE, text("## Odds", "slide"))
    save(Path("lectures/glossary.ipynb"), text("# Glossary"), text("[odds](01_first.ipynb#Odds)"))
    assert main(["publish"]) == 0 and capsys.readouterr().err == ""
    assert (
        published("lectures/glossary.html").select_one(".prose a")["href"] == "01_first.html#Odds"
    )
    assert not Path("site/lectures/glossary.slides.html").exists()
    assert published("lectures/01_first.html").select('a[href="glossary.html"]')
    assert len(published("index.html").select('a[href*="glossary"]')) == 1


def test_doubtful_lectures_are_published_with_a_warning(capsys):
    failed = code("1 / 0", {})
    failed.outputs = [nbformat.v4.new_output("error", ename="ZeroDivisionError")]
    path = lecture(HERE, note(76), text("**Speaker note (ten mins).**", "notes"), failed)
    notebook = nbformat.read(path, 4)
    notebook.metadata["classlib"] = {"outputs": "the hash of other code"}
    nbformat.write(notebook, path)
    shutil.copy(path, "lectures/01_first-Copy1.ipynb")
    assert main(["publish"]) == 0
    said = capsys.readouterr().err
    for expected in ("of 76 minutes", "(ten mins)", "Copy1.ipynb: left out", "older than"):
        assert expected in said
    assert "`1 / 0` shows a saved ZeroDivisionError" in said


def test_links_lead_to_the_site_and_never_to_solutions(root, capsys):
    shutil.copytree(root / "exercises/ex03", "exercises/ex03")
    Path("solutions").mkdir()
    lecture(
        HERE,
        text(
            "[a](02_second.ipynb#Choosing-k) [b](../exercises/ex03/ex03.ipynb) [c](../start.ipynb) "
            "[d](#Here) [e](../solutions/ex03/ex03.ipynb) ![f](../solutions/key.png) ![g](own.png)"
        ),
    )
    lecture(HERE, name="02_second")
    for path in ("solutions/key.png", "lectures/own.png"):
        Image.new("L", (1, 1)).save(path)
    main(["publish"])
    page = published("lectures/01_first.html")
    assert [link.get("href") for link in page.select(".prose a")] == [
        "02_second.html#Choosing-k",
        "../exercises/ex03/ex03.ipynb",
        "../index.html",
        "#Here",
        None,
    ]
    assert [image.get("src", "")[:14] for image in page.select("img")] == ["", "data:image/png"]
    assert "left out the link to ../solutions/ex03/ex03.ipynb" in capsys.readouterr().err


def test_code_and_outputs_stay_text():
    tag = "</script><b>bold</b> {{ 7 * 7 }}"
    slider = {"application/vnd.vegalite.v5+json": {"description": tag}}
    lecture(HERE, code(repr(tag), {"text/plain": tag}), code("slider", slider))
    main(["publish"])
    page = published("lectures/01_first.html").main
    assert not page.select("b")
    assert [page.code.get_text(), page.select_one(".printed").get_text()] == [repr(tag), tag]
    assert json.loads(page.script.string) == {"description": tag}


def test_publishing_again_replaces_only_its_own_files(root):
    shutil.copytree(root / "exercises/ex03", "exercises/ex03")
    lecture(HERE)
    withdrawn = lecture(HERE, name="02_second")
    main(["publish"])
    Path("site/CNAME").write_text("mine")
    Path("site/lectures/02_second.html").write_text("edited")
    withdrawn.unlink()
    shutil.rmtree("exercises")
    lecture(HERE, text("A new line."))
    assert main(["publish"]) == 0
    assert "A new line." in published("lectures/01_first.html").get_text()
    assert {path.name for path in Path("site").rglob("*") if path.is_file()} == {
        *(".published", "index.html", "site.css", "sliders.js"),
        *("01_first.html", "01_first.slides.html", "CNAME", "02_second.html"),
        *("01_first.ipynb", "01_first.ipynb.js"),
    }


def test_somebody_elses_index_is_not_overwritten(capsys):
    lecture(HERE)
    Path("www").mkdir()
    Path("www/index.html").write_text("my home page")
    assert "index.html was not written by" in refusal(capsys, "--to", "www")
    assert [path.read_text() for path in Path("www").iterdir()] == ["my home page"]


@pytest.mark.parametrize("target", [".", "..", "lectures", "solutions/site"])
def test_the_site_is_kept_apart_from_the_course(capsys, target):
    lecture(HERE)
    assert "holds the course's own files" in refusal(capsys, "--to", target)


def test_only_the_released_notebook_and_its_data_are_downloads(root):
    lecture(HERE)
    shutil.copytree(root / "exercises/ex03", "exercises/ex03")
    Path("exercises/ex03/more").mkdir()
    for name in ("data.csv", "more/b.csv", "ex03-Copy1.ipynb", "ex03.ipynb.bak", ".hidden"):
        Path("exercises/ex03", name).write_text("x")
    Path("exercises/ex03/key.py").symlink_to(root / "solutions/ex03/ex03.ipynb")
    main(["publish"])
    assert zipfile.ZipFile("site/exercises.zip").namelist() == ["exercises/ex03/ex03.ipynb"]
    names = carried(nbformat.read("site/exercises/ex03/ex03.ipynb", 4)).namelist()
    assert [name.partition("carried/data/")[2] for name in names if "carried/data/" in name] == [
        *("data.csv", "more/b.csv")
    ]


@pytest.mark.parametrize("how", ["copied from solutions", "answered", "worked in a new cell"])
def test_an_assignment_with_answers_in_it_is_refused(root, capsys, how):
    lecture(HERE)
    origin = "solutions" if how == "copied from solutions" else "exercises"
    cells = nbformat.read(root / origin / "ex03/ex03.ipynb", 4).cells
    if how == "answered":
        next(cell for cell in cells if cell.source.endswith("pass")).source += "\nk = 7"
    if how == "worked in a new cell":
        cells.append(code("best_k", {"text/plain": "7"}))
    save(Path("exercises/ex03/ex03.ipynb"), *cells)
    assert "ex03.ipynb holds answers" in refusal(capsys)
    assert not Path("site").exists()


@pytest.mark.parametrize(
    "content",
    [b"", b"<<<<<<< HEAD", b"[]", b"{}", b'{"nbformat": 4}', b"\xff\xfe{", b"[" * 100_000],
    ids=lambda content: repr(content[:15]),
)
def test_a_broken_notebook_is_named(capsys, content):
    lecture(HERE).write_bytes(content)
    assert "01_first.ipynb is not a readable notebook" in refusal(capsys)


def test_other_faults_name_the_file_and_the_next_step(capsys):
    assert "classlib init" in refusal(capsys)
    lecture(HERE, text(r"$\frca{1}{2}$"))
    assert r"01_first.ipynb: cannot typeset $\frca{1}{2}$" in refusal(capsys)
    lecture(HERE, nbformat.v4.new_code_cell("1 + 1"))
    assert "01_first.ipynb has no saved outputs. Run `classlib build" in refusal(capsys)


def test_a_folder_made_by_init_publishes_the_same_site_without_notes(site, monkeypatch):
    main(["init", "work"])
    monkeypatch.chdir("work")
    assert main(["publish"]) == 0

    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*.*")}

    ours, theirs = contents(Path("site")), contents(site)
    assert ours.keys() == theirs.keys()
    assert {name.name.partition(".")[2] for name in ours if ours[name] != theirs[name]} == {
        "slides.html"
    }
    assert not [
        name for name in ours if b"Speaker note" in ours[name].replace(b"Speaker notes", b"")
    ]


def test_preparing_for_the_projector_mends_slide_types_once():
    cells = [text("a", "subslide"), text("b", "-"), text("**Speaker note (1 min).**"), note(1)]
    notebook = nbformat.v4.new_notebook(cells=cells)
    assert not projector.is_prepared(notebook)
    projector.prepare(notebook)
    assert projector.is_prepared(notebook)
    kinds = [cell.metadata.slideshow.slide_type for cell in notebook.cells]
    assert kinds == ["slide", "", "notes", "notes"]
    notebook.cells[3].update(source="Now for all to see.")
    notebook.cells[3].metadata.slideshow.slide_type = "slide"
    projector.prepare(notebook)
    assert ["jupyterlab-deck" in cell.metadata for cell in notebook.cells] == [0, 0, 1, 0]
