"""Whose file is this? Read the names that people give to submissions, outside any LMS."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from classlib.files.sheets import squeeze
from classlib.lms import PLAIN
from classlib.lms.model import Label, Owner

_SUFFIXES = re.compile(r"(\.(ipynb|json|txt|zip|py|pdf|html?))+$", re.IGNORECASE)
_VERSION = re.compile(r"(\s*\([0-9]{1,2}\)|[\s_-]+(v[0-9]+|copy[0-9]*|final))+$", re.IGNORECASE)
# What another system might add to a student's name for each hand-in.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATED = re.compile(
    r"(?<![^\W_])(?:(?:attempt|try|upload|version|rev)[\s_#-]*[0-9]+"
    rf"|(?:20[0-9]{{2}}[_.-]?[01][0-9][_.-]?[0-3][0-9]|(?:[0-9]+ )?{_MONTH}[\s_.,-]+[0-9]+)"
    r"(?:[\s_.,:T-]*[0-9]+)*(?:Z|\s?[AP]M)?)(?![^\W_])",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![^\W_])[0-9]+(?![^\W_])")
_NO_NAME = re.compile(r"(sim(ulated)?|student|user|participant|team|group|pair|id|s)*")


@dataclass(frozen=True)
class Naming:
    """What tells a student's name from the other names in a plain folder."""

    assignment: str
    titles: Collection[str]  # of the assignment and its notebooks
    assignments: Collection[str]
    is_student: Callable[[str], bool]


def plain_owner(name: str, titles: Collection[str]) -> str:
    """What is left of a file's or folder's name without the assignment's own `titles`.

    >>> plain_owner("HW1 - Ana Cruz (2).ipynb", ["hw1"]), plain_owner("hw1.ipynb", ["hw1"])
    ('Ana Cruz', '')
    """
    rest = _VERSION.sub("", _SUFFIXES.sub("", name))
    for title in sorted(titles, key=len, reverse=True):
        rest = re.sub(rf"(?<![^\W_]){re.escape(title)}(?![^\W_])", "", rest, flags=re.IGNORECASE)
    return _VERSION.sub("", rest.strip(" _-."))


def repeated_hand_ins(keys: Collection[str]) -> list[str]:
    """Names that look like several hand-ins of one student, if there are any.

    >>> repeated_hand_ins(["ana 5 March 1200", "ana 6 March 0900", "ben 5 March 1300"])
    ['ana 5 March 1200', 'ana 6 March 0900']
    >>> repeated_hand_ins(["student_1", "student_2", "ana2", "ana3", "1001", "1002"])
    []
    """
    undated: dict[str, list[str]] = defaultdict(list)
    unnumbered: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        undated[squeeze(rest := _DATED.sub("", key))].append(key)
        unnumbered[squeeze(_NUMBER.sub("", rest))].append(key)
    dated = (same for name, same in undated.items() if name and any(map(_DATED.search, same)))
    # A number names a student if it follows a word such as "student", or one that all share.
    numbered = (
        same
        for name, same in unnumbered.items()
        if not _NO_NAME.fullmatch(name) and len(same) < len(keys) and any(map(_NUMBER.search, same))
    )
    return next((same for same in (*dated, *numbered) if len(same) > 1), [])


def is_other_work(origin: PurePosixPath, naming: Naming) -> bool:
    """Whether it is in another assignment's folder, as in nbgrader's submitted/."""
    folders = origin.parts[2:-1]
    return naming.assignment not in folders and any(f in naming.assignments for f in folders)


def plain_labels(origins: Collection[PurePosixPath], naming: Naming) -> dict[PurePosixPath, Label]:
    depth = _student_depth(origins, naming)
    labels = {}
    for origin in origins:
        top, *inner = origin.parts[depth:]
        key = top if inner and naming.is_student(top) else plain_owner(top, naming.titles)
        if len(inner) > 1 and inner[0] == naming.assignment:
            del inner[0]
        if key and (inner or may_be_work(top) or naming.is_student(key)):
            labels[origin] = Label(Owner(PLAIN, key), "/".join(inner) or top)
    return labels


def may_be_work(name: str) -> bool:
    return ".ipynb" in name.lower() or name.lower().endswith(".zip")


def _student_depth(origins: Collection[PurePosixPath], naming: Naming) -> int:
    """How many folders wrap the level at which things are named after students."""
    depth = 0
    while origins and all(len(origin.parts) > depth + 1 for origin in origins):
        tops = {origin.parts[depth] for origin in origins}
        if len(tops) > 1 or naming.is_student(plain_owner(tops.pop(), naming.titles)):
            break
        below = (o.parts[depth + 1] for o in origins if may_be_work(o.name))
        if not _any_owner(below, naming):
            break
        depth += 1
    return depth


def _any_owner(names: Iterable[str], naming: Naming) -> bool:
    return any(plain_owner(name, naming.titles) for name in names)
