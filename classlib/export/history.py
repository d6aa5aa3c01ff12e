"""Whose the marks in one column of the LMS are, by every export made and every roster seen.

A roster does not say when it was downloaded, and an export may never have been uploaded. So a
mark is ours only if an export could have put it there, and a person's mark is never forgotten.
"""

from collections import defaultdict
from collections.abc import Iterable

from classlib.files.sheets import read_number
from classlib.grading.events import Event, Exported, SeenInLms

Value = float | str


class History:
    def __init__(self, events: Iterable[Event], column: str) -> None:
        self.theirs: dict[str, list[str]] = defaultdict(list)
        """For each row, the marks that people have set there and no one has chosen to replace."""
        self.uploaded: dict[str, Value] = {}
        """Our last mark, for each row where a roster has shown it."""
        self.is_blind = False
        """Whether the last roster was known before the last export, and so may predate it."""
        self._exports: list[Exported] = []
        self._proofs: set[tuple[int, ...]] = set()  # of each of these exports, one was uploaded
        possible: dict[str, list[Value]] = defaultdict(list)  # what we may have left, oldest first
        rosters: list[object] = []
        before_export = 0
        for event in events:
            if isinstance(event, Exported) and event.column == column and event.marks:
                for row in event.replacing:
                    self.theirs.pop(row, None)
                for row, mark in event.marks.items():
                    possible[row].append(mark)
                before_export = len(rosters)
                self._exports.append(event)
            elif isinstance(event, SeenInLms) and column in event.marks:
                rosters.append(event.marks)
                for row, text in event.marks[column].items():
                    if _value(text) in possible[row]:
                        del possible[row][: possible[row].index(_value(text))]
                        self.uploaded[row] = _value(text)
                        sent = (e.marks.get(row) == _value(text) for e in self._exports)
                        self._proofs.add(tuple(n for n, had in enumerate(sent) if had))
                    else:
                        self.theirs[row].append(text)
        self.uploaded = {row: v for row, v in self.uploaded.items() if set(possible[row]) == {v}}
        self.is_blind = bool(rosters) and rosters[-1] in rosters[:before_export]

    def has_feedback(self, row: str, feedback: str) -> bool:
        """Whether the rosters show that an export with this very feedback was uploaded."""
        had = [export.feedback.get(row) for export in self._exports]
        return any(
            all(one == feedback for one in had[min(proof) :] if one) and all(had[n] for n in proof)
            for proof in self._proofs
        )


def _value(text: str) -> Value:
    return text if (number := read_number(text)) is None else number
