"""An assignment as staff wrote it: its source notebooks, their cells, and its data."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any

from classlib.assignment import code
from classlib.assignment.private_inputs import with_private_inputs
from classlib.checks.key import Key, Probes
from classlib.execution.limits import Limits
from classlib.execution.shared_data import SharedData

FIRST_COLUMNS = (
    "student_id",
    "name",
    "status",
    "auto_score",
    "manual_score",
    "late_penalty",
    "score",
    "max_score",
    "notes",
)


@dataclass(frozen=True)
class GradedQuestion:
    """A cell that carries points."""

    name: str
    """Its column in grades.csv: the grade id, or ``notebook/grade id`` where that is not unique."""
    notebook: str
    grade_id: str
    max_points: float
    manual: bool
    starter: str
    """Its answer cells as students were given them."""
    comment_cells: tuple[str, ...] = ()
    """The cells, named like `cell`, whose comments are about it."""

    @property
    def cell(self) -> str:
        """Its name in the store, which other questions cannot change."""
        return f"{self.notebook}/{self.grade_id}"


class Role(Enum):
    ANSWER = auto()
    TEST = auto()
    LOCKED = auto()
    FREE = auto()
    """Given to students, who may edit it."""


@dataclass(frozen=True)
class Check:
    """One of classlib's own checks. Only the probes go to the student's process."""

    probes: Probes
    key: Key
    folder: Path | None = None
    """The assignment's, if a probe reads its private files."""
    shared: SharedData = field(default_factory=SharedData)

    @cached_property
    def runnable(self) -> Probes:
        """The probes, with what they need of the private files."""
        if not self.folder:
            return self.probes
        return with_private_inputs(self.probes, self.folder, self.shared)


@dataclass(frozen=True, eq=False)
class SourceCell:
    """One cell of the source notebook."""

    index: int
    role: Role
    kind: str
    given: str
    """As students got it."""
    full: str
    """As it is graded: with hidden tests and mark schemes, and without solutions."""
    solution: str
    cell_id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    check: Check | None = None
    holds_key: bool = False

    @cached_property
    def nbgrader(self) -> dict[str, Any]:
        return self.metadata.get("nbgrader", {})

    @property
    def grade_id(self) -> str:
        return self.nbgrader.get("grade_id", "")

    @property
    def is_task(self) -> bool:
        return bool(self.nbgrader.get("task"))

    @property
    def is_graded(self) -> bool:
        return bool(self.nbgrader.get("grade")) or self.is_task

    @property
    def points(self) -> float:
        return float(self.nbgrader["points"])

    @property
    def is_locked(self) -> bool:
        """Whether it is restored from the source, whatever the student did to it."""
        return self.role in (Role.TEST, Role.LOCKED)

    @property
    def is_code(self) -> bool:
        return self.kind == "code"

    @property
    def label(self) -> str:
        return f"`{self.grade_id}`" if self.grade_id else f"cell {self.index + 1}"

    @cached_property
    def lines(self) -> list[str]:
        return code.lines(self.given)

    @cached_property
    def hidden_lines(self) -> list[str]:
        return [line for line in code.lines(self.full) if line not in self.lines]


@dataclass(frozen=True, eq=False)
class Block:
    """Code answers that stand together, and the tests of them that follow."""

    answers: tuple[SourceCell, ...]
    followers: tuple[SourceCell, ...]
    """Staff's code, from the last answer to the last test."""
    names: frozenset[str]
    """What an answer has to define."""
    unique: frozenset[str]
    """Those of the names that no other cell of the source defines."""


@dataclass(frozen=True, eq=False)
class SourceNotebook:
    name: str
    cells: tuple[SourceCell, ...]
    metadata: dict[str, Any]

    @cached_property
    def lines(self) -> frozenset[str]:
        """Every line that students were given."""
        return frozenset(line for cell in self.cells for line in cell.lines)

    @cached_property
    def by_grade_id(self) -> dict[str, SourceCell]:
        return {origin.grade_id: origin for origin in self.cells if origin.grade_id}

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        groups: list[tuple[list[SourceCell], list[SourceCell]]] = []
        pending: list[SourceCell] = []
        for origin in self.cells:
            if origin.is_code and origin.role is Role.ANSWER:
                if not groups or groups[-1][1]:
                    groups.append(([], []))
                groups[-1][0].append(origin)
                pending = []
            elif origin.is_code and origin.is_locked and groups:
                pending.append(origin)
                if origin.role is Role.TEST:
                    groups[-1][1].extend(pending)
                    pending = []
        return tuple(self._block(answers, followers) for answers, followers in groups)

    def block_of(self, origin: SourceCell) -> Block | None:
        return next((b for b in self.blocks if origin in b.answers or origin in b.followers), None)

    def answers_for(self, graded: SourceCell) -> tuple[SourceCell, ...]:
        """The answer cells that a cell's points are for."""
        if graded.role is Role.ANSWER:
            return (graded,)
        block = self.block_of(graded)
        return block.answers if block else ()

    def commented(self, graded: SourceCell) -> tuple[SourceCell, ...]:
        """The cells whose comments are about a question. An answer's go with its first test."""
        block = self.block_of(graded)
        if graded.role is not Role.TEST or not block:
            return (graded,)
        is_first = graded is next(cell for cell in block.followers if cell.role is Role.TEST)
        return tuple(answer for answer in block.answers if is_first and not answer.is_graded)

    def _block(self, answers: list[SourceCell], followers: list[SourceCell]) -> Block:
        written = frozenset().union(*map(names_to_write, answers))
        tests = (" ".join(s.check.probes.sources) if s.check else s.full for s in followers)
        names = written & code.words(" ".join(tests)) or written
        # A check's mistakes and alternatives define the same names, but are never run.
        others = (s.solution for s in self.cells if s.is_code and not s.check and s not in answers)
        unique = names.difference(*map(code.binds, others))
        return Block(tuple(answers), tuple(followers), names, unique)


def names_to_write(answer: SourceCell) -> frozenset[str]:
    """The names that the solution defines and the starter code does not already give."""
    parts = code.statements(code.added(answer.solution, answer.given))
    return code.binds("\n".join(part for part in parts if not code.is_import(part)))


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    sources: tuple[SourceNotebook, ...]
    data: dict[Path, Path]
    """Files that go beside the notebooks, by relative path."""
    editable: frozenset[Path]
    """Those of them that a student's own version replaces."""
    private: dict[Path, Path]
    """Files that unseen probes read, and that never go where a student's code runs."""
    shared: SharedData
    limits: Limits
    ignore: tuple[str, ...]
    most_bytes: int
    ignored_stderr: str
    others: dict[str, frozenset[str]]
    """The lines of each source notebook in the course, by ``assignment/notebook``."""
    digest: str
    """A hash of the code, points and data. Marks that were made under another are stale."""
    environment: str
    """A hash of all else that a run depends on: prose, settings, packages and shared data."""

    @cached_property
    def max_score(self) -> float:
        return sum(question.max_points for question in self.questions)

    @cached_property
    def graded(self) -> dict[str, tuple[SourceNotebook, SourceCell]]:
        """The cells that carry points, by question name."""
        cells = [(t, origin) for t in self.sources for origin in t.cells if origin.is_graded]
        taken = [*FIRST_COLUMNS, *(origin.grade_id for _, origin in cells)]
        return {
            (s.grade_id if taken.count(s.grade_id) == 1 else f"{t.name}/{s.grade_id}"): (t, s)
            for t, s in cells
        }

    @cached_property
    def questions(self) -> tuple[GradedQuestion, ...]:
        return tuple(
            GradedQuestion(
                name,
                source.name,
                origin.grade_id,
                origin.points,
                manual=origin.role is not Role.TEST,
                starter="\n\n".join(answer.given for answer in source.answers_for(origin)),
                comment_cells=tuple(
                    f"{source.name}/{c.grade_id}" for c in source.commented(origin)
                ),
            )
            for name, (source, origin) in self.graded.items()
        )
