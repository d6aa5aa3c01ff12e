"""One assignment's store, together with the files that staff and students change beside it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from classlib.assignment.course import Course
from classlib.assignment.guide import guides
from classlib.assignment.load import load_assignment
from classlib.errors import CourseError
from classlib.grading import overrides
from classlib.grading.autograded import versions_on_file
from classlib.grading.class_list import ClassList
from classlib.grading.collect.finding import read_work
from classlib.grading.events import MarkingBegan, Ruling, Run, latest, of_kind
from classlib.grading.final_grade import Student, current_run, final_grade
from classlib.grading.gradebook import sync
from classlib.grading.gradebook.cells import sync_cells
from classlib.grading.gradebook.database import Database
from classlib.grading.gradebook.rows import Gradebook, StudentRows
from classlib.grading.group_work import GroupWork
from classlib.grading.lateness import Lateness
from classlib.grading.migrate import open_store
from classlib.grading.results import ClassResults, StudentResult, Work
from classlib.grading.rubrics import rubrics, source_changes


def load_results(course: Course, name: str) -> ClassResults:
    """The results as they stand, with any new marks and overrides. Nothing is run or written."""
    return Records(course, name).results()


class Records:
    """Unless it is made to `write`, which needs the assignment's lock, it changes no file."""

    def __init__(self, course: Course, name: str, write: bool = False) -> None:
        self.course, self.name, self._write = course, name, write
        self.assignment = load_assignment(course, name, remember=write)
        self.store = open_store(course, name)
        self.people = ClassList(course, name, self.store)
        self.students = sorted(self.people.names)
        self.handed_in = {
            student: read_work(course.submitted(name, student), self.assignment)
            for student in self.people.handed_in
        }
        """What each student has handed in, whether or not it counts for their group."""
        self._find_group_work()
        self.restored_marks = self.restored_rulings = 0
        """How many the gradebook and overrides.csv had lost, and got back from the store."""
        self._lateness = Lateness(self.people, self.assignment.max_score)
        self._database = Database(course.directory.db_url)
        self._has_cells = False
        self._take_overrides()
        self.take_rubrics()

    def holder(self, student: str) -> str:
        """The student in whose folder this student's work is: another, for a partner in a group."""
        return self._groups.holder(student)

    def is_graded(self) -> bool:
        """Whether any work has ever been run."""
        return any(latest(Run, self.store.about(student)) for student in self.work)

    def run_of(self, student: str) -> Run | None:
        return current_run(self.assignment, self.work.get(student), self.store.about(student))

    def results(self, students: Sequence[str] | None = None) -> ClassResults:
        """Take up what was typed in Formgrader, and work out the results.

        To `write` is also to save the store, and then bring the gradebook into line with it.
        """
        asked = self.students if students is None else students
        students = sorted({member for student in asked for member in self.people.members(student)})
        # A source that has yet to pass its self-test is kept out of the gradebook.
        write = self._write and self.is_graded()
        self.rubrics = rubrics(self.store.about())
        with self._database.transaction(write) as session:
            book = Gradebook(session, self.name)
            rows = self._take_marks(book, students if self._has_cells else self.students)
            self._find_group_work()
            if write and not self._has_cells:
                course_id = self.course.directory.course_id or "default_course"
                if sync_cells(session, course_id, self.assignment) or students != self.students:
                    rows = book.read(students)
                self._has_cells = True
            # Work that cannot be marked gets no rows, or nbgrader would export it as 0.
            markable = [s for s in students if (r := self.run_of(s)) and not r.outcome.problem]
            for student in markable if write else ():
                events = self.store.about(student)
                self.restored_marks += sync.lost(rows.get(student), self.assignment, events)
            if write and book.add_missing({*markable, *rows}, rows):
                rows = book.read(students)
            names = book.names(students)
            results = {
                student: self._result(student, names.get(student, ""), rows.get(student))
                for student in students
                if self.holder(student) == student
            }
            if self._write:
                self.store.save()
            for student, own in rows.items() if write else ():
                events, run = self.store.about(student), self.run_of(student)
                result = results.get(student) or self._result(student, "", None)
                sync.write(book, own, self.assignment, events, self.rubrics, run, result)
            book.save()
        return ClassResults(self.name, self.assignment.questions, tuple(results.values()))

    def _take_marks(self, book: Gradebook, students: Sequence[str]) -> dict[str, StudentRows]:
        rows = book.read(students)
        for student, own in rows.items():
            on_file = cache(partial(versions_on_file, self.course, self.assignment, student))
            self.store.add(*sync.typed(own, self.store.about(student), on_file))
        return rows

    def _result(self, id_: str, name: str, own: StudentRows | None) -> StudentResult:
        people = self.people
        name, holds, remarks = people.names[id_] or name, people.holds(id_), people.remarks(id_)
        student = self._groups.apply(Student(id_, name, self.work.get(id_), holds, remarks))
        if student.work:
            times = (own.due, own.handed_in) if own else ()
            student = self._lateness.kindest(student, self._groups.copies(id_), *times)
        grade = partial(final_grade, self.assignment, rubrics=self.rubrics)
        return self._groups.shared(student, grade)

    def _find_group_work(self) -> None:
        self._groups = GroupWork(self.people, self.handed_in)
        self.work = {s: work for s, work in self.handed_in.items() if self.holder(s) == s}
        """What there is to mark. A group's work is there once."""

    def take_rubrics(self) -> None:
        """Follow the source's lists, from when the marking page is first opened."""
        for question in (
            self.assignment.questions if latest(MarkingBegan, self.store.about()) else ()
        ):
            listed = guides(self.assignment)[question.name].rubric
            self.store.add(*source_changes(question.cell, listed, self.store.about()))

    def _take_overrides(self) -> None:
        path = self.course.grades(self.name) / overrides.FILE_NAME
        standing = {}
        for student in self.students:
            rulings = of_kind(Ruling, self.store.about(student))
            last = latest(Ruling, (ruling for ruling in rulings if ruling.by == path.name))
            standing[student] = last or Ruling(student=student, by=path.name)
        if not (
            path.exists() and path.read_bytes().strip()
        ):  # only the deletion of its row withdraws a ruling
            kept = [r for r in standing.values() if r.files or r.score is not None]
            if self._write:
                overrides.write_overrides(path, kept)
                self.restored_rulings = len(kept)
            return
        rows = overrides.read_overrides(path, standing, self.assignment.max_score)
        is_graded = self.is_graded()
        for student, last in standing.items():
            if (ruling := rows.get(student, Ruling(student=student, by=path.name))) != last:
                # A score is for the work that was last graded; a file may have come just now.
                holder = self.holder(student)
                if ruling.files and holder != student:
                    raise CourseError(
                        f"{path}: {student}'s group has its files under {holder}. Use that id."
                    )
                run, seen = latest(Run, self.store.about(holder)), self.work.get(holder, Work())
                if ruling.score is not None and is_graded:
                    seen = run.work if run else Work()
                self.store.add(replace(ruling, content=seen.content))
