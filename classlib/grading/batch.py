"""Run the submissions that have changed, side by side, and record what each run finds."""

import logging
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from classlib.errors import CourseError
from classlib.execution.launch import Server
from classlib.execution.runner import RunAlone, Runner
from classlib.files import remove_tree
from classlib.grading import selftest
from classlib.grading.autograded import write_autograded
from classlib.grading.events import Run, latest
from classlib.grading.final_grade import picked_files
from classlib.grading.records import Records
from classlib.grading.results import ClassResults
from classlib.grading.submission import LOG, SubmissionResult, mark_submission

LOG_FILE = "grader.log"
_MOST_PER_TRANSACTION = 20
_SECONDS_PER_TRANSACTION = 2
# Enough to keep the workers busy while a batch is written, and few enough to bound the memory.
_QUEUED_PER_JOB = 8


@dataclass
class Batch:
    """The submissions that one command runs, and how."""

    records: Records
    only: Sequence[str] | None = None
    """These students, whether or not anything has changed."""
    jobs: int | None = None
    confined: bool = True
    self_test: bool = True
    progress: Callable[[int, int], None] = lambda done, total: None
    server: Server | None = None
    moved: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)
    """Each automatic score that changed, before and after. None is no mark."""
    missing_guarantees: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        records = self.records
        chosen = dict.fromkeys(map(records.holder, self.only or ()))
        if unknown := chosen.keys() - records.work.keys():
            folder = records.course.submitted(records.name, min(unknown))
            raise CourseError(f"There is no submission in {folder}. Check the student's id.")
        self.students = list(chosen or filter(self._needs_run, records.work))

    def run(self, recorded: Callable[[ClassResults], None]) -> None:
        """Run the students, and hand the results of each few to `recorded` as they come."""
        records, jobs = self.records, self.jobs or _usual_jobs()
        course, assignment = records.course, records.assignment
        runner = selftest.start_runner(course, assignment, self.confined, server=self.server)
        log = logging.FileHandler(course.grades(records.name) / LOG_FILE, "a", "utf-8", delay=True)
        log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        with runner, ThreadPoolExecutor(jobs) as pool, closing(log):
            try:
                LOG.addHandler(log)
                self.progress(0, len(self.students))
                if self.self_test:
                    selftest.self_test(assignment, runner)
                done, started = {}, time.monotonic()
                for count, (student, result) in enumerate(self._finished(runner, pool, jobs), 1):
                    done[student] = result
                    self.progress(count, len(self.students))
                    is_due = time.monotonic() > started + _SECONDS_PER_TRANSACTION
                    if is_due or len(done) == _MOST_PER_TRANSACTION or count == len(self.students):
                        recorded(self._record(done))
                        done, started = {}, time.monotonic()
                self.missing_guarantees = runner.missing_guarantees()
            finally:
                LOG.removeHandler(log)
                runner.cancel()
                pool.shutdown(cancel_futures=True)

    def _needs_run(self, student: str) -> bool:
        records, run = self.records, self.records.run_of(student)
        folder = records.course.autograded(records.name, student)
        return not (
            run
            and (run.environment, run.confined) == (records.assignment.environment, self.confined)
            and all((folder / f"{name}.ipynb").exists() for name in run.outcome.files)
        )

    def _picked(self, student: str) -> tuple[str, ...]:
        return picked_files(self.records.work[student], self.records.store.about(student))

    def _finished(
        self, runner: Runner, pool: ThreadPoolExecutor, jobs: int
    ) -> Iterator[tuple[str, SubmissionResult]]:
        """Each result as it comes. Work that ran out of time is run again, alone, at the end."""

        def mark(student: str, alone: bool) -> SubmissionResult:
            folder = self.records.course.submitted(self.records.name, student)
            picked = self._picked(student)
            return mark_submission(folder, self.records.assignment, runner, picked, alone)

        waiting, again = iter(self.students), []
        running: dict[Future[SubmissionResult], str] = {}
        while True:
            for student in islice(waiting, jobs * _QUEUED_PER_JOB - len(running)):
                running[pool.submit(mark, student, False)] = student
            if not running:
                break
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            if isinstance(future.exception(), RunAlone):
                again.append(running.pop(future))
            else:
                yield running.pop(future), future.result()
        yield from ((student, mark(student, True)) for student in sorted(again))

    def _record(self, done: dict[str, SubmissionResult]) -> ClassResults:
        """Store the runs. Formgrader shows nothing meanwhile, so no mark lands on old work."""
        records, source = self.records, self.records.assignment
        for student, result in done.items():
            remove_tree(records.course.autograded(records.name, student))
            old = latest(Run, records.store.about(student))
            if old and old.outcome.total != result.outcome.total:
                self.moved[student] = old.outcome.total, result.outcome.total
            under = source.digest, source.environment, self._picked(student), self.confined
            records.store.add(Run(result.outcome, records.work[student], *under, student=student))
        results = records.results(list(done))
        for student, result in done.items():
            write_autograded(records.course, source, student, result.notebooks, result.files)
            remove_tree(result.files)
        return results


def _usual_jobs() -> int:
    """One more than there are cores, since a run spends part of its time waiting for the grader."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (cores or 1) + 1
