import shutil

import pytest

from tests.grading.courses import WRONG, Classroom
from tests.marking.rooms import PICTURE, SOURCE, Marker, png, served


@pytest.fixture(scope="session")
def graded(tmp_path_factory):
    room = Classroom.with_problem_set(tmp_path_factory.mktemp("marking"))
    room.author(SOURCE)
    drawn = room.solved(why="Since $(-a)^2 = a^2$: ![](attachment:a.png) ![](figures/b.png)")
    drawn.update("why", attachments={"a.png": {"image/png": PICTURE}})
    elsewhere = "import not_here\ndef root(x):\n    return not_here.sqrt(x)"
    for student, work in {
        "ann": room.solved(why="Signs cancel.", root_answer=WRONG["root_answer"]),
        "bob": room.solved(why="I do not know."),
        "cat": room.solved(why="I do not know.\n"),
        "dan": {"ps.ipynb": drawn, "figures/b.png": png((50, 20))},
        "eve": {"ps.pdf": b"%PDF-1.7"},
        "fay": room.solved(why="Two minus signs cancel.", root_answer=elsewhere),
        "gus": {"a.ipynb": room.solved(), "b.ipynb": room.solved(**WRONG)},
    }.items():
        room.submit(student, work)
    room.grade()
    return room


@pytest.fixture
def room(graded, tmp_path):
    return Classroom(shutil.copytree(graded.root, tmp_path / "course"))


@pytest.fixture
def visit(browser):
    """Open a page as a marker. No script on it may fail."""
    markers = []

    def opened(address, name=None):
        markers.append(Marker(browser, address, name))
        return markers[-1]

    yield opened
    for marker in markers:
        marker.context.close()
    assert [error for marker in markers for error in marker.errors] == []


@pytest.fixture
def address(room):
    with served(room) as (lasting, _):
        yield lasting
