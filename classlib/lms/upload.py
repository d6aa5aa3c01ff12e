"""What Canvas's and Moodle's uploads have in common: who goes out, and with which mark."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from classlib.grading.results import ClassResults, Status, StudentResult
from classlib.lms.history import History
from classlib.roster.register import Register
from classlib.roster.roster import Person

_CHANGED_THERE = (
    "their mark in the LMS is not the one last exported, so it is kept. "
    "To replace it, clear it there and export again with a fresh --roster"
)


@dataclass(frozen=True)
class Sent:
    student: StudentResult
    person: Person
    mark: float


@dataclass(frozen=True)
class LeftOut:
    student: StudentResult
    reason: str


@dataclass(frozen=True)
class Upload:
    """`rows` is the sheet to upload, with its header."""

    rows: list[list[str]]
    column: str
    out_of: float
    sent: list[Sent]
    left_out: list[LeftOut]
    history: History


def choose(
    results: ClassResults,
    register: Register,
    out_of: float,
    objection: Callable[[Person], str],
    history: History,
) -> tuple[list[Sent], list[LeftOut]]:
    """Only final scores go out, scaled to `out_of`, and only to a row that is surely theirs."""
    sent, left_out = [], []
    for student in results.students:
        person = register.people.get(student.id)
        if person and (reason := objection(person)):
            left_out.append(LeftOut(student, reason))
        elif student.score is None:
            left_out.append(LeftOut(student, _why_not_final(student)))
        elif person is None:
            reason = "no row of the roster is surely theirs, so enter the mark by hand"
            left_out.append(LeftOut(student, reason))
        else:
            mark = scaled(student.score, results.max_score, out_of)
            if history.is_someone_elses(person, mark):
                left_out.append(LeftOut(student, _CHANGED_THERE))
            else:
                sent.append(Sent(student, person, mark))
    return sent, left_out


def _why_not_final(student: StudentResult) -> str:
    if student.status is Status.NEEDS_ATTENTION:
        return f"needs attention. {student.notes[0]}"
    if student.status is Status.NEEDS_MARKING:
        return "an answer waits in Formgrader"
    return "nothing handed in"


def scaled(score: float, max_score: float, out_of: float) -> float:
    """To two decimals, which is what both systems show. A half goes up."""
    exact = Decimal(f"{score * out_of / max_score:.9f}")
    return float(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
