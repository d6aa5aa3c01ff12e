"""Whose file is this? Read the names that Canvas, Moodle and people give to submissions."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from classlib.roster.matching import Owner

# Canvas keeps all-digit parts out of the name, so the first two such parts are its ids.
_CANVAS_OWNER = (
    r"(?:(?:(?P<anon_late>LATE)_)?(?P<anon>anon_(?![0-9]{5})[A-Za-z0-9]{5})"
    r"|(?P<name>[^\s.,-]*?)_(?:(?P<late>LATE)_)?(?P<user>[1-9][0-9]*))"
)
_CANVAS = re.compile(
    _CANVAS_OWNER + r"_(?:(?P<attachment>[1-9][0-9]*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))",
    re.DOTALL,
)
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)
_SUFFIXES = re.compile(r"(\.(ipynb|json|txt|zip|py|pdf|html?))+$", re.IGNORECASE)
_VERSION = re.compile(r"(\s*\([0-9]{1,2}\)|[\s_-]+(v[0-9]+|copy[0-9]*|final))+$", re.IGNORECASE)


@dataclass(frozen=True)
class Label:
    """What a downloaded file's path says. `file` is where it goes in the student's folder."""

    owner: Owner
    file: str
    late: bool = False
    attachment: int = 0  # Canvas numbers uploads in the order they arrive
    return_as: str = ""  # the name (Canvas) or prefix (Moodle) under which feedback goes back


def canvas_label(path: PurePosixPath) -> Label | None:
    """Read a name from Canvas's submissions zip.

    >>> label = canvas_label(PurePosixPath("de_la_cruzana_LATE_417_90210_hw1_2-1.ipynb"))
    >>> label.owner.key, label.late, label.file
    ('417', True, 'hw1_2-1.ipynb')
    """
    if not (found := _CANVAS.fullmatch(path.name)):
        return None
    return Label(
        Owner("canvas", found["anon"] or found["user"], found["name"] or ""),
        _inside(found["file"] or found["entry"]),
        late=bool(found["late"] or found["anon_late"]),
        attachment=int(found["attachment"] or 0),
        return_as=path.name if found["attachment"] else "",
    )


def moodle_label(path: PurePosixPath) -> Label | None:
    """Read a path from Moodle's submissions zip, downloaded in folders or flat.

    >>> label = moodle_label(PurePosixPath("Ana Cruz_31_assignsubmission_file/hw1.ipynb"))
    >>> label.owner.key, label.owner.name, label.file
    ('31', 'Ana Cruz', 'hw1.ipynb')
    """
    for depth, part in enumerate(path.parts):
        if found := _MOODLE.fullmatch(part):
            inner = [piece for piece in (found["file"], *path.parts[depth + 1 :]) if piece]
            return Label(
                Owner("moodle", found["id"], found["name"]),
                "/".join(map(_inside, inner or [part])),
                return_as=part.removesuffix(found["file"]) if found["file"] else f"{part}/",
            )
    return None


def plain_owner(name: str, titles: Collection[str]) -> str:
    """What is left of a file's or folder's name without the assignment's own `titles`.

    >>> plain_owner("HW1 - Ana Cruz (2).ipynb", ["hw1"]), plain_owner("hw1.ipynb", ["hw1"])
    ('Ana Cruz', '')
    """
    rest = _VERSION.sub("", _SUFFIXES.sub("", name))
    for title in sorted(titles, key=len, reverse=True):
        rest = re.sub(rf"(?<![^\W_]){re.escape(title)}(?![^\W_])", "", rest, flags=re.IGNORECASE)
    return _VERSION.sub("", rest.strip(" _-."))


def _inside(name: str) -> str:
    """Rename a student's file if it would leave their folder or set their hand-in time."""
    return f"uploaded-{name}" if name.lower() in (".", "..", "timestamp.txt") else name
