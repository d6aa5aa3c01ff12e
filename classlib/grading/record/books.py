"""All that is kept about one assignment, read and written under one lock."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, replace
from pathlib import Path

from classlib.assignment.course import Course
from classlib.assignment.load import load_assignment
from classlib.files import digest, digest_files
from classlib.files.sheets import as_text
from classlib.grading.collect.finding import submitted_files
from classlib.grading.collect.reading import text_of
from classlib.grading.record.autograded import (
    copy_exchange_files,
    read_autograded,
    write_autograded,
)
from classlib.grading.record.cells import Removed, sync_cells
from classlib.grading.record.database import Database
from classlib.grading.record.gradebook import Entry, Gradebook
from classlib.grading.record.lateness import Lateness
from classlib.grading.record.outcome import Record, Records, SubmissionResult
from classlib.grading.record.overrides import LAPSED, Override, in_force, read_overrides
from classlib.grading.record.review import enter_scores, query_odd_marks
from classlib.grading.record.sheet import write_grades
from classlib.grading.record.standing import needing_attention, standing
from classlib.grading.results import ClassResults, Status, StudentResult
from classlib.lms.intake.classlist import ClassList

_STUDENTS_PER_QUERY = 100


class Books:
    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.folder = course.grades(name)
        self.sheet = self.folder / "grades.csv"
        state = course.state(name)
        self.assignment = load_assignment(course, name, remember=True)
        self.people = ClassList(course, name)
        self._records = Records(state)
        self._database = Database(course.directory.db_url)
        self._lateness = Lateness(course, self.assignment, self.people)
        self._hashes = {
            student: digest_files(submitted_files(course.submitted(name, student), self.assignment))
            for student in course.students(name)
        }
        self.handed_in = list(self._hashes)
        self.students = sorted({*self.handed_in, *self.people.names})
        self._max_score = sum(question.max_points for question in self.assignment.questions)
        self._overrides = in_force(
            read_overrides(self.folder / "overrides.csv", set(self.students), self._max_score),
            state / "overrides.json",
            current=self._hash,
            last_graded=self._hash_when_graded,
        )

    def override(self, student: str) -> Override:
        return self._overrides.get(student, Override())

    def record(self, student: str) -> Record | None:
        return self._records.read(student)

    def out_of_date(self, confined: bool) -> list[str]:
        """Those whose work has to be run."""
        stale = []
        for students in _chunks(self.handed_in):
            records = {student: self.record(student) for student in students}
            entries = {}
            if any(records.values()):
                with self._gradebook() as book:
                    entries = book.read(students)
            stale += [
                student
                for student, record in records.items()
                if not (record and self._is_current(student, record, entries.get(student)))
                or record.confined != confined
            ]
        return stale

    def sync_cells(self) -> list[Removed]:
        """Manual marks on cells that are gone are saved to removed_marks.csv before they go."""
        course_id = self.course.directory.course_id or "default_course"
        with self._database.transaction() as session:
            if removed := sync_cells(session, course_id, self.assignment):
                path = self.folder / "removed_marks.csv"
                with path.open("a", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows(map(as_text, astuple(row)) for row in removed)
        return removed

    def enter(self, batch: dict[str, SubmissionResult], confined: bool) -> None:
        records = {}
        with self._gradebook() as book:
            # Work that cannot be marked gets no rows, or nbgrader would export it as 0.
            known = book.read(batch)
            wanted = [s for s, marked in batch.items() if s in known or not marked.outcome.problem]
            entries = book.complete(wanted)
            for student, marked in batch.items():
                old, outcome = self.record(student), marked.outcome
                asked = old.asked if old else {}
                if entry := entries.get(student):
                    changed = self._changed_answers(student, old, marked)
                    asked = enter_scores(book, entry, self.assignment, outcome, changed, asked)
                if old and outcome.problem:
                    outcome = replace(outcome, versions=old.outcome.versions)
                stamp = self._stamp(student)
                records[student] = Record(outcome, self._hash(student), stamp, asked, confined)
        for student, marked in batch.items():
            given = set(self.assignment.data) - self.assignment.editable
            write_autograded(self._autograded(student), marked, given, self.course.config)
            self._records.write(student, records[student])

    def results(self, students: Sequence[str]) -> list[StudentResult]:
        """As things stand now, with the current manual marks and penalties."""
        results = []
        for chunk in _chunks(students):
            updated: dict[str, Record] = {}
            with self._gradebook() as book:
                entries, names = book.read(chunk), book.names(chunk)
                for student in chunk:
                    name = self.people.names.get(student) or names.get(student, "")
                    blank = StudentResult(
                        student,
                        name,
                        Status.MISSING,
                        self._max_score,
                        notes=self.people.notes(student),
                    )
                    result = self._result(blank, book, entries.get(student), updated)
                    results.append(self._overridden(result))
            for student, record in updated.items():
                self._records.write(student, record)
        return results

    def write_sheet(self) -> ClassResults:
        students = tuple(self.results(self.students))
        results = ClassResults(self.name, self.assignment.questions, students)
        write_grades(self.sheet, results)
        return results

    @contextmanager
    def _gradebook(self) -> Iterator[Gradebook]:
        with self._database.transaction() as session:
            yield (book := Gradebook(session, self.name))
            book.save()

    def _result(
        self, blank: StudentResult, book: Gradebook, entry: Entry | None, updated: dict[str, Record]
    ) -> StudentResult:
        student = blank.id
        if student not in self._hashes:
            return blank
        record = self.record(student)
        if not (record and self._is_current(student, record, entry)):
            again = f"This version has not been graded yet. Run `classlib grade {self.name}`."
            return needing_attention(blank, again)
        if record.outcome.problem or not entry:
            return needing_attention(blank, record.outcome.problem)
        asked = query_odd_marks(book, entry, self.assignment, record.asked)
        if asked != record.asked:
            updated[student] = replace(record, asked=asked)
        folder = self.course.submitted(self.name, student)
        copy_exchange_files(folder, self._autograded(student))
        files = tuple(_on_disk(folder, name) for name in record.outcome.files.values())
        result = standing(
            replace(blank, files=files), self.assignment, record.outcome, entry, asked
        )
        return self._lateness.apply(result, book, entry)

    def _overridden(self, result: StudentResult) -> StudentResult:
        override = self.override(result.id)
        if override.lapsed:
            result = replace(result, notes=(*result.notes, LAPSED))
        if override.score is None:
            cause = self.people.attention(result.id)
            return needing_attention(result, cause) if cause else result
        return replace(
            result,
            status=Status.GRADED,
            score=override.score,
            late_penalty=None,
            late_note="",
            notes=(
                f"The score is from overrides.csv: {override.reason or 'no reason given'}.",
                *result.repairs,
                *self.people.notes(result.id),
            ),
            overridden=True,
        )

    def _is_current(self, student: str, record: Record, entry: Entry | None) -> bool:
        if record.stamp != self._stamp(student):
            return False
        if record.outcome.problem:
            return True
        scores, grades = record.outcome.scores, entry.grades if entry else {}
        ours = {(q.notebook, q.grade_id): scores[q.name].points for q in self.assignment.questions}
        notebooks = (self._autograded(student) / f"{name}.ipynb" for name in record.outcome.files)
        theirs = {place: row["auto_score"] for place, row in grades.items()}
        return entry is not None and ours == theirs and all(map(Path.exists, notebooks))

    def _changed_answers(
        self, student: str, old: Record | None, marked: SubmissionResult
    ) -> set[str]:
        new = marked.outcome.versions
        if old and old.outcome.versions:
            return {name for name in new if old.outcome.versions.get(name, new[name]) != new[name]}
        # Graded before by nbgrader itself, if at all: what the marker saw is in autograded/.
        changed = set()
        for notebook, document in marked.notebooks.items():
            before = _answers(read_autograded(self._autograded(student), notebook))
            after = _answers(document["cells"])
            for name, (template, slot) in self.assignment.graded.items():
                cells = [cell.grade_id for cell in template.answers_for(slot)] or list(after)
                if template.name == notebook and any(before.get(c) != after[c] for c in cells):
                    changed |= {name} if before else set()
        return changed

    def _autograded(self, student: str) -> Path:
        return self.course.autograded(self.name, student)

    def _hash(self, student: str) -> str:
        return self._hashes.get(student, "")

    def _hash_when_graded(self, student: str) -> str:
        record = self.record(student)
        return record.submission if record else self._hash(student)

    def _stamp(self, student: str) -> str:
        return digest(self.assignment.digest, self._hash(student), self.override(student).files)


def _chunks(students: Sequence[str]) -> Iterator[Sequence[str]]:
    for start in range(0, len(students), _STUDENTS_PER_QUERY):
        yield students[start : start + _STUDENTS_PER_QUERY]


def _on_disk(folder: Path, name: str) -> Path:
    """The file itself, or the zip that it is in."""
    path = folder / name
    return next((place for place in (path, *path.parents) if place.is_file()), path)


def _answers(cells: list[dict]) -> dict[str, str]:
    marked = ((cell["metadata"].get("nbgrader", {}), cell) for cell in cells)
    return {
        fields["grade_id"]: text_of(cell["source"]).strip()
        for fields, cell in marked
        if fields.get("solution") and "grade_id" in fields
    }
