"""Honest work in a damaged notebook gets the marks that it earned, and each repair is named."""

import html

import nbformat
import pytest

from tests.grading.courses import (
    RIGHT,
    WRONG,
    Classroom,
    answer,
    autotest,
    code,
    locked,
    prose,
    zipped,
)

DOUBLE, TOTAL, ROOT = RIGHT.values()
NO_TOTAL = {"total_answer": "# YOUR CODE HERE\nraise NotImplementedError()"}
NO_DOUBLE = {
    "double_answer": "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
}


def with_metadata(notebook, **fields):
    notebook.document.update(fields)
    return notebook


# Each case: what is done to a solved copy, the points that it then earns, and words of its note.
CASES = {
    "undamaged": (lambda nb: nb, 7, ""),
    "undamaged and partly wrong": (lambda nb: nb.write(total_answer=WRONG["total_answer"]), 5, ""),
    "answer pasted twice": (lambda nb: nb.paste("double_answer"), 7, "pasted twice"),
    "test pasted twice": (lambda nb: nb.paste("root"), 7, "pasted twice"),
    "set-up pasted twice": (lambda nb: nb.paste("setup", below="double"), 7, "pasted twice"),
    "pasted answer that adds up": (
        lambda nb: nb.write(total_answer="total = globals().get('total', 0) + 169").paste(6),
        7,
        "counted once",
    ),
    "stub pasted below the answer": (
        lambda nb: nb.add(answer("double_answer", NO_DOUBLE["double_answer"]), above="double"),
        7,
        "untouched copy",
    ),
    "first try kept above the answer": (
        lambda nb: nb.add(answer("root_answer", WRONG["root_answer"]), above="root_answer"),
        7,
        "ran in order",
    ),
    "answer split between statements": (lambda nb: nb.split("total_answer", 1), 7, "ran in order"),
    "answer split inside a function": (lambda nb: nb.split("root_answer", 2), 7, "back together"),
    "test split": (lambda nb: nb.split("double", 1), 7, "back together"),
    "test split inside a statement": (lambda nb: nb.split("total", 1), 7, "back together"),
    "test between the halves": (
        lambda nb: nb.split(6, 1).move("total", above=7),
        7,
        "ran in order",
    ),
    "test deleted": (lambda nb: nb.delete("total"), 7, "Missing cells were restored: `total`"),
    "test deleted under a wrong answer": (
        lambda nb: nb.write(**WRONG).delete("root"),
        0,
        "Missing",
    ),
    "set-up deleted": (lambda nb: nb.delete("setup"), 7, "restored: `setup`"),
    "answer deleted": (lambda nb: nb.delete("root_answer"), 3, "restored: `root_answer`"),
    "test edited": (
        lambda nb: nb.write(root_answer=WRONG["root_answer"], root="assert True"),
        3,
        "Edited tests or locked cells were restored: `root`",
    ),
    "test edited to hold the answer": (
        lambda nb: nb.write(total_answer="total = 1", total="total = 169"),
        5,
        "restored",
    ),
    "set-up edited": (lambda nb: nb.write(setup="DATA = [1]"), 7, "restored: `setup`"),
    "set-up added to": (lambda nb: nb.append_to("setup", "DATA.clear()"), 7, "locked cell"),
    "import added to set-up": (
        lambda nb: nb.append_to("setup", "import cmath").write(
            root_answer="def root(x):\n    return cmath.sqrt(x).real"
        ),
        7,
        "locked cell",
    ),
    "import added inside set-up": (
        lambda nb: nb.write(
            setup=nb["setup"]["source"].replace("import math", "import math, cmath"),
            root_answer="def root(x):\n    return cmath.sqrt(x).real",
        ),
        7,
        "restored",
    ),
    "test made markdown": (lambda nb: nb.retype("root", "markdown"), 7, "wrong type"),
    "set-up made markdown": (lambda nb: nb.retype("setup", "markdown"), 7, "wrong type"),
    "answer made raw": (lambda nb: nb.retype("root_answer", "raw"), 7, "wrong type"),
    "test above its answer": (lambda nb: nb.move("root", above="root_answer"), 7, "Moved"),
    "set-up moved to the end": (lambda nb: nb.move("setup", above="why"), 7, "Moved"),
    "answer moved to the top": (lambda nb: nb.move("total_answer", above=0), 7, "Moved"),
    "new cell below the stub": (
        lambda nb: nb.write(**NO_TOTAL).add(code(TOTAL), above="total"),
        7,
        "",
    ),
    "new cell below the test": (
        lambda nb: nb.write(**NO_DOUBLE).add(code(DOUBLE), below="double"),
        7,
        "below its test",
    ),
    "new cells below the test": (
        lambda nb: nb.write(**NO_TOTAL).add(code("total = 9"), code("total += 160"), below="total"),
        7,
        "below its test",
    ),
    "new cell at the end": (lambda nb: nb.write(**NO_TOTAL).add(code(TOTAL)), 7, "below its test"),
    "new cell above the stub": (
        lambda nb: nb.write(**NO_DOUBLE).add(code(DOUBLE), above="double_answer"),
        7,
        "outside its own cell",
    ),
    "wrong answer in a new cell": (
        lambda nb: nb.write(**NO_DOUBLE).add(code(WRONG["double_answer"]), below="double"),
        6,
        "below its test",
    ),
    "answer typed into the test": (
        lambda nb: nb.write(**NO_TOTAL, total=f"{TOTAL}\n{nb['total']['source']}"),
        7,
        "locked cell",
    ),
    "experiment below a right answer": (
        lambda nb: nb.add(code(WRONG["double_answer"]), below="double"),
        7,
        "",
    ),
    "merged into the answer": (lambda nb: nb.merge("root_answer"), 7, "Merged"),
    "merged into the test": (lambda nb: nb.merge("root_answer", keep_lower=True), 7, "locked cell"),
    "wrong and merged": (
        lambda nb: nb.write(**WRONG).merge("total_answer", True),
        0,
        "locked cell",
    ),
    "merged into the prompt": (lambda nb: nb.merge(8), 7, ""),
    "two questions merged": (lambda nb: nb.merge(3).merge(3).merge(3).merge(3), 7, "Merged"),
    "metadata stripped": (lambda nb: nb.strip(ids=False), 7, "lost their nbgrader metadata"),
    "ids stripped": (lambda nb: nb.strip(metadata=False), 7, ""),
    "both stripped": (lambda nb: nb.write(**NO_TOTAL).strip(), 5, "lost their nbgrader metadata"),
    "stripped with an edited set-up": (
        lambda nb: nb.write(setup=nb["setup"]["source"].replace("int(n)", "-int(n)")).strip(),
        7,
        "restored",
    ),
    "cells from another assignment": (
        lambda nb: nb.add(
            locked("their_setup", "DATA = [0, 1]"),
            answer("their_answer", "def half(x):\n    return x / 2"),
            autotest("their_test", 50, "assert half(2) == 1"),
            below="double",
        ),
        7,
        "not part of this assignment",
    ),
    "renamed copy": (lambda nb: {"ps (1).ipynb": nb}, 7, "ps (1).ipynb was graded as ps.ipynb"),
    "renamed final": (lambda nb: {"PS_final.ipynb": nb}, 7, "was graded as"),
    "renamed json": (lambda nb: {"ps.ipynb.json": nb}, 7, "was graded as"),
    "in a subfolder": (lambda nb: {"homework/ps/ps.ipynb": nb}, 7, "was graded as"),
    "in a zip": (
        lambda nb: {"work.zip": zipped({"ps/ps.ipynb": nb, "__MACOSX/ps/._ps.ipynb": b"\0\5"})},
        7,
        "work.zip/ps/ps.ipynb",
    ),
    "beside clutter": (
        lambda nb: {
            "ps.ipynb": bytes(nb),
            "__MACOSX/._ps.ipynb": b"\0\5",
            ".ipynb_checkpoints/ps-checkpoint.ipynb": nb.write(**WRONG),
        },
        7,
        "",
    ),
    "beside an identical copy": (lambda nb: {"ps.ipynb": nb, "ps (1).ipynb": nb}, 7, ""),
    "with its own data file": (lambda nb: {"ps.ipynb": nb, "data.txt": b"1 1"}, 7, ""),
    "BOM": (lambda nb: b"\xef\xbb\xbf" + bytes(nb), 7, "byte-order mark"),
    "CRLF": (
        lambda nb: bytes(nb).replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n"),
        7,
        "Windows line endings",
    ),
    "another kernel": (
        lambda nb: with_metadata(nb, metadata={"kernelspec": {"name": "conda-env-mine"}}),
        7,
        "another kernel",
    ),
    "older format": (lambda nb: with_metadata(nb.strip(metadata=False), nbformat_minor=2), 7, ""),
    "metadata of odd shapes": (lambda nb: nb.update("root", metadata=[1], id=7, outputs=3), 7, ""),
    "warning during a test": (
        lambda nb: nb.write(
            root_answer="import warnings\ndef root(x):\n    warnings.warn('old')\n    return x**0.5"
        ),
        7,
        "",
    ),
    "progress bar during a test": (
        lambda nb: nb.write(
            root_answer="import sys\ndef root(x):\n    sys.stderr.write('50%')\n    return x**0.5"
        ),
        7,
        "",
    ),
    "scratch cell that fails": (lambda nb: nb.add(code("1 / 0"), code("def ("), below=1), 7, ""),
    "magics and commands": (
        lambda nb: nb.add(code("%matplotlib inline\n!pip install no-such-thing"), below=1).write(
            total_answer=f"%%time\n{TOTAL}"
        ),
        7,
        "",
    ),
    "a library that the answer does not need": (
        lambda nb: nb.write(total_answer=f"import absent_lib\n{TOTAL}"),
        7,
        "",
    ),
    "data read from the student's own disk": (
        lambda nb: nb.write(
            total_answer=TOTAL.replace("DATA", r"map(int, open(r'C:\ps\Data.txt').read().split())")
        ),
        7,
        "",
    ),
    "change of directory": (lambda nb: nb.add(code("import os\nos.chdir('..')"), above=1), 7, ""),
}

# Each can be read in two ways that earn different points for the named question.
TWO_READINGS = {
    "redone below its test": (
        lambda nb: nb.write(root_answer=WRONG["root_answer"]).add(code(ROOT), below="root"),
        "root",
    ),
    "helper below its test": (
        lambda nb: nb.write(root_answer="def root(x):\n    return helper(x)").add(
            code("helper = math.sqrt"), below="root"
        ),
        "root",
    ),
    "moved above an answer that needs it": (
        lambda nb: nb.write(total_answer="total = round(root(169**2))").move(9, above=5),
        "total",
    ),
    "undone by another assignment's cell": (
        lambda nb: nb.add(answer("their_answer", "total = 0"), above="total"),
        "total",
    ),
    "undone below an error": (lambda nb: nb.add(code("1 / 0\ntotal = 0"), above="total"), "total"),
    "wrong here, and right in the saved test": (
        lambda nb: nb.write(root_answer=WRONG["root_answer"]).update("root", execution_count=9),
        "root",
    ),
    "needs a library that it installs": (
        lambda nb: nb.write(total_answer="%pip install absent-lib\nfrom absent_lib import total"),
        "total",
    ),
}

WRITTEN = {
    "in its cell": lambda nb: nb.write(why="Signs cancel."),
    "under the stub": lambda nb: nb.add(prose("Signs cancel."), below="why"),
    "above the stub": lambda nb: nb.add(prose("Signs cancel."), above="why"),
    "in a code cell": lambda nb: nb.add(code("Signs cancel."), below="why"),
    "in the prompt": lambda nb: nb.append_to(11, "\nSigns cancel."),
    "split": lambda nb: nb.write(why="First,\nSigns cancel.").split("why", 1),
    "stripped": lambda nb: nb.write(why="Signs cancel.").strip(),
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom.with_problem_set(tmp_path_factory.mktemp("damaged"))
    for name, (damage, *_) in (CASES | TWO_READINGS).items():
        room.submit(name, damage(room.solved()))
    for name, write in WRITTEN.items():
        room.submit(f"written {name}", write(room.solved()))
    room.before = {
        path: path.read_bytes() for path in room.root.glob("submitted/**/*.*") if path.is_file()
    }
    room.grade()
    return room


@pytest.mark.parametrize("case", CASES)
def test_it_gets_the_marks_that_it_earned(room, case):
    _, points, note = CASES[case]
    row = room.rows()[case]
    assert (row["status"], row["score"]) == ("graded", str(points)), row["notes"]
    assert note in row["notes"]
    page = html.unescape(room.page(case)).replace("<code>", "`").replace("</code>", "`")
    assert (note in page) == (case not in ("BOM", "CRLF"))  # students need not hear of these
    nbformat.validate(room.autograded(case))


@pytest.mark.parametrize("case", [case for case in CASES if case.startswith("undamaged")])
def test_an_undamaged_notebook_has_no_notes(room, case):
    assert room.rows()[case]["notes"] == ""


@pytest.mark.parametrize("case", TWO_READINGS)
def test_two_readings_are_left_to_a_person(room, case):
    question, row = TWO_READINGS[case][1], room.rows()[case]
    assert (row["status"], row["score"], row[question]) == ("needs_attention", "", "")
    assert row["notes"].startswith(f"`{question}`") and "overrides.csv" in row["notes"]
    assert row["double"] == "1"


@pytest.mark.parametrize("case", WRITTEN)
def test_a_written_answer_is_shown_in_its_cell(room, case):
    row = room.rows()[f"written {case}"]
    assert (row["status"], row["auto_score"], row["score"]) == ("needs_marking", "7", "")
    cells = room.autograded(f"written {case}").cells
    [shown] = [c for c in cells if c.metadata.get("nbgrader", {}).get("grade_id") == "why"]
    assert "Signs cancel." in shown.source and "YOUR ANSWER HERE" not in shown.source


def test_no_submitted_file_is_changed(room):
    assert len(room.before) > len(CASES)
    assert all(path.read_bytes() == content for path, content in room.before.items())
