"""Points need positive evidence: a test that did not run to its end gives none."""

import builtins
import math
import re
from dataclasses import dataclass, replace

from classlib.assignment import code
from classlib.assignment.model import Check, Role, SourceCell
from classlib.checks.judge import judge
from classlib.execution.steps import CellResult, Failure
from classlib.grading.repair.readings import RepairedNotebook
from classlib.grading.repair.written import has_stray_prose, may_be_elsewhere

_LONGEST_QUOTE = 300
_LONGEST_ANSWER = 20_000
_NO_ANSWER, _HIDDEN_FAILED = FIXED_WORDS = ("There is no answer.", "A hidden test failed.")


@dataclass(frozen=True)
class Score:
    """What the tool itself makes of one question."""

    points: float | None
    """None where a person must decide."""
    kind: str
    message: str = ""
    mistake: str = ""
    see: str = ""
    fingerprint: str = ""
    answer: str = ""
    remark: str = ""
    """For staff only."""
    doubt: str = ""
    """Why the tool cannot stand behind any number of points."""


def score(
    reading: RepairedNotebook, ran: list[CellResult], ignored_stderr: str = ""
) -> dict[SourceCell, Score]:
    scores = {}
    for slot in reading.template.slots:
        if slot.is_graded:
            answers = reading.template.answers_for(slot)
            if slot.role is Role.TEST:
                found = _tested(reading, slot, ran, ignored_stderr)
            else:
                found = _left_to_a_person(reading, slot)
            text = "\n\n".join(reading.answers[answer] for answer in answers)
            scores[slot] = replace(found, answer=text[:_LONGEST_ANSWER])
    return scores


def is_untouched(reading: RepairedNotebook, answer: SourceCell) -> bool:
    return code.lines(reading.answers[answer]) == answer.lines


def _left_to_a_person(reading: RepairedNotebook, slot: SourceCell) -> Score:
    if slot.role is not Role.ANSWER or not is_untouched(reading, slot):
        return Score(None, "written")
    if may_be_elsewhere(reading.pieces, slot, reading.damaged) or (
        not slot.is_code and has_stray_prose(reading.handed_in, reading.template, reading.answers)
    ):
        remark = f"{slot.label} looks unanswered, but the answer may be in another cell."
        return Score(None, "written", remark=remark)
    return Score(0, "not attempted", _NO_ANSWER)


def _tested(
    reading: RepairedNotebook, slot: SourceCell, ran: list[CellResult], ignored_stderr: str
) -> Score:
    test = ran[reading.position(slot)]
    own = "\n".join(p.text for p in reading.pieces if p.is_code and not p.is_staffs)
    if test.stop:
        found = Score(0, "error", f"Your code {test.stop} while it was being tested.")
    elif slot.check:
        found = _judged(slot.check, slot.points, test, own)
    else:
        found = _plain(slot, test, own, ignored_stderr)
    if found.points != 0 or found.kind == "known mistake" or found.remark:
        return found
    answers = reading.template.answers_for(slot)
    if answers and all(is_untouched(reading, answer) for answer in answers):
        return Score(0, "not attempted", _NO_ANSWER)
    # What went wrong in the answer cell explains more than the test's complaint about it.
    for piece, cell in zip(reading.pieces, ran, strict=True):
        if piece.slot in answers and piece.work and cell.stop:
            return Score(0, "error", f"Your answer cell {cell.stop}.")
        if piece.slot in answers and piece.work and cell.failure and found.kind != "wrong":
            return Score(0, "error", _explain(cell.failure, own))
    return found


def _judged(check: Check, points: float, test: CellResult, own: str) -> Score:
    verdict = judge(check.key, test.observations, own)
    return Score(
        verdict.credit * points,
        "partly right" if 0 < verdict.credit < 1 else verdict.kind,
        verdict.message,
        verdict.mistake,
        verdict.see,
        verdict.fingerprint,
    )


def _plain(slot: SourceCell, test: CellResult, own: str, ignored_stderr: str) -> Score:
    """An ordinary nbgrader test, whose last expression may be a number of points."""
    if test.failure:
        return _failed(slot, test.failure, own)
    if test.complaint and not (ignored_stderr and re.search(ignored_stderr, test.complaint)):
        return Score(0, "wrong", "The test reported a failure.")
    value = (test.value or "").strip()
    number = _number(re.sub(r"^np\.\w+\((.*)\)$", r"\1", value))
    if value in ("False", "np.False_") or (number is not None and not number >= 0):
        remark = (
            f"The test {slot.label} ended with the value {value} and gave no points; nbgrader "
            "would give all of them. Use `assert` in it."
        )
        return Score(0, "wrong", "The test did not pass.", remark=remark)
    if number is None or math.isclose(number, slot.points):
        return Score(slot.points, "right")
    if _number(value) is None:
        remark = (
            f"The test {slot.label} ended with {value}, which nbgrader does not read as partial "
            "credit, so it gave full points. If it is meant as points, wrap it in float()."
        )
        return Score(slot.points, "right", remark=remark)
    if number > slot.points:
        doubt = f"the test gave {value} points out of {slot.points:g}"
        return Score(None, "error", doubt=doubt)
    return Score(number, "partly right" if number else "wrong", "The test gave these points.")


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _failed(slot: SourceCell, failure: Failure, own: str) -> Score:
    """Once hidden lines have run, the error's message may hold their inputs or answers."""
    lines, given = (text.lstrip("\n").split("\n") for text in (slot.full, slot.given))
    upto = failure.line_number
    is_visible = not slot.hidden_lines or (upto > 0 and lines[:upto] == given[:upto])
    kind = "wrong" if failure.name == "AssertionError" and not failure.own_line else "error"
    if not is_visible and kind == "wrong":
        return Score(0, kind, _HIDDEN_FAILED)
    if not is_visible:
        is_builtin = isinstance(getattr(builtins, failure.name, None), type)
        bare = replace(failure, name=failure.name if is_builtin else "Exception", message="")
        return Score(0, kind, f"In a hidden test: {_explain(bare, own)}")
    if failure.own_line or not 0 < upto <= len(lines):
        return Score(0, kind, _explain(failure, own))
    return Score(0, kind, f"The test {_quote(lines[upto - 1].strip())} raised {_error(failure)}.")


def _explain(failure: Failure, own: str) -> str:
    line = failure.own_line
    subject = f"Your line {_quote(line)}" if line and line in own else "Your code"
    return f"{subject} raised {_error(failure)}."


def _error(failure: Failure) -> str:
    first_line = failure.message.strip().partition("\n")[0]
    return _quote(f"{failure.name}: {first_line}".removesuffix(": "))


def _quote(text: str) -> str:
    return "`" + text[:_LONGEST_QUOTE].replace("`", "'") + "`"
