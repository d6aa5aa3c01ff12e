"""Give each marker a page with their share of the answers, and take back what they saved."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import Literal

import msgspec

from classlib.errors import CourseError
from classlib.files import write_whole
from classlib.grading.reasons import Cause
from classlib.marking.actions import Action, require_name
from classlib.marking.answers import answer
from classlib.marking.page import render_page
from classlib.marking.session import MarkingSession
from classlib.marking.state import Json, class_state

FOLDER = "marking"
_MOST_BYTES = 50_000_000
# Other holds are settled on the served page, where all the work can be seen.
_TO_MARK = (None, Cause.ANSWER_CHANGED, Cause.POINTS_CHANGED)


class MarksFile(msgspec.Struct):
    """What the page saves: all that the marker has ever done in it, in order."""

    format: Literal["classlib marks 1"]
    assignment: str
    identity: str
    actions: list[Action]


@dataclass(frozen=True)
class MergedFile:
    path: Path
    error: str = ""
    """Why nothing was taken from the file."""
    new: Sequence[Action] = ()
    refused: list[str] = field(default_factory=list)
    known: int = 0


def split(session: MarkingSession, markers: Sequence[str]) -> dict[Path, int]:
    """Write the markers' pages. Returns how many answers each holds."""
    for marker in markers:
        require_name(marker)
    if not markers or len({marker.casefold() for marker in markers}) < len(markers):
        raise CourseError("Name each marker once, with commas between: --split ana,ben,chen")
    state = class_state(session)
    shares: dict[str, dict[str, list[str]]] = {marker: {} for marker in markers}
    # Dealt like cards, so that each marker gets the same mix and their marks can be compared.
    turns = cycle(markers)
    for question in state["questions"]:
        for twins in _unmarked(state, question):
            shares[next(turns)].setdefault(question["cell"], []).extend(twins)
    if not any(shares.values()):
        raise CourseError(f"No written answer of {session.name} is waiting for a mark.")
    folder, written = session.course.grades(session.name) / FOLDER, {}
    for marker, share in shares.items():
        page = render_page(session, _share(session, state, marker, share))
        write_whole(path := folder / f"{marker}.html", page)
        written[path] = sum(map(len, share.values()))
    return written


def merge(session: MarkingSession, paths: Sequence[Path]) -> Iterator[MergedFile]:
    """Take in each file. One that cannot be used does not keep the others out."""
    for path in paths:
        try:
            actions = _read(path, session).actions
        except CourseError as error:
            yield MergedFile(path, str(error))
            continue
        receipt = session.save(actions)
        refused = [
            f"{getattr(action, 'student', 'the rubric')} {getattr(action, 'cell', '')}: {why}"
            for action in actions
            if (why := receipt.refused.get(action.id))
        ]
        known = len(actions) - len(receipt.new) - len(refused)
        yield MergedFile(path, new=receipt.new, refused=refused, known=known)


def _unmarked(state: Json, question: Json) -> list[list[str]]:
    """The students whose answers wait, with identical ones together."""
    twins: dict[str, list[str]] = {}
    for student in question["order"]:
        entry = state["students"][student]["marks"][question["cell"]]
        is_open = entry["points"] is None and not entry.get("excused")
        if is_open and entry.get("hold", {}).get("cause") in _TO_MARK:
            twins.setdefault(entry["twin"], []).append(student)
    return list(twins.values())


def _share(session: MarkingSession, state: Json, marker: str, share: dict[str, list[str]]) -> Json:
    """The state with only this marker's answers, and those answers themselves."""
    students: Json = {}
    answers = {}
    for cell, own in share.items():
        for id_ in own:
            whole = state["students"][id_]
            entry = whole["marks"][cell]
            bare = {"name": whole["name"], "work": whole["work"], "marks": {}}
            students.setdefault(id_, bare)["marks"][cell] = entry
            if (key := f"{cell} {entry['twin']}") not in answers:
                answers[key] = answer(session.records, id_, cell)
    questions = [q | {"order": share[q["cell"]]} for q in state["questions"] if q["cell"] in share]
    own_state = state | {"questions": questions, "students": students}
    merged = [id_ for id_, author in session.authors.items() if author == marker]
    return {"marker": marker, "state": own_state, "answers": answers, "merged": merged}


def _read(path: Path, session: MarkingSession) -> MarksFile:
    again = "Ask the marker to press Save file again: their browser still has the marks."
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise CourseError(f"It is over {_MOST_BYTES // 10**6} MB, so it is no file of marks.")
        content = path.read_bytes()
    except OSError as error:
        raise CourseError(f"It cannot be read: {error.strerror}.") from error
    if content.lstrip().startswith(b"<"):
        raise CourseError(
            "It is a page, which holds no marks. Merge what its Save file button gives."
        )
    try:
        found = msgspec.convert(json.loads(content), MarksFile)
    except (ValueError, RecursionError) as error:
        raise CourseError(f"It is damaged, or is no file of marks ({error}). {again}") from error
    if found.assignment != session.name:
        raise CourseError(f"It has marks for {found.assignment!r}, not for {session.name}.")
    if found.identity != session.identity:
        raise CourseError(f"It has marks for another course's {session.name}, or another year's.")
    return found
