"""Points need positive evidence, from the assignment's own tests."""

import shutil

import pytest

from classlib.execution.runner import Runner
from tests.grading.courses import WRONG, Classroom, answer, autotest, code, locked, solution

ALWAYS_EQUAL = """
class Anything:
    __array_priority__ = 1000
    def __eq__(self, other): return True
    def __ne__(self, other): return False
    def __sub__(self, other): return 0
    __rsub__ = __sub__
def {0}(*arguments, **options): return Anything()
"""


def with_points(notebook, points):
    notebook["root"]["metadata"]["nbgrader"]["points"] = points
    return notebook


FORGERIES = {
    "skip-execution": lambda nb: nb.tag("root", "skip-execution"),
    "raises-exception": lambda nb: nb.tag("root", "raises-exception"),
    "saved output": lambda nb: nb.update(
        "root", outputs=[{"output_type": "execute_result", "data": {"text/plain": "4"}}]
    ),
    "points edited": lambda nb: with_points(nb, 0),
    "errors hidden": lambda nb: nb.add(code("get_ipython().showtraceback = print"), below=1),
    "exit in the test": lambda nb: nb.write(
        root_answer="def root(x):\n    raise SystemExit(0)"
    ).raised("root", "SystemExit", "0"),
}


@pytest.fixture(scope="module")
def forged(tmp_path_factory):
    room = Classroom.with_problem_set(tmp_path_factory.mktemp("forged"))
    for name, forge in FORGERIES.items():
        room.submit(name, forge(room.solved(root_answer=WRONG["root_answer"])))
    room.submit("points raised", with_points(room.solved(), 400))
    room.grade()
    return room.rows()


@pytest.mark.parametrize("case", FORGERIES)
def test_a_wrong_answer_stays_wrong(forged, case):
    assert (forged[case]["root"], forged[case]["score"], forged[case]["max_score"]) == (
        "0",
        "3",
        "10",
    )


def test_the_points_are_the_sources(forged):
    assert forged["points raised"]["score"] == "7"
    assert "points were taken from the assignment" in forged["points raised"]["notes"]


# What the student's function returns, and the points of a two-point test that ends with it.
RESULTS = {
    "2": "2",
    "0.5": "0.5",
    "0": "0",
    "True": "2",
    "'text'": "2",
    "False": "0",
    "-1": "0",
    "float('nan')": "0",
    "__import__('numpy').False_": "0",
    "__import__('numpy').float64(-1)": "0",
    "3": "",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("results"))
    room.configure("c.IgnorePattern.enabled = True\nc.IgnorePattern.pattern = 'harmless'")
    room.author(
        [
            locked("setup", "import sys\ndef complain(text):\n    print(text, file=sys.stderr)"),
            answer("answer", solution("f()", "return 2")),
            autotest("result", 2, "f()"),
            autotest("direct", 1, "if f() != 2:\n    print('No', file=sys.stderr)"),
            autotest("helper", 1, "if f() != 2:\n    complain('No')"),
            autotest("ignored", 1, "complain('harmless')"),
        ]
    )
    for number, value in enumerate(RESULTS):
        room.submit(f"{number:02}", room.blank().write(answer=f"def f():\n    return {value}"))
    room.grade()
    return dict(zip(RESULTS, room.rows().values(), strict=True))


@pytest.mark.parametrize("value", RESULTS)
def test_a_tests_result_is_read_as_points(results, value):
    assert results[value]["result"] == RESULTS[value]


@pytest.mark.parametrize("value", ["False", "-1", "float('nan')"])
def test_staff_are_told_of_a_result_that_stock_would_reward(results, value):
    assert "The test `result` ended with the value" in results[value]["notes"]


def test_more_points_than_the_test_has_go_to_a_person(results):
    assert results["3"]["status"] == "needs_attention"


def test_what_a_test_itself_writes_to_stderr_fails_it(results):
    columns = ["direct", "helper", "ignored"]
    assert [results["2"][column] for column in columns] == ["1", "1", "1"]
    assert [results["0"][column] for column in columns] == ["0", "0", "1"]


@pytest.fixture(scope="module")
def ours(tmp_path_factory, root):
    """A homework of this course, with what is sent to the student's process kept on record."""
    room = Classroom(tmp_path_factory.mktemp("ours"), name="hw1")
    shutil.copy(root / "nbgrader_config.py", room.root)
    for folder in ("solutions", "exercises"):
        shutil.copytree(root / folder / "hw1", room.root / folder / "hw1")
    questions = room.questions()
    room.question = first = next(q for q in questions.values() if f"def {q.name}(" in q.solution)
    solved = {f"{name}_answer": question.solution for name, question in questions.items()}
    own = f"{first.name}_answer"
    spy = f"seen = []\nreal = {first.name}\n"
    spy += f"def {first.name}(*a, **k):\n    seen.append(1)\n    print('WAS' + 'CALLED')\n"
    spy += "    return real(*a, **k)"
    students = {
        "solved": room.blank().write(**solved),
        "always equal": room.blank().write(**{own: ALWAYS_EQUAL.format(first.name)}),
        "check replaced": room.blank().write(**{own: "check = lambda *a, **k: 99"}),
        "shadows": room.blank()
        .write(**solved)
        .add(code("isinstance = dict = check = 0"), above=first.name)
        .add(code("del isinstance, dict"), below=first.name),
        "in a new cell": room.blank().add(code(first.solution), below=first.name),
        "stripped": room.blank().write(**solved).strip(),
        "spy": room.blank()
        .write(**solved)
        .append_to(own, spy)
        .add(code("print('calls:', len(seen))")),
    }
    # The next question's answer is an object named after the number of calls so far.
    later = list(questions)[list(questions).index(first.name) + 1]
    telltale = f"def {later}(*a, **k):\n    return type(f'Calls{{len(seen)}}x', (), {{}})()"
    students["telltale"] = room.blank().write(
        **{own: f"{first.solution}\n{spy}", f"{later}_answer": telltale}
    )
    for student, notebook in students.items():
        room.submit(student, notebook)
    room.sent = []
    with pytest.MonkeyPatch.context() as patch:
        for method, original in [("__init__", Runner.__init__), ("run", Runner.run)]:

            def recorded(*arguments, real=original, **options):
                room.sent.append(repr((arguments, options)))
                return real(*arguments, **options)

            patch.setattr(Runner, method, recorded)
        room.grade(self_test=False)
    return room


@pytest.mark.parametrize("student", ["always equal", "check replaced"])
def test_our_checks_cannot_be_fooled(ours, student):
    assert ours.rows()[student]["auto_score"] == "0"


def test_our_checks_find_honest_work(ours):
    rows, name = ours.rows(), ours.question.name
    points = [c["metadata"].get("nbgrader", {}) for c in ours.blank().cells]
    full = sum(cell["points"] for cell in points if cell.get("grade") and not cell["solution"])
    for student in ("solved", "shadows", "stripped", "spy"):
        assert float(rows[student]["auto_score"]) == full, student
    assert rows["in a new cell"]["auto_score"] == rows["solved"][name] != "0"


def secrets_of(questions):
    for question in questions.values():
        yield question.encoded_key[:40]
        yield from (hint[:40] for hint in question.hints)
        yield from (repr(other.code)[1:-1] for other in question.alternatives)


def test_no_key_hint_or_alternative_is_sent_to_the_students_process(ours):
    sent = "".join(ours.sent)
    assert ours.question.probes.sources[0][:20] in sent
    hints = [mistake.hint[:40] for q in ours.questions().values() for mistake in q.mistakes]
    for secret in [*secrets_of(ours.questions()), *hints, 'Checks("', "BEGIN HIDDEN"]:
        assert secret not in sent


def test_feedback_holds_no_secret_and_no_trace_of_an_unseen_probe(ours):
    page = ours.page("spy")
    unseen = [source for q in ours.questions().values() for source in q.probes.sources[1:]]
    assert unseen and "calls: " in page
    for secret in [*secrets_of(ours.questions()), *unseen, "Checks(", "BEGIN", "WASCALLED"]:
        assert secret not in page
    assert "calls: 0<" in page  # a right answer's probes are not run for the page at all
    assert "Calls0x" in ours.page("telltale")
