"""All that can happen to an assignment's marks.

The store holds these by their class and field names. Add a field only with a default.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TypeVar

from classlib.assignment.model import GradedQuestion
from classlib.files import digest
from classlib.grading.results import Outcome, Work
from classlib.lms.model import Owner


@dataclass(frozen=True, kw_only=True)
class Event:
    student: str = ""
    """Empty for what concerns the whole class."""
    by: str = ""
    """The person who decided it, or else the tool or file that they used."""
    at: datetime | None = field(default_factory=lambda: datetime.now(UTC), compare=False)
    """When it was done, or else when classlib learnt of it. Version 0.2.0 kept no times."""
    id: str = ""
    """Given by the marking page, so that what it sends twice is taken once."""


@dataclass(frozen=True)
class HandIn(Event):
    """What the downloads have said of a student so far."""

    owner: Owner
    digests: tuple[str, ...] = ()  # of every version of their files, the current one last
    through_lms: bool = False  # whether the current version came in the LMS's download
    late: bool = False
    attachment: int = 0
    return_as: dict[str, str] = field(default_factory=dict)  # by name in the student's folder
    moodle_time: str = ""
    moodle_time_is_old: bool = False  # the files are newer than the worksheet
    time: str = ""  # as the download itself gives it


@dataclass(frozen=True)
class Unplaced(Event):
    """A downloaded file that is not surely any one student's was kept under ``unplaced/``."""

    path: str
    digest: str
    reason: str
    candidates: tuple[str, ...] = ()  # their ids on the roster


@dataclass(frozen=True)
class Basis:
    """What a marker had before them. Empty where that is not known."""

    work: str = ""
    version: str = ""
    out_of: float | None = None
    automatic: float | None = None


@dataclass(frozen=True)
class Run(Event):
    """The grader ran a student's work, under the assignment's two digests."""

    outcome: Outcome
    work: Work
    source: str
    environment: str = ""
    picked: tuple[str, ...] = ()
    confined: bool = True

    @property
    def subject(self) -> str:
        """A hash of the files, and of which of them were graded."""
        return digest(self.work.digest, self.outcome.files)

    def basis(self, question: GradedQuestion) -> Basis:
        """What a marker who looks at this run has before them."""
        version = self.outcome.versions.get(question.name, "")
        automatic = self.outcome.scores[question.name].points
        return Basis(self.subject, version, question.max_points, automatic)


@dataclass(frozen=True)
class ManualMark(Event):
    """A person marked a question, or with neither points nor extra credit took a mark back."""

    cell: str
    points: float | None
    extra: float | None
    basis: Basis
    follows: int = 0
    """How many earlier marks for the cell they knew of. Fewer than there were is a conflict."""
    confirmed: bool = False
    """Whether they were asked about this very mark, and kept it."""
    why: str = ""
    items: tuple[str, ...] | None = None
    """The rubric items that they ticked. With these, `points` is only what they came to then."""
    adjustment: float = 0
    """Added to the items' points."""
    revises: tuple[str, ...] = ()
    """The ids of their own marks that they knew of too, which the store did not have yet."""


@dataclass(frozen=True)
class Undo(Event):
    """A marker took back the mark with this id, as if they had never given it."""

    mark: str


@dataclass(frozen=True)
class RubricChange(Event):
    """An item was added to a cell's rubric, or changed in the fields that are not None."""

    cell: str
    item: str
    text: str | None = None
    points: float | None = None
    removed: bool | None = None
    place: int | None = None
    dropped: bool | None = None
    was: dict[str, str | float | bool] = field(default_factory=dict)
    """The changed fields as the person saw them."""
    settles: bool = False
    """Whether they were asked about the item, and this is their answer."""


@dataclass(frozen=True)
class MarkingBegan(Event):
    """The marking page was first opened. Its `id` tells this class's markers' files from others."""


@dataclass(frozen=True)
class Comment(Event):
    cell: str
    text: str


@dataclass(frozen=True)
class Ruling(Event):
    """A person picked a student's files or set their final score, or with neither withdrew that."""

    files: tuple[str, ...] = ()
    score: float | None = None
    why: str = ""
    content: str = field(default="", compare=False)
    """The `Work.content` that it is about."""


@dataclass(frozen=True)
class GroupChoice(Event):
    """A person chose one member's work to count for their group."""

    member: str
    seen: tuple[str, ...]
    """The `Work.content` of all that the group had handed in. Other work needs a new choice."""


@dataclass(frozen=True)
class SeenInLms(Event):
    """The marks that a roster showed, by column and row. Empty cells are left out."""

    marks: dict[str, dict[str, str]]


@dataclass(frozen=True)
class Exported(Event):
    """An upload was written, with these marks by row. It may never have been uploaded."""

    column: str
    marks: dict[str, float]
    replacing: tuple[str, ...] = ()
    """The rows whose mark in the LMS a person chose to replace."""
    feedback: dict[str, str] = field(default_factory=dict)
    """By row, a hash of the feedback that a student has if this export was uploaded."""


Kind = TypeVar("Kind", bound=Event)


def of_kind(kind: type[Kind], events: Iterable[Event]) -> list[Kind]:
    return [event for event in events if isinstance(event, kind)]


def latest(kind: type[Kind], events: Iterable[Event]) -> Kind | None:
    return next(reversed(of_kind(kind, events)), None)
