"""Random weeks of a teaching fellow, against a plain model of what each student should get.

The notebooks are run once beforehand, and no page is rendered. All else is real.
"""

import csv
import itertools
import os
import random
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from classlib.assignment.load import load_assignment
from classlib.export import export
from classlib.export.feedback import Returned
from classlib.grading import batch, records, selftest
from classlib.grading.events import ManualMark, of_kind
from classlib.grading.gradebook.rows import Gradebook
from classlib.grading.store import Store
from classlib.grading.submission import mark_submission
from classlib.intake.intake import take_in
from classlib.marking.actions import EditRubric, UndoMark
from classlib.marking.session import MarkingSession
from classlib.reports.feedback import publish
from tests.grading.courses import WRONG, Classroom, zipped
from tests.marking.rooms import SOURCE, WHY, give, stamp

WEEKS, STEPS = int(os.environ.get("EXAMPLES", "4")), 90
STUDENTS = ("101", "102", "103", "104")
HANDS_IN = STUDENTS[:3]
# A written answer, and the automatic points of the rest.
WORK = list(itertools.product(["Signs cancel.", "I do not know."], [7, 3]))
HOW_OFTEN = {"grade": 4, "export": 6, "mark": 6, "resubmit": 3, "override": 2, "change_in_lms": 1}
HOW_OFTEN |= {"regroup": 2, "tick": 6, "tick_offline": 3, "merge": 3, "undo": 2, "reweight": 1}


class Killed(BaseException):
    pass


@dataclass(eq=False)
class Mark:
    answer: str  # that it was given for
    typed: float = 0
    ticked: tuple | None = None  # places in `weights`, the rubric's own list of points
    weights: list | None = None

    @property
    def points(self):
        return self.typed if self.ticked is None else sum(self.weights[n] for n in self.ticked)


@dataclass
class Student:
    """The model. It knows nothing of how classlib keeps marks."""

    work: tuple | None = None
    holder: "Student | None" = None  # the member of their group whose work counts
    is_graded: bool = False
    marks: tuple = ()  # those that stand
    before: tuple = ()  # the id of the last mark if it can be undone, and those that it replaced
    ruling: tuple | None = None  # the score, the work that it was given for, and a reason
    may_be_asked: bool = False  # the mark was given between a kill and the next full run
    in_lms: str = ""
    shown_a_persons: bool = False  # a roster has shown a mark that a person set
    may_be_kept: bool = False  # a roster may have shown one, or a mark that has since been replaced

    @property
    def due(self):
        if self.ruling:
            return self.ruling[0] if self.ruling[1] == (self.holder or self).work else None
        if self.holder:
            return self.holder.due
        values = {mark.points for mark in self.marks}
        ticked = {mark.ticked for mark in self.marks if mark.ticked is not None}
        is_current = any(mark.answer == self.work[0] for mark in self.marks)
        return (
            self.work[1] + values.pop() if len(values) == 1 >= len(ticked) and is_current else None
        )

    @property
    def can_be_marked(self):
        return self.work and self.is_graded and not self.holder

    @property
    def is_settled(self):
        own = self.holder or self
        return own.is_graded and not own.may_be_asked


def is_a_persons(cell):
    return cell in ("1.25", "A-")


class Week:
    def __init__(self, room, notebooks, chance):
        self.room, self.course, self.notebooks, self.chance = room, room.course, notebooks, chance
        self.model, self.numbers = {s: Student() for s in STUDENTS}, itertools.count(1)
        self.rosters, self.was_killed, self.writes_left = [], False, None
        self.weights, self.files, self.unsent = [2, 1], [], []

    def write(self):
        """Called before each write to the store, the gradebook or a file."""
        if self.writes_left is not None:
            self.writes_left -= 1
            if self.writes_left < 0:
                raise Killed

    def command(self, run):
        """Run it, or now and then kill it at one of its writes. Returns whether it finished."""
        self.writes_left = self.chance.randrange(9) if self.chance.random() < 0.25 else None
        finished = False
        with suppress(Killed):
            run()
            finished = True
        self.writes_left, self.was_killed = None, self.was_killed or not finished
        for result in records.load_results(self.course, "ps").everyone:
            student = self.model[result.id]
            assert result.score == student.due or (result.score is None and not student.is_settled)
        return finished

    def roster(self, is_fresh=True):
        self.rosters.append({student: model.in_lms for student, model in self.model.items()})
        cells = self.rosters[-1] if is_fresh else self.chance.choice(self.rosters)
        rows = "".join(f"Simulated {s},{s},Monday,{cells[s]}\n" for s in STUDENTS)
        path = self.room.root / "gradebook.csv"
        path.write_text(f"Student,ID,Section,ps (71)\nPoints Possible,,,20\n{rows}")
        return path, cells

    def grade(self, _):
        def run():
            self.room.grade(self_test=False)
            self.was_killed = False
            for student in self.model.values():
                student.is_graded |= not student.holder

        return self.command(run)

    def regroup(self, student):
        """Put the last student, who never hands in, in a group, and perhaps one who does."""
        partners = {STUDENTS[-1], self.chance.choice(STUDENTS)} - {student}
        partners = partners if student in HANDS_IN else set()
        for one, model in self.model.items():
            if model.ruling and (one in partners or model.holder):
                self.override(one, scores=[None])  # it was given for other work
        for one, model in self.model.items():
            model.holder = self.model[student] if one in partners else None
        rows = "".join(f"A,{one},\n" for one in sorted(partners))
        text = f"group,student_id,counts\nA,{student},yes\n{rows}"
        (self.room.root / "grades/ps/groups.csv").write_text(text)

    def resubmit(self, student):
        if student not in HANDS_IN:
            return
        number = next(self.numbers)
        work = self.chance.choice([*WORK, *filter(None, [self.model[student].work] * 3)])
        name = f"simulated{student}_{student}_{number}_ps-{number}.ipynb"
        (download := self.room.root / "in.zip").write_bytes(zipped({name: self.notebooks[work]}))
        take_in(self.course, "ps", download, None)
        self.model[student].work, self.model[student].is_graded = work, False

    def mark(self, student):
        with suppress(FileNotFoundError):  # Formgrader has nothing to show
            seen = self.room.autograded(student).cells[-1].source
            model, points = self.model[student], self.chance.choice([1, 2])
            with self.room.gradebook() as book:
                grade = book.find_grade("why", "ps", "ps", student)
                if (grade.manual_score, grade.needs_manual_grade) == (points, False):
                    return  # it says so already
            self.room.mark(student, "why", points)
            model.marks, model.before = (Mark(seen, points),), ()
            model.may_be_asked = self.was_killed

    def save(self, *actions):
        """As the page does: it sends them again until it hears that they are saved."""
        self.writes_left = self.chance.randrange(4)
        with suppress(Killed):
            self.session.save(actions)
        self.writes_left = None
        assert not self.session.save(actions).refused
        self.command(lambda: None)

    def ticking(self, student):
        """A mark by the rubric, as an action and for the model, with the marks that it replaces."""
        session, model = self.session, self.model[student]
        session.refresh()
        places = self.chance.choice([(), (0,), (1,), (0, 1)])
        follows = len(of_kind(ManualMark, session.records.store.about(student)))
        action = give(session, student, *(place + 1 for place in places), follows=follows)
        return action, Mark(model.work[0], ticked=places, weights=self.weights), model.marks

    def tick(self, student):
        if (model := self.model[student]).can_be_marked:
            action, mark, replaced = self.ticking(student)
            model.marks, model.before = (mark,), (action.id, replaced)
            self.save(action)

    def tick_offline(self, student):
        if self.model[student].can_be_marked:
            self.unsent.append(self.ticking(student))
            self.model[student].before = ()

    def merge(self, _):
        if self.unsent:
            action, mark, seen = self.unsent.pop(self.chance.randrange(len(self.unsent)))
            model = self.model[action.student]
            model.marks, model.before = (*(m for m in model.marks if m not in seen), mark), ()
            self.files.append(action)
        self.save(*self.chance.sample(self.files, len(self.files)))

    def undo(self, student):
        if (model := self.model[student]).before:
            (id_, model.marks), model.before = model.before, ()
            self.save(UndoMark(student, WHY, id_, **stamp()))

    def reweight(self, _):
        self.weights[0] = self.chance.choice([0.5, 1, 2])
        item = self.session.records.rubrics[WHY][0]
        self.save(EditRubric(WHY, item.id, points=self.weights[0], **stamp()))

    def override(self, student, scores=(None, None, 5.5, 6.5)):
        model, score = self.model[student], self.chance.choice(scores)
        if (own := model.holder or model).is_graded or score is None:
            model.ruling = score and (score, own.work, f"ruling {next(self.numbers)}")
            rulings = {s: m.ruling for s, m in self.model.items() if m.ruling}
            self.room.override(*(f"{s},,{r[0]},{r[2]}" for s, r in rulings.items()))

    def change_in_lms(self, student):
        self.model[student].in_lms = self.chance.choice(["1.25", "A-"])

    def export(self, student):
        age = self.chance.choice(["fresh", "fresh", "old", "none"])
        path, cells = (None, {}) if age == "none" else self.roster(age == "fresh")
        for one, cell in cells.items():
            model = self.model[one]
            model.may_be_kept |= is_a_persons(cell) or cell not in ("", model.in_lms)
        wish = [student] * (age == "fresh" and self.chance.random() < 0.5)
        if not self.command(lambda: export.export(self.course, "ps", "canvas", path, None, wish)):
            for one in wish:  # the wish may or may not have been recorded
                self.model[one].shown_a_persons = False
            return
        with (self.room.root / "grades/ps/canvas.csv").open() as file:
            sent = {row[1]: row[3] for row in list(csv.reader(file))[2:]}
        is_uploaded = self.chance.random() < 0.6
        for one, model in self.model.items():
            model.shown_a_persons |= is_a_persons(cells.get(one))
            due = model.due is not None and f"{2 * model.due:g}"
            assert sent.get(one, due) == due
            if one in wish and one in sent:
                model.shown_a_persons = model.may_be_kept = False
                model.in_lms = sent[one]
            assert not (one in sent and model.shown_a_persons)
            if due and model.is_settled and not (model.may_be_kept or is_a_persons(model.in_lms)):
                assert sent.get(one, model.in_lms) == due
            model.in_lms = sent.get(one, model.in_lms) if is_uploaded else model.in_lms


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A course, each possible notebook, and what a real run finds in it."""
    room = Classroom.with_problem_set(tmp_path_factory.mktemp("weeks"))
    room.author(SOURCE)
    assignment, notebooks, found = load_assignment(room.course, "ps"), {}, {}
    with selftest.start_runner(room.course, assignment, confined=True) as runner:
        for why, points in WORK:
            wrong = {"root_answer": WRONG["root_answer"]} if points == 3 else {}
            notebooks[why, points] = content = bytes(room.solved(why=why, **wrong))
            (folder := runner.folder()).joinpath("ps.ipynb").write_bytes(content)
            found[content] = mark_submission(folder, assignment, runner)
    return room, assignment, notebooks, found


@pytest.mark.parametrize("seed", range(WEEKS))
def test_each_student_gets_their_due_and_no_persons_mark_is_undone(
    prepared, tmp_path, monkeypatch, seed
):
    template, assignment, notebooks, found = prepared
    chance = random.Random(seed)
    week = Week(Classroom(shutil.copytree(template.root, tmp_path / "course")), notebooks, chance)

    def as_run_before(folder, *_):
        [path] = folder.glob("*.ipynb")
        result = found[path.read_bytes()]
        return replace(result, outcome=replace(result.outcome, files={"ps": path.name}))

    monkeypatch.setattr(batch, "mark_submission", as_run_before)
    monkeypatch.setattr(selftest, "start_runner", MagicMock())
    monkeypatch.setattr(records, "load_assignment", lambda *_, **__: assignment)
    monkeypatch.setattr(publish, "render_page", lambda *_: "")
    monkeypatch.setattr(export, "write_report", lambda *_: None)
    monkeypatch.setattr(export, "write_feedback", lambda *_: Returned())
    for owner, name in [(Store, "save"), (Gradebook, "save"), (Path, "replace")]:
        write = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, f=write: week.write() or f(*given))

    for student in STUDENTS:
        week.resubmit(student)
    take_in(week.course, "ps", None, week.roster()[0])
    while not week.grade(None):
        pass
    week.session = MarkingSession(week.course, "ps")  # open all week
    for step in chance.choices(list(HOW_OFTEN), list(HOW_OFTEN.values()), k=STEPS):
        student = chance.choice(STUDENTS)
        print(step, student, week.model[student])
        getattr(week, step)(student)
