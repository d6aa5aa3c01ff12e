"""Take one student's files through collect, repair, run and score. Nothing is recorded here."""

import errno
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from classlib.assignment.model import Assignment, Role, SourceCell
from classlib.errors import CourseError
from classlib.execution.runner import RunAlone, Runner, Unrunnable
from classlib.execution.steps import CellResult
from classlib.files import copy_files, digest, place_files, remove_tree
from classlib.grading.collect import Unmarkable
from classlib.grading.collect.finding import Found, find_notebooks
from classlib.grading.record.autograded import as_notebook
from classlib.grading.record.outcome import Outcome, SubmissionResult
from classlib.grading.repair.readings import Readings, RepairedNotebook
from classlib.grading.score.doubts import suspicion
from classlib.grading.score.excuses import excuse
from classlib.grading.score.marks import Score, is_untouched, score
from classlib.grading.score.redact import made_public
from classlib.grading.score.script import script

_BY_HAND = "Read it, and set a score in overrides.csv."
# These stop the batch. Any other error is about one submission, and must not hold up the rest.
_THE_MACHINE = {
    errno.ENOSPC,
    errno.EDQUOT,
    errno.EIO,
    errno.ENOMEM,
    errno.EMFILE,
    errno.EAGAIN,
    errno.EFBIG,
    errno.EROFS,
}


def mark_submission(
    folder: Path,
    assignment: Assignment,
    runner: Runner,
    pick: Sequence[str] = (),
    alone: bool = True,
) -> SubmissionResult:
    """Raises `RunAlone` if it is not `alone` and something ran out of time."""
    unzipped, work = runner.folder(), runner.folder()
    try:
        found = find_notebooks(folder, assignment, unzipped, pick)
        _lay_out(found, assignment, work)
        return _Marker(assignment, runner, work, alone).mark(found)
    except Unmarkable as problem:
        cause = str(problem)
    except Unrunnable as problem:
        cause = f"{problem}. {_BY_HAND}"
    except Exception as error:
        if isinstance(error, RunAlone | CourseError) or getattr(error, "errno", 0) in _THE_MACHINE:
            raise
        cause = f"The grader could not handle this submission ({error!r:.200}). {_BY_HAND}"
    finally:
        remove_tree(unzipped)
    remove_tree(work)
    return SubmissionResult(Outcome(problem=cause))


def _lay_out(found: Found, assignment: Assignment, work: Path) -> None:
    theirs = {name: path for name, path in found.data.items() if name in assignment.editable}
    place_files(found.data, work)
    place_files(assignment.data | theirs, work)
    # One notebook may `%run` another. These are the student's own, with no hidden test in them.
    cells = (cell for candidate in found.chosen.values() for cell in candidate.notebook.cells)
    if any(".ipynb" in cell.text for cell in cells if cell.kind == "code"):
        place_files({Path(f"{t.name}.ipynb"): c.path for t, c in found.chosen.items()}, work)


@dataclass(frozen=True)
class _Marker:
    assignment: Assignment
    runner: Runner
    work: Path
    alone: bool

    def mark(self, found: Found) -> SubmissionResult:
        scores: dict[SourceCell, Score] = {}
        versions: dict[SourceCell, str] = {}
        notebooks, repairs, blank = {}, list(found.notes), []
        for template, candidate in found.chosen.items():
            readings = Readings(candidate.notebook.cells, template)
            reading = readings.natural
            ran, marks = self._mark_notebook(readings)
            scores |= marks
            versions |= {slot: _version(reading, slot) for slot in marks}
            notebooks[template.name] = as_notebook(reading, ran, marks)
            prefix = f"{template.name}: " if len(self.assignment.templates) > 1 else ""
            repairs += [prefix + note for note in [*reading.repairs, *_stops(reading, ran)]]
            blank += [
                f"{template.name}/{slot.grade_id}"
                for slot in reading.answers
                if is_untouched(reading, slot) and marks.get(slot, _ABSENT).points is not None
            ]
        graded = {name: slot for name, (_, slot) in self.assignment.graded.items()}
        outcome = Outcome(
            scores={name: scores.get(slot, _ABSENT) for name, slot in graded.items()},
            versions={name: versions.get(slot, "") for name, slot in graded.items()},
            repairs=repairs,
            blank=blank,
            files={t.name: candidate.name.as_posix() for t, candidate in found.chosen.items()},
        )
        return SubmissionResult(outcome, notebooks, self.work)

    def _mark_notebook(
        self, readings: Readings
    ) -> tuple[list[CellResult], dict[SourceCell, Score]]:
        """Any further run starts from the files as they were before the first."""
        reading, before = readings.natural, self.runner.folder()
        try:
            copy_files(self.work, before)
            ran = self.runner.run(script(reading), self.work, alone=self.alone, keep=True)
            ignored = self.assignment.ignored_stderr
            again = partial(self.runner.run, folder=before, alone=self.alone)
            shown, scores = made_public(reading, ran, score(reading, ran, ignored), again, ignored)
            return shown, scores | self._doubts(readings, ran, scores, before)
        finally:
            remove_tree(before)

    def _doubts(
        self,
        readings: Readings,
        ran: list[CellResult],
        scores: dict[SourceCell, Score],
        folder: Path,
    ) -> dict[SourceCell, Score]:
        """The questions that lost points which the student may have earned."""
        lost = {
            slot: found.points
            for slot, found in scores.items()
            if slot.role is Role.TEST and found.points is not None and found.points < slot.points
        }
        if not lost:
            return {}
        if reason := suspicion(readings.natural, ran):
            return {slot: replace(scores[slot], points=None, doubt=reason) for slot in lost}
        doubted: dict[SourceCell, Score] = {}
        for difference, other in readings.others():
            again = self.runner.run(script(other), folder, alone=self.alone)
            theirs = score(other, again, self.assignment.ignored_stderr)
            for slot, points in lost.items():
                if (more := theirs[slot].points or 0) > points:
                    doubt = f"it earns {points:g} as it stands, but {more:g} if {difference}"
                    doubted.setdefault(slot, replace(scores[slot], points=None, doubt=doubt))
        for slot in lost.keys() - doubted.keys():
            if reason := excuse(readings.natural, ran, slot):
                doubted[slot] = replace(scores[slot], points=None, doubt=reason)
        return doubted


_ABSENT = Score(0, "not attempted", "This notebook was not handed in.")


def _version(reading: RepairedNotebook, slot: SourceCell) -> str:
    """Changes when a person's mark for the cell may no longer hold. A task covers all work."""
    answers = reading.template.answers_for(slot)
    everything = [p.text for p in reading.pieces if not (p.is_staffs or p.is_as_given)]
    return digest([reading.answers[a].strip() for a in answers] if answers else everything)


def _stops(reading: RepairedNotebook, ran: list[CellResult]) -> list[str]:
    return [
        f"{f'The cell {piece.slot.label}' if piece.slot else 'An added cell'} {cell.stop}, "
        "and grading went on without it."
        for piece, cell in zip(reading.pieces, ran, strict=True)
        if cell.stop
    ]
