"""Grade a class: run what has changed, record it, and bring every page and sheet up to date."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from classlib.assignment.course import Course
from classlib.errors import CourseError
from classlib.execution.launch import Server
from classlib.execution.runner import Runner
from classlib.files import remove_tree
from classlib.grading import selftest
from classlib.grading.locking import locked
from classlib.grading.record.books import Books
from classlib.grading.record.cells import Removed
from classlib.grading.record.outcome import SubmissionResult
from classlib.grading.results import ClassResults
from classlib.grading.schedule import in_parallel
from classlib.grading.submission import mark_submission
from classlib.reports.feedback import Feedback

Progress = Callable[[int, int], None]
"""Told how many submissions are done, and how many there are to run."""

_MOST_PER_TRANSACTION = 20
_SECONDS_PER_TRANSACTION = 2


@dataclass(frozen=True)
class Move:
    """A change in a student's automatic score. None is no mark."""

    student: str
    before: float | None
    after: float | None


@dataclass
class Graded:
    results: ClassResults
    executed: list[str] = field(default_factory=list)
    moved: list[Move] = field(default_factory=list)
    removed: list[Removed] = field(default_factory=list)
    missing_guarantees: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def grade_class(
    course: Course,
    name: str,
    *,
    only: Sequence[str] | None = None,
    jobs: int | None = None,
    confined: bool = True,
    self_test: bool = True,
    progress: Progress | None = None,
    server: Server | None = None,
) -> Graded:
    """Run the submissions that have changed; or `only` the given ones, changed or not."""
    with locked(course, name):
        books = Books(course, name)
        if unknown := set(only or ()) - set(books.handed_in):
            folder = course.submitted(name, min(unknown))
            raise CourseError(f"There is no submission in {folder}. Check the student's id.")
        graded = Graded(ClassResults(name, books.assignment.questions, ()))
        graded.executed = list(only or books.out_of_date(confined))
        graded.warnings = list(books.people.warnings)
        job = _Job(books, Feedback(course, books.assignment), graded, confined, progress)
        if graded.executed:
            job.run(jobs or _usual_jobs(), self_test, server)
        else:
            graded.removed = books.sync_cells()
        graded.results = books.write_sheet()
        job.feedback.publish(graded.results.students)
        return graded


@dataclass(frozen=True)
class _Job:
    books: Books
    feedback: Feedback
    graded: Graded
    confined: bool
    progress: Progress | None

    def run(self, jobs: int, self_test: bool, server: Server | None) -> None:
        books, students = self.books, self.graded.executed
        runner = selftest.start_runner(books.course, books.assignment, self.confined, server=server)
        with runner, ThreadPoolExecutor(jobs) as pool:
            try:
                if books.sheet.exists():  # its marks must not pass for current if this run fails
                    books.write_sheet()
                self._report(0)
                if self_test:
                    selftest.self_test(books.assignment, runner)
                self.graded.removed = books.sync_cells()
                self._record(in_parallel(pool, jobs, students, self._marker(runner)))
                self.graded.missing_guarantees = runner.missing_guarantees()
            finally:
                runner.cancel()
                pool.shutdown(cancel_futures=True)

    def _marker(self, runner: Runner) -> Callable[[str, bool], SubmissionResult]:
        books = self.books

        def mark(student: str, alone: bool) -> SubmissionResult:
            folder, pick = (
                books.course.submitted(books.name, student),
                books.override(student).files,
            )
            return mark_submission(folder, books.assignment, runner, pick, alone)

        return mark

    def _record(self, finished: Iterable[tuple[str, SubmissionResult]]) -> None:
        for batch in self._batches(finished):
            before = {student: self.books.record(student) for student in batch}
            self.books.enter(batch, self.confined)
            self.feedback.publish(self.books.results(list(batch)))
            for student, marked in batch.items():
                if (old := before[student]) and old.outcome.total != marked.outcome.total:
                    self.graded.moved.append(Move(student, old.outcome.total, marked.outcome.total))
                if marked.files:
                    remove_tree(marked.files)

    def _batches(
        self, finished: Iterable[tuple[str, SubmissionResult]]
    ) -> Iterator[dict[str, SubmissionResult]]:
        batch, started = {}, time.monotonic()
        for count, (student, marked) in enumerate(finished, 1):
            batch[student] = marked
            self._report(count)
            is_due = time.monotonic() > started + _SECONDS_PER_TRANSACTION
            if is_due or len(batch) == _MOST_PER_TRANSACTION:
                yield batch
                batch, started = {}, time.monotonic()
        if batch:
            yield batch

    def _report(self, done: int) -> None:
        if self.progress:
            self.progress(done, len(self.graded.executed))


def _usual_jobs() -> int:
    """One more than there are cores, since a run spends part of its time waiting for the grader."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (cores or 1) + 1
