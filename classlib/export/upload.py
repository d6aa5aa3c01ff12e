"""Who goes out to the LMS, and with which mark and words."""

from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from classlib.export.history import History
from classlib.files import digest
from classlib.grading.results import ClassResults, StudentResult
from classlib.lms import adapter
from classlib.lms.model import Column, Entry, Roster, Withheld, points
from classlib.reports import wording
from classlib.roster.register import Register


@dataclass(frozen=True)
class Sent:
    student: StudentResult
    entry: Entry

    @property
    def feedback_digest(self) -> str:
        """A hash of what the feedback says, which running the work again does not change."""
        return digest(
            self.entry.summary, self.entry.details, [m.answer for m in self.student.marks]
        )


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

    @property
    def entries(self) -> list[Entry]:
        """In the roster's order."""
        return sorted((one.entry for one in self.sent), key=lambda entry: entry.person.row.line)


def choose(
    results: ClassResults,
    register: Register,
    roster: Roster,
    column: Column,
    history: History,
    replace: Collection[str] = (),
) -> Upload:
    """Pick the final scores that have a row of their own, in which no person has set a mark."""
    upload, lms = Upload(), adapter(roster.kind)
    for student in results.everyone:
        person, mark = register.people.get(student.id), student.score
        mark = None if mark is None else scaled(mark, results.max_score, column.out_of or 0)
        theirs = history.theirs[person.id][-1:] if person and student.id not in replace else []
        entry = Entry(person, mark or 0, _summary(student), _details(student)) if person else None
        if entry and (why := lms.objection(roster, column, entry)):
            pass
        elif mark is None or entry is None:
            why = Withheld.NOT_FINAL if mark is None else Withheld.NO_ROW
        elif theirs:
            why = Withheld.SET_THERE
        elif history.uploaded.get(entry.person.id) == mark and student.id not in replace:
            # Where feedback goes in the sheet, the row would erase what staff have added to it.
            is_same = history.has_feedback(entry.person.id, Sent(student, entry).feedback_digest)
            if history.is_blind or (is_same and not lms.takes_feedback_files):
                why = Withheld.THERE_ALREADY
        if entry and not why:
            upload.sent.append(Sent(student, entry))
        else:
            upload.left_out.append(LeftOut(student, why or Withheld.NO_ROW, mark, *theirs))
    return upload


def scaled(score: float, max_score: float, out_of: float) -> float:
    """The score on the LMS's scale, to the two decimals that it shows. A half goes up."""
    exact = Decimal(f"{score * out_of / max_score:.9f}")
    return float(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))


def _summary(student: StudentResult) -> str:
    if not student.marks:
        return ""
    listed = ", ".join(
        f"{mark.question} {points(mark.points)}/{points(mark.max_points)}"
        for mark in student.marks
        if mark.points is not None
    )
    total = "Total, set by staff" if student.overridden else "Total"
    sentences = (
        f"Marks by question: {listed}.",
        wording.lateness(student) if student.late_penalty else "",
        f"{total}: {points(student.score or 0)}/{points(student.max_score)}.",
    )
    return " ".join(filter(None, sentences))


def _details(student: StudentResult) -> tuple[str, ...]:
    return tuple(
        f"{mark.question}: {wording.result(mark)}. {wording.advice(mark)} {mark.comment}".strip()
        for mark in student.marks
        if mark.points != mark.max_points or mark.comment
    )
