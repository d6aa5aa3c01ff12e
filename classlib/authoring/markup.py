"""Slips in a source notebook's cell types and markers, named before anything is run."""

import ast
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from classlib.assignment import code
from classlib.assignment.guide import split_rubric
from classlib.checks.private import reads_private
from classlib.checks.source import Cell, is_check_cell, nbgrader_fields

_MAY_BE_MARKER = re.compile(r"(?im)^[ \t#]*((?:beg\w*|end)[ _][\w ]{1,20})[ \t#]*$")
# Each region, the fields of which its cell needs one, and the type that sets it.
_REGIONS = {
    "SOLUTION": (["solution"], "Autograded answer or Manually graded answer"),
    "HIDDEN TESTS": (["grade"], "Autograded tests"),
    "MARK SCHEME": (["grade", "task"], "Manually graded task"),
}
_MARKERS = [f"{end} {region}" for region in _REGIONS for end in ("BEGIN", "END")]


def markup_faults(cells: Sequence[Cell]) -> Iterator[str]:
    seen = set()
    for number, cell in enumerate(cells, 1):
        grade_id = nbgrader_fields(cell).get("grade_id")
        start = cell["source"].strip().partition("\n")[0][:40]
        faults = list(_region_faults(cell))
        if _reads_private_in_a_plain_test(cell):
            faults.append("names a file in private/, which only check.unseen can read.")
        if _shows_rubric(cell):
            faults.append(
                "has a rubric after `### END SOLUTION`, where students would see it. Move it "
                "above that line, or into the question's cell if they should."
            )
        if grade_id and grade_id in seen:
            faults.append(f"has the ID {grade_id}, as an earlier cell does. Change one.")
        seen.add(grade_id)
        yield from (f"cell {number} (`{start}`) {fault}" for fault in faults)


def _shows_rubric(cell: Cell) -> bool:
    _, marker, after = cell["source"].rpartition("END SOLUTION")
    return cell["cell_type"] == "markdown" and bool(marker and split_rubric(after)[2])


def _reads_private_in_a_plain_test(cell: Cell) -> bool:
    is_test = cell["cell_type"] == "code" and nbgrader_fields(cell).get("grade")
    tree = code.parse(cell["source"]) if is_test and not is_check_cell(cell) else None
    return tree is not None and reads_private(ast.unparse(tree))


def _region_faults(cell: Cell) -> Iterator[str]:
    text, fields = cell["source"], nbgrader_fields(cell)
    for line in _MAY_BE_MARKER.findall(text):
        meant = get_close_matches(line.strip().upper(), _MARKERS, n=1, cutoff=0.75)
        if meant and not any(marker in line for marker in _MARKERS):
            yield f"has `{line.strip()}`, which would hide nothing. Write `### {meant[0]}`."
            return
    for region, (needed, kind) in _REGIONS.items():
        markers = re.findall(f"(BEGIN|END) {region}", text)
        if markers != ["BEGIN", "END"] * (len(markers) // 2):
            yield f"needs one `### END {region}` after each `### BEGIN {region}`."
        elif markers and not any(map(fields.get, needed)):
            yield f"has `BEGIN {region}`, so its type (under Create Assignment) must be {kind}."
