"""Whether a notebook is a copy of one of the assignment's, going by what is in it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from classlib.assignment import code
from classlib.assignment.model import Assignment, Role, SourceCell, SourceNotebook
from classlib.grading.collect.reading import Notebook


def likeness(notebook: Notebook, slots: Sequence[SourceCell]) -> float:
    """The share of those cells' lines that the notebook has."""
    given = _given_lines(slots)
    return len(given & _lines(notebook)) / len(given) if given else 1


def fits(notebook: Notebook, template: SourceNotebook, assignment: Assignment) -> bool:
    if better_home(notebook, template, assignment):
        return False
    # Assignments share their opening cells, so the evidence starts at the first question.
    first = next((slot.index for slot in template.slots if slot.role is Role.ANSWER), 0)
    questions = template.slots[max(first - 1, 0) :]
    if likeness(notebook, questions) >= 0.5:
        return True
    # Ids such as `q1` recur between courses, so they count only beside other evidence.
    ids = template.by_grade_id.keys()
    has_ids = 2 * len(ids & {cell.grade_id for cell in notebook.cells}) > len(ids)
    names = frozenset().union(*(block.names for block in template.blocks))
    defined = frozenset().union(*(code.binds(cell.text) for cell in notebook.cells))
    has_names = 2 * len(names & defined) > len(names)
    # Staff may have rewritten the tests since the release.
    prompts = [slot for slot in questions if slot.role is not Role.TEST]
    has_prompts = bool(_given_lines(prompts)) and likeness(notebook, prompts) >= 0.5
    return has_ids + has_names + has_prompts >= 2


def better_home(notebook: Notebook, template: SourceNotebook, assignment: Assignment) -> str:
    """Another notebook of the course that this one is more like, on the lines where they differ."""
    present, given = _lines(notebook), _given_lines(template.slots)
    own_name = f"{assignment.name}/{template.name}.ipynb"
    ours = given | assignment.others.get(own_name, frozenset())
    evidence = {}
    for name, theirs in assignment.others.items():
        only_ours = given - theirs
        for_us, for_them = len(present & only_ours), len(present & (theirs - ours))
        if name != own_name and 2 * for_us < len(only_ours) and for_them > for_us:
            evidence[name] = for_them
    return max(evidence, key=evidence.__getitem__, default="")


def _lines(notebook: Notebook) -> set[str]:
    return {_unsalted(line) for cell in notebook.cells for line in code.lines(cell.text)}


def _given_lines(slots: Sequence[SourceCell]) -> set[str]:
    """Without the stubs, which every assignment has and every student replaces."""
    lines = (line for slot in slots for line in slot.lines if line in slot.solution)
    return set(map(_unsalted, lines))


@lru_cache(maxsize=4096)
def _unsalted(line: str) -> str:
    """A hashed autotest has new digits each time that it is generated."""
    return re.sub(r"\b[0-9a-f]{10,}\b", "", line)
