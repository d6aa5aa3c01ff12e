"""Take one student's files through collect, repair, run and score. Nothing is recorded here."""

import errno
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from classlib.assignment import code
from classlib.assignment.model import Assignment, Role, SourceCell
from classlib.errors import CourseError
from classlib.execution.runner import RunAlone, Runner, Unrunnable
from classlib.execution.steps import CellResult, Step
from classlib.files import (
    copy_files,
    digest_file,
    digest_files,
    place_files,
    regular_files,
    remove_tree,
)
from classlib.grading.autograded import as_notebook
from classlib.grading.collect import Unmarkable
from classlib.grading.collect.finding import Found, find_notebooks
from classlib.grading.reasons import Cause, Reason
from classlib.grading.repair.notebook import RepairedNotebook, Repairer
from classlib.grading.results import Outcome, Score
from classlib.grading.score.dependencies import version
from classlib.grading.score.losses import Losses
from classlib.grading.score.marks import score
from classlib.grading.score.redact import made_public
from classlib.grading.score.script import has_secrets, script

LOG = logging.getLogger(__name__)
_ABSENT = Score(0, "not attempted", "This notebook was not handed in.")
# These stop the batch. Any other error is about one submission, and must not hold up the rest.
_THE_MACHINE = {"ENOSPC", "EDQUOT", "EIO", "ENOMEM", "EMFILE", "EAGAIN", "EFBIG", "EROFS"}

Scores = dict[SourceCell, Score]


@dataclass(frozen=True)
class SubmissionResult:
    outcome: Outcome
    files: Path
    """A temporary folder with the files that were beside the notebooks afterwards."""
    notebooks: dict[str, dict[str, Any]] = field(default_factory=dict)
    """As they were run, by name."""


def mark_submission(
    folder: Path,
    assignment: Assignment,
    runner: Runner,
    pick: Sequence[str] = (),
    alone: bool = True,
) -> SubmissionResult:
    """Grade the files in `folder`. Unless the run is `alone`, a time-out raises `RunAlone`."""
    scratch, work = runner.folder(), runner.folder()
    try:
        found = find_notebooks(folder, assignment, scratch, pick)
        _lay_out(found, assignment, work)
        return _mark(found, assignment, partial(runner.run, alone=alone), work, scratch)
    except Unmarkable as error:
        problem = error.reason
    except Unrunnable as error:
        problem = Reason(Cause.UNRUNNABLE, str(error))
    except Exception as error:
        number = getattr(error, "errno", None) or 0
        if isinstance(error, RunAlone | CourseError) or errno.errorcode.get(number) in _THE_MACHINE:
            raise
        LOG.exception("The grader failed on %s", folder)
        problem = Reason(Cause.GRADER_FAULT, type(error).__name__)
    finally:
        remove_tree(scratch)
    return SubmissionResult(Outcome(problem), work)


def _lay_out(found: Found, assignment: Assignment, work: Path) -> None:
    theirs = {name: path for name, path in found.data.items() if name in assignment.editable}
    place_files(found.data, work)
    place_files(assignment.data | theirs, work)
    # One notebook may `%run` another. These are the student's own, with no hidden test in them.
    cells = (cell for candidate in found.chosen.values() for cell in candidate.notebook.cells)
    if any(".ipynb" in cell.text for cell in cells if cell.kind == "code"):
        place_files({Path(f"{s.name}.ipynb"): c.path for s, c in found.chosen.items()}, work)


def _mark(
    found: Found, assignment: Assignment, run: Callable[..., Any], work: Path, scratch: Path
) -> SubmissionResult:
    scores: Scores = {}
    hashes: dict[SourceCell, str] = {}
    notebooks, repairs, blank = {}, list(found.notes), []
    beside = digest_files({n: path for n, path in found.data.items() if n.suffix != ".zip"})
    before, public = scratch / "before", scratch / "public"
    ignored, again = assignment.ignored_stderr, partial(run, folder=before)
    # In a file, one notebook could pass a hidden test's inputs for the next to print.
    is_watched = len(found.chosen) > 1 and any(
        has_secrets(c) for s in found.chosen for c in s.cells
    )
    if is_watched:
        original = _state(work)
        copy_files(work, public)
    for source, candidate in found.chosen.items():
        repairer = Repairer(candidate.notebook.cells, source)
        repaired = repairer.natural
        copy_files(work, before)  # any further run starts from the files as they are now
        ran = run(script(repaired), work, keep=True)
        is_changed = is_watched and _state(work) != original
        in_public = partial(run, folder=public, keep=True) if is_watched else again
        marks = score(repaired, ran, ignored)
        shown, marks = made_public(repaired, ran, marks, in_public, ignored, is_changed)
        losses = Losses(repaired, ran, marks, found)
        scores |= {graded: losses.reviewed(graded) for graded in marks}
        for difference, other, steps in _other_readings(repairer, ran, scores):
            scores |= _in_doubt(scores, score(other, again(steps), ignored), difference)
        hashes |= {graded: version(repaired, graded) + beside for graded in marks}
        notebooks[source.name] = as_notebook(repaired, shown, scores)
        prefix = f"{source.name}: " if len(assignment.sources) > 1 else ""
        repairs += [prefix + note for note in [*repaired.repairs, *_stops(repaired, ran)]]
        blank += [
            f"{source.name}/{answer.grade_id}"
            for answer in repaired.answers
            if repaired.is_untouched(answer) and scores.get(answer, _ABSENT).points is not None
        ]
    graded = {name: cell for name, (_, cell) in assignment.graded.items()}
    outcome = Outcome(
        scores={name: scores.get(cell, _ABSENT) for name, cell in graded.items()},
        versions={name: hashes.get(cell, "") for name, cell in graded.items()},
        repairs=repairs,
        blank=blank,
        files={s.name: candidate.name.as_posix() for s, candidate in found.chosen.items()},
        quirks=found.quirks,
    )
    return SubmissionResult(outcome, work, notebooks)


def _state(folder: Path) -> dict[Path, tuple[bytes, int]]:
    """All that a copy of the folder would keep."""
    files = regular_files(folder).items()
    return {name: (digest_file(path), path.stat().st_mode) for name, path in files}


def _other_readings(
    repairer: Repairer, ran: list[CellResult], scores: Scores
) -> Iterator[tuple[str, RepairedNotebook, list[Step]]]:
    """The other fair ways to run the notebook, if a test has lost points for good."""
    repaired = repairer.natural
    if not any(_is_lost(cell, scores) for cell in repaired.source.cells):
        return
    if any(
        failure.statement and not code.statements(cell.text)[-1].endswith(failure.statement)
        for cell, result in zip(repaired.cells, ran, strict=True)
        for failure in result.failures
    ):
        steps = [replace(step, keep_going=False) for step in script(repaired)]
        yield "each cell stops at its first error", repaired, steps
    yield from ((difference, other, script(other)) for difference, other in repairer.others())


def _is_lost(cell: SourceCell, scores: Scores) -> bool:
    points = scores[cell].points if cell.role is Role.TEST else None
    return points is not None and points < cell.points


def _in_doubt(scores: Scores, others: Scores, difference: str) -> Scores:
    """The lost tests that earn more in the other reading, each left to a person."""
    doubted = {}
    for test, other in others.items():
        if _is_lost(test, scores) and (other.points or 0) > (points := scores[test].points or 0):
            detail = f"{points:g} as it stands, but {other.points:g} if {difference}"
            doubt = Reason(Cause.OTHER_READING, detail)
            doubted[test] = replace(scores[test], points=None, doubt=doubt)
    return doubted


def _stops(repaired: RepairedNotebook, ran: list[CellResult]) -> list[str]:
    return [
        f"{f'The cell {cell.origin.label}' if cell.origin else 'An added cell'} {result.stop}, "
        "and grading went on without it."
        for cell, result in zip(repaired.cells, ran, strict=True)
        if result.stop
    ]
