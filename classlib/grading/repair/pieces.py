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
    slot: SourceCell | None = None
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
    def given(cls, slot: SourceCell, restored: bool = False) -> "SubmittedCell":
        return cls(slot.given, slot.kind, slot, restored=restored)

    @property
    def is_code(self) -> bool:
        return self.kind == "code"

    @property
    def is_staffs(self) -> bool:
        return self.slot is not None and self.slot.is_staffs

    @property
    def is_answer(self) -> bool:
        return self.slot is not None and self.slot.role is Role.ANSWER

    @cached_property
    def is_as_given(self) -> bool:
        return self.slot is not None and code.lines(self.text) == self.slot.lines

    @cached_property
    def work(self) -> str:
        """The statements that the student wrote in it."""
        if not self.is_code or self.is_staffs or self.skip or self.repeat:
            return ""
        return code.added(self.text, self.slot.given) if self.slot else self.text


class Notes:
    """The repairs made, as sentences for both the student and staff."""

    def __init__(self) -> None:
        self._about: dict[str, dict[SourceCell | None, None]] = defaultdict(dict)

    def add(self, sentence: str, slot: SourceCell | None = None) -> None:
        self._about[sentence][slot] = None

    def sentences(self) -> list[str]:
        return [f"{sentence}{_listed(slots)}." for sentence, slots in self._about.items()]


def _listed(slots: dict[SourceCell | None, None]) -> str:
    labels = [slot.label for slot in sorted(filter(None, slots), key=lambda slot: slot.index)]
    more = f" and {len(labels) - 6} more" if len(labels) > 6 else ""
    return f": {', '.join(labels[:6])}{more}" if labels else ""
