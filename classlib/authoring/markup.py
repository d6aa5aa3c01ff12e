"""Slips in a source notebook's cell types and markers, named before anything is run."""

import re
from collections.abc import Iterator, Sequence

from classlib.checks.source import Cell, nbgrader_fields

_MARKER = re.compile(
    r"(?im)^[ \t]*#*[ \t]*(begin|end)[ _]+(solution|hidden[ _]+test|mark[ _]+scheme)s?[ \t#]*$"
)
# Each region, the fields of which its cell needs one, and the type that sets it.
_REGIONS = {
    "SOLUTION": (["solution"], "Autograded answer or Manually graded answer"),
    "HIDDEN TESTS": (["grade"], "Autograded tests"),
    "MARK SCHEME": (["grade", "task"], "Manually graded task"),
}


def markup_faults(cells: Sequence[Cell]) -> Iterator[str]:
    seen = set()
    for number, cell in enumerate(cells, 1):
        grade_id = nbgrader_fields(cell).get("grade_id")
        start = cell["source"].strip().partition("\n")[0][:40]
        faults = list(_region_faults(cell))
        if grade_id and grade_id in seen:
            faults.append(f"has the ID {grade_id}, as an earlier cell does. Change one.")
        seen.add(grade_id)
        yield from (f"cell {number} (`{start}`) {fault}" for fault in faults)


def _region_faults(cell: Cell) -> Iterator[str]:
    text, fields = cell["source"], nbgrader_fields(cell)
    for found in _MARKER.finditer(text):
        region = next(name for name in _REGIONS if name[0] == found[2][0].upper())
        if (wanted := f"{found[1].upper()} {region}") not in found[0]:
            yield f"has `{found[0].strip()}`, which would hide nothing. Write `### {wanted}`."
            return
    for region, (needed, kind) in _REGIONS.items():
        markers = re.findall(f"(BEGIN|END) {region}", text)
        if markers != ["BEGIN", "END"] * (len(markers) // 2):
            yield f"needs one `### END {region}` after each `### BEGIN {region}`."
        elif markers and not any(map(fields.get, needed)):
            yield f"has `BEGIN {region}`, so its type (under Create Assignment) must be {kind}."
