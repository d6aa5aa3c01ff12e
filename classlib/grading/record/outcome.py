"""What grading one submission found, kept so that it need not run again."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from classlib.files import write_whole
from classlib.grading.score.marks import Score


@dataclass(frozen=True)
class Outcome:
    problem: str = ""
    """Why nothing could be marked, and the next step."""
    scores: dict[str, Score] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    """A hash of what each question's mark is for."""
    repairs: list[str] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)
    """The untouched answer cells, as ``notebook/grade id``."""
    files: dict[str, str] = field(default_factory=dict)
    """The submitted file behind each notebook."""

    @property
    def total(self) -> float | None:
        return None if self.problem else sum(found.points or 0 for found in self.scores.values())


@dataclass(frozen=True)
class SubmissionResult:
    outcome: Outcome
    notebooks: dict[str, dict[str, Any]] = field(default_factory=dict)
    """As they were run, by name."""
    files: Path | None = None
    """A temporary folder with the files that were beside them afterwards."""


@dataclass(frozen=True)
class Record:
    outcome: Outcome
    submission: str
    """A hash of the student's files."""
    stamp: str
    """A hash of all that the outcome depends on."""
    asked: dict[str, float | None]
    """For each question put to a person, the manual mark that it had at that moment."""
    confined: bool


class Records:
    """One file for each student."""

    def __init__(self, state: Path) -> None:
        self._folder = state / "students"

    def read(self, student: str) -> Record | None:
        try:
            fields = json.loads(self._path(student).read_bytes())
            scores = {name: Score(**found) for name, found in fields["outcome"]["scores"].items()}
            return Record(**fields | {"outcome": Outcome(**fields["outcome"] | {"scores": scores})})
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def write(self, student: str, record: Record) -> None:
        write_whole(self._path(student), json.dumps(record, default=vars))

    def _path(self, student: str) -> Path:
        return self._folder / f"{student}.json"
