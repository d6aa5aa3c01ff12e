"""The CSV that Canvas's gradebook imports.

An empty cell erases a mark there, so the sheet has one assignment's column and no row without
a final score.
"""

import re
from pathlib import Path

from classlib.errors import CourseError
from classlib.files.sheets import as_text, read_number, squeeze
from classlib.grading.results import ClassResults
from classlib.lms.history import History
from classlib.lms.upload import Upload, choose, points
from classlib.roster.register import Register
from classlib.roster.roster import Person, Roster, is_points_row

_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>[0-9]+)\)", re.DOTALL)
_NOT_TO_MARK = {"EX": "excused in Canvas", "N/A": "not assigned this work in Canvas"}


def canvas_upload(
    results: ClassResults, register: Register, roster: Roster, column: str | None, state: Path
) -> Upload:
    sheet = roster.sheet
    place = _find_column(roster, results.assignment, column)
    out_of = _points_possible(roster, place)

    def objection(person: Person) -> str:
        return _NOT_TO_MARK.get(person.row.cells[place].strip().upper(), "")

    history = History(state, roster, place)
    sent, left_out = choose(results, register, out_of, objection, history)
    names = ["Student"] if sheet.column("Student") is not None else ["LastName", "FirstName"]
    rows = [
        [*names, "ID", "Section", sheet.header[place]],
        ["    Points Possible", *[""] * (len(names) + 1), points(out_of)],
    ]
    for one in sorted(sent, key=lambda one: one.person.row.line):
        *name, section = (as_text(sheet.cell(one.person.row, t)) for t in (*names, "Section"))
        rows.append([*name, one.person.id, section, points(one.mark)])
    return Upload(rows, sheet.header[place], out_of, sent, left_out, history)


def _find_column(roster: Roster, name: str, wanted: str | None) -> int:
    columns = {
        place: found
        for place, title in enumerate(roster.sheet.header)
        if (found := _ASSIGNMENT.fullmatch(title))
    }
    if wanted:
        fitting = [
            place
            for place, found in columns.items()
            if wanted.strip().casefold() in map(str.casefold, (found[0], *found.groups()))
        ]
    else:
        fitting = [place for place, found in columns.items() if _is_titled(found["title"], name)]
    if len(fitting) == 1:
        return fitting[0]
    if not columns:
        raise CourseError(
            f"{roster.path} has no assignment's column. Publish the assignment in Canvas, "
            "export the gradebook again, and use --roster."
        )
    choices = "".join(f"\n  {columns[place][0]}" for place in fitting or columns)
    raise CourseError(
        f"{'More than one' if fitting else 'No'} column of {roster.path} is called "
        f"{wanted or name}. Choose with --column, by title or by number:{choices}"
    )


def _is_titled(title: str, name: str) -> bool:
    """Whether the title, up to any colon or dash, spells the assignment's name.

    >>> [_is_titled(title, "hw1") for title in ("Homework 01: Odds", "HW 10", "HW1 review")]
    [True, False, False]
    """

    def short(text: str) -> str:
        text = squeeze(text).replace("homework", "hw").replace("exercise", "ex")
        return re.sub(r"(?<![0-9])0+(?=[0-9])", "", text)

    return short(name) in (short(title), short(re.split(r":|\s[-–—(]", title)[0]))


def _points_possible(roster: Roster, place: int) -> float:
    written = next((row.cells[place] for row in roster.sheet.rows if is_points_row(row)), "")
    if not (out_of := read_number(written)):
        raise CourseError(
            f"{roster.path}: Points Possible for {roster.sheet.header[place]} is "
            f"{repr(written) if written.strip() else 'missing'}, so marks cannot be scaled. Give "
            "the assignment points in Canvas, export the gradebook again, and use --roster."
        )
    return out_of
