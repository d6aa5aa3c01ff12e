"""What the report says about a class, worked out from its results."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, median

from classlib.assignment.model import GradedQuestion
from classlib.grading.results import ClassResults, Mark, Status, StudentResult

BINS = 10
STRUGGLING_BELOW = 0.5

Answer = tuple[StudentResult, Mark]


@dataclass(frozen=True)
class Scores:
    """Until all written answers are marked, only the automatic points can be compared."""

    final: bool
    out_of: float
    points: tuple[tuple[StudentResult, float], ...]

    @property
    def median(self) -> float:
        return median(points for _, points in self.points)

    @property
    def bins(self) -> list[int]:
        """Students in each tenth of the maximum. The last bin has the maximum too."""
        tenths = (int(round(BINS * points / self.out_of, 6)) for _, points in self.points)
        counts = Counter(min(max(tenth, 0), BINS - 1) for tenth in tenths)
        return [counts[tenth] for tenth in range(BINS)]

    @property
    def struggling(self) -> list[tuple[StudentResult, float]]:
        low = (row for row in self.points if row[1] < STRUGGLING_BELOW * self.out_of)
        return sorted(low, key=lambda row: row[1])


@dataclass(frozen=True)
class Outcomes:
    """How one question went."""

    question: GradedQuestion
    counts: Counter[str]
    mean_share: float | None


@dataclass(frozen=True)
class Mistake:
    name: str
    hint: str
    questions: tuple[str, ...]
    students: int


@dataclass(frozen=True)
class LectureSection:
    """A part of a lecture (`see`, which may be empty) and the mistakes that point to it."""

    see: str
    students: int
    mistakes: tuple[Mistake, ...]


@dataclass(frozen=True)
class UnnamedAnswer:
    """One wrong answer that no known mistake explains, with the students who gave it."""

    question: str
    students: tuple[StudentResult, ...]
    example: Mark
    right: int
    """How many students had the question right."""

    @property
    def rivals_key(self) -> bool:
        return len(self.students) >= max(self.right, 2)


def scores(results: ClassResults) -> Scores:
    automatic = {q.name: q.max_points for q in results.questions if not q.manual}
    if results.having(Status.NEEDS_MARKING) and sum(automatic.values()):
        earned = (
            (student, sum(m.points or 0 for m in student.marks if m.question in automatic))
            for student in _marked(results)
        )
        return Scores(False, sum(automatic.values()), tuple(earned))
    final = tuple((s, s.score) for s in results.students if s.score is not None)
    return Scores(True, results.max_score, final if results.max_score else ())


def outcomes(results: ClassResults) -> list[Outcomes]:
    marks: dict[str, list[Mark]] = defaultdict(list)
    for _, mark in _answers(results):
        marks[mark.question].append(mark)
    return [
        Outcomes(q, Counter(map(outcome, marks[q.name])), _mean_share(marks[q.name]))
        for q in results.questions
    ]


def outcome(mark: Mark) -> str:
    """The mark's kind, allowing for what a person has given since."""
    if mark.points is None:
        return "unmarked"
    if mark.points >= mark.max_points > 0:
        return "right"
    if mark.points > 0:
        return "partly right"
    if mark.kind == "right" and not mark.max_points:
        return "right"
    return mark.kind if mark.kind in ("known mistake", "error", "not attempted") else "wrong"


def sections(results: ClassResults) -> list[LectureSection]:
    """Lecture sections, by the commonest mistake that each explains."""
    made: dict[str, dict[str, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for student, mark in _answers(results):
        if mark.mistake:
            made[mark.see][mark.mistake].append((student, mark))
    found = [
        LectureSection(
            see,
            len({student.id for answers in named.values() for student, _ in answers}),
            tuple(sorted(map(_mistake, named.values()), key=lambda m: (-m.students, m.name))),
        )
        for see, named in made.items()
    ]
    return sorted(found, key=lambda one: (-one.mistakes[0].students, -one.students, one.see))


def unnamed_answers(results: ClassResults) -> list[UnnamedAnswer]:
    """The unexplained wrong answers, told apart by their fingerprints or else their text."""
    same: dict[tuple[str, str], list[Answer]] = defaultdict(list)
    for student, mark in _answers(results):
        is_wrong = mark.kind in ("wrong", "error", "partly right") and outcome(mark) != "right"
        if is_wrong and not mark.mistake:
            likeness = mark.fingerprint or "".join(mark.answer.split())
            same[mark.question, likeness].append((student, mark))
    right = Counter(mark.question for _, mark in _answers(results) if mark.kind == "right")
    found = [
        UnnamedAnswer(question, tuple(s for s, _ in answers), answers[0][1], right[question])
        for (question, likeness), answers in same.items()
        if likeness and (len(answers) > 1 or answers[0][1].kind != "error")
    ]
    return sorted(found, key=lambda one: (not one.rivals_key, -len(one.students)))


def _marked(results: ClassResults) -> list[StudentResult]:
    """Those whose marks the grader stands behind."""
    return [s for s in results.students if s.marks and s.status is not Status.NEEDS_ATTENTION]


def _answers(results: ClassResults) -> Iterator[Answer]:
    return ((student, mark) for student in _marked(results) for mark in student.marks)


def _mean_share(marks: list[Mark]) -> float | None:
    """None while most are unmarked, since the blanks, which get their 0 at once, would rule it."""
    shares = [m.points / m.max_points for m in marks if m.points is not None and m.max_points]
    return fmean(shares) if shares and 2 * len(shares) >= len(marks) else None


def _mistake(answers: list[Answer]) -> Mistake:
    first = answers[0][1]
    questions = tuple(dict.fromkeys(mark.question for _, mark in answers))
    return Mistake(first.mistake, first.message, questions, len({s.id for s, _ in answers}))
