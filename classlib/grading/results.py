"""What grading says about a class. Sheets, feedback, exports and the report all start here."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from classlib.assignment.model import GradedQuestion


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_MARKING = "needs_marking"
    NEEDS_ATTENTION = "needs_attention"
    MISSING = "missing"


@dataclass(frozen=True)
class Mark:
    """One student's result on one question."""

    question: str
    points: float | None
    """What counts now, a manual mark included. None while a person has yet to mark it."""
    max_points: float
    kind: str
    """``right``, ``partly right``, ``known mistake``, ``wrong``, ``error``, ``not attempted``,
    or ``written`` for an answer that a person marks."""
    message: str = ""
    """Plain text with `backticks`, safe to show the student."""
    mistake: str = ""
    see: str = ""
    fingerprint: str = ""
    """Equal for identical wrong answers to a classlib check; empty for plain tests."""
    answer: str = ""
    """The student's answer cells, with any cells they added for this question."""
    comment: str = ""
    """What staff wrote in Formgrader."""
    by_hand: bool = False
    """Whether a person entered the points."""


@dataclass(frozen=True)
class StudentResult:
    id: str
    name: str
    status: Status
    max_score: float
    auto_score: float | None = None
    manual_score: float | None = None
    late_penalty: float | None = None
    score: float | None = None
    """The final mark. Set only when the status is ``graded``."""
    notes: tuple[str, ...] = ()
    """For staff: the cause of the status first, then repairs and other remarks."""
    marks: tuple[Mark, ...] = ()
    """In the order of the questions. Empty when nothing could be graded."""
    files: tuple[Path, ...] = ()
    """The submitted file behind each graded notebook: the zip, if it came in one."""
    handed_in: datetime | None = None
    """From timestamp.txt, in UTC."""
    repairs: tuple[str, ...] = ()
    """Those of the notes that the student is shown too."""
    late_note: str = ""
    """Why there is a penalty, in words fit for the student."""
    overridden: bool = False
    """Whether the score comes from overrides.csv, and so need not be the sum of the marks."""


@dataclass(frozen=True)
class ClassResults:
    assignment: str
    questions: tuple[GradedQuestion, ...]
    students: tuple[StudentResult, ...]

    @property
    def max_score(self) -> float:
        return sum(question.max_points for question in self.questions)

    def having(self, status: Status) -> tuple[StudentResult, ...]:
        return tuple(student for student in self.students if student.status is status)
