"""When one question goes wrong, it waits for a person and the others are kept."""

import pytest

from tests.grading.courses import Classroom, code

SWALLOW = "while True:\n    try:\n        {}\n    except BaseException:\n        pass"

# Each case: code that goes wrong, and what staff and the student are told.
CASES = {
    "endless loop": ("while True:\n    pass", "ran out of time"),
    "swallows the interrupt": (SWALLOW.format("__import__('time').sleep(9)"), "ran out of time"),
    "prints without end": ("while True:\n    print('on and on')", "ran out of time"),
    "input": ("input('Which? ')", "no keyboard"),
    "input retried": (SWALLOW.format("input()"), "keyboard input"),
    "exit": ("exit()", "SystemExit"),
    "os._exit": ("import os\nos._exit(0)", "ended the Python process"),
    "segmentation fault": ("import ctypes\nctypes.string_at(0)", "ended the Python process"),
    "killed": ("import os\nos.kill(os.getpid(), 9)", "was killed"),
    "memory without end": ("while True:\n    DATA.append(bytes(2**24))", "ran out of memory"),
}


def inside_double(source):
    return "def double(x):\n    " + source.replace("\n", "\n    ")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    config = "c.ExecutePreprocessor.timeout = 1\nc.GradingLimits.memory_mb = 200"
    room = Classroom.with_problem_set(tmp_path_factory.mktemp("runaway"), config)
    for name, (source, _) in CASES.items():
        room.submit(f"{name} in the answer", room.solved(total_answer=source))
        room.submit(f"{name} in the test", room.solved(double_answer=inside_double(source)))
    misspelt = room.solved(total_answer="total = = 169")
    room.submit("syntax error", misspelt.raised("total_answer", "SyntaxError", "invalid syntax"))
    room.submit("stub", room.solved(total_answer=room.blank()["total_answer"]["source"]))
    room.submit("crash in a scratch cell", room.solved().add(code(CASES["os._exit"][0]), below=1))
    room.submit("crashes throughout", room.solved().add(*[code(CASES["os._exit"][0])] * 12))
    room.submit("prints a lot", room.solved().add(code("print('x' * 10**7)"), below=1))
    room.grade()
    room.first_rows = room.rows()
    for name in CASES:
        room.mark(f"{name} in the answer", "total", 0)
        room.mark(f"{name} in the test", "double", 0)
    room.grade()
    return room


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("where", "points"), [("answer", "5"), ("test", "6")])
def test_only_that_question_waits(room, case, where, points):
    student = f"{case} in the {where}"
    row = room.first_rows[student]
    assert (row["status"], row["auto_score"]) == ("needs_attention", points)
    assert CASES[case][1] in row["notes"]
    marks_table = room.page(student).partition("</table>")[0]
    assert CASES[case][1] in marks_table


@pytest.mark.parametrize(
    ("student", "told"), [("syntax error", "total = = 169"), ("stub", "Not attempted")]
)
def test_an_answer_that_cannot_run_is_named(room, student, told):
    assert room.rows()[student]["score"] == "5"
    assert told in room.page(student).partition("</table>")[0]


def test_a_scratch_cell_that_crashes_costs_nothing(room):
    row = room.rows()["crash in a scratch cell"]
    assert row["score"] == "7" and "An added cell ended the Python process" in row["notes"]


def test_a_notebook_that_keeps_crashing_goes_to_a_person(room):
    row = room.rows()["crashes throughout"]
    assert (row["status"], row["score"]) == ("needs_attention", "")


@pytest.mark.parametrize("student", ["prints a lot", "prints without end in the answer"])
def test_output_is_cut_short(room, student):
    page = room.page(student)
    assert "Output truncated" in page and len(page) < 300_000
    assert room.rows()["prints a lot"]["score"] == "7"
