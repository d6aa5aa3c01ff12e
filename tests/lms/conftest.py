import shutil

import pytest

from classlib.intake.intake import take_in
from tests.grading.courses import Classroom
from tests.lms.homework import build_homework
from tests.lms.making import bare_course, write, zipped


@pytest.fixture
def bare(tmp_path):
    return bare_course(tmp_path / "course")


@pytest.fixture
def take(bare, tmp_path):
    """Take in a zip of `files` and a roster's text, either of which may be left out."""

    def take(files=None, roster=None, student=None):
        download = files and zipped(tmp_path / "submissions.zip", files)
        listed = roster and write(tmp_path / "class.csv", roster)
        return take_in(bare, "hw1", download, listed, student)

    return take


@pytest.fixture(scope="session")
def built_homework(root, tmp_path_factory):
    return build_homework(tmp_path_factory.mktemp("built") / "course", root)


@pytest.fixture
def room(built_homework, tmp_path):
    return Classroom(shutil.copytree(built_homework.root, tmp_path / "course"), name="hw1")
