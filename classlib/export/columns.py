"""Find the assignment's column of marks in a roster."""

import re

from classlib.errors import CourseError
from classlib.files.sheets import squeeze
from classlib.lms import adapter
from classlib.lms.model import Column, Roster


def find_column(roster: Roster, name: str, wanted: str | None) -> Column:
    """The column that is titled like the assignment, or as `wanted`, if marks can go to it."""
    lms = adapter(roster.kind)
    again = f"in {lms.name}, download {lms.roster_title} again, and use --roster."
    if not (columns := lms.columns(roster)):
        raise CourseError(f"{roster.path} has no assignment's column. Publish it {again}")
    if not columns[0].title and wanted:
        raise CourseError(f"--to {lms.kind} has no use for --column. Leave it out.")
    header = roster.sheet.header
    if wanted:
        spelt = wanted.strip().casefold()
        fitting = [
            c for c in columns if spelt in map(str.casefold, (header[c.place], c.title, c.id))
        ]
    else:
        fitting = [
            column for column in columns if not column.title or _is_titled(column.title, name)
        ]
    if len(fitting) != 1:
        choices = "".join(f"\n  {header[column.place]}" for column in fitting or columns)
        raise CourseError(
            f"{'More than one' if fitting else 'No'} column of {roster.path} is called "
            f"{wanted or name}. Choose with --column, by title or by number:{choices}"
        )
    column = fitting[0]
    fault = lms.fault(roster, column)
    if not (fault or column.out_of):
        written = repr(column.points) if column.points.strip() else "missing"
        fault = f"cannot be scaled: its {lms.maximum_name} is {written}. Grade it by points"
    if fault:
        raise CourseError(f"{roster.path}: {header[column.place]} {fault} {again}")
    return column


def _is_titled(title: str, name: str) -> bool:
    """Whether the title, up to any colon or dash, spells the assignment's name.

    >>> [_is_titled(title, "hw1") for title in ("Homework 01: Odds", "HW 10", "HW1 review")]
    [True, False, False]
    """

    def short(text: str) -> str:
        text = squeeze(text).replace("homework", "hw").replace("exercise", "ex")
        return re.sub(r"(?<![0-9])0+(?=[0-9])", "", text)

    return short(name) in (short(title), short(re.split(r":|\s[-–—(]", title)[0]))
