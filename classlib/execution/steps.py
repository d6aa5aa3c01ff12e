"""What the runner is asked to do, and what it saw."""

import re
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Literal

from classlib.checks.key import Probes

Output = dict[str, Any]


class Rendering(StrEnum):
    """How much is made of the figures and tables that a step displays."""

    FULL = auto()
    LAYOUT = auto()
    """No one will see them. A figure is still laid out, since a test may look at its parts."""
    NONE = auto()


@dataclass(frozen=True)
class Step:
    """One cell of code, or the probes of one check."""

    code: str = ""
    author: Literal["student", "staff", "test"] = "student"
    probes: Probes | None = None
    keep_going: bool = False
    """Whether the statements below one that fails still run."""
    rendering: Rendering = Rendering.FULL


class Stop(StrEnum):
    """Why a step did not get to its end. Each value completes "The cell ..."."""

    TIME = "ran out of time"
    MEMORY = "ran out of memory"
    PROCESSES = "started too many processes"
    DISK = "wrote too much to disk"
    INPUT = "kept asking for keyboard input"
    CRASH = "ended the Python process"
    KILLED = "was killed"


@dataclass(frozen=True)
class Failure:
    """An exception that a cell did not catch."""

    name: str
    message: str
    line_number: int = 0
    """In the cell that was running; 0 if not known."""
    own_line: str = ""
    """The last line of the student's code that it passed through."""
    statement: str = ""
    """The one top-level statement that it cost, where the cell kept going."""

    @property
    def undefined(self) -> str:
        """The name that a `NameError` is about; otherwise nothing."""
        found = self.name == "NameError" and re.match(r"name '(\w+)'", self.message)
        return found[1] if found else ""


@dataclass(frozen=True)
class CellResult:
    """What one step did, as the student's process reported it. Only `stop` is seen from here."""

    outputs: list[Output] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    stop: Stop | None = None
    value: str | None = None
    """The text of the cell's last expression."""
    complaint: str = ""
    """What a test itself wrote to stderr, as opposed to a warning or the student's code."""
    observations: Any = None

    @property
    def failure(self) -> Failure | None:
        return self.failures[0] if self.failures else None
