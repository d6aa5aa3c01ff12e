"""What every LMS's upload has in common: who goes out, and with which mark."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum, auto

from classlib.grading.results import ClassResults, StudentResult
from classlib.lms.history import History
from classlib.roster.register import Register
from classlib.roster.roster import Person


class Withheld(Enum):
    """Why a student has no row in an upload."""

    NOT_FINAL = auto()
    NO_ROW = auto()
    SET_THERE = auto()
    THERE_ALREADY = auto()
    EXCUSED = auto()
    NOT_ASSIGNED = auto()
    LOCKED = auto()
    OUT_OF_RANGE = auto()


@dataclass(frozen=True)
class Column:
    """The assignment's column in a roster."""

    place: int
    out_of: float
    objection: Callable[[Person, float | None], Withheld | None]
    """Why the LMS must not get this mark for this row, if it must not."""


@dataclass(frozen=True)
class Sent:
    student: StudentResult
    person: Person
    mark: float


@dataclass(frozen=True)
class LeftOut:
    student: StudentResult
    why: Withheld
    ours: float | None = None
    theirs: str = ""


@dataclass(frozen=True)
class Upload:
    sent: list[Sent] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


def choose(
    results: ClassResults,
    register: Register,
    column: Column,
    history: History,
    replace: Collection[str] = (),
) -> Upload:
    """Pick the final scores that have a row of their own, in which no person has set a mark."""
    upload = Upload()
    for student in results.students:
        person, mark = register.people.get(student.id), student.score
        mark = None if mark is None else scaled(mark, results.max_score, column.out_of)
        theirs = history.theirs[person.id][-1:] if person and student.id not in replace else []
        if person and (why := column.objection(person, mark)):
            pass
        elif mark is None or person is None:
            why = Withheld.NOT_FINAL if mark is None else Withheld.NO_ROW
        elif theirs:
            why = Withheld.SET_THERE
        elif history.is_blind and history.uploaded.get(person.id) == mark:
            why = None if student.id in replace else Withheld.THERE_ALREADY
        if person and mark is not None and not why:
            upload.sent.append(Sent(student, person, mark))
        else:
            upload.left_out.append(LeftOut(student, why or Withheld.NO_ROW, mark, *theirs))
    return upload


def scaled(score: float, max_score: float, out_of: float) -> float:
    """The score on the LMS's scale, to the two decimals that it shows. A half goes up."""
    exact = Decimal(f"{score * out_of / max_score:.9f}")
    return float(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
