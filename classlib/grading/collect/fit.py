"""Whether a notebook is a copy of one of the assignment's, going by what is in it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from classlib.assignment import code
from classlib.assignment.model import Assignment, Role, SourceCell, SourceNotebook
from classlib.grading.collect.reading import SavedNotebook


def likeness(notebook: SavedNotebook, origins: Sequence[SourceCell]) -> float:
    """The share of those cells' lines that the notebook has."""
    given = _given_lines(origins)
    return len(given & _lines(notebook)) / len(given) if given else 1


def fits(notebook: SavedNotebook, source: SourceNotebook, assignment: Assignment) -> bool:
    if better_home(notebook, source, assignment):
        return False
    # Assignments share their opening cells, so the evidence starts at the first question.
    first = next((origin.index for origin in source.cells if origin.role is Role.ANSWER), 0)
    questions = source.cells[max(first - 1, 0) :]
    if likeness(notebook, questions) >= 0.5:
        return True
    # Ids such as `q1` recur between courses, so they count only beside other evidence.
    ids = source.by_grade_id.keys()
    has_ids = 2 * len(ids & {cell.grade_id for cell in notebook.cells}) > len(ids)
    names = frozenset().union(*(block.names for block in source.blocks))
    defined = frozenset().union(*(code.binds(cell.text) for cell in notebook.cells))
    has_names = 2 * len(names & defined) > len(names)
    # Staff may have rewritten the tests since the release.
    prompts = [origin for origin in questions if origin.role is not Role.TEST]
    has_prompts = bool(_given_lines(prompts)) and likeness(notebook, prompts) >= 0.5
    return has_ids + has_names + has_prompts >= 2


def better_home(notebook: SavedNotebook, source: SourceNotebook, assignment: Assignment) -> str:
    """Another notebook of the course that this one is more like, on the lines where they differ."""
    present, given = _lines(notebook), _given_lines(source.cells)
    own_name = f"{assignment.name}/{source.name}.ipynb"
    ours = given | assignment.others.get(own_name, frozenset())
    evidence = {}
    for name, theirs in assignment.others.items():
        only_ours = given - theirs
        for_us, for_them = len(present & only_ours), len(present & (theirs - ours))
        if name != own_name and 2 * for_us < len(only_ours) and for_them > for_us:
            evidence[name] = for_them
    return max(evidence, key=evidence.__getitem__, default="")


def _lines(notebook: SavedNotebook) -> set[str]:
    return {_unsalted(line) for cell in notebook.cells for line in code.lines(cell.text)}


def _given_lines(origins: Sequence[SourceCell]) -> set[str]:
    """The cells' lines, without the stubs that every assignment has and every student replaces."""
    lines = (line for origin in origins for line in origin.lines if line in origin.solution)
    return set(map(_unsalted, lines))


@lru_cache(maxsize=4096)
def _unsalted(line: str) -> str:
    """The line without the digits that a hashed autotest gets anew each time."""
    return re.sub(r"\b[0-9a-f]{10,}\b", "", line)
