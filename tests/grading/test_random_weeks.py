"""Random weeks of a teaching fellow, against a plain model of what each student should get.

Everything is real but the running of notebooks, which is done once beforehand.
"""

import csv
import itertools
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import MagicMock

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from classlib.assignment.load import load_assignment
from classlib.grading import batch, selftest
from classlib.grading.gradebook.rows import Gradebook
from classlib.grading.records import load_results
from classlib.grading.store import Store
from classlib.grading.submission import mark_submission
from classlib.lms.export import export
from classlib.lms.intake.intake import take_in
from tests.grading.courses import WRONG, Classroom, zipped

WEEKS = int(os.environ.get("EXAMPLES", "8"))
STUDENTS = ("101", "102")
# A written answer, and the automatic points of the rest.
WORK = list(itertools.product(["Signs cancel.", "I do not know."], [7, 3]))
students, kills = st.sampled_from(STUDENTS), st.sampled_from([None, None, None, *range(1, 12, 2)])


class Killed(BaseException):
    pass


@dataclass
class Student:
    """The model. It knows nothing of how classlib keeps marks."""

    work: tuple = WORK[0]
    graded: tuple | None = None
    mark: tuple | None = None  # the points, and the written answer that they were given for
    ruling: tuple | None = None  # the score, and the work that it was given for
    may_be_asked: bool = False  # a mark was given between a kill and the next full run
    in_lms: str = ""
    lms_is_a_persons: bool = False
    known_to_be_a_persons: bool = False
    may_be_kept: bool = False

    @property
    def due(self):
        if self.ruling:
            return self.ruling[0] if self.ruling[1] == self.work else None
        return self.work[1] + self.mark[0] if self.mark and self.mark[1] == self.work[0] else None


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A course, each possible notebook, and what a real run finds in it."""
    room = Classroom.with_problem_set(tmp_path_factory.mktemp("weeks"))
    assignment, notebooks, found = load_assignment(room.course, "ps", remember=True), {}, {}
    with selftest.start_runner(room.course, assignment, confined=True) as runner:
        for why, points in WORK:
            wrong = {"root_answer": WRONG["root_answer"]} if points == 3 else {}
            notebooks[why, points] = content = bytes(room.solved(why=why, **wrong))
            (folder := runner.folder()).joinpath("ps.ipynb").write_bytes(content)
            found[content] = mark_submission(folder, assignment, runner)
    return room, notebooks, found


def test_each_student_gets_what_the_model_says_and_no_persons_mark_is_undone(prepared, monkeypatch):
    template, notebooks, found = prepared
    writes_left = [None]

    def run_before(folder, *_):
        [path] = folder.glob("*.ipynb")
        result = found[path.read_bytes()]
        return replace(result, outcome=replace(result.outcome, files={"ps": path.name}))

    def mortal(write):
        def counted(*arguments):
            if writes_left[0] is not None:
                writes_left[0] -= 1
                if writes_left[0] < 0:
                    raise Killed
            return write(*arguments)

        return counted

    monkeypatch.setattr(batch, "mark_submission", run_before)
    monkeypatch.setattr(selftest, "start_runner", MagicMock())
    for owner, method in [(Store, "save"), (Gradebook, "save"), (Path, "replace")]:
        monkeypatch.setattr(owner, method, mortal(getattr(owner, method)))

    class Week(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.folder = tempfile.TemporaryDirectory()
            self.room = Classroom(shutil.copytree(template.root, Path(self.folder.name, "course")))
            self.course, self.sheet = self.room.course, self.room.root / "grades/ps/canvas.csv"
            self.model, self.numbers = {s: Student() for s in STUDENTS}, itertools.count(1)
            self.rosters, self.was_killed = [], False
            for student in STUDENTS:
                self.resubmit(student, WORK[0], then_grade=False)
            take_in(self.course, "ps", None, self.roster(None))
            self.grade(None)
            self.mark("101", 2)

        def teardown(self):
            self.folder.cleanup()

        def command(self, run, kill):
            """Run it, or kill it at its `kill`th write. Returns whether it finished."""
            writes_left[0], finished = kill, False
            with suppress(Killed):
                run()
                finished = True
            writes_left[0] = None
            self.was_killed |= not finished
            for result in load_results(self.course, "ps").students:
                student = self.model[result.id]
                assert result.score in (None, student.due)
                if student.graded == student.work and not student.may_be_asked:
                    assert result.score == student.due
            return finished

        def roster(self, age):
            """A fresh download, or one of the earlier ones."""
            self.rosters.append({s: (m.in_lms, m.lms_is_a_persons) for s, m in self.model.items()})
            cells = self.rosters[-1 if age is None else age % len(self.rosters)]
            rows = "".join(f"Simulated {s},{s},Monday,{cells[s][0]}\n" for s in STUDENTS)
            path = self.room.root / "gradebook.csv"
            path.write_text(f"Student,ID,Section,ps (71)\nPoints Possible,,,20\n{rows}")
            self.shown = cells
            return path

        @rule(kill=kills)
        def grade(self, kill):
            def run():
                self.room.grade(self_test=False)
                for student in self.model.values():
                    student.graded = student.work
                self.was_killed = False

            for student in self.model.values():
                student.graded = student.graded if student.graded == student.work else None
            self.command(run, kill)

        @rule(student=students, work=st.sampled_from(WORK), then_grade=st.booleans())
        def resubmit(self, student, work, then_grade):
            number = next(self.numbers)
            name = f"simulated{student}_{student}_{number}_ps-{number}.ipynb"
            (download := self.room.root / "in.zip").write_bytes(zipped({name: notebooks[work]}))
            take_in(self.course, "ps", download, None)
            self.model[student].work, self.model[student].graded = work, None
            if then_grade:
                self.grade(None)

        @rule(student=students, points=st.sampled_from([0, 1, 2]))
        def mark(self, student, points):
            with suppress(FileNotFoundError):  # Formgrader has nothing to show
                seen = self.room.autograded(student).cells[-1].source
                self.room.mark(student, "why", points)
                self.model[student].mark = points, seen
                self.model[student].may_be_asked |= self.was_killed

        @rule(student=students, score=st.sampled_from([None, 5.5, 6.5]))
        def override(self, student, score):
            model = self.model[student]
            if model.graded == model.work:
                model.ruling = score and (score, model.work, next(self.numbers))
                rulings = {s: m.ruling for s, m in self.model.items() if m.ruling}
                self.room.override(*(f"{s},,{r[0]},ruling {r[2]}" for s, r in rulings.items()))

        @rule(student=students, value=st.sampled_from(["1.25", "A-", "EX"]))
        def change_in_the_lms(self, student, value):
            self.model[student].in_lms, self.model[student].lms_is_a_persons = value, True

        @rule(age=st.sampled_from([None, None, "none", 0, 1, 2]), upload=st.booleans(), kill=kills)
        def export(self, age, upload, kill):
            roster = None if age == "none" else self.roster(age)
            finished = self.command(lambda: export(self.course, "ps", "canvas", roster), kill)
            for student, (cell, is_a_persons) in self.shown.items() if roster else ():
                model = self.model[student]
                model.known_to_be_a_persons |= is_a_persons and finished
                model.may_be_kept |= is_a_persons or cell not in ("", model.in_lms)
            if not finished:
                return
            with self.sheet.open() as file:
                sent = {row[1]: row[3] for row in list(csv.reader(file))[2:]}
            for student, model in self.model.items():
                due = model.due is not None and f"{2 * model.due:g}"
                assert sent.get(student, due) == due
                assert not (student in sent and model.known_to_be_a_persons)
                if due and model.graded == model.work and not model.lms_is_a_persons:
                    is_there = sent.get(student, model.in_lms) == due
                    assert is_there or model.may_be_kept or model.may_be_asked
                if upload and student in sent:
                    model.in_lms = sent[student]

    options = settings(
        max_examples=WEEKS, stateful_step_count=25, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(Week, settings=options)
