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
from classlib.checks.judge import Verdict, judge
from classlib.checks.show import verdict_text
from classlib.execution.steps import CellResult, Failure
from classlib.grading.collect.finding import Found
from classlib.grading.collect.reading import SavedCell
from classlib.grading.reasons import Cause, Reason
from classlib.grading.repair.notebook import RepairedNotebook
from classlib.grading.results import Score
from classlib.grading.score.dependencies import affected, needed_names

_FEWEST_WORDS = 5
_NO_ANSWER = "Not attempted"
# How a saved check begins when it has passed, in an exercise and in a homework.
_PASSED = tuple(verdict_text(Verdict("right", m, 1)).partition(".")[0] for m in ("", "."))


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
            doubt = self._doubt(graded, found)
            return replace(found, points=None, doubt=doubt) if doubt else found
        if place := next(self._other_writing(graded), ""):
            remark = Reason(Cause.ANSWER_ELSEWHERE, where=place)
            return Score(None, "written", answer=found.answer, remark=remark)
        return found

    def _doubt(self, test: SourceCell, found: Score) -> Reason | None:
        result, answers = self._result(test), self.repaired.source.answers_for(test)
        needed = needed_names(self.repaired, test)
        error = _error(test, result) if found.kind != "known mistake" else None
        if self.files.unread:
            return Reason(Cause.OTHER_FILE, where=self.files.unread[0])
        if line := next(self._code_not_run(needed), ""):
            return Reason(Cause.CODE_NOT_RUN, where=line)
        is_untouched = bool(answers) and not any(
            code.added(self.repaired.answers[answer], answer.given) for answer in answers
        )
        is_missing = bool(error and (error.undefined or error.name == _NO_ANSWER))
        if self.files.others and (is_untouched or is_missing):
            return Reason(Cause.OTHER_FILE, where=self.files.others[0])
        broken = list(self._broken(test, needed, is_missing and not is_untouched))
        if doubt := next(filter(None, broken), None):
            return doubt
        if result.stop:
            return _reason(error, result)
        saved = self._saved(test)
        if self._passed_for_student(test, saved) and not self._only_unseen_fails(test):
            return _reason(error) if error else Reason(Cause.PASSED_FOR_STUDENT)
        if is_untouched or not error or self._is_wrong_value(test, error):
            return None
        if any(_shows(cell, error) for cell in saved) or is_missing and broken:
            return None
        return None if self._only_unseen_fails(test) and self._is_public(test) else _reason(error)

    def _result(self, test: SourceCell) -> CellResult:
        return self.ran[self.repaired.position(test)]

    def _broken(
        self, test: SourceCell, needed: frozenset[str], is_missing: bool
    ) -> Iterator[Reason | None]:
        """Each failure that the answer rests on, nearest first; None if the student had it too."""
        above = list(zip(self.repaired.cells, self.ran, strict=True))
        for cell, result in reversed(above[: self.repaired.position(test)]):
            if cell.origin and cell.origin.role is Role.TEST:
                continue
            if result.stop and affected(cell.text) & needed:
                yield _reason(result.failure, result)
            for failure in result.failures:
                lost = failure.statement or cell.text
                # A failed `plt.style.use()` takes nothing from an answer that uses `plt`.
                touched = code.binds(lost) | code.changes(lost) - self._modules
                is_own = cell.origin in self.repaired.source.answers_for(test)
                if (
                    touched & needed
                    or "*" in touched
                    or is_own
                    and (is_missing or not failure.statement)
                ):
                    saved = (c for c in self.repaired.handed_in if failure.own_line in c.text)
                    yield None if any(_shows(c, failure) for c in saved) else _reason(failure)

    @cached_property
    def _modules(self) -> frozenset[str]:
        texts = (cell.text for cell in self.repaired.cells if cell.is_code)
        return code.binds("\n".join(line for text in texts for line in code.imports(text)))

    def _saved(self, test: SourceCell) -> list[SavedCell]:
        """The handed-in cells that hold the test as it was given."""
        lines = set(test.lines)
        cells = (cell for cell in self.repaired.handed_in if cell.kind == "code" and lines)
        # The wording of a check's probes may change between releases, but its name does not.
        return [
            cell
            for cell in cells
            if lines <= set(code.lines(cell.text)) or test.check and cell.grade_id == test.grade_id
        ]

    def _passed_for_student(self, test: SourceCell, saved: list[SavedCell]) -> bool:
        if test.check:
            lines = (line for cell in saved for line in cell.shown.split("\n"))
            return any(line.partition(".")[0] in _PASSED for line in lines)
        result = self._result(test)
        said = "" if result.failure else result.complaint.strip() or result.value
        return any(cell.worked and not (said and said in cell.shown) for cell in saved)

    def _only_unseen_fails(self, test: SourceCell) -> bool:
        result = self._result(test)
        if test.check:
            key, public = test.check.key, test.check.probes.public
            seen = result.observations[:public] if isinstance(result.observations, list) else None
            students_key = replace(key, expected=key.expected[:public], partial=True)
            return test.check.probes.has_unseen and judge(students_key, seen).kind == "right"
        if not result.failure:
            return bool(test.hidden_lines)
        lines = test.full.lstrip("\n").split("\n")
        failed = lines[result.failure.line_number - 1 : result.failure.line_number]
        return any(line.rstrip() in test.hidden_lines for line in failed)

    def _is_public(self, test: SourceCell) -> bool:
        """Whether a test that students have, and that passes here, tries the answer."""
        block = self.repaired.source.block_of(test)
        return bool(test.check) or any(
            code.reads(other.given) & block.names
            for other in (block.followers if block else ())
            if block and other in self.scores and (other is test or self.scores[other].points)
        )

    def _is_wrong_value(self, test: SourceCell, error: Failure) -> bool:
        """Whether the student's code had returned, and the test tripped over its result."""
        if error.own_line or error.undefined or error.name == _NO_ANSWER:
            return False
        # An answer that is imported from a file has no lines in the notebook to fail on.
        block = self.repaired.source.block_of(test)
        written = frozenset().union(*(code.binds(cell.work) for cell in self.repaired.cells))
        is_here = block and block.names <= written - self._modules
        return error.name == "AssertionError" or bool(is_here)

    @cached_property
    def _own_lines(self) -> list[tuple[SavedCell, str]]:
        """The lines that the student wrote, each with its cell."""
        texts = (text for c in self.repaired.source.cells for text in (c.given, c.solution))
        given = {line for text in texts for line in code.lines(text)}
        cells = self.repaired.handed_in
        return [(c, line) for c in cells for line in code.lines(c.text) if line not in given]

    def _code_not_run(self, needed: frozenset[str]) -> Iterator[str]:
        """Lines that may belong to the answer, but are in a text cell or cut off from the rest."""
        cells = (cell for cell in self.repaired.cells if cell.is_code and not cell.skip)
        run = {line for c in cells if not code.is_indented(c.text) for line in code.lines(c.text)}
        for cell, line in self._own_lines:
            is_fragment = bool(self.repaired.repairs) and code.is_indented(line)
            is_definition = cell.kind != "code" and code.seems_to_bind(line) & needed
            if line not in run and (is_fragment or is_definition):
                yield line.strip()

    def _other_writing(self, blank: SourceCell) -> Iterator[str]:
        """Each file and line that could be the answer which a person's question seems to lack."""
        yield from self.files.others
        if blank.is_code:  # what stands above the first question's text is set-up
            first = next(n for n, cell in enumerate(self.repaired.cells) if cell.is_answer)
            added = self.repaired.cells[max(first - 1, 0) :]
            yield from (cell.work for cell in added if cell.work and not cell.origin)
            yield from self._code_not_run(needed_names(self.repaired, blank))
            return
        run = {line: c for c in self.repaired.cells if c.is_code for line in code.lines(c.text)}
        # Another written answer could hold this one too, unless it is a single paragraph.
        written = [code.lines(t) for c, t in self.repaired.answers.items() if not c.is_code]
        for saved, line in (own for own in self._own_lines if [own[1]] not in written):
            cell = run.get(line) or saved
            sentences = filter(_is_sentence, code.remarks(cell.text))
            if cell.kind != "code" or any(s in line or line.strip() in s for s in sentences):
                yield line.strip()


def _is_sentence(text: str) -> bool:
    # Scripts that have no spaces spend about two characters on a word.
    words = sum(any(map(str.isalpha, word)) for word in text.split())
    return words + sum(not letter.isascii() for letter in text) / 2 >= _FEWEST_WORDS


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


def _reason(error: Failure | None, result: CellResult | None = None) -> Reason:
    line = error.own_line if error else ""
    if result and result.stop:
        return Reason(Cause.STOPPED_HERE, result.stop.value, line)
    message = error.message.strip().partition("\n")[0][:200] if error else ""
    return Reason(Cause.FAILS_HERE, f"{error and error.name}: {message}".removesuffix(": "), line)
