"""An assignment is some notebooks (templates), and a template is a row of cells (slots)."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any

from classlib.assignment import code
from classlib.checks.key import Key, Probes
from classlib.execution.limits import Limits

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
    def is_staffs(self) -> bool:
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
    slots: tuple[SourceCell, ...]
    metadata: dict[str, Any]

    @cached_property
    def by_grade_id(self) -> dict[str, SourceCell]:
        return {slot.grade_id: slot for slot in self.slots if slot.grade_id}

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        groups: list[tuple[list[SourceCell], list[SourceCell]]] = []
        pending: list[SourceCell] = []
        for slot in self.slots:
            if slot.is_code and slot.role is Role.ANSWER:
                if not groups or groups[-1][1]:
                    groups.append(([], []))
                groups[-1][0].append(slot)
                pending = []
            elif slot.is_code and slot.is_staffs and groups:
                pending.append(slot)
                if slot.role is Role.TEST:
                    groups[-1][1].extend(pending)
                    pending = []
        return tuple(self._block(answers, followers) for answers, followers in groups)

    def block_of(self, slot: SourceCell) -> Block | None:
        return next((b for b in self.blocks if slot in b.answers or slot in b.followers), None)

    def answers_for(self, graded: SourceCell) -> tuple[SourceCell, ...]:
        """The answer cells that a cell's points are for."""
        if graded.role is Role.ANSWER:
            return (graded,)
        block = self.block_of(graded)
        return block.answers if block else ()

    def first_test_of(self, answer: SourceCell) -> SourceCell | None:
        block = self.block_of(answer)
        return next((s for s in block.followers if s.role is Role.TEST), None) if block else None

    def _block(self, answers: list[SourceCell], followers: list[SourceCell]) -> Block:
        written = frozenset().union(*map(names_to_write, answers))
        tests = (" ".join(s.check.probes.sources) if s.check else s.full for s in followers)
        names = written & code.words(" ".join(tests)) or written
        # A check's mistakes and alternatives define the same names, but are never run.
        others = (s.solution for s in self.slots if s.is_code and not s.check and s not in answers)
        unique = names.difference(*map(code.binds, others))
        return Block(tuple(answers), tuple(followers), names, unique)


def names_to_write(answer: SourceCell) -> frozenset[str]:
    """The names that the solution defines and the starter code does not already give."""
    parts = code.statements(code.added(answer.solution, answer.given))
    return code.binds("\n".join(part for part in parts if not code.is_import(part)))


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    templates: tuple[SourceNotebook, ...]
    data: dict[Path, Path]
    """Files that go beside the notebooks, by relative path."""
    editable: frozenset[Path]
    """Those of them that a student's own version replaces."""
    limits: Limits
    ignore: tuple[str, ...]
    most_bytes: int
    ignored_stderr: str
    others: dict[str, frozenset[str]]
    """The lines of each source notebook in the course, by ``assignment/notebook``."""
    digest: str
    """Changes whenever the same submission might get another mark."""

    @cached_property
    def graded(self) -> dict[str, tuple[SourceNotebook, SourceCell]]:
        """The cells that carry points, by question name."""
        cells = [(t, slot) for t in self.templates for slot in t.slots if slot.is_graded]
        taken = [*FIRST_COLUMNS, *(slot.grade_id for _, slot in cells)]
        return {
            (s.grade_id if taken.count(s.grade_id) == 1 else f"{t.name}/{s.grade_id}"): (t, s)
            for t, s in cells
        }

    @cached_property
    def questions(self) -> tuple[GradedQuestion, ...]:
        return tuple(
            GradedQuestion(
                name,
                template.name,
                slot.grade_id,
                slot.points,
                manual=slot.role is not Role.TEST,
                starter="\n\n".join(answer.given for answer in template.answers_for(slot)),
            )
            for name, (template, slot) in self.graded.items()
        )
