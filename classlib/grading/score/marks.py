"""Points need positive evidence: a test that did not run to its end gives none."""

import builtins
import math
import re
from dataclasses import replace

from classlib.assignment.model import Check, Role, SourceCell
from classlib.checks.judge import judge
from classlib.execution.steps import CellResult, Failure
from classlib.grading.reasons import Cause, Reason
from classlib.grading.repair.notebook import RepairedNotebook
from classlib.grading.results import Score

_LONGEST_QUOTE = 300
_LONGEST_ANSWER = 20_000
_NO_ANSWER, _HIDDEN_FAILED = FIXED_WORDS = ("There is no answer.", "A hidden test failed.")


def score(
    repaired: RepairedNotebook, ran: list[CellResult], ignored_stderr: str = ""
) -> dict[SourceCell, Score]:
    """Each question's score in this run, before `losses` asks whether a loss is final."""
    scores = {}
    for origin in repaired.source.cells:
        if origin.is_graded:
            answers = repaired.source.answers_for(origin)
            if origin.role is Role.TEST:
                found = _tested(repaired, origin, ran, ignored_stderr)
            elif origin.role is Role.ANSWER and repaired.is_untouched(origin):
                found = Score(0, "not attempted", _NO_ANSWER)
            else:
                found = Score(None, "written")
            text = "\n\n".join(repaired.answers[answer] for answer in answers)
            scores[origin] = replace(found, answer=text[:_LONGEST_ANSWER])
    return scores


def _tested(
    repaired: RepairedNotebook, origin: SourceCell, ran: list[CellResult], ignored_stderr: str
) -> Score:
    test = ran[repaired.position(origin)]
    own = "\n".join(p.text for p in repaired.cells if p.is_code and not p.is_locked)
    if test.stop:
        found = Score(0, "error", f"Your code {test.stop} while it was being tested.")
    elif origin.check:
        found = _judged(origin.check, origin.points, test, own)
    else:
        found = _plain(origin, test, own, ignored_stderr)
    if found.points != 0 or found.kind == "known mistake" or found.remark:
        return found
    answers = repaired.source.answers_for(origin)
    if answers and all(map(repaired.is_untouched, answers)):
        return Score(0, "not attempted", _NO_ANSWER)
    # What went wrong in the answer cell explains more than the test's complaint about it.
    for cell, result in zip(repaired.cells, ran, strict=True):
        if cell.origin in answers and cell.work and result.stop:
            return Score(0, "error", f"Your answer cell {result.stop}.")
        if cell.origin in answers and cell.work and result.failure and found.kind != "wrong":
            return Score(0, "error", _explain(result.failure, own))
    return found


def _judged(check: Check, points: float, test: CellResult, own: str) -> Score:
    verdict = judge(check.key, test.observations, own)
    return Score(
        round(verdict.credit * points, 6),
        "partly right" if 0 < verdict.credit < 1 else verdict.kind,
        verdict.message,
        verdict.mistake,
        verdict.see,
        verdict.fingerprint,
    )


def _plain(origin: SourceCell, test: CellResult, own: str, ignored_stderr: str) -> Score:
    """Score an ordinary nbgrader test, whose last expression may be a number of points."""
    if test.failure:
        return _failed(origin, test.failure, own)
    if test.complaint and not (ignored_stderr and re.search(ignored_stderr, test.complaint)):
        return Score(0, "wrong", "The test reported a failure.")
    value = (test.value or "").strip()
    number = _number(re.sub(r"^np\.\w+\((.*)\)$", r"\1", value))
    if value in ("False", "np.False_") or (number is not None and not number >= 0):
        remark = Reason(Cause.TEST_GAVE_NO_POINTS, value)
        return Score(0, "wrong", "The test did not pass.", remark=remark)
    if number is None or math.isclose(number, origin.points):
        return Score(origin.points, "right")
    if _number(value) is None:
        return Score(origin.points, "right", remark=Reason(Cause.TEST_GAVE_ALL_POINTS, value))
    if number > origin.points:
        doubt = Reason(Cause.TOO_MANY_POINTS, f"{value} points out of {origin.points:g}")
        return Score(None, "error", doubt=doubt)
    return Score(number, "partly right" if number else "wrong", "The test gave these points.")


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _failed(origin: SourceCell, failure: Failure, own: str) -> Score:
    """Word a test's error. After hidden lines, its message may hold their inputs or answers."""
    lines, given = (text.lstrip("\n").split("\n") for text in (origin.full, origin.given))
    upto = failure.line_number
    is_visible = not origin.hidden_lines or (upto > 0 and lines[:upto] == given[:upto])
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
