"""Let a student's code open files by the paths that they had on the student's own machine."""

import builtins
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any

from classlib.files import portable


def forgive_paths(folder: Path, author_of: Callable[[str], str | None]) -> None:
    """Replace `open`. Where a student's path leads nowhere, a file to read is the one of that
    name in `folder`, and a file to write gets the folders that it lacks."""
    real_open = io.open

    def forgiving_open(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        try:
            return real_open(file, mode, *arguments, **options)
        except FileNotFoundError:
            frame: Any = sys._getframe()
            while frame and not author_of(frame.f_code.co_filename):
                frame = frame.f_back
            is_students = frame and author_of(frame.f_code.co_filename) == "student"
            if not (is_students and (path := _stand_in(os.fsdecode(file), mode, folder))):
                raise
        return real_open(path, mode, *arguments, **options)

    builtins.open = io.open = forgiving_open


def _stand_in(file: str, mode: str, folder: Path) -> Path | None:
    if "r" in mode:
        name = portable(PureWindowsPath(file).name).casefold()  # it knows both kinds of slash
        found = [path for path in folder.rglob("*") if path.name.casefold() == name]
        return found[0] if len(found) == 1 else None
    if not (path := Path(file).resolve()).is_relative_to(folder):
        return None
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
