"""The one rule for when lost points are final. They are in three cases only:

1. The answer ran and gave a wrong value, and the student's saved check did not say otherwise
   of that input.
2. It fails here as it did for the student: their saved output shows the same error, or the
   public check passes here and only an unseen input breaks the answer.
3. It is untouched, and nothing else that was handed in could be the answer.

Saved outputs can be forged, so all that they ever earn is a person's look.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell
from classlib.checks.judge import judge
from classlib.execution.steps import CellResult, Failure, Stop
from classlib.grading.collect.finding import Found
from classlib.grading.collect.reading import SavedCell
from classlib.grading.reasons import Cause, Reason
from classlib.grading.repair.notebook import RepairedNotebook
from classlib.grading.results import Score
from classlib.grading.score import elsewhere
from classlib.grading.score.dependencies import needed_names

# How a saved check begins when there is no answer, and when it has passed.
_NO_ANSWER, _PASSED = "Not attempted", ("Right", "Passes the public check")


@dataclass(frozen=True)
class Losses:
    """One notebook's run, beside what the student saw."""

    repaired: RepairedNotebook
    ran: list[CellResult]
    scores: dict[SourceCell, Score]
    files: Found

    def reviewed(self, graded: SourceCell) -> Score:
        """The question's score, with no points if it has lost some and that is not final."""
        found = self.scores[graded]
        if found.points is None or found.points >= graded.points:
            return found
        if graded.role is Role.TEST:
            doubt = next(self._doubts(graded), None)
            return replace(found, points=None, doubt=doubt) if doubt else found
        for place in [*self.files.others, *elsewhere.other_writing(self.repaired, graded)]:
            remark = Reason(Cause.ANSWER_ELSEWHERE, where=place.strip())
            return Score(None, "written", answer=found.answer, remark=remark)
        return found

    def _doubts(self, test: SourceCell) -> Iterator[Reason]:
        """Each way in which a test's loss falls outside the three cases, likeliest cause first."""
        repaired, result = self.repaired, self.ran[self.repaired.position(test)]
        answers, error = repaired.source.answers_for(test), _error(test, result)
        is_missing = bool(error and (error.undefined or error.name == _NO_ANSWER))
        # A stub that was copied or deleted is as good as untouched.
        is_untouched = bool(answers) and all(
            repaired.is_untouched(a)
            or is_missing
            and code.words(repaired.answers[a]) <= code.words(a.given)
            for a in answers
        )
        is_missing |= is_untouched

        # Is this the student's answer, and did all of it run?
        for file in [*self.files.unread, *self.files.others * is_missing]:
            yield Reason(Cause.OTHER_FILE, where=file)
        beside = elsewhere.text_beside(repaired, test) if is_untouched else ()
        for line in [*elsewhere.code_not_run(repaired, test), *beside]:
            yield Reason(Cause.CODE_NOT_RUN, where=line.strip())
        failures = list(self._failures_above(test, is_missing and not is_untouched))
        yield from (reason for reason, is_shared in failures if not is_shared)
        if result.stop:
            yield _reason(error, result.stop)

        # Did it do here what it did for the student?
        saved = self._saved(test)
        if _passed(test, saved, result) and not _only_unseen_fails(test, result):
            yield _reason(error) if error else Reason(Cause.PASSED_FOR_STUDENT)
        if error and not (is_untouched or self._is_wrong_value(test, error)):
            is_seen = any(_shows(cell, error) for cell in saved) or (is_missing and failures)
            if not (is_seen or _only_unseen_fails(test, result) and self._has_public_test(test)):
                yield _reason(error)

    def _failures_above(self, test: SourceCell, is_missing: bool) -> Iterator[tuple[Reason, bool]]:
        """Each failure that the answer rests on, nearest first, and whether the student had it."""
        needed = needed_names(self.repaired, test) | ({"*"} if is_missing else set())
        above = list(zip(self.repaired.cells, self.ran, strict=True))[
            : self.repaired.position(test)
        ]
        for cell, result in reversed(above):
            if cell.origin and cell.origin.role is Role.TEST:
                continue
            is_own = cell.origin in self.repaired.source.answers_for(test)
            if result.stop and (is_own or self._affected(cell.text) & needed):
                yield _reason(result.failure, result.stop), False
            for failure in result.failures:
                is_answer_lost = is_own and (is_missing or not failure.statement)
                if is_answer_lost or self._affected(failure.statement or cell.text) & needed:
                    saved = (c for c in self.repaired.handed_in if failure.own_line in c.text)
                    yield _reason(failure), any(_shows(c, failure) for c in saved)

    def _affected(self, text: str) -> frozenset[str]:
        # A failed `plt.style.use()` takes nothing from an answer that uses `plt`.
        return code.binds(text) | (code.changes(text) - self._imported)

    @cached_property
    def _imported(self) -> frozenset[str]:
        texts = (cell.text for cell in self.repaired.cells if cell.is_code)
        return code.binds("\n".join(line for text in texts for line in code.imports(text)))

    def _saved(self, test: SourceCell) -> list[SavedCell]:
        """The handed-in cells that hold the test as it was given, or any release of a check."""
        return [
            cell
            for cell in self.repaired.handed_in
            if (test.lines and set(test.lines) <= set(code.lines(cell.text)))
            or (test.check and cell.grade_id == test.grade_id)
        ]

    def _has_public_test(self, test: SourceCell) -> bool:
        """Whether a test that students have, and that passes here, tries the answer."""
        if test.check or not (block := self.repaired.source.block_of(test)):
            return bool(test.check)
        passed = (c for c in block.followers if c in self.scores and self.scores[c].kind == "right")
        return any(code.reads(cell.given) & block.names for cell in [test, *passed])

    def _is_wrong_value(self, test: SourceCell, error: Failure) -> bool:
        """Whether the verdict rests on a value, or the test only tripped over the answer's."""
        if self.scores[test].kind in ("wrong", "known mistake"):
            return True
        block = self.repaired.source.block_of(test)
        if error.own_line or error.undefined or error.name == _NO_ANSWER or not block:
            return False
        # An answer that is imported from a file has no lines in the notebook to fail on.
        written = frozenset().union(*(code.binds(cell.work) for cell in self.repaired.cells))
        return block.names <= written - self._imported


def _passed(test: SourceCell, saved: list[SavedCell], result: CellResult) -> bool:
    """Whether the test passed where the student last ran it."""
    if test.check:
        lines = (line for cell in saved for line in cell.shown.split("\n"))
        return any(line.partition(".")[0] in _PASSED for line in lines)
    said = "" if result.failure else result.complaint.strip() or result.value
    return any(cell.worked and not (said and said in cell.shown) for cell in saved)


def _only_unseen_fails(test: SourceCell, result: CellResult) -> bool:
    if test.check:
        key, public = test.check.key, test.check.probes.public
        seen = result.observations[:public] if isinstance(result.observations, list) else None
        students_key = replace(key, expected=key.expected[:public], partial=True)
        return test.check.probes.has_unseen and judge(students_key, seen).kind == "right"
    if not result.failure:
        return bool(test.hidden_lines)
    lines, number = test.full.lstrip("\n").split("\n"), result.failure.line_number
    return any(line.rstrip() in test.hidden_lines for line in lines[number - 1 : number])


def _error(test: SourceCell, result: CellResult) -> Failure | None:
    """The first error that the test or its probes met."""
    if result.failure or not (test.check and isinstance(result.observations, list)):
        return result.failure or (Failure("Error", "no result") if test.check else None)
    for seen in result.observations:
        if isinstance(seen, dict) and "missing" in seen:
            return Failure(_NO_ANSWER, "")
        if isinstance(seen, dict) and "error" in seen:
            line = str(seen.get("line", ""))
            return Failure(str(seen["error"]), str(seen.get("message")), own_line=line)
    return None


def _shows(saved: SavedCell, error: Failure) -> bool:
    """Whether the student's own run of the cell ended in this error."""
    gist = error.message.strip().partition("\n")[0][:40].rstrip(":. ").replace("`", "'")
    return error.name in saved.shown and gist in saved.shown.replace("`", "'")


def _reason(error: Failure | None, stop: Stop | None = None) -> Reason:
    if stop or not error:
        return Reason(Cause.STOPPED_HERE, stop or "", error.own_line if error else "")
    if error.name == _NO_ANSWER:
        return Reason(Cause.NOT_DEFINED)
    message = error.message.strip().partition("\n")[0][:200].rstrip(".")
    return Reason(Cause.FAILS_HERE, f"{error.name}: {message}".removesuffix(": "), error.own_line)
