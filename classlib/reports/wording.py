"""Results and reasons in words, for staff or for the student."""

import shlex
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from classlib.assignment.guide import Guide
from classlib.grading.batch import LOG_FILE
from classlib.grading.reasons import Cause, Reason
from classlib.grading.results import Mark, StudentResult
from classlib.grading.rubrics import counts_down

_PAGE = "`classlib mark {name}`"
_OVERRIDE = f"set a score in {_PAGE} or overrides.csv."
_DECIDE = f"Mark it in {_PAGE}, or set a score in overrides.csv."
_CONFIRM = f"Correct or confirm the mark in {_PAGE}."
# For each cause: what happened, and what staff can do about it.
_WORDS = {
    Cause.NOT_RUN: ("This version has not been graded yet.", "Run `classlib grade {name}`."),
    Cause.NO_NOTEBOOK: ("{detail}.", f"Ask the student for the notebook, or {_OVERRIDE}"),
    Cause.WHICH_FILE: ("{detail}.", f"Choose the one to grade in {_PAGE} or overrides.csv."),
    Cause.TOO_LARGE: ("{detail}.", "Remove what is not needed, or raise max_dir_size."),
    Cause.UNRUNNABLE: ("{detail}.", f"Read it, and {_OVERRIDE}"),
    Cause.GRADER_FAULT: (
        "The grader failed on this submission, with {detail}.",
        f"Report the traceback in grades/{{name}}/{LOG_FILE}, and {_OVERRIDE}",
    ),
    Cause.FAILS_HERE: (
        "{questions}: {line} fails here with {detail}, which the student's saved output does not "
        "show.",
        _DECIDE,
    ),
    Cause.NOT_DEFINED: ("{questions}: there is work, but not under the name asked for.", _DECIDE),
    Cause.STOPPED_HERE: ("{questions}: {line} {detail} here.", _DECIDE),
    Cause.PASSED_FOR_STUDENT: ("{questions}: wrong here, but the saved check passed.", _DECIDE),
    Cause.CODE_NOT_RUN: (
        "{questions}: {line} may be part of the answer, and did not run.",
        _DECIDE,
    ),
    Cause.OTHER_FILE: ("{questions}: the answer may be in another file ({where}).", _DECIDE),
    Cause.OTHER_READING: ("{questions}: it earns {detail}.", _DECIDE),
    Cause.TOO_MANY_POINTS: ("{questions}: the test gave {detail}.", _DECIDE),
    Cause.UNMARKED: ("To mark: {questions}.", ""),
    Cause.ANSWER_CHANGED: ("{questions} has changed since it was given {detail}.", _CONFIRM),
    Cause.POINTS_CHANGED: ("{questions} was given {detail}, and has other points now.", _CONFIRM),
    Cause.NOW_EARNS_MORE: ("{questions} was given {detail}, and now earns more.", _CONFIRM),
    Cause.ODD_MARK: ("{questions} has a manual mark of {detail}.", _CONFIRM),
    Cause.TWO_MARKS: ("{questions} has two marks, {detail}, from {where}.", _CONFIRM),
    Cause.RUBRIC_IN_DOUBT: (
        "{questions} was given a rubric item that is now in doubt: {detail}",
        f"Settle the item in {_PAGE}.",
    ),
    Cause.RULING_OUTDATED: (
        "The work has changed since its score was set or its file was chosen.",
        f"Decide again in {_PAGE}. Or delete its row in overrides.csv, "
        "or edit its reason to keep it.",
    ),
    Cause.UNPLACED_FILE: (
        "A file may be theirs.",
        "Delete it, or run `classlib grade {name} --from {file} --student {student}`.",
    ),
    Cause.TIME_UNKNOWN: (
        "The work came in after the deadline, with no hand-in time.",
        'Run `classlib grade {name} --student {student} --handed-in "YYYY-MM-DD HH:MM"`.',
    ),
    Cause.TIME_UNREADABLE: (
        "The hand-in time {detail!r} cannot be read for certain.",
        "Write it in {where}, in the form 2027-03-05 23:59:00 America/New_York.",
    ),
    Cause.WORKSHEET_OLDER: (
        "These files are newer than Moodle's worksheet, so their hand-in time is not known.",
        "Download the worksheet again, and use --roster.",
    ),
    Cause.WORKSHEET_NEWER: (
        "Moodle's worksheet has a hand-in of {detail}.",
        "Download both again, and use --from and --roster.",
    ),
    Cause.EXTENSION_IN_MOODLE: ("Moodle shows an extension.", "Add it to deadlines.toml."),
    Cause.DRAFT: (
        "The work is still a draft in the LMS.",
        "To accept it, run "
        '`classlib grade {name} --student {student} --handed-in "YYYY-MM-DD HH:MM"`.',
    ),
    Cause.GROUP_DIFFERS: (
        "One group has handed in, or been marked on, more than one piece of work: {detail}.",
        f"Choose whose work counts in {_PAGE}, or under `counts` in grades/{{name}}/groups.csv.",
    ),
    Cause.GROUP: ("Handed in together: {detail}.", "The work is under {file}."),
    Cause.RULING: ("The score is from {where}: {detail}.", ""),
    Cause.REPAIR: ("{detail}", ""),
    Cause.FILE_QUIRK: ("{detail}", ""),
    Cause.LATE: ("{detail}", ""),
    Cause.LATE_IN_CANVAS: ("Canvas marks this LATE; any penalty is left to Canvas.", ""),
    Cause.ON_TIME_IN_CANVAS: ("Canvas does not mark this late: no penalty.", ""),
    Cause.NO_TIME: ("No hand-in time is known, so no late penalty was taken.", ""),
    Cause.NOT_ON_ROSTER: ("Not on the roster.", ""),
    Cause.AMBIGUOUS_ROW: ("No row of the roster is surely theirs: see line {detail}.", ""),
    Cause.ANSWER_ELSEWHERE: ("{questions} looks unanswered, but see {line}.", ""),
    Cause.TEST_GAVE_NO_POINTS: (
        "The test {questions} ended with the value {detail} and gave no points.",
        "nbgrader would give all of them. Use `assert` in it.",
    ),
    Cause.TEST_GAVE_ALL_POINTS: (
        "The test {questions} ended with {detail}, which nbgrader does not read as partial credit.",
        "It gave full points. If it is meant as points, wrap it in float().",
    ),
    Cause.MIGRATED: ("{about}{detail}.", ""),
}


def for_staff(reasons: Iterable[Reason], assignment: str) -> list[str]:
    """A sentence for each reason, with the next step. Questions with one reason share one."""
    questions: dict[Reason, list[str]] = defaultdict(list)
    for reason in reasons:
        questions[replace(reason, question="")].append(reason.question)
    return [
        _fill(" ".join(_WORDS[reason.cause]), reason, names, assignment).strip()
        for reason, names in questions.items()
    ]


def for_student(reasons: Iterable[Reason], cause: Cause | None = None) -> list[str]:
    """What happened, with no step for staff; of one `cause` only, if it is given."""
    chosen = (reason for reason in reasons if cause in (None, reason.cause))
    return [_fill(_WORDS[reason.cause][0], reason, [reason.question], "") for reason in chosen]


def for_marker(reason: Reason, assignment: str) -> str:
    """As for staff, but without a step that is only to open the page that they are on."""
    what, step = _WORDS[reason.cause]
    words = what if _PAGE in step else f"{what} {step}"
    return _fill(words, reason, [reason.question], assignment).strip()


def _fill(words: str, reason: Reason, questions: list[str], assignment: str) -> str:
    named = ", ".join(f"`{question}`" for question in questions if question)
    quoted = reason.where.partition("\n")[0][:100].replace("`", "'")
    return words.format(
        **vars(reason),
        name=assignment,
        questions=named,
        about=named and f"{named}: ",
        line=f"`{quoted}`" if quoted else "the answer",
        file=shlex.quote(reason.where),
        student=shlex.quote(reason.detail),
    )


def repairs(student: StudentResult) -> list[str]:
    return for_student(student.remarks, Cause.REPAIR)


def lateness(student: StudentResult) -> str:
    return " ".join(for_student(student.remarks, Cause.LATE))


def points(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def headline(student: StudentResult) -> str:
    if student.score is not None:
        return f"{points(student.score)} out of {points(student.max_score)}"
    so_far = (student.auto_score or 0) + (student.manual_score or 0) - (student.late_penalty or 0)
    return f"{points(so_far)} out of {points(student.max_score)} so far"


def explanations(student: StudentResult) -> list[str]:
    """Why the headline is not simply the sum of the marks."""
    if student.overridden:
        return ["Your teaching staff set this score by hand."]
    lines = ["Some answers have yet to be marked."] if student.score is None else []
    if student.late_penalty:
        lines.append(
            f"A late penalty of {points(student.late_penalty)} applies. {lateness(student)}"
        )
    return lines


def result(mark: Mark) -> str:
    if mark.points is None:
        return "Not marked yet"
    if mark.by_hand:
        return "Marked by staff"
    return f"Known mistake: {mark.mistake}" if mark.mistake else mark.kind.capitalize()


def totals(student: StudentResult) -> list[tuple[str, str]]:
    """The rows that lead from the questions' points to the headline."""
    earned = sum(mark.points or 0 for mark in student.marks)
    penalty = student.late_penalty or 0
    rows = [("Late penalty", signed(-penalty))] if penalty else []
    if student.overridden and student.score is not None and points(student.score - earned) != "0":
        rows.append(("Adjustment by staff", signed(student.score - earned)))
    total = earned - penalty if student.score is None else student.score
    title = "Total so far" if student.score is None else "Total"
    return [*rows, (title, f"{points(total)} / {points(student.max_score)}")]


def signed(value: float) -> str:
    return f"{'−' if value < 0 else '+'}{points(abs(value))}"


def tick_rows(mark: Mark) -> list[tuple[str, str, str]]:
    """Each rubric item as its outcome, text and points, then any rest of the question's points."""
    rows = []
    for tick in mark.ticks:
        if tick.points > 0:
            earned = f"{points(tick.points * tick.applies)} / {points(tick.points)}"
            rows.append(("Earned" if tick.applies else "Missed", tick.text, earned))
        elif tick.applies:
            rows.append(
                ("Lost", tick.text, signed(tick.points)) if tick.points else ("Note", tick.text, "")
            )
    rest = (mark.points or 0) - sum(tick.points for tick in mark.ticks if tick.applies)
    if mark.ticks and counts_down([tick.points for tick in mark.ticks], mark.max_points):
        rows.insert(0, ("Note", "Points to start from", points(mark.max_points)))
        rest -= mark.max_points
    if mark.ticks and points(rest) != "0":
        rows.append(("Note", "Adjustment", signed(rest)))
    return rows


def is_overruled(mark: Mark) -> bool:
    """Whether staff gave full points, so that what the grader found no longer holds."""
    return mark.by_hand and mark.points is not None and mark.points >= mark.max_points


def advice(mark: Mark) -> str:
    if is_overruled(mark) or (mark.by_hand and mark.points and mark.kind == "not attempted"):
        return ""
    lecture, _, section = mark.see.partition(": ")
    return f"{mark.message} See lecture {lecture}, “{section}”." if section else mark.message


def model_answer(mark: Mark, guide: Guide) -> str:
    """The model answer, if its author has released it and the student's own has its mark."""
    return guide.model if guide.shows_model and mark.points is not None else ""


def fraction(mark: Mark) -> str:
    return f"{'–' if mark.points is None else points(mark.points)} / {points(mark.max_points)}"
