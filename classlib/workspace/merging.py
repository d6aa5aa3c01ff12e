"""Carry a student's work from their copy of a notebook into its new version."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from zlib import error as ZlibError

from nbformat import NotebookNode, v4

from classlib.assignment.added import TITLE, without_added
from classlib.checks.key import decode_public_keys
from classlib.workspace.cells import FENCED_CODE, cell_key, fingerprint
from classlib.workspace.notebooks import is_answer, is_as_released

KEYS = re.compile(r'check = Checks\("([\w+/=]+)"\)')
CELL_MAKERS = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}
_CHECK = re.compile(r'^check\(\s*"(\w+)"', re.MULTILINE)
_HEADING = re.compile(r"^#+ +(.+)", re.MULTILINE)


@dataclass(frozen=True)
class Merged:
    """`changed` and `removed` are headings. `starters` has each new starter code by its heading."""

    notebook: NotebookNode
    changed: list[str]
    removed: list[str]
    starters: dict[str, str]
    set_aside: bool


def merge(new: NotebookNode, copies: Sequence[NotebookNode], given: Collection[str]) -> Merged:
    """`new`, with everything typed in `copies`. Of two answers to a question, the first stands.

    `given` has the fingerprints of the cells that were handed out. An answer goes into its cell,
    and a cell of the student's own stays under the one that it followed. An edited cell that
    cannot take its old place is kept as raw text, which does not run.
    """
    notebook = deepcopy(new)
    places = {cell_key(cell): cell for cell in notebook.cells if cell_key(cell)}
    fresh = {fingerprint(cell) for cell in new.cells}
    known = fresh | set(given)
    # A lecture's cell is the student's to edit for as long as the course leaves it alone.
    free = {key for key, cell in places.items() if _is_free(cell, given)}
    below: dict[str, list[NotebookNode]] = defaultdict(list)
    starters, set_aside = {}, False
    for copy in copies:
        anchor = ""
        for cell in map(_without_carried_code, copy.cells):
            key = cell_key(cell)
            anchor = key if key in places else anchor
            if not cell.source.strip() or is_as_released(cell) or fingerprint(cell) in known:
                continue
            known |= {fingerprint(cell)} if key else set()
            if key in free and cell.cell_type == places[key].cell_type:
                free.remove(key)
                if _stamp(cell) != _stamp(places[key]):
                    starters[key] = places[key].source
                _fill(places[key], cell)
            else:
                replaced = key in places or (_stamp(cell) is not None and not is_answer(cell))
                set_aside |= replaced
                below[anchor].append(_own_cell(cell, "raw" if replaced else cell.cell_type))
    notebook.cells = below[""] + [
        each for cell in notebook.cells for each in (cell, *below[cell_key(cell) or "none"])
    ]
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    for cell in notebook.cells:
        cell.setdefault("id", v4.new_raw_cell().id)
    headings = {cell_key(cell): heading for heading, cell in _under_headings(new)}
    return Merged(
        notebook,
        _once(heading for copy in copies for heading in _changed(new, copy, given)),
        _once(heading for copy in copies for heading in _removed(new, copy)),
        {headings[key]: code for key, code in starters.items()},
        set_aside,
    )


def _once(headings: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(headings))


def _stamp(cell: NotebookNode) -> str | None:
    """Stands for an assignment's cell as it was released, whatever has been typed in it since."""
    return cell.metadata.get("nbgrader", {}).get("checksum")


def _is_free(cell: NotebookNode, given: Collection[str]) -> bool:
    return is_answer(cell) or (_stamp(cell) is None and fingerprint(cell) in given)


def _without_carried_code(cell: NotebookNode) -> NotebookNode:
    """A notebook that came as one file carries a classlib that is now out of date."""
    if TITLE not in cell.source:
        return cell
    return NotebookNode({**cell, "source": without_added(cell.source)})


def _fill(place: NotebookNode, cell: NotebookNode) -> None:
    place.update({part: cell[part] for part in ("source", "attachments") if part in cell})
    if place.cell_type == "code":
        place.update(outputs=[], execution_count=None)


def _own_cell(cell: NotebookNode, kind: str) -> NotebookNode:
    own = CELL_MAKERS[kind](cell.source)
    own.update({part: cell[part] for part in ("attachments", "outputs") if part in cell})
    own.pop("attachments" if kind == "code" else "outputs", None)
    if _stamp(cell) is None:
        own.metadata = cell.metadata
    return own


def _under_headings(notebook: NotebookNode) -> Iterator[tuple[str, NotebookNode]]:
    heading = "The set-up"
    for number, cell in enumerate(notebook.cells):
        staffs_text = cell.cell_type == "markdown" and not is_answer(cell)
        if number and staffs_text and (found := _HEADING.findall(FENCED_CODE.sub("", cell.source))):
            heading = found[-1].strip()
        yield heading, cell


def _changed(new: NotebookNode, old: NotebookNode, given: Collection[str]) -> list[str]:
    """The headings under which the text, the starter code or a check's right answer is new."""
    stamps = {_stamp(cell) for cell in old.cells} - {None}
    same = {*given, *map(fingerprint, old.cells)}
    before, after = _right_answers(old), _right_answers(new)

    def is_changed(cell: NotebookNode) -> bool:
        if any(before.get(name) != after.get(name) for name in _CHECK.findall(cell.source)):
            return True
        if _stamp(cell):
            return _stamp(cell) not in stamps and not KEYS.search(cell.source)
        return fingerprint(cell) not in same

    return [heading for heading, cell in _under_headings(new) if is_changed(cell)]


def _removed(new: NotebookNode, old: NotebookNode) -> list[str]:
    keys = set(map(cell_key, new.cells))
    answers = ((heading, cell) for heading, cell in _under_headings(old) if is_answer(cell))
    return [heading for heading, cell in answers if cell_key(cell) not in keys]


def _right_answers(notebook: NotebookNode) -> dict[str, str]:
    """What each check expects. Nothing, if the keys are damaged or in an earlier form."""
    for cell in notebook.cells:
        if found := KEYS.search(cell.source):
            with suppress(ValueError, KeyError, TypeError, ZlibError):
                keys = decode_public_keys(found[1]).keys
                return {name: repr(key.expected) for name, key in keys.items()}
    return {}
