"""Gradescope's folders, laid out under a temporary one, and its two scripts run in them."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from classlib.assignment.load import load_assignment
from classlib.errors import CourseError
from classlib.execution.limits import MB
from classlib.export.gradescope import hosted
from classlib.grading.reasons import Cause, Reason
from classlib.grading.results import Mark, Status, StudentResult
from tests.grading.courses import Classroom
from tests.lms.homework import UPSIDE_DOWN, command, hand_in
from tests.lms.making import write

VERSION = "{}.{}".format(*sys.version_info)
# The new environment borrows these tests' libraries, so that pip has nothing to fetch.
PYTHON = f"""#!/bin/sh
"{sys.executable}" "$@" --without-pip
echo "{sysconfig.get_path("purelib")}" > venv/lib/python{VERSION}/site-packages/borrowed.pth
"""
PRYING = """\
def half(n):
    import contextlib
    with contextlib.suppress(OSError):
        open({root!r} + "/results/planted.json", "w").close()
    try:
        open({root!r} + "/source/course/source/hw1/hw1.ipynb").close()
    except OSError:
        return n / 2
"""


@pytest.fixture(scope="module")
def autograder(built_homework, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosted")
    room = Classroom(shutil.copytree(built_homework.root, folder / "course"), name="hw1")
    command(room, "export", "hw1", "--to", "gradescope")
    root = folder / "autograder"
    with zipfile.ZipFile(room.root / "grades/hw1/gradescope.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    shutil.rmtree(room.root)
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(mode)
    (root / "results").mkdir()
    for name, script in {f"python{VERSION}": PYTHON, "apt-get": "#!/bin/sh\nexit 1\n"}.items():
        write(folder / "bin" / name, script).chmod(0o755)
    env = {"PATH": f"{folder / 'bin'}:{os.defpath}", "HOME": str(folder), "PIP_NO_INDEX": "1"}
    subprocess.run(["bash", root / "source/setup.sh"], env=env, cwd=folder, check=True)
    return root


def submit(root, name, content):
    shutil.rmtree(root / "submission", ignore_errors=True)
    write(root / "submission" / name, content)
    env = {"PATH": os.defpath, "HOME": str(root.parent)}
    subprocess.run([root / "run_autograder"], env=env, cwd=root, check=True)
    return json.loads((root / "results/results.json").read_text())


def test_marks_are_hidden_until_published_and_the_source_is_out_of_reach(autograder, room):
    work = hand_in(room, UPSIDE_DOWN, PRYING.format(root=str(autograder)))
    result = submit(autograder, "HW1 final.ipynb", work)
    read, odds, half = result["tests"]
    assert (result["score"], result["visibility"]) == (1, "after_published")
    assert (read["visibility"], "score" in read) == ("visible", False)
    assert [(t["name"], t["score"], t["max_score"], t["status"]) for t in (odds, half)] == [
        ("odds", 0, 6, "failed"),
        ("half", 1, 1, "passed"),
    ]
    assert odds["visibility"] == half["visibility"] == "after_published"
    assert "Those are the odds against." in odds["output"]
    assert [path.name for path in (autograder / "results").iterdir()] == ["results.json"]


def test_a_file_that_cannot_be_graded_is_reported_at_once(autograder, room):
    result = submit(autograder, "hw1.ipynb", hand_in(room)[:500])
    assert result["visibility"] == "visible"
    assert "NOT GRADED" in result["output"] and "cut off" in result["output"]
    assert "overrides.csv" not in result["output"]


def test_a_doubt_reaches_staff_and_tells_the_student_nothing_early():
    marks = (
        Mark(None, "wrong", question="odds", max_points=6),
        Mark(1, "right", question="half", max_points=1),
    )
    doubt = "`odds`: it earns 0 as it stands, but 6 if the cell is moved."
    reason = Reason(Cause.OTHER_READING, "0 as it stands, but 6 if the cell is moved", "", "odds")
    student = StudentResult("s", "", Status.NEEDS_ATTENTION, 7, holds=(reason,), marks=marks)
    tests = hosted.results_json(student, set(), "after_published")["tests"]
    assert [(t["name"], t["visibility"]) for t in tests] == [
        ("NEEDS ATTENTION", "hidden"),
        ("Your notebook was read", "visible"),
        ("odds", "after_published"),
        ("half", "after_published"),
    ]
    assert (tests[0]["output"], tests[2]["output"][:10]) == (doubt, "NOT GRADED")


def test_a_host_that_cannot_separate_the_student_grades_no_one(autograder, monkeypatch):
    monkeypatch.setattr(hosted, "can_confine", lambda: False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(CourseError, match="no Landlock"):
        hosted.main("grade", autograder)


def test_an_exercise_shows_its_results_at_once(course):
    command(Classroom(course), "export", "ex02", "--to", "gradescope")
    with zipfile.ZipFile(course / "grades/ex02/gradescope.zip") as archive:
        assert json.loads(archive.read("settings.json"))["visibility"] == "visible"
        assert not [name for name in archive.namelist() if "hw1" in name]


@pytest.mark.parametrize(
    ("container", "asked", "allowed"),
    [("max", None, 384), (768 * MB, 4096, 384), (6144 * MB, None, 2048), (2**63 - 4096, 999, 999)],
)
def test_a_submission_gets_no_more_memory_than_the_container_can_spare(
    room, monkeypatch, container, asked, allowed
):
    monkeypatch.setattr(hosted, "_CONTAINER_SIZE", [write(room.root / "size", f"{container}\n")])
    room.configure(f"c.GradingLimits.memory_mb = {asked}" * bool(asked))
    assignment = hosted._within_container(room.course, load_assignment(room.course, "hw1"))
    assert assignment.limits.memory == allowed * MB
