"""Handed-out notebooks in a fresh environment with Colab's versions, and back to the grader."""

import csv
import re
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from classlib.site import assets
from tests.assignments.copies import solutions, student_copy
from tests.handout import hosts
from tests.handout.hosts import ON_COLAB, as_colab_saves, faults, handed_out, outputs, verdicts


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    return hosts.Host(tmp_path_factory.mktemp("colab"), "3.13", hosts.COLAB)


@pytest.fixture(scope="module")
def runs(host):
    """The same exercise first on a machine that is not Colab's, then on Colab."""
    elsewhere = handed_out("ex05")
    del elsewhere.cells[3:]
    host.run(elsewhere)
    before = host.versions()
    exercise = handed_out("ex05")
    exercise.cells.append(new_code_cell('check.hint("survivors")'))
    return elsewhere, before, host.run(exercise, ON_COLAB)


def test_elsewhere_it_installs_nothing_and_gives_the_one_command(runs):
    elsewhere, before, _ = runs
    assert hosts.COLAB.items() <= before.items() and "classlib" not in before
    for error in outputs(elsewhere):  # of the folded cell, and of the next one that is run anyway
        (message,) = error.traceback
        assert "has 1.6.1" in message and message.endswith('%pip install "scikit-learn>=1.8"')
    assert len(outputs(elsewhere)) == 2


def test_on_colab_only_scikit_learn_is_replaced_and_the_checks_work(host, runs):
    _, before, exercise = runs
    after = host.versions()
    assert [name for name in before if after[name] != before[name]] == ["scikit-learn"]
    assert faults(exercise) == [] and len(verdicts(exercise)) >= 4
    assert "Hint 1 of" in outputs(exercise)[-1].data["text/plain"]


def test_the_grader_takes_it_back_and_runs_none_of_the_code_that_it_carries(runs, course):
    def tampered(notebook):
        """Its carried code would break every answer."""
        cell = next(cell for cell in notebook.cells if cell.source.startswith("#@title"))
        cell.source = cell.source.replace("def _set_up", "import numpy\ndel numpy.array\ndef _x")
        return notebook

    saved = nbformat.writes(runs[2])
    copies = {
        "solved": nbformat.reads(saved, 4),
        "tampered": tampered(nbformat.reads(saved, 4)),
    }
    full = sum(c.metadata.get("nbgrader", {}).get("points", 0) for c in runs[2].cells)
    rows = graded(course, "ex05", copies)
    assert [(status, float(score)) for status, score, _ in rows.values()] == [("graded", full)] * 2


def test_a_homework_is_graded_as_its_plain_copy_is_even_with_no_metadata(course):
    copies = {}
    for name, make in {"one": handed_out, "plain": lambda n: student_copy(n, solutions(n))}.items():
        copies[name], copies[f"{name}-bare"] = make("hw2"), make("hw2")
        for cell in copies[f"{name}-bare"].cells:
            cell.metadata = {}
    rows = graded(course, "hw2", copies)
    assert rows["one"] == rows["plain"] and rows["one-bare"] == rows["plain-bare"]
    assert rows["one"][0] == "graded" and float(rows["one"][1]) > 30


def graded(course, name, copies):
    """Each student's status, score and notes."""
    for student, notebook in copies.items():
        (folder := course / "submitted" / student / name).mkdir(parents=True)
        (folder / f"{name}.ipynb").write_text(as_colab_saves(notebook))
    subprocess.run(["classlib", "grade", name], cwd=course, check=True, capture_output=True)
    with (course / f"grades/{name}/grades.csv").open(encoding="utf-8-sig") as sheet:
        rows = csv.DictReader(sheet)
        return {row["student_id"]: (row["status"], row["score"], row["notes"]) for row in rows}


def test_a_lecture_runs_and_its_slider_is_a_picture_until_its_scripts_arrive(host, runs, page):
    lecture = host.run(handed_out("07_bayes"), ON_COLAB)
    assert faults(lecture) == []
    shown = [output.data for output in outputs(lecture) if "data" in output]
    html = next(data["text/html"] for data in shown if any("vegalite" in kind for kind in data))
    page.context.set_offline(True)
    page.set_content(html)
    assert page.locator("img").evaluate("img => img.naturalWidth") > 1000

    # Our own copy of Vega stands in for the three on the web.
    page.route(re.compile("/npm/vega"), lambda route: route.fulfill(body=script(route.request.url)))
    page.set_content(html)
    page.get_by_role("slider", name="specificity").fill("0.5")
    expect(page.locator("svg.marks")).to_contain_text("specificity 50%")
    expect(page.locator("img")).to_have_count(0)


def script(url):
    return assets.vega().encode("ascii", "backslashreplace") if "embed" in url else b""
