"""Why a mark is as it is, or waits. `classlib.reports.wording` puts a reason into words."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Cause(StrEnum):
    """The store holds these by name, so none may be renamed."""

    # Nothing could be marked.
    NOT_RUN = auto()
    NO_NOTEBOOK = auto()
    WHICH_FILE = auto()
    TOO_LARGE = auto()
    UNRUNNABLE = auto()
    GRADER_FAULT = auto()
    # A loss is not final.
    FAILS_HERE = auto()
    NOT_DEFINED = auto()
    STOPPED_HERE = auto()
    PASSED_FOR_STUDENT = auto()
    CODE_NOT_RUN = auto()
    OTHER_FILE = auto()
    OTHER_READING = auto()
    TOO_MANY_POINTS = auto()
    # A person has yet to give or confirm a mark.
    UNMARKED = auto()
    ANSWER_CHANGED = auto()
    POINTS_CHANGED = auto()
    NOW_EARNS_MORE = auto()
    ODD_MARK = auto()
    TWO_MARKS = auto()
    RUBRIC_IN_DOUBT = auto()
    RULING_OUTDATED = auto()
    # Whose the work is, or when it came, is in doubt.
    UNPLACED_FILE = auto()
    TIME_UNKNOWN = auto()
    TIME_UNREADABLE = auto()
    WORKSHEET_OLDER = auto()
    WORKSHEET_NEWER = auto()
    EXTENSION_IN_MOODLE = auto()
    DRAFT = auto()
    GROUP_DIFFERS = auto()
    # Remarks, which hold no mark back.
    RULING = auto()
    REPAIR = auto()
    FILE_QUIRK = auto()
    LATE = auto()
    LATE_IN_CANVAS = auto()
    ON_TIME_IN_CANVAS = auto()
    NO_TIME = auto()
    GROUP = auto()
    NOT_ON_ROSTER = auto()
    AMBIGUOUS_ROW = auto()
    ANSWER_ELSEWHERE = auto()
    TEST_GAVE_NO_POINTS = auto()
    TEST_GAVE_ALL_POINTS = auto()
    MIGRATED = auto()
    """Version 0.2.0 stored only a sentence, which is the detail."""


@dataclass(frozen=True)
class Reason:
    cause: Cause
    detail: str = ""
    """A fact that the cause needs: an error, a mark, a time."""
    where: str = ""
    """The student's line of code, or their file."""
    question: str = ""
