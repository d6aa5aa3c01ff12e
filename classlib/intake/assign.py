"""Decide whose each hand-in is. Nothing is guessed, and nothing is written here."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path, PurePosixPath

from classlib.errors import CourseError
from classlib.intake.download import Download, DownloadedFile, StudentFiles
from classlib.intake.plain import repeated_hand_ins
from classlib.lms import PLAIN
from classlib.lms.model import Label, Owner
from classlib.roster.register import Register


@dataclass(frozen=True)
class Stray:
    origin: PurePosixPath
    path: Path
    reason: str
    candidates: tuple[str, ...] = ()  # their ids on the roster


@dataclass
class Plan:
    hand_ins: dict[str, StudentFiles] = field(default_factory=dict)
    strays: list[Stray] = field(default_factory=list)
    chosen: bool = False  # the TF named the student, so this replaces whatever they have


def assign(download: Download, register: Register, masked: Mapping[int, str]) -> Plan:
    """Give each hand-in to its student. `masked` has anonymous students by attachment number."""
    plan = Plan(strays=[Stray(*file, "names no student") for file in download.strays.items()])
    claims: dict[str, list[StudentFiles]] = defaultdict(list)
    ids = {*register.known, *(_folder_name(hand_in.owner.key) for hand_in in download.hand_ins)}
    for hand_in in download.hand_ins:
        owner, number = hand_in.owner, hand_in.attachment
        found = [masked[number]] if number and number in masked else register.candidates(owner)
        is_unknown = not found and owner.kind == PLAIN
        if len(found) > 1:
            plan.strays += _strays(hand_in, f"fits {_list(found, register)}", found, register)
        elif is_unknown and (near := _within(owner.key, ids, register)):
            plan.strays += _strays(hand_in, f"may be from {_list(near, register)}", near, register)
        elif is_unknown and register.roster:
            plan.strays += _strays(hand_in, _not_on_roster(owner, register), [], register)
        else:
            claims[found[0] if found else _new_id(owner, register)].append(hand_in)
    for student, claimed in claims.items():
        together = StudentFiles(tuple(piece for hand_in in claimed for piece in hand_in.pieces))
        if len(claimed) == 1:
            plan.hand_ins[student] = claimed[0]
        elif download.kind == PLAIN and student in register.known:
            plan.hand_ins[student] = together
        else:
            reason = f"is from one of {len(claimed)} students who fit {_list([student], register)}"
            plan.strays += _strays(together, reason, [student], register)
    return plan


def require_students(download: Download, register: Register, name: str) -> None:
    """Refuse to make a student of each hand-in in the download of some unknown system."""
    if download.kind != PLAIN or register.roster:
        return
    # In nbgrader's own layout, a folder's name is an id whatever it looks like.
    loose = (h for h in download.hand_ins if name not in h.pieces[0].origin.parts[2:-1])
    new = [h.owner.key for h in loose if not register.candidates(h.owner)]
    if same := repeated_hand_ins(new):
        raise CourseError(
            f"This download is from no system that classlib knows, and {same[0]!r} and {same[1]!r} "
            "look like several hand-ins of one student. Nothing was changed. Keep one for each "
            "student, named after them. If these are different students, add --roster."
        )


def assign_to(
    student: str, download: Download, register: Register, members_of: Callable[[str], Sequence[str]]
) -> Plan:
    """Give the whole download to the student whom the TF named."""
    found = register.called(student)
    if len(found) > 1:
        raise CourseError(f"--student {student} fits {_list(found, register)}. Give one's id.")
    if not found and (register.roster or student != _folder_name(student)):
        raise CourseError(f"There is no student {student}. grades.csv and the roster list the ids.")
    members = members_of(found[0] if found else student)
    # A group's new work takes the place of its old, whichever member sends it.
    holders = [member for member in members if member in register.owners]
    chosen = holders[0] if len(holders) == 1 else found[0] if found else student
    for hand_in in download.hand_ins:
        if (named := register.candidates(hand_in.owner)) and not {*named} & {*members}:
            raise CourseError(
                f"{hand_in.pieces[0].origin} is named after {_list(named, register)}, not "
                f"{chosen}. Nothing was changed. Correct --student, or rename the file."
            )
    labels = {p.origin: p.label for hand_in in download.hand_ins for p in hand_in.pieces}
    pieces = (
        DownloadedFile(labels.get(origin) or Label(Owner(PLAIN, chosen), origin.name), origin, path)
        for origin, path in download.files.items()
    )
    return Plan(
        {chosen: StudentFiles(tuple(_owned_by(chosen, piece) for piece in pieces))}, chosen=True
    )


def _within(key: str, others: Collection[str], register: Register) -> list[str]:
    """The students whose own name is part of this one, as `ana` is of `ana-redone`."""
    words = re.findall(r"[^\W_]+", key.casefold())
    ends = combinations(range(len(words) + 1), 2)
    parts = {" ".join(words[start:end]) for start, end in ends if end - start < len(words)}
    if register.roster:
        return sorted({s for part in parts for s in register.candidates(Owner(PLAIN, part))})
    return [o for o in others if " ".join(re.findall(r"[^\W_]+", o.casefold())) in parts]


def _owned_by(student: str, piece: DownloadedFile) -> DownloadedFile:
    if piece.label.owner.kind != PLAIN:
        return piece
    return replace(piece, label=replace(piece.label, owner=Owner(PLAIN, student)))


def _strays(
    hand_in: StudentFiles, reason: str, found: list[str], register: Register
) -> list[Stray]:
    rows = tuple(register.people[s].id if s in register.people else s for s in found)
    return [Stray(piece.origin, piece.path, reason, rows) for piece in hand_in.pieces]


def _list(students: list[str], register: Register) -> str:
    named = (f"{s} ({register.people[s].name})" if s in register.people else s for s in students)
    return " and ".join(named)


def _not_on_roster(owner: Owner, register: Register) -> str:
    digits = owner.key.lstrip("0")
    if owner.key.isdigit() and (near := [s for s in register.people if s.lstrip("0") == digits]):
        return f"is named {owner.key}, but the roster has {near[0]}: leading zeros have been lost"
    return "fits no one on the roster"


def _new_id(owner: Owner, register: Register) -> str:
    wanted = _folder_name(owner.key)
    return f"{owner.kind}-{wanted}" if wanted in register.known else wanted


def _folder_name(key: str) -> str:
    return re.sub(r"[^\w.@-]+", "_", key).strip("._-")[:100] or "unnamed"
