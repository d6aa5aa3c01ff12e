"""What the repair steps pass along."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from classlib.assignment import code
from classlib.assignment.model import Role, SourceCell


@dataclass(frozen=True, eq=False)
class SubmittedCell:
    """A cell of the student's notebook, or part of one."""

    text: str
    kind: str
    origin: SourceCell | None = None
    """The cell of the source that it is, or is a part or a copy of."""
    found_in: SourceCell | None = None
    """The cell of staff's that it was added to."""
    loose: bool = False
    """Cut out of a merged cell, so that its kind is only a guess."""
    foreign: bool = False
    """Pasted from another assignment."""
    repeat: bool = False
    """A second copy of a set-up cell."""
    skip: bool = False
    restored: bool = False
    attachments: dict[str, Any] = field(default_factory=dict)
    saved_outputs: list[Any] = field(default_factory=list)

    @classmethod
    def given(cls, origin: SourceCell, restored: bool = False) -> "SubmittedCell":
        return cls(origin.given, origin.kind, origin, restored=restored)

    @property
    def is_code(self) -> bool:
        return self.kind == "code"

    @property
    def is_locked(self) -> bool:
        return self.origin is not None and self.origin.is_locked

    @property
    def is_answer(self) -> bool:
        return self.origin is not None and self.origin.role is Role.ANSWER

    @cached_property
    def lines(self) -> list[str]:
        return code.lines(self.text)

    @cached_property
    def is_as_given(self) -> bool:
        return self.origin is not None and self.lines == self.origin.lines

    @cached_property
    def work(self) -> str:
        """The statements that the student wrote in it."""
        if not self.is_code or self.is_locked or self.skip or self.repeat:
            return ""
        return code.added(self.text, self.origin.given) if self.origin else self.text


Cells = list[SubmittedCell]


class Notes:
    """The repairs made, as sentences for both the student and staff."""

    def __init__(self) -> None:
        self._about: dict[str, dict[SourceCell | None, None]] = defaultdict(dict)

    def add(self, sentence: str, origin: SourceCell | None = None) -> None:
        self._about[sentence][origin] = None

    def sentences(self) -> list[str]:
        return [f"{sentence}{_listed(origins)}." for sentence, origins in self._about.items()]


def _listed(origins: dict[SourceCell | None, None]) -> str:
    labels = [
        origin.label for origin in sorted(filter(None, origins), key=lambda origin: origin.index)
    ]
    more = f" and {len(labels) - 6} more" if len(labels) > 6 else ""
    return f": {', '.join(labels[:6])}{more}" if labels else ""
