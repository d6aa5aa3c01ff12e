"""What grading finds in a submission, and the results that every sheet, page and export shows."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from classlib.assignment.model import GradedQuestion
from classlib.grading.reasons import Reason


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_MARKING = "needs_marking"
    NEEDS_ATTENTION = "needs_attention"
    MISSING = "missing"


@dataclass(frozen=True)
class Work:
    """Hashes of a student's files."""

    digest: str = ""
    content: str = ""
    """Leaves out the names, which an LMS changes when a file is uploaded again."""


@dataclass(frozen=True)
class Score:
    """What the grader itself makes of one answer."""

    points: float | None
    """None where a person must decide."""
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
    remark: Reason | None = None
    doubt: Reason | None = None
    """Why a loss is not final."""


@dataclass(frozen=True)
class Outcome:
    """What one run of a submission found: a problem, or a score for each question by name."""

    problem: Reason | None = None
    scores: dict[str, Score] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    """For each question, a hash of all the work that a person's mark for it rests on."""
    repairs: list[str] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)
    """The untouched answer cells, as ``notebook/grade id``."""
    files: dict[str, str] = field(default_factory=dict)
    """The submitted file behind each notebook. A zip counts as a folder."""
    quirks: list[str] = field(default_factory=list)
    """What was odd in how the files were saved. It is of no use to the student."""

    @property
    def total(self) -> float | None:
        return None if self.problem else sum(found.points or 0 for found in self.scores.values())


@dataclass(frozen=True)
class Tick:
    """A rubric item, and whether the marker found that it applies."""

    text: str
    points: float
    applies: bool


@dataclass(frozen=True, kw_only=True)
class Mark(Score):
    """One student's result on one question. Its `points` are those that count now."""

    question: str
    max_points: float
    comment: str = ""
    """From staff."""
    by_hand: bool = False
    """Whether a person entered the points."""
    marker: str = ""
    ticks: tuple[Tick, ...] = ()
    """The whole rubric, if it was marked by one."""


@dataclass(frozen=True)
class StudentResult:
    id: str
    name: str
    status: Status
    max_score: float
    auto_score: float | None = None
    manual_score: float | None = None
    penalties: dict[str, float] | None = None
    """For lateness, by notebook."""
    score: float | None = None
    """The final mark. Set only when the status is ``graded``."""
    holds: tuple[Reason, ...] = ()
    """What keeps the status from being ``graded``, gravest first."""
    remarks: tuple[Reason, ...] = ()
    marks: tuple[Mark, ...] = ()
    """In the order of the questions. Empty when nothing could be graded."""
    files: tuple[str, ...] = ()
    """The graded notebooks, by their paths in the student's folder."""
    handed_in: datetime | None = None
    graded_at: datetime | None = None
    overridden: bool = False
    """Whether the score is a ruling, and so need not be the sum of the marks."""
    partners: tuple["StudentResult", ...] = ()
    """The results of the others in the group that handed this work in."""
    shares_with: str = ""
    """For such a partner, the student in whose folders the work is."""

    @property
    def holder(self) -> str:
        return self.shares_with or self.id

    @property
    def late_penalty(self) -> float | None:
        return None if self.penalties is None else round(sum(self.penalties.values(), 0.0), 9)


@dataclass(frozen=True)
class ClassResults:
    assignment: str
    questions: tuple[GradedQuestion, ...]
    students: tuple[StudentResult, ...]
    """A group counts as one, so that its work is marked once."""

    @property
    def everyone(self) -> list[StudentResult]:
        every = (one for student in self.students for one in (student, *student.partners))
        return sorted(every, key=lambda student: student.id)

    @property
    def max_score(self) -> float:
        return sum(question.max_points for question in self.questions)

    def having(self, status: Status) -> tuple[StudentResult, ...]:
        return tuple(student for student in self.students if student.status is status)
