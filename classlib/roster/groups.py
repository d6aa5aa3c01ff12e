"""Who hands in together: by groups.csv, or else by the roster."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from classlib.errors import CourseError
from classlib.files.sheets import Row, Sheet, read_sheet, squeeze
from classlib.lms.interface import FULL_NAMES, IDS, LAST_NAMES, bare_id
from classlib.lms.model import Roster
from classlib.roster.reading import full_name, mangled_id

FILE_NAME = "groups.csv"
COUNTS = "counts"

_GROUPS = ("group name", "group", "team name", "team", "group code", "group id", "team id", "pair")
_STUDENTS = ("canvas user id", "login id", *IDS)
_MEMBERS = re.compile(r"(group|team)?(member|partner|student)(s|[0-9]+|id[0-9]+)|partner|member")
_NO = ("", "no", "n", "false", "0")


@dataclass(frozen=True)
class Member:
    ids: tuple[str, ...]
    """What the file calls them, best first."""
    name: str = ""
    line: int = 0
    counts: bool = False
    """Whether theirs is the work to mark, where members have handed in different work."""


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    members: list[Member] = field(default_factory=list)


def read_groups(path: Path) -> list[Group]:
    """Read a sheet with a row for each student, or a row for each group."""
    sheet = read_sheet(path, _is_header)
    if sheet is None:
        raise CourseError(f"{path} has no header. Make its first line: group,student_id")
    groups: dict[object, Group] = {}
    for row in sheet.rows:
        name, members = " ".join(sheet.cell(row, *_GROUPS).split()), list(_members(sheet, row))
        if sheet.is_header(row) or not members or not (name or len(members) > 1):
            continue
        if fault := next(filter(None, (mangled_id(member.ids[0]) for member in members)), ""):
            raise CourseError(f"{path}, line {row.line}: {fault}.")
        # Partners who each name the other are one group.
        key = name.casefold() or frozenset(member.ids[0] for member in members)
        groups.setdefault(key, Group(name)).members.extend(members)
    return list(groups.values())


def listed_groups(roster: Roster) -> list[Group]:
    groups: dict[str, Group] = {}
    for person in roster.people:
        if person.group:
            member = Member((person.id,), person.name)
            groups.setdefault(person.group, Group(person.group)).members.append(member)
    return list(groups.values())


def _is_header(sheet: Sheet) -> bool:
    has_student = sheet.column(*_STUDENTS, *FULL_NAMES, *LAST_NAMES) is not None
    return bool(_member_columns(sheet)) or has_student and sheet.column(*_GROUPS) is not None


def _member_columns(sheet: Sheet) -> list[int]:
    return [place for place, title in enumerate(sheet.header) if _MEMBERS.fullmatch(squeeze(title))]


def _members(sheet: Sheet, row: Row) -> Iterator[Member]:
    name = full_name(sheet, row)
    if ids := tuple(filter(None, [*(bare_id(sheet.cell(row, t)) for t in _STUDENTS), name])):
        yield Member(ids, name, row.line, sheet.cell(row, COUNTS).lower() not in _NO)
    for place in _member_columns(sheet):
        for written in filter(None, map(str.strip, re.split("[;\n]", row.cells[place]))):
            counts = written == sheet.cell(row, COUNTS)
            yield Member((bare_id(written),), "", row.line, counts)
