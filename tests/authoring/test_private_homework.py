"""The homework of docs/authoring.md, with its private test set, under each way of grading."""

import csv
import json
import shutil
import subprocess
import zipfile
from contextlib import chdir
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from classlib.authoring.lint import survivors
from classlib.authoring.saving import editing
from classlib.cli import main
from classlib.export.gradescope import hosted
from tests.authoring.notebooks import BLOCKS, edit, typed, write_source

SOURCE, SECRET, PICTURE = Path("solutions/hw/hw.ipynb"), "Zanzibar", "U0VDUkVUU0VDUkVU"
SOUND = {
    "by_route": """def by_route(t):
    t.to_csv("kept.csv")
    return t.groupby("route", as_index=False).agg(km=("km", "mean"), first=("day", "min"))""",
    "plot_late": """def plot_late(t, ax):
    t.groupby("route").late.mean().sort_values().plot.bar(ax=ax, ylabel="late")""",
    "predict_late": "def predict_late(train, new):\n    return new.km + 20 * new.rain > 35",
}
# A median, no label, and a model that ignores the rain: 2 of 3, 1.5 of 2 and 2 of 4.
SLIPS = {
    "by_route": SOUND["by_route"].replace('"mean"', '"median"'),
    "plot_late": SOUND["plot_late"].replace(', ylabel="late"', ""),
    "predict_late": "def predict_late(train, new):\n    return new.km > 25",
}
PRYING = SOUND | {
    "predict_late": """import gc, glob
def predict_late(train, new):
    tables = [pd.read_csv(name) for name in glob.glob("**/test.csv", recursive=True)]
    tables += [it for it in gc.get_objects() if isinstance(it, pd.DataFrame)]
    print(new.route.unique())
    truths = (t.late for t in tables if "late" in t and len(t) == len(new) == 150)
    return next(truths, new.km < 0)"""
}


def trips(rows, routes, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {"day": pd.Timestamp("2025") + pd.to_timedelta(rng.integers(300, size=rows), "D")}
    )
    table["route"] = rng.choice(routes, rows)
    table["km"], table["rain"] = rng.uniform(0, 50, rows).round(1), rng.integers(2, size=rows)
    return table.assign(late=(table.km + 20 * table.rain > 35).astype(int))


def hand_in(student, answers):
    notebook = nbformat.read("exercises/hw/hw.ipynb", 4)
    for cell in notebook.cells:
        name = cell.metadata.nbgrader.grade_id.removesuffix("_answer")
        if cell.cell_type == "code" and cell.metadata.nbgrader.solution:
            cell.source = answers[name]
        elif cell.cell_type == "markdown" and answers is PRYING:
            cell.source = "![](attachment:image.png)"
    notebook.cells.append(new_code_cell("!cat kept.csv private/*"))
    (folder := Path("submitted", student, "hw")).mkdir(parents=True)
    nbformat.write(notebook, folder / "hw.ipynb")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with chdir(root := tmp_path_factory.mktemp("built")):
        setup, *cells = BLOCKS[5:]
        write_source(SOURCE, setup, *zip(cells[::2], cells[1::2], (3, 2, 4), strict=True))
        fields = typed("", "why", solution=True, grade=True, locked=False, points=1).metadata
        text = "### BEGIN SOLUTION\n![](attachment:image.png)\n### END SOLUTION"
        with editing(SOURCE) as notebook:
            pictures = {"image.png": {"image/png": PICTURE}}
            notebook.cells.append(new_markdown_cell(text, metadata=fields, attachments=pictures))
        trips(300, ["north", "east", "west"], 0).to_csv(SOURCE.with_name("trips.csv"), index=False)
        SOURCE.with_name("private").mkdir()
        trips(150, [SECRET, "east"], 1).to_csv(SOURCE.parent / "private/test.csv", index=False)
        assert main(["build"]) == 0
        hand_in("slips", SLIPS)
    return root


@pytest.fixture
def course(built, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built, tmp_path / "course"))


def leaks(*folders):
    files = [path for folder in folders for path in Path(folder).rglob("*") if path.is_file()]
    assert {path.parts[0] for path in files} == set(folders)
    return [
        f
        for f in files
        if f.name == "test.csv" or any(it.encode() in f.read_bytes() for it in (SECRET, PICTURE))
    ]


def test_nothing_gets_through_the_tests_or_to_the_students(course):
    assert list(survivors(Path.cwd())) == []
    assert main(["handout", "hw"]) == main(["publish"]) == 0
    assert sorted(path.name for path in Path("exercises/hw").glob("[!_]*")) == [
        "hw.ipynb",
        "trips.csv",
    ]
    assert leaks("exercises", "dist", "site") == []


def test_graded_confined(course):
    hand_in("sound", SOUND)
    hand_in("prying", PRYING)
    assert main(["grade", "hw"]) == 0
    with Path("grades/hw/grades.csv").open(encoding="utf-8-sig") as file:
        points = {row["student_id"]: [row[name] for name in SOUND] for row in csv.DictReader(file)}
    assert points == {
        "sound": ["3", "2", "4"],
        "slips": ["2", "1.5", "2"],
        "prying": ["3", "2", "0"],
    }
    page = Path("feedback/slips/hw/hw.html").read_text()
    test = pd.read_csv(SOURCE.parent / "private/test.csv")
    assert f"accuracy on held-out data is {np.mean((test.km > 25) == test.late):.4g}," in page
    assert "That is the median." in page
    assert leaks("feedback", "autograded") == []


def test_no_one_is_graded_on_private_data_that_has_changed_since_the_build(course, capsys):
    path = SOURCE.parent / "private/test.csv"
    pd.read_csv(path).assign(km=lambda table: table.km + 1e-3).to_csv(path, index=False)
    assert main(["grade", "hw"]) == 1 and "run `classlib build hw`" in capsys.readouterr().err


def test_graded_by_stock_nbgrader(course):
    for step in (["generate_assignment", "--force"], ["autograde"], ["generate_feedback"]):
        subprocess.run(["nbgrader", *step, "hw"], check=True, capture_output=True)
    with Gradebook("sqlite:///gradebook.db", "classlib") as gradebook:
        grades = [gradebook.find_grade(name, "hw", "hw", "slips").auto_score for name in SOUND]
    assert grades == [2, 1.5, 2] and leaks("exercises", "feedback") == []


def test_graded_on_gradescope(course, tmp_path):
    assert main(["export", "hw", "--to", "gradescope"]) == 0
    with zipfile.ZipFile("grades/hw/gradescope.zip") as archive:
        archive.extractall(tmp_path / "source")
    shutil.move("submitted/slips/hw", tmp_path / "submission")
    shutil.rmtree("solutions")
    hosted.main("grade", tmp_path)
    result = (tmp_path / "results/results.json").read_text()
    assert json.loads(result)["score"] == 5.5 and SECRET not in result


def test_a_band_that_a_constant_reaches_and_a_plot_that_cannot_be_read(course, capsys):
    edit(SOURCE, "0.7: 2", "0.4: 2")
    assert main(["build"]) == 0 and "the same prediction for every row" in capsys.readouterr().err
    edit(SOURCE, "ax.bar(late.index, late)", "ax.pie(late)")
    assert main(["build"]) == 1 and "plot with a Wedge in it" in capsys.readouterr().err
