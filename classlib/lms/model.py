"""What passes between an LMS's adapter and the rest of classlib."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path, PurePosixPath

from classlib.files.sheets import Row, Sheet, read_number

Files = Mapping[PurePosixPath, Path]
"""Where each file is on disk, by its path within the download."""


@dataclass(frozen=True)
class Owner:
    """A student or group as a download names them. `key` is the LMS's id, or a plain name."""

    kind: str
    key: str
    name: str = ""


class KeyScope(Enum):
    """Which rosters have the `Owner.key` of an LMS's download."""

    USER = auto()
    """Its own, and perhaps a plain list."""
    ASSIGNMENT = auto()
    """Only its own. A group may have the same number as some student."""
    INTERNAL = auto()
    """None, so the name has to do."""


@dataclass(frozen=True)
class Label:
    """What a download says of one file. `file` is where it goes in the student's folder."""

    owner: Owner
    file: str
    """Empty for one of the LMS's own files, which is passed over."""
    late: bool = False
    attachment: int = 0
    """Larger for a later upload."""
    return_as: str = ""
    """The name, or the start of the name, under which feedback goes back."""
    time: str = ""
    """When it was handed in, as `roster.times.parse_time` reads it if it is certain."""
    attempt: int = 0
    """Larger for a later hand-in, where the download holds every one of a student's."""
    text: str | None = None
    """What is kept in place of the file's content."""


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    aliases: tuple[str, ...]  # other ids of theirs, by which a plain file may be named
    row: Row
    group: str = ""


@dataclass(frozen=True)
class Roster:
    kind: str
    path: Path
    sheet: Sheet
    people: tuple[Person, ...]


@dataclass(frozen=True)
class Listing:
    """What a roster says of a student's hand-in. Times are as it writes them."""

    handed_in: str = ""
    due: str = ""
    """The class's due time, or one that overrides it for them."""
    extension: str = ""
    is_draft: bool = False


@dataclass(frozen=True)
class Column:
    """A roster's column of marks."""

    place: int
    title: str
    """Empty where a roster is about one assignment."""
    id: str
    """The LMS's number for it, or else whatever best outlasts a change of title."""
    points: str = ""
    """Its maximum, as the roster writes it."""

    @property
    def out_of(self) -> float | None:
        return read_number(self.points)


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
class Entry:
    """One student's row of an upload. Its texts are plain, not HTML."""

    person: Person
    mark: float
    summary: str = ""
    """The marks by question, and the total."""
    details: tuple[str, ...] = ()
    """What is said of each question."""


@dataclass(frozen=True)
class Parcel:
    """The feedback on one piece of work, and the names under which the LMS takes it back."""

    person: Person
    assignment: str
    page: Callable[[], str]
    notebooks: Callable[[], dict[str, str]]
    """The graded notebooks with feedback added, by their paths in the student's folder."""
    return_as: dict[str, str] = field(default_factory=dict)
    """Each uploaded file's `Label.return_as`. Empty if the work did not come through this LMS."""


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
