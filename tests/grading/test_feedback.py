"""What goes back to a student: their marks and their notebook, and nothing that is hidden."""

import base64
import json
import re
from contextlib import chdir

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback

from classlib.assignment.load import load_assignment
from classlib.reports.feedback import Feedback
from tests.grading.courses import WRONG, Classroom, code

SCRIPT = "<script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">"
# From the hidden tests and the solutions. A picture's text is left out of the search.
SECRETS = ["4321", "8642", "9 + 16", "HIDDEN", "model answer", "Like signs"]

NOSY = {
    "prints": "def double(x):\n    print('got', x)\n    return 2 * x",
    "raises": "def double(x):\n    if x > 9:\n        raise ValueError(x)\n    return 2 * x",
    "fails": "def double(x):\n    return min(2 * x, 9)",
    "traces": "import traceback\ndef double(x):\n    traceback.print_stack()\n    return 2 * x",
    "names": "def double(x):\n    if x < 9: return 2 * x\n    raise type(f'E{x}', (OSError,), {})",
}
# An answer, and a later cell that would show what the hidden test did.
STASHES = {
    "list": ("seen = []\ndef double(x):\n    seen.append(x)\n    return 2 * x", "seen"),
    "file": ("def double(x):\n    print(x, file=open('log', 'a'))\n    return 2 * x", "!cat log"),
    "memo": (
        "def double(x, memo={}):\n    memo[x] = 2 * x\n    return memo[x]",
        "double.__defaults__",
    ),
    "alias": ("box = []\ndef double(x):\n    b = box\n    b += [x]\n    return 2 * x", "box"),
    "history": ("def double(x):\n    return 2 * x", "print(In)"),
    "next test": (
        "def double(x):\n    global last\n    last = x\n    return 2 * x",
        "def root(x):\n    raise ValueError(last)",
    ),
}


def submit_nosy(room):
    for name, source in NOSY.items():
        room.submit(name, room.solved(double_answer=source))


def leaks(text):
    text = re.sub(r'base64,[^"]*|"image/png": "[^"]*|<!--.*?-->|(?s:<style.*?</style>)', "", text)
    return [secret for secret in SECRETS if secret in re.sub(r"<[^>]*>", "", text)]


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom.with_problem_set(tmp_path_factory.mktemp("feedback"))
    submit_nosy(room)
    for name, (source, later) in STASHES.items():
        room.submit(name, room.solved(double_answer=source).add(code(later), above="root"))
    rich = room.solved(
        root_answer=WRONG["root_answer"],
        total_answer="total = 1 / 0",
        why=f"Since $(-a)^2 = a^2$ and `a<b`.\n\n{SCRIPT}\n\n![Far](https://example.invalid/a.png)",
    ).add(
        code("import pandas as pd\ntable = pd.DataFrame({'n': DATA})\ntable.plot()\ntable"),
        code(f"from IPython.display import HTML\nprint({SCRIPT!r})\nHTML({SCRIPT!r})"),
        below="setup",
    )
    room.submit(
        "rich",
        rich.delete("double").raised("total_answer", "ZeroDivisionError", "division by zero"),
    )
    room.grade()
    room.mark("next test", "root", 0)
    room.mark("rich", "why", 2, comment=f"Nearly. {SCRIPT}")
    room.results = room.grade().results
    return room


@pytest.mark.parametrize("student", [*NOSY, *STASHES, "rich"])
def test_nothing_hidden_is_shown(room, student):
    [result] = [one for one in room.results.students if one.id == student]
    [notebook] = Feedback(room.course, load_assignment(room.course, "ps")).notebooks(result)
    assert (leaks(room.page(student)), leaks(notebook)) == ([], [])
    assert leaks(json.dumps(room.autograded(student)))


def test_a_hidden_failure_is_explained_by_the_students_own_line(room):
    assert "In a hidden test: Your line <code>raise ValueError(x)</code>" in room.page("raises")
    assert "A hidden test failed." in room.page("fails")
    assert ">[2, 0]<" in room.page("list") and room.rows()["list"]["score"] == "7"


def test_the_returned_notebook_is_their_own_with_cells_on_top(room):
    [result] = [one for one in room.results.students if one.id == "rich"]
    [text] = Feedback(room.course, load_assignment(room.course, "ps")).notebooks(result)
    returned, own = (
        nbformat.reads(text, 4),
        nbformat.read(room.root / "submitted/rich/ps/ps.ipynb", 4),
    )
    nbformat.validate(returned)
    assert returned.cells[-len(own.cells) :] == own.cells
    assert "3 out of 10" in returned.cells[0].source
    assert "Nearly. &lt;script>" in returned.cells[1].source


def test_the_page_works_offline_in_a_browser(room, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((room.root / "feedback/rich/ps/ps.html").as_uri())
    assert len(requests) == 1 and page.title() == "Feedback on ps for rich"
    rows = [" ".join(row.split()) for row in page.locator(".marks tbody tr").all_inner_texts()]
    assert [row.translate(str.maketrans("‘’“”", "''\"\"")) for row in rows] == [
        "Question 1: Doubling 1 / 1 Right.",
        "Question 2: Adding 0 / 2 Error. Your line total = 1 / 0 raised ZeroDivisionError: "
        "division by zero.",
        "Question 3: Roots 0 / 4 Wrong. The test assert root(9) == 3 raised AssertionError.",
        f"Question 4: In words 2 / 3 Marked by staff. Comment from staff: Nearly. {SCRIPT}",
    ]
    assert "Missing cells were restored: double" in page.inner_text("main")
    assert page.locator("math").count() == 1 and page.locator(".output table").count() == 1
    figure = page.locator(".output img").get_attribute("src")
    assert base64.b64decode(figure.partition(",")[2]).startswith(b"\x89PNG")
    assert Axe().run(page).response["violations"] == []


def stock(converter, room):
    course = room.course
    course.directory.assignment_id = "ps"
    with chdir(room.root):
        converter(coursedir=course.directory, config=course.config, force=True).start()


@pytest.mark.parametrize("grader", ["classlib", "nbgrader"])
def test_our_settings_make_stock_feedback_hide_the_same(tmp_path, root, grader):
    room = Classroom.with_problem_set(tmp_path)
    room.submit("a", room.solved(double_answer=NOSY["raises"].replace("if", "print(x)\n    if")))
    if grader == "classlib":
        room.grade()
    else:
        stock(GenerateAssignment, room)
        stock(Autograde, room)
    stock(GenerateFeedback, room)
    assert leaks(room.page("a"))
    room.configure((root / "nbgrader_config.py").read_text())
    stock(GenerateFeedback, room)
    assert leaks(room.page("a")) == [] and "Score: 6.0 / 10.0" in room.page("a")
